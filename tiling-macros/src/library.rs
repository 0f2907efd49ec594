//! Writes the reader's table of CANN's library structs as Rust, so that each is stated once.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use tiling_header::library::{self, Member};
use tiling_header::names::snake_case;

pub(crate) fn expand(options: &TokenStream) -> TokenStream {
    let field = |Member { name, ty, len, .. }| {
        let ident = format_ident!("{}", snake_case(name));
        let element = if ty == "char" {
            quote!(crate::CChar)
        } else {
            format_ident!("{ty}").into_token_stream()
        };
        let ty = match len.map(Literal::u64_unsuffixed) {
            Some(len) => quote!([#element; #len]),
            None => element,
        };
        quote!(#[tiling(name = #name)] pub #ident: #ty)
    };
    let structs = library::structs().map(|(name, members)| {
        let (ident, fields) = (format_ident!("{name}"), members.map(field));
        quote! {
            #[crate::tiling_data(crate = crate, #options)]
            pub struct #ident { #(#fields),* }
        }
    });
    structs.collect()
}
