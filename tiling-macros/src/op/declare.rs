//! The declaration as data, for `describe`, sweeps and hosts.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr, Type};

use super::Declaration;
use super::param::{AttrRules, Param, Role, TensorRules};
use crate::tokens::{optional, ungrouped, ungrouped_type};

/// A value of an attr. A list is a slice, but may be written as an array.
fn attr_value(param: &Param, value: &Expr) -> TokenStream {
    let is_slice = matches!(&param.spelling, Type::Reference(it) if matches!(ungrouped_type(&it.elem), Type::Slice(_)));
    if is_slice || matches!(ungrouped(value), Expr::Array(_) | Expr::Repeat(_)) {
        quote!(&(#value)[..])
    } else {
        quote!(#value)
    }
}

/// An expression much as it was written. Tokens print with a space between most of them.
pub(super) fn source_text(expr: &Expr) -> String {
    let tight = [
        ("(- ", "(-"),
        ("[- ", "[-"),
        ("(& ", "(&"),
        (") [", ")["),
        (" ..", ".."),
        (".. ", ".."),
        ("! ", "!"),
        (" :: ", "::"),
        (" ?", "?"),
    ];
    let text = format!("({})", quote!(#expr)).replace('\n', " ");
    let text = tight.iter().fold(text, |text, (loose, tight)| text.replace(loose, tight));
    text[1..text.len() - 1].to_owned()
}

impl Declaration {
    /// `static __SIGNATURE`. Its address tells the registry that two strategies share it.
    /// `families` are those that have a tiling; none if all may.
    pub(super) fn signature(&self, families: &TokenStream) -> TokenStream {
        let Self { core, name, doc, .. } = self;
        let mut inputs = Vec::from_iter(self.tensors().enumerate().map(|it| self.tensor(it)));
        let outputs = inputs.split_off(self.inputs().count());
        let attrs = self.attrs().map(|(param, rules)| self.attr(param, rules));
        let infos = self.params.iter().filter(|param| matches!(param.role, Role::CompileInfo));
        let infos = infos.map(|param| &param.ty);
        let combinations = self.combinations.iter().map(|table| table.declare(self));
        let count = self.combinations.len();
        let cores = self.cores.as_ref().map_or(quote!(Mixed), |cores| quote!(#cores));
        let prepare_outputs = self.prepare_outputs();
        let defined = self.matches.as_ref().map_or(quote!(&[]), |def| def.configs(self));
        let comparisons = self.matches.as_ref().map(|def| def.expand(self, families));
        quote! {
            #comparisons

            static __COMBINATIONS: [#core::op::Combinations; #count] = [#(#combinations),*];

            #[allow(non_snake_case)]
            static __SIGNATURE: #core::op::Signature = __tiling::declare::signature(
                #name,
                #doc,
                ::core::module_path!(),
                #core::op::Cores::#cores,
                __tiling::declare::Arguments {
                    inputs: &[#(#inputs),*],
                    outputs: &[#(#outputs),*],
                    attrs: &[#(#attrs),*],
                    combinations: &__COMBINATIONS,
                    defined: #defined,
                    compile_info_checks: &[#(__tiling::check_compile_info::<<#infos as ::core::ops::Deref>::Target>),*],
                },
                |__preparation| { #prepare_outputs },
            );
        }
    }

    fn tensor(&self, (position, (param, rules)): (usize, (&Param, &TensorRules))) -> TokenStream {
        let (name, rust_name, Param { ty, doc, .. }) = (param.name(), param.rust_name(), param);
        let source = |expr: Option<&Expr>| optional(expr.map(source_text));
        let is_fixed = |dtype: &&Expr| self.mentioned(dtype).is_empty();
        let dtypes = match rules.dtype.as_ref().filter(is_fixed) {
            Some(rule) => quote!(|| __tiling::ExpectedDTypes::at(#rule, 0)),
            None => quote!(|| ::core::option::Option::None),
        };
        let dtype_rule = source(rules.dtype.as_ref().filter(|dtype| !is_fixed(dtype)));
        let is_input = matches!(param.role, Role::Input(_));
        let shape_rule = source(rules.shape.as_ref());
        let read_rule = source(rules.used.as_ref().filter(|_| is_input));
        let written_rule = source(rules.used.as_ref().filter(|_| !is_input));
        let in_place = optional(self.replaced_by(rules).map(Param::name));
        let (ranks, formats, nonempty) = (rules.ranks(), rules.formats(&self.core), rules.nonempty);
        let functions = self.rule_functions(position, param, rules);
        quote! {
            __tiling::declare::tensor::<#ty>(#name, #rust_name, #doc, __tiling::declare::Constraints {
                in_place: #in_place,
                dtypes: #dtypes,
                ranks: #ranks,
                formats: #formats,
                nonempty: #nonempty,
                shape_rule: #shape_rule,
                dtype_rule: #dtype_rule,
                written_rule: #written_rule,
                read_rule: #read_rule,
                rules: #functions,
            })
        }
    }

    fn attr(&self, param: &Param, rules: &AttrRules) -> TokenStream {
        let (core, name, Param { ty, doc, .. }) = (&self.core, param.name(), param);
        let default = optional(rules.default.as_ref().map(|default| {
            let default = attr_value(param, default);
            quote!(<#ty as __tiling::Attr>::into_value(#default))
        }));
        let list = |values: &Expr| match ungrouped(values) {
            Expr::Array(array) => {
                let values = array.elems.iter().map(|value| attr_value(param, value));
                quote!(__tiling::declare::values::<#ty, #ty>([#(#values),*]))
            }
            other => quote!(__tiling::declare::values::<#ty, _>(#other)),
        };
        let domain = match (&rules.one_of, &rules.range) {
            (_, Some(range)) => quote!(__tiling::declare::range::<#ty>(#range)),
            (Some(values), _) => {
                let values = list(values);
                quote!(#core::op::AttrDomain::OneOf(#values))
            }
            _ => quote!(#core::op::AttrDomain::Any),
        };
        let examples = rules.examples.as_ref().map_or(quote!(__tiling::Vec::new()), list);
        let rust_name = param.rust_name();
        quote!(__tiling::declare::attr::<#ty>(#name, #rust_name, #doc, || #default, || #domain, || #examples))
    }
}
