//! The declaration as data, for `describe`, sweeps and hosts.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Expr;

use super::Declaration;
use super::param::{AttrRules, Param, Role, TensorRules, mentioned};
use crate::tokens::optional;

/// A list attr is a slice, but is written as an array.
fn attr_value(value: &Expr) -> TokenStream {
    match value {
        Expr::Array(_) | Expr::Repeat(_) => quote!(&#value[..]),
        other => quote!(#other),
    }
}

/// An expression much as it was written. Tokens print with a space between most of them.
fn source_text(expr: &Expr) -> String {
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
    pub(super) fn signature(&self) -> TokenStream {
        let Self { core, name, doc, .. } = self;
        let (mut inputs, mut outputs, mut attrs) = (Vec::new(), Vec::new(), Vec::new());
        let mut checks = Vec::new();
        for param @ Param { ty, .. } in &self.params {
            match &param.role {
                Role::Input(rules) => inputs.push(self.tensor(param, rules)),
                Role::Output(rules) => outputs.push(self.tensor(param, rules)),
                Role::Attr(rules) => attrs.push(self.attr(param, rules)),
                Role::CompileInfo => checks.push(
                    quote!(__tiling::check_compile_info::<<#ty as ::core::ops::Deref>::Target>),
                ),
                Role::Context | Role::Refused => {}
            }
        }
        quote! {
            static __SIGNATURE: #core::op::Signature =
                __tiling::declare::signature(#name, #doc, &[#(#inputs),*], &[#(#outputs),*], &[#(#attrs),*], &[#(#checks),*]);
        }
    }

    fn tensor(&self, param: &Param, rules: &TensorRules) -> TokenStream {
        let (core, name, Param { ty, doc, .. }) = (&self.core, param.name(), param);
        let source = |expr: Option<&Expr>| optional(expr.map(source_text));
        let is_fixed = |dtype: &&Expr| mentioned(dtype, &self.params).is_empty();
        let dtypes = match rules.dtype.as_ref().filter(is_fixed) {
            Some(rule) => quote!(|| __tiling::ExpectedDTypes::at(#rule, 0)),
            None => quote!(|| ::core::option::Option::None),
        };
        let dtype_rule = source(rules.dtype.as_ref().filter(|dtype| !is_fixed(dtype)));
        let (shape_rule, written_rule) =
            (source(rules.shape.as_ref()), source(rules.written.as_ref()));
        let (ranks, formats, nonempty) = (rules.ranks(core), rules.formats(core), rules.nonempty);
        quote! {
            __tiling::declare::tensor::<#ty>(#name, #doc, __tiling::declare::Constraints {
                dtypes: #dtypes,
                ranks: #ranks,
                formats: #formats,
                nonempty: #nonempty,
                shape_rule: #shape_rule,
                dtype_rule: #dtype_rule,
                written_rule: #written_rule,
            })
        }
    }

    fn attr(&self, param: &Param, rules: &AttrRules) -> TokenStream {
        let (core, name, Param { ty, doc, .. }) = (&self.core, param.name(), param);
        let default = optional(rules.default.as_ref().map(|default| {
            let default = attr_value(default);
            quote!(<#ty as __tiling::Attr>::into_value(#default))
        }));
        let list = |values: &Expr| match values {
            Expr::Array(array) => {
                let values = array.elems.iter().map(attr_value);
                quote!(__tiling::declare::values::<#ty>([#(#values),*]))
            }
            other => quote!(__tiling::declare::values::<#ty>(#other)),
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
        quote!(__tiling::declare::attr::<#ty>(#name, #doc, || #default, || #domain, || #examples))
    }
}
