//! What the reader will not guess at.

use crate::{assert_reads, assert_refuses, read};

#[test]
fn members_without_a_known_layout() {
    for (member, cause) in [
        ("Unknown u;", "`Unknown` is not declared"),
        ("int a[N];", "`N` is not declared"),
        ("int a[f(2)];", "`f(...)` is a function"),
        ("int a[2.0];", "not an integer"),
        ("int a[1 / 0];", "division by zero"),
        ("int a[2147483647 + 1];", "overflows `i32`"),
        ("int a[-1];", "the length -1"),
        ("int a[0];", "the length 0"),
        ("int a[];", "found `]`"),
        ("int *p;", "pointer"),
        ("int (*f)(int);", "found `(`"),
        ("int a : 3;", "bit-field"),
        ("long double d;", "`long double`"),
        ("std::string s;", "`std::string`"),
        ("Pair<int, int> p;", "template"),
        ("union { int a; float b; };", "anonymous"),
        ("union { int a; float b; } u;", "unions"),
        ("virtual void f();", "virtual"),
        ("int first;", "two fields named `first`"),
        ("int a __attribute__((vector_size(16)));", "`vector_size` may change the layout"),
        ("alignas(3) int a;", "power of two"),
        ("__gm__ int a;", "`__gm__` may change the layout"),
        ("int a int b;", "expected `;`"),
        ("FIELDS", "`FIELDS` is not declared"),
        ("FIELDS void f();", "`FIELDS` is not declared"),
        ("FIELDS S() {}", "`FIELDS` may be a macro"),
        ("FIELDS static int n;", "FIELDS"),
        ("FIELD(int, a);", "`FIELD` is not declared"),
        ("int ARRAY(a, 4);", "`ARRAY` may be a macro"),
    ] {
        assert_refuses(format!("struct S {{ int first;\n{member} }};"), 2, cause);
    }
}

#[test]
fn an_initialiser_does_not_swallow_the_next_member() {
    assert_refuses("struct S { int a = 0\nint b = 0; };", 2, "expected `;`");
    assert_refuses("struct S { static const int N = 1\nint b; };", 2, "expected `;`");
    assert_refuses("struct S { using T = int\nint b; };", 2, "expected `;`");
}

#[test]
fn unknown_macros_around_a_struct() {
    for text in [
        "struct PACKED S { int a; };",
        "struct PACKED(1) S { int a; };",
        "PACKED struct S { int a; };",
        "struct S { int a; } PACKED;",
        "typedef struct S { int a; } PACKED S;",
    ] {
        assert_refuses(text, 1, "`PACKED` may be a macro");
    }
}

#[test]
fn faults_of_the_macro_dialect() {
    let before =
        "struct P { int a; }; namespace n { BEGIN_TILING_DATA_DEF(M) END_TILING_DATA_DEF }";
    for (member, cause) in [
        ("TILING_DATA_FIELD_DEF(P, p);", "takes a number"),
        ("TILING_DATA_FIELD_DEF_STRUCT(P, p);", "takes a struct made with"),
        ("TILING_DATA_FIELD_DEF_STRUCT(n::M, m);", "bare name"),
        ("TILING_DATA_FIELD_DEF_ARR(int, N, a);", "`N` is not declared"),
        ("MORE_FIELDS(a)", "`MORE_FIELDS` is not declared"),
        ("MORE_FIELDS TILING_DATA_FIELD_DEF(int, a);", "macro"),
        ("BEGIN_TILING_DATA_DEF(T)", "expected `END_TILING_DATA_DEF`"),
    ] {
        assert_refuses(
            format!("{before} BEGIN_TILING_DATA_DEF(S)\n{member} END_TILING_DATA_DEF"),
            2,
            cause,
        );
    }
    assert_refuses(format!("{before} struct S {{ n::M m; }};"), 1, "an object and not its bytes");
}

#[test]
fn an_unusable_name_still_hides_an_outer_one() {
    assert_refuses(
        "const int N = 1; namespace a { int N = 2;\nstruct S { char c[N]; }; }",
        2,
        "t.h:1: `N` is not a constant",
    );
    assert_refuses(
        "const int N = 1; namespace a { const int N = 2; } using namespace a; struct S { char c[N]; };",
        1,
        "more than one meaning",
    );
}

#[test]
fn so_does_a_name_whose_declaration_is_not_read() {
    for (declaration, cause) in [
        ("constexpr decltype(1) N = 3;", "`decltype` is not read"),
        ("constexpr int N(M);", "`N` is a function, or"),
        ("constexpr int (N) = 3;", "in parentheses"),
        ("typedef int (*T)(int);", "in parentheses"),
        ("typedef decltype(1) T;", "`decltype` is not read"),
        ("using T __attribute__((aligned(8))) = int;", "alignment or packing on `T`"),
    ] {
        let outer = "const int N = 1, M = 3; using T = char;";
        let text = format!("{outer} namespace a {{ {declaration}\nstruct S {{ T c[N]; }}; }}");
        assert_refuses(text, 2, cause);
    }
}

#[test]
fn attributes_that_a_compiler_may_ignore() {
    for (text, cause) in [
        ("struct S { int a; } alignas(16);", "in this place"),
        ("struct S { char a; int b; } [[gnu::packed]];", "in this place"),
        ("struct S { char a; int alignas(16) b; };", "in this place"),
        ("struct S { char a; int b[2] [[gnu::aligned(16)]]; };", "in this place"),
        ("struct [[packed]] S { char a; int b; };", "`packed` may change the layout"),
        ("struct [[clang::aligned(16)]] S { int a; };", "`aligned` may change the layout"),
        ("struct __attribute__((packed)) S; struct S { char a; int b; };", "earlier declaration"),
    ] {
        assert_refuses(text, 1, cause);
    }
    assert_reads("struct [[gnu::packed]] S { char a; int b; };", "a:char@0 b:i32@1 =5");
    assert_reads("struct S { char a; int b alignas(8); };", "a:char@0 b:i32@8 =16");
}

#[test]
fn what_compilers_disagree_on() {
    for pragma in ["options align=packed", "align=packed", "GCC optimize(\"pack-struct\")"] {
        assert_refuses(format!("#pragma {pragma}\nstruct S {{ int a; }};"), 1, "cannot follow");
    }
    assert_refuses(
        "struct B { B() = default; int a; char b; };\nstruct S : B { char c; };",
        2,
        "tail padding",
    );
    assert_reads(
        "struct B { B() = default; int a; char b; }; struct S : B { int c; };",
        "a:i32@0 b:char@4 c:i32@8 =12",
    );
    assert_refuses("struct S { char a;\n#pragma pack(1)\nint b; };", 3, "inside a struct");
    assert_refuses("#define N 1\n#pragma pack(N)\nstruct S { int a; };", 2, "cannot follow");
}

#[test]
fn a_refusal_hides_no_other_struct_and_names_its_origin() {
    let header = read("struct A { int a[N]; void f( };\nstruct B { A a; };\nstruct C { int c; };");
    let read: Vec<_> = header.definitions().map(|d| (&*d.name, d.layout.is_ok())).collect();
    assert_eq!(read, [("A", false), ("B", false), ("C", true)]);
    assert_eq!(
        header.find("B").unwrap_err().to_string(),
        "t.h:2: `A` has no layout: t.h:1: `N` is not declared; include its header or pass -D"
    );
}

#[test]
fn the_classes_of_the_program_are_not_listed() {
    let header = read(
        "class Host : public Base { void Run() override; }; class Data { X x; int get() {} };",
    );
    assert_eq!(header.definitions().map(|d| &*d.name).collect::<Vec<_>>(), ["Data"]);
    assert!(header.find("Host").unwrap_err().to_string().contains("`Base` is not declared"));
}
