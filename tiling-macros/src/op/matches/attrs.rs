//! Compares the types and the defaults of attrs.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;
use syn::Type;
use tiling_header::opdef::{Attr, AttrType, AttrValue};

use super::{Matches, assertion};
use crate::op::Declaration;
use crate::op::declare::source_text;
use crate::op::param::{AttrRules, Param};

impl Matches {
    pub(super) fn check_attrs(&self, ours: &Declaration) -> TokenStream {
        let pairs = ours.attrs().zip(&self.def.attrs).enumerate();
        pairs
            .map(|(index, ((param, rules), theirs))| self.check_attr(index, param, rules, theirs))
            .collect()
    }

    fn check_attr(
        &self,
        index: usize,
        param: &Param,
        rules: &AttrRules,
        theirs: &Attr,
    ) -> TokenStream {
        let (name, at) = (param.name(), self.source.place(&theirs.location));
        let (kind, type_name) = (quote!(__SIGNATURE.attrs[#index].kind), theirs.ty.name());
        let same_type = assertion(
            &param.ident,
            quote!(__tiling::matches::same_text(__tiling::matches::attr_type(#kind), #type_name)),
            &format!(
                "`{name}` is {:?} in {at}, so its type must be {}",
                theirs.ty,
                rust_types(theirs.ty)
            ),
        );
        let (condition, message) = match (&rules.default, &theirs.default) {
            (None, None) => (quote!(true), String::new()),
            (None, Some(theirs)) => (
                quote!(false),
                format!("`{name}` has no default, but {at} gives it {}", shown(theirs)),
            ),
            (Some(_), None) => {
                (quote!(false), format!("`{name}` has a default, but is required in {at}"))
            }
            (Some(ours), Some(value)) => {
                let ty = &param.ty;
                let bind = match (theirs.ty, &param.spelling) {
                    // A constant cannot hold a `Vec`.
                    (AttrType::ListListInt, Type::Reference(_)) => {
                        let lists = borrowed_vecs(quote!(#ours));
                        quote!(let __default: &[&[__tiling::i64]] = &#lists;)
                    }
                    (_, Type::Reference(_)) => quote!(let __default: #ty = &#ours;),
                    _ => quote!(let __default: #ty = #ours;),
                };
                let is_borrowed = matches!(param.spelling, Type::Reference(_));
                let same = self.same_value(&quote!(__default), value, &kind, is_borrowed);
                let message = format!(
                    "`{name}` has the default {}, but {at} gives it {}",
                    source_text(ours),
                    shown(value)
                );
                // Where the types plainly differ, the comparison would not compile.
                (
                    if may_be(&param.spelling, theirs.ty) {
                        quote!({ #bind #same })
                    } else {
                        quote!(true)
                    },
                    message,
                )
            }
        };
        let same_default = assertion(&param.ident, condition, &message);
        quote!(const _: () = { #same_type #same_default };)
    }

    /// The condition that the constant `ours` is `theirs`.
    fn same_value(
        &self,
        ours: &TokenStream,
        theirs: &AttrValue,
        kind: &TokenStream,
        is_borrowed: bool,
    ) -> TokenStream {
        let (module, number) = (quote!(__tiling::matches), quote!((#ours as __tiling::i64)));
        match theirs {
            AttrValue::Bool(flag) => quote!((#number != 0) == #flag),
            AttrValue::Int(int) => quote!(#number == #int),
            AttrValue::Float(float) => {
                let (bits, rounded) = (float.to_bits(), self.def.rounds_floats);
                quote!(#module::same_float(#ours as _, ::core::primitive::f32::from_bits(#bits), #rounded))
            }
            AttrValue::String(text) if is_borrowed => quote!(#module::same_text(#ours, #text)),
            AttrValue::String(text) => {
                quote!(#module::same_text(#module::variant_name(#kind, #number), #text))
            }
            AttrValue::List(items) => {
                let count = items.len();
                let items = items.iter().enumerate().map(|(index, item)| {
                    self.same_value(&quote!(#ours[#index]), item, kind, false)
                });
                quote!(#ours.len() == #count #(&& #items)*)
            }
        }
    }
}

/// Whether a type that is written so can be what the `OpDef` says.
fn may_be(ours: &Type, theirs: AttrType) -> bool {
    let text = quote!(#ours).to_string();
    let has = |name: &str| text.split(|it: char| !it.is_alphanumeric()).any(|word| word == name);
    let (is_borrowed, is_list) = (matches!(ours, Type::Reference(_)), text.contains('['));
    match theirs {
        AttrType::Bool | AttrType::Int => !is_borrowed,
        AttrType::Float => has("f32") && !is_borrowed,
        AttrType::String => !is_list,
        AttrType::ListBool | AttrType::ListInt => is_list && !has("Vec") && !has("String"),
        AttrType::ListFloat => is_list && has("f32"),
        AttrType::ListListInt => is_list && has("Vec"),
    }
}

fn rust_types(ty: AttrType) -> &'static str {
    match ty {
        AttrType::Bool => "`bool`",
        AttrType::Float => "`f32`",
        AttrType::Int => "`i64` or `DType`",
        AttrType::String => "`&str` or a `#[tiling_enum]` enum",
        AttrType::ListBool => "`&[bool]`",
        AttrType::ListFloat => "`&[f32]`",
        AttrType::ListInt => "`&[i64]` or `&[DType]`",
        AttrType::ListListInt => "`&[Vec<i64>]`",
    }
}

fn shown(value: &AttrValue) -> String {
    match value {
        AttrValue::Bool(flag) => flag.to_string(),
        AttrValue::Float(float) => format!("{float:?}"),
        AttrValue::Int(int) => int.to_string(),
        AttrValue::String(text) => format!("{text:?}"),
        AttrValue::List(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(shown)).join(", "))
        }
    }
}

/// With `&` in place of each `vec!`.
fn borrowed_vecs(tokens: TokenStream) -> TokenStream {
    let borrow = |token: TokenTree| match token {
        TokenTree::Ident(name) if name == "vec" => quote!(&),
        TokenTree::Punct(mark) if mark.as_char() == '!' => TokenStream::new(),
        TokenTree::Group(group) => {
            TokenTree::from(Group::new(group.delimiter(), borrowed_vecs(group.stream()))).into()
        }
        other => other.into(),
    };
    tokens.into_iter().map(borrow).collect()
}
