//! The self-contained header.

use tiling_core::cpp::header;
use tiling_core::op::Registry;
use tiling_core::prelude::*;

use crate::compiler::{Folder, STANDARDS};
use crate::fixtures::{Axis, Columns, LIBRARY, Matmul, OtherAxis, Rows, operator};

/// The headers of the fixtures and of the stock operators, each twice.
fn all_headers() -> Folder {
    let operators = Registry::linked().unwrap().operators();
    let text: String = operators.iter().map(|operator| header(operator).unwrap()).collect();
    assert!(text.contains("struct HcPreTilingData"), "the stock operators are linked");
    Folder::new(&[("all.h", &text), ("main", "#include \"all.h\"\n#include \"all.h\"\n")])
}

#[test]
fn is_valid_in_c_and_cpp() {
    let folder = all_headers();
    STANDARDS.iter().for_each(|standard| folder.accepts(standard, &["-fsyntax-only"]));
}

#[test]
#[ignore = "needs clang"]
fn is_valid_for_other_targets() {
    let folder = all_headers().with_clang();
    for target in ["--target=aarch64-none-elf", "--target=nvptx64-nvidia-cuda"] {
        for standard in STANDARDS {
            folder.accepts(standard, &[target, "-ffreestanding", "-S", "-o", "main.s"]);
        }
    }
}

#[test]
fn has_docs_padding_and_assertions() {
    let text = header(Rows::LAYOUT).unwrap();
    let expected = r#"
typedef struct Rows {
    bool flag;
    uint8_t axisPH[7];
    /// The outer axis.
    Axis axis;
    uint16_t strides[3];
    uint8_t RowsPH[2];
} Rows;
static_assert(sizeof(Rows) == 24, "size differs from the host's");
static_assert(offsetof(Rows, flag) == 0, "offset differs");
static_assert(offsetof(Rows, axis) == 8, "offset differs");
static_assert(offsetof(Rows, strides) == 16, "offset differs");
"#;
    assert!(text.contains(expected), "{text}");
}

#[test]
fn an_edit_by_hand_fails_its_assertion() {
    let edited = header(Rows::LAYOUT).unwrap().replace("axisPH[7]", "axisPH[3]");
    for standard in ["c11", "c++11"] {
        let said = Folder::new(&[("main", &edited)]).compile(standard, &["-fsyntax-only"]);
        assert!(said.unwrap_err().contains("offset differs"));
    }
}

#[test]
fn keys_are_numbers_to_the_preprocessor() {
    let keys = header(operator("Extremes")).unwrap() + &header(operator("TwoWays")).unwrap();
    let expected = [
        ("EXTREMES_KEY_FLOAT32_ALIGNED_0", 1000),
        ("EXTREMES_KEY_FLOAT16_ALIGNED_1", 1011),
        ("TWO_WAYS_KEY_BY_ROW_k1", 1),
        ("TWO_WAYS_KEY_BY_ROW_k2", 2),
        ("TWO_WAYS_KEY_BY_COLUMN", 30),
    ];
    let checks =
        expected.map(|(name, key)| format!("#if {name} != {key}\n#error {name}\n#endif\n"));
    Folder::new(&[("main", &(keys + &checks.concat()))]).accepts("c11", &["-fsyntax-only"]);
}

#[test]
fn two_headers_share_a_nested_struct_only_if_it_is_the_same() {
    let combine = |other: String| {
        let main = header(Rows::LAYOUT).unwrap() + &other;
        Folder::new(&[("main", &main)]).compile("c++11", &["-fsyntax-only"])
    };
    assert_eq!(combine(header(Columns::LAYOUT).unwrap()), Ok(()));
    let said = combine(header(OtherAxis::LAYOUT).unwrap()).unwrap_err();
    assert!(said.contains("another header has a different Axis"), "{said}");
}

#[test]
fn two_structs_under_one_name_are_refused() {
    #[tiling_data]
    struct Both {
        a: Axis,
        b: OtherAxis,
    }
    let message = header(Both::LAYOUT).unwrap_err().to_string();
    let expected = "two different structs are named `Axis`: one has `uint32_t length` at 0 \
                    where the other has `int32_t length` at 0";
    assert!(message.starts_with(expected), "{message}");
}

#[test]
fn a_library_struct_is_canns_own_where_there_is_one() {
    let main = header(Matmul::LAYOUT).unwrap()
        + "AscendC::tiling::TCubeTiling* cube(Matmul& data) { return &data.cube; }\n";
    Folder::new(&[LIBRARY, ("main", &main)]).accepts("c++11", &["-fsyntax-only"]);

    let drifted = LIBRARY.1.replace("{ int32_t", "{ int32_t added = 0; int32_t");
    let folder = Folder::new(&[(LIBRARY.0, &drifted), ("main", &main)]);
    assert!(folder.compile("c++11", &["-fsyntax-only"]).unwrap_err().contains("offset differs"));
}
