//! The names and codes of `ge::DataType` and `ge::Format`.

/// By code. No dtype has the code 5.
const DTYPES: &str = "float32 float16 int8 int32 uint8 unknown int16 uint16 uint32 int64 uint64 double \
    bool string dual_sub_int8 dual_sub_uint8 complex64 complex128 qint8 qint16 qint32 quint8 \
    quint16 resource string_ref dual variant bfloat16 undefined int4 uint1 int2 uint2 complex32 \
    hifloat8 float8_e5m2 float8_e4m3fn float8_e8m0 float6_e3m2 float6_e2m3 float4_e2m1 \
    float4_e1m2 hifloat4";

/// By code.
const FORMATS: &str = "NCHW NHWC ND NC1HWC0 FRACTAL_Z NC1C0HWPAD NHWC1C0 FSR_NCHW FRACTAL_DECONV \
    C1HWNC0 FRACTAL_DECONV_TRANSPOSE FRACTAL_DECONV_SP_STRIDE_TRANS NC1HWC0_C04 FRACTAL_Z_C04 CHWN \
    FRACTAL_DECONV_SP_STRIDE8_TRANS HWCN NC1KHKWHWC0 BN_WEIGHT FILTER_HWCK \
    HASHTABLE_LOOKUP_LOOKUPS HASHTABLE_LOOKUP_KEYS HASHTABLE_LOOKUP_VALUE HASHTABLE_LOOKUP_OUTPUT \
    HASHTABLE_LOOKUP_HITS C1HWNCoC0 MD NDHWC FRACTAL_ZZ FRACTAL_NZ NCDHW DHWCN NDC1HWC0 \
    FRACTAL_Z_3D CN NC DHWNC FRACTAL_Z_3D_TRANSPOSE FRACTAL_ZN_LSTM FRACTAL_Z_G RESERVED ALL NULL \
    ND_RNN_BIAS FRACTAL_ZN_RNN NYUV NYUV_A NCL FRACTAL_Z_WINO C1HWC0 FRACTAL_NZ_C0_16 \
    FRACTAL_NZ_C0_32 FRACTAL_NZ_C0_2 FRACTAL_NZ_C0_4 FRACTAL_NZ_C0_8";

/// The name of a code that CANN does not have.
pub(crate) const UNKNOWN: &str = "unknown";

/// The code of `ge::FORMAT_ND`.
pub const ND: u8 = 2;

fn name(names: &'static str, code: u8) -> &'static str {
    names.split(' ').nth(code.into()).unwrap_or(UNKNOWN)
}

fn code(names: &str, name: &str) -> Option<u8> {
    let position = names.split(' ').position(|known| known.eq_ignore_ascii_case(name));
    position.filter(|_| !name.eq_ignore_ascii_case(UNKNOWN))?.try_into().ok()
}

/// The name in an ini or a case file: `float16`.
pub fn dtype_name(code: u8) -> &'static str {
    name(DTYPES, code)
}

/// The enumerator without its prefix: `FRACTAL_NZ`.
pub fn format_name(code: u8) -> &'static str {
    name(FORMATS, code)
}

pub(crate) fn dtype_code(name: &str) -> Option<u8> {
    match name.to_ascii_lowercase().as_str() {
        "float" => code(DTYPES, "float32"),
        "bf16" => code(DTYPES, "bfloat16"),
        name => code(DTYPES, name),
    }
}

pub(crate) fn format_code(name: &str) -> Option<u8> {
    code(FORMATS, name)
}
