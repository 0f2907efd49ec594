//! The structs of CANN's libraries, such as `TCubeTiling`, for when its headers are not at hand.

use std::sync::LazyLock;

use crate::model::Struct;

static LIBRARY: LazyLock<Vec<&str>> = LazyLock::new(|| paragraphs(include_str!("library.txt")));
static ENGINES: LazyLock<Vec<&str>> = LazyLock::new(|| paragraphs(include_str!("engines.txt")));

/// Stands for the file in the location of these structs.
pub(crate) const FILE: &str = "<CANN's library>";

/// A field of a library struct.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Member {
    /// Its name in C.
    pub name: &'static str,
    /// A scalar's [short name](crate::Scalar::name), or another library struct.
    pub ty: &'static str,
    /// Its length, if it is an array.
    pub len: Option<u64>,
}

/// Each struct's name, with its fields in order.
pub fn structs() -> impl Iterator<Item = (&'static str, impl Iterator<Item = Member>)> {
    parse(&LIBRARY)
}

/// The same for the structs of CANN's engines, which are only those of its newest release.
pub(crate) fn engine_structs() -> impl Iterator<Item = (&'static str, impl Iterator<Item = Member>)>
{
    parse(&ENGINES)
}

fn paragraphs(table: &str) -> Vec<&str> {
    table.split("\n=").skip(1).collect()
}

fn parse(
    paragraphs: &'static [&'static str],
) -> impl Iterator<Item = (&'static str, impl Iterator<Item = Member>)> {
    paragraphs.iter().filter_map(|paragraph| {
        let mut words = paragraph.split_whitespace();
        let (name, mut ty) = (words.next()?, "");
        let members = words.filter_map(move |word| {
            if let Some(next) = word.strip_suffix(':') {
                ty = next;
                return None;
            }
            let (name, len) = word.trim_end_matches(']').split_once('[').unwrap_or((word, ""));
            Some(Member { name, ty, len: len.parse().ok() })
        });
        Some((name, members))
    })
}

/// Whether a layout is one of these, and not one that a header defines.
pub fn is_built_in(layout: &Struct) -> bool {
    layout.location.as_ref().is_some_and(|at| at.file.as_os_str() == FILE)
}
