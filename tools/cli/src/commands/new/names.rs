//! The names that a new project takes from its folder.

use tiling_header::names::{c_name_fault, snake_case};

use crate::commands::import::KEYWORDS;

/// Crates that the project uses, the folders of Cargo's own, and names in the project's C++.
const TAKEN: &str = "alloc build core crate deps examples incremental main op_def ops package \
    proc_macro self std super test tiling_cann tiling_cli tiling_core";

pub(super) struct Names {
    /// `fused-scale`.
    package: String,
    /// `FusedScale`.
    pub(super) operator: String,
    /// `fused_scale`, as CANN spells the operator in the names of files and of the kernel.
    pub(super) stem: String,
}

impl Names {
    /// `name` may be in any of the three spellings.
    pub(super) fn new(name: &str) -> Result<Self, &'static str> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !name.chars().all(is_plain) {
            return Err("must start with a letter, and have only letters, digits, `-` and `_`");
        }
        let words = name.split(['-', '_']).filter(|word| !word.is_empty());
        let operator: String = words.map(|word| word[..1].to_uppercase() + &word[1..]).collect();
        let names = Self {
            package: snake_case(name).replace("-_", "-"),
            stem: snake_case(&operator),
            operator,
        };
        for word in [&names.stem, &names.library()] {
            if let Some(fault) = c_name_fault(word) {
                return Err(fault);
            }
            if KEYWORDS.split(' ').chain(TAKEN.split(' ')).any(|taken| taken == word) {
                return Err("means something else to Rust or to the project");
            }
        }
        Ok(names)
    }

    fn library(&self) -> String {
        self.package.replace('-', "_")
    }

    /// The generated header starts a word of a macro only after a lower-case letter.
    fn macro_prefix(&self) -> String {
        let mut prefix = String::new();
        for letter in self.operator.chars() {
            if letter.is_ascii_uppercase() && prefix.ends_with(|c: char| c.is_ascii_lowercase()) {
                prefix.push('_');
            }
            prefix.push(letter);
        }
        prefix.to_ascii_uppercase()
    }

    /// Puts these names in place of the template's, in one pass, since a name may hold another.
    pub(super) fn apply(&self, mut template: &str) -> String {
        let names = [
            ("MyOp", &self.operator),
            ("my_op", &self.stem),
            ("MY_OP", &self.macro_prefix()),
            ("my-crate", &self.package),
            ("my_crate", &self.library()),
        ];
        let mut text = String::new();
        let first = |rest: &str| {
            names.iter().filter_map(|(old, new)| Some((rest.find(old)?, old.len(), *new))).min()
        };
        while let Some((at, len, name)) = first(template) {
            text.extend([&template[..at], name]);
            template = &template[at + len..];
        }
        text + template
    }
}
