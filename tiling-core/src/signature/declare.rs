//! Constructors of a [`Signature`] for generated code, since its types are `#[non_exhaustive]`.

use std::borrow::Borrow;
use std::ops::{Bound, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use super::attr::{Attr, Stored};
pub use super::combinations::{RowsByDType, combinations, rows_by_dtype};
use super::frame::Outputs;
use super::infer::Rules;
use super::input::Input;
use super::matches::Config;
use super::setup::Preparation;
use super::{AttrDomain, AttrParam, AttrValue, Combinations, Cores, Setup, Signature, TensorParam};
use crate::{DTypeSet, Format, MAX_RANK, Result};

pub struct Arguments {
    pub inputs: &'static [TensorParam],
    pub outputs: &'static [TensorParam],
    pub attrs: &'static [AttrParam],
    pub combinations: &'static [Combinations],
    pub defined: &'static [Config],
    pub compile_info_checks: &'static [fn(&Setup) -> Result<()>],
}

pub const fn signature(
    name: &'static str,
    doc: &'static str,
    module: &'static str,
    cores: Cores,
    arguments: Arguments,
    prepare_outputs: fn(&mut Preparation<'_>) -> Result<Outputs>,
) -> Signature {
    let Arguments { inputs, outputs, attrs, combinations, defined, compile_info_checks } =
        arguments;
    Signature {
        name,
        doc,
        module,
        inputs,
        outputs,
        attrs,
        combinations,
        cores,
        defined,
        compile_info_checks,
        prepare_outputs,
    }
}

pub struct Constraints {
    pub in_place: Option<&'static str>,
    pub dtypes: fn() -> Option<DTypeSet>,
    pub ranks: RangeInclusive<usize>,
    pub formats: &'static [Format],
    pub nonempty: bool,
    pub shape_rule: Option<&'static str>,
    pub dtype_rule: Option<&'static str>,
    pub written_rule: Option<&'static str>,
    pub read_rule: Option<&'static str>,
    pub rules: Rules,
}

pub const fn tensor<'a, T: Input<'a>>(
    name: &'static str,
    rust_name: &'static str,
    doc: &'static str,
    constraints: Constraints,
) -> TensorParam {
    TensorParam {
        name,
        rust_name,
        doc,
        arity: T::ARITY,
        value_dependent: T::VALUE_DEPENDENT,
        takes_views: T::TAKES_VIEWS,
        in_place: constraints.in_place,
        ranks: constraints.ranks,
        formats: constraints.formats,
        nonempty: constraints.nonempty,
        shape_rule: constraints.shape_rule,
        dtype_rule: constraints.dtype_rule,
        written_rule: constraints.written_rule,
        read_rule: constraints.read_rule,
        dtypes: constraints.dtypes,
        rules: constraints.rules,
    }
}

/// What follows `rank =`. A constant cannot call a trait's method, so each type has its own.
pub struct Rank<T>(pub T);

macro_rules! ranks {
    ($($ty:ty => |$rank:pat_param| $range:expr;)*) => {$(
        impl Rank<$ty> {
            pub const fn range(self) -> RangeInclusive<usize> {
                let $rank = self.0;
                $range
            }
        }
    )*};
}

ranks! {
    usize => |rank| rank..=rank;
    Range<usize> => |ranks| ranks.start..=ranks.end - 1;
    RangeInclusive<usize> => |ranks| ranks;
    RangeFrom<usize> => |ranks| ranks.start..=MAX_RANK;
    RangeTo<usize> => |ranks| 0..=ranks.end - 1;
    RangeToInclusive<usize> => |ranks| 0..=ranks.end;
    RangeFull => |_| 0..=MAX_RANK;
}

pub const fn attr<'a, T: Attr<'a>>(
    name: &'static str,
    rust_name: &'static str,
    doc: &'static str,
    default: fn() -> Option<AttrValue>,
    domain: fn() -> AttrDomain,
    examples: fn() -> Vec<AttrValue>,
) -> AttrParam {
    let kind = <T::Stored as Stored>::KIND;
    AttrParam { name, rust_name, doc, kind, default, domain, examples }
}

pub fn values<'a, T: Attr<'a>, V: Borrow<T>>(
    values: impl IntoIterator<Item = V>,
) -> Vec<AttrValue> {
    values.into_iter().map(|value| value.borrow().into_value()).collect()
}

pub fn range<'a, T: Attr<'a> + PartialOrd>(range: impl std::ops::RangeBounds<T>) -> AttrDomain {
    let value = |bound: Bound<&T>| bound.map(|limit| limit.into_value());
    AttrDomain::Range(value(range.start_bound()), value(range.end_bound()))
}
