//! Splits a file into tokens, and hangs each comment on the token that it describes.

use std::rc::Rc;

use crate::branch::Branch;
use crate::error::{Location, Result};
use crate::limits::{Budget, NAME_BYTES};
use crate::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    Number,
    /// A string or character literal, with its quotes.
    Quoted,
    Punctuation,
    /// Stands for text that the reader could not get. The token's text says why.
    Hole,
    End,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) text: Rc<str>,
    pub(crate) location: Location,
    pub(crate) starts_line: bool,
    pub(crate) follows_space: bool,
    /// A name that never expands: the operand of `defined`, or a macro's in its own expansion.
    pub(crate) inert: bool,
    /// The undecided conditional that this token depends on.
    pub(crate) branch: Branch,
    pub(crate) comments: Option<Rc<Comments>>,
}

/// Lines of comment, each ending in a newline.
#[derive(Clone, Debug, Default)]
pub(crate) struct Comments {
    pub(crate) above: Vec<u8>,
    pub(crate) beside: Vec<u8>,
}

impl Token {
    pub(crate) fn new(kind: Kind, text: &str, location: &Location) -> Self {
        Self {
            kind,
            text: text.into(),
            location: location.clone(),
            starts_line: false,
            follows_space: true,
            inert: false,
            branch: Branch::CERTAIN,
            comments: None,
        }
    }

    pub(crate) fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    /// What another copy of this token draws from the [`Budget`].
    pub(crate) fn cost(&self) -> usize {
        let comments = self.comments.as_ref().map_or(0, |c| c.above.len() + c.beside.len());
        Budget::tokens_in(self.text.len() + comments)
    }

    pub(crate) fn is_name(&self) -> bool {
        self.kind == Kind::Name
    }

    /// Whether this is a name without lower-case letters, as those of macros are by convention.
    pub(crate) fn is_upper_case(&self) -> bool {
        self.is_name() && !self.text.contains(|c: char| c.is_ascii_lowercase())
    }

    /// Whether this is a name that C++ keeps for the compiler, such as `__CCE_AICORE__`.
    pub(crate) fn is_reserved(&self) -> bool {
        self.is_name() && matches!(self.text.as_bytes(), [b'_', b'_' | b'A'..=b'Z', ..])
    }
}

/// Tokens as they were written, give or take spaces.
pub(crate) fn spell(tokens: &[Token]) -> String {
    let spaced = tokens.iter().flat_map(|t| [if t.follows_space { " " } else { "" }, &t.text]);
    spaced.skip(1).collect()
}

/// The start of [`spell`], for a message.
pub(crate) fn excerpt(tokens: &[Token]) -> String {
    spell(&tokens[..tokens.len().min(40)]).chars().take(160).collect()
}

/// The value of a decimal literal such as `1e-5` or `0.5f`.
pub(crate) fn float_literal(text: &str) -> Option<f64> {
    match text.strip_suffix(['f', 'F']) {
        _ if !text.contains(['.', 'e', 'E']) => None,
        Some(single) => single.parse::<f32>().ok().map(f64::from),
        None => text.parse().ok(),
    }
}

pub(crate) fn tokenize(bytes: &[u8], file: &Location, budget: &Budget) -> Result<Vec<Token>> {
    let source = Source::new(bytes, file)?;
    let mut lexer =
        Lexer { source: &source, tokens: Vec::new(), above: Vec::new(), beside_column: None };
    let (mut offset, mut starts_line, mut follows_space, mut line_is_blank) = (0, true, true, true);
    while let Some(rest @ [first, ..]) = source.text.get(offset..) {
        if first.is_ascii_whitespace() || matches!(first, 0x0B | 0x1A) {
            if *first == b'\n' {
                if line_is_blank {
                    lexer.above.clear();
                    lexer.beside_column = None;
                }
                (starts_line, line_is_blank) = (true, true);
            }
            (offset, follows_space) = (offset + 1, true);
            continue;
        }
        line_is_blank = false;
        let (line, column) = source.position(offset);
        let location = Location { file: file.file.clone(), line };
        if let Some(len) = comment_len(rest, &location)? {
            lexer.keep_comment(&rest[..len], starts_line, column);
            (offset, follows_space) = (offset + len, true);
            continue;
        }
        let (kind, len) = lexer.measure(rest);
        if kind != Kind::Quoted && len > NAME_BYTES {
            return Err(location.error(format!("a name exceeds the limit of {NAME_BYTES} bytes")));
        }
        budget.spend(1, &location)?;
        let token = Token::new(kind, &String::from_utf8_lossy(&rest[..len]), &location);
        lexer.push(Token { starts_line, follows_space, ..token });
        (offset, starts_line, follows_space) = (offset + len, false, false);
    }
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    source: &'a Source,
    tokens: Vec<Token>,
    /// Comments that wait for the next token.
    above: Vec<u8>,
    /// The column of the comment beside the last token. Lines aligned with it continue it.
    beside_column: Option<usize>,
}

impl Lexer<'_> {
    fn push(&mut self, mut token: Token) {
        if !self.above.is_empty() {
            let above = std::mem::take(&mut self.above);
            token.comments = Some(Rc::new(Comments { above, beside: Vec::new() }));
        }
        self.beside_column = None;
        self.tokens.push(token);
    }

    fn keep_comment(&mut self, comment: &[u8], starts_line: bool, column: usize) {
        let beside = !starts_line || self.beside_column == Some(column);
        self.beside_column = beside.then_some(column);
        let lines = match self.tokens.last_mut() {
            Some(last) if beside => &mut Rc::make_mut(last.comments.get_or_insert_default()).beside,
            _ => &mut self.above,
        };
        let body = match comment {
            [b'/', b'*', body @ .., b'*', b'/'] => body,
            _ => &comment[2..],
        };
        for line in body.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
            let markers = line.iter().take_while(|byte| b"/*!<".contains(byte)).count();
            lines.extend_from_slice(line[markers..].trim_ascii());
            lines.push(b'\n');
        }
    }

    fn measure(&self, rest: &[u8]) -> (Kind, usize) {
        match rest {
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_len(rest)),
            [b'"' | b'\'', ..] => (Kind::Quoted, self.quoted_len(rest)),
            [first, ..] if is_word(*first) => {
                let len = rest.iter().take_while(|&&byte| is_word(byte)).count();
                let is_raw = matches!(&rest[..len], b"R" | b"LR" | b"uR" | b"UR" | b"u8R");
                match is_raw.then(|| raw_string_len(&rest[len..])).flatten() {
                    Some(string) => (Kind::Quoted, len + string),
                    None => (Kind::Name, len),
                }
            }
            [b'.', b'.', b'.', ..] => (Kind::Punctuation, 3),
            [a @ (b':' | b'#' | b'<' | b'>' | b'&' | b'|' | b'+' | b'-'), b, ..] if a == b => {
                (Kind::Punctuation, 2)
            }
            [b'<' | b'>' | b'=' | b'!', b'=', ..] | [b'-', b'>', ..] => (Kind::Punctuation, 2),
            _ => (Kind::Punctuation, 1),
        }
    }

    /// An unclosed quote ends with its line, as the apostrophes of prose under `#if 0` require.
    fn quoted_len(&self, rest: &[u8]) -> usize {
        let mut len = 1;
        loop {
            len += match &rest[len..] {
                [] | [b'\n', ..] => return len,
                [quote, ..] if *quote == rest[0] => return len + 1,
                [b'\\', _, ..] => 2,
                text => self.source.char_width(text),
            };
        }
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn find(text: &[u8], needle: &[u8]) -> Option<usize> {
    text.windows(needle.len()).position(|window| window == needle)
}

fn comment_len(rest: &[u8], location: &Location) -> Result<Option<usize>> {
    match rest {
        [b'/', b'/', ..] => Ok(Some(rest.iter().take_while(|&&byte| byte != b'\n').count())),
        [b'/', b'*', body @ ..] => match find(body, b"*/") {
            Some(len) => Ok(Some(len + 4)),
            None => Err(location.error("this comment is never closed")),
        },
        _ => Ok(None),
    }
}

fn number_len(rest: &[u8]) -> usize {
    let mut len = 0;
    loop {
        len += match &rest[len..] {
            [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] => 2,
            [b'\'', next, ..] if is_word(*next) => 2,
            [next, ..] if is_word(*next) || *next == b'.' => 1,
            _ => return len,
        };
    }
}

fn raw_string_len(rest: &[u8]) -> Option<usize> {
    let open = rest.strip_prefix(b"\"")?.iter().take(17).position(|&byte| byte == b'(')?;
    let close = [b")", &rest[1..=open], b"\""].concat();
    Some(find(rest, &close).map_or(rest.len(), |at| at + close.len()))
}
