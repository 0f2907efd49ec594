//! Comments and include guards.

/// The first line of every file.
pub(super) fn banner(name: &str) -> String {
    format!("// Generated from the Rust definition of {name}. Edit that, not this file.\n")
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
