//! A macro for each tiling key. CANN's build finds a kernel's keys in the preprocessor's output,
//! where a `constexpr` would still be a name.

use std::collections::{BTreeMap, HashMap};

use super::{Source, text};
use crate::key::KeyLayout;

pub(super) fn write(out: &mut String, source: &Source) {
    let mut keys = BTreeMap::new();
    for strategy in &source.strategies {
        let Some(listed) = strategy.keys() else {
            put!(out, "\n// `{}` has too many possible keys to name.", strategy.name());
            continue;
        };
        for key in listed {
            let meaning = strategy.key().meaning(key).to_string();
            keys.entry((key, suffix(strategy.key(), key))).or_insert(meaning);
        }
    }
    let mut uses = HashMap::<&str, usize>::new();
    keys.keys().for_each(|(_, suffix)| *uses.entry(suffix).or_default() += 1);

    if !keys.is_empty() {
        put!(out, "\n// The tiling keys, for TILING_KEY_IS.");
    }
    let prefix = screaming(source.name);
    for ((key, suffix), meaning) in &keys {
        // No other name has a lower-case letter, so this cannot make a new clash.
        let tiebreak = if uses[suffix.as_str()] > 1 { format!("_k{key}") } else { String::new() };
        let unsigned = if i64::try_from(*key).is_ok() { "" } else { "ULL" };
        text::comment(out, "///", meaning);
        put!(out, "#define {prefix}_KEY_{suffix}{tiebreak} {key}{unsigned}");
    }
}

/// The parts' values: a variant by its name, and a number after the name of its part.
fn suffix(layout: &KeyLayout, key: u64) -> String {
    let words = layout.values(key).filter_map(|(part, value)| {
        let value = value?;
        Some(value.name.map_or(format!("{}_{}", part.name, value.number), str::to_owned))
    });
    let suffix = screaming(&words.collect::<Vec<_>>().join("_"));
    if suffix.is_empty() { "DEFAULT".to_owned() } else { suffix }
}

/// `GeluQuant` and `gelu-quant` become `GELU_QUANT`.
fn screaming(name: &str) -> String {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && spaced.ends_with(|c: char| c.is_ascii_lowercase()) {
            spaced.push('_');
        }
        spaced.push(letter);
    }
    let words = spaced.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_ascii_uppercase()
}
