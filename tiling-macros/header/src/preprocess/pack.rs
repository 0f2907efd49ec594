//! `#pragma pack`.

use crate::error::{Error, Result};
use crate::lex::{Token, excerpt};
use crate::limits::NESTING;

/// The cap on the alignment of members, if there is one, or why it is unknown.
pub(crate) type Packing = Result<Option<u64>>;

#[derive(Clone, PartialEq)]
pub(super) struct Stack {
    pub(super) current: Packing,
    pushed: Vec<Packing>,
    /// Set once it is unknown what lies under `pushed`.
    bottom: Option<Packing>,
}

impl Default for Stack {
    fn default() -> Self {
        Self { current: Ok(None), pushed: Vec::new(), bottom: None }
    }
}

/// Whether a pragma is one compiler's own way to pack structs.
pub(super) fn is_foreign(pragma: &[Token]) -> bool {
    pragma.iter().take(2).any(|word| word.is("align"))
        || pragma.iter().any(|word| word.text.contains("pack-struct"))
}

impl Stack {
    pub(super) fn apply(&mut self, pragma: &[Token]) {
        let words: Vec<_> = pragma.iter().map(|token| &*token.text).collect();
        let cap = |text: &str| text.parse().ok().filter(|cap| [1, 2, 4, 8, 16].contains(cap));
        let has_room = self.pushed.len() < NESTING;
        match words[1..] {
            ["(", ")"] => self.current = Ok(None),
            ["(", "push", ")"] if has_room => self.pushed.push(self.current.clone()),
            ["(", "push", ",", n, ")"] if has_room && cap(n).is_some() => {
                self.pushed.push(std::mem::replace(&mut self.current, Ok(cap(n))));
            }
            ["(", "pop", ")"] => {
                if let Some(previous) = self.pushed.pop().or_else(|| self.bottom.clone()) {
                    self.current = previous;
                }
            }
            ["(", n, ")"] if cap(n).is_some() => self.current = Ok(cap(n)),
            // Compilers disagree on a macro as the argument, and on popping to a label.
            _ => self.lose_track(pragma[0].location.error(format!(
                "cannot follow `#pragma {}`; the forms are (N), (), (push), (push, N) and (pop), \
                 with N a literal 1, 2, 4, 8 or 16, at most {NESTING} deep",
                excerpt(pragma)
            ))),
        }
    }

    pub(super) fn lose_track(&mut self, why: Error) {
        *self = Self { current: Err(why.clone()), pushed: Vec::new(), bottom: Some(Err(why)) };
    }
}
