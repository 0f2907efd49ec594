//! `#[op_tiling]` and `#[op_args]`.
//!
//! Both declare an operator by a list of [`Param`]s: a function's parameters, or a struct's fields.

mod bind;
mod declare;
mod param;
mod strategy;
mod types;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Fields, GenericParam, Item, Token};

use crate::errors::Errors;
use crate::options::{self, Options};
use param::Param;
pub(crate) use strategy::expand as expand_tiling;

/// An operator's declaration.
struct Declaration {
    core: TokenStream,
    name: String,
    doc: TokenStream,
    params: Vec<Param>,
}

/// Splits `Operator, options...`.
fn operator_and_options(tokens: TokenStream, errors: &mut Errors) -> (Option<Ident>, Options) {
    let parser = |input: ParseStream<'_>| {
        if !input.peek(Ident::peek_any) || input.peek2(Token![=]) {
            let message = "name the operator first, as in `(GeluQuant)`";
            return Err(syn::Error::new(input.span(), message));
        }
        let name = Ident::parse_any(input)?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
        Ok((name, input.parse::<TokenStream>()?))
    };
    let (name, rest) = errors.keep(parser.parse2(tokens)).unzip();
    (name, Options::parse(rest.unwrap_or_default(), errors))
}

pub(crate) fn expand_args(
    options: TokenStream,
    item: &mut Item,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let item = match item {
        Item::Struct(item) if matches!(item.fields, Fields::Named(_)) => item,
        other => {
            errors.at(other, "`#[op_args]` is for a struct with named fields");
            return None;
        }
    };
    let (name, mut options) = operator_and_options(options, errors);
    let core = options.core(errors);
    options.finish(errors);
    let mut params = Vec::new();
    for field in &mut item.fields {
        let doc = options::doc(&field.attrs);
        params.push(Param::parse(field.ident.clone()?, &field.ty, doc, &mut field.attrs, errors));
    }
    param::refuse_namesakes(&params, errors);
    if !matches!(Vec::from_iter(&item.generics.params)[..], [GenericParam::Lifetime(_)]) {
        errors.at(
            &item.ident,
            "the arguments borrow from the call: give them one lifetime, and no other generics",
        );
        return None;
    }
    // A declared argument is checked even if no strategy reads it.
    item.attrs.push(syn::parse_quote!(#[allow(dead_code)]));

    let ident = &item.ident;
    let fields: Vec<_> = params.iter().map(|param| param.ident.clone()).collect();
    let declaration = Declaration {
        core,
        name: name?.unraw().to_string(),
        doc: options::doc(&item.attrs),
        params,
    };
    let (core, signature) = (&declaration.core, declaration.signature());
    let prepare = declaration.prepare(quote!(__strategy(&#ident { #(#fields),* }, __frame)));
    Some(quote! {
        use #core::__private as __tiling;

        #signature

        #[automatically_derived]
        impl __tiling::Args for #ident<'_> {
            const SIGNATURE: &'static #core::op::Signature = &__SIGNATURE;

            type Bound<'__call> = #ident<'__call>;

            #[allow(non_snake_case)]
            fn prepare(
                __preparation: &mut __tiling::Preparation<'_>,
                __strategy: impl ::core::ops::Fn(&Self::Bound<'_>, &mut __tiling::Frame<'_>) -> #core::Result<()>
                    + ::core::marker::Send
                    + ::core::marker::Sync
                    + 'static,
            ) -> #core::Result<__tiling::Run> {
                #prepare
            }
        }
    })
}
