//! The arithmetic that people leave in a shape, since TTK evaluates its cells as Python.

use super::{Literal, MAX_DEPTH, Parser};

/// The most values that `(1, 2) * n` may make in one text.
const MAX_REPEATED: usize = 4096;

/// From the loosest binding to the tightest.
const OPERATORS: [&[&str]; 2] = [&["+", "-"], &["*", "//"]];

/// The value of an integer expression; `None` if it overflows or divides by zero.
type Number = Option<i64>;

impl Parser<'_> {
    /// Reads integers with an operator between them, such as `4 * 1024`, or else nothing.
    pub(super) fn arithmetic(&mut self) -> Option<Result<Literal, String>> {
        let start = self.rest;
        // In brackets alone it is a list that has lost its comma.
        let operand_end = self.operand(0).map(|_| self.rest.len());
        self.rest = start;
        let Some(number) = self.terms(0, 0).filter(|_| Some(self.rest.len()) != operand_end) else {
            self.rest = start;
            return None;
        };
        let text = start[..start.len() - self.rest.len()].trim();
        let fault = || format!("`{}` is no integer of 64 bits", text.escape_debug());
        Some(number.map(|number| Literal::Word(number.to_string())).ok_or_else(fault))
    }

    fn terms(&mut self, level: usize, depth: usize) -> Option<Number> {
        let Some(operators) = OPERATORS.get(level) else { return self.power(depth) };
        let mut value = self.terms(level + 1, depth)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat_text(operator)) {
            let right = self.terms(level + 1, depth)?;
            value = value.zip(right).and_then(|(left, right)| match *operator {
                "+" => left.checked_add(right),
                "-" => left.checked_sub(right),
                "*" => left.checked_mul(right),
                // Python rounds down.
                _ if right < 0 => left.checked_neg()?.checked_div_euclid(right.checked_neg()?),
                _ => left.checked_div_euclid(right),
            });
        }
        Some(value)
    }

    fn power(&mut self, depth: usize) -> Option<Number> {
        // As in Python, `-2**2` is -4.
        let sign = if self.rest.trim_start().starts_with('-') { -1 } else { 1 };
        let base = self.operand(depth)?;
        if !self.eat_text("**") {
            return Some(base);
        }
        let exponent = self.power(depth + 1)?.and_then(|exponent| u32::try_from(exponent).ok());
        let raise = |(base, exponent): (i64, u32)| base.checked_mul(sign)?.checked_pow(exponent);
        Some(base.zip(exponent).and_then(raise).and_then(|power| power.checked_mul(sign)))
    }

    fn operand(&mut self, depth: usize) -> Option<Number> {
        if depth > MAX_DEPTH {
            return None;
        }
        let sign = if self.eat_text("-") { -1 } else { 1 };
        let number = if self.eat_text("(") {
            self.terms(0, depth + 1).filter(|_| self.eat_text(")"))?
        } else {
            let text = self.rest.trim_start();
            self.rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
            let digits = &text[..text.len() - self.rest.len()];
            let is_word = self.rest.starts_with(|c: char| c.is_alphabetic() || "._".contains(c));
            (!digits.is_empty() && !is_word).then(|| digits.parse::<i64>().ok())?
        };
        Some(number.and_then(|number| number.checked_mul(sign)))
    }

    /// Reads what may follow a list: `* 3`, or `+` and another list.
    pub(super) fn combined(
        &mut self,
        mut items: Vec<Literal>,
        depth: usize,
    ) -> Result<Literal, String> {
        if self.eat_text("*") {
            let times = self.power(0).flatten().and_then(|times| usize::try_from(times).ok());
            let times = times.ok_or_else(|| self.unexpected("a count after `*`"))?;
            let size: usize = items.iter().map(Literal::size).sum();
            self.repeated = self.repeated.saturating_add(size.max(1).saturating_mul(times));
            if self.repeated > MAX_REPEATED {
                return Err(format!("`*` makes more than the limit of {MAX_REPEATED} values"));
            }
            items = std::iter::repeat_n(items, times).flatten().collect();
        }
        if self.eat_text("+") {
            match self.value(depth + 1)? {
                Literal::List(more) => items.extend(more),
                other => return Err(format!("`{other}` cannot be added to a list")),
            }
        }
        Ok(Literal::List(items))
    }

    pub(super) fn eat_text(&mut self, text: &str) -> bool {
        self.rest.trim_start().strip_prefix(text).inspect(|rest| self.rest = rest).is_some()
    }
}

impl Literal {
    /// How many values it holds, itself included. Long text counts as several.
    fn size(&self) -> usize {
        1 + match self {
            Self::None => 0,
            Self::Word(text) | Self::Str(text) => text.len() / 32,
            Self::List(items) => items.iter().map(Self::size).sum(),
            Self::Dict(entries) => entries.iter().map(|(key, it)| key.size() + it.size()).sum(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Literal;

    #[test]
    fn gives_what_python_gives() {
        for (text, value) in [
            ("(4*1024, 2 ** 3 ** 2, 1+2*3, (1+2)*3, 8-1-2)", "(4096, 512, 7, 9, 5)"),
            ("(7//2, -7//2, 7//-2, -2**2, (-2)**2, 3*-1)", "(3, -4, -4, -4, 4, -3)"),
            ("((4*1024),)", "((4096,),)"),
            ("((2, 3),)*2 + (None,)", "((2, 3), (2, 3), None)"),
            ("['a'] * 0", "[]"),
            (
                "(float('inf'), -float(\"inf\"), -float(0), float('1e-3'))",
                "(inf, -inf, -0.0, 1e-3)",
            ),
        ] {
            assert_eq!(Literal::parse(text), Literal::parse(value), "{text}");
        }
        for word in ["1e-5", "-3", "1-a", "4x1024", "99999999999999999999"] {
            assert_eq!(Literal::parse(word), Ok(Literal::Word(word.into())));
        }
    }

    #[test]
    fn refuses_what_has_no_value() {
        for (text, message) in [
            ("(2**63,)", "`2**63` is no integer of 64 bits"),
            ("1//0", "`1//0` is no integer of 64 bits"),
            ("((1,)*100,)*100", "`*` makes more than the limit of 4096 values"),
            ("()*99999999999", "`*` makes more than the limit of 4096 values"),
            ("(1,)+2", "`2` cannot be added to a list"),
            ("1.5*2", "expected `,` or the end at `*2`"),
        ] {
            assert_eq!(Literal::parse(text).unwrap_err(), message);
        }
    }
}
