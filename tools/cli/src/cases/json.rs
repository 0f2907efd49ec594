//! One case in JSON. Its tensors and attrs may also have the form of CANN's `do_op_tiling`.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;
use tiling_core::op::Setup;
use tiling_core::{Call, Error, Format, OperandDesc, Platform, Result, TensorDesc};

use super::attrs::JsonAttrs;
use super::{Case, Context, Side};
use crate::literal::Literal;
use crate::platform::overridden;

/// A string that is borrowed unless it has escapes, also inside an `Option`.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Deserialize)]
#[serde(expecting = "a case", bound = "'de: 'a")]
pub(super) struct JsonCase<'a> {
    id: Option<Value>,
    #[serde(alias = "op_type")]
    op: Text<'a>,
    #[serde(alias = "soc")]
    platform: Option<JsonPlatform<'a>>,
    inputs: Option<Vec<Several<JsonTensor<'a>>>>,
    outputs: Option<Vec<Several<JsonTensor<'a>>>>,
    attrs: Option<JsonAttrs>,
    compile_info: Option<&'a RawValue>,
    extra_info: Option<Box<ExtraInfo>>,
    plan: Option<&'a RawValue>,
}

impl<'a> JsonCase<'a> {
    pub(super) fn resolve(mut self, position: u64, context: &Context) -> Case<'a> {
        let id = self.id.take().unwrap_or(position.into());
        Case { id, plan: self.plan, call: self.call(context) }
    }

    fn call(self, context: &Context) -> Result<Call> {
        let operator = context.registry.find(&self.op.0)?;
        let mut setup = Setup::new(self.platform.unwrap_or_default().resolve(context)?);
        if let Some(attrs) = self.attrs {
            setup.attrs = attrs.resolve(operator.signature())?;
        }
        if let Some(json) = self.compile_info.map(RawValue::get) {
            setup.compile_info = serde_json::from_str(json).unwrap_or_else(|_| json.to_owned());
        }
        if let Some(extra_info) = self.extra_info {
            extra_info.apply(&mut setup)?;
        }
        let [inputs, outputs] = Side::both(operator.signature());
        let mut call = Call::of(operator, setup);
        call.inputs = operands(inputs, self.inputs.unwrap_or_default())?;
        call.outputs = operands(outputs, self.outputs.unwrap_or_default())?;
        Ok(call)
    }
}

/// Loops, since `collect` would reuse each vector by shrinking it, which costs more than a new one.
fn operands(side: Side, slots: Vec<Several<JsonTensor<'_>>>) -> Result<Vec<OperandDesc>> {
    let mut operands = Vec::with_capacity(slots.len());
    for (index, slot) in slots.into_iter().enumerate() {
        let mut tensors = Vec::with_capacity(slot.0.len());
        for tensor in slot.0.into_iter().filter(|tensor| !tensor.is_null_output) {
            tensors.push(tensor.resolve().map_err(|error| side.blame(index, error))?);
        }
        operands.push(tensors);
    }
    Ok(operands)
}

#[derive(Deserialize)]
#[serde(expecting = "a tensor", bound = "'de: 'a")]
struct JsonTensor<'a> {
    shape: Option<Vec<i64>>,
    ori_shape: Option<Vec<i64>>,
    dtype: Option<Text<'a>>,
    format: Option<Text<'a>>,
    ori_format: Option<Text<'a>>,
    #[serde(default)]
    sub_format: u16,
    const_value: Option<Box<Value>>,
    const_value_null_desc: Option<Box<Value>>,
    #[serde(default)]
    is_null_output: bool,
}

impl JsonTensor<'_> {
    fn resolve(self) -> Result<TensorDesc> {
        let missing = |key| Error::refused(&[], format_args!("has no `{key}`"));
        let dtype = self.dtype.ok_or_else(|| missing("dtype"))?.0.parse()?;
        let shape =
            self.shape.or_else(|| self.ori_shape.clone()).ok_or_else(|| missing("shape"))?;
        let format = self.format.map_or(Ok(Format::ND), |name| name.0.parse())?;
        let mut tensor = TensorDesc::new(dtype, shape);
        tensor.origin_shape = self.ori_shape.filter(|origin| *origin != tensor.shape);
        tensor.format = format.with_sub_format(self.sub_format);
        tensor.origin_format = self.ori_format.map_or(Ok(format), |name| name.0.parse())?;
        match self.const_value {
            Some(values) => {
                let nulls = self.const_value_null_desc.unwrap_or_default();
                Literal::from(without_nulls(*values, &nulls)).fill(tensor)
            }
            None => Ok(tensor),
        }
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

#[derive(Default, Deserialize)]
#[serde(remote = "Self", bound = "'de: 'a")]
struct JsonPlatform<'a> {
    soc: Option<Text<'a>>,
    aiv_cores: Option<i64>,
    aic_cores: Option<i64>,
    ub_size: Option<i64>,
}

impl JsonPlatform<'_> {
    fn resolve(self, context: &Context) -> Result<Platform> {
        let platform = match self.soc {
            Some(soc) => Platform::named(&soc.0)?,
            None => context.default_platform()?,
        };
        Ok(overridden(platform, self.aiv_cores, self.aic_cores, self.ub_size))
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for JsonPlatform<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NameOrObject;
        impl<'de> Visitor<'de> for NameOrObject {
            type Value = JsonPlatform<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a SoC's name, or an object with `soc`")
            }

            fn visit_borrowed_str<E>(self, soc: &'de str) -> Result<Self::Value, E> {
                Ok(JsonPlatform { soc: Some(Text(soc.into())), ..Default::default() })
            }

            fn visit_str<E>(self, soc: &str) -> Result<Self::Value, E> {
                Ok(JsonPlatform { soc: Some(Text(soc.to_owned().into())), ..Default::default() })
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                JsonPlatform::deserialize(MapAccessDeserializer::new(map))
            }
        }
        deserializer.deserialize_any(NameOrObject)
    }
}

/// The node's own settings. CANN writes some numbers as strings.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct ExtraInfo {
    deterministic: Option<Value>,
    deterministic_level: Option<Value>,
    #[serde(rename = "_op_aicore_num")]
    aic_cores: Option<Value>,
    #[serde(rename = "_op_vectorcore_num")]
    aiv_cores: Option<Value>,
}

impl ExtraInfo {
    fn apply(self, setup: &mut Setup) -> Result<()> {
        let number = |key: &str, value: Option<Value>, max: u16| {
            let Some(value) = value else { return Ok(None) };
            let number = (value.as_u64().or(value.as_bool().map(u64::from)))
                .or_else(|| value.as_str()?.parse().ok());
            let fault =
                || Error::refused(&[key], format_args!("is {value}, but must be from 0 to {max}"));
            number.filter(|&it| it <= max.into()).map(|it| Some(it as i64)).ok_or_else(fault)
        };
        setup.determinism.enabled = number("deterministic", self.deterministic, 1)? == Some(1);
        setup.determinism.level =
            number("deterministic_level", self.deterministic_level, 3)?.unwrap_or(0) as u8;
        let aiv_cores = number("_op_vectorcore_num", self.aiv_cores, u16::MAX)?;
        let aic_cores = number("_op_aicore_num", self.aic_cores, u16::MAX)?;
        setup.platform = overridden(setup.platform.clone(), aiv_cores, aic_cores, None);
        Ok(())
    }
}

/// `null`, one object, or an array of objects.
pub(super) struct Several<T>(pub(super) Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Several<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Any<T> {
            type Value = Vec<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object, an array of objects or null")
            }

            fn visit_unit<E>(self) -> Result<Vec<T>, E> {
                Ok(Vec::new())
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Vec<T>, A::Error> {
                Ok(vec![T::deserialize(MapAccessDeserializer::new(map))?])
            }

            fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Vec<T>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(seq))
            }
        }
        deserializer.deserialize_any(Any(PhantomData)).map(Self)
    }
}
