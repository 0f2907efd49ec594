//! Macros, and conditionals decided and undecided.

use tiling_header::Reader;

use crate::{assert_reads, assert_refuses, sketch_of_s};

const OPTIONAL: &str = "struct S { char a;\n#ifdef WIDE\nint b;\n#endif\n};";

#[test]
fn macros_expand_as_in_c() {
    assert_reads("#define N 1 + 1\nstruct S { char a[N * 2]; };", "a:char[3]@0 =3");
    assert_reads(
        "#define a a\n#define F(x) x\nstruct S { char F(F(a)), F; };",
        "a:char@0 F:char@1 =2",
    );
    assert_reads(
        "#define L(X) X(a) X(b)\n#define D(n) char n;\nstruct S { L(D) };",
        "a:char@0 b:char@1 =2",
    );
    assert_reads(
        "#define C(a, b) a##b\n#define J(a, b) C(a, b)\n#define W 16\nstruct S { J(J(int, W), _t) C(, x); };",
        "x:i16@0 =2",
    );
    assert_reads(
        "#define V(a, ...) char a, ##__VA_ARGS__;\nstruct S { V(a) V(b, c, d) };",
        "a:char@0 b:char@1 c:char@2 d:char@3 =4",
    );
    assert_reads(
        "#define P(x) _Pragma(#x)\nP(pack(1)) struct S { char a; int b; };",
        "a:char@0 b:i32@1 =5",
    );
    assert_refuses("#define F(a, b) char a;\nstruct S { F(a) };", 2, "arguments of the macro `F`");
}

#[test]
fn the_operand_of_defined_is_not_expanded() {
    for condition in ["defined Y", "defined(Y)", "HAS_Y"] {
        let text = OPTIONAL.replace("def WIDE", &format!(" {condition}"));
        assert_reads(
            format!("#define Y Z\n#define HAS_Y defined(Y)\n{text}"),
            "a:char@0 b:i32@4 =8",
        );
    }
}

#[test]
fn a_header_may_give_the_dialect_its_own_meaning() {
    let text = "#define BEGIN_TILING_DATA_DEF(n) struct n {\nBEGIN_TILING_DATA_DEF(S) int a; };";
    assert_reads(text, "a:i32@0 =4");
}

#[test]
fn an_undefined_name_is_undefined_if_nothing_could_define_it() {
    assert_reads(format!("#include <cstdint>\n{OPTIONAL}"), "a:char@0 =1");
    assert_reads(format!("{OPTIONAL}\n#include \"later.h\""), "a:char@0 =1");
}

#[test]
fn a_missing_include_or_the_compiler_might_define_it() {
    let after_missing = format!("#include \"gone.h\"\n{OPTIONAL}");
    assert_refuses(
        &after_missing,
        4,
        "t.h:3: `WIDE` may be defined by an include that was not found (gone.h)",
    );
    assert_refuses(OPTIONAL.replace("WIDE", "__CCE_AICORE__"), 3, "may be defined by the compiler");
    for name in ["LLONG_MIN", "UINT64_C"] {
        assert_refuses(OPTIONAL.replace("WIDE", name), 3, "may be defined by a standard header");
    }

    let with = |reader: &mut Reader| {
        sketch_of_s(reader.read_bytes("t.h", after_missing.as_bytes())).unwrap()
    };
    assert_eq!(with(Reader::new().define("WIDE")), "a:char@0 b:i32@4 =8");
    assert_eq!(with(Reader::new().undefine("WIDE")), "a:char@0 =1");
}

#[test]
fn doubt_reaches_whatever_depends_on_it() {
    for (text, line) in [
        ("#if __X\n#define N 1\n#else\n#define N 2\n#endif\nstruct S { char a[N]; };", 6),
        ("#include \"gone.h\"\n#ifndef N\n#define N 1\n#endif\nstruct S { char a[N]; };", 5),
        ("#define N 1\n#if __X\n#undef N\n#endif\nstruct S { char a[N]; };", 5),
        ("#if __X\nconst int N = 1;\n#endif\nstruct S { char a[N]; };", 4),
        ("#if __X\nusing T = int;\n#else\nusing T = long;\n#endif\nstruct S { T a; };", 6),
        ("enum { A,\n#if __X\nB,\n#endif\nN };\nstruct S { char a[N]; };", 6),
        ("#if __X\n#pragma pack(1)\n#endif\nstruct S { char a; int b; };", 1),
        ("struct S {\n#if __X\nstatic\n#endif\nint a; };", 3),
        ("struct S {\n#if __X\n#elif 1\nint a;\n#endif\n};", 4),
        ("#if __X\nstruct S {\n#else\nstruct alignas(8) S {\n#endif\nint a; };", 4),
        (
            "BEGIN_TILING_DATA_DEF(S)\n#if __X\nTILING_DATA_FIELD_DEF(int, a)\n#endif\nEND_TILING_DATA_DEF",
            3,
        ),
        ("#if __X\nstruct S { int a; };\n#else\nstruct S { long a; };\n#endif", 4),
    ] {
        assert_refuses(text, line, "settle it with -D or -U");
    }
    assert_refuses("struct S {\n#include \"fields.inc\"\n};", 2, "fields.inc was not found");
}

#[test]
fn doubt_spares_whatever_does_not() {
    for text in [
        "struct S { int a;\n#if __X\nvoid f() {}\n#endif\n};",
        "struct S { int a;\n#if __X && 0\nint b;\n#endif\n};",
        "struct S {\n#if defined __X || __cplusplus >= 201103L\nint a;\n#endif\n};",
        "#if __X\nvoid f(int) {\n#else\nvoid f(long) {\n#endif\n}\nstruct S { int a; };",
        "#if __X\n#pragma pack(push, 1)\n#pragma pack(pop)\n#endif\nstruct S { int a; };",
        "#if __X\nusing T = int;\nstruct S { T a; };\n#endif",
        "#if __X\nstruct S { int a; };\n#else\nstruct S { int a; };\n#endif",
        "#ifndef __aicore__\n#define __aicore__\n#endif\nstruct S { int a; __aicore__ void f() {} };",
    ] {
        assert_reads(text, "a:i32@0 =4");
    }
}

#[test]
fn what_stops_a_compiler_stops_the_reader() {
    assert_refuses("#ifndef N\n#error define N\n#endif", 2, "#error define N");
    assert_refuses("\n#if 1", 2, "no `#endif`");
    assert_refuses("\n#else", 2, "without `#if`");
    assert_refuses("\n/* open", 2, "never closed");
}

#[test]
fn has_include_answers_as_a_compiler_with_the_same_directories() {
    let text = |file| {
        OPTIONAL.replace("def WIDE", &format!(" defined(__has_include) && __has_include({file})"))
    };
    assert_reads(text("<cstdint>"), "a:char@0 b:i32@4 =8");
    assert_reads(text("\"gone.h\""), "a:char@0 =1");
    assert_refuses(text("<gone.h>"), 3, "the compiler may find <gone.h>");
}
