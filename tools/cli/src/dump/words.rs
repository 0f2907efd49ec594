//! Tiling data as hex digits, or the decimal words of CANN's unit tests.

use super::unhex;

/// The bytes of a word in CANN's unit tests, the usual first.
const WIDTHS: [usize; 3] = [8, 4, 2];

/// The bytes that `text` stands for.
///
/// Decimal words do not say how wide they are, so the size of the `actual` data decides. The tests
/// leave out bytes that make no whole word, and those are taken from `actual` too.
pub(crate) fn expected_data(text: &str, actual: &[u8]) -> Result<Vec<u8>, String> {
    let hex = unhex(text);
    let is_plain_hex = !text.contains(char::is_whitespace) && text.len() == 2 * actual.len();
    let words: Option<Vec<i128>> = text.split_whitespace().map(decimal).collect();
    let Some(words) = words.filter(|words| !words.is_empty() && !is_plain_hex) else {
        return hex.map_err(|cause| format!("is neither whole decimal words nor hex: {cause}"));
    };
    let (count, size) = (words.len(), actual.len());
    let Some(width) = WIDTHS.into_iter().find(|width| size / width == count) else {
        return hex.ok().filter(|bytes| count == 1 || bytes.len() == size).ok_or_else(|| {
            let (long, short) = (size / 8, size / 4);
            format!(
                "has {count} words, but the plan's {size} bytes are {long} words of 64 bits or \
                 {short} of 32"
            )
        });
    };
    let (mut bytes, bits) = (actual.to_vec(), 8 * width);
    for (slot, word) in bytes.chunks_exact_mut(width).zip(words) {
        // A test may print its words with a sign or without.
        if !(-(1 << (bits - 1))..1 << bits).contains(&word) {
            return Err(format!("has {count} words of {bits} bits, and {word} does not fit one"));
        }
        slot.copy_from_slice(&word.to_le_bytes()[..width]);
    }
    Ok(bytes)
}

/// The numbers of `1 2 3` or `(1, 2, 3)` between spaces, if there are several and all are decimal.
pub(super) fn decimals(text: &str) -> Option<String> {
    let separates = |c: char| c.is_whitespace() || ",\"()[]".contains(c);
    let words = Vec::from_iter(text.split(separates).filter(|word| !word.is_empty()));
    (words.len() > 1 && words.iter().all(|word| decimal(word).is_some())).then(|| words.join(" "))
}

/// No test prints a leading zero, which tells `01000000 02000000` from decimal words.
fn decimal(word: &str) -> Option<i128> {
    word.parse().ok().filter(|number: &i128| number.to_string() == word)
}

#[cfg(test)]
mod tests {
    use super::expected_data;

    fn hex(text: &str, size: usize) -> Result<String, String> {
        expected_data(text, &vec![0xee; size]).map(hex::encode)
    }

    #[test]
    fn the_size_of_the_data_gives_the_width() {
        assert_eq!(hex("258 ", 8).unwrap(), "0201000000000000");
        assert_eq!(hex("258", 8).unwrap(), "0201000000000000");
        assert_eq!(hex("10 -1", 8).unwrap(), "0a000000ffffffff");
        assert_eq!(hex("10 4294967295", 8).unwrap(), "0a000000ffffffff");
        assert_eq!(hex("1 2 3 4", 8).unwrap(), "0100020003000400");
        assert_eq!(hex("18446744073709551615 ", 12).unwrap(), "ffffffffffffffffeeeeeeee");
    }

    #[test]
    fn hex_of_decimal_digits_stays_hex() {
        for text in ["1000000020000000", "10 00 00 00 20 00 00 00", "0x10000000 0x20000000"] {
            assert_eq!(hex(text, 8).unwrap(), "1000000020000000");
        }
        assert_eq!(hex("01000000 02000000", 8).unwrap(), "0100000002000000");
        assert_eq!(hex("10 20 30 40", 4).unwrap(), "10203040");
        assert_eq!(hex("1020", 16).unwrap(), "1020");
        assert_eq!(hex(" ", 8).unwrap(), "");
    }

    #[test]
    fn words_that_cannot_be_the_data_are_refused() {
        assert!(hex("1 2 3", 16).unwrap_err().contains("3 words, but the plan's 16 bytes are 2"));
        assert!(hex("1 4294967296", 8).unwrap_err().contains("4294967296 does not fit"));
        assert!(hex("1 0.5", 8).unwrap_err().contains("neither whole decimal words nor hex"));
    }
}
