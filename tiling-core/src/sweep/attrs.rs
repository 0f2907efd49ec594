//! Makes up the values of attrs.

use std::ops::Bound;

use fastrand::Rng;

use super::numbers::{self, FLOATS, chance, pick};
use crate::op::{AttrDomain, AttrKind, AttrParam, AttrValue};
use crate::{DType, Platform};

pub(super) fn allowed(rng: &mut Rng, platform: &Platform, param: &AttrParam) -> AttrValue {
    let examples = (param.examples)();
    if let Some(example) = pick(rng, &examples).filter(|_| chance(rng, 80)) {
        return example.clone();
    }
    let any = of_kind(rng, platform, param.kind);
    match param.domain() {
        AttrDomain::Any => any,
        AttrDomain::OneOf(all) => pick(rng, &all).cloned().unwrap_or(any),
        AttrDomain::Range(low, high) => within(rng, any, &low, &high),
    }
}

/// `any` if it is in range, and else a value at or near one end.
fn within(
    rng: &mut Rng,
    any: AttrValue,
    low: &Bound<AttrValue>,
    high: &Bound<AttrValue>,
) -> AttrValue {
    use AttrValue::{Float, Int};
    let end = |bound: &Bound<AttrValue>, inward: i64| match *bound {
        Bound::Included(ref end) => Some(end.clone()),
        Bound::Excluded(Int(end)) => Some(Int(end.saturating_add(inward))),
        Bound::Excluded(Float(end)) if inward > 0 => Some(Float(end.next_up())),
        Bound::Excluded(Float(end)) => Some(Float(end.next_down())),
        _ => None,
    };
    let (low, high) = (end(low, 1), end(high, -1));
    let ends = Vec::from_iter([&low, &high].into_iter().flatten());
    let inside = AttrDomain::Range(
        low.clone().map_or(Bound::Unbounded, Bound::Included),
        high.clone().map_or(Bound::Unbounded, Bound::Included),
    );
    match (&low, &high) {
        _ if chance(rng, 20) => pick(rng, &ends).map_or(any, |&end| end.clone()),
        _ if inside.contains(&any) => any,
        (&Some(Int(low)), &Some(Int(high))) if low <= high => Int(rng.i64(low..=high)),
        (&Some(Float(low)), &Some(Float(high))) => Float(low + (high - low) * rng.f32()),
        _ => pick(rng, &ends).map_or(any, |&end| end.clone()),
    }
}

pub(super) fn of_kind(rng: &mut Rng, platform: &Platform, kind: AttrKind) -> AttrValue {
    let value = match kind {
        AttrKind::Int => Some(numbers::integer(rng, platform).into()),
        AttrKind::Float if rng.bool() => pick(rng, &FLOATS).map(|&float| float.into()),
        AttrKind::Float => Some(rng.f32().into()),
        AttrKind::Bool => Some(rng.bool().into()),
        AttrKind::Str => pick(rng, &["", "none", "NCHW"]).map(|&text| text.into()),
        AttrKind::Enum(layout) => pick(rng, layout.variants).map(|variant| variant.name.into()),
        AttrKind::DType => pick(rng, DType::ALL).map(|&dtype| dtype.into()),
        AttrKind::List(item) => {
            let length = if chance(rng, 90) { rng.u32(0..=4) } else { rng.u32(5..=9) };
            Some(AttrValue::List((0..length).map(|_| of_kind(rng, platform, *item)).collect()))
        }
    };
    value.unwrap_or_else(|| "".into())
}
