//! Gathers mistakes, so that one build reports them all.

use std::fmt::Display;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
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
    let mut item = match parse_item(item.into()) {
        Ok(item) => item,
        Err(error) => return error.to_compile_error().into(),
    };
    let mut errors = Errors::default();
    let generated = expander(options.into(), &mut item, &mut errors);
    let errors = errors.0.iter().map(syn::Error::to_compile_error);
    // The unnamed constant keeps generated names out of the caller's module.
    quote!(#(#errors)* #item const _: () = { #generated };).into()
}

/// A function's body stays as tokens. No macro reads it, and only the compiler can parse all that
/// `macro_rules!` may have put there.
fn parse_item(item: TokenStream) -> syn::Result<syn::Item> {
    let mut tokens = Vec::from_iter(item.clone());
    if let Some(TokenTree::Group(body)) = tokens.pop()
        && body.delimiter() == Delimiter::Brace
        && let Ok(mut function) = syn::parse2::<syn::ItemFn>(quote!(#(#tokens)* {}))
    {
        function.block.brace_token.span = body.delim_span();
        function.block.stmts.push(syn::Stmt::Item(syn::Item::Verbatim(body.stream())));
        return Ok(syn::Item::Fn(function));
    }
    syn::parse2(item)
}
