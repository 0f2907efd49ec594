//! Keys of a case that nothing reads. Most are the user's own, and some are mistakes.

use serde_ignored::Path;

use crate::cases::callee::{Callee, Side};
use crate::cases::spelling::{folded, meant};
use crate::reply::PLAN_KEYS;

/// An object in a case.
#[derive(PartialEq)]
pub(super) struct Place {
    /// What messages call it.
    name: &'static str,
    keys: &'static [&'static str],
}

const CASE: Place = Place {
    name: "the case",
    keys: &[
        "id",
        "op",
        "op_type",
        "platform",
        "soc",
        "inputs",
        "outputs",
        "attrs",
        "compile_info",
        "extra_info",
        "plan",
        "expect",
    ],
};
const PLATFORM: Place =
    Place { name: "`platform`", keys: &["soc", "aiv_cores", "aic_cores", "ub_size"] };
const EXTRA_INFO: Place = Place {
    name: "`extra_info`",
    keys: &["deterministic", "deterministic_level", "_op_aicore_num", "_op_vectorcore_num"],
};
const TENSOR: Place = Place {
    name: "a tensor",
    keys: &[
        "shape",
        "ori_shape",
        "dtype",
        "format",
        "ori_format",
        "sub_format",
        "const_value",
        "const_value_null_desc",
        "is_null_output",
        "is_view",
        "stride",
        "offset",
    ],
};
const LISTED_ATTR: Place = Place { name: "an attr", keys: &["name", "value", "value_null_desc"] };
pub(super) const PLAN: Place = Place { name: "`plan`", keys: PLAN_KEYS };

/// The warning for a key that serde passed over, if it deserves one.
pub(super) fn warning(path: &Path<'_>) -> Option<String> {
    let Path::Map { parent, key } = path else { return None };
    let place = match owner(parent) {
        None => &CASE,
        Some("platform" | "soc") => &PLATFORM,
        Some("inputs" | "outputs") => &TENSOR,
        Some("extra_info") => &EXTRA_INFO,
        Some(_) => &LISTED_ATTR,
    };
    place.warning(key)
}

/// The key at `path`, if it is one of the case itself.
pub(super) fn of_case(path: &Path<'_>) -> Option<String> {
    match path {
        Path::Map { parent: Path::Root, key } => Some(key.clone()),
        _ => None,
    }
}

/// The warning for a key of the case that is the name of one of its operator's arguments.
pub(super) fn argument_warning(key: &str, callee: Callee<'_>) -> Option<String> {
    let homes = [
        ("attrs", callee.attrs().any(|name| name == key)),
        ("inputs", callee.tensors(Side::Inputs).any(|name| name == key)),
        ("outputs", callee.tensors(Side::Outputs).any(|name| name == key)),
    ];
    let (home, _) = homes.into_iter().find(|&(_, has_it)| has_it)?;
    Some(format!("the key {key:?} of the case is not read; it belongs in `{home}`"))
}

/// The key of the object, or of the array of objects, at `path`.
fn owner<'a>(path: &'a Path<'_>) -> Option<&'a str> {
    match path {
        Path::Root => None,
        Path::Map { key, .. } => Some(key),
        Path::Seq { parent, .. }
        | Path::Some { parent }
        | Path::NewtypeStruct { parent }
        | Path::NewtypeVariant { parent } => owner(parent),
    }
}

impl Place {
    pub(super) fn warning(&self, key: &str) -> Option<String> {
        if self.keys.contains(&key) {
            return None;
        }
        let is_in = |keys: &[&str]| keys.iter().any(|known| folded(known) == folded(key));
        let advice = if let Some(known) = meant(key, self.keys.iter().copied()) {
            format!("did you mean `{known}`?")
        } else if is_in(PLAN.keys) {
            "a plan to verify goes under `plan`, and an answer to check under `expect`".to_owned()
        } else if is_in(&["plan", "expect"]) {
            "it belongs beside `op`".to_owned()
        } else if let Some(home) = [PLATFORM, EXTRA_INFO].iter().find(|place| is_in(place.keys)) {
            format!("it belongs in {}", home.name)
        } else if *self == PLATFORM {
            format!("it takes only {}", self.keys.join(", "))
        } else {
            return None;
        };
        Some(format!("the key {key:?} of {} is not read; {advice}", self.name))
    }
}
