//! What an operator's rules say without a plan: its outputs, and the columns of its `OpDef`.

use super::{Arity, AttrValue, Column, Operator, Output, Signature};
use crate::signature::infer::{columns, dtypes, shapes};
use crate::signature::input::only_one;
use crate::signature::matches::Defined;
use crate::unwind::contain;
use crate::{DType, Error, Family, Operand, Platform, Result, refuse};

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

    /// The columns of its `OpDef` on `family`, each once, by rising codes.
    ///
    /// They follow from the rules `dtype` and `format` and from `#[combinations]`, for every value
    /// of the attrs that those read. An optional tensor counts as present, and one without a format
    /// rule as ND. What a tiling checks in its body is not seen.
    ///
    /// # Errors
    ///
    /// If it has no strategy on `family`, if the rules allow no column or over 4,096, or if they
    /// cannot be listed: a tensor may have any dtype, or its rule reads a shape, the compile info or
    /// an attr of endless values.
    pub fn columns(&self, family: Family) -> Result<Vec<Column>> {
        let name = self.name();
        let Some(soc) = self.soc_of(family) else {
            refuse!([platform], "{name} has no tiling for {family}")
        };
        columns::columns(self.signature(), soc)
    }

    /// Why it would refuse a column of the `OpDef` that it `matches`, if it would. The build has
    /// checked that as far as a constant can.
    pub(super) fn refused_column(&self) -> Option<String> {
        let signature = self.signature();
        signature.defined.iter().find_map(|config| {
            let soc = self.soc_of(Family::from_name(config.soc))?;
            (0..config.columns)
                .find_map(|index| columns::refusal(signature, soc, Defined { config, index }))
        })
    }

    fn soc_of(&self, family: Family) -> Option<&'static Platform> {
        self.socs().into_iter().find(|soc| soc.family == family)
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
