//! Small pieces of generated code that several macros need.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// An `Option` as an expression.
pub(crate) fn optional(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
