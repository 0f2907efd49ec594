//! What can be told of a field's type from its spelling. The compiler judges the rest.

use syn::Type;

const NUMBERS: [&str; 10] = ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64"];

/// The type without its array dimensions and brackets.
fn innermost(ty: &Type) -> &Type {
    match ty {
        Type::Array(array) => innermost(&array.elem),
        Type::Group(group) => innermost(&group.elem),
        Type::Paren(paren) => innermost(&paren.elem),
        other => other,
    }
}

/// Whether `ty` is spelled as a number, which needs no check of its own.
pub(super) fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Path(ty) if NUMBERS.iter().any(|number| ty.path.is_ident(number)))
}

/// Whether `ty` is spelled as a number or an array of them, which is certainly `Copy`.
pub(super) fn holds_numbers(ty: &Type) -> bool {
    is_number(innermost(ty))
}

/// The part of `ty` that a kernel could not read, with the reason.
pub(super) fn fault(ty: &Type) -> Option<(&Type, &'static str)> {
    const ADDRESS: &str = "a host address means nothing on the device; store an offset as `u64`";
    const NO_SIZE: &str = "this has no fixed size; use an array and a field for its length";
    let ty = innermost(ty);
    let reason = match ty {
        Type::Ptr(_) | Type::Reference(_) | Type::FnPtr(_) => ADDRESS,
        Type::Slice(_) => NO_SIZE,
        Type::Tuple(_) => "a tuple has no defined layout; use a `#[tiling_data]` struct",
        Type::Path(path) => match path.path.segments.last()?.ident.to_string().as_str() {
            "usize" => "the size of `usize` depends on the host; use `u32` or `u64`",
            "isize" => "the size of `isize` depends on the host; use `i32` or `i64`",
            "u128" | "i128" => "kernels have no 128-bit integers; use two of 64 bits",
            "char" => "Rust's `char` has 4 bytes and C's has 1; use `CChar` or `u8`",
            "Vec" => "a `Vec` points into host memory; use an array and a field for its length",
            "String" => "a `String` points into host memory; use `[CChar; N]`",
            "Box" => ADDRESS,
            "str" => NO_SIZE,
            "Option" => "an `Option` has no C layout; add a `bool` field",
            _ => return None,
        },
        _ => return None,
    };
    Some((ty, reason))
}
