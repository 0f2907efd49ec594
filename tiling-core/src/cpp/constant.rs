//! One plan as a `constexpr` value.

use super::structs::{self, Member, is_library};
use super::{header, text};
use crate::layout::{Scalar, StructLayout, Type, Value};
use crate::op::Planned;
use crate::{Result, ensure};

/// A self-contained C++11 header with the plan's struct as the `constexpr` value `name`.
///
/// The value has the plan's bytes exactly. Beside it are `<name>Key`, `<name>BlockDim` and, if
/// there are any, the array `<name>Workspaces`. NaN and infinity are written with the builtins of
/// GCC and Clang.
///
/// # Errors
///
/// If `name` is not a C identifier, is reserved, or is that of a struct, if two different structs
/// have one name, or if the plan's bytes have been changed so that they are not its struct.
pub fn constant(plan: &Planned, name: &str) -> Result<String> {
    let is_identifier = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    ensure!(is_identifier, [name], "is {name:?}, but must be a C identifier");
    let is_reserved = tiling_macros::reserved_names!().split(' ').any(|reserved| reserved == name);
    ensure!(!is_reserved, [name], "is {name:?}, which is reserved in C or C++");
    let (layout, launch) = (plan.strategy.data(), &plan.launch);
    let is_free = structs::in_order(&[layout])?.iter().all(|it| it.name != name);
    ensure!(is_free, [name], "is {name:?}, which already names a struct");
    plan.record()?.validate()?;

    let mut body = String::new();
    put!(body, "constexpr {} {name} = {};", layout.name, record(layout, &plan.data, ""));
    text::comment(&mut body, "///", &plan.strategy.key().meaning(launch.tiling_key).to_string());
    put!(body, "constexpr uint64_t {name}Key = {};", integer(launch.tiling_key.into()));
    put!(body, "constexpr uint32_t {name}BlockDim = {};", launch.block_dim);
    let sizes: Vec<_> = launch.workspaces().iter().map(|&size| integer(size.into())).collect();
    if !sizes.is_empty() {
        put!(body, "constexpr uint64_t {name}Workspaces[] = {{{}}};", sizes.join(", "));
    }

    let mut out = text::banner(layout.name);
    header::write_structs(&mut out, &[layout])?;
    text::guarded(&mut out, "PLAN", name, &body, &body);
    Ok(out)
}

fn record(layout: &StructLayout, bytes: &[u8], indent: &str) -> String {
    let inner = format!("{indent}    ");
    let mut out = "{\n".to_owned();
    for member in structs::members(layout) {
        match member {
            // CANN's own definition has no members for gaps.
            Member::Gap { .. } if is_library(layout) => {
                put!(out, "#ifndef TILING_CANN_LIBRARY\n{inner}{{}},\n#endif");
            }
            Member::Gap { .. } => put!(out, "{inner}{{}},"),
            Member::Field(field) => {
                let value = value(&field.ty, &bytes[field.offset..field.end()], &inner);
                put!(out, "{inner}/* {} */ {value},", field.name);
            }
        }
    }
    out + indent + "}"
}

fn value(ty: &Type, bytes: &[u8], indent: &str) -> String {
    match *ty {
        Type::Scalar(stored) | Type::Enum(stored, _) => scalar(stored, bytes),
        Type::Array(element, _) => {
            let items = bytes.chunks_exact(element.size()).map(|it| value(element, it, indent));
            format!("{{{}}}", items.collect::<Vec<_>>().join(", "))
        }
        Type::Struct(layout) => record(layout, bytes, indent),
    }
}

fn scalar(scalar: Scalar, bytes: &[u8]) -> String {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    match (scalar, Value::scalar(scalar, bytes)) {
        (Scalar::F16 | Scalar::Bf16, _) => format!("{bits:#06x}"),
        // An escape is right whether `char` is signed or not.
        (Scalar::Char, _) => format!("'\\x{bits:02x}'"),
        (_, Value::Int(value)) => integer(value),
        (_, Value::F32(value)) => float(value),
        (_, Value::F64(value)) if value.is_finite() => format!("{value:?}"),
        (_, Value::F64(_)) => not_finite(bits, 64, f64::MANTISSA_DIGITS, ""),
        (_, boolean) => boolean.to_string(),
    }
}

/// `Debug` gives the fewest digits that read back as the same float.
pub(super) fn float(value: f32) -> String {
    if value.is_finite() {
        return format!("{value:?}f");
    }
    not_finite(value.to_bits().into(), 32, f32::MANTISSA_DIGITS, "f")
}

pub(super) fn integer(value: i128) -> String {
    match i64::try_from(value) {
        // A literal has no sign, and this one's magnitude fits no signed type.
        Ok(i64::MIN) => "INT64_MIN".to_owned(),
        Ok(_) => value.to_string(),
        Err(_) => format!("{value}ULL"),
    }
}

/// An infinity, or a NaN with its sign and payload.
fn not_finite(bits: u64, width: u32, mantissa_digits: u32, suffix: &str) -> String {
    let sign = if bits >> (width - 1) == 1 { "-" } else { "" };
    let quiet = 1 << (mantissa_digits - 2);
    match (bits & quiet != 0, bits & (quiet - 1)) {
        (false, 0) => format!("{sign}__builtin_inf{suffix}()"),
        (false, payload) => format!("{sign}__builtin_nans{suffix}(\"{payload:#x}\")"),
        (true, payload) => format!("{sign}__builtin_nan{suffix}(\"{payload:#x}\")"),
    }
}
