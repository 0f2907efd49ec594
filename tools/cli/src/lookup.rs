//! The linked operators and structs that arguments name.

use tiling_core::ErrorKind;
use tiling_core::layout::{StructLayout, Type};
use tiling_core::op::{Operator, Registry};

use crate::error::{Error, Result};

pub(crate) fn registry() -> Result<&'static Registry> {
    Registry::linked().map_err(Error::invalid)
}

pub(crate) fn operator(name: &str) -> Result<&'static Operator> {
    registry()?.find(name).map_err(Error::mistyped)
}

/// What a name stands for, where it may be either.
#[derive(Clone, Copy)]
pub(crate) enum Named {
    Operator(&'static Operator),
    Struct(&'static StructLayout),
}

impl Named {
    pub(crate) fn find(name: &str) -> Result<Self> {
        let registry = registry()?;
        let unknown = match registry.find(name) {
            Ok(operator) => return Ok(Self::Operator(operator)),
            Err(conflict) if conflict.kind() == ErrorKind::Bug => {
                return Err(Error::invalid(conflict));
            }
            Err(unknown) => unknown,
        };
        let operators = registry.operators().iter();
        let mut users = operators.filter_map(|it| Some((it.name(), it.find_struct(name)?)));
        let Some((first, layout)) = users.next() else {
            return Err(Error::invalid(format_args!(
                "{} (no struct has this name either)",
                unknown.message()
            )));
        };
        match users.find(|(_, other)| *other != layout) {
            None => Ok(Self::Struct(layout)),
            Some((second, _)) => Err(Error::invalid(format_args!(
                "{first} and {second} each have their own `{name}`; name the operator instead"
            ))),
        }
    }

    /// The struct, or those that the operator fills.
    pub(crate) fn structs(self) -> Vec<&'static StructLayout> {
        match self {
            Self::Operator(operator) => operator.structs(),
            Self::Struct(layout) => vec![layout],
        }
    }

    /// [`structs`](Self::structs) and those nested in them, each once.
    pub(crate) fn all_structs(self) -> Vec<&'static StructLayout> {
        let (mut all, mut next) = (self.structs(), 0);
        while let Some(&layout) = all.get(next) {
            for field in layout.fields {
                if let Type::Struct(nested) = *field.ty.innermost()
                    && !all.contains(&nested)
                {
                    all.push(nested);
                }
            }
            next += 1;
        }
        all
    }
}
