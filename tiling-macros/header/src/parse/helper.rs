//! Tells the structs that only serve a program from those that may be handed to a kernel.
//!
//! A header says so nowhere. A struct that can be laid out is taken for data, and so is one that
//! cannot, unless something in it shows otherwise.

use std::ops::Range;

use super::Parser;
use super::placement::{Body, Record};
use super::scope::Path;
use crate::error::Result;
use crate::lex::Token;

impl Parser<'_> {
    /// `members` are the positions of the tokens between its braces.
    pub(super) fn is_helper(
        &self,
        keyword: &Token,
        body: &Body,
        record: &Result<Record>,
        members: Range<usize>,
    ) -> bool {
        let is_program_class = keyword.is("class") && body.has_outside_code;
        let has_device_code =
            || self.cursor.tokens[members].iter().any(|token| token.is("__aicore__"));
        let is_data = names_tiling_data(&body.name) || self.registered.contains(&*body.name);
        match record {
            Err(_) if is_program_class => true,
            _ if is_data => false,
            Ok(record) => record.layout.fields.is_empty(),
            Err(refusal) => {
                refusal.is_not_data()
                    || body.holds_non_data
                    || ["CompileInfo", "TilingKey"].iter().any(|end| body.name.ends_with(end))
                    || (keyword.is("class") && has_device_code())
            }
        }
    }
}

pub(super) fn names_tiling_data(name: &str) -> bool {
    name.replace('_', "").to_ascii_lowercase().contains("tilingdata")
}

/// Whether a type that no header here declares is one of the standard library's, or one that CANN
/// has for the use of the host alone or of the kernel alone.
pub(super) fn is_program_type(path: &Path) -> bool {
    const NAMESPACES: &str = "std ge gert fe op platform_ascendc matmul_tiling testing";
    const TYPES: &str = "string GM_ADDR TPipe TEventID event_t NpuArch";
    let has = |names: &str, name: &str| names.split(' ').any(|known| known == name);
    has(TYPES, &path.last.text)
        || path.qualifiers.first().is_some_and(|first| has(NAMESPACES, &first.text))
}

/// The structs that calls such as `REGISTER_TILING_DEFAULT(Name)` name.
pub(crate) fn registered(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    tokens.iter().enumerate().filter_map(|(at, call)| {
        let earlier_arguments = match &*call.text {
            "REGISTER_TILING_DEFAULT" | "GET_TILING_DATA_WITH_STRUCT" | "GetTilingData" => 0,
            "REGISTER_TILING_DATA_CLASS" | "REGISTER_TILING_FOR_TILINGKEY" => 1,
            _ => return None,
        };
        let path = tokens.get(at + 2 + 2 * earlier_arguments..)?.iter().take(16);
        path.take_while(|token| token.is_name() || token.is("::")).last()
    })
}
