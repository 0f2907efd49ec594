//! A call as the arguments of `tiling plan` that repeat it.

use std::fmt;

use super::{AttrKind, AttrValue, Call};
use crate::{DType, Format, Platform, TensorDesc};

impl Call {
    /// As `Display`. If the SoC is from an `ini` file, that is its path and the SoC as read.
    pub(crate) fn arguments<'a>(
        &'a self,
        ini: Option<(&'a str, &'a Platform)>,
    ) -> impl fmt::Display {
        Arguments(self, ini)
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.arguments(None).fmt(f)
    }
}

struct Arguments<'a>(&'a Call, Option<(&'a str, &'a Platform)>);

impl fmt::Display for Arguments<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(call, ini) = *self;
        let (signature, platform) = (call.operator.signature(), &call.setup.platform);
        let (flag, name, stock) = match ini {
            Some((path, read)) => ("ini", path, Some(read.clone())),
            None => ("soc", &*platform.soc, Platform::named(&platform.soc).ok()),
        };
        write!(f, "{} --{flag} {}", signature.name, Word(name))?;
        let sizes = |it: &Platform| [it.aiv_cores, it.aic_cores, it.ub_size];
        for (index, flag) in ["aiv-cores", "aic-cores", "ub-size"].into_iter().enumerate() {
            let value = sizes(platform)[index];
            if stock.as_ref().is_none_or(|stock| sizes(stock)[index] != value) {
                write!(f, " --{flag} {value}")?;
            }
        }
        if call.setup.determinism.enabled {
            f.write_str(" --deterministic")?;
        }
        if !call.setup.compile_info.is_empty() {
            write!(f, " --compile-info {}", Word(&call.setup.compile_info))?;
        }
        let inputs = signature.inputs.iter().zip(&call.inputs);
        for (param, tensors) in inputs.chain(signature.outputs.iter().zip(&call.outputs)) {
            for tensor in tensors {
                write!(f, " {}={}", param.name, tensor_argument(tensor))?;
            }
        }
        for (name, value) in &call.setup.attrs {
            let kind =
                signature.attrs.iter().find(|param| param.name == name).map(|param| param.kind);
            let text = match (kind, value) {
                (_, AttrValue::Str(text)) => text.clone(),
                (Some(AttrKind::DType), &AttrValue::Int(code)) => {
                    DType::from_code(code).map_or(code.to_string(), |dtype| dtype.to_string())
                }
                _ => value.to_string(),
            };
            write!(f, " {name}={}", Word(&text))?;
        }
        Ok(())
    }
}

/// `float16:4x1024`, with `:FORMAT`, `@origin`, `/strides+offset` and `=values` where they apply.
fn tensor_argument(tensor: &TensorDesc) -> String {
    let stored = |shape: &[i64], format: Format| {
        let dims: Vec<String> = shape.iter().map(i64::to_string).collect();
        let dims = if dims.is_empty() { "scalar".to_owned() } else { dims.join("x") };
        if format == Format::ND { dims } else { format!("{dims}:{format}") }
    };
    let mut text = format!("{}:{}", tensor.dtype, stored(&tensor.shape, tensor.format));
    if tensor.origin_shape.is_some() || tensor.origin_format != tensor.format {
        let shape = tensor.origin_shape.as_ref().unwrap_or(&tensor.shape);
        text += &format!("@{}", stored(shape, tensor.origin_format));
    }
    if let Some(strides) = &tensor.strides {
        text += &format!("/{}", stored(strides, Format::ND));
        if tensor.offset != 0 {
            text += &format!("+{}", tensor.offset);
        }
    }
    if let Some(values) = tensor.value_texts() {
        text += &format!("={}", values.collect::<Vec<_>>().join(","));
    }
    text
}

/// Text that a shell reads back as it is.
struct Word<'a>(&'a str);

impl fmt::Display for Word<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.chars().all(|c| c.is_ascii_alphanumeric() || "_-+.,".contains(c)) {
            return f.write_str(self.0);
        }
        write!(f, "'{}'", self.0.replace('\'', r"'\''"))
    }
}
