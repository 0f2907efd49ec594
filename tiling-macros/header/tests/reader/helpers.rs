//! Structs that never reach a kernel.

use crate::{assert_reads, read};

/// The names of the helpers, and of the structs that are refused.
fn sort(text: &str) -> (String, String) {
    let header = read(text);
    let refused = header.definitions().filter(|it| it.layout.is_err());
    let helpers = Vec::from_iter(header.helpers().map(|it| &*it.name)).join(" ");
    (helpers, Vec::from_iter(refused.map(|it| &*it.name)).join(" "))
}

#[test]
fn what_only_a_program_can_hold_makes_a_helper() {
    for (text, helpers) in [
        ("struct A {};", "A"),
        ("struct A { const int64_t* axis; };", "A"),
        ("struct A { int n[UNKNOWN]; std::vector<int> dims; };", "A"),
        ("struct A { ge::DataType dtype; }; struct B { A a; }; struct C : A { int c; };", "A B C"),
        ("struct A { virtual void run(); int a; };", "A"),
        ("template <class T> struct A { struct Params { T t; }; };", "Params A"),
        ("class A { __aicore__ void Init() {} Unknown member; };", "A"),
        ("struct AddCompileInfo { Unknown arch; };", "AddCompileInfo"),
    ] {
        assert_eq!(sort(text), (helpers.into(), String::new()), "{text}");
        assert!(read(text).definitions().next().is_none(), "{text}");
    }
}

#[test]
fn what_may_be_tiling_data_is_still_refused() {
    for (text, refused) in [
        ("struct A { Unknown member; };", "A"),
        ("struct A { int bits : 3; };", "A"),
        ("struct AddTilingData { int* pointer; };", "AddTilingData"),
        ("template <int N> struct AddTilingData { int a[N]; };", "AddTilingData"),
        ("struct A { PartTilingData<4> part; };", "A"),
        ("struct A { int* pointer; }; void f() { REGISTER_TILING_DEFAULT(ns::A); }", "A"),
        ("BEGIN_TILING_DATA_DEF(A) TILING_DATA_FIELD_DEF(int*, a); END_TILING_DATA_DEF", "A"),
    ] {
        assert_eq!(sort(text), (String::new(), refused.into()), "{text}");
    }
}

#[test]
fn an_unknown_macro_before_a_function_hides_no_type() {
    for function in [
        "DEVICE_FN\nuint32_t Halve(uint32_t n) { return n / 2; }",
        "static DEVICE_FN Row* First(Row* rows);",
        "inline DEVICE_FN Row Make() { return {}; }",
        "constexpr API uint32_t LIMIT = 4;",
    ] {
        let row = "struct Row { char c; };";
        assert_reads(
            format!("{row}\n{function}\nstruct S {{ uint32_t n; Row r; }};"),
            "n:u32@0 r:Row@4 =8",
        );
    }
}

#[test]
fn a_macro_that_only_marks_methods_need_not_be_decided() {
    let header = |other: &str| {
        let choice = format!("#define API {other}\n#else\n#define API __aicore__ inline");
        format!("#ifndef __aicore__\n{choice}\n#endif\nstruct S {{ int n; API int get() {{}} }};")
    };
    assert_reads(header("inline"), "n:i32@0 =4");
    assert!(read(header("int more; inline")).find("S").is_err());
}
