//! Rust's names for C's.

use std::collections::{HashMap, HashSet};

use tiling_header::names::snake_case;

pub(crate) const KEYWORDS: &str = "abstract as async await become box dyn final fn gen impl in let loop macro \
    match mod move mut override priv pub ref trait type unsafe unsized use where yield \
    break const continue do else enum extern false for if return static struct true try typeof \
    virtual while";
/// Keywords that not even `r#` makes a name of.
const UNUSABLE_FIELD_NAMES: [&str; 3] = ["crate", "self", "super"];
/// Names that mean something else to the compiler or to `#[tiling_data]`.
const UNUSABLE_TYPE_NAMES: [&str; 6] = ["Self", "CChar", "Box", "Option", "String", "Vec"];

fn words(name: &str) -> Vec<&str> {
    name.split('_').filter(|word| !word.is_empty()).collect()
}

fn starts_with_letter(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
}

pub(super) fn type_name(c_name: &str) -> String {
    let name: String =
        words(c_name).iter().map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect();
    if starts_with_letter(&name) { name } else { format!("Struct{name}") }
}

pub(super) fn field_name(c_name: &str) -> String {
    let name = words(&snake_case(c_name)).join("_");
    if starts_with_letter(&name) { name } else { format!("field{name}") }
}

/// Hands out each name once: distinct C names may be one name in Rust's style.
pub(super) struct Names {
    taken: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl Names {
    pub(super) fn of_types() -> Self {
        Self::without(&UNUSABLE_TYPE_NAMES)
    }

    pub(super) fn of_fields() -> Self {
        Self::without(&UNUSABLE_FIELD_NAMES)
    }

    fn without(unusable: &[&str]) -> Self {
        Self { taken: unusable.iter().map(|&name| name.into()).collect(), repeats: HashMap::new() }
    }

    pub(super) fn claim(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            let count = self.repeats.entry(wanted.clone()).or_insert(1);
            *count += 1;
            name = format!("{wanted}{count}");
        }
        name
    }
}

/// The name as it must be written.
pub(super) fn raw(name: &str) -> String {
    let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == name);
    if is_keyword { format!("r#{name}") } else { name.to_owned() }
}
