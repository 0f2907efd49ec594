//! CANN's library structs.

use tiling_header::library;

use crate::{assert_reads, read};

#[test]
fn need_no_header_on_the_host_or_in_a_kernel() {
    let host = "BEGIN_TILING_DATA_DEF(S) TILING_DATA_FIELD_DEF(uint32_t, batch);
        TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, cube); END_TILING_DATA_DEF";
    assert_reads(host, "batch:u32@0 cube:TCubeTiling@8 =208");
    assert_reads(
        "struct S { int a; AscendC::tiling::SoftMaxTiling s; };",
        "a:i32@0 s:SoftMaxTiling@4 =68",
    );
}

#[test]
fn give_way_to_the_users_headers() {
    assert_reads(
        "struct TCubeTiling { char c; }; struct S { TCubeTiling t; };",
        "t:TCubeTiling@0 =1",
    );
}

#[test]
fn have_the_sizes_of_canns_own() {
    let size = |name| {
        let field = format!("TILING_DATA_FIELD_DEF_STRUCT({name}, inner);");
        read(format!("BEGIN_TILING_DATA_DEF(S) {field} END_TILING_DATA_DEF"))
            .find("S")
            .unwrap()
            .size
    };
    let sizes = Vec::from_iter(library::structs().map(|(name, _)| size(name)));
    let recorded = [
        80, 72, 8, 104, 120, 80, 120, 104, 104, 64, 512, 280, 64, 16, 104, 48, 64, 312, 280, 16,
        216, 200, 112, 32, 240, 280,
    ];
    assert_eq!(sizes, recorded);
}
