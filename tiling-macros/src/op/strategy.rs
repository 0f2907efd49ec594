//! `#[op_tiling]`: registers a function.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, FnArg, GenericParam, Item, ItemFn, LitStr, Pat, ReturnType, Type};

use super::param::{Param, elide_lifetimes};
use super::{Declaration, operator_and_options};
use crate::errors::Errors;
use crate::options;
use crate::tokens::{constant_list, optional, ungrouped, ungrouped_type};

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
    let families: Option<Expr> = options.value("soc", errors);
    let when: Option<Expr> = options.value("when", errors);
    let priority: Option<Expr> = options.value("priority", errors);
    let keys = options.value_with("keys", Pat::parse_multi_with_leading_vert, errors);
    let kernel: Option<Expr> = options.value("kernel", errors);
    let engine: Option<Expr> = options.value("engine", errors);
    if let (Some(kernel), Some(_)) = (&kernel, &engine) {
        errors.at(kernel, "the `engine` describes the kernel, so leave `kernel` out");
    }
    let core_type: Option<Ident> = options.value("core_type", errors);
    let kernel_file = options.value("kernel_file", errors).filter(|it| is_file_stem(it, errors));
    let converted: Option<Type> = options.value("args", errors);
    let core = options.core(errors);
    let families = families_of(families.as_ref(), &core, errors);

    // A declared argument is checked even if the function does not read it.
    item.attrs.push(syn::parse_quote!(#[allow(unused_variables, clippy::too_many_arguments)]));
    let shared = match (shared_arguments(item), &converted) {
        (Some(_), Some(args)) => Some(elide_lifetimes(args.to_token_stream())),
        (None, Some(args)) => {
            errors.at(args, "with `args`, the function takes one reference and nothing else");
            None
        }
        (shared, None) => shared,
    };
    let name = operator.as_ref().map(|name| name.unraw().to_string()).unwrap_or_default();
    let declaration = if shared.is_none() {
        let (params, all_named) = parse_params(item, errors);
        let title = (core.clone(), name.clone());
        let declaration = Declaration::parse(title, params, &mut options, &mut item.attrs, errors);
        all_named.then_some(declaration)
    } else {
        for attr in item.attrs.extract_if(.., |attr| attr.path().is_ident("combinations")) {
            errors.at(attr, "this is about the operator, so it belongs on the `#[op_args]` struct");
        }
        None
    };
    options.finish(errors);
    let (outcome, operator) = (return_type(item, errors)?, operator?);
    if !item.attrs.iter().any(|attr| attr.path().is_ident("inline")) {
        // Once inlined, the plan goes from registers to the host's buffer.
        item.attrs.push(syn::parse_quote!(#[cfg_attr(not(debug_assertions), inline(always))]));
    }

    let function = &item.sig.ident;
    let doc = options::doc(&item.attrs);
    let emit = |arguments| quote!(<__Outcome as __tiling::Outcome>::emit(__function(#arguments), __frame, __narrow));
    let (definitions, signature, prepare) = match shared {
        Some(args) => {
            let emit = emit(converted.map_or(
                quote!(__args),
                |args| quote_spanned!(args.span()=> &::core::convert::TryFrom::try_from(__args)?),
            ));
            let signature = quote!(<#args as __tiling::Args>::SIGNATURE);
            let same = quote_spanned!(operator.span()=> const _: () = __tiling::same_operator(#name, #signature.name););
            (
                same,
                signature,
                quote!(<#args as __tiling::Args>::prepare(__preparation, #[inline(always)] move |__args, __frame| #emit)),
            )
        }
        None => {
            let declaration = declaration?;
            let idents = declaration.params.iter().map(|param| &param.ident);
            let emit = emit(quote!(#(#idents),*));
            (declaration.signature(&families), quote!(&__SIGNATURE), declaration.prepare(emit))
        }
    };

    let function_name = function.unraw().to_string();
    let (when, kernel_file) = (optional(when), optional(kernel_file));
    let priority = priority.map_or(quote!(0), Expr::into_token_stream);
    let core_type = core_type.map_or(quote!(Vector), Ident::into_token_stream);
    let keys = keys.map_or(quote!(_), Pat::into_token_stream);
    let assumptions = optional(engine.as_ref().map(|engine| {
        quote_spanned!(engine.span()=> |__signature, __dtypes, __key| {
            __tiling::assumptions::<__Data, __Key>(&#engine, (__signature, __dtypes, __key))
        })
    }));
    let of_engine = engine.map(|engine| {
        quote_spanned!(engine.span()=> |__core, __data, __key| #core::op::Engine::describe(&#engine, __core, __data, __key))
    });
    let kernel = optional(of_engine.or(kernel.map(Expr::into_token_stream)).map(|kernel| {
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
            families: #families,
            when: #when,
            priority: #priority,
            core_type: #core::op::CoreType::#core_type,
            kernel_file: #kernel_file,
            structs: <__Data as #core::op::PlanData<__Key>>::STRUCTS,
            key: <__Key as #core::TilingKey>::LAYOUT,
            declares: |__key| __tiling::declares::<__Data, __Key>(__key, __narrow),
            prepare: __prepare,
            kernel: #kernel,
            assumptions: #assumptions,
        };
    })
}

/// `soc = ...` as a slice, which is empty for all families.
pub(super) fn families_of(
    soc: Option<&Expr>,
    core: &TokenStream,
    errors: &mut Errors,
) -> TokenStream {
    if let Some(Expr::Array(families)) = soc.map(ungrouped)
        && families.elems.is_empty()
    {
        errors.at(families, "name a family, or leave `soc` out for all");
    }
    constant_list(soc, quote!(#core::Family), quote!(#core::Family))
}

fn is_file_stem(name: &LitStr, errors: &mut Errors) -> bool {
    let text = name.value();
    let is_valid =
        !text.is_empty() && text.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    if !is_valid {
        errors
            .at(name, "give the file's name without folder or extension, as in \"gelu_quant_apt\"");
    }
    is_valid
}

/// The `#[op_args]` struct, if the function takes a reference to one and nothing else.
fn shared_arguments(item: &ItemFn) -> Option<TokenStream> {
    let [FnArg::Typed(only)] = Vec::from_iter(&item.sig.inputs)[..] else { return None };
    let Type::Reference(reference) = ungrouped_type(&only.ty) else { return None };
    let has_role =
        only.attrs.iter().any(|attr| Param::ROLES.iter().any(|role| attr.path().is_ident(role)));
    let is_platform = matches!(ungrouped_type(&reference.elem), Type::Path(ty) if ty.path.segments.last()?.ident == "Platform");
    (!has_role && !is_platform).then(|| elide_lifetimes(reference.elem.to_token_stream()))
}

/// The parameters that have a name, and whether all do.
fn parse_params(item: &mut ItemFn, errors: &mut Errors) -> (Vec<Param>, bool) {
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
    let all_named = params.iter().all(Option::is_some);
    (params.into_iter().flatten().collect(), all_named)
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
