//! Tiling data as hex: bytes, whole words, or a debugger's listing of either.

/// The bytes of `0100ff`, `01 00 FF` or `0x01, 0x00, 0xff`.
pub(crate) fn unhex(text: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let separates = |c: char| c.is_whitespace() || ",:\"'[]{}".contains(c);
    for word in text.split(separates).filter(|word| !word.is_empty()) {
        let prefixed = word.strip_prefix("0x").or(word.strip_prefix("0X"));
        let digits = prefixed.unwrap_or(word);
        if let Some(other) = digits.chars().find(|c| !c.is_ascii_hexdigit()) {
            return Err(format!("{other:?} is not a hex digit"));
        }
        let padding = if prefixed.is_some() && digits.len() == 1 { "0" } else { "" };
        let decoded = hex::decode(format!("{padding}{digits}"));
        bytes.extend(
            decoded.map_err(|_| format!("{} hex digits are not whole bytes", digits.len()))?,
        );
    }
    Ok(bytes)
}

/// The bytes of one word such as `0x00000800`, as a little-endian machine holds it.
pub(super) fn word(text: &str) -> Option<Vec<u8>> {
    let digits = text.strip_prefix("0x").filter(|digits| [2, 4, 8, 16].contains(&digits.len()))?;
    let mut bytes = hex::decode(digits).ok()?;
    bytes.reverse();
    Some(bytes)
}

/// The bytes of `text`, if it is a listing or hex words. [`unhex`] would misread both.
pub(super) fn arranged(text: &str) -> Option<Result<Vec<u8>, String>> {
    let lines = Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty()));
    if is_listing(&lines) {
        let advice =
            "it is a listing with addresses, and only gdb's `x/Nx` is read; give the bytes alone";
        return Some(listed(&lines).ok_or_else(|| advice.to_owned()));
    }
    let separates = |c: char| c.is_whitespace() || ",\"'[]{}()".contains(c);
    let words = Vec::from_iter(text.split(separates).filter(|word| !word.is_empty()));
    let is_wide = |word: &&str| word.to_ascii_lowercase().starts_with("0x") && word.len() > 4;
    (words.len() > 1 && words.iter().any(is_wide)).then(|| {
        even_words(&words).ok_or_else(|| {
            "it has hex words, which must all have 4, 8 or 16 digits to show their width".to_owned()
        })
    })
}

fn even_words(words: &[&str]) -> Option<Vec<u8>> {
    let read =
        |text: &&str| word(&text.to_ascii_lowercase()).filter(|_| text.len() == words[0].len());
    Some(words.iter().map(read).collect::<Option<Vec<_>>>()?.concat())
}

fn address(line: &str) -> Option<(u64, &str)> {
    let line = line.strip_prefix("0x").unwrap_or(line);
    let (digits, rest) = line.split_at(line.find(|c: char| !c.is_ascii_hexdigit())?);
    Some((u64::from_str_radix(digits, 16).ok().filter(|_| digits.len() >= 6)?, rest))
}

/// Addresses are marked by a colon, or else rise from zero.
fn is_listing(lines: &[&str]) -> bool {
    let starts = Vec::from_iter(lines.iter().take(4).filter_map(|line| address(line)));
    match starts[..] {
        [(0, _), (step @ 1..=32, _), ..] if step % 8 == 0 => true,
        _ => starts.iter().any(|(_, rest)| rest.starts_with(':') || rest.starts_with(" <")),
    }
}

/// The bytes of gdb's lines, if each goes on where the last one ended.
fn listed(lines: &[&str]) -> Option<Vec<u8>> {
    let (mut bytes, mut first) = (Vec::new(), None);
    for line in lines.iter().filter(|line| !line.starts_with("(gdb)")) {
        let (at, rest) = address(line)?;
        if at.checked_sub(*first.get_or_insert(at))? != bytes.len() as u64 {
            return None;
        }
        bytes.extend(even_words(&Vec::from_iter(rest.rsplit_once(':')?.1.split_whitespace()))?);
    }
    Some(bytes)
}
