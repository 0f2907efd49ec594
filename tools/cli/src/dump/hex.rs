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

/// The bytes of `text`, which may also be a listing or hex words. [`unhex`] would misread both.
pub(super) fn any_form(text: &str) -> Result<Vec<u8>, String> {
    let lines = Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty()));
    let separates = |c: char| c.is_whitespace() || ",\"'[]{}()".contains(c);
    let words = Vec::from_iter(text.split(separates).filter(|word| !word.is_empty()));
    let is_wide = |word: &&str| word.to_ascii_lowercase().starts_with("0x") && word.len() > 4;
    let bytes = if is_listing(&lines) {
        listed(&lines).ok_or(
            "it is a listing with addresses, and only gdb's `x/Nx` is read; give the bytes alone",
        )
    } else if words.len() > 1 && words.iter().any(is_wide) {
        even_words(&words)
            .ok_or("it has hex words, which must all have 4, 8 or 16 digits to show their width")
    } else if could_be_bare_words(&words) {
        Err("its groups of hex digits may be hex words or bytes; write `0x` before each word, or \
             give bytes as pairs of digits")
    } else {
        return unhex(text);
    };
    Ok(bytes?)
}

/// Whether groups such as `00000002 00000800` may have their highest byte first. Tiling data is
/// mostly small numbers, so wide groups show their order. Groups of two bytes do not.
fn could_be_bare_words(groups: &[&str]) -> bool {
    let width = groups.first().map_or(0, |first| first.len());
    let as_word = |group: &&str| {
        let word = u64::from_str_radix(group, 16).ok().filter(|_| group.len() == width)?;
        Some(word.cmp(&(word.swap_bytes() >> (64 - 4 * width))))
    };
    if groups.len() < 2 || ![4, 8, 16].contains(&width) {
        return false;
    }
    let orders = Option::<Vec<_>>::from_iter(groups.iter().map(as_word)).unwrap_or_default();
    let smaller = orders.iter().filter(|order| order.is_lt()).count();
    let larger = orders.iter().filter(|order| order.is_gt()).count();
    smaller > 0 && (width == 4 || smaller >= larger)
}

fn even_words(words: &[&str]) -> Option<Vec<u8>> {
    let read =
        |text: &&str| word(&text.to_ascii_lowercase()).filter(|_| text.len() == words[0].len());
    Some(words.iter().map(read).collect::<Option<Vec<_>>>()?.concat())
}

fn address(line: &str) -> Option<(u64, &str)> {
    let line = line.strip_prefix("0x").unwrap_or(line);
    let (digits, rest) = line.split_at(line.find(|c: char| !c.is_ascii_hexdigit())?);
    Some((u64::from_str_radix(digits, 16).ok()?, rest))
}

/// Addresses are marked by a colon or a symbol, or else are wide and rise by the length of a line.
fn is_listing(lines: &[&str]) -> bool {
    let is_marked = |line: &&str| {
        address(line).is_some_and(|(_, rest)| {
            let is_byte = line.len() - rest.len() == 2;
            [": ", " <", " |"].iter().any(|mark| rest.starts_with(mark))
                || (rest.starts_with(':') && !is_byte)
        })
    };
    let has_wide_start = |line: &str| {
        let mut widths = line.split_whitespace().map(str::len);
        widths.next().zip(widths.next()).is_some_and(|(first, second)| first > 2 && first != second)
    };
    let rises = match Vec::from_iter(lines.iter().take(2).map_while(|line| address(line)))[..] {
        [(first, _), (second, _)] => {
            matches!(second.wrapping_sub(first), 8 | 16 | 24 | 32)
                && (has_wide_start(lines[0]) || lines[0].starts_with("000000"))
        }
        _ => false,
    };
    rises || lines.iter().take(4).any(is_marked)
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
