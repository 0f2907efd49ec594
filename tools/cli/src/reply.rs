//! Lines of JSON, and the plans, refusals and fields in them.

use std::fmt::Display;
use std::io::{self, Write};

use serde::{Deserialize, Serialize, Serializer};
use tiling_core::layout::{Record, Value};
use tiling_core::op::Launch;

/// Writes `value` as one line, with bytes as hex.
pub(crate) fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, HexBytes))?;
    out.write_all(b"\n")
}

/// Hex digits are most of a reply. As a string they would be allocated, and searched for escapes.
struct HexBytes;

impl serde_json::ser::Formatter for HexBytes {
    fn write_byte_array<W: Write + ?Sized>(&mut self, out: &mut W, bytes: &[u8]) -> io::Result<()> {
        out.write_all(b"\"")?;
        let mut buffer = [0; 256];
        for chunk in bytes.chunks(buffer.len() / 2) {
            let digits = &mut buffer[..2 * chunk.len()];
            hex::encode_to_slice(chunk, digits).map_err(io::Error::other)?;
            out.write_all(digits)?;
        }
        out.write_all(b"\"")
    }
}

/// The answer to one call.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Answer<'a> {
    Plan {
        tiling_key: u64,
        block_dim: u32,
        workspaces: &'a [u64],
        #[serde(serialize_with = "as_bytes")]
        tiling_data: &'a [u8],
        #[serde(flatten)]
        options: LaunchOptions,
    },
    Refusal {
        error: Refusal<'a>,
    },
}

#[derive(Serialize)]
pub(crate) struct Refusal<'a> {
    culprits: &'a [String],
    #[serde(serialize_with = "as_text")]
    message: &'a tiling_core::Error,
}

impl<'a> Answer<'a> {
    pub(crate) fn plan(launch: &'a Launch, data: &'a [u8]) -> Self {
        Self::Plan {
            tiling_key: launch.tiling_key,
            block_dim: launch.block_dim,
            workspaces: launch.workspaces(),
            tiling_data: data,
            options: launch.into(),
        }
    }

    pub(crate) fn refusal(error: &'a tiling_core::Error) -> Self {
        Self::Refusal { error: Refusal { culprits: error.culprits(), message: error } }
    }
}

fn as_bytes<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

pub(crate) fn as_text<S: Serializer>(
    value: &impl Display,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

/// An option's default, or zeros if the graph engine has none.
macro_rules! or_zero {
    ($ty:ty) => {
        <$ty>::default()
    };
    ($ty:ty, $default:expr) => {
        $default
    };
}

macro_rules! launch_options {
    ($($(#[$doc:meta])* $name:ident: $ty:ty $(= $default:expr)?,)*) => {
        /// The keys of a plan in JSON.
        pub(crate) const PLAN_KEYS: &[&str] =
            &["tiling_key", "block_dim", "workspaces", "tiling_data", $(stringify!($name),)*];

        /// The results that a tiling may leave to the host. Only those that it set are shown.
        #[derive(Deserialize, Serialize)]
        pub(crate) struct LaunchOptions {
            $(#[serde(skip_serializing_if = "Option::is_none")] $name: Option<$ty>,)*
        }

        impl From<&Launch> for LaunchOptions {
            fn from(launch: &Launch) -> Self {
                Self { $($name: launch.$name,)* }
            }
        }

        impl LaunchOptions {
            pub(crate) fn apply(self, launch: &mut Launch) {
                $(launch.$name = self.$name;)*
            }

            pub(crate) fn without_defaults(self) -> Self {
                Self { $($name: self.$name.filter(|value| *value != or_zero!($ty $(, $default)?)),)* }
            }

            /// The name of each, with its value or else the graph engine's default.
            pub(crate) fn or_defaults(&self) -> Vec<(&'static str, serde_json::Value)> {
                vec![$((
                    stringify!($name),
                    self.$name.unwrap_or(or_zero!($ty $(, $default)?)).into(),
                ),)*]
            }

            /// The name and value of each that is set.
            pub(crate) fn texts(&self) -> impl Iterator<Item = (&'static str, String)> {
                let all = [$(self.$name.map(|value| (stringify!($name), format!("{value:?}"))),)*];
                all.into_iter().flatten()
            }
        }
    };
}

tiling_core::__with_launch_options!(launch_options);

/// A struct's fields as an object, by C name and in order.
pub(crate) struct Fields<'a>(pub(crate) Record<'a>);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.fields().map(|(field, value)| (field.name, Field(value))))
    }
}

struct Field<'a>(Value<'a>);

impl Serialize for Field<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Int(int) | Value::Invalid(int) => int.serialize(serializer),
            Value::F32(float) if float.is_finite() => float.serialize(serializer),
            Value::F64(float) if float.is_finite() => float.serialize(serializer),
            Value::Bool(flag) => flag.serialize(serializer),
            Value::Enum(variant) => variant.value.serialize(serializer),
            Value::Array(array) => serializer.collect_seq(array.iter().map(Field)),
            Value::Struct(record) => Fields(record).serialize(serializer),
            // JSON has no number for "NaN" or "inf".
            other => serializer.collect_str(&other),
        }
    }
}
