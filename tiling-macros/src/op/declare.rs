//! The declaration as data, for `describe`, sweeps and hosts.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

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

impl Declaration {
    /// `static __SIGNATURE`. Its address tells the registry that two strategies share it.
    pub(super) fn signature(&self) -> TokenStream {
        let Self { core, name, doc, .. } = self;
        let (mut inputs, mut outputs, mut attrs) = (Vec::new(), Vec::new(), Vec::new());
        for param in &self.params {
            match &param.role {
                Role::Input(rules) => inputs.push(self.tensor(param, rules)),
                Role::Output(rules) => outputs.push(self.tensor(param, rules)),
                Role::Attr(rules) => attrs.push(self.attr(param, rules)),
                Role::CompileInfo | Role::Context | Role::Refused => {}
            }
        }
        quote! {
            static __SIGNATURE: #core::op::Signature =
                __tiling::declare::signature(#name, #doc, &[#(#inputs),*], &[#(#outputs),*], &[#(#attrs),*]);
        }
    }

    fn tensor(&self, param: &Param, rules: &TensorRules) -> TokenStream {
        let (core, name, Param { ty, doc, .. }) = (&self.core, param.name(), param);
        let source = |expr: Option<&Expr>| {
            // Tokens print with a space after a minus sign, as in `dim(- 1)`.
            let text = expr.map(|expr| quote!(#expr).to_string().replace("(- ", "(-"));
            optional(text)
        };
        let is_fixed = |dtype: &&Expr| mentioned(dtype, &self.params).is_empty();
        let dtypes = rules.dtype.as_ref().filter(is_fixed).map(|dtypes| {
            let set = self.dtype_set(dtypes);
            quote!(|| #set)
        });
        let dtypes = optional(dtypes);
        let dtype_rule = source(rules.dtype.as_ref().filter(|dtype| !is_fixed(dtype)));
        let shape_rule = source(rules.shape.as_ref());
        let (ranks, formats, nonempty) = (rules.ranks(core), rules.formats(core), rules.nonempty);
        quote! {
            __tiling::declare::tensor::<#ty>(#name, #doc, __tiling::declare::Constraints {
                dtypes: #dtypes,
                ranks: #ranks,
                formats: #formats,
                nonempty: #nonempty,
                shape_rule: #shape_rule,
                dtype_rule: #dtype_rule,
            })
        }
    }

    pub(super) fn dtype_set(&self, dtypes: &Expr) -> TokenStream {
        let core = &self.core;
        let dtypes = quote_spanned!(dtypes.span()=> #dtypes);
        quote!(::core::convert::Into::<#core::DTypeSet>::into(#dtypes))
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
