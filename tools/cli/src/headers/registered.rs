//! The structs of registered operators, in the reader's terms.

use std::sync::Arc;

use tiling_core::layout::{self, FieldLayout, Rule, StructLayout};
use tiling_core::op::Registry;
use tiling_header::{Dialect, Field, Scalar, Struct, Type};

use super::Selection;
use crate::error::{Error, Result};

/// The struct or the operator's structs of this name; of these, only `wanted` if there are any.
pub(crate) fn select(name: &str, wanted: &[String]) -> Result<Selection> {
    let no_file = |why| Error::invalid(format_args!("no file `{name}`; {why}"));
    let registry = Registry::linked().map_err(no_file)?;
    let find_struct = |name: &str| registry.operators().iter().find_map(|op| op.find_struct(name));
    let layouts = match (registry.find(name), find_struct(name)) {
        (Ok(operator), _) if !wanted.is_empty() => {
            let missing =
                |name| Error::invalid(format_args!("{} has no struct `{name}`", operator.name()));
            wanted
                .iter()
                .map(|name| operator.find_struct(name).ok_or_else(|| missing(name)))
                .collect::<Result<_>>()?
        }
        (Ok(operator), _) => operator.structs(),
        (Err(_), Some(layout)) => vec![layout],
        (Err(unknown), None) => return Err(no_file(unknown)),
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
