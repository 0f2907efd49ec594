//! What follows from a signature's rules alone: the dtypes and shapes of outputs, and the columns
//! of an `OpDef`.
//!
//! The macros turn each rule into a function of its own, and put a guard before each part of it that
//! reads what may be unknown. The modules here call those functions tensor by tensor.

mod columns;
mod dtypes;
mod scope;
mod shapes;

pub use columns::Column;
pub use dtypes::DTypes;
pub use scope::Scope;
pub(crate) use shapes::may_agree;
pub use shapes::{Shapes, call_with_dims, known_dim};

use super::input::only_one;
use super::rules::Culprits;
use super::{Arity, AttrValue, Operator, Output, Signature};
use crate::unwind::contain;
use crate::{DType, Error, Operand, Platform, Result};

/// A rule as a function. `None` means that it reads what is not known.
type Rule<T> = fn(&Scope<'_>) -> Result<Option<T>>;

/// What a rule returns if it cannot tell.
pub const fn unknown<T>() -> Result<Option<T>> {
    Ok(None)
}

/// The rules of one input or output.
#[derive(Debug)]
#[doc(hidden)]
pub struct Rules {
    pub dtype: Option<Rule<DTypes>>,
    /// The positions of the attrs that `dtype` reads.
    pub dtype_attrs: &'static [usize],
    pub dtype_culprits: Culprits,
    pub shape: Option<Rule<Shapes>>,
    pub shape_culprits: Culprits,
    /// `read` or `written`.
    pub used: Option<Rule<bool>>,
}

impl Operator {
    /// The dtypes of each output's tensors, from those of each input's: CANN's `InferDataType`.
    ///
    /// An output is [`DType::Undefined`] if its rules leave a choice, read a shape, or differ among
    /// the SoCs that take the call. A list whose length no rule gives has one entry, for all its
    /// tensors. Inputs that are missing at the end are absent.
    ///
    /// # Errors
    ///
    /// A refusal of an attr, or of dtypes that no SoC takes.
    pub fn infer_dtypes(
        &self,
        attrs: &[(String, AttrValue)],
        inputs: &[Vec<DType>],
    ) -> Result<Vec<Vec<DType>>> {
        self.inferring(attrs, |attrs| {
            dtypes::infer(
                self.signature(),
                &self.socs(),
                attrs,
                &declared_inputs(self.signature(), inputs.iter().map(Vec::as_slice))?,
            )
        })
    }

    /// The shapes of each output's tensors: CANN's `InferShape`.
    ///
    /// An input may have an [`UNKNOWN_DIM`](crate::UNKNOWN_DIM), the
    /// [`UNKNOWN_RANK`](crate::UNKNOWN_RANK), or no values. What depends on those is unknown in the
    /// result, as is an output without a rule. A list whose length no rule gives has one entry, for
    /// all its tensors.
    ///
    /// The inputs are not checked against each other, since a graph also asks about the least and
    /// the greatest shapes, which need not agree.
    ///
    /// # Errors
    ///
    /// A refusal of an attr, of an input's count or rank, or by an output's rule itself.
    pub fn infer_shapes(
        &self,
        attrs: &[(String, AttrValue)],
        inputs: &[Operand<'_>],
    ) -> Result<Vec<Vec<Vec<i64>>>> {
        self.inferring(attrs, |attrs| {
            let inputs = declared_inputs(self.signature(), inputs.iter().map(Operand::tensors))?;
            // A shape rule may read an output's dtype, and else does without it.
            let dtypes = dtypes::of_tensors(self.signature(), &self.socs(), attrs, &inputs)
                .unwrap_or_default();
            let outputs = shapes::infer(self.signature(), attrs, &inputs, &dtypes)?;
            let shapes = |output: Output| output.tensors.into_iter().map(|it| it.shape).collect();
            Ok(outputs.into_iter().map(shapes).collect())
        })
    }

    /// [`infer_dtypes`](Self::infer_dtypes) and [`infer_shapes`](Self::infer_shapes) together, for
    /// inputs that must also keep their own rules, as far as they are known.
    ///
    /// # Errors
    ///
    /// Those of both, and a refusal of an input that breaks a rule.
    pub fn infer(
        &self,
        attrs: &[(String, AttrValue)],
        inputs: &[Operand<'_>],
    ) -> Result<Vec<Output>> {
        self.infer_on(&self.socs(), attrs, inputs)
    }

    /// As [`infer`](Self::infer), with the dtypes that these SoCs agree on.
    pub(crate) fn infer_on(
        &self,
        socs: &[&Platform],
        attrs: &[(String, AttrValue)],
        inputs: &[Operand<'_>],
    ) -> Result<Vec<Output>> {
        self.inferring(attrs, |attrs| {
            let inputs = declared_inputs(self.signature(), inputs.iter().map(Operand::tensors))?;
            let dtypes = dtypes::of_tensors(self.signature(), socs, attrs, &inputs)?;
            shapes::check(self.signature(), attrs, &inputs)?;
            shapes::infer(self.signature(), attrs, &inputs, &dtypes)
        })
    }

    fn inferring<T>(
        &self,
        attrs: &[(String, AttrValue)],
        infer: impl FnOnce(&[Option<AttrValue>]) -> Result<T>,
    ) -> Result<T> {
        let signature = self.signature();
        contain(|| infer(&Vec::from_iter(signature.resolve_attrs(attrs)?.into_iter().map(Some))))
            .map_err(|error| signature.with_c_names(error))
    }
}

/// For each declared input, as many tensors as it may have.
fn declared_inputs<'a, T>(
    signature: &Signature,
    mut given: impl Iterator<Item = &'a [T]>,
) -> Result<Vec<&'a [T]>> {
    let mut inputs = Vec::new();
    for param in signature.inputs {
        let tensors = given.next().unwrap_or_default();
        if param.arity == Arity::Required || (param.arity == Arity::Optional && !tensors.is_empty())
        {
            only_one(tensors, param.name)?;
        }
        inputs.push(tensors);
    }
    if given.any(|tensors| !tensors.is_empty()) && !signature.takes_anything() {
        let (name, count) = (signature.name, inputs.len());
        return Err(Error::refused(
            &["inputs"],
            format_args!("there are more than the {count} of {name}"),
        ));
    }
    Ok(inputs)
}
