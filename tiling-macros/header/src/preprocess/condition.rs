//! `#if` and its relatives.

use super::Preprocessor;
use super::pack;
use crate::cursor::{Cursor, Descent};
use crate::error::{Error, Location, Result};
use crate::expression::{Evaluate, Value};
use crate::integer::Integer;
use crate::lex::{Kind, Token};
use crate::limits::{NESTING, too_deep};

pub(super) struct Conditional {
    pub(super) location: Location,
    /// Whether the current arm is read.
    active: bool,
    /// Whether later arms are sure to be skipped.
    settled: bool,
    /// Why it is unknown if an earlier arm was taken.
    doubt: Option<Error>,
    /// For an undecided arm: its first token, and the packing that it started with.
    undecided: Option<(usize, pack::Stack)>,
    changed_packing: bool,
    left_braces_unpaired: bool,
}

impl Preprocessor<'_> {
    pub(super) fn is_active(&self) -> bool {
        self.conditionals.last().is_none_or(|conditional| conditional.active)
    }

    pub(super) fn begin_conditional(&mut self, line: &[Token], is_taken: bool) -> Result<()> {
        let location = line[0].location.clone();
        if self.conditionals.len() == NESTING {
            return Err(too_deep("conditionals", &location));
        }
        self.conditionals.push(Conditional {
            location,
            active: false,
            settled: !self.is_active(),
            doubt: None,
            undecided: None,
            changed_packing: false,
            left_braces_unpaired: false,
        });
        self.enter_arm(line, is_taken)
    }

    pub(super) fn next_arm(&mut self, line: &[Token]) -> Result<()> {
        self.leave_arm()?;
        self.enter_arm(line, false)
    }

    pub(super) fn end_conditional(&mut self) -> Result<()> {
        self.leave_arm()?;
        if let Some(Conditional { changed_packing: true, doubt: Some(doubt), location, .. }) =
            self.conditionals.pop()
        {
            let cause = "`#pragma pack` depends on an undecided conditional";
            self.pack.lose_track(doubt.seen_from(&location, cause.into()));
            self.record_packing();
        }
        Ok(())
    }

    fn enter_arm(&mut self, line: &[Token], is_taken: bool) -> Result<()> {
        let verdict = match self.conditionals.last() {
            Some(Conditional { settled: true, .. }) => Ok(false),
            _ if is_taken => Ok(true),
            _ => self.decide(line)?,
        };
        let Some(conditional) = self.conditionals.last_mut() else { return Ok(()) };
        conditional.active = verdict != Ok(false);
        conditional.settled |= verdict == Ok(true);
        conditional.doubt = verdict.err().or(conditional.doubt.take());
        if let (true, Some(doubt)) = (conditional.active, &conditional.doubt) {
            self.unit.branches.open(doubt.clone());
            conditional.undecided = Some((self.unit.tokens.len(), self.pack.clone()));
        }
        Ok(())
    }

    fn leave_arm(&mut self) -> Result<()> {
        let Some(conditional) = self.conditionals.last_mut() else { return Ok(()) };
        let Some((start, pack)) = conditional.undecided.take() else { return Ok(()) };
        self.unit.branches.close();

        // Arms that each open the same function or struct must together open it only once.
        let arm = &mut self.unit.tokens[start..];
        self.budget.spend(arm.len() / 16, &conditional.location)?;
        let unpaired = unpaired_braces(arm);
        if conditional.left_braces_unpaired {
            for &index in &unpaired {
                (arm[index].kind, arm[index].text) =
                    (Kind::Hole, "this brace depends on an undecided conditional".into());
            }
        }
        conditional.left_braces_unpaired |= !unpaired.is_empty();

        if pack != self.pack {
            conditional.changed_packing = true;
            self.pack = pack;
            self.record_packing();
        }
        Ok(())
    }

    /// The inner result is the verdict or the doubt; the outer one ends the read.
    fn decide(&self, line: &[Token]) -> Result<Result<bool>> {
        let keyword = &line[1];
        match (&*keyword.text, line.get(2)) {
            ("else", _) => return Ok(Ok(true)),
            ("ifdef" | "elifdef", Some(name)) => return Ok(self.is_defined(name)),
            ("ifndef" | "elifndef", Some(name)) => return Ok(self.is_defined(name).map(|is| !is)),
            _ => {}
        }
        let mut tokens = self.expand(line[2..].to_vec(), 0)?;
        tokens.push(Token::new(Kind::End, "", &keyword.location));

        let mut condition = Condition { preprocessor: self, cursor: Cursor::new(&tokens) };
        Ok(condition.expression().and_then(|value| match condition.cursor.at_end() {
            true => Ok(value?.value != 0),
            false => Err(condition.cursor.unexpected("an operator")),
        }))
    }
}

fn unpaired_braces(tokens: &[Token]) -> Vec<usize> {
    let mut unpaired: Vec<usize> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.is("{")
            || (token.is("}") && unpaired.pop_if(|open| tokens[*open].is("{")).is_none())
        {
            unpaired.push(index);
        }
    }
    unpaired
}

struct Condition<'a> {
    preprocessor: &'a Preprocessor<'a>,
    cursor: Cursor<'a>,
}

impl<'a> Descent<'a> for Condition<'a> {
    fn cursor(&mut self) -> &mut Cursor<'a> {
        &mut self.cursor
    }
}

impl<'a> Evaluate<'a> for Condition<'a> {
    const WIDE: bool = true;

    fn named_operand(&mut self) -> Result<Value> {
        let name = self.cursor.name()?;
        let truth = if name.is("defined") {
            let parenthesized = self.cursor.eat("(");
            let defined = self.preprocessor.is_defined(self.cursor.name()?);
            if parenthesized {
                self.cursor.expect(")")?;
            }
            defined
        } else if self.cursor.at("(") {
            let start = self.cursor.position;
            self.cursor.skip();
            match self.cursor.since(start) {
                [_, file @ .., _] if name.is("__has_include") => {
                    self.preprocessor.has_include(name, file)
                }
                _ => Err(name.location.error(format!("`{}` is not a known macro", name.text))),
            }
        } else {
            // A name that is left after expansion counts as 0.
            self.preprocessor.is_defined(name).map(|_| false)
        };
        Ok(truth.map(Integer::truth))
    }
}
