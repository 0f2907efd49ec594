//! The attrs of a JSON case: an object by name, or `do_op_tiling`'s list by position.

use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use tiling_core::op::AttrValue;
use tiling_core::{Error, Result};

use super::forms::without_nulls;
use crate::cases::callee::Callee;
use crate::literal::Literal;

pub(super) enum JsonAttrs {
    /// Not a map, which would drop one of two values for a name unnoticed.
    ByName(Vec<(String, Value)>),
    ByPosition(Vec<ListedAttr>),
}

/// Its `dtype` is not read, since the operator's declaration checks the value.
#[derive(Deserialize)]
#[serde(expecting = "an attr with `name` and `value`")]
pub(super) struct ListedAttr {
    name: Option<String>,
    value: Value,
    #[serde(default)]
    value_null_desc: Value,
}

impl JsonAttrs {
    /// An attr that is `null` is left out, and so takes its default.
    pub(super) fn resolve(
        self,
        callee: Callee<'_>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<(String, AttrValue)>> {
        let named = match self {
            Self::ByName(mut named) => {
                named.retain(|(name, _)| !is_private(name, callee, warnings));
                named
            }
            Self::ByPosition(listed) => by_name(listed, callee, warnings)?,
        };
        let mut attrs = Vec::with_capacity(named.len());
        for (name, value) in named.into_iter().filter(|(_, value)| !value.is_null()) {
            let value = attr_value(value).map_err(|error| error.blame(&[&name]))?;
            attrs.push((name, value));
        }
        Ok(attrs)
    }
}

fn attr_value(value: Value) -> Result<AttrValue> {
    match value.as_i64() {
        Some(int) => Ok(int.into()),
        None => match value {
            Value::String(text) => Ok(text.into()),
            value => Literal::from(value).to_attr(),
        },
    }
}

/// CANN's compiler adds attrs of its own to a call. A Rust tiling reads only those that it declares.
fn is_private(name: &str, callee: Callee<'_>, warnings: &mut Vec<String>) -> bool {
    let private = name.starts_with('_') && callee.attrs().all(|attr| attr != name);
    warnings.extend(private.then(|| format!("the private attr {name:?} is not read")));
    private
}

fn by_name(
    listed: Vec<ListedAttr>,
    callee: Callee<'_>,
    warnings: &mut Vec<String>,
) -> Result<Vec<(String, Value)>> {
    // These size the caller's buffer, and no tiling reads them.
    let for_the_host = |attr: &ListedAttr| {
        matches!(attr.name.as_deref(), Some("op_para_size" | "ascendc_op_para_size"))
    };
    let (operator, mut named) = (callee.name(), Vec::new());
    for attr in listed.into_iter().filter(|attr| !for_the_host(attr)) {
        let position = named.len() + 1;
        let is_declared = |name: &str| callee.attrs().any(|attr| attr == name);
        let name = match (callee.attrs().nth(named.len()), attr.name) {
            (_, Some(name)) if is_private(&name, callee, warnings) => continue,
            (Some(param), Some(name)) if name != param && is_declared(&name) => {
                let message = format!(
                    "attrs in a list are read by position, and attr {position} of {operator} is `{param}`, not `{name}`"
                );
                return Err(Error::refused(&[&name, param], message));
            }
            (Some(param), _) => param.to_owned(),
            (None, Some(name)) if !is_declared(&name) => {
                warnings.push(format!(
                    "the attr {name:?} follows those of {operator}, so it counts as private and is not read"
                ));
                continue;
            }
            (None, name) => name.unwrap_or_else(|| format!("attr {position}")),
        };
        named.push((name, without_nulls(attr.value, &attr.value_null_desc)));
    }
    Ok(named)
}

impl<'de> Deserialize<'de> for JsonAttrs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ObjectOrList;
        impl<'de> Visitor<'de> for ObjectOrList {
            type Value = JsonAttrs;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object or an array of attrs")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<JsonAttrs, A::Error> {
                let entries = std::iter::from_fn(|| map.next_entry().transpose());
                entries.collect::<Result<_, _>>().map(JsonAttrs::ByName)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<JsonAttrs, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(seq)).map(JsonAttrs::ByPosition)
            }
        }
        deserializer.deserialize_any(ObjectOrList)
    }
}
