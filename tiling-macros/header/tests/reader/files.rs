//! Encodings, line ends and includes.

use std::fs;

use tempfile::TempDir;
use tiling_header::Reader;

use crate::{assert_reads, assert_refuses, read, sketch_of_s};

pub(crate) fn tree<T: AsRef<str>>(files: &[(T, T)]) -> TempDir {
    let dir = TempDir::new().unwrap();
    for (name, text) in files {
        let path = dir.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.as_ref()).unwrap();
    }
    dir
}

#[test]
fn every_way_to_save_a_file_reads_alike() {
    let text = "#define N \\\n 2\nstruct S {\nint a[N]; // 行数\n};";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let saved: [Vec<u8>; 6] = [
        text.into(),
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in saved {
        let header = read(&bytes);
        let field = &header.find("S").unwrap().fields[0];
        assert_eq!((field.size(), field.location.as_ref().unwrap().line), (8, 4));
        assert_eq!(*field.comment, *"行数".as_bytes());
    }
    assert_refuses(b"s\0t\0", 0, "UTF-16 without a byte order mark");
}

#[test]
fn half_a_gbk_character_is_no_backslash() {
    let text = b"struct S { char a; // \xD5\x5C\nchar b; void f() { g(\"\xD5\x5C\"); }\nchar c; };";
    assert_reads(text, "a:char@0 b:char@1 c:char@2 =3");
    assert_eq!(*read(text).find("S").unwrap().fields[0].comment, *b"\xD5\x5C");
    // A real backslash continues the comment, after GBK and after UTF-8.
    assert_reads(b"struct S { char a; // \xD0\xD0\\\nchar b;\n};", "a:char@0 =1");
    assert_reads("struct S { char a; // 行\\\nchar b;\n};", "a:char@0 =1");
}

#[test]
fn includes_are_searched_in_order_and_listed() {
    let dir = tree(&[
        ("src/s.h", "#include \"n.h\"\n#include <m.h>\nstruct S { T t[N][M]; };"),
        ("src/n.h", "#define N 2"),
        ("src/m.h", "#define M 9"),
        ("inc/n.h", "#define N 9"),
        ("inc/m.h", "#define M 3"),
        ("forced.h", "struct T { char c; };"),
    ]);
    let path = |name| dir.path().join(name);
    let header = Reader::new()
        .include_dir(path("inc"))
        .force_include(path("forced.h"))
        .read(path("src/s.h"));
    assert_eq!(
        header.as_ref().unwrap().files(),
        ["src/s.h", "forced.h", "src/n.h", "inc/m.h"].map(path)
    );
    assert_eq!(header.as_ref().unwrap().definitions().count(), 1);
    assert_eq!(sketch_of_s(header).unwrap(), "t:T[2][3]@0 =6");
}

#[test]
fn include_cycles_end() {
    for (open, close) in [("#pragma once", ""), ("#ifndef @\n#define @", "#endif"), ("", "")] {
        let file = |guard, text| format!("{}\n{text}\n{close}", open.replace('@', guard));
        let s = file("__S_H", "#include \"t.h\"\nstruct S { T t; };");
        let t = file("__T_H", "#include \"./s.h\"\nstruct T { int a; };");
        let dir = tree(&[("s.h", &s), ("t.h", &t)]);
        assert_eq!(sketch_of_s(Reader::new().read(dir.path().join("s.h"))).unwrap(), "t:T@0 =4");
    }
}

#[test]
fn a_file_included_in_doubt_and_then_for_sure_counts() {
    for t in [
        "#pragma once\nstruct T { int a; };",
        "#ifndef T_H\n#define T_H\nstruct T { int a; };\n#endif",
    ] {
        let s = "#if __X\n#include \"t.h\"\n#endif\n#include \"t.h\"\n#include \"t.h\"\nstruct S { T t; };";
        let dir = tree(&[("s.h", s), ("t.h", t)]);
        assert_eq!(sketch_of_s(Reader::new().read(dir.path().join("s.h"))).unwrap(), "t:T@0 =4");
    }
}

#[test]
fn library_structs_come_from_their_sources_as_each_side_sees_them() {
    let dir = tree(&[
        ("api/tiling_api.h", "#include \"lib_tilingdata.h\""),
        (
            "api/lib_tilingdata.h",
            "#include \"register/tilingdata_base.h\"\nnamespace optiling { BEGIN_TILING_DATA_DEF(Lib) \
             TILING_DATA_FIELD_DEF(int, a); END_TILING_DATA_DEF }",
        ),
        (
            "api/register/tilingdata_base.h",
            "#define BEGIN_TILING_DATA_DEF(n) class n : TilingDef {",
        ),
        (
            "host.h",
            "#include \"tiling/tiling_api.h\"\nnamespace optiling { BEGIN_TILING_DATA_DEF(S) \
             TILING_DATA_FIELD_DEF(int, n); TILING_DATA_FIELD_DEF_STRUCT(Lib, l); END_TILING_DATA_DEF }",
        ),
        (
            "kernel.h",
            "#include \"kernel_tiling/kernel_tiling.h\"\nstruct S { int n; AscendC::tiling::Lib l; };",
        ),
    ]);
    let read = |name| {
        sketch_of_s(Reader::new().include_dir(dir.path().join("api")).read(dir.path().join(name)))
    };
    assert_eq!(read("host.h").unwrap(), "n:i32@0 l:Lib@8 =16");
    assert_eq!(read("kernel.h").unwrap(), "n:i32@0 l:Lib@4 =8");
}

#[test]
fn an_unreadable_file_is_named() {
    assert!(
        Reader::new()
            .read("no/such.h")
            .unwrap_err()
            .to_string()
            .starts_with("no/such.h: cannot read")
    );
}

#[test]
fn a_kernel_includes_another_by_its_installed_path() {
    let header = |host: &str| {
        let includes = format!("#include \"../../mul/part.h\"\n#else\n#include \"{host}\"");
        format!("#ifdef __CCE_AICORE__\n{includes}\n#endif\nstruct S {{ Part p; }};")
    };
    let dir = tree(&[
        ("math/mul/op_kernel/part.h", "struct Part { short a; };"),
        ("math/add/op_kernel/v2/other.h", "struct Part { int a; };"),
        ("math/add/op_kernel/v2/same.h", &header("../../../mul/op_kernel/part.h")),
        ("math/add/op_kernel/v2/differs.h", &header("other.h")),
    ]);
    let read =
        |name| sketch_of_s(Reader::new().read(dir.path().join("math/add/op_kernel/v2").join(name)));
    assert_eq!(read("same.h").unwrap(), "p:Part@0 =2");
    assert!(read("differs.h").unwrap_err().contains("undecided conditional"));
}
