//! The `NAME=VALUE` arguments of a call: the inverse of `Display` for [`Call`].

use tiling_core::op::{AttrKind, AttrValue};
use tiling_core::{Call, Error, Format, Result, TensorDesc};

use crate::literal::Literal;

/// `call` with one more tensor or attr.
pub(super) fn apply(mut call: Call, argument: &str) -> Result<Call> {
    let signature = call.operator.signature();
    let Some((name, value)) = argument.split_once('=') else {
        return Err(fault(format!("`{argument}` must be NAME=VALUE, such as x=float16:4x1024")));
    };
    let blame = |error: Error| error.blame(&[name]);
    if let Some(param) = signature.attrs.iter().find(|param| param.name == name) {
        // Not `Call::attr`, which would let a second value replace the first unnoticed.
        call.setup.attrs.push((name.to_owned(), attr(param.kind, value).map_err(blame)?));
        return Ok(call);
    }
    if !signature.inputs.iter().chain(signature.outputs).any(|param| param.name == name) {
        return Err(signature.unknown_name(name).blame(&[]));
    }
    call.operand(name, tensor(value).map_err(blame)?)
}

fn fault(message: String) -> Error {
    Error::refused(&[], message)
}

fn attr(kind: AttrKind, text: &str) -> Result<AttrValue> {
    match kind {
        AttrKind::Str | AttrKind::Enum(_) => Ok(text.into()),
        AttrKind::List(_) => list(text)?.to_attr(),
        _ => Literal::Word(text.to_owned()).to_attr(),
    }
}

/// A list, with or without its brackets.
fn list(text: &str) -> Result<Literal> {
    Ok(Literal::List(Literal::parse(text).map_err(fault)?.items().to_vec()))
}

/// `DTYPE:DIMS[:FORMAT][@DIMS[:FORMAT]][/STRIDES[+OFFSET]][=VALUES]`. Dims in brackets need no
/// colon before them.
fn tensor(text: &str) -> Result<TensorDesc> {
    let (text, values) = split(text, '=');
    let (text, view) = split(text, '/');
    let (text, origin) = split(text, '@');
    let Some(at) = text.find([':', '[', '(']) else {
        return Err(fault(format!("is `{text}`, but must be DTYPE:DIMS, such as float16:4x1024")));
    };
    let (dtype, storage) = text.split_at(at);
    let dtype = dtype.parse()?;
    let (shape, format) = stored(storage.strip_prefix(':').unwrap_or(storage))?;
    let mut tensor = TensorDesc::new(dtype, shape);
    (tensor.format, tensor.origin_format) = (format, format);
    if let Some((shape, format)) = origin.map(stored).transpose()? {
        tensor.origin_shape = (shape != tensor.shape).then_some(shape);
        tensor.origin_format = format;
    }
    if let Some((strides, offset)) = view.map(|view| split(view, '+')) {
        tensor.strides = Some(stored(strides)?.0);
        let bad = |_| {
            fault(format!(
                "has the offset `{}`, but it must be a whole number",
                offset.unwrap_or("")
            ))
        };
        tensor.offset = offset.map_or(Ok(0), str::parse).map_err(bad)?;
    }
    match values {
        Some(values) => list(values)?.fill(tensor),
        None => Ok(tensor),
    }
}

fn stored(text: &str) -> Result<(Vec<i64>, Format)> {
    let (dims, format) = split(text, ':');
    let shape = match dims.trim() {
        "" => return Err(fault("has no dims; give them as 4x1024, [4,1024] or scalar".into())),
        "scalar" => Vec::new(),
        dims => shape(dims).map_err(fault)?,
    };
    Ok((shape, format.map_or(Ok(Format::ND), str::parse)?))
}

/// `4x1024`, `4,1024`, `[4, 1024]` or `(4,)`.
fn shape(text: &str) -> Result<Vec<i64>, String> {
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    let text = [('[', ']'), ('(', ')')].into_iter().find_map(inside).unwrap_or(text).trim();
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let dims = text.strip_suffix(',').unwrap_or(text).split([',', 'x', 'X', '×', '*']);
    Literal::List(dims.map(|dim| Literal::Word(dim.trim().to_owned())).collect()).dims()
}

fn split(text: &str, separator: char) -> (&str, Option<&str>) {
    text.split_once(separator).map_or((text, None), |(head, tail)| (head, Some(tail)))
}
