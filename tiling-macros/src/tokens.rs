//! Small pieces of generated code that several macros need.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Expr, Type};

/// An `Option` as an expression.
pub(crate) fn optional(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

/// Fails the build unless the struct has exactly these fields, with these types. A macro sees the
/// struct before `cfg_attr` and later macros do, and they may change it.
pub(crate) fn prove_fields<'a>(
    ident: &Ident,
    fields: impl Iterator<Item = (&'a Ident, &'a Type)>,
) -> TokenStream {
    let (names, types): (Vec<_>, Vec<_>) = fields.unzip();
    let indices = (0..names.len()).map(syn::Index::from);
    quote! {
        #[allow(deprecated)]
        fn __has_these_fields(__values: (#(#types,)*)) -> #ident {
            #ident { #(#names: __values.#indices),* }
        }
    }
}

/// An array or slice as a constant slice of `element`. The items of `scope` need no path in it.
pub(crate) fn constant_list(
    list: Option<&Expr>,
    element: TokenStream,
    scope: TokenStream,
) -> TokenStream {
    let Some(list) = list else { return quote!(&[]) };
    quote!(const {
        #[allow(unused_imports)]
        use #scope::*;
        let __list: &'static [#element] = &const { #list };
        __list
    })
}

/// What is inside parentheses, and inside the unseen ones around a fragment of `macro_rules!`.
pub(crate) fn ungrouped(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => ungrouped(&group.expr),
        Expr::Paren(paren) => ungrouped(&paren.expr),
        other => other,
    }
}

/// As [`ungrouped`].
pub(crate) fn ungrouped_type(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped_type(&group.elem),
        Type::Paren(paren) => ungrouped_type(&paren.elem),
        other => other,
    }
}
