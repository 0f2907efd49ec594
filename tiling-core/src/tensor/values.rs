//! Inputs whose values the tiling reads.

use std::ops::Deref;

use half::{bf16, f16};

use super::{Tensor, TensorDesc};
use crate::layout::{Scalar, Value};
use crate::{DType, Error, Result};

/// A value-dependent input: a [`Tensor`] whose elements the tiling may read.
///
/// Declaring it makes CANN bring the values to the host, and makes them part of the cache's key.
#[derive(Clone, Copy, Debug)]
pub struct HostTensor<'a> {
    pub(crate) tensor: Tensor<'a>,
}

impl<'a> HostTensor<'a> {
    /// The elements' bytes.
    ///
    /// # Errors
    ///
    /// If the call has no values, or not as many as the shape says.
    pub fn value(self) -> Result<&'a [u8]> {
        let expected = self.bytes();
        match self.tensor.desc.value {
            Some(value) if value.len() as i64 == expected => Ok(value),
            None if expected == 0 => Ok(&[]),
            Some(value) => Err(self.fault(format_args!(
                "has {} bytes of values, but {} takes {expected}",
                value.len(),
                self.tensor
            ))),
            None => {
                Err(self
                    .fault(format_args!("has no values in host memory, but the tiling reads them")))
            }
        }
    }

    /// The elements of an integer or `bool` tensor.
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value), and for another dtype or a value above `i64::MAX`.
    pub fn ints(self) -> Result<impl ExactSizeIterator<Item = i64> + Clone + use<'a>> {
        let int = |value| match value {
            Value::Int(int) | Value::Invalid(int) => i64::try_from(int).ok(),
            Value::Bool(flag) => Some(flag.into()),
            _ => None,
        };
        self.read(int, "integers that fit int64")
    }

    /// The elements of a float tensor.
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value), and for another dtype.
    pub fn floats(self) -> Result<impl ExactSizeIterator<Item = f64> + Clone + use<'a>> {
        let float = |value| match value {
            Value::F32(float) => Some(float.into()),
            Value::F64(float) => Some(float),
            _ => None,
        };
        self.read(float, "floats of 16 to 64 bits")
    }

    fn read<T: Default>(
        self,
        convert: fn(Value<'a>) -> Option<T>,
        wanted: &str,
    ) -> Result<impl ExactSizeIterator<Item = T> + Clone + use<'a, T>> {
        let unreadable = || self.fault(format_args!("is {}, but must hold {wanted}", self.tensor));
        let scalar = scalar(self.dtype()).ok_or_else(unreadable)?;
        let items = self.value()?.chunks_exact(scalar.size());
        let items = items.map(move |bytes| convert(Value::scalar(scalar, bytes)));
        if items.clone().any(|item| item.is_none()) {
            return Err(unreadable());
        }
        Ok(items.map(Option::unwrap_or_default))
    }

    fn fault(self, message: std::fmt::Arguments<'_>) -> Error {
        Error::refused(&[self.name()], message)
    }
}

impl<'a> Deref for HostTensor<'a> {
    type Target = Tensor<'a>;

    fn deref(&self) -> &Tensor<'a> {
        &self.tensor
    }
}

fn scalar(dtype: DType) -> Option<Scalar> {
    Some(match dtype {
        DType::I8 => Scalar::I8,
        DType::I16 => Scalar::I16,
        DType::I32 => Scalar::I32,
        DType::I64 => Scalar::I64,
        DType::U8 => Scalar::U8,
        DType::U16 => Scalar::U16,
        DType::U32 => Scalar::U32,
        DType::U64 => Scalar::U64,
        DType::F16 => Scalar::F16,
        DType::Bf16 => Scalar::Bf16,
        DType::F32 => Scalar::F32,
        DType::F64 => Scalar::F64,
        DType::Bool => Scalar::Bool,
        _ => return None,
    })
}

impl TensorDesc {
    /// This tensor with values, stored in its dtype.
    ///
    /// # Errors
    ///
    /// If the dtype cannot hold one of them, or is not an integer, a float or `bool`.
    pub fn with_ints(self, values: impl IntoIterator<Item = impl Into<i128>>) -> Result<Self> {
        self.with_values(
            values.into_iter().map(|int| int.into()).map(|int| (Some(int), int as f64)),
        )
    }

    /// As [`with_ints`](Self::with_ints). A float dtype rounds; an integer one takes whole numbers.
    ///
    /// # Errors
    ///
    /// As [`with_ints`](Self::with_ints).
    pub fn with_floats(self, values: impl IntoIterator<Item = f64>) -> Result<Self> {
        let whole = |float: f64| (float.fract() == 0.0).then_some(float as i128);
        self.with_values(values.into_iter().map(|float| (whole(float), float)))
    }

    fn with_values(self, values: impl Iterator<Item = (Option<i128>, f64)>) -> Result<Self> {
        let dtype = self.dtype;
        let mut bytes = Vec::new();
        for (int, float) in values {
            let cannot = || Error::refused(&[], format_args!("{float} cannot be given as {dtype}"));
            let scalar = scalar(dtype).ok_or_else(cannot)?;
            let bits = match scalar {
                Scalar::F16 => f16::from_f64(float).to_bits().into(),
                Scalar::Bf16 => bf16::from_f64(float).to_bits().into(),
                Scalar::F32 => (float as f32).to_bits().into(),
                Scalar::F64 => float.to_bits().into(),
                _ => int.ok_or_else(cannot)?,
            };
            let stored = &bits.to_le_bytes()[..scalar.size()];
            match Value::scalar(scalar, stored) {
                Value::Int(read) if read != bits => return Err(cannot()),
                Value::Bool(flag) if i128::from(flag) != bits => return Err(cannot()),
                Value::F32(read) if read.is_infinite() && float.is_finite() => return Err(cannot()),
                Value::Invalid(_) => return Err(cannot()),
                _ => bytes.extend_from_slice(stored),
            }
        }
        Ok(Self { value: Some(bytes), ..self })
    }

    /// The values as text, if there are any and they are numbers.
    pub(crate) fn value_texts(&self) -> Option<impl Iterator<Item = String>> {
        let scalar = scalar(self.dtype)?;
        let items = self.value.as_ref()?.chunks_exact(scalar.size());
        Some(items.map(move |bytes| Value::scalar(scalar, bytes).to_string()))
    }

    /// The values, if there are any and all are whole.
    pub(crate) fn whole_values(&self) -> Option<Vec<i64>> {
        self.value_texts()?
            .map(|text| text.strip_suffix(".0").unwrap_or(&text).parse().ok())
            .collect()
    }
}
