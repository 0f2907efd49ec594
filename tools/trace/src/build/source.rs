//! What a kernel's preprocessed text says. Comments and other macros are gone from it, so a search
//! for words and balanced brackets is enough.

use std::ops::Range;

pub(super) struct Source {
    text: String,
}

/// A `__global__` function.
pub(super) struct Entry<'a> {
    pub(super) name: &'a str,
    pub(super) parameters: usize,
    pub(super) is_template: bool,
    pub(super) body: &'a str,
}

impl Source {
    pub(super) fn new(mut text: String) -> Self {
        drop_simt_bodies(&mut text);
        drop_launches(&mut text);
        Self { text }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn has(&self, word: &str) -> bool {
        after_each(&self.text, word).next().is_some()
    }

    /// Whether a struct or class of this name is defined, or the name is an alias.
    pub(super) fn defines(&self, name: &str) -> bool {
        after_each(&self.text, name).any(|end| {
            let before = self.text[..end - name.len()].trim_end();
            let statement = before.rsplit([';', '{', '}', '\n']).next().unwrap_or(before);
            let declares = |word| after_each(statement, word).next().is_some();
            match self.text[end..].trim_start().chars().next() {
                Some('{' | ':') => declares("struct") || declares("class"),
                Some('=') => before.ends_with("using"),
                Some(';') => declares("typedef") || before.ends_with('}'),
                _ => false,
            }
        })
    }

    /// The entries that have a body.
    pub(super) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let text = &self.text;
        after_each(text, "__global__").filter_map(move |start| {
            let (parameters, body) = function(text, start)?;
            let name = text[..parameters.start - 1].trim_end().rsplit(|c| !is_word(c)).next()?;
            let head = text[..start].rsplit([';', '}']).next()?;
            let is_template = after_each(head, "template").next().is_some();
            Some(Entry {
                name,
                parameters: split(&text[parameters]).count(),
                is_template,
                body: &text[body],
            })
        })
    }
}

/// What is between the brackets of each call of `name`, without line markers.
pub(super) fn calls<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = String> + 'a {
    after_each(text, name).filter_map(|end| {
        let open = text.len() - text[end..].trim_start().len();
        let inside = text[open..].starts_with('(').then(|| bracketed(text, open))??;
        let lines = text[inside].lines().filter(|line| !line.starts_with('#'));
        Some(Vec::from_iter(lines).join(" ").trim().to_owned())
    })
}

/// Arguments or parameters, which commas within brackets do not part.
pub(super) fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let parts = list.split(move |c| {
        depth += i32::from("(<[{".contains(c)) - i32::from(")>]}".contains(c));
        c == ',' && depth == 0
    });
    parts.map(str::trim).filter(|part| !part.is_empty())
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Where each use of `word` ends.
fn after_each<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let ends = text.match_indices(word).map(|(start, _)| (start, start + word.len()));
    ends.filter(|&(start, end)| {
        !text[..start].ends_with(is_word) && !text[end..].starts_with(is_word)
    })
    .map(|(_, end)| end)
}

/// What is within the `(` or `{` at `open`.
fn bracketed(text: &str, open: usize) -> Option<Range<usize>> {
    let (mut depth, mut quoted, mut escaped) = (0, false, false);
    let closes = |(_, byte): &(usize, u8)| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => quoted = !quoted,
            b'(' | b'{' if !quoted => depth += 1,
            b')' | b'}' if !quoted => depth -= 1,
            _ => {}
        }
        depth == 0
    };
    text.bytes().enumerate().skip(open).find(closes).map(|(close, _)| open + 1..close)
}

/// The parameters and the body of the function whose head goes on at `at`.
fn function(text: &str, mut at: usize) -> Option<(Range<usize>, Range<usize>)> {
    let mut parameters = None;
    loop {
        let open = at + text[at..].find(['(', '{', ';'])?;
        let inside = (!text[open..].starts_with(';')).then(|| bracketed(text, open))??;
        if text[open..].starts_with('{') {
            return Some((parameters?, inside));
        }
        at = inside.end;
        if !text[..open].trim_end().ends_with("__attribute__") {
            parameters.get_or_insert(inside);
        }
    }
}

/// A launch of SIMT threads stops the trace, so what they do need not compile.
fn drop_simt_bodies(text: &mut String) {
    for marker in ["__simt_vf__", "__simt_callee__"] {
        let bodies: Vec<_> =
            after_each(text, marker).filter_map(|end| Some(function(text, end)?.1)).collect();
        for body in bodies.into_iter().rev() {
            blank(text, body);
        }
    }
}

/// Host code beside a kernel may launch it with `<<<>>>`, which is no C++.
fn drop_launches(text: &mut String) {
    let launch = |(at, _): (usize, &str)| {
        let start = text[..at].rfind([';', '{', '}', ')'])? + 1;
        let start = after_each(&text[start..at], "else").last().map_or(start, |end| start + end);
        let statement = start..at + text[at..].find(';')?;
        let is_quoted = text[start..at].lines().last()?.contains('"');
        (!is_quoted && text[at..statement.end].contains(">>>")).then_some(statement)
    };
    let launches: Vec<_> = text.match_indices("<<<").filter_map(launch).collect();
    launches.into_iter().rev().for_each(|statement| blank(text, statement));
}

/// Keeps the lines where they were.
fn blank(text: &mut String, part: Range<usize>) {
    let kept =
        text[part.clone()].split('\n').map(|line| if line.starts_with("# ") { line } else { "" });
    text.replace_range(part, &Vec::from_iter(kept).join("\n"));
}
