//! The rules that `#[input(...)]` and `#[output(...)]` declare. Generated code calls all of this.

use std::ops::RangeInclusive;

use super::Arity;
use super::input::Input;
use crate::error::{Remedy, cold};
use crate::tensor::shape::too_many_dims;
use crate::text::choices;
use crate::{DTypeSet, Dims, Error, Format, MAX_RANK, Operand, Result, Shape, Tensor, TensorRef};

/// Where an inferred output lives for the length of a call.
#[derive(Default)]
pub struct Room<'a> {
    dims: Option<[i64; MAX_RANK]>,
    operand: Option<Operand<'a>>,
}

/// Binds an output as given or, if it is required and absent, with this dtype and shape.
#[inline(always)]
pub fn bind_or_infer<'a, T: Input<'a>>(
    given: &'a Operand<'a>,
    name: &'static str,
    (dtypes, shape): (DTypeSet, impl Dims),
    room: &'a mut Room<'a>,
) -> Result<T> {
    let inferable = T::ARITY == Arity::Required && given.tensors().is_empty();
    let Some(dtype) = inferable.then(|| dtypes.only()).flatten() else {
        return T::bind(given, name);
    };
    let rank = shape.rank();
    let Some(dims) = room.dims.insert([0; MAX_RANK]).get_mut(..rank) else {
        return Err(too_many_dims(rank).blame(&[name]));
    };
    shape.copy_to(dims);
    T::bind(room.operand.insert(TensorRef::new(dtype, dims).into()), name)
}

/// Whom a failed check blames: the tensor, and the argument that its rule depends on, if any.
pub type Culprits = &'static [&'static str];

fn because(culprits: Culprits) -> String {
    culprits.get(1).map(|other| format!(" to agree with {other}")).unwrap_or_default()
}

#[inline(always)]
pub fn check_dtype(tensor: Tensor<'_>, allowed: DTypeSet, culprits: Culprits) -> Result<()> {
    let dtype = tensor.dtype();
    if allowed.contains(dtype) {
        return Ok(());
    }
    Err(cold(move || {
        let message = format!("dtype is {dtype}, but must be {allowed}{}", because(culprits));
        Error::refused(culprits, message).with_remedy(allowed.iter().next().map(Remedy::DType))
    }))
}

#[inline(always)]
pub fn check_shape(tensor: Tensor<'_>, expected: impl Dims, culprits: Culprits) -> Result<()> {
    #[cold]
    #[inline(never)]
    fn differs(shape: &[i64], expected: impl Dims, culprits: Culprits) -> Result<()> {
        let expected = Shape::new(expected).map_err(|error| error.blame(culprits))?;
        // Frameworks pass a scalar as either.
        if matches!((shape, &*expected), ([], [1]) | ([1], [])) {
            return Ok(());
        }
        let message = format!("shape is {shape:?}, but must be {expected:?}{}", because(culprits));
        Err(Error::refused(culprits, message).with_remedy(Some(Remedy::Shape(expected.to_vec()))))
    }

    if expected.equals(tensor.shape()) {
        Ok(())
    } else {
        differs(tensor.shape(), expected, culprits)
    }
}

#[inline(always)]
pub fn check_rank(tensor: Tensor<'_>, ranks: RangeInclusive<usize>) -> Result<()> {
    let (name, rank, min, max) = (tensor.name(), tensor.rank(), *ranks.start(), *ranks.end());
    if (min..=max).contains(&rank) {
        return Ok(());
    }
    Err(cold(move || {
        let allowed = match (min, max) {
            _ if max <= min + 1 => choices(min..=max),
            (0, _) => format!("at most {max}"),
            (_, MAX_RANK..) => format!("at least {min}"),
            _ => format!("from {min} to {max}"),
        };
        let shape = tensor.shape();
        Error::refused(&[name], format_args!("rank of {shape:?} is {rank}, but must be {allowed}"))
    }))
}

#[inline(always)]
pub fn check_format(tensor: Tensor<'_>, allowed: &'static [Format]) -> Result<()> {
    let (name, format) = (tensor.name(), tensor.format());
    if allowed.contains(&format.primary()) {
        return Ok(());
    }
    Err(cold(move || {
        Error::refused(
            &[name],
            format_args!("format is {format}, but must be {}", choices(allowed)),
        )
    }))
}

#[inline(always)]
pub fn check_nonempty(tensor: Tensor<'_>) -> Result<()> {
    if tensor.elements() > 0 {
        return Ok(());
    }
    let (name, shape) = (tensor.name(), tensor.shape());
    Err(cold(move || {
        Error::refused(&[name], format_args!("shape is {shape:?}, but no dim may be 0"))
    }))
}
