//! Takes the pattern of `only` apart, into products that a constant can compare with a header's.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::spanned::Spanned;
use syn::{Member, Pat, RangeLimits};

use super::Part;

/// One alternative of the pattern.
pub(super) struct Product {
    pub(super) span: Span,
    /// For each part, the half-open ranges of its values, as expressions of the type `(u128, u128)`.
    pub(super) parts: Vec<Vec<TokenStream>>,
}

/// The product of every value of every part.
pub(super) fn everything(span: Span, parts: &[Part]) -> Product {
    Product { span, parts: vec![vec![any()]; parts.len()] }
}

pub(super) fn products(pattern: &Pat, parts: &[Part]) -> syn::Result<Vec<Product>> {
    let product = |alternative: &Pat| {
        let ranges = |part: &Part| match alternative {
            Pat::Struct(fields) => {
                let is_part =
                    |member: &Member| matches!(member, Member::Named(name) if *name == part.ident);
                match fields.fields.iter().find(|field| is_part(&field.member)) {
                    Some(field) => values(&field.pat).iter().map(|it| range(it, part)).collect(),
                    None => Ok(vec![any()]),
                }
            }
            _ if is_wild(alternative) => Ok(vec![any()]),
            Pat::Ident(_) | Pat::Path(_) => {
                let field = &part.ident;
                Ok(vec![single(part.number(quote!(#alternative.#field)))])
            }
            _ => Err(unread(alternative)),
        };
        Ok(Product {
            span: alternative.span(),
            parts: parts.iter().map(ranges).collect::<syn::Result<_>>()?,
        })
    };
    alternatives(pattern).into_iter().map(product).collect()
}

fn alternatives(pattern: &Pat) -> Vec<&Pat> {
    match pattern {
        Pat::Or(or) => or.cases.iter().flat_map(alternatives).collect(),
        Pat::Paren(inner) => alternatives(&inner.pat),
        Pat::Ident(syn::PatIdent { subpat: Some((_, inner)), .. }) => alternatives(inner),
        other => vec![other],
    }
}

/// The alternatives for one part, with `Some(A | B)` as `Some(A)` and `Some(B)`.
fn values(pattern: &Pat) -> Vec<Pat> {
    let spread = |alternative: &Pat| match alternative {
        Pat::TupleStruct(some) if some.elems.len() == 1 => {
            let (path, inner) = (&some.path, alternatives(&some.elems[0]));
            inner.into_iter().map(|it| syn::parse_quote!(#path(#it))).collect()
        }
        other => vec![other.clone()],
    };
    alternatives(pattern).into_iter().flat_map(spread).collect()
}

/// Only its case tells a binding from a constant before names are resolved.
fn is_wild(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(name) => !name.ident.to_string().starts_with(char::is_uppercase),
        other => matches!(other, Pat::Wild(_)),
    }
}

fn range(pattern: &Pat, part: &Part) -> syn::Result<TokenStream> {
    match pattern {
        _ if is_wild(pattern) => Ok(any()),
        Pat::Lit(_) | Pat::Ident(_) | Pat::Path(_) => Ok(single(part.number(pattern))),
        Pat::TupleStruct(some) if some.elems.iter().all(is_wild) => {
            let Some((_, none)) = &part.none else { return Err(unread(pattern)) };
            Ok(quote!((0, #none), (__matches::after(#none, 1), !0)))
        }
        Pat::TupleStruct(_) => Ok(single(part.number(pattern))),
        Pat::Range(range) => {
            let past = u8::from(matches!(range.limits, RangeLimits::Closed(_)));
            let start = range.start.as_ref().map(|start| part.number(start));
            let end = range.end.as_ref().map(|end| part.number(end));
            let start = start.map_or(quote!(0), |start| quote!(#start as _));
            let end = end.map_or(quote!(!0), |end| quote!(__matches::after(#end, #past)));
            Ok(quote!((#start, #end)))
        }
        _ => Err(unread(pattern)),
    }
}

fn any() -> TokenStream {
    quote!(__matches::ANY)
}

fn single(number: TokenStream) -> TokenStream {
    quote!(__matches::single(#number))
}

fn unread(pattern: &Pat) -> syn::Error {
    syn::Error::new_spanned(pattern, "`matches` cannot look inside this pattern; write it out")
}
