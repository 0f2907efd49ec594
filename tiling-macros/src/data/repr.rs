//! A struct's `repr`: its rule, and the alignment or packing that the author adds.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::{Attribute, LitInt, Meta, parse_quote};

use crate::errors::Errors;
use crate::options;

const CANN_ALIGN: usize = 8;

/// The most that `#pragma pack` takes.
const MOST_PACKING: usize = 16;

/// As `tiling_core::layout::Alignment`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alignment {
    Natural,
    AtLeast(usize),
    Packed(usize),
}

impl Alignment {
    pub(super) fn expand(self, core: &TokenStream) -> TokenStream {
        match self {
            Self::Natural => quote!(#core::layout::Alignment::Natural),
            Self::AtLeast(least) => quote!(#core::layout::Alignment::AtLeast(#least)),
            Self::Packed(limit) => quote!(#core::layout::Alignment::Packed(#limit)),
        }
    }

    /// What the struct is aligned to, unless a field needs more.
    pub(super) fn at_least(self) -> usize {
        if let Self::AtLeast(least) = self { least } else { CANN_ALIGN }
    }
}

/// Gives the struct the `repr` of its rule, with what the author's own adds to that.
pub(super) fn replace(attrs: &mut Vec<Attribute>, plain_c: bool, errors: &mut Errors) -> Alignment {
    let mut alignment = Alignment::Natural;
    for repr in options::take_reprs(attrs, errors) {
        match read(&repr, plain_c) {
            Ok(Alignment::Natural) => {}
            Ok(stated) if alignment == Alignment::Natural => alignment = stated,
            Ok(_) => errors.at(repr, "a tiling struct takes one `align` or one `packed`"),
            Err(reason) => errors.at(repr, reason),
        }
    }
    let number = Literal::usize_unsuffixed;
    attrs.push(match alignment {
        Alignment::Natural if plain_c => parse_quote!(#[repr(C)]),
        Alignment::Packed(limit) => {
            let limit = number(limit);
            parse_quote!(#[repr(C, packed(#limit))])
        }
        Alignment::Natural | Alignment::AtLeast(_) => {
            let least = number(alignment.at_least());
            parse_quote!(#[repr(C, align(#least))])
        }
    });
    alignment
}

fn read(repr: &Meta, plain_c: bool) -> Result<Alignment, &'static str> {
    let bytes = || {
        let number =
            repr.require_list().and_then(|list| list.parse_args::<LitInt>()?.base10_parse());
        number.ok().filter(|it: &usize| it.is_power_of_two()).ok_or("this takes a power of two")
    };
    let name = repr.path().get_ident().map(ToString::to_string).unwrap_or_default();
    match (name.as_str(), repr) {
        ("C", Meta::Path(_)) => Ok(Alignment::Natural),
        ("align", _) => match bytes()? {
            ..CANN_ALIGN if !plain_c => {
                Err("CANN's layout aligns to 8; less needs `layout = \"c\"`")
            }
            CANN_ALIGN if !plain_c => Ok(Alignment::Natural),
            least => Ok(Alignment::AtLeast(least)),
        },
        ("packed", _) if !plain_c => Err("CANN's layout is never packed; add `layout = \"c\"`"),
        ("packed", Meta::Path(_)) => Ok(Alignment::Packed(1)),
        ("packed", _) => match bytes()? {
            limit @ ..=MOST_PACKING => Ok(Alignment::Packed(limit)),
            _ => Err("C++ packs to 1, 2, 4, 8 or 16"),
        },
        _ => Err("a tiling struct's `repr` may have only `C`, `align` and `packed`"),
    }
}
