//! `#[tiling_key]`.

mod matches;
mod only;

use std::ops::Range;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, ExprArray, Fields, GenericArgument, Item, LitInt, LitStr, Pat};
use syn::{PathArguments, RangeLimits, Type};

use crate::errors::Errors;
use crate::options::{self, Options};
use crate::source::Source;
use crate::tokens::{optional, ungrouped_type};
use matches::Matches;

/// A `u64` has 20 decimal digits, but the last cannot take every value.
const DIGITS: u32 = 19;

struct Part {
    ident: Ident,
    ty: Type,
    place: Place,
    /// Inclusive ranges.
    values: Vec<(Expr, Expr)>,
    /// For an `Option`: the type in it, and the number that stands for `None`.
    none: Option<(Type, LitInt)>,
}

enum Place {
    Digits(Range<u32>),
    Bits(Option<u32>),
}

pub(crate) fn expand(
    options: TokenStream,
    item: &mut Item,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let item = match item {
        Item::Struct(item)
            if matches!(item.fields, Fields::Named(_)) && item.generics.params.is_empty() =>
        {
            item
        }
        other => {
            errors.at(other, "`#[tiling_key]` is for a struct with named fields and no generics");
            return None;
        }
    };
    let mut options = Options::parse(options, errors);
    let template = options.flag("template", errors).is_some();
    let base = if template { None } else { options.value::<LitInt>("base", errors) };
    let only = options.value_with("only", Pat::parse_multi_with_leading_vert, errors);
    let core = options.core(errors);
    let header: Option<LitStr> = options.value("matches", errors);
    if let Some(header) = header.as_ref().filter(|_| !template) {
        errors.at(header, "a header declares only template keys; add `template`");
    }
    let source = Source::parse(header, None, &mut options, errors).filter(|_| template);
    let header = source.and_then(|source| Matches::read(source, errors));
    options.finish(errors);
    options::derive_value_traits(&mut item.attrs);

    let parts: Vec<Part> =
        item.fields.iter_mut().filter_map(|field| Part::parse(field, template, errors)).collect();
    let base = base.map_or(0, |base| check_base(&base, &parts, errors));
    check_overlaps(&parts, errors);

    let ident = &item.ident;
    let name = ident.unraw().to_string();
    let fields: Vec<_> = parts.iter().map(|part| &part.ident).collect();
    let constants: Vec<_> = (0..parts.len()).map(|index| format_ident!("__PART_{index}")).collect();
    let definitions = parts.iter().enumerate().map(|(index, part)| {
        part.define(&constants[index], index.checked_sub(1).map(|previous| &constants[previous]))
    });
    // With a refused field, every later part would seem to differ.
    let header = header.filter(|_| parts.len() == item.fields.len());
    let checks = header.map(|it| it.expand(ident, &parts, &constants, only.as_ref(), errors));
    let encoded = parts.iter().map(Part::encoded);
    let decoded = parts.iter().enumerate().map(|(index, part)| part.decoded(index));
    let refuse_others = only.map(|only| {
        quote! {
            if !::core::matches!(self, #only) {
                return ::core::result::Result::Err(__tiling::undeclared::<Self>(__key));
            }
        }
    });
    let decode = if errors.is_empty() {
        quote!(__tiling::decoded_whole(__key, Self {
            #(#fields: #decoded,)*
        }))
    } else {
        quote!(::core::unreachable!())
    };
    Some(quote! {
        use #core::{__private as __tiling, key as __key};

        #(#definitions)*
        #checks

        #[automatically_derived]
        impl #core::TilingKey for #ident {
            const LAYOUT: &'static __key::KeyLayout =
                &__tiling::key_layout(#name, #base, &[#(#constants),*]);

            #[inline(always)]
            fn encode(self) -> ::core::result::Result<__tiling::u64, __key::KeyError> {
                let __key = #base #(+ #constants.term(#encoded)?)*;
                #refuse_others
                ::core::result::Result::Ok(__key)
            }

            fn decode(__key: __tiling::u64) -> ::core::result::Result<Self, __key::KeyError> {
                #decode
            }
        }
    })
}

impl Part {
    fn parse(field: &mut syn::Field, template: bool, errors: &mut Errors) -> Option<Self> {
        options::refuse_cfg(&mut field.attrs, errors);
        let ident = field.ident.clone()?;
        let mut options = Options::take_or_empty(&mut field.attrs, "key", errors);
        let mut refused = is_signed(&field.ty);
        if refused {
            errors.at(&field.ty, "a key has no negative part; use an unsigned integer");
        }
        let mut number = |name, allowed: Range<u32>| {
            let literal: LitInt = options.value(name, errors)?;
            let number = literal.base10_parse().ok().filter(|number| allowed.contains(number));
            if number.is_none() {
                let (low, high) = (allowed.start, allowed.end - 1);
                errors.at(&literal, format_args!("`{name}` must be from {low} to {high}"));
            }
            refused |= number.is_none();
            number
        };
        let place = if template {
            Some(Place::Bits(number("bits", 1..65)))
        } else {
            let digit = number("digit", 0..DIGITS);
            let width = number("width", 1..DIGITS + 1 - digit.unwrap_or(0)).unwrap_or(1);
            digit.map(|digit| Place::Digits(digit..digit + width))
        };
        let values = options.value::<ExprArray>("values", errors);
        let none = options.value::<LitInt>("none", errors);
        options.finish(errors);
        let none = match (optional_type(&field.ty), none) {
            (None, None) => None,
            (Some(inner), Some(none)) if values.is_some() => Some((inner.clone(), none)),
            _ => {
                let message = "a part that does not always matter is an `Option`, with \
                               `none = NUMBER` and `values = [None, Some(..)]`";
                errors.at(&field.ty, message);
                return None;
            }
        };
        if let Some(values) = values.as_ref().filter(|values| values.elems.is_empty()) {
            errors.at(values, "a part needs at least one value");
        }
        let values = values.into_iter().flat_map(|values| values.elems);
        let values = values.filter_map(|value| errors.keep(inclusive_range(value))).collect();
        if refused {
            return None;
        }
        if place.is_none() {
            errors.at(&ident, "say which decimal digit this is: `#[key(digit = 0)]` for the last");
        }
        Some(Self { ident, ty: field.ty.clone(), place: place?, values, none })
    }

    /// The constant that describes this part. Its checks fail the build at the field.
    fn define(&self, constant: &Ident, previous: Option<&Ident>) -> TokenStream {
        let (ident, ty) = (&self.ident, self.value_type());
        let name = ident.unraw().to_string();
        let place = match &self.place {
            Place::Digits(Range { start, end }) => quote!(digits(#start, #end - #start)),
            Place::Bits(bits) => {
                let (previous, bits) = (optional(previous), optional(*bits));
                quote_spanned!(ident.span()=> bits(#previous, #bits))
            }
        };
        let values = self.values.iter().map(|(low, high)| {
            let (low, high) = (self.number(low), self.number(high));
            quote!((#low, #high))
        });
        quote_spanned! {ident.span()=>
            const #constant: __key::Part =
                __key::Part::new::<#ty>(#name).values(const { &[#(#values),*] }).#place.checked();
        }
    }

    /// A constant of this part's type, as a `u64`.
    fn number(&self, value: impl ToTokens) -> TokenStream {
        let (ty, inner) = (&self.ty, self.value_type());
        // `Format` is the one part that a constant cannot cast.
        let is_format = matches!(inner, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "Format"));
        let code = is_format.then(|| quote!(.code()));
        let number = self.or_none(quote!(__value), quote!(__value #code as __tiling::u64));
        quote!(({ let __value: #ty = #value; #number }))
    }

    /// The field as a `KeyPart`.
    fn encoded(&self) -> TokenStream {
        let ident = &self.ident;
        match self.none {
            Some(_) => self.or_none(quote!(self.#ident), quote!(__key::KeyPart::number(__value))),
            None => quote!(self.#ident),
        }
    }

    /// The field, as part `index` of `__key` has it.
    fn decoded(&self, index: usize) -> TokenStream {
        let value = quote!(__tiling::decode_part::<Self, _>(__key, #index)?);
        let Some((_, none)) = &self.none else { return value };
        quote!(match __tiling::decode_part::<Self, __tiling::u64>(__key, #index)? {
            #none => ::core::option::Option::None,
            _ => ::core::option::Option::Some(#value),
        })
    }

    /// `number`, which reads `__value`. If `field` is an `Option`, that is the value in it.
    fn or_none(&self, field: TokenStream, number: TokenStream) -> TokenStream {
        let Some((_, none)) = &self.none else { return number };
        quote!(match #field {
            ::core::option::Option::Some(__value) => #number,
            ::core::option::Option::None => #none,
        })
    }

    fn value_type(&self) -> &Type {
        self.none.as_ref().map_or(&self.ty, |(inner, _)| inner)
    }

    fn digits(&self) -> Range<u32> {
        match &self.place {
            Place::Digits(digits) => digits.clone(),
            Place::Bits(_) => 0..0,
        }
    }
}

/// `T`, if `ty` is `Option<T>`.
fn optional_type(ty: &Type) -> Option<&Type> {
    let Type::Path(path) = ungrouped_type(ty) else { return None };
    let last = path.path.segments.last().filter(|last| last.ident == "Option")?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    let GenericArgument::Type(inner) = arguments.args.first()? else { return None };
    Some(inner)
}

fn is_signed(ty: &Type) -> bool {
    matches!(ty, Type::Path(ty) if ["i8", "i16", "i32", "i64"].iter().any(|it| ty.path.is_ident(it)))
}

fn inclusive_range(value: Expr) -> syn::Result<(Expr, Expr)> {
    let Expr::Range(range) = value else { return Ok((value.clone(), value)) };
    match (&range.start, &range.limits, &range.end) {
        (Some(low), RangeLimits::Closed(_), Some(high)) => Ok(((**low).clone(), (**high).clone())),
        _ => Err(syn::Error::new_spanned(range, "write a range with both ends: `0..=9`")),
    }
}

fn check_overlaps(parts: &[Part], errors: &mut Errors) {
    for (index, part) in parts.iter().enumerate() {
        let shared = parts[..index].iter().find_map(|earlier| {
            Some((&earlier.ident, part.digits().find(|digit| earlier.digits().contains(digit))?))
        });
        if let Some((earlier, digit)) = shared {
            let ident = &part.ident;
            errors.at(ident, format_args!("`{earlier}` and `{ident}` both take digit {digit}"));
        }
    }
}

fn check_base(literal: &LitInt, parts: &[Part], errors: &mut Errors) -> u64 {
    let base: u64 = errors.keep(literal.base10_parse()).unwrap_or(0);
    let mut largest = u128::from(base);
    for part in parts {
        largest += part.digits().map(|digit| 9 * 10u128.pow(digit)).sum::<u128>();
        if let Some(digit) =
            part.digits().find(|&digit| !(base / 10u64.pow(digit)).is_multiple_of(10))
        {
            errors.at(literal, format_args!("`base` and `{}` both take digit {digit}", part.ident));
        }
    }
    if largest > u64::MAX.into() {
        errors.at(literal, format_args!("keys could reach {largest}, which does not fit 64 bits"));
    }
    base
}
