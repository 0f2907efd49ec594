//! Where two plans differ.

use serde::Serialize;
use tiling_core::layout::{Record, StructLayout, Value};

/// Without a struct, data is compared in words of this many bytes.
const WORD: usize = 4;

/// One result or field, with what each plan has for it.
#[derive(Debug, Serialize)]
pub(crate) struct Difference {
    pub(crate) name: String,
    pub(crate) ours: String,
    pub(crate) theirs: String,
}

impl Difference {
    pub(super) fn new(name: impl ToString, ours: impl ToString, theirs: impl ToString) -> Self {
        Self { name: name.to_string(), ours: ours.to_string(), theirs: theirs.to_string() }
    }
}

/// The differences between two plans' data: by field where `layout` says what the bytes are, and
/// else by word. There is none only if the bytes are the same.
pub(super) fn in_data(
    layout: Option<&'static StructLayout>,
    ours: &[u8],
    theirs: &[u8],
) -> Vec<Difference> {
    let mut found = Vec::new();
    if ours.len() != theirs.len() {
        found.push(Difference::new("the size of the data", ours.len(), theirs.len()));
    }
    let view = |bytes| layout?.view(<[u8]>::get(bytes, ..layout?.size)?).ok();
    if let Some((ours, theirs)) = view(ours).zip(view(theirs)) {
        in_fields("", ours, theirs, &mut found);
    }
    // What no field shows is in the padding, past the struct, or in the payload of a NaN.
    if found.is_empty() || view(ours).zip(view(theirs)).is_none() {
        let words = ours.chunks(WORD).zip(theirs.chunks(WORD)).zip((0..).step_by(WORD));
        found.extend(
            words.filter(|((ours, theirs), _)| ours.iter().zip(*theirs).any(|(a, b)| a != b)).map(
                |((ours, theirs), at)| {
                    let name = format!("the data at byte {at}");
                    Difference::new(name, hex::encode(ours), hex::encode(theirs))
                },
            ),
        );
    }
    found
}

fn in_fields(prefix: &str, ours: Record<'_>, theirs: Record<'_>, found: &mut Vec<Difference>) {
    for ((field, ours), (_, theirs)) in ours.fields().zip(theirs.fields()) {
        in_value(format!("{prefix}{}", field.name), ours, theirs, found);
    }
}

fn in_value(name: String, ours: Value<'_>, theirs: Value<'_>, found: &mut Vec<Difference>) {
    match (ours, theirs) {
        (Value::Struct(ours), Value::Struct(theirs)) => {
            in_fields(&format!("{name}."), ours, theirs, found);
        }
        (Value::Array(ours), Value::Array(theirs)) => {
            for (index, (ours, theirs)) in ours.iter().zip(theirs.iter()).enumerate() {
                in_value(format!("{name}[{index}]"), ours, theirs, found);
            }
        }
        // Floats print with every digit that tells them apart, and a NaN then equals a NaN.
        _ => found
            .extend(Some(Difference::new(name, ours, theirs)).filter(|it| it.ours != it.theirs)),
    }
}
