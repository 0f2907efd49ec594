//! From the struct as written to its model.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Fields, ItemStruct, LitStr, Meta, parse_quote};

use super::matches::Matches;
use super::{Field, Struct, generic, types};
use crate::errors::Errors;
use crate::names;
use crate::options::{self, Options};

pub(super) fn parse(
    options: TokenStream,
    item: &mut ItemStruct,
    errors: &mut Errors,
) -> Option<Struct> {
    let mut options = Options::parse(options, errors);
    let plain_c = options.value("layout", errors).is_some_and(|rule| is_plain_c(&rule, errors));
    let rename = options.value("name", errors);
    let mut model = Struct {
        c_name: c_name(&item.ident, item.ident.unraw().to_string(), rename.as_ref(), errors),
        size: options.value("size", errors),
        max_size: options.value("max_size", errors),
        dense: options.flag("dense", errors).is_some(),
        core: options.core(errors),
        ident: item.ident.clone(),
        generics: item.generics.clone(),
        doc: options::doc(&item.attrs),
        plain_c,
        matches: None,
        fields: Vec::new(),
        refused: Vec::new(),
        derived: ["Clone", "Copy", "Debug", "Default"]
            .into_iter()
            .filter(|name| options::derives(&item.attrs, name))
            .collect(),
    };
    model.matches = Matches::parse(&mut options, &model.c_name, errors);
    options.finish(errors);
    replace_repr(item, plain_c, errors);
    parse_fields(&mut item.fields, &mut model, errors);

    if !generic::are_lengths(&item.generics, &model, errors) {
        return None;
    }
    if item.fields.is_empty() {
        errors.at(&item.ident, "a tiling struct needs a field: C has no empty struct");
    } else if !matches!(item.fields, Fields::Named(_)) {
        errors.at(&item.fields, "kernels read fields by name, so each needs one");
    } else {
        return Some(model);
    }
    None
}

fn is_plain_c(rule: &LitStr, errors: &mut Errors) -> bool {
    let name = rule.value();
    if name != "c" && name != "cann" {
        errors.at(rule, format_args!("unknown layout {name:?}; expected \"cann\" or \"c\""));
    }
    name == "c"
}

/// Gives the struct the `repr` of its rule. One that is written out must say the same.
fn replace_repr(item: &mut ItemStruct, plain_c: bool, errors: &mut Errors) {
    for repr in options::take_reprs(&mut item.attrs, errors) {
        let agrees = match &repr {
            Meta::Path(path) => path.is_ident("C"),
            Meta::List(list) => {
                !plain_c && list.path.is_ident("align") && list.tokens.to_string() == "8"
            }
            Meta::NameValue(_) => false,
        };
        if !agrees {
            let own = if plain_c { "repr(C)" } else { "repr(C, align(8))" };
            errors.at(repr, format_args!("this conflicts with the layout, which is `{own}`"));
        }
    }
    item.attrs.push(if plain_c {
        parse_quote!(#[repr(C)])
    } else {
        parse_quote!(#[repr(C, align(8))])
    });
}

fn parse_fields(fields: &mut Fields, model: &mut Struct, errors: &mut Errors) {
    let mut owners = HashMap::new();
    for field in fields {
        options::refuse_cfg(&mut field.attrs, errors);
        let mut options = Options::take_or_empty(&mut field.attrs, "tiling", errors);
        let offset = options.value("offset", errors);
        let rename: Option<LitStr> = options.value("name", errors);
        let default = options.value("default", errors);
        options.finish(errors);
        if let Some(default) = default.as_ref().filter(|_| model.derived.contains(&"Default")) {
            errors.at(default, "`derive(Default)` would ignore this; remove the derive");
        }

        let Some(ident) = field.ident.clone() else { continue };
        let camel = names::lower_camel_case(&ident.unraw().to_string());
        let c_name = c_name(&ident, camel, rename.as_ref(), errors);
        if let Some(owner) = owners.insert(c_name.clone(), ident.clone()) {
            errors.at(
                rename.map_or(ident.to_token_stream(), LitStr::into_token_stream),
                format_args!("`{owner}` and `{ident}` both have the C name `{c_name}`"),
            );
        }
        let ty = types::without_self(&field.ty, &model.ident);
        if let Some((part, reason)) = types::fault(&field.ty) {
            errors.at(part, reason);
            model.refused.push(ty);
            continue;
        }
        let doc = options::doc(&field.attrs);
        model.fields.push(Field { ident, c_name, doc, ty, offset, default });
    }
}

fn c_name(ident: &Ident, default: String, rename: Option<&LitStr>, errors: &mut Errors) -> String {
    let name = rename.map_or(default, LitStr::value);
    match (names::c_name_fault(&name), rename) {
        (Some(fault), Some(rename)) => errors.at(rename, format_args!("{name:?} {fault}")),
        (Some(fault), None) => {
            errors
                .at(ident, format_args!("`{name}` {fault}; choose a C name with `name = \"...\"`"));
        }
        (None, _) => {}
    }
    name
}
