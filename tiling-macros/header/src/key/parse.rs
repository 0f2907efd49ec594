//! Reads the calls of CANN's key macros.
//!
//! CANN's kernel compiler takes them as a flat list, in which each `ASCENDC_TPL_ARGS_SEL` starts a
//! group. Real headers rely on that: they lack commas, or close a group too early.

use std::collections::HashSet;
use std::ops::Range;

use super::values::Arguments;
use super::{KeyHeader, Kind, Part, Selection};
use crate::cursor::Cursor;
use crate::error::{Location, Result};
use crate::lex::{self, Token, spell};
use crate::limits::Budget;
use crate::preprocess::Unit;

const PREFIX: &str = "ASCENDC_TPL_";

/// A call of a macro that starts with [`PREFIX`].
struct Call<'a> {
    /// The rest of its name.
    name: &'a str,
    location: &'a Location,
    arguments: Range<usize>,
}

struct Parser<'a> {
    unit: &'a Unit,
    budget: &'a Budget,
    cursor: Cursor<'a>,
}

pub(super) fn run(unit: &Unit, budget: &Budget) -> Result<Option<KeyHeader>> {
    let mut parser = Parser { unit, budget, cursor: Cursor::new(&unit.tokens) };
    let Some(declaration) = parser.only("ARGS_DECL")? else { return Ok(None) };
    let (op, rest) = parser.split_name(&declaration)?;
    let mut parts = Vec::new();
    for call in parser.calls(rest, true)? {
        parts.push(parser.part(&call, &parts)?);
    }
    let Some(selection) = parser.only("SEL")? else {
        let missing =
            unit.missing_before(usize::MAX).map(|missing| format!(", or is in {missing}"));
        return Err(declaration.location.error(format!(
            "no `{PREFIX}SEL` goes with this declaration; it is in a file that includes this one, \
             needs a macro (pass -D){}",
            missing.unwrap_or_default()
        )));
    };
    let calls = parser.calls(selection.arguments, false)?;
    let groups = calls.chunk_by(|_, next| next.name != "ARGS_SEL");
    let groups = groups.filter(|group| group.iter().any(|call| call.name != "ARGS_SEL"));
    let declared: Vec<_> = parts.iter().map(|part| part.values.iter().copied().collect()).collect();
    let selections = groups.map(|group| parser.selection(group, &parts, &declared));
    let selections: Vec<_> = selections.collect::<Result<_>>()?;
    if selections.is_empty() {
        return Err(selection.location.error("this selects no key; if it needs a macro, pass -D"));
    }
    Ok(Some(KeyHeader {
        op,
        location: declaration.location.clone(),
        parts,
        selections_location: selection.location.clone(),
        selections,
        files: unit.files.clone(),
    }))
}

fn kind(word: &str) -> Option<Kind> {
    Some(match word {
        "UINT" => Kind::Uint,
        "BOOL" => Kind::Bool,
        "DTYPE" => Kind::Dtype,
        "DATATYPE" => Kind::Datatype,
        "FORMAT" => Kind::Format,
        "KERNEL_TYPE" | "SHARED_KERNEL_TYPE" => Kind::KernelType,
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    fn call_at(&mut self, position: usize) -> Option<Call<'a>> {
        let Token { text, location, .. } = self.cursor.token_at(position);
        let name =
            text.strip_prefix(PREFIX).filter(|_| self.cursor.token_at(position + 1).is("("))?;
        self.cursor.position = position + 2;
        Some(Call { name, location, arguments: position + 2..self.cursor.closer() })
    }

    fn only(&mut self, name: &str) -> Result<Option<Call<'a>>> {
        let unit = self.unit;
        let mut calls =
            (0..unit.tokens.len()).filter_map(|at| self.call_at(at)).filter(|it| it.name == name);
        let Some(first) = calls.next() else { return Ok(None) };
        unit.check_certain(&unit.tokens[first.arguments.start - 2..first.arguments.end])?;
        if unit.tokens[first.arguments.end].kind == lex::Kind::End {
            return Err(first.location.error("these arguments are never closed"));
        }
        match calls.next() {
            Some(second) => Err(second
                .location
                .error(format!("`{PREFIX}{name}` is also called at {}", first.location))),
            None => Ok(Some(first)),
        }
    }

    /// The calls among some tokens, with those inside each `ARGS_SEL` after it.
    ///
    /// CANN passes over other names. So does this, unless a missing include may define them or the
    /// host compiles these tokens too.
    fn calls(&mut self, range: Range<usize>, is_compiled: bool) -> Result<Vec<Call<'a>>> {
        let (mut calls, mut position) = (Vec::new(), range.start);
        while position < range.end {
            let token = self.cursor.token_at(position);
            if let Some(call) = self.call_at(position) {
                position =
                    if call.name == "ARGS_SEL" { call.arguments.start } else { call.arguments.end };
                calls.push(call);
            } else if token.kind == lex::Kind::Hole {
                return Err(token.location.error(&*token.text));
            } else if token.is_name()
                && (is_compiled || self.unit.missing_before(position).is_some())
            {
                return Err(self.unit.unknown(position));
            } else {
                position += 1;
            }
        }
        Ok(calls)
    }

    /// The first argument, and where the others are.
    fn split_name(&self, call: &Call) -> Result<(String, Range<usize>)> {
        let tokens = &self.unit.tokens[call.arguments.clone()];
        match tokens.iter().position(|token| token.is(",")).unwrap_or(tokens.len()) {
            0 => Err(call.location.error(format!("`{PREFIX}{}` needs a name", call.name))),
            len => Ok((spell(&tokens[..len]), call.arguments.start + len..call.arguments.end)),
        }
    }

    fn arguments(&self, call: &Call<'a>, range: Range<usize>) -> Arguments<'a> {
        Arguments { unit: self.unit, budget: self.budget, range, at: call.location }
    }

    fn part(&self, call: &Call<'a>, earlier: &[Part]) -> Result<Part> {
        let at = call.location;
        let kind = call.name.strip_suffix("_DECL").and_then(kind);
        let kind =
            kind.ok_or_else(|| at.error(format!("`{PREFIX}{}` declares no part", call.name)))?;
        let (name, rest) = self.split_name(call)?;
        let (bits, values, tensor) = self.arguments(call, rest).declared(kind)?;
        let shift = earlier.last().map_or(0, |last| last.shift + last.bits);
        let end = bits.saturating_add(shift.into());
        let largest_code = match kind {
            Kind::Uint => values.len() as u64 - 1,
            _ => values.iter().copied().max().unwrap_or(0),
        };
        let fault = if earlier.iter().any(|part| part.name == name) {
            "is declared twice".to_owned()
        } else if bits == 0 || end > 64 {
            format!("takes {bits} bits from bit {shift} on, but a key has 64 and a part at least 1")
        } else if largest_code.checked_shr(bits as u32).is_some_and(|rest| rest != 0) {
            format!("needs a code of {largest_code}, which does not fit its {bits} bits")
        } else {
            return Ok(Part {
                name,
                location: at.clone(),
                kind,
                bits: bits as u32,
                shift,
                values,
                tensor,
            });
        };
        Err(at.error(format!("the part `{name}` {fault}")))
    }

    fn selection(
        &self,
        group: &[Call<'a>],
        parts: &[Part],
        declared: &[HashSet<u64>],
    ) -> Result<Selection> {
        let mut selection = Selection {
            values: vec![Vec::new(); parts.len()],
            tiling_struct: None,
            kernel_type: None,
        };
        for call in group {
            match call.name {
                "ARGS_SEL" | "DETERMINISTIC_SEL" => {}
                "TILING_STRUCT_SEL" => selection.tiling_struct = Some(self.split_name(call)?.0),
                "KERNEL_TYPE_SEL" => {
                    let arguments = self.arguments(call, call.arguments.clone());
                    selection.kernel_type = arguments.selected(Kind::KernelType)?.first().copied();
                }
                _ => self.select(call, parts, declared, &mut selection.values)?,
            }
        }
        match selection.values.iter().position(Vec::is_empty) {
            Some(left_out) => {
                let cause = format!("this group selects no value of `{}`", parts[left_out].name);
                Err(group[0].location.error(cause))
            }
            None => Ok(selection),
        }
    }

    fn select(
        &self,
        call: &Call<'a>,
        parts: &[Part],
        declared: &[HashSet<u64>],
        selected: &mut [Vec<u64>],
    ) -> Result<()> {
        let at = call.location;
        let (name, rest) = self.split_name(call)?;
        let index = parts.iter().position(|part| part.name == name);
        let index = index.ok_or_else(|| at.error(format!("no part `{name}` is declared")))?;
        let Part { kind: declared_kind, location, .. } = &parts[index];
        // CANN lets a declaration select too, except an integer's, whose width would be a value.
        let declares = || call.name.strip_suffix("_DECL").filter(|&word| word != "UINT");
        if call.name.strip_suffix("_SEL").or_else(declares).and_then(kind) != Some(*declared_kind) {
            let kind = declared_kind.name();
            return Err(at.error(format!(
                "`{PREFIX}{}` cannot select `{name}`, a {kind} at {location}",
                call.name
            )));
        }
        let values = self.arguments(call, rest).selected(*declared_kind)?;
        if let Some(stray) = values.iter().find(|value| !declared[index].contains(value)) {
            return Err(at.error(format!(
                "`{name}` is selected as {stray}, which {location} does not declare"
            )));
        }
        match std::mem::replace(&mut selected[index], values).is_empty() {
            true => Ok(()),
            false => Err(at.error(format!("`{name}` is selected twice in this group"))),
        }
    }
}
