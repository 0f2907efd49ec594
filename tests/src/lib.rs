//! What the tests share. The pages under `docs/` are compiled and run as its doctests.

pub mod callgrind;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tiling_core::op::{AttrValue, Operator, Registry};
use tiling_core::{Call, Result, Tensor, TensorDesc, op_args};
use tiling_ops as _;

/// Arguments whose strategy is in another crate.
#[op_args(Elsewhere)]
pub struct Elsewhere<'a> {
    /// Required.
    #[input]
    pub x: Tensor<'a>,
    /// Optional.
    #[input]
    pub bias: Option<Tensor<'a>>,
}

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the crate is in the workspace")
}

/// The committed sample of the conformance cases.
pub fn sample_dir() -> PathBuf {
    root().join("tests/cases")
}

/// The full conformance data, which only ignored tests use.
pub fn conformance_dir() -> PathBuf {
    std::env::var_os("TILING_CONFORMANCE")
        .expect("set TILING_CONFORMANCE to the data's folder")
        .into()
}

/// The lines of `dir/name.jsonl`.
pub fn jsonl(dir: &Path, name: &str) -> Vec<Value> {
    let path = dir.join(format!("{name}.jsonl"));
    let text = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    text.lines().map(|line| serde_json::from_str(line).expect("a line is JSON")).collect()
}

/// Every case in the `.jsonl` files of `dir` that is for an operator that is linked in.
pub fn cases(dir: &Path) -> Vec<Value> {
    let entries = std::fs::read_dir(dir).unwrap_or_else(|error| panic!("{dir:?}: {error}"));
    let name = |entry: std::fs::DirEntry| {
        Some(entry.file_name().to_str()?.strip_suffix(".jsonl")?.to_owned())
    };
    let names = BTreeSet::from_iter(entries.flatten().filter_map(name));
    let is_ours = |case: &Value| {
        let is_linked = |op| Registry::linked().is_ok_and(|registry| registry.find(op).is_ok());
        !case["platform"].is_null() && case["op"].as_str().is_some_and(is_linked)
    };
    names.iter().flat_map(|name| jsonl(dir, name)).filter(is_ours).collect()
}

/// The names of the operators that are linked in.
pub fn operator_names() -> Vec<&'static str> {
    Registry::linked().expect("some are linked in").operators().iter().map(Operator::name).collect()
}

/// The call of a conformance case. It is read apart from the command's reader, as a check on that.
pub fn call_of(case: &Value) -> Result<Call> {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let soc = text(&case["platform"]).or(text(&case["platform"]["soc"])).expect("a platform");
    let mut call = Call::new(case["op"].as_str().expect("an operator"), &soc)?;
    let platform = &mut call.setup.platform;
    for (name, value) in [
        ("aiv_cores", &mut platform.aiv_cores),
        ("aic_cores", &mut platform.aic_cores),
        ("ub_size", &mut platform.ub_size),
    ] {
        *value = case["platform"][name].as_i64().unwrap_or(*value);
    }
    let tensor = |tensor: &Value| {
        let shape: Vec<i64> = serde_json::from_value(tensor["shape"].clone()).ok()?;
        let mut desc = TensorDesc::new(tensor["dtype"].as_str()?.parse().expect("a dtype"), shape);
        desc.strides = serde_json::from_value(tensor["stride"].clone()).expect("strides");
        if let Some(format) = tensor["format"].as_str() {
            desc.format = format.parse().expect("a format");
            desc.origin_format = desc.format;
        }
        desc.offset = tensor["offset"].as_i64().unwrap_or(0);
        Some(desc)
    };
    let operands = |side: &str| {
        case[side].as_array().into_iter().flatten().map(|it| Vec::from_iter(tensor(it))).collect()
    };
    (call.inputs, call.outputs) = (operands("inputs"), operands("outputs"));
    for (name, value) in case["attrs"].as_object().into_iter().flatten() {
        let value = (value.as_i64().map(AttrValue::Int))
            .or(value.as_f64().map(|float| AttrValue::Float(float as f32)))
            .or(value.as_bool().map(AttrValue::Bool))
            .or(text(value).map(AttrValue::Str));
        call = call.attr(name, value.expect("a number or a string"));
    }
    Ok(call)
}

/// The bytes of a hex string.
pub fn unhex(hex: &str) -> Vec<u8> {
    let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).expect("hex digits");
    (0..hex.len()).step_by(2).map(byte).collect()
}

#[cfg(doctest)]
mod docs {
    include!(concat!(env!("OUT_DIR"), "/docs.rs"));
}
