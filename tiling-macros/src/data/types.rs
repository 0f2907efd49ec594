//! What can be told of a field's type from its spelling. The compiler judges the rest.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Expr, ExprLit, Ident, Lit, Type, TypeArray};

const PRIMITIVES: [&str; 11] =
    ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64", "bool"];

/// The type without its array dimensions and brackets.
pub(super) fn innermost(ty: &Type) -> &Type {
    match ty {
        Type::Array(array) => innermost(&array.elem),
        Type::Group(group) => innermost(&group.elem),
        Type::Paren(paren) => innermost(&paren.elem),
        other => other,
    }
}

/// The primitive's name, if `ty` is spelled as a number, a `bool` or an array of them.
pub(super) fn primitive(ty: &Type) -> Option<&Ident> {
    let Type::Path(ty) = innermost(ty) else { return None };
    let ident = ty.path.get_ident().filter(|_| ty.qself.is_none())?;
    PRIMITIVES.contains(&ident.to_string().as_str()).then_some(ident)
}

/// Whether `ty` is spelled as a scalar that any bytes are, or an array of them.
pub(super) fn is_number(ty: &Type) -> bool {
    let Type::Path(path) = innermost(ty) else { return false };
    let name = path.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
    name != "bool" && PRIMITIVES.iter().chain(&["f16", "bf16", "CChar"]).any(|known| name == *known)
}

/// Whether `ty` needs no check of its own: it is a number or a `bool`, or an array of them whose
/// length is a literal above 0.
pub(super) fn is_surely_valid(ty: &Type) -> bool {
    match ty {
        Type::Path(_) => primitive(ty).is_some(),
        Type::Array(TypeArray {
            len: Expr::Lit(ExprLit { lit: Lit::Int(len), .. }), elem, ..
        }) => len.base10_digits() != "0" && is_surely_valid(elem),
        _ => false,
    }
}

/// `ty` as it can be named outside the struct `owner`, for a length such as `Self::RANK`.
pub(super) fn without_self(ty: &Type, owner: &Ident) -> Type {
    fn replace(tokens: TokenStream, owner: &Ident) -> TokenStream {
        let replace = |token| match token {
            TokenTree::Ident(ident) if ident == "Self" => owner.clone().into(),
            TokenTree::Group(group) => {
                let mut replaced = Group::new(group.delimiter(), replace(group.stream(), owner));
                replaced.set_span(group.span());
                TokenTree::from(replaced)
            }
            other => other,
        };
        tokens.into_iter().map(replace).collect()
    }
    if is_surely_valid(ty) {
        return ty.clone();
    }
    syn::parse2(replace(ty.to_token_stream(), owner)).unwrap_or_else(|_| ty.clone())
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
