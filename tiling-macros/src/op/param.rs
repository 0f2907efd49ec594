//! One parameter of an operator, with its attribute.

use std::collections::HashSet;

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Expr, ExprArray, RangeLimits, Type};

use crate::errors::Errors;
use crate::options::{self, Options};

pub(super) struct Param {
    pub(super) ident: Ident,
    /// The type with its lifetimes elided, so that it can be named anywhere.
    pub(super) ty: TokenStream,
    pub(super) doc: TokenStream,
    pub(super) role: Role,
}

pub(super) enum Role {
    Input(Box<TensorRules>),
    Output(Box<TensorRules>),
    Attr(Box<AttrRules>),
    CompileInfo,
    /// The platform, or another part of the setup.
    Context,
    /// Its type is wrong, which has been reported.
    Refused,
}

pub(super) struct TensorRules {
    pub(super) dtype: Option<Expr>,
    pub(super) shape: Option<Expr>,
    pub(super) rank: Option<Expr>,
    pub(super) format: Option<ExprArray>,
    pub(super) nonempty: bool,
    pub(super) written: Option<Expr>,
}

pub(super) struct AttrRules {
    pub(super) default: Option<Expr>,
    pub(super) one_of: Option<Expr>,
    pub(super) range: Option<Expr>,
    pub(super) examples: Option<Expr>,
}

impl Param {
    pub(super) const ROLES: [&str; 4] = ["input", "output", "attr", "compile_info"];

    pub(super) fn parse(
        ident: Ident,
        ty: &Type,
        doc: TokenStream,
        attrs: &mut Vec<Attribute>,
        errors: &mut Errors,
    ) -> Self {
        options::refuse_cfg(attrs, errors);
        let mut role = Role::Context;
        for name in Self::ROLES {
            let Some(mut options) = Options::take(attrs, name, errors) else { continue };
            if !matches!(role, Role::Context) {
                errors.at(
                    &ident,
                    format_args!("`{ident}` has two roles; remove `#[{name}]` or the other"),
                );
                continue;
            }
            role = match name {
                "input" => Role::Input(TensorRules::parse(&mut options, false, errors).into()),
                "output" => Role::Output(TensorRules::parse(&mut options, true, errors).into()),
                "attr" => Role::Attr(AttrRules::parse(&mut options, errors).into()),
                _ => Role::CompileInfo,
            };
            options.finish(errors);
        }
        if let Some(reason) = super::types::fault(&role, ty) {
            errors.at(ty, reason);
            role = Role::Refused;
        }
        Self { ident, ty: elide_lifetimes(ty.to_token_stream()), doc, role }
    }

    /// The name in CANN. A leading underscore only says that the function does not read it.
    pub(super) fn name(&self) -> String {
        let name = self.ident.unraw().to_string();
        name.strip_prefix('_').unwrap_or(&name).to_owned()
    }
}

impl TensorRules {
    fn parse(options: &mut Options, is_output: bool, errors: &mut Errors) -> Self {
        Self {
            dtype: options.value("dtype", errors),
            shape: options.value("shape", errors),
            rank: options.value("rank", errors),
            format: options.value("format", errors),
            nonempty: options.flag("nonempty", errors).is_some(),
            written: is_output.then(|| options.value("written", errors)).flatten(),
        }
    }

    /// `rank = ...` as an inclusive range.
    pub(super) fn ranks(&self, core: &TokenStream) -> TokenStream {
        let highest = quote!(#core::MAX_RANK);
        let (low, high) = match &self.rank {
            None => (quote!(0), highest),
            Some(Expr::Range(range)) => (
                range.start.as_ref().map_or(quote!(0), ToTokens::to_token_stream),
                match (&range.end, range.limits) {
                    (None, _) => highest,
                    (Some(end), RangeLimits::Closed(_)) => quote!(#end),
                    (Some(end), RangeLimits::HalfOpen(_)) => quote!((#end) - 1),
                },
            ),
            Some(rank) => (quote!(#rank), quote!(#rank)),
        };
        quote!(::core::ops::RangeInclusive::new(#low, #high))
    }

    /// `format = [ND, ...]` as a slice.
    pub(super) fn formats(&self, core: &TokenStream) -> TokenStream {
        let names = self.format.iter().flat_map(|formats| &formats.elems);
        let formats = names.map(|format| match format {
            Expr::Path(path) if path.path.get_ident().is_some() => quote!(#core::Format::#path),
            other => quote!(#other),
        });
        quote!(&[#(#formats),*])
    }
}

impl AttrRules {
    fn parse(options: &mut Options, errors: &mut Errors) -> Self {
        let rules = Self {
            default: options.value("default", errors),
            one_of: options.value("one_of", errors),
            range: options.value("range", errors),
            examples: options.value("examples", errors),
        };
        if let (Some(_), Some(range)) = (&rules.one_of, &rules.range) {
            errors.at(range, "give `one_of` or `range`, not both");
        }
        rules
    }
}

/// `x` and `_x` differ in Rust, but not to a caller.
pub(super) fn refuse_namesakes(params: &[Param], errors: &mut Errors) {
    let mut names = HashSet::new();
    let named = params.iter().filter(|it| !matches!(it.role, Role::CompileInfo | Role::Context));
    for param in named.filter(|param| !names.insert(param.name())) {
        errors.at(&param.ident, format_args!("two arguments have the name `{}`", param.name()));
    }
}

pub(super) fn elide_lifetimes(tokens: TokenStream) -> TokenStream {
    let mut after_quote = false;
    let elide = |token: TokenTree| {
        let is_quote = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
        match (std::mem::replace(&mut after_quote, is_quote), token) {
            (true, TokenTree::Ident(name)) => Ident::new("_", name.span()).into(),
            (_, TokenTree::Group(group)) => {
                let mut elided = Group::new(group.delimiter(), elide_lifetimes(group.stream()));
                elided.set_span(group.span());
                TokenTree::from(elided)
            }
            (_, token) => token,
        }
    };
    tokens.into_iter().map(elide).collect()
}

/// The parameters that `expr` refers to, in order of appearance.
pub(super) fn mentioned<'p>(expr: &Expr, params: &'p [Param]) -> Vec<&'p Param> {
    fn search<'p>(tokens: TokenStream, params: &'p [Param], found: &mut Vec<&'p Param>) {
        let mut dots = 0;
        for token in tokens {
            match &token {
                TokenTree::Group(group) => search(group.stream(), params, found),
                // After one dot it is a field or a method; after two, the end of a range.
                TokenTree::Ident(ident) if dots != 1 => {
                    found.extend(params.iter().find(|param| param.ident == *ident));
                }
                _ => {}
            }
            dots = if matches!(&token, TokenTree::Punct(it) if it.as_char() == '.') {
                dots + 1
            } else {
                0
            };
        }
    }
    let mut found = Vec::new();
    search(expr.to_token_stream(), params, &mut found);
    found
}
