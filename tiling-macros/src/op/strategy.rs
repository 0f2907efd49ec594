//! `#[op_tiling]`: registers a function.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, ExprArray, FnArg, GenericParam, Item, ItemFn, Pat, ReturnType, Type};

use super::param::{Param, elide_lifetimes, refuse_namesakes};
use super::{Declaration, operator_and_options};
use crate::errors::Errors;
use crate::options;
use crate::tokens::optional;

pub(crate) fn expand(
    options: TokenStream,
    item: &mut Item,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let Item::Fn(item) = item else {
        errors
            .at(item, "`#[op_tiling]` is for functions; a struct of arguments takes `#[op_args]`");
        return None;
    };
    let (operator, mut options) = operator_and_options(options, errors);
    let families: Option<ExprArray> = options.value("soc", errors);
    let when: Option<Expr> = options.value("when", errors);
    let priority: Option<Expr> = options.value("priority", errors);
    let keys = options.value_with("keys", Pat::parse_multi_with_leading_vert, errors);
    let kernel: Option<Expr> = options.value("kernel", errors);
    let core_type: Option<Ident> = options.value("core_type", errors);
    let core = options.core(errors);
    options.finish(errors);
    if let Some(families) = families.as_ref().filter(|families| families.elems.is_empty()) {
        errors.at(families, "name a family, or leave `soc` out for all");
    }

    // A declared argument is checked even if the function does not read it.
    item.attrs.push(syn::parse_quote!(#[allow(unused_variables, clippy::too_many_arguments)]));
    let shared = shared_arguments(item);
    let params = if shared.is_none() { parse_params(item, errors) } else { Some(Vec::new()) };
    let outcome = return_type(item, errors)?;
    let (operator, params) = (operator?, params?);
    if !item.attrs.iter().any(|attr| attr.path().is_ident("inline")) {
        // Once inlined, the plan goes from registers to the host's buffer.
        item.attrs.push(syn::parse_quote!(#[cfg_attr(not(debug_assertions), inline(always))]));
    }

    let function = &item.sig.ident;
    let (name, doc) = (operator.unraw().to_string(), options::doc(&item.attrs));
    let emit = |arguments| quote!(<__Outcome as __tiling::Outcome>::emit(__function(#arguments), __frame, __narrow));
    let (definitions, signature, prepare) = match shared {
        Some(args) => {
            let emit = emit(quote!(__args));
            let signature = quote!(<#args as __tiling::Args>::SIGNATURE);
            let same = quote_spanned!(operator.span()=> const _: () = __tiling::same_operator(#name, #signature.name););
            (
                same,
                signature,
                quote!(<#args as __tiling::Args>::prepare(__preparation, #[inline(always)] move |__args, __frame| #emit)),
            )
        }
        None => {
            let idents = params.iter().map(|param| &param.ident);
            let emit = emit(quote!(#(#idents),*));
            let declaration = Declaration { core: core.clone(), name, doc: doc.clone(), params };
            (declaration.signature(), quote!(&__SIGNATURE), declaration.prepare(emit))
        }
    };

    let function_name = function.unraw().to_string();
    let families =
        families.iter().flat_map(|families| &families.elems).map(|family| match family {
            Expr::Path(path) if path.path.get_ident().is_some() => quote!(#core::Family::#path),
            other => quote!(#other),
        });
    let when = optional(when);
    let priority = priority.map_or(quote!(0), Expr::into_token_stream);
    let core_type = core_type.map_or(quote!(Vector), Ident::into_token_stream);
    let keys = keys.map_or(quote!(_), Pat::into_token_stream);
    let kernel = optional(kernel.map(|kernel| {
        quote!(|__core, __data, __key| __tiling::describe::<__Data, __Key>(#kernel, (__core, __data, __key)))
    }));
    let place = quote_spanned!(function.span()=> (::core::file!(), ::core::line!()));
    let outcome = quote_spanned! {outcome.span()=>
        type __Outcome = #outcome;
        type __Data = <#outcome as __tiling::Outcome>::Data;
        type __Key = <#outcome as __tiling::Outcome>::Key;
    };
    Some(quote! {
        use #core::__private as __tiling;

        #outcome
        #definitions

        #[inline(always)]
        fn __narrow(__key: __Key) -> __tiling::bool {
            ::core::matches!(__key, #keys)
        }

        // Lints on the parameters' names are the function's to raise or allow.
        #[allow(non_snake_case)]
        fn __prepare(__preparation: &mut __tiling::Preparation<'_>) -> #core::Result<__tiling::Run> {
            // A parameter may have the function's name.
            let __function = #function;
            #prepare
        }

        #[__tiling::linkme::distributed_slice(__tiling::TILING_STRATEGIES)]
        #[linkme(crate = __tiling::linkme)]
        static __ENTRY: __tiling::Entry = __tiling::Entry {
            name: #function_name,
            doc: #doc,
            place: #place,
            signature: #signature,
            families: &[#(#families),*],
            when: #when,
            priority: #priority,
            core_type: #core::op::CoreType::#core_type,
            data: <__Data as #core::TilingData>::LAYOUT,
            key: <__Key as #core::TilingKey>::LAYOUT,
            declares: |__key| __tiling::declares(__key, __narrow),
            prepare: __prepare,
            kernel: #kernel,
        };
    })
}

/// The `#[op_args]` struct, if the function takes a reference to one and nothing else.
fn shared_arguments(item: &ItemFn) -> Option<TokenStream> {
    let [FnArg::Typed(only)] = Vec::from_iter(&item.sig.inputs)[..] else { return None };
    let Type::Reference(reference) = &*only.ty else { return None };
    let has_role =
        only.attrs.iter().any(|attr| Param::ROLES.iter().any(|role| attr.path().is_ident(role)));
    let is_platform =
        matches!(&*reference.elem, Type::Path(ty) if ty.path.segments.last()?.ident == "Platform");
    (!has_role && !is_platform).then(|| elide_lifetimes(reference.elem.to_token_stream()))
}

fn parse_params(item: &mut ItemFn, errors: &mut Errors) -> Option<Vec<Param>> {
    let params: Vec<Option<Param>> = (item.sig.inputs.iter_mut())
        .map(|input| {
            let FnArg::Typed(input) = input else {
                errors.at(input, "a tiling is a free function");
                return None;
            };
            let name = match &*input.pat {
                Pat::Ident(pattern) => Some(pattern.ident.clone()),
                other => {
                    errors.at(other, "this needs a name: it is the argument's name in CANN");
                    None
                }
            };
            // Rust has no doc comments on parameters, so they are the declaration's alone.
            let doc = options::doc(&input.attrs);
            input.attrs.retain(|attr| !attr.path().is_ident("doc"));
            let ident = name.clone().unwrap_or_else(|| Ident::new("unnamed", input.pat.span()));
            let param = Param::parse(ident, &input.ty, doc, &mut input.attrs, errors);
            name.and(Some(param))
        })
        .collect();
    let params: Vec<Param> = params.into_iter().collect::<Option<_>>()?;
    refuse_namesakes(&params, errors);
    Some(params)
}

fn return_type(item: &ItemFn, errors: &mut Errors) -> Option<Type> {
    let signature = &item.sig;
    let generic =
        signature.generics.params.iter().find(|it| !matches!(it, GenericParam::Lifetime(_)));
    match (&signature.output, generic, signature.asyncness) {
        (_, Some(generic), _) => {
            errors.at(generic, "a tiling is registered once, so it cannot be generic")
        }
        (_, _, Some(asyncness)) => errors.at(asyncness, "a tiling cannot be `async`"),
        (ReturnType::Default, ..) => {
            errors.at(&signature.ident, "a tiling returns `Result<Plan<Data, Key>>`")
        }
        (ReturnType::Type(_, ty), ..) => return Some((**ty).clone()),
    }
    None
}
