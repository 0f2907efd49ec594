//! For generated code only. Nothing here is public API.

pub use core::primitive::{bool, i64, u8, u64, usize};

pub use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

pub use crate::key::codec::{decode_part, decoded_whole, undeclared};
pub use crate::layout::bits::{
    Bits, BoolsOrEnums, Contents, HasZero, OnlyNumbers, Zero, takes_any_bytes,
};
pub use crate::layout::data::layout_of;
pub use crate::layout::instance::InstanceBytes;
pub use crate::layout::message::{Fault, Message, report};

use crate::key::{KeyLayout, Part};
use crate::layout::{
    Alignment, EnumLayout, Field, FieldLayout, Rule, StructLayout, TilingData, Type, Variant,
};

pub mod check {
    pub use crate::layout::check::*;
}

pub mod key_matches {
    pub use crate::key::matches::*;
}

pub mod matches {
    pub use crate::layout::matches::*;
    #[cfg(feature = "host")]
    pub use crate::signature::matches::*;
}

// The metadata types are `#[non_exhaustive]`, so other crates build them through these.

pub const fn struct_layout(
    name: &'static str,
    doc: &'static str,
    rule: Rule,
    alignment: Alignment,
    size: usize,
    fields: &'static [FieldLayout],
) -> StructLayout {
    StructLayout { name, doc, rule, alignment, size, fields }
}

/// Places fields as `repr(C)` is defined to. [`check::unchanged`] holds the compiler to it.
pub const fn fields<const N: usize>(
    alignment: Alignment,
    declared: [(&'static str, &'static str, &'static str, Type); N],
) -> [FieldLayout; N] {
    const BLANK: FieldLayout =
        FieldLayout { name: "", rust_name: "", doc: "", ty: <u8 as Field>::TYPE, offset: 0 };
    let (mut fields, mut index, mut end) = ([BLANK; N], 0, 0usize);
    while index < N {
        let (name, rust_name, doc, ty) = declared[index];
        let offset = end.next_multiple_of(alignment.of_field(ty.align()));
        fields[index] = FieldLayout { name, rust_name, doc, ty, offset };
        end = offset + ty.size();
        index += 1;
    }
    fields
}

pub const fn enum_layout(name: &'static str, variants: &'static [Variant]) -> EnumLayout {
    EnumLayout { name, variants }
}

#[track_caller]
pub const fn variant(name: &'static str, value: i128) -> Variant {
    assert!(value as i64 as i128 == value, "a discriminant must fit `i64`");
    Variant { name, value: value as i64 }
}

pub const fn key_layout(name: &'static str, base: u64, parts: &'static [Part]) -> KeyLayout {
    KeyLayout { name, base, parts }
}

/// The type of an enum that is stored as `repr`.
pub const fn enum_type(repr: Type, layout: &'static EnumLayout) -> Type {
    match repr {
        Type::Scalar(scalar) => Type::Enum(scalar, layout),
        _ => unreachable!(),
    }
}

/// A struct's `Debug`, from its metadata: a derive would cost compile time for every field.
pub fn debug<T: TilingData>(data: &T, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
    let bytes = data.to_bytes();
    core::fmt::Debug::fmt(&T::LAYOUT.view(bytes.as_ref()).map_err(|_| core::fmt::Error)?, f)
}

#[cfg(feature = "host")]
pub use host::*;

#[cfg(feature = "host")]
mod host {
    pub use std::boxed::Box;
    pub use std::vec::Vec;

    pub use linkme;

    pub use crate::checked::Checked;
    pub use crate::error::{cold, declined, unraw};
    pub use crate::format::formats;
    pub use crate::op::plan::Outcome;
    pub use crate::op::stock::{Stock, TILING_STOCK};
    pub use crate::op::strategy::{Entry, TILING_STRATEGIES, assumptions, declares, describe};
    pub use crate::signature::attr::Attr;
    pub use crate::signature::bind::{Inferable, bind, bind_or_infer};
    pub use crate::signature::combinations::Fitting;
    pub use crate::signature::expected::{ANY_DTYPE, ANY_SHAPE, ExpectedDTypes};
    pub use crate::signature::frame::{Args, Frame, Outputs, Run, output, outputs, run};
    pub use crate::signature::infer::{
        DTypes, Rules, Scope, Shapes, call_with_dims, known_dim, unknown,
    };
    pub use crate::signature::input::Input;
    pub use crate::signature::rules::*;
    pub use crate::signature::setup::{Context, Preparation, check_compile_info};
    pub use tiling_macros::checked_steps;

    pub mod declare {
        pub use crate::signature::declare::*;
    }

    /// Stands for a parameter whose type fails the build, so that its uses raise no more errors.
    pub fn refused<T>() -> T {
        unreachable!()
    }

    /// Fails the build if a strategy names another operator than its arguments do.
    #[track_caller]
    pub const fn same_operator(named: &str, declared: &str) {
        if !crate::text::same_text(named, declared) {
            let message = super::Message::new("this tiling is for `").text(named);
            super::report(Some(
                message.text("`, but takes the arguments of `").text(declared).text("`"),
            ));
        }
    }
}
