//! A call as CANN would make it, written in the form that hosts/script.h reads.

use std::fmt::{self, Display};

use serde_json::Value;
use tiling_core::op::{AttrKind, AttrValue};
use tiling_core::{DType, Family, Format, OperandDesc, Platform};
use tiling_tests::call_of;

use crate::toolkit::RELEASE;

#[derive(Clone)]
pub(crate) struct Call(String);

impl Call {
    pub(crate) fn new(op: &str, platform: &Platform) -> Self {
        let reserved = if matches!(platform.family, Family::Ascend910B | Family::Ascend910_93) {
            256
        } else {
            0
        };
        let is_kirin = matches!(platform.family, Family::Kirin9030 | Family::KirinX90);
        let reserved_ub = if is_kirin && *RELEASE < 900 { 10 << 10 } else { reserved };
        let mut call = Self(quoted(op))
            .ini("version", "SoC_version", &platform.soc)
            .ini("version", "Short_SoC_version", platform.family)
            .ini("version", "NpuArch", platform.npu_arch)
            .ini("SoCInfo", "ai_core_cnt", platform.aic_cores)
            .ini("SoCInfo", "l2_size", platform.l2_size)
            .ini("AICoreSpec", "ub_size", platform.ub_size + reserved_ub)
            .ini("AICoreSpec", "l1_size", platform.l1_size + reserved)
            .ini("AICoreSpec", "l0_a_size", platform.l0a_size)
            .ini("AICoreSpec", "l0_b_size", platform.l0b_size)
            .ini("AICoreSpec", "l0_c_size", platform.l0c_size)
            .ini("AICoreSpec", "ubblock_size", platform.ub_block_size);
        if *RELEASE >= 910 {
            call = call.ini("AICoreSpec", "padding_size", platform.padding_size);
        }
        if let Some(size) = platform.vreg_size {
            call = call.ini("AICoreSpec", "vector_reg_width", size);
        }
        if platform.aic_cores == platform.aiv_cores && !matches!(platform.npu_arch, 2201 | 3510) {
            return call.ini("SoCInfo", "core_type_list", "AICore");
        }
        call.ini("SoCInfo", "core_type_list", "CubeCore,VectorCore")
            .ini("SoCInfo", "cube_core_cnt", platform.aic_cores)
            .ini("SoCInfo", "vector_core_cnt", platform.aiv_cores)
    }

    /// The call of a conformance case. As from an `OpDef`, attrs left out have their defaults.
    pub(crate) fn of_case(case: &Value) -> Self {
        let given = call_of(case).unwrap();
        let slot = |slot: &OperandDesc| {
            Vec::from_iter(slot.iter().map(|it| Tensor {
                formats: [it.format, it.origin_format],
                view: it.strides.clone().map(|strides| (strides, it.offset)),
                ..Tensor::new(it.dtype, &it.shape)
            }))
        };
        let call = Self::new(given.operator.name(), &given.setup.platform);
        let call = given.inputs.iter().map(slot).fold(call, Self::input);
        let call = given.outputs.iter().map(slot).fold(call, Self::output);
        let attrs = given.operator.signature().attrs.iter().map_while(|param| {
            let given = given.setup.attrs.iter().find(|(name, _)| name == param.name);
            Some((param.kind, given.map(|(_, value)| value.clone()).or(param.default())?))
        });
        attrs.fold(call, |call, (kind, value)| match (kind, value) {
            (AttrKind::Float, number) => call.with("float", number),
            (_, AttrValue::Str(text)) => call.with("str", quoted(&text)),
            (_, AttrValue::Bool(flag)) => call.with("bool", u8::from(flag)),
            (_, AttrValue::List(items)) => call.with("ints", list(items)),
            (_, number) => call.with("int", number),
        })
    }

    /// Sets a key of the platform's ini file.
    pub(crate) fn ini(self, section: &str, key: &str, value: impl Display) -> Self {
        self.with("ini", format!("{section} {key} {}", quoted(&value.to_string())))
    }

    /// Adds the next input slot with these instances.
    pub(crate) fn input(self, tensors: impl IntoIterator<Item = Tensor>) -> Self {
        self.with("input", list(tensors))
    }

    pub(crate) fn output(self, tensors: impl IntoIterator<Item = Tensor>) -> Self {
        self.with("output", list(tensors))
    }

    /// Adds the next attr if `word` is a kind of attr. Any other word is a setting of the host.
    pub(crate) fn with(self, word: &str, value: impl Display) -> Self {
        Self(format!("{} {word} {value}", self.0))
    }
}

impl Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}

pub(crate) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!("{} {}", items.len(), items.join(" "))
}

#[derive(Clone)]
pub(crate) struct Tensor {
    pub(crate) dtype: i64,
    pub(crate) formats: [Format; 2],
    pub(crate) dims: Vec<i64>,
    pub(crate) origin_dims: Vec<i64>,
    pub(crate) on_host: bool,
    pub(crate) bytes: Vec<u8>,
    /// The strides and the offset.
    pub(crate) view: Option<(Vec<i64>, i64)>,
}

impl Tensor {
    pub(crate) fn new(dtype: DType, dims: &[i64]) -> Self {
        Self {
            dtype: dtype.code(),
            formats: [Format::ND; 2],
            dims: dims.into(),
            origin_dims: dims.into(),
            on_host: false,
            bytes: Vec::new(),
            view: None,
        }
    }

    pub(crate) fn constant(values: &[i64]) -> Self {
        let bytes = values.iter().flat_map(|value| value.to_ne_bytes()).collect();
        Self { on_host: true, bytes, ..Self::new(DType::I64, &[values.len() as i64]) }
    }
}

impl Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [storage, origin] = self.formats.map(Format::code);
        write!(f, "{} {storage} {origin} {} ", self.dtype, list(&self.dims))?;
        write!(f, "{} {} {}", list(&self.origin_dims), u8::from(self.on_host), list(&self.bytes))?;
        match &self.view {
            Some((strides, offset)) => write!(f, " 1 {} {offset}", list(strides)),
            None => write!(f, " 0"),
        }
    }
}
