//! The data of a plan that has none.

#![allow(unsafe_code, reason = "byte access: a struct of no bytes")]

use bytemuck::Zeroable;

use super::{Alignment, Field, Rule, StructLayout, TilingData, Type};

/// The data of a plan whose kernel reads none: `Plan::new(blocks, NoData)`.
///
/// It has 0 bytes, so it cannot be a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NoData;

// SAFETY: it has no bytes and no fields, as the layout says.
#[diagnostic::do_not_recommend]
unsafe impl Field for NoData {
    const TYPE: Type = Type::Struct(&StructLayout {
        name: "NoData",
        doc: "The kernel reads no tiling data.",
        rule: Rule::C,
        alignment: Alignment::Natural,
        size: 0,
        fields: &[],
    });
    type Room = [u8; 0];
}

// SAFETY: it has no bytes.
unsafe impl Zeroable for NoData {}

#[diagnostic::do_not_recommend]
impl TilingData for NoData {
    type Bytes = [u8; 0];
}
