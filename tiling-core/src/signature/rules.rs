//! The rules that `#[input(...)]` and `#[output(...)]` declare. Generated code calls all of this.

use std::ops::RangeInclusive;

use super::expected::{ExpectedDTypes, ExpectedShapes};
use super::input::Input;
use crate::error::{Remedy, cold};
use crate::text::choices;
use crate::{Dims, Error, Format, MAX_RANK, Result, Shape};

/// Whom a failed check blames: the tensor, and the argument that its rule depends on, if any.
pub type Culprits = &'static [&'static str];

pub(super) fn because(culprits: Culprits) -> String {
    culprits.get(1).map(|other| format!(" to agree with {other}")).unwrap_or_default()
}

/// That an input or output has as many tensors as the list that it pairs with.
#[inline(always)]
pub(super) fn check_count(count: usize, expected: Option<usize>, culprits: Culprits) -> Result<()> {
    let Some(expected) = expected.filter(|&expected| expected != count) else { return Ok(()) };
    Err(cold(move || {
        let message =
            format!("is a list of {count}, but must be one of {expected}{}", because(culprits));
        Error::refused(culprits, message).with_remedy(Remedy::Count(expected))
    }))
}

#[inline(always)]
pub fn check_dtype<'a, 'e>(
    input: impl Input<'a>,
    expected: impl ExpectedDTypes<'e>,
    culprits: Culprits,
) -> Result<()> {
    let count = input.count();
    check_count(count, expected.count(), culprits)?;
    input.try_each(
        #[inline(always)]
        |index, tensor| {
            let (dtype, Some(allowed)) = (tensor.dtype(), expected.at(index)) else {
                return Ok(());
            };
            if allowed.contains(dtype) {
                return Ok(());
            }
            Err(cold(move || {
                let message =
                    format!("dtype is {dtype}, but must be {allowed}{}", because(culprits));
                let dtypes = (0..count).map(|index| expected.at(index)?.iter().next());
                Error::refused(culprits, message)
                    .with_remedy(Remedy::DTypes(dtypes.flatten().collect()))
            }))
        },
    )
}

#[inline(always)]
pub fn check_shape<'a, 'e>(
    input: impl Input<'a>,
    expected: impl ExpectedShapes<'e>,
    culprits: Culprits,
) -> Result<()> {
    let count = input.count();
    check_count(count, expected.list().map(<[_]>::len), culprits)?;
    input.try_each(
        #[inline(always)]
        |index, tensor| {
            let (shape, Some(dims)) = (tensor.shape(), expected.at(index)) else { return Ok(()) };
            // Frameworks pass a scalar as either.
            let is_scalar =
                |given: &[i64], other: &[i64]| given.equals(shape) && dims.equals(other);
            if dims.equals(shape) || is_scalar(&[], &[1]) || is_scalar(&[1], &[]) {
                return Ok(());
            }
            Err(cold(move || match Shape::new(dims) {
                Err(error) => error.blame(culprits),
                Ok(dims) => {
                    let message =
                        format!("shape is {shape:?}, but must be {dims:?}{}", because(culprits));
                    let shapes = (0..count)
                        .map(|index| Some(Shape::new(expected.at(index)?).ok()?.to_vec()));
                    Error::refused(culprits, message)
                        .with_remedy(Remedy::Shapes(shapes.flatten().collect()))
                }
            }))
        },
    )
}

#[inline(always)]
pub fn check_rank<'a>(input: impl Input<'a>, ranks: RangeInclusive<usize>) -> Result<()> {
    let (min, max) = ranks.into_inner();
    input.try_each(
        #[inline(always)]
        |_, tensor| {
            let (name, shape, rank) = (tensor.name(), tensor.shape(), tensor.rank());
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
                Error::refused(
                    &[name],
                    format_args!("rank of {shape:?} is {rank}, but must be {allowed}"),
                )
            }))
        },
    )
}

#[inline(always)]
pub fn check_format<'a>(input: impl Input<'a>, allowed: &'static [Format]) -> Result<()> {
    input.try_each(
        #[inline(always)]
        |_, tensor| {
            let (name, format) = (tensor.name(), tensor.format());
            if allowed.contains(&format.primary()) {
                return Ok(());
            }
            Err(cold(move || {
                let allowed = choices(allowed);
                Error::refused(&[name], format_args!("format is {format}, but must be {allowed}"))
            }))
        },
    )
}

#[inline(always)]
pub fn check_nonempty<'a>(input: impl Input<'a>) -> Result<()> {
    input.try_each(
        #[inline(always)]
        |_, tensor| {
            let (name, shape) = (tensor.name(), tensor.shape());
            if tensor.elements() > 0 {
                return Ok(());
            }
            Err(cold(move || empty(name, shape)))
        },
    )
}

pub(super) fn empty(name: &str, shape: &[i64]) -> Error {
    Error::refused(&[name], format_args!("shape is {shape:?}, but no dim may be 0"))
}
