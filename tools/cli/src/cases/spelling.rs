//! Names that are not read, but look as if they were meant to be.

/// What people write for a name, where that is more than a slip of the finger.
const SYNONYMS: [(&str, &str); 16] = [
    ("attr", "attrs"),
    ("attribute", "attrs"),
    ("attributes", "attrs"),
    ("attrs", "attributes"),
    ("datatype", "dtype"),
    ("dims", "shape"),
    ("key", "tiling_key"),
    ("operator", "op"),
    ("opname", "op"),
    ("originformat", "ori_format"),
    ("originshape", "ori_shape"),
    ("socname", "soc"),
    ("socversion", "soc"),
    ("storageshape", "shape"),
    ("value", "const_value"),
    ("values", "const_value"),
];

/// A name without letter case and separators.
pub(super) fn folded(name: &str) -> String {
    name.chars().filter(|c| !"_- ".contains(*c)).map(|c| c.to_ascii_lowercase()).collect()
}

/// The known name that `typed` was meant to be. Files hold other keys on purpose, so this asks for
/// more likeness than a suggestion after an error does.
pub(super) fn meant<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = folded(typed);
    let slips = match typed.len() {
        ..=3 => 0,
        4..=6 => 1,
        7..=64 => 2,
        _ => return None,
    };
    let distance = |name: &str| match SYNONYMS.contains(&(&typed, name)) {
        true => 0,
        false => strsim::osa_distance(&typed, &folded(name)),
    };
    let best = known.into_iter().map(|name| (distance(name), name)).min_by_key(|it| it.0)?;
    (best.0 <= slips).then_some(best.1)
}

/// `; did you mean ...?`, or nothing.
pub(super) fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    meant(typed, known).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}
