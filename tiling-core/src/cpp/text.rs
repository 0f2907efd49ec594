//! Comments, include guards, literals and names.

const BEFORE_NAME: &str = "// Generated from the Rust definition of ";
const AFTER_NAME: &str = ". Edit that, not this file.";

/// The first line of every file.
pub(super) fn banner(name: &str) -> String {
    format!("{BEFORE_NAME}{name}{AFTER_NAME}\n")
}

/// The name in a file's banner. A tool may have put a licence above that.
pub(super) fn generated_from(file: &str) -> Option<&str> {
    Some(file.split_once(BEFORE_NAME)?.1.split_once(AFTER_NAME)?.0)
}

/// Writes `text` as comment lines that each start with `lead`. Whatever it holds stays a comment.
pub(super) fn comment(out: &mut String, lead: &str, text: &str) {
    // A lone CR ends a line for a compiler, and GCC warns of characters that reorder text.
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    for line in text.trim().lines() {
        let line = line.strip_prefix(' ').unwrap_or(line).replace(is_unsafe, " ");
        let line = line.trim_end();
        // A last backslash, or its trigraph, would pull the next line into the comment.
        let stop = if line.ends_with('\\') || line.ends_with("??/") { " //" } else { "" };
        put!(out, "{}", format!("{lead} {line}{stop}").trim_end());
    }
}

/// Writes `body` so that a translation unit sees it once.
///
/// The guard's value is a hash of `identity`. A plain guard would let one header silently stand in
/// for another that has a different definition of `name`.
pub(super) fn guarded(out: &mut String, kind: &str, name: &str, identity: &str, body: &str) {
    let (guard, hash) = (format!("TILING_{kind}_{name}"), fnv1a(identity));
    put!(out, "\n#ifndef {guard}\n#define {guard} {hash:#010x}");
    out.push_str(body);
    put!(out, "#elif {guard} != {hash:#010x}");
    put!(out, "#error \"another header has a different {name}\"\n#endif");
}

/// Spelled out, because committed headers hold the result and no library's default is frozen.
fn fnv1a(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// A string literal. An octal escape, unlike a hex one, cannot take in the character after it.
pub(super) fn quoted(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        // Two question marks may start a trigraph.
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// A list with commas, whose later lines start under its first item.
pub(super) fn wrapped(opening: &str, items: impl Iterator<Item = String>, closing: &str) -> String {
    const WIDTH: usize = 116;
    let (mut out, mut column) = (opening.to_owned(), opening.len());
    for (index, item) in items.enumerate() {
        if index > 0 && column + item.len() + 2 > WIDTH {
            out += &format!(",\n{}", " ".repeat(opening.len()));
            column = opening.len();
        } else if index > 0 {
            out += ", ";
            column += 2;
        }
        out += &item;
        column += item.len();
    }
    out + closing
}

/// CANN's rule for an operator's files and its kernel's entry: `MLAProlog2D` is `mla_prolog2_d`.
pub(super) fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let is_before_lower = letters.get(index + 1).is_some_and(char::is_ascii_lowercase);
        let starts_word = letters[..index].last().is_some_and(|&previous| {
            previous != '_' && (!previous.is_ascii_uppercase() || is_before_lower)
        });
        if letter.is_ascii_uppercase() && starts_word {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
