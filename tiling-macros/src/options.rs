//! Reads `name = value` lists and the standard attributes of an item.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Path, Token};

use crate::errors::Errors;

/// The options of one attribute. Each is taken out by name, and those left over are unknown.
pub(crate) struct Options {
    entries: Vec<Entry>,
    known: Vec<&'static str>,
}

struct Entry {
    name: Ident,
    value: Option<TokenStream>,
}

impl Parse for Entry {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let name = Ident::parse_any(input)?;
        if input.parse::<Option<Token![=]>>()?.is_none() {
            return Ok(Self { name, value: None });
        }
        let mut value = TokenStream::new();
        while !input.is_empty() && !input.peek(Token![,]) {
            value.extend([input.parse::<TokenTree>()?]);
        }
        Ok(Self { name, value: Some(value) })
    }
}

impl Options {
    pub(crate) fn parse(tokens: TokenStream, errors: &mut Errors) -> Self {
        let parsed = errors.keep(Punctuated::<Entry, Token![,]>::parse_terminated.parse2(tokens));
        Self { entries: parsed.into_iter().flatten().collect(), known: Vec::new() }
    }

    /// Takes every `#[name(...)]` out of `attrs`; `None` if there is none.
    pub(crate) fn take(
        attrs: &mut Vec<Attribute>,
        name: &str,
        errors: &mut Errors,
    ) -> Option<Self> {
        let mut entries = None::<Vec<Entry>>;
        for attr in attrs.extract_if(.., |attr| attr.path().is_ident(name)) {
            let entries = entries.get_or_insert_default();
            match attr.meta {
                Meta::Path(_) => {}
                Meta::List(list) => entries.extend(Self::parse(list.tokens, errors).entries),
                other => errors.at(other, format_args!("write `#[{name}(option = value)]`")),
            }
        }
        entries.map(|entries| Self { entries, known: Vec::new() })
    }

    /// As [`Self::take`], for an attribute that may be left out.
    pub(crate) fn take_or_empty(
        attrs: &mut Vec<Attribute>,
        name: &str,
        errors: &mut Errors,
    ) -> Self {
        Self::take(attrs, name, errors).unwrap_or(Self { entries: Vec::new(), known: Vec::new() })
    }

    fn entry(&mut self, name: &'static str, errors: &mut Errors) -> Option<Entry> {
        self.known.push(name);
        let mut matching = self.entries.extract_if(.., |entry| entry.name == name);
        let first = matching.next();
        matching.for_each(|again| errors.at(again.name, format_args!("`{name}` is given twice")));
        first
    }

    /// `name = value`.
    pub(crate) fn value<T: Parse>(&mut self, name: &'static str, errors: &mut Errors) -> Option<T> {
        self.value_with(name, T::parse, errors)
    }

    pub(crate) fn value_with<T>(
        &mut self,
        name: &'static str,
        parser: fn(ParseStream<'_>) -> syn::Result<T>,
        errors: &mut Errors,
    ) -> Option<T> {
        let entry = self.entry(name, errors)?;
        match entry.value.filter(|value| !value.is_empty()) {
            Some(value) => errors.keep(parser.parse2(value)),
            None => {
                errors.at(entry.name, format_args!("`{name}` needs a value: `{name} = ...`"));
                None
            }
        }
    }

    /// A bare `name`.
    pub(crate) fn flag(&mut self, name: &'static str, errors: &mut Errors) -> Option<Ident> {
        let entry = self.entry(name, errors)?;
        if let Some(value) = entry.value {
            errors.at(value, format_args!("`{name}` takes no value"));
        }
        Some(entry.name)
    }

    /// The path of `tiling_core`, which `crate = ...` changes.
    pub(crate) fn core(&mut self, errors: &mut Errors) -> TokenStream {
        let path = |input: ParseStream<'_>| match input.parse::<Option<syn::LitStr>>()? {
            Some(quoted) => quoted.parse::<Path>(),
            None => input.parse(),
        };
        self.value_with("crate", path, errors)
            .map_or(quote!(::tiling_core), Path::into_token_stream)
    }

    /// Reports the options that nothing took.
    pub(crate) fn finish(self, errors: &mut Errors) {
        let known = match self.known.as_slice() {
            [] => "this attribute takes none".to_owned(),
            known => format!("expected `{}`", known.join("`, `")),
        };
        for Entry { name, .. } in self.entries {
            errors.at(&name, format_args!("unknown option `{name}`; {known}"));
        }
    }
}

/// The doc comment, as an expression: some of its lines may be macro calls.
pub(crate) fn doc(attrs: &[Attribute]) -> TokenStream {
    let lines: Vec<_> = attrs
        .iter()
        .filter(|attr| attr.path().is_ident("doc"))
        .filter_map(|attr| attr.meta.require_name_value().ok())
        .map(|doc| &doc.value)
        .collect();
    match lines.as_slice() {
        [] => quote!(""),
        [line] => quote!(#line),
        [first, rest @ ..] => quote!(::core::concat!(#first #(, "\n", #rest)*)),
    }
}

/// Whether the item derives a trait of this name.
pub(crate) fn derives(attrs: &[Attribute], name: &str) -> bool {
    attrs
        .iter()
        .filter(|attr| attr.path().is_ident("derive"))
        .filter_map(|attr| {
            attr.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated).ok()
        })
        .flatten()
        .any(|path| path.segments.last().is_some_and(|last| last.ident == name))
}

/// Derives what a small value type has, unless the item does so itself.
pub(crate) fn derive_value_traits(attrs: &mut Vec<Attribute>) {
    let traits = [
        ("Clone", quote!(clone::Clone)),
        ("Copy", quote!(marker::Copy)),
        ("Debug", quote!(fmt::Debug)),
        ("PartialEq", quote!(cmp::PartialEq)),
        ("Eq", quote!(cmp::Eq)),
    ];
    let missing = traits.iter().filter(|(name, _)| !derives(attrs, name)).map(|(_, path)| path);
    let derive = syn::parse_quote!(#[derive(#(::core::#missing),*)]);
    attrs.push(derive);
}

/// Takes the items of every `#[repr(...)]` out of `attrs`.
pub(crate) fn take_reprs(attrs: &mut Vec<Attribute>, errors: &mut Errors) -> Vec<Meta> {
    attrs
        .extract_if(.., |attr| attr.path().is_ident("repr"))
        .filter_map(|attr| {
            errors.keep(attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated))
        })
        .flatten()
        .collect()
}

/// Refuses `#[cfg]` on a member: a layout or an index order must be the same in every build.
pub(crate) fn refuse_cfg(attrs: &mut Vec<Attribute>, errors: &mut Errors) {
    for attr in attrs.extract_if(.., |attr| attr.path().is_ident("cfg")) {
        errors.at(attr, "the kernel cannot follow a `cfg` here; put it on the whole item");
    }
}
