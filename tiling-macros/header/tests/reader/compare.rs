//! Differences between two layouts.

use crate::read;

fn differences(left: &str, right: &str) -> Vec<String> {
    let [left, right] = [left, right].map(|members| read(format!("struct S {{ {members} }};")));
    let found = tiling_header::compare(left.find("S").unwrap(), right.find("S").unwrap());
    found.iter().map(ToString::to_string).collect()
}

#[test]
fn each_kind_is_reported() {
    assert_eq!(differences("int a;", "int b;"), ["a: name a vs b"]);
    assert_eq!(differences("int a;", "float a;"), ["a: type i32 vs f32"]);
    assert_eq!(differences("int a[2][3];", "int a[6];"), ["a: length i32[2][3] vs i32[6]"]);
    assert_eq!(differences("int a;", "alignas(8) int a;"), ["size 4 vs 8"]);
    assert_eq!(
        differences("int a, b;", "int b, a;"),
        ["a: position 1 vs 2", "a: offset 0 vs 4", "b: position 2 vs 1", "b: offset 4 vs 0"]
    );
    assert_eq!(
        differences("int a, b, c;", "int a, c;"),
        ["b: field i32 at 4 vs none", "c: offset 8 vs 4", "size 12 vs 8"]
    );
    assert_eq!(differences("int a; char b;", "int a; char b, c;"), ["c: field none vs char at 5"]);
}

#[test]
fn nested_structs_are_compared_in_depth_and_not_by_name() {
    assert_eq!(
        differences("struct A { int x; } n;", "struct B { unsigned x; } n;"),
        ["n.x: type i32 vs u32"]
    );
}

#[test]
fn placeholders_equal_gaps_and_char_equals_a_byte() {
    assert!(
        differences(
            "char a; alignas(16) int b;",
            "uint8_t a; uint8_t bPH[15]; int b; uint8_t SPH[12];"
        )
        .is_empty()
    );
}
