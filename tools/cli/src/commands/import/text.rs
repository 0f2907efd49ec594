//! Pieces of Rust that several items have.

use tiling_core::DType;

/// The width to which lines are kept, where they can be.
const WIDTH: usize = 100;

/// `#[name(a, b)]`, with each option on its own line if they do not fit on one.
pub(super) fn attribute(name: &str, options: impl IntoIterator<Item = String>) -> String {
    let options = Vec::from_iter(options);
    let line = format!("#[{name}({})]", options.join(", "));
    match options.len() {
        0 => format!("#[{name}]"),
        _ if line.len() <= WIDTH && !line.contains('\n') => line,
        _ => format!("#[{name}(\n    {},\n)]", options.join(",\n    ")),
    }
}

/// `[a, b]`.
pub(super) fn array(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

/// An array as the value of an [`attribute`]'s option, over as many lines as it needs.
pub(super) fn long_array(items: impl IntoIterator<Item = String>) -> String {
    const INDENT: &str = "        ";
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut().filter(|line| INDENT.len() + line.len() + item.len() + 3 <= WIDTH) {
            Some(line) => *line += &format!(", {item}"),
            None => lines.push(item),
        }
    }
    match &lines[..] {
        [line] if line.len() < WIDTH - 20 => format!("[{line}]"),
        _ => format!("[\n{INDENT}{},\n    ]", lines.join(&format!(",\n{INDENT}"))),
    }
}

/// The dtype with this code, as it is written after `use tiling_core::prelude::*`.
pub(super) fn dtype(code: u64) -> Option<String> {
    const PRELUDE: &str =
        "Bf16 Bool F8E4M3 F8E5M2 F16 F32 F64 HiF8 I4 I8 I16 I32 I64 U8 U16 U32 U64";
    let name = format!("{:?}", DType::from_code(code.try_into().ok()?)?);
    Some(if PRELUDE.split(' ').any(|known| known == name) {
        name
    } else {
        format!("DType::{name}")
    })
}

/// The format with this code, as it is written in a rule.
pub(super) fn format(code: u8) -> String {
    const CONSTANTS: &str = "NCHW NHWC ND NC1HWC0 FRACTAL_Z NC1HWC0_C04 FRACTAL_Z_C04 CHWN HWCN \
        NDHWC FRACTAL_ZZ FRACTAL_NZ NCDHW DHWCN NDC1HWC0 FRACTAL_Z_3D NC NCL FRACTAL_NZ_C0_16 \
        FRACTAL_NZ_C0_32";
    let name = tiling_header::ge::format_name(code);
    match CONSTANTS.split(' ').any(|constant| constant == name) {
        true => name.to_owned(),
        false => format!("Format::from_code({code})"),
    }
}
