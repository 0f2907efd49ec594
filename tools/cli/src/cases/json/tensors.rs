//! The inputs and outputs of a JSON case.

use serde::Deserialize;
use serde_json::Value;
use tiling_core::{Error, Format, OperandDesc, Result, TensorDesc};

use super::forms::{Several, Text, without_nulls};
use crate::cases::callee::{Callee, Side};
use crate::literal::Literal;

/// One input or output. A refusal waits here, since the case may not yet have named its operator.
#[derive(Deserialize)]
#[serde(from = "Several<JsonTensor<'de>>")]
pub(super) struct JsonOperand(Result<OperandDesc>);

impl From<Several<JsonTensor<'_>>> for JsonOperand {
    fn from(tensors: Several<JsonTensor<'_>>) -> Self {
        let present = |tensor: &JsonTensor<'_>| !tensor.is_null_output;
        Self(match tensors {
            Several::One(tensor) if present(&tensor) => tensor.resolve().map(|it| vec![it]),
            Several::One(_) | Several::Null => Ok(Vec::new()),
            Several::Array(all) => {
                all.into_iter().filter(present).map(JsonTensor::resolve).collect()
            }
        })
    }
}

pub(super) fn operands(
    callee: Callee<'_>,
    side: Side,
    operands: Vec<JsonOperand>,
) -> Result<Vec<OperandDesc>> {
    let numbered = operands.into_iter().enumerate();
    numbered
        .map(|(index, operand)| operand.0.map_err(|error| callee.blame(side, index, error)))
        .collect()
}

#[derive(Deserialize)]
#[serde(expecting = "a tensor", bound = "'de: 'a")]
struct JsonTensor<'a> {
    shape: Option<Vec<i64>>,
    ori_shape: Option<Vec<i64>>,
    dtype: Option<Text<'a>>,
    format: Option<Text<'a>>,
    ori_format: Option<Text<'a>>,
    #[serde(default)]
    sub_format: u16,
    const_value: Option<Box<Value>>,
    const_value_null_desc: Option<Box<Value>>,
    #[serde(default)]
    is_null_output: bool,
    is_view: Option<bool>,
    stride: Option<Vec<i64>>,
    #[serde(default)]
    offset: i64,
}

impl JsonTensor<'_> {
    fn resolve(self) -> Result<TensorDesc> {
        let missing = |key| Error::refused(&[], format_args!("has no `{key}`"));
        let dtype = self.dtype.ok_or_else(|| missing("dtype"))?.0.parse()?;
        let shape =
            self.shape.or_else(|| self.ori_shape.clone()).ok_or_else(|| missing("shape"))?;
        let format = self.format.map_or(Ok(Format::ND), |name| name.0.parse())?;
        let mut tensor = TensorDesc::new(dtype, shape);
        tensor.origin_shape = self.ori_shape.filter(|origin| *origin != tensor.shape);
        tensor.format = format.with_sub_format(self.sub_format);
        tensor.origin_format = self.ori_format.map_or(Ok(format), |name| name.0.parse())?;
        // CANN reads these only with `is_view`. Dropping them would plan a view as contiguous.
        if self.is_view != Some(false) {
            tensor.strides = self.stride.or(self.is_view.map(|_| Vec::new()));
            tensor.offset = self.offset;
        }
        match self.const_value {
            Some(values) => {
                let nulls = self.const_value_null_desc.unwrap_or_default();
                Literal::from(without_nulls(*values, &nulls)).fill(tensor)
            }
            None => Ok(tensor),
        }
    }
}
