//! Gathers mistakes, so that one build reports them all.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

#[derive(Default)]
pub(crate) struct Errors(Vec<syn::Error>);

impl Errors {
    pub(crate) fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    /// The value, or `None` once its error is noted.
    pub(crate) fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// What a macro adds beside the item. It takes its own attributes off the item as it reads them.
type Expander = fn(TokenStream, &mut syn::Item, &mut Errors) -> Option<TokenStream>;

/// Runs a macro. The item is emitted even after an error, so that its users still compile.
pub(crate) fn expand(
    options: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
    expander: Expander,
) -> proc_macro::TokenStream {
    let mut item = syn::parse_macro_input!(item as syn::Item);
    let mut errors = Errors::default();
    let generated = expander(options.into(), &mut item, &mut errors);
    let errors = errors.0.iter().map(syn::Error::to_compile_error);
    // The unnamed constant keeps generated names out of the caller's module.
    quote!(#(#errors)* #item const _: () = { #generated };).into()
}
