//! `#[combinations(...)]`, which ties the dtypes and formats of tensors together, or to SoCs.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Expr, ExprArray, Meta};

use super::Declaration;
use super::param::{Param, Role};
use super::strategy::families_of;
use crate::errors::Errors;
use crate::options::Options;
use crate::tokens::{constant_list, optional, ungrouped};

pub(super) struct Combinations {
    pub(super) tensors: Vec<Ident>,
    dtypes: Expr,
    formats: Option<Expr>,
    families: TokenStream,
    when: Option<Expr>,
}

impl Combinations {
    /// Takes each table out of `attrs`.
    pub(super) fn take(
        attrs: &mut Vec<Attribute>,
        params: &[Param],
        core: &TokenStream,
        errors: &mut Errors,
    ) -> Vec<Self> {
        let attrs = attrs.extract_if(.., |attr| attr.path().is_ident("combinations"));
        attrs.filter_map(|attr| Self::parse(&attr, params, core, errors)).collect()
    }

    fn parse(
        attr: &Attribute,
        params: &[Param],
        core: &TokenStream,
        errors: &mut Errors,
    ) -> Option<Self> {
        let tokens = if let Meta::List(list) = &attr.meta {
            list.tokens.clone()
        } else {
            TokenStream::new()
        };
        let mut options = Options::parse(tokens, errors);
        let of: Option<ExprArray> = options.value("of", errors);
        let (dtypes, formats) = (options.value("dtypes", errors), options.value("formats", errors));
        let families = families_of(options.value("soc", errors).as_ref(), core, errors);
        let when = options.value("when", errors);
        options.finish(errors);
        let (Some(of), Some(dtypes)) = (of.filter(|of| !of.elems.is_empty()), dtypes) else {
            errors
                .at(attr, "write `#[combinations(of = [x, y], dtypes = [[F16, I8], [F32, I8]])]`");
            return None;
        };

        let mut tensors = Vec::new();
        for name in &of.elems {
            let is_named = |param: &&Param| matches!(ungrouped(name), Expr::Path(it) if it.path.is_ident(&param.ident));
            match params.iter().find(is_named) {
                Some(param) if tensors.contains(&param.ident) => {
                    errors.at(name, "this is named twice")
                }
                Some(param) if param.tensor_rules().is_some() => tensors.push(param.ident.clone()),
                Some(Param { role: Role::Refused, .. }) => {}
                _ => errors.at(name, "this is not an input or an output"),
            }
        }
        (tensors.len() == of.elems.len()).then_some(Self {
            tensors,
            dtypes,
            formats,
            families,
            when,
        })
    }

    /// The table as data.
    pub(super) fn declare(&self, declaration: &Declaration) -> TokenStream {
        let Self { dtypes, families, .. } = self;
        let (core, count, when) =
            (&declaration.core, self.tensors.len(), optional(self.when.as_ref()));
        let tied = self.tensors.iter().filter_map(|ident| {
            declaration.tensors().enumerate().find(|(_, (param, _))| param.ident == *ident)
        });
        let (positions, names): (Vec<_>, Vec<_>) =
            tied.map(|(at, (param, _))| (at, param.name())).unzip();
        let formats = constant_list(
            self.formats.as_ref(),
            quote!([#core::Format; #count]),
            quote!(__tiling::formats),
        );
        let (rows, index) = (quote!(__ROWS), quote!(__INDEX));
        let checked = quote_spanned! {dtypes.span()=>
            __tiling::declare::combinations((&[#(#names),*], &[#(#positions),*]), (#rows, #index), #formats, #families, #when)
        };
        let indexed = quote_spanned!(dtypes.span()=> __tiling::declare::rows_by_dtype(#rows));
        quote!({
            const #rows: &[[#core::DType; #count]] = &#dtypes;
            const #index: &[__tiling::declare::RowsByDType; #count] = &#indexed;
            #checked
        })
    }
}
