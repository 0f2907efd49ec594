//! What `import`, `layout` and `diff` print, and how they exit.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::{Run, tiling};

fn run(files: &[(&str, &[u8])], command: &str) -> Run {
    let dir = TempDir::new().unwrap();
    for (name, contents) in files {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    tiling(dir.path(), &command.split(' ').collect::<Vec<_>>())
}

#[test]
fn the_manual_shows_what_they_print() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/headers");
    let manual = concat!(
        include_str!("../../../docs/checking-headers.md"),
        include_str!("../../../docs/checking-definitions.md"),
    );
    let transcripts =
        manual.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let examples: Vec<_> =
        transcripts.flat_map(|transcript| transcript.split("$ tiling ").skip(1)).collect();
    assert_eq!(examples.len(), 6);
    for (command, output) in examples.iter().map(|example| example.split_once('\n').unwrap()) {
        assert_eq!(tiling(&here, &command.split(' ').collect::<Vec<_>>()).stdout, output);
    }
    assert!(manual.contains(include_str!("scale.h")));
}

#[test]
fn a_refused_struct_leaves_the_others_and_status_1() {
    let files = [("a.h", &b"struct Good { int a; };\nstruct Bad { int a[N]; };"[..])];
    for command in ["import a.h", "layout a.h", "layout a.h --json"] {
        let Run { status, stdout, stderr } = run(&files, command);
        assert!(status == 1 && stdout.contains("Good") && !stdout.contains("Bad"), "{stdout}");
        assert!(
            stderr.starts_with("error: cannot read `Bad`: a.h:2: `N` is not declared"),
            "{stderr}"
        );
        assert!(run(&files, &format!("{command} -DN=2")).ok().contains("Bad"));
        assert_eq!(run(&files, &format!("{command} --struct Bad")).status, 2);
    }
}

#[test]
fn import_refuses_what_rust_cannot_express() {
    for (header, cause) in [
        ("struct S { int linux; };", "`linux` is reserved"),
        ("struct E {};\nstruct S { E e; };", "a.h:2: it holds `E`, which cannot be imported"),
        ("struct S { int restrict; };", "`restrict` is reserved"),
        ("struct S { int bPH; alignas(16) int b; };", "needs the name `bPH`"),
        (
            "BEGIN_TILING_DATA_DEF(S) TILING_DATA_FIELD_DEF_ARR(int, 0, a) END_TILING_DATA_DEF",
            "`a` has no bytes",
        ),
    ] {
        let Run { status, stdout, stderr } = run(&[("a.h", header.as_bytes())], "import a.h");
        assert!(status == 2 && stdout.is_empty() && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn import_keeps_alignment_and_packing() {
    for (header, size, repr) in [
        ("#pragma pack(4)\nstruct S { uint64_t a; uint32_t b; };", 12, "packed(4)"),
        ("struct alignas(32) S { uint32_t a; };", 32, "align(32)"),
    ] {
        let rust = run(&[("a.h", header.as_bytes())], "import a.h").ok();
        assert!(rust.contains(&format!("size = {size})]\n#[repr({repr})]\n")), "{rust}");
        assert!(!rust.contains("PH"), "{rust}");
    }
}

#[test]
fn import_decodes_gbk_and_follows_includes() {
    let files = [
        ("a.h", &b"#include <b.h>\nstruct A { B b; // \xD0\xD0\xCA\xFD\n};"[..]),
        ("inc/b.h", b"struct B { int n; }; struct Unused { int n; };"),
    ];
    let rust = run(&files, "import a.h -I inc").ok();
    assert!(
        rust.contains("/// 行数\n") && rust.contains("pub struct B") && !rust.contains("Unused"),
        "{rust}"
    );
}

#[test]
fn diff_exits_0_1_or_2() {
    let files = [
        ("a.h", &b"struct S { int a; }; struct T { int t; };"[..]),
        ("same.h", b"struct S { int32_t a; }; struct U { int t; };"),
        ("other.h", b"struct S { float a; };"),
        ("unread.h", b"struct S { X a; }; struct T { int t; };"),
        ("unrelated.h", b"struct V { int a; };"),
    ];
    for (command, status, text) in [
        ("diff a.h same.h", 0, "only in a.h: T\nonly in same.h: U\n1 agree, 0 differ\n"),
        ("diff a.h same.h --struct T=U", 0, "1 agree"),
        ("diff a.h other.h", 1, "a: type i32 vs f32"),
        ("diff other.h unrelated.h", 1, "a: type f32 vs i32"),
        ("diff a.h unread.h", 2, "1 agree, 0 differ, 1 not read"),
        ("diff a.h unrelated.h", 2, "no struct of the same name"),
        ("diff a.h same.h --struct T", 2, "same.h: no struct `T`"),
        ("diff a.h gone.h", 2, "gone.h: cannot read"),
        ("diff a.h same.h -I gone", 2, "no such directory"),
    ] {
        let run = run(&files, command);
        assert!(
            run.status == status && (run.stdout.clone() + &run.stderr).contains(text),
            "{command}: {run:?}"
        );
    }
}

#[test]
fn diff_pairs_the_structs_of_two_trees_by_name_and_nearness() {
    let files = [
        ("host/add/tiling.h", &b"struct Data { int a; }; struct Info { int i; };"[..]),
        ("host/mul/tiling.h", b"struct Data { long m; };"),
        ("tests/add/ut/copy.hpp", b"struct Data { int a; };"),
        ("tests/mul/ut/COPY.H", b"struct Data { double m; };"),
        ("tests/mul/notes.txt", b"struct Data { char c; };"),
    ];
    let Run { status, stdout, .. } = run(&files, "diff host tests");
    let expected = "\
Data (host/mul/tiling.h:1) vs Data (tests/mul/ut/COPY.H:1)
  m: type i64 vs f64 (line 1 vs line 1)
only in host: 1 struct
1 agree, 1 differ
";
    assert_eq!((status, &*stdout), (1, expected));
}

#[test]
fn helpers_are_counted_and_fail_nothing() {
    let text = "struct Pack { long rows; }; struct PackCompileInfo {}; struct Args { int* axis; };";
    let files = [("a/t.h", text.as_bytes()), ("b/t.h", b"struct PackTilingData { int* p; };")];
    for command in ["import a/t.h", "layout a/t.h"] {
        let Run { status, stdout, stderr } = run(&files, command);
        assert!(status == 0 && stdout.contains("Pack") && !stdout.contains("Info"), "{stdout}");
        assert_eq!(
            stderr,
            "note: passed over 2 structs that never reach a kernel: PackCompileInfo, Args\n"
        );
    }
    let Run { status, stdout, .. } = run(&files, "diff a a");
    assert_eq!((status, &*stdout), (0, "1 agree, 0 differ\n"));
    run(&files, "layout a/t.h --struct Args").fails(2, "a pointer");
    run(&files, "diff b b").fails(2, "cannot read `PackTilingData`");
}

#[test]
fn diff_tells_padding_and_namesakes_from_drift() {
    let host = "BEGIN_TILING_DATA_DEF(Step) TILING_DATA_FIELD_DEF(uint32_t, n); END_TILING_DATA_DEF
        struct Params { int rows, cols; };";
    let rows = |align| format!("struct {align} Row {{ int n; }}; struct Rows {{ Row rows[2]; }};");
    let (wide, narrow) = (rows("alignas(8)"), rows(""));
    let files = [
        ("host/t.h", host.as_bytes()),
        ("copy/t.h", b"struct Step { uint32_t n; }; struct Params { float scale; };"),
        ("wide.h", wide.as_bytes()),
        ("narrow.h", narrow.as_bytes()),
    ];
    let expected = "\
Params (host/t.h:2) vs Params (copy/t.h:1): unrelated, since few of their fields have one name
Step (host/t.h:1) vs Step (copy/t.h:1): every field agrees, and only trailing padding differs
  size 8 vs 4 (line 1 vs line 1)
0 agree, 0 differ, 1 only in trailing padding, 1 unrelated
";
    assert_eq!(run(&files, "diff host copy").ok(), expected);
    assert_eq!(run(&files, "diff host copy --struct Params").status, 1);
    // The padding of an array's element moves the next one.
    let Run { status, stdout, .. } = run(&files, "diff wide.h narrow.h");
    assert!(status == 1 && stdout.ends_with("1 differ, 1 only in trailing padding\n"), "{stdout}");
}

#[test]
#[cfg(unix)]
fn diff_follows_links_to_folders() {
    let dir = TempDir::new().unwrap();
    for (folder, header) in [("shared", "struct S { int a; };"), ("b", "struct S { long a; };")] {
        fs::create_dir(dir.path().join(folder)).unwrap();
        fs::write(dir.path().join(folder).join("s.h"), header).unwrap();
    }
    fs::create_dir(dir.path().join("a")).unwrap();
    for (link, target) in
        [("in", "../shared"), ("twice", "../shared"), ("loop", "."), ("gone", "x")]
    {
        std::os::unix::fs::symlink(target, dir.path().join("a").join(link)).unwrap();
    }
    let Run { status, stdout, .. } = tiling(dir.path(), &["diff", "a", "b"]);
    assert!(status == 1 && stdout.ends_with("0 agree, 1 differ\n"), "{stdout}");
}

#[test]
fn a_registered_operator_or_struct_stands_for_a_header() {
    let files = [("scale.h", &include_bytes!("scale.h")[..]), ("copy.h", include_bytes!("copy.h"))];
    for name in ["ScaleRows", "scale_rows", "Scale"] {
        let json = |source| run(&files, &format!("layout {source} --json")).ok();
        assert_eq!(json(name), json("scale.h"));
        assert_eq!(run(&files, &format!("diff scale.h {name}")).ok(), "1 agree, 0 differ\n");
        let Run { status, stdout, .. } = run(&files, &format!("diff {name} copy.h"));
        assert!(status == 1 && stdout.contains("shape: offset 8 vs 4 (line 4)"), "{stdout}");
    }
    run(&files, "layout ScaleRow").fails(2, "did you mean `ScaleRows`");
    for name in ["ScaleRows", "Scale"] {
        run(&files, &format!("layout {name} --struct S")).fails(2, "no struct `S`; it has Scale");
    }
}

#[test]
fn diff_compares_what_has_no_single_layout() {
    let template = |length: &str| {
        format!("template <int64_t R> struct AddTilingData {{ int64_t dims[{length}]; int n; }};")
    };
    let held = |ty: &str| format!("struct S {{ Ops::Base::EleBaseTilingData base; {ty} n; }};");
    let texts = [template("R"), template("8"), held("int"), held("float")];
    let files = Vec::from_iter(
        ["a.h", "b.h", "c.h", "d.h"].into_iter().zip(texts.iter().map(String::as_bytes)),
    );
    run(&files, "diff a.h a.h").fails(0, "templates are laid out with 13");
    assert!(run(&files, "diff a.h b.h").stdout.contains("dims: length i64[13] vs i64[8]"));
    run(&files, "diff c.h c.h").fails(0, "as in the newest CANN");
    assert!(run(&files, "diff c.h d.h").stdout.contains("n: type i32 vs f32"));
    run(&files, "layout a.h").fails(2, "templates are not read");
    run(&files, "import c.h").fails(2, "change between releases; pass -I");
}

#[test]
fn a_trees_sources_say_which_unreadable_struct_is_data() {
    let diff = |source: &str| {
        let files = [
            ("a/a.h", &b"struct Good { int a; }; struct Flags { int a : 3; };"[..]),
            ("a/proto.h", b"#ifndef PROTO_H"),
            ("a/a.cpp", source.as_bytes()),
        ];
        run(&files, "diff a a")
    };
    let good = "context->GetTilingData<Good>();";
    diff(good).fails(0, "never reach a kernel: Flags");
    diff(good).fails(0, "a file that has no struct: a/proto.h:1");
    diff("").fails(2, "cannot read `Flags`");
    diff(&format!("{good} REGISTER_TILING_DEFAULT(Flags);")).fails(2, "cannot read `Flags`");
}

#[test]
fn beside_evident_tiling_data_only_a_likely_name_is_an_error() {
    let run = |name: &str, command: &str| {
        let text = format!("struct AddTilingData {{ int n; }}; struct {name} {{ Mode mode; }};");
        run(&[("a.h", text.as_bytes())], command)
    };
    for command in ["import a.h", "layout a.h", "diff a.h a.h", "diff . ."] {
        run("Choice", command).fails(0, "a kernel: Choice");
    }
    run("RegisterData { int low : 3; }; struct Choice", "diff . .").fails(0, "RegisterData");
    run("TilingPart", "import a.h").fails(1, "cannot read `TilingPart`");
    run("ScanData", "diff . .").fails(2, "cannot read `ScanData`");
    assert_eq!(run("ScanData", "diff . . --skip ScanData").stdout, "1 agree, 0 differ\n");
}

#[test]
fn an_unreadable_copy_of_a_readable_struct_is_no_helper() {
    let files = [
        ("a.h", &b"struct AddTilingData { int n; }; struct Part { int n; };"[..]),
        ("b.h", b"struct AddTilingData { int n; }; struct Part { Count n; };"),
    ];
    run(&files, "diff a.h b.h").fails(2, "cannot read `Part`");
}
