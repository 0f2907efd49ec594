//! What the files of a tree say of themselves, as plain text.

use std::collections::HashSet;
use std::path::Path;

use crate::headers::{is_source, tree};
use crate::input;

/// How the calls start that hand a struct to a kernel, or take it there.
const CALLS: [&str; 4] =
    ["REGISTER_TILING", "GET_TILING_DATA", "GetTilingData", "ASCENDC_TPL_TILING_STRUCT_SEL"];

/// Every word of every statement under `root` that passes tiling data.
pub(super) fn registered_names(root: &Path) -> HashSet<String> {
    let mut names = HashSet::new();
    for file in tree::files(root, |_| true, is_source).flatten() {
        let text = input::read_text(&file).unwrap_or_default();
        let statements = text.split([';', '{', '}']);
        let calls = statements.filter(|it| CALLS.iter().any(|call| it.contains(call)));
        names.extend(calls.flat_map(words).map(String::from));
    }
    names
}

/// Whether a file has none of the words with which a struct starts.
pub(super) fn lacks_structs(file: &Path) -> bool {
    let starts_one = |word: &str| ["struct", "class", "BEGIN_TILING_DATA_DEF"].contains(&word);
    input::read_text(file).is_ok_and(|text| !text.contains('\0') && !words(&text).any(starts_one))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
}
