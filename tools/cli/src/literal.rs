//! Values as Python and people write them: `(4, 1024)`, `['a', None]`, `{'eps': 1e-05}`.

mod arithmetic;

use std::fmt;

use tiling_core::op::AttrValue;
use tiling_core::{Error, Result, TensorDesc};

/// Real values nest three deep.
const MAX_DEPTH: usize = 32;

/// A parsed value. Brackets always make a list, so `(1)` is read as the `(1,)` that was meant.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Literal {
    None,
    /// A number, a truth value or a name without quotes. Its use decides its type.
    Word(String),
    Str(String),
    List(Vec<Literal>),
    Dict(Vec<(Literal, Literal)>),
}

impl Literal {
    /// Reads one value. Items with commas but no brackets are a list, and no text is `None`.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser { rest: text, repeated: 0 };
        let mut items = parser.items(None, |parser| parser.value(0))?;
        Ok(if items.len() > 1 { Self::List(items) } else { items.pop().unwrap_or(Self::None) })
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::Word(text) | Self::Str(text) => Some(text),
            _ => None,
        }
    }

    /// The items of a list. Any other value is its own only item, and `None` has none.
    pub(crate) fn items(&self) -> &[Self] {
        match self {
            Self::None => &[],
            Self::List(items) => items,
            one => std::slice::from_ref(one),
        }
    }

    pub(crate) fn dims(&self) -> Result<Vec<i64>, String> {
        let dim = |dim: &Self| {
            let number = dim.text().and_then(|text| text.parse().ok());
            number.ok_or_else(|| format!("a dim is `{dim}`, but must be an integer of 64 bits"))
        };
        self.items().iter().map(dim).collect()
    }

    /// This value for an attr. The operator's declaration then checks its type.
    pub(crate) fn to_attr(&self) -> Result<AttrValue> {
        Ok(match self {
            Self::Word(word) => match (truth(word), word.parse(), word.parse::<f32>()) {
                (Some(flag), ..) => AttrValue::Bool(flag),
                (_, Ok(int), _) => AttrValue::Int(int),
                (.., Ok(float)) if float.is_infinite() && word.contains(char::is_numeric) => {
                    return Err(Error::refused(&[], format_args!("{word} does not fit float32")));
                }
                (.., Ok(float)) => AttrValue::Float(float),
                _ => AttrValue::Str(word.clone()),
            },
            Self::Str(text) => AttrValue::Str(text.clone()),
            Self::List(items) => {
                AttrValue::List(items.iter().map(Self::to_attr).collect::<Result<_>>()?)
            }
            Self::None | Self::Dict(_) => {
                let allowed = "a number, a truth value, a string or a list of them";
                return Err(Error::refused(&[], format_args!("has {self}, but must be {allowed}")));
            }
        })
    }

    /// `tensor` with these numbers as its values.
    pub(crate) fn fill(&self, tensor: TensorDesc) -> Result<TensorDesc> {
        let mut words = Vec::new();
        self.flatten(&mut words)?;
        let int = |word: &&str| truth(word).map(i128::from).or_else(|| word.parse().ok());
        if let Some(ints) = words.iter().map(int).collect::<Option<Vec<i128>>>() {
            return tensor.with_ints(ints);
        }
        let float = |word: &&str| word.parse().map_err(|_| no_number(word));
        tensor.with_floats(words.iter().map(float).collect::<Result<Vec<f64>>>()?)
    }

    fn flatten<'a>(&'a self, words: &mut Vec<&'a str>) -> Result<()> {
        match self {
            Self::List(items) => return items.iter().try_for_each(|item| item.flatten(words)),
            one => words.push(one.text().ok_or_else(|| no_number(one))?),
        }
        Ok(())
    }
}

fn no_number(value: impl fmt::Display) -> Error {
    Error::refused(&[], format_args!("a value is `{value}`, but must be a number"))
}

fn truth(word: &str) -> Option<bool> {
    let is = |name: &str| word.eq_ignore_ascii_case(name);
    (is("true") || is("false")).then(|| is("true"))
}

impl From<serde_json::Value> for Literal {
    fn from(value: serde_json::Value) -> Self {
        use serde_json::Value;
        match value {
            Value::Null => Self::None,
            Value::Bool(_) | Value::Number(_) => Self::Word(value.to_string()),
            Value::String(text) => Self::Str(text),
            Value::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Value::Object(map) => {
                Self::Dict(map.into_iter().map(|(key, it)| (Self::Str(key), it.into())).collect())
            }
        }
    }
}

/// For messages, so what it holds is left out.
impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("None"),
            Self::Word(text) | Self::Str(text) => write!(f, "{}", text.escape_debug()),
            Self::List(_) => f.write_str("[...]"),
            Self::Dict(_) => f.write_str("{...}"),
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    /// How many values have been made by repeating a list.
    repeated: usize,
}

impl Parser<'_> {
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    /// Steps over `expected`, if it is next. `None` is the end of the text.
    fn eat(&mut self, expected: Option<char>) -> bool {
        let found = self.peek() == expected;
        if found {
            self.rest = &self.rest[expected.map_or(0, char::len_utf8)..];
        }
        found
    }

    fn unexpected(&self, expected: impl fmt::Display) -> String {
        match self.rest.chars().take(20).collect::<String>() {
            next if next.is_empty() => format!("expected {expected}, but the text ends"),
            next => format!("expected {expected} at `{next}`"),
        }
    }

    fn items<T>(
        &mut self,
        close: Option<char>,
        item: impl Fn(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(Some(',')) && self.peek() != close {
                let close = close.map_or("the end".to_owned(), |close| format!("`{close}`"));
                return Err(self.unexpected(format_args!("`,` or {close}")));
            }
        }
        Ok(items)
    }

    fn value(&mut self, depth: usize) -> Result<Literal, String> {
        if depth > MAX_DEPTH {
            return Err(format!("brackets nest deeper than the limit of {MAX_DEPTH}"));
        }
        let inner = |parser: &mut Self| parser.value(depth + 1);
        let entry = |parser: &mut Self| match (inner(parser)?, parser.eat(Some(':'))) {
            (key, true) => Ok((key, inner(parser)?)),
            (_, false) => Err(parser.unexpected("`:`")),
        };
        if let Some(number) = self.arithmetic() {
            return number;
        }
        for (open, close) in [('(', ')'), ('[', ']')] {
            if self.eat(Some(open)) {
                let items = self.items(Some(close), inner)?;
                return self.combined(items, depth);
            }
        }
        if self.eat(Some('{')) {
            return self.items(Some('}'), entry).map(Literal::Dict);
        }
        // A spreadsheet turns typed quotes into curly ones.
        for (open, close) in [('\'', '\''), ('"', '"'), ('‘', '’'), ('“', '”')] {
            if self.eat(Some(open)) {
                // Python joins strings that follow each other.
                let mut text = self.string(close)?;
                while self.eat(Some(open)) {
                    text += &self.string(close)?;
                }
                return Ok(Literal::Str(text));
            }
        }
        let in_word = |c: char| c.is_ascii_alphanumeric() || "_+-.".contains(c);
        let (word, rest) =
            self.rest.split_at(self.rest.find(|c| !in_word(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        match word {
            "" => Err(self.unexpected("a value")),
            "None" | "null" => Ok(Literal::None),
            // Python has no other way to write an infinity.
            "float" | "-float" if self.eat_text("(") => {
                match (inner(self)?.text(), self.eat_text(")")) {
                    (Some(text), true) => {
                        let point = if text.parse::<i64>().is_ok() { ".0" } else { "" };
                        Ok(Literal::Word(format!(
                            "{}{text}{point}",
                            word.trim_end_matches("float")
                        )))
                    }
                    _ => Err(self.unexpected("a number and `)`")),
                }
            }
            word => Ok(Literal::Word(word.to_owned())),
        }
    }

    fn string(&mut self, close: char) -> Result<String, String> {
        let (mut text, mut chars) = (String::new(), self.rest.chars());
        while let Some(c) = chars.next() {
            if c == close {
                self.rest = chars.as_str();
                return Ok(text);
            }
            text.push(if c == '\\' {
                escaped(&mut chars).ok_or("a string has an unknown escape")?
            } else {
                c
            });
        }
        Err(format!("a string has no closing `{close}`"))
    }
}

/// The character after a backslash, as Rust's `Debug` writes it.
fn escaped(chars: &mut std::str::Chars<'_>) -> Option<char> {
    Some(match chars.next()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        '0' => '\0',
        'u' => {
            let (code, rest) = chars.as_str().strip_prefix('{')?.split_once('}')?;
            *chars = rest.chars();
            char::from_u32(u32::from_str_radix(code, 16).ok()?)?
        }
        c @ ('\\' | '\'' | '"') => c,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_back_what_an_attr_displays() {
        let texts = vec!["a, 'b' \"c\" \\ \n\u{7f}", "None", "", "行"];
        let floats = vec![1e-5, f32::NAN, f32::NEG_INFINITY, -0.0, f32::MAX];
        let ints = vec![vec![i64::MIN], vec![], vec![1, 2]];
        for value in [AttrValue::from(texts), floats.into(), ints.into(), vec![true, false].into()]
        {
            assert_eq!(Literal::parse(&value.to_string()).unwrap().to_attr().unwrap(), value);
        }
    }

    #[test]
    fn joins_adjacent_strings() {
        assert_eq!(Literal::parse("'re' 'lu'''"), Ok(Literal::Str("relu".into())));
    }

    #[test]
    fn says_what_is_malformed() {
        for (text, message) in [
            ("(1, 2", "expected `,` or `)`, but the text ends"),
            ("(1,, 2)", "expected a value at `, 2)`"),
            ("{'a' 1}", "expected `:` at `1}`"),
            ("(1) (2)", "expected `,` or the end at `(2)`"),
            ("'a", "a string has no closing `'`"),
            (&"(".repeat(100_000), "brackets nest deeper than the limit of 32"),
        ] {
            assert_eq!(Literal::parse(text).unwrap_err(), message);
        }
    }
}
