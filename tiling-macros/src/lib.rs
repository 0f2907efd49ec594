//! The attribute macros of `tiling-core`. Use them through that crate, which documents them.
//!
//! Each macro parses its item into a model, gathering every mistake on the way, and then expands
//! what is left of the model, so that one build reports all mistakes and none causes another.

#![allow(missing_docs, reason = "rustdoc would append them to those in `tiling-core`")]

mod checked;
mod data;
mod enums;
mod errors;
mod key;
mod library;
mod op;
mod options;
mod source;
mod tokens;
mod zerocopy;

use proc_macro::TokenStream;
use tiling_header::names;

use errors::expand;

#[proc_macro_attribute]
pub fn tiling_data(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(options, item, data::expand)
}

#[proc_macro_attribute]
pub fn tiling_enum(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(options, item, enums::expand)
}

#[proc_macro_attribute]
pub fn tiling_key(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(options, item, key::expand)
}

#[proc_macro_attribute]
pub fn op_tiling(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(options, item, op::expand_tiling)
}

#[proc_macro_attribute]
pub fn op_args(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(options, item, op::expand_args)
}

/// CANN's library structs, with the given options of `#[tiling_data]`.
#[doc(hidden)]
#[proc_macro]
pub fn library_structs(options: TokenStream) -> TokenStream {
    library::expand(&options.into()).into()
}

/// The names that a header cannot use, as one string.
#[doc(hidden)]
#[proc_macro]
pub fn reserved_names(_: TokenStream) -> TokenStream {
    proc_macro::TokenTree::from(proc_macro::Literal::string(names::RESERVED)).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn checked_steps(input: TokenStream) -> TokenStream {
    checked::expand(input.into()).unwrap_or_else(|error| error.to_compile_error()).into()
}
