//! `#[tiling_data]`.

mod dense;
mod expand;
mod generic;
mod instance;
mod matches;
mod parse;
mod repr;
mod types;

use proc_macro2::{Ident, TokenStream};
use syn::{Expr, Generics, Item, Type};

use crate::errors::Errors;

/// A tiling struct, less the fields that were refused.
struct Struct {
    core: TokenStream,
    ident: Ident,
    generics: Generics,
    c_name: String,
    doc: TokenStream,
    plain_c: bool,
    alignment: repr::Alignment,
    size: Option<Expr>,
    max_size: Option<Expr>,
    dense: bool,
    matches: Option<matches::Matches>,
    fields: Vec<Field>,
    /// The types of refused fields. With one of those, offsets mean nothing.
    refused: Vec<Type>,
    /// Which of the traits that the macro would implement the author derives.
    derived: Vec<&'static str>,
    /// Inherent items that settle a clash of names with zerocopy.
    tiebreaks: TokenStream,
}

struct Field {
    ident: Ident,
    c_name: String,
    doc: TokenStream,
    ty: Type,
    offset: Option<Expr>,
    default: Option<Expr>,
}

pub(crate) fn expand(
    options: TokenStream,
    item: &mut Item,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let model = match item {
        Item::Struct(item) => parse::parse(options, item, errors)?,
        Item::Type(item) => return instance::expand(options, item, errors),
        Item::Enum(item) => {
            errors.at(item.enum_token, "`#[tiling_data]` is for structs; use `#[tiling_enum]`");
            return None;
        }
        other => {
            errors.at(other, "`#[tiling_data]` is for structs");
            return None;
        }
    };
    Some(if model.generics.params.is_empty() { model.expand() } else { model.expand_generic() })
}
