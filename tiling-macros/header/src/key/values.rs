//! The values of one part.
//!
//! A declaration is read twice by CANN: by the host's C++ compiler, and by the kernel compiler,
//! which only collects runs of digits. It is taken here where the two agree. A selection is read
//! by the kernel compiler alone, and so in its way.

use std::collections::HashSet;
use std::ops::Range;

use super::{Kind, Port};
use crate::error::{Error, Location, Result};
use crate::ge;
use crate::integer::Integer;
use crate::lex::{self, Token, excerpt};
use crate::limits::{Budget, KEYS};
use crate::preprocess::Unit;

const UI_RANGE: u64 = 0;
const UI_LIST: u64 = 1;
const UI_MIX: u64 = 2;

pub(super) struct Arguments<'a> {
    pub(super) unit: &'a Unit,
    pub(super) budget: &'a Budget,
    pub(super) range: Range<usize>,
    pub(super) at: &'a Location,
}

impl<'a> Arguments<'a> {
    /// The width, the values and the tensor of a declaration.
    pub(super) fn declared(&self, kind: Kind) -> Result<(u64, Vec<u64>, Option<Port>)> {
        let (mut numbers, mut tensor) = (Vec::new(), None);
        for (position, item) in self.items() {
            match port(item).filter(|_| matches!(kind, Kind::Datatype | Kind::Format)) {
                Some(port) => tensor = tensor.or(Some(port)),
                None => {
                    numbers.push(plain(item, kind).ok_or_else(|| self.not_plain(position, item))?)
                }
            }
        }
        let bits = match kind {
            Kind::Uint if !numbers.is_empty() => numbers.remove(0),
            Kind::Bool => 1,
            _ => 8,
        };
        Ok((bits, self.values(numbers, kind)?, tensor))
    }

    pub(super) fn selected(&self, kind: Kind) -> Result<Vec<u64>> {
        let mut numbers = Vec::new();
        for (position, item) in self.items() {
            let may_be_macro =
                item.iter().any(Token::is_name) && self.unit.missing_before(position).is_some();
            match plain(item, kind) {
                Some(number) => numbers.push(number),
                None if may_be_macro || matches!(kind, Kind::Datatype | Kind::Format) => {
                    return Err(self.not_plain(position, item));
                }
                None => {
                    numbers.extend(digit_runs(item).ok_or_else(|| self.not_plain(position, item))?)
                }
            }
        }
        self.values(numbers, kind)
    }

    /// Each argument that is not empty, with its position.
    fn items(&self) -> impl Iterator<Item = (usize, &'a [Token])> {
        let items = self.unit.tokens[self.range.clone()].split(|token| token.is(","));
        let placed = items.scan(self.range.start, |next, item| {
            Some((std::mem::replace(next, *next + item.len() + 1), item))
        });
        placed.filter(|(_, item)| !item.is_empty())
    }

    fn not_plain(&self, position: usize, item: &[Token]) -> Error {
        let is_unknown = |token: &Token| token.is_name() && !token.is("true") && !token.is("false");
        match item.iter().position(is_unknown) {
            Some(name) => self.unit.unknown(position + name),
            None if item[0].kind == lex::Kind::Hole => item[0].location.error(&*item[0].text),
            None => item[0].location.error(format!(
                "CANN's kernel compiler would misread `{}`; write a plain decimal number",
                excerpt(item)
            )),
        }
    }

    fn values(&self, numbers: Vec<u64>, kind: Kind) -> Result<Vec<u64>> {
        let values = if kind == Kind::Uint { self.spread(&numbers)? } else { numbers };
        let mut seen = HashSet::new();
        match values.iter().find(|&value| !seen.insert(value)) {
            Some(twice) => Err(self.at.error(format!("the value {twice} is listed twice"))),
            None if values.is_empty() => Err(self.at.error("no value is listed")),
            None => Ok(values),
        }
    }

    /// The integers that a list, some ranges, or ranges and then a list stand for.
    fn spread(&self, numbers: &[u64]) -> Result<Vec<u64>> {
        let (ranges, singles) = match numbers {
            [UI_LIST, values @ ..] => (&[][..], values),
            [form @ (UI_RANGE | UI_MIX), count, rest @ ..] if *count <= rest.len() as u64 / 2 => {
                let (ranges, singles) = rest.split_at(2 * *count as usize);
                (ranges, if *form == UI_MIX { singles } else { &[] })
            }
            _ => {
                return Err(self.at.error(
                    "expected `ASCENDC_TPL_UI_LIST` and values, or `ASCENDC_TPL_UI_RANGE` or \
                     `ASCENDC_TPL_UI_MIX`, a count, and that many pairs of ends",
                ));
            }
        };
        let ranges = ranges.as_chunks().0.iter().flat_map(|&[low, high]| low..=high);
        let values: Vec<_> = ranges.chain(singles.iter().copied()).take(KEYS + 1).collect();
        self.budget.spend(values.len(), self.at)?;
        match values.len() > KEYS {
            true => Err(self.at.error(format!("this part exceeds the limit of {KEYS} values"))),
            false => Ok(values),
        }
    }
}

fn port(item: &[Token]) -> Option<Port> {
    let index = plain(item.get(1..)?, Kind::Uint)?;
    match &*item[0].text {
        "ASCENDC_TPL_INPUT" => Some(Port::Input(index)),
        "ASCENDC_TPL_OUTPUT" => Some(Port::Output(index)),
        _ => None,
    }
}

/// The value of an argument that both compilers read alike.
fn plain(mut item: &[Token], kind: Kind) -> Option<u64> {
    while let [open, inner @ .., close] = item
        && open.is("(")
        && close.is(")")
    {
        item = inner;
    }
    let name = |prefix| {
        let text = &item.last().filter(|_| item.len() == 1 || item[item.len() - 2].is("::"))?.text;
        text.strip_prefix("C_").unwrap_or(text).strip_prefix(prefix)
    };
    match (item, kind) {
        ([number], _) if number.kind == lex::Kind::Number => {
            let value = u64::try_from(Integer::literal(&number.text, true).ok()?.value).ok()?;
            (digit_runs(item)? == [value]).then_some(value)
        }
        (_, Kind::Datatype) => ge::dtype_code(name("DT_")?).map(u64::from),
        (_, Kind::Format) => ge::format_code(name("FORMAT_")?).map(u64::from),
        _ => None,
    }
}

fn digit_runs(item: &[Token]) -> Option<Vec<u64>> {
    if item.iter().any(|token| token.kind == lex::Kind::Hole) {
        return None;
    }
    let runs = item.iter().flat_map(|token| token.text.split(|c: char| !c.is_ascii_digit()));
    runs.filter(|run| !run.is_empty()).map(|run| run.parse().ok()).collect()
}
