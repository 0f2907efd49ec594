//! What an operator declares: its inputs, outputs and attrs, in CANN's index order.

use std::cmp::Ordering;
use std::ops::{Bound, RangeInclusive};

use super::frame::Outputs;
use super::infer::Rules;
use super::matches::Config;
use super::setup::Preparation;
use super::{AttrKind, AttrValue, Combinations, Setup};
use crate::lookup::{nearest, unknown};
use crate::text::choices;
use crate::{DTypeSet, Error, Format, Result};

/// An operator's declaration.
#[derive(Debug)]
#[non_exhaustive]
pub struct Signature {
    /// The operator type: `GeluQuant`.
    pub name: &'static str,
    /// The doc comment.
    pub doc: &'static str,
    /// The inputs.
    pub inputs: &'static [TensorParam],
    /// The outputs.
    pub outputs: &'static [TensorParam],
    /// The attrs.
    pub attrs: &'static [AttrParam],
    /// The tables that tie the dtypes of tensors together, or to SoCs.
    pub combinations: &'static [Combinations],
    /// The cores that its kernels may use.
    pub cores: Cores,
    /// The path of the module that declares it.
    pub(crate) module: &'static str,
    /// The columns of the `OpDef` that it `matches`.
    pub(crate) defined: &'static [Config],
    pub(crate) compile_info_checks: &'static [fn(&Setup) -> Result<()>],
    pub(crate) prepare_outputs: fn(&mut Preparation<'_>) -> Result<Outputs>,
}

/// The cores that an operator's kernels may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cores {
    /// Cube cores and vector cores.
    #[default]
    Mixed,
    /// Only vector cores. The tiling sees a platform whose `aic_cores` is 0.
    Vector,
}

/// The operator that stands in for every type without a tiling of its own.
pub(crate) const DEFAULT_IMPL: &str = "DefaultImpl";

impl Signature {
    /// The stand-in cannot know its callers' arguments, so it ignores those it does not declare.
    pub(crate) fn takes_anything(&self) -> bool {
        self.name == DEFAULT_IMPL
    }

    /// The inputs, and then the outputs.
    pub(crate) fn tensors(&self) -> impl Iterator<Item = &'static TensorParam> + use<> {
        self.inputs.iter().chain(self.outputs)
    }

    /// The tensor at this position of [`tensors`](Self::tensors).
    pub(super) const fn tensor_at(&self, position: usize) -> &'static TensorParam {
        match position.checked_sub(self.inputs.len()) {
            Some(index) => &self.outputs[index],
            None => &self.inputs[position],
        }
    }

    /// The input or output of this name.
    pub(crate) fn tensor(&self, name: &str) -> Option<&'static TensorParam> {
        self.tensors().find(|param| param.name == name)
    }

    /// Whether a tiling takes `#[compile_info]`.
    pub fn reads_compile_info(&self) -> bool {
        !self.compile_info_checks.is_empty()
    }

    /// Every attr by position, checked, with defaults filled in.
    pub(crate) fn resolve_attrs(&self, given: &[(String, AttrValue)]) -> Result<Vec<AttrValue>> {
        let declared = |name: &str| self.attrs.iter().any(|param| param.name == name);
        if let Some((name, _)) = given.iter().find(|(name, _)| !declared(name))
            && !self.takes_anything()
        {
            return Err(self.unknown_name(name));
        }
        let resolve = |param: &AttrParam| {
            let mut given = given.iter().filter(|(name, _)| name == param.name);
            match (given.next(), given.next()) {
                (first, None) => param.resolve(first.map(|(_, value)| value)),
                _ => Err(Error::refused(&[param.name], "is given twice")),
            }
        };
        self.attrs.iter().map(resolve).collect()
    }

    /// A tiling blames arguments by their Rust names, which its callers do not know.
    pub(crate) fn with_c_names(&self, error: Error) -> Error {
        let tensors = self.tensors().map(|param| (param.rust_name, param.name));
        let all =
            Vec::from_iter(tensors.chain(self.attrs.iter().map(|it| (it.rust_name, it.name))));
        let culprits = error.culprits().to_vec();
        let renamed = culprits.iter().map(|culprit| {
            all.iter().find(|(rust_name, _)| rust_name == culprit).map_or(&**culprit, |it| it.1)
        });
        error.blame(&Vec::from_iter(renamed))
    }

    /// The error for a name that is no input, output or attr.
    pub fn unknown_name(&self, name: &str) -> Error {
        let tensors = self.tensors().map(|param| param.name);
        let known = tensors.chain(self.attrs.iter().map(|param| param.name));
        Error::refused(&[name], unknown(&format!("argument of {}", self.name), name, known))
    }
}

/// How many tensors an input or output has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// One.
    Required,
    /// None or one.
    Optional,
    /// Any number.
    Dynamic,
}

/// A declared input or output.
#[derive(Debug)]
#[non_exhaustive]
pub struct TensorParam {
    /// The name in CANN, and so in calls and refusals.
    pub name: &'static str,
    /// The name of the parameter or field, less a leading underscore.
    pub rust_name: &'static str,
    /// The doc comment.
    pub doc: &'static str,
    /// How many tensors it has.
    pub arity: Arity,
    /// Whether the tiling reads its values.
    pub value_dependent: bool,
    /// Whether it may be a view with strides.
    pub takes_views: bool,
    /// For an output that is written in place of an input, the name of that input.
    pub in_place: Option<&'static str>,
    /// The ranks allowed.
    pub ranks: RangeInclusive<usize>,
    /// The storage formats allowed; empty if any is.
    pub formats: &'static [Format],
    /// Whether it must have an element.
    pub nonempty: bool,
    /// The source text of `shape = ...`.
    pub shape_rule: Option<&'static str>,
    /// The source text of a `dtype = ...` that depends on other arguments.
    pub dtype_rule: Option<&'static str>,
    /// The source text of `written = ...`.
    pub written_rule: Option<&'static str>,
    /// The source text of `read = ...`.
    pub read_rule: Option<&'static str>,
    pub(crate) dtypes: fn() -> Option<DTypeSet>,
    pub(super) rules: Rules,
}

impl TensorParam {
    /// The name in an `OpDef`, which marks an output as in place by giving it its input's name.
    pub const fn def_name(&self) -> &'static str {
        match self.in_place {
            Some(input) => input,
            None => self.name,
        }
    }

    /// The dtypes allowed, if they are declared and the same for every call.
    pub fn dtypes(&self) -> Option<DTypeSet> {
        (self.dtypes)()
    }
}

/// A declared attr.
#[derive(Debug)]
#[non_exhaustive]
pub struct AttrParam {
    /// The name in CANN, and so in calls and refusals.
    pub name: &'static str,
    /// The name of the parameter or field, less a leading underscore.
    pub rust_name: &'static str,
    /// The doc comment.
    pub doc: &'static str,
    /// The type.
    pub kind: AttrKind,
    pub(crate) default: fn() -> Option<AttrValue>,
    pub(crate) domain: fn() -> AttrDomain,
    pub(crate) examples: fn() -> Vec<AttrValue>,
}

/// The values that an attr may have, within its type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AttrDomain {
    /// All.
    Any,
    /// These.
    OneOf(Vec<AttrValue>),
    /// The numbers between these bounds, which NaN is not.
    Range(Bound<AttrValue>, Bound<AttrValue>),
}

fn compare(a: &AttrValue, b: &AttrValue) -> Option<Ordering> {
    match (a, b) {
        (AttrValue::Int(a), AttrValue::Int(b)) => a.partial_cmp(b),
        (AttrValue::Float(a), AttrValue::Float(b)) => a.partial_cmp(b),
        _ => (a == b).then_some(Ordering::Equal),
    }
}

impl AttrDomain {
    pub(crate) fn contains(&self, value: &AttrValue) -> bool {
        let within = |bound: &Bound<AttrValue>, side| match bound {
            Bound::Unbounded => true,
            Bound::Excluded(limit) => compare(value, limit) == Some(side),
            Bound::Included(limit) => compare(value, limit).is_some_and(|it| it != side.reverse()),
        };
        match self {
            Self::Any => true,
            Self::OneOf(all) => all.iter().any(|one| compare(value, one) == Some(Ordering::Equal)),
            Self::Range(low, high) => {
                within(low, Ordering::Greater) && within(high, Ordering::Less)
            }
        }
    }
}

impl AttrParam {
    /// The value when a call gives none. Without one, the attr is required.
    pub fn default(&self) -> Option<AttrValue> {
        (self.default)()
    }

    /// The values allowed.
    pub fn domain(&self) -> AttrDomain {
        (self.domain)()
    }

    /// The type and the values allowed, in words.
    pub fn allowed(&self) -> String {
        let limit = |bound, closed, open| match bound {
            Bound::Included(limit) => Some(format!("{closed} {limit}")),
            Bound::Excluded(limit) => Some(format!("{open} {limit}")),
            Bound::Unbounded => None,
        };
        match self.domain() {
            AttrDomain::Any => self.kind.to_string(),
            AttrDomain::OneOf(all) => choices(all.iter().map(|one| self.kind.show(one))),
            AttrDomain::Range(low, high) => {
                let limits = [limit(low, "at least", "above"), limit(high, "at most", "below")];
                let limits: Vec<String> = limits.into_iter().flatten().collect();
                format!("{} that is {}", self.kind, limits.join(" and "))
            }
        }
    }

    /// What the tiling gets when a call gives `value`, or none.
    pub(crate) fn resolve(&self, value: Option<&AttrValue>) -> Result<AttrValue> {
        let fault = |state: String, hint: String| {
            let message = format!("is {state}, but must be {}{hint}", self.allowed());
            Error::refused(&[self.name], message)
        };
        let default;
        let value = match value {
            Some(value) => value,
            None => {
                default = self.default().ok_or_else(|| fault("missing".into(), String::new()))?;
                &default
            }
        };
        let allowed = self.kind.coerce(value).filter(|value| self.domain().contains(value));
        allowed.ok_or_else(|| fault(self.kind.show(value), self.hint(value).unwrap_or_default()))
    }

    fn hint(&self, value: &AttrValue) -> Option<String> {
        let (AttrKind::Enum(layout), AttrValue::Str(typed)) = (self.kind, value) else {
            return None;
        };
        let name = nearest(typed, layout.variants.iter().map(|variant| variant.name))?;
        (name != typed).then(|| format!("; did you mean {name:?}?"))
    }
}
