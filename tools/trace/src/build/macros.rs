//! The macros that CANN's build would define for a call.

use tiling_core::verify::FindingKind;
use tiling_core::{DType, Platform};
use tiling_header::ge;

use super::Unbuilt;
use crate::Invocation;

const CLASSIC: &[&str] = &["-D__NPU_ARCH__=2201", "-D__CCE_AICORE__=220"];
const ARCH35: &[&str] = &["-D__NPU_ARCH__=3510", "-D__CCE_AICORE__=310", "-D__DAV_C310__"];

/// The formats that kernels compare their `FORMAT_<NAME>` with.
const FORMATS: &[(&str, u8)] = &[
    ("NCHW", 0),
    ("NHWC", 1),
    ("ND", 2),
    ("NC1HWC0", 3),
    ("FRACTAL_Z", 4),
    ("HWCN", 16),
    ("NDHWC", 27),
    ("FRACTAL_NZ", 29),
    ("NZ", 29),
    ("NCDHW", 30),
    ("DHWCN", 31),
    ("NDC1HWC0", 32),
    ("FRACTAL_Z_3D", 33),
];

pub(crate) fn arch_macros(platform: &Platform) -> Option<&'static [&'static str]> {
    match platform.npu_arch {
        2201 => Some(CLASSIC),
        3510 => Some(ARCH35),
        _ => None,
    }
}

pub(super) fn of(invocation: &Invocation<'_>) -> Result<Vec<String>, Unbuilt> {
    let Platform { soc, npu_arch, .. } = invocation.platform;
    let arch = arch_macros(invocation.platform).ok_or_else(|| Unbuilt {
        kind: FindingKind::Unsupported,
        message: format!(
            "{soc} has the architecture {npu_arch}, but only 2201 and 3510 are traced"
        ),
    })?;
    let mut macros: Vec<String> = arch.iter().map(|&flag| flag.to_owned()).collect();
    macros.extend([
        "-DASC_DEVKIT_MAJOR=9".to_owned(),
        format!("-DTILING_KEY_VAR={}UL", invocation.launch.tiling_key),
    ]);
    // As macros and not constants, since an `#if` takes any other name for 0.
    macros
        .extend(DType::ALL.iter().map(|&dtype| format!("-D{}={}", constant(dtype), dtype.code())));
    macros.extend(FORMATS.iter().map(|(name, code)| format!("-DFORMAT_{name}={code}")));

    let first = invocation.arguments().flat_map(|argument| &argument.tensors).next();
    for argument in invocation.arguments() {
        let (name, tensor) = (argument.name.to_ascii_uppercase(), argument.tensors.first());
        let dtype =
            tensor.map(|it| it.dtype).or(argument.absent_dtype).or(first.map(|it| it.dtype));
        let Some(dtype) =
            dtype.filter(|_| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
        else {
            continue;
        };
        macros.extend(type_name(dtype).map(|cpp| format!("-DDTYPE_{name}={cpp}")));
        macros.push(format!("-DORIG_DTYPE_{name}={}", dtype.code()));
        macros.push(format!(
            "-DFORMAT_{name}={}",
            tensor.map_or(ge::ND.into(), |it| it.format.primary().code())
        ));
    }
    Ok(macros)
}

pub(super) fn of_core(platform: &Platform, cube: bool) -> &'static [&'static str] {
    match (platform.is_regbase(), cube) {
        (false, false) => &["-D__DAV_VEC__", "-D__DAV_C220_VEC__"],
        (false, true) => &["-D__DAV_CUBE__", "-D__DAV_C220_CUBE__"],
        (true, false) => &["-D__DAV_VEC__", "-D__DAV_C310_VEC__"],
        (true, true) => &["-D__DAV_CUBE__", "-D__DAV_C310_CUBE__"],
    }
}

/// `DT_FLOAT16`.
fn constant(dtype: DType) -> String {
    match dtype {
        DType::F32 => "DT_FLOAT".to_owned(),
        DType::Bf16 => "DT_BF16".to_owned(),
        _ => format!("DT_{}", dtype.name().to_ascii_uppercase()),
    }
}

/// What a kernel calls the dtype.
pub(super) fn type_name(dtype: DType) -> Option<&'static str> {
    use DType::*;
    Some(match dtype {
        F32 => "float",
        F16 => "half",
        Bf16 => "bfloat16_t",
        F64 => "double",
        Bool => "bool",
        I8 | Qi8 => "int8_t",
        I16 | Qi16 => "int16_t",
        I32 | Qi32 => "int32_t",
        I64 => "int64_t",
        U8 | Qu8 | U1 => "uint8_t",
        U16 | Qu16 => "uint16_t",
        U32 => "uint32_t",
        U64 => "uint64_t",
        I4 => "int4b_t",
        Complex32 => "complex32",
        Complex64 => "complex64",
        HiF8 => "hifloat8_t",
        F8E5M2 => "fp8_e5m2_t",
        F8E4M3 => "fp8_e4m3fn_t",
        F8E8M0 => "fp8_e8m0_t",
        F4E2M1 => "fp4x2_e2m1_t",
        F4E1M2 => "fp4x2_e1m2_t",
        _ => return None,
    })
}
