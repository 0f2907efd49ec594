//! Forms of value that recur in a JSON case.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// A string that is borrowed unless it has escapes, also inside an `Option`.
#[derive(Deserialize)]
pub(super) struct Text<'a>(#[serde(borrow)] pub(super) Cow<'a, str>);

/// `null`, one object, or an array of objects. As in CANN, a `null` in the array is passed over.
pub(super) enum Several<T> {
    Null,
    One(T),
    Array(Vec<T>),
}

impl<T> Several<T> {
    pub(super) fn into_vec(self) -> Vec<T> {
        match self {
            Self::Null => Vec::new(),
            Self::One(one) => vec![one],
            Self::Array(all) => all,
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Several<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Any<T> {
            type Value = Several<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object, an array of objects or null")
            }

            fn visit_unit<E>(self) -> Result<Several<T>, E> {
                Ok(Several::Null)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Several<T>, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(Several::One)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Several<T>, A::Error> {
                let items = Vec::<Option<T>>::deserialize(SeqAccessDeserializer::new(seq))?;
                Ok(Several::Array(items.into_iter().flatten().collect()))
            }
        }
        deserializer.deserialize_any(Any(PhantomData))
    }
}

/// CANN writes a float that is not finite as `null`, and its name at the same place in `names`.
pub(super) fn without_nulls(value: Value, names: &Value) -> Value {
    match value {
        Value::Null if names.is_array() => names[0].clone(),
        Value::Null => names.clone(),
        Value::Array(items) => items
            .into_iter()
            .enumerate()
            .map(|(at, item)| without_nulls(item, &names[at]))
            .collect(),
        value => value,
    }
}
