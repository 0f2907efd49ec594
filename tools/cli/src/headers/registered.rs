//! The structs of registered operators, in the reader's terms.

use std::sync::Arc;

use tiling_core::layout::{self, FieldLayout, Rule, StructLayout};
use tiling_header::{Dialect, Field, Scalar, Struct, Type};

use super::Selection;
use crate::error::{Error, Result};
use crate::lookup::Named;

/// The struct or the operator's structs of this name; of these, only `wanted` if there are any.
pub(crate) fn select(name: &str, wanted: &[String]) -> Result<Selection> {
    let named =
        Named::find(name).map_err(|error| error.prefixed(format_args!("no file `{name}`; ")))?;
    let all = named.all_structs();
    let find = |wanted: &String| {
        all.iter().copied().find(|layout| layout.name == wanted).ok_or_else(|| {
            let known = Vec::from_iter(all.iter().map(|layout| layout.name)).join(", ");
            Error::invalid(format_args!("{name} has no struct `{wanted}`; it has {known}"))
        })
    };
    let layouts = match wanted {
        [] => named.structs(),
        wanted => wanted.iter().map(find).collect::<Result<_>>()?,
    };
    Ok(Selection {
        structs: layouts.into_iter().map(convert).collect::<Result<_>>()?,
        refusals: Vec::new(),
    })
}

fn convert(layout: &StructLayout) -> Result<Arc<Struct>> {
    let dialect = if layout.rule == Rule::Cann { Dialect::Macro } else { Dialect::Plain };
    let fields = layout.fields.iter().map(convert_field).collect::<Result<_>>()?;
    Ok(Arc::new(Struct::new(layout.name, dialect, layout.size as u64, fields)))
}

fn convert_field(field: &FieldLayout) -> Result<Field> {
    let ty = match field.ty.innermost() {
        layout::Type::Struct(nested) => Some(Type::Struct(convert(nested)?)),
        layout::Type::Scalar(scalar) | layout::Type::Enum(scalar, _) => {
            Scalar::from_name(scalar.name()).map(Type::Scalar)
        }
        _ => None,
    };
    let ty = ty.ok_or_else(|| {
        Error::invalid(format_args!("`{}` is a `{}`, which no header has", field.name, field.ty))
    })?;
    Ok(Field::new(
        field.name,
        ty,
        field.ty.dims().map(|len| len as u64).collect(),
        field.offset as u64,
    ))
}
