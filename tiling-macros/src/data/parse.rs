//! From the struct as written to its model.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Fields, ItemStruct, LitStr};

use super::matches::Matches;
use super::{Field, Struct, dense, generic, repr, types};
use crate::errors::Errors;
use crate::options::{self, Options};
use crate::{names, zerocopy};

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
        alignment: repr::replace(&mut item.attrs, plain_c, errors),
        tiebreaks: TokenStream::new(),
        matches: None,
        fields: Vec::new(),
        refused: Vec::new(),
        derived: ["Clone", "Copy", "Debug", "Default"]
            .into_iter()
            .chain(dense::CHECKED)
            .filter(|name| options::derives(&item.attrs, name))
            .collect(),
    };
    let wants_zerocopy = options.flag("zerocopy", errors).is_some();
    model.matches = Matches::parse(&mut options, &model.c_name, errors);
    options.finish(errors);
    parse_fields(&mut item.fields, &mut model, errors);

    if !generic::bind_parameters(&mut model, errors) {
        return None;
    }
    if wants_zerocopy && model.refused.is_empty() {
        zerocopy::derive(&mut item.attrs, &model.core, &zerocopy_traits(&model));
    }
    model.tiebreaks = zerocopy::struct_tiebreaks(&item.attrs, &model.core);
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

/// A derive that does not hold fails the build, so these are the ones that surely do. Those of a
/// generic struct are bound to its parameters, except that `IntoBytes` cannot be.
fn zerocopy_traits(model: &Struct) -> Vec<&'static str> {
    let is_plain = |field: &Field| types::is_number(&field.ty) || model.depends(&field.ty);
    let is_unaligned = model.alignment == repr::Alignment::Packed(1);
    let mut traits =
        vec![if model.fields.iter().all(is_plain) { "FromBytes" } else { "FromZeros" }];
    traits.extend((model.dense && model.generics.params.is_empty()).then_some("IntoBytes"));
    traits.extend(is_unaligned.then_some("Unaligned"));
    traits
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
