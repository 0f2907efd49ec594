//! What the two dialects may hold.

use tiling_header::Dialect;

use crate::{assert_reads, read, sketch};

const SAMPLE: &str = include_str!("sample.h");

#[test]
fn the_sample_reads() {
    let header = read(SAMPLE);
    let found: Vec<_> = header.definitions().map(|d| (&*d.qualified_name, d.dialect)).collect();
    let (macros, plain) = (Dialect::Macro, Dialect::Plain);
    assert_eq!(
        found,
        [("optiling::Tile", macros), ("optiling::Plan", macros), ("Base", plain), ("Plain", plain)]
    );
    let sketch = |name| sketch(header.find(name).unwrap());
    assert_eq!(sketch("Plan"), "loop:bool@0 tile:Tile@8 perCore:i16[7]@16 tag:char@30 =32");
    assert_eq!(
        sketch("Plain"),
        "kind:u8@0 scale:f32@2 mode:u8@6 grid:u64[2][3]@8 stepX:i16@56 stepY:i16@58 taken:f64@64 too:f64@72 =80"
    );
}

#[test]
fn fields_keep_their_lines_and_comments() {
    let header = read(SAMPLE);
    let plan = header.find("Plan").unwrap();
    let lines: Vec<_> = plan.fields.iter().map(|f| f.location.as_ref().unwrap().line).collect();
    assert_eq!(lines, [23, 25, 31, 33]);
    assert_eq!(*plan.fields[0].comment, *b"Above.\nBeside,\nand more.");
    assert!(plan.fields[1].comment.is_empty() && plan.fields[2].comment.is_empty());
    let tile = header.find("Tile").unwrap();
    assert_eq!(
        (&*tile.comment, &*tile.fields[0].comment),
        (&b"One tile."[..], &b"no semicolon"[..])
    );
}

#[test]
fn c_spellings() {
    assert_reads("typedef struct { char a; long b; } S;", "a:char@0 b:i64@8 =16");
    assert_reads("typedef struct Tag { int a; } S, *P;", "a:i32@0 =4");
    assert_reads(
        "typedef struct I I; struct I { short a; }; struct S { struct I i; I j; };",
        "i:I@0 j:I@2 =4",
    );
    assert_reads(
        "extern \"C\" { typedef char Name[3]; struct S { Name n[2]; }; }",
        "n:char[2][3]@0 =6",
    );
    assert_reads("struct S { struct { int a; } in; size_t n; };", "in:S_in@0 n:u64@8 =16");
    assert_reads(
        "struct S { char a; int b; } __attribute__((packed, aligned(2)));",
        "a:char@0 b:i32@1 =6",
    );
    assert_reads(
        "struct S { half h; std::array<std::uint8_t, (3 > 2) + 2> a; };",
        "h:f16@0 a:u8[3]@2 =6",
    );
}

#[test]
fn semicolons_may_be_missing_between_declarations() {
    assert_reads(
        "REGISTER(A, B) constexpr int N = 2; struct T { int a; } struct S { T t[N]; }",
        "t:T[2]@0 =8",
    );
}

#[test]
fn empty_structs() {
    assert_reads("struct S {};", "=1");
    assert_reads("BEGIN_TILING_DATA_DEF(S) END_TILING_DATA_DEF", "=0");
}

#[test]
fn names_are_looked_up_as_in_cpp() {
    let outer =
        "const int N = 1; namespace a { const int N = 2; } namespace b { const int N = 3; }";
    for (text, len) in [
        ("struct S { char c[N]; };", 1),
        ("namespace a { struct S { char c[N]; }; }", 2),
        ("namespace a { struct S { char c[::N]; }; }", 1),
        ("namespace a::in { using b::N; struct S { char c[N]; }; }", 3),
        ("namespace a { using namespace b; struct S { char c[N]; }; }", 2),
        ("namespace z = b; struct S { char c[z::N]; };", 3),
        ("namespace { const int M(4); } struct S { char c[M]; };", 4),
        ("struct B { enum { N = 5 }; }; struct S : B { char c[N]; };", 5),
        ("const int M = 1; namespace a::in { using ::M, b::N; struct S { char c[N]; }; }", 3),
        ("namespace c::inline v { const int N = 6; } struct S { char c[c::N]; };", 6),
        (
            "namespace c { inline namespace v {} namespace v { const int N = 7; } struct S { char c[N]; }; }",
            7,
        ),
        ("void f() { const int N = 9; } struct S { char c[N]; };", 1),
    ] {
        assert_reads(format!("{outer} {text}"), &format!("c:char[{len}]@0 ={len}"));
    }
}

#[test]
fn an_alias_of_an_array_does_not_name_its_element() {
    assert_reads("typedef struct { int a; } T[2]; struct S { T t; };", "t:_T[2]@0 =8");
    assert_eq!(read("typedef struct { int a; } T[2];").definitions().count(), 0);
}

#[test]
fn enums_have_the_types_that_compilers_give_them() {
    assert_reads("enum E { A = 1ull, B = ~A }; struct S { E e; };", "e:u64@0 =8");
    assert_reads("enum E { A = 0xFFFFFFFFu, B }; struct S { E e; };", "e:u64@0 =8");
    assert_reads("enum { A = 1u, B = (A - 2) >> 31 }; struct S { char c[B]; };", "c:char[1]@0 =1");
    assert_reads("enum E {}; namespace n { enum E : char; struct S { E e; }; }", "e:char@0 =1");
    assert_reads(
        "enum class E : char; enum class E : char { A = 3 }; struct S { E e[int(E::A)]; };",
        "e:char[3]@0 =3",
    );
    for (enumeration, one, is_unsigned) in [
        ("enum E { A = 1u };", "A", false),
        ("enum E { A = 1, B = 0xFFFFFFFF };", "A", true),
        ("enum E { A = 1 }; const E K = A;", "K", false),
        ("enum E { A = 1 };", "(E)1", false),
    ] {
        let text = format!("{enumeration} struct S {{ char c[{one} - 2 > 0 ? 1 : 2]; }};");
        assert_reads(text, if is_unsigned { "c:char[1]@0 =1" } else { "c:char[2]@0 =2" });
    }
}

#[test]
fn a_name_is_found_by_its_namespace() {
    let header = read("struct S { char c; }; namespace a { struct S { int i; }; }");
    assert_eq!((header.find("::S").unwrap().size, header.find("a::S").unwrap().size), (1, 4));
    let refusal = |name| header.find(name).unwrap_err().to_string();
    assert_eq!(refusal("S"), "t.h: `S` is ambiguous; write one of `::S`, `::a::S`");
    assert_eq!(refusal("T"), "t.h: no struct `T`; there is `S`, `a::S`");
}

#[test]
fn placeholders_that_only_fill_a_gap_are_not_fields() {
    assert_reads(
        "struct S { uint8_t a; uint8_t bPH[3]; uint32_t b; uint8_t c; uint8_t SPH[7]; };",
        "a:u8@0 b:u32@4 c:u8@8 =16",
    );
    assert_reads(
        "struct S { uint32_t a; uint8_t bPH[4]; uint32_t b; };",
        "a:u32@0 bPH:u8[4]@4 b:u32@8 =12",
    );
    assert_reads(
        "struct S { uint8_t a; uint8_t pH[3]; uint32_t b; };",
        "a:u8@0 pH:u8[3]@1 b:u32@4 =8",
    );
}
