//! One case in JSON. Its tensors and attrs may also have the form of CANN's `do_op_tiling`.

mod attrs;
mod forms;
mod stray;
mod tensors;

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;
use tiling_core::op::Setup;
use tiling_core::{Error, Platform, Result};

use super::callee::{Called, Side};
use super::{Case, Context};
use crate::platform::overridden;
use attrs::JsonAttrs;
use forms::{Several, Text};
use tensors::{JsonOperand, operands};

#[derive(Deserialize)]
#[serde(expecting = "a case", bound = "'de: 'a")]
struct JsonCase<'a> {
    id: Option<Value>,
    #[serde(alias = "op_type")]
    op: Text<'a>,
    #[serde(alias = "soc")]
    platform: Option<JsonPlatform<'a>>,
    inputs: Option<Vec<JsonOperand>>,
    outputs: Option<Vec<JsonOperand>>,
    attrs: Option<JsonAttrs>,
    compile_info: Option<&'a RawValue>,
    extra_info: Option<Several<Box<ExtraInfo>>>,
    plan: Option<&'a RawValue>,
    expect: Option<&'a RawValue>,
}

/// Reads the case that is all of `text`. With an error come the warnings so far, which may explain it.
pub(super) fn case<'a>(
    text: &'a str,
    position: u64,
    context: &Context,
) -> Result<Case<'a>, (serde_json::Error, Vec<String>)> {
    let (mut json, mut warnings) = (serde_json::Deserializer::from_str(text), Vec::new());
    let mut own_keys = Vec::new();
    let read = serde_ignored::deserialize(&mut json, |key| match stray::warning(&key) {
        Some(warning) => warnings.push(warning),
        None => own_keys.extend(stray::of_case(&key)),
    });
    let mut case: JsonCase<'a> = match read.and_then(|case| json.end().map(|()| case)) {
        Ok(case) => case,
        Err(error) => return Err((error, warnings)),
    };
    let (id, plan, expect) = (case.id.take().unwrap_or(position.into()), case.plan, case.expect);
    let keys = |plan: &RawValue| serde_json::from_str::<BTreeMap<String, IgnoredAny>>(plan.get());
    let plan_keys = plan.and_then(|plan| keys(plan).ok()).unwrap_or_default();
    warnings.extend(plan_keys.keys().filter_map(|key| stray::PLAN.warning(key)));
    let called = case.call(context, &own_keys, &mut warnings);
    Ok(Case { plan, expect, ..Case::new(id, called, warnings) })
}

impl JsonCase<'_> {
    fn call(
        self,
        context: &Context,
        own_keys: &[String],
        warnings: &mut Vec<String>,
    ) -> Result<Called> {
        let platform = || self.platform.unwrap_or_default().resolve(context);
        let (callee, mut setup) = context.callee(&self.op.0, platform, warnings)?;
        warnings.extend(own_keys.iter().filter_map(|key| stray::argument_warning(key, callee)));
        if let Some(attrs) = self.attrs {
            setup.attrs = attrs.resolve(callee, warnings)?;
        }
        if let Some(json) = self.compile_info.map(RawValue::get) {
            setup.compile_info = serde_json::from_str(json).unwrap_or_else(|_| json.to_owned());
        }
        for extra_info in self.extra_info.map(Several::into_vec).unwrap_or_default() {
            extra_info.apply(&mut setup)?;
        }
        let inputs = operands(callee, Side::Inputs, self.inputs.unwrap_or_default())?;
        let outputs = operands(callee, Side::Outputs, self.outputs.unwrap_or_default())?;
        callee.call(setup, inputs, outputs)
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
        if let Some(flag) = number("deterministic", self.deterministic, 1)? {
            setup.determinism.enabled = flag == 1;
        }
        if let Some(level) = number("deterministic_level", self.deterministic_level, 3)? {
            setup.determinism.level = level as u8;
        }
        let aiv_cores = number("_op_vectorcore_num", self.aiv_cores, u16::MAX)?;
        let aic_cores = number("_op_aicore_num", self.aic_cores, u16::MAX)?;
        setup.platform = overridden(setup.platform.clone(), aiv_cores, aic_cores, None);
        Ok(())
    }
}
