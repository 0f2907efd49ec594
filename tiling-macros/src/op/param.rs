//! One parameter of an operator, with its attribute.

use std::collections::HashSet;

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, LitStr, Type, parse_quote};

use crate::errors::Errors;
use crate::options::{self, Options};
use crate::tokens::{constant_list, ungrouped_type};

pub(super) struct Param {
    pub(super) ident: Ident,
    /// `name = "..."`.
    rename: Option<LitStr>,
    /// The type with its lifetimes elided, so that it can be named anywhere.
    pub(super) ty: TokenStream,
    pub(super) doc: TokenStream,
    /// The type as it is written.
    pub(super) spelling: Type,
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
    pub(super) format: Option<Expr>,
    pub(super) nonempty: bool,
    /// `read` for an input, and `written` for an output.
    pub(super) used: Option<Expr>,
    pub(super) in_place: Option<Ident>,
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
        let (mut role, mut rename) = (Role::Context, None);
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
            if !matches!(role, Role::CompileInfo) {
                rename = options.value("name", errors).filter(|name| is_c_name(name, errors));
            }
            options.finish(errors);
        }
        if let Some(reason) = super::types::fault(&role, ty) {
            errors.at(ty, reason);
            role = Role::Refused;
        }
        let spelling = ungrouped_type(ty).clone();
        Self { ident, rename, ty: elide_lifetimes(ty.to_token_stream()), spelling, doc, role }
    }

    /// The name in CANN.
    pub(super) fn name(&self) -> String {
        self.rename.as_ref().map_or_else(|| self.rust_name(), LitStr::value)
    }

    /// A leading underscore only says that the function does not read it.
    pub(super) fn rust_name(&self) -> String {
        let name = self.ident.unraw().to_string();
        name.strip_prefix('_').unwrap_or(&name).to_owned()
    }

    pub(super) fn tensor_rules(&self) -> Option<&TensorRules> {
        match &self.role {
            Role::Input(rules) | Role::Output(rules) => Some(rules),
            _ => None,
        }
    }
}

/// The name becomes that of an argument of the operator's C API.
fn is_c_name(name: &LitStr, errors: &mut Errors) -> bool {
    let text = name.value();
    let is_valid = text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    if !is_valid {
        errors.at(name, format_args!("{text:?} is not a name in C"));
    }
    is_valid
}

impl TensorRules {
    fn parse(options: &mut Options, is_output: bool, errors: &mut Errors) -> Self {
        let mut rules = Self {
            dtype: options.value("dtype", errors),
            shape: options.value("shape", errors),
            rank: options.value("rank", errors),
            format: options.value("format", errors),
            nonempty: options.flag("nonempty", errors).is_some(),
            used: options.value(if is_output { "written" } else { "read" }, errors),
            in_place: is_output.then(|| options.value("in_place", errors)).flatten(),
        };
        if let Some(input) = &rules.in_place {
            rules.dtype.get_or_insert_with(|| parse_quote!(#input));
            rules.shape.get_or_insert_with(|| parse_quote!(#input));
        }
        rules
    }

    /// `rank = ...` as an inclusive range.
    pub(super) fn ranks(&self) -> TokenStream {
        let rank = self.rank.as_ref().map_or(quote!(..), ToTokens::to_token_stream);
        quote_spanned!(rank.span()=> const { __tiling::declare::Rank(#rank).range() })
    }

    /// `format = ...` as a slice.
    pub(super) fn formats(&self, core: &TokenStream) -> TokenStream {
        constant_list(self.format.as_ref(), quote!(#core::Format), quote!(__tiling::formats))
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
