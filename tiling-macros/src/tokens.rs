//! Small pieces of generated code that several macros need.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::Type;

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
