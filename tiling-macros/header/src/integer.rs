//! Integers as C++ computes with them: promotions, unsigned wrap-around, no signed overflow.

use crate::model::Scalar::{self, Bool, Char, I8, I16, I32, I64, U8, U16, U32, U64};

type Outcome = Result<Integer, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Integer {
    pub(crate) value: i128,
    /// `I32`, `U32`, `I64` or `U64`: narrower types are promoted at once.
    pub(crate) ty: Scalar,
}

fn is_signed(ty: Scalar) -> bool {
    matches!(ty, I8 | I16 | I32 | I64)
}

fn wrap(value: i128, ty: Scalar) -> i128 {
    let spare = 128 - 8 * ty.size();
    if is_signed(ty) { value << spare >> spare } else { value & (u128::MAX >> spare) as i128 }
}

pub(crate) fn fits(value: i128, ty: Scalar) -> bool {
    wrap(value, ty) == value
}

impl Integer {
    pub(crate) fn truth(truth: bool) -> Self {
        Self { value: truth.into(), ty: I32 }
    }

    pub(crate) fn size(bytes: u64) -> Self {
        Self { value: bytes.into(), ty: U64 }
    }

    /// A literal, which in an `#if` is 64 bits `wide`.
    pub(crate) fn literal(text: &str, wide: bool) -> Outcome {
        if let [b'\'', byte @ b' '..=b'~', b'\''] = text.as_bytes() {
            return Ok(Self { value: (*byte).into(), ty: I32 });
        }
        let plain = text.replace('\'', "").to_ascii_lowercase();
        let number = plain.trim_end_matches(['u', 'l']);
        let suffix = &plain[number.len()..];
        let (radix, digits) = match number.as_bytes() {
            [b'0', b'x', ..] => (16, &number[2..]),
            [b'0', b'b', ..] => (2, &number[2..]),
            [b'0', ..] => (8, number),
            _ => (10, number),
        };
        let value = u64::from_str_radix(digits, radix).ok().filter(|_| !text.starts_with('\''));
        let allowed = |ty: Scalar| {
            let sign =
                if suffix.contains('u') { !is_signed(ty) } else { is_signed(ty) || radix != 10 };
            sign && (ty.size() == 8 || !(wide || suffix.contains('l')))
        };
        let typed = value.map(i128::from).and_then(|value| {
            let ty = [I32, U32, I64, U64].into_iter().find(|&ty| allowed(ty) && fits(value, ty))?;
            Some(Self { value, ty })
        });
        typed.ok_or_else(|| format!("`{text:.80}` is not an integer of at most 64 bits"))
    }

    pub(crate) fn cast(self, ty: Scalar) -> Outcome {
        match ty {
            Bool => Ok(Self::truth(self.value != 0)),
            Char if (0..128).contains(&self.value) => self.cast(I32),
            Char => Err(format!("{} as a `char` depends on the target", self.value)),
            I8 | U8 | I16 | U16 => Ok(Self { value: wrap(self.value, ty), ty: I32 }),
            I32 | U32 | I64 | U64 => Ok(Self { value: wrap(self.value, ty), ty }),
            _ => Err("floating-point constants are not evaluated".into()),
        }
    }

    /// The type in which two operands meet.
    pub(crate) fn common_type(self, other: Self) -> Scalar {
        std::cmp::max_by_key(self.ty, other.ty, |&ty| (ty.size(), !is_signed(ty)))
    }

    fn result(value: i128, ty: Scalar) -> Outcome {
        if is_signed(ty) && !fits(value, ty) {
            return Err(format!("{value} overflows `{}`", ty.name()));
        }
        Ok(Self { value: wrap(value, ty), ty })
    }

    pub(crate) fn unary(self, operator: &str) -> Outcome {
        match operator {
            "-" => Self::result(-self.value, self.ty),
            "~" => Self::result(!self.value, self.ty),
            "!" => Ok(Self::truth(self.value == 0)),
            _ => Ok(self),
        }
    }

    pub(crate) fn binary(self, operator: &str, other: Self) -> Outcome {
        let ty = self.common_type(other);
        let (a, b) = (wrap(self.value, ty), wrap(other.value, ty));
        let value = match operator {
            "<<" | ">>" => return self.shift(operator, other.value),
            "/" | "%" if b == 0 => return Err("division by zero".into()),
            "+" => a + b,
            "-" => a - b,
            // Only two `u64` can overflow here, and their product wraps anyway.
            "*" => a.wrapping_mul(b),
            "/" => a / b,
            "%" => a % b,
            "&" => a & b,
            "|" => a | b,
            "^" => a ^ b,
            _ => {
                return Ok(Self::truth(match operator {
                    "<" => a < b,
                    ">" => a > b,
                    "<=" => a <= b,
                    ">=" => a >= b,
                    "==" => a == b,
                    "!=" => a != b,
                    "&&" => a != 0 && b != 0,
                    _ => a != 0 || b != 0,
                }));
            }
        };
        Self::result(value, ty)
    }

    fn shift(self, operator: &str, count: i128) -> Outcome {
        if !(0..i128::from(8 * self.ty.size())).contains(&count) {
            return Err(format!("`{}` cannot be shifted by {count}", self.ty.name()));
        }
        let value = if operator == "<<" { self.value << count } else { self.value >> count };
        Ok(Self { value: wrap(value, self.ty), ty: self.ty })
    }
}
