//! `#[op_tiling]` and `#[op_args]`.
//!
//! Both declare an operator by a list of [`Param`]s: a function's parameters, or a struct's fields.

mod bind;
mod combinations;
mod declare;
mod infer;
mod matches;
mod param;
mod reads;
mod strategy;
mod types;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Fields, GenericParam, Item, Token};

use crate::errors::Errors;
use crate::options::{self, Options};
use combinations::Combinations;
use matches::Matches;
use param::{AttrRules, Param, Role, TensorRules};
pub(crate) use strategy::expand as expand_tiling;

/// An operator's declaration.
struct Declaration {
    core: TokenStream,
    name: String,
    doc: TokenStream,
    params: Vec<Param>,
    combinations: Vec<Combinations>,
    cores: Option<Ident>,
    matches: Option<Matches>,
}

impl Declaration {
    /// Takes the options and the attributes that are about the operator, and not about a strategy.
    fn parse(
        (core, name): (TokenStream, String),
        params: Vec<Param>,
        options: &mut Options,
        attrs: &mut Vec<Attribute>,
        errors: &mut Errors,
    ) -> Self {
        param::refuse_namesakes(&params, errors);
        let cores = options.value("cores", errors);
        let combinations = Combinations::take(attrs, &params, &core, errors);
        let doc = options::doc(attrs);
        let mut declaration = Self { core, name, doc, params, combinations, cores, matches: None };
        declaration.check_in_place(errors);
        declaration.matches = Matches::parse(options, &declaration, errors);
        declaration
    }

    /// The input that an output with these rules is in place of.
    fn replaced_by(&self, rules: &TensorRules) -> Option<&Param> {
        self.inputs().map(|(input, _)| input).find(|it| Some(&it.ident) == rules.in_place.as_ref())
    }

    fn check_in_place(&self, errors: &mut Errors) {
        let mut replaced = Vec::new();
        for ident in self.tensors().filter_map(|(_, rules)| rules.in_place.as_ref()) {
            if !self.inputs().any(|(input, _)| input.ident == *ident) {
                errors.at(ident, format_args!("`{ident}` is not an input"));
            } else if replaced.contains(&ident) {
                errors.at(ident, format_args!("two outputs are in place of `{ident}`"));
            }
            replaced.push(ident);
        }
    }

    fn inputs(&self) -> impl Iterator<Item = (&Param, &TensorRules)> {
        let inputs = self.params.iter().filter(|param| matches!(param.role, Role::Input(_)));
        inputs.filter_map(|param| Some((param, param.tensor_rules()?)))
    }

    fn outputs(&self) -> impl Iterator<Item = (&Param, &TensorRules)> {
        let outputs = self.params.iter().filter(|param| matches!(param.role, Role::Output(_)));
        outputs.filter_map(|param| Some((param, param.tensor_rules()?)))
    }

    /// The inputs, and then the outputs. A tensor's position is its index here.
    fn tensors(&self) -> impl Iterator<Item = (&Param, &TensorRules)> {
        self.inputs().chain(self.outputs())
    }

    fn attrs(&self) -> impl Iterator<Item = (&Param, &AttrRules)> {
        self.params.iter().filter_map(|param| match &param.role {
            Role::Attr(rules) => Some((param, &**rules)),
            _ => None,
        })
    }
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
    let mut params = Vec::new();
    for field in &mut item.fields {
        let doc = options::doc(&field.attrs);
        params.push(Param::parse(field.ident.clone()?, &field.ty, doc, &mut field.attrs, errors));
    }
    let fields: Vec<_> = params.iter().map(|param| param.ident.clone()).collect();
    let title = (core, name.as_ref().map(|name| name.unraw().to_string()).unwrap_or_default());
    let declaration = Declaration::parse(title, params, &mut options, &mut item.attrs, errors);
    options.finish(errors);
    if !matches!(Vec::from_iter(&item.generics.params)[..], [GenericParam::Lifetime(_)]) {
        errors.at(
            &item.ident,
            "the arguments borrow from the call: give them one lifetime, and no other generics",
        );
        return None;
    }
    // A declared argument is checked even if no strategy reads it.
    item.attrs.push(syn::parse_quote!(#[allow(dead_code)]));

    let ident = name.and(Some(&item.ident))?;
    let (core, signature) = (&declaration.core, declaration.signature(&quote!(&[])));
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
