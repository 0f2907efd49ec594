//! The form with CANN's macros.

use tiling_core::cpp::{Source, registration};
use tiling_core::layout::StructLayout;
use tiling_core::prelude::*;

use crate::compiler::Folder;
use crate::fixtures::{Axis, Matmul, operator};

/// A stand-in that gives plain structs and prints each registration.
const MACROS: (&str, &str) = (
    "register/tilingdata_base.h",
    r#"#pragma once
    #include <cstdio>
    #define BEGIN_TILING_DATA_DEF(name) struct alignas(8) name {
    #define TILING_DATA_FIELD_DEF(type, name) type name
    #define TILING_DATA_FIELD_DEF_ARR(type, length, name) type name[length]
    #define TILING_DATA_FIELD_DEF_STRUCT(type, name) type name
    #define END_TILING_DATA_DEF };
    #define REGISTER_TILING_DATA_CLASS(key, name) \
        int registered_##key = std::printf(#key " " #name " %zu\n", sizeof(name));
    "#,
);

fn registered(text: &str) -> String {
    let main = format!("{text}int main() {{}}\n");
    String::from_utf8(Folder::new(&[MACROS, ("main", &main)]).run("c++11")).unwrap()
}

#[test]
fn registers_nested_default_and_per_key_structs_once() {
    let text = registration(operator("TwoWays")).unwrap();
    let expected = "AxisOp Axis 8\nTwoWays Columns 8\nTwoWays_1 Rows 24\nTwoWays_2 Rows 24\n";
    assert_eq!(registered(&(text.repeat(2) + &registration(Axis::LAYOUT).unwrap())), expected);
}

#[test]
fn a_key_with_a_struct_for_each_soc_needs_one_soc() {
    assert_eq!(
        registration(operator("PerSoc")).unwrap_err().to_string(),
        "key 0 of PerSoc has `Columns` on some SoCs and `Rows` on others, \
         but CANN registers one struct for a key; choose one SoC"
    );
    let on = |soc| Source::on(operator("PerSoc"), &Platform::named(soc).unwrap());
    let text = registration(on("Ascend910B3").unwrap()).unwrap();
    assert_eq!(registered(&text), "AxisOp Axis 8\nPerSoc Rows 24\n");
    assert_eq!(on("Ascend310P3").unwrap_err().culprits(), ["platform"]);
}

#[test]
fn a_library_struct_is_only_named() {
    let text = registration(Matmul::LAYOUT).unwrap();
    assert!(text.contains("#include \"tiling/tiling_api.h\""));
    assert!(text.contains("TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, cube);"));
    assert_eq!(text.matches("TCubeTiling").count(), 1);
}

#[test]
fn what_the_macros_cannot_express_is_refused() {
    #[tiling_data(layout = "c")]
    struct Small {
        value: u32,
    }
    macro_rules! refusal {
        ($rule:literal, $($field:tt)*) => {{
            #[tiling_data(layout = $rule)]
            struct S { $($field)* }
            reason(S::LAYOUT)
        }};
    }
    fn reason(layout: &'static StructLayout) -> String {
        let message = registration(layout).unwrap_err().to_string();
        message.split([',', ';']).nth(1).unwrap().trim().to_owned()
    }
    assert_eq!(refusal!("cann", a: [[u8; 2]; 2]), "`S.a` is an array of arrays");
    assert_eq!(refusal!("cann", a: [Axis; 2]), "`S.a` is an array of structs");
    assert_eq!(refusal!("c", a: u32, b: Small), "`S.b` would move from offset 4 to 8");
    assert_eq!(refusal!("c", a: Small, b: u32), "`S.b` would move from offset 4 to 8");
    let clash = |field| format!("`S.{field}` clashes with a name that they make");
    assert_eq!(refusal!("cann", offset: [u8; 2]), clash("offset"));
    assert_eq!(refusal!("cann", a: u8, #[tiling(name = "a_offset")] b: u8), clash("a_offset"));
    assert_eq!(refusal!("cann", #[tiling(name = "data_size")] a: u8), clash("data_size"));
    assert_eq!(refusal!("cann", #[tiling(name = "bPH")] a: u8, b: u32), clash("bPH"));
    assert_eq!(registered(&registration(Small::LAYOUT).unwrap()), "SmallOp Small 8\n");
}
