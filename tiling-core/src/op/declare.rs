//! Constructors of a [`Signature`] for generated code, since its types are `#[non_exhaustive]`.

use std::ops::{Bound, RangeInclusive};

use super::attr::{Attr, Stored};
use super::input::Input;
use super::{AttrDomain, AttrParam, AttrValue, Setup, Signature, TensorParam};
use crate::{DTypeSet, Format, Result};

pub const fn signature(
    name: &'static str,
    doc: &'static str,
    inputs: &'static [TensorParam],
    outputs: &'static [TensorParam],
    attrs: &'static [AttrParam],
    compile_info_checks: &'static [fn(&Setup) -> Result<()>],
) -> Signature {
    Signature { name, doc, inputs, outputs, attrs, compile_info_checks }
}

pub struct Constraints {
    pub dtypes: fn() -> Option<DTypeSet>,
    pub ranks: RangeInclusive<usize>,
    pub formats: &'static [Format],
    pub nonempty: bool,
    pub shape_rule: Option<&'static str>,
    pub dtype_rule: Option<&'static str>,
    pub written_rule: Option<&'static str>,
}

pub const fn tensor<'a, T: Input<'a>>(
    name: &'static str,
    doc: &'static str,
    constraints: Constraints,
) -> TensorParam {
    let Constraints { dtypes, ranks, formats, nonempty, shape_rule, dtype_rule, written_rule } =
        constraints;
    let (arity, value_dependent) = (T::ARITY, T::VALUE_DEPENDENT);
    TensorParam {
        name,
        doc,
        arity,
        value_dependent,
        ranks,
        formats,
        nonempty,
        shape_rule,
        dtype_rule,
        written_rule,
        dtypes,
    }
}

pub const fn attr<'a, T: Attr<'a>>(
    name: &'static str,
    doc: &'static str,
    default: fn() -> Option<AttrValue>,
    domain: fn() -> AttrDomain,
    examples: fn() -> Vec<AttrValue>,
) -> AttrParam {
    AttrParam { name, doc, kind: <T::Stored as Stored>::KIND, default, domain, examples }
}

pub fn values<'a, T: Attr<'a>>(values: impl IntoIterator<Item = T>) -> Vec<AttrValue> {
    values.into_iter().map(T::into_value).collect()
}

pub fn range<'a, T: Attr<'a> + Copy + PartialOrd>(
    range: impl std::ops::RangeBounds<T>,
) -> AttrDomain {
    let value = |bound: Bound<&T>| bound.map(|limit| limit.into_value());
    AttrDomain::Range(value(range.start_bound()), value(range.end_bound()))
}
