//! The values of initialisers.

use tiling_header::Initial::{self, Float, Int, List, Unread};

use crate::read;

fn initial(member: &str) -> Option<Initial> {
    let before = "constexpr int N = 3; enum Mode { A, B }; struct In { int i = 1; };";
    read(format!("{before} struct S {{ {member} }};")).find("S").unwrap().fields[0].initial.clone()
}

#[test]
fn are_converted_to_the_fields_type() {
    for (member, expected) in [
        ("uint32_t a = 2;", Int(2)),
        ("int32_t a{-1};", Int(-1)),
        ("uint8_t a = -1;", Int(255)),
        ("int64_t a = {N * 2}, b = 9;", Int(6)),
        ("Mode a = Mode::B;", Int(1)),
        ("bool a = true;", Int(1)),
        ("float a = N;", Float(3.0)),
        ("double a = -1e-5;", Float(-1e-5)),
        ("double a = 0.1f;", Float(0.1f32.into())),
        ("int a[4] = {1, N,};", List([Int(1), Int(3)].into())),
        ("int a[2][2]{{}, {7}};", List([List([].into()), List([Int(7)].into())].into())),
    ] {
        assert_eq!(initial(member), Some(expected), "{member}");
    }
}

#[test]
fn zero_is_none() {
    for member in ["int a;", "int a = 0U;", "float a{0.0f};", "int a[2][2] = {0};", "In a = In();"]
    {
        assert_eq!(initial(member), None, "{member}");
    }
}

#[test]
fn what_is_not_evaluated_keeps_its_text() {
    for (member, text) in [
        ("int a = UNKNOWN;", "UNKNOWN"),
        ("float a = 1.0f / 3;", "1.0f / 3"),
        ("float a = 1e40;", "1e40"),
        ("char a[4] = \"abc\";", "\"abc\""),
        ("int a[1] = {1, 2};", "{1, 2}"),
        ("In a = {0};", "{0}"),
    ] {
        assert_eq!(initial(member), Some(Unread(text.into())), "{member}");
    }
}
