//! One part of a key: some decimal digits, or some bits of a template key.

use core::fmt;

use super::KeyError;
use crate::Format;
use crate::layout::message::{Message, report};
use crate::layout::{EnumLayout, TilingEnum};

/// A type that can be a part of a key: `bool`, an unsigned integer, [`DType`](crate::DType),
/// [`Format`] or a [`tiling_enum`](crate::tiling_enum) enum.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a part of a tiling key",
    note = "use `bool`, an unsigned integer, `DType`, `Format` or a `#[tiling_enum]` enum"
)]
pub trait KeyPart: Copy {
    #[doc(hidden)]
    const VARIANTS: Option<&'static EnumLayout> = None;
    #[doc(hidden)]
    const MAX: u64 = u64::MAX;
    #[doc(hidden)]
    const IS_DTYPE: bool = false;
    #[doc(hidden)]
    const IS_FORMAT: bool = false;
    #[doc(hidden)]
    fn number(self) -> u64;
    #[doc(hidden)]
    fn from_number(number: u64) -> Option<Self>;
}

macro_rules! integer_parts {
    ($($ty:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl KeyPart for $ty {
            const MAX: u64 = <$ty>::MAX as u64;

            fn number(self) -> u64 {
                self.into()
            }

            fn from_number(number: u64) -> Option<Self> {
                number.try_into().ok()
            }
        }
    )*};
}

integer_parts!(u8 u16 u32 u64);

#[diagnostic::do_not_recommend]
impl KeyPart for bool {
    const MAX: u64 = 1;

    fn number(self) -> u64 {
        self.into()
    }

    fn from_number(number: u64) -> Option<Self> {
        (number <= 1).then_some(number == 1)
    }
}

#[diagnostic::do_not_recommend]
impl KeyPart for Format {
    const MAX: u64 = 0xff;
    const IS_FORMAT: bool = true;

    fn number(self) -> u64 {
        self.primary().code().into()
    }

    fn from_number(number: u64) -> Option<Self> {
        u8::try_from(number).ok().map(|code| Self::from_code(code.into()))
    }
}

#[diagnostic::do_not_recommend]
impl<E: TilingEnum> KeyPart for E {
    const VARIANTS: Option<&'static EnumLayout> = Some(E::LAYOUT);
    const IS_DTYPE: bool = <E as TilingEnum>::IS_DTYPE;

    fn number(self) -> u64 {
        // `Part::checked` refuses a negative discriminant at compile time.
        self.value().cast_unsigned()
    }

    fn from_number(number: u64) -> Option<Self> {
        E::from_value(number.try_into().ok()?)
    }
}

/// One part of a key. `Display` lists its values.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// The field's name.
    pub name: &'static str,
    variants: Option<&'static EnumLayout>,
    /// The largest value of the field's type.
    max: u64,
    /// The declared values, as inclusive ranges. Empty: all that the type has and that fit.
    values: &'static [(u64, u64)],
    /// Whether the code is the value's position in the list, and not the value.
    pub(super) by_position: bool,
    /// What a code of 1 adds to the key.
    unit: u64,
    /// The largest code that there is room for.
    pub(super) max_code: u64,
    #[cfg_attr(not(feature = "host"), expect(dead_code, reason = "for the key's header"))]
    is_format: bool,
    #[cfg_attr(not(feature = "host"), expect(dead_code, reason = "for the key's header"))]
    in_template: bool,
}

/// How a part of a template key is stored.
#[cfg(feature = "host")]
#[derive(Clone, Copy)]
pub(crate) enum TemplateKind {
    /// As the position of its value.
    Uint {
        bits: u32,
    },
    Bool,
    Format,
    /// As its value, in 8 bits.
    Byte,
}

/// The value of a part. `Display` gives the variant's name where there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PartValue {
    /// The number or discriminant.
    pub number: u64,
    /// The variant's name, for an enum or a dtype.
    pub name: Option<&'static str>,
}

/// For generated code.
#[doc(hidden)]
impl Part {
    pub const fn new<T: KeyPart>(name: &'static str) -> Self {
        let (variants, max) = (T::VARIANTS, T::MAX);
        Self {
            name,
            variants,
            max,
            values: &[],
            by_position: false,
            unit: 1,
            max_code: u64::MAX,
            is_format: T::IS_FORMAT,
            in_template: false,
        }
    }

    pub const fn values(self, values: &'static [(u64, u64)]) -> Self {
        Self { values, ..self }
    }

    /// Takes `count` decimal digits, from the one worth `10^lowest` up.
    pub const fn digits(self, lowest: u32, count: u32) -> Self {
        Self { unit: 10u64.pow(lowest), max_code: 10u64.pow(count) - 1, ..self }
    }

    /// Takes the bits after `previous`: `bits` of them for a position, else 1 for a `bool` and 8
    /// for any other value.
    #[track_caller]
    pub const fn bits(self, previous: Option<Self>, bits: Option<u32>) -> Self {
        let shift = match previous {
            Some(previous) => previous.unit.ilog2() + previous.max_code.count_ones(),
            None => 0,
        };
        let width = match bits {
            Some(bits) => bits,
            None if self.max == 1 => 1,
            None => 8,
        };
        if shift + width > 64 {
            let message = self.about().text("ends at bit ").number((shift + width) as i128);
            report(Some(message.text(", but a key has 64")));
        }
        Self {
            by_position: bits.is_some(),
            in_template: true,
            unit: 1 << shift,
            max_code: u64::MAX >> (64 - width),
            ..self
        }
    }

    /// Fails the build unless every declared value has a code of its own that fits.
    #[track_caller]
    pub const fn checked(self) -> Self {
        let (mut index, mut count) = (0, 0u128);
        while let Some((low, high)) = self.declared(index) {
            count += high.saturating_sub(low) as u128 + 1;
            let code = if self.by_position { count - 1 } else { high as u128 };
            if self.variants.is_some() && high.cast_signed() < 0 {
                let message = self.about().text("can be ").number(high.cast_signed() as i128);
                report(Some(message.text(", but a key has no negative part")));
            }
            if low > high || high > self.max {
                let message = self.about().text("lists values up to ").number(high as i128);
                report(Some(message.text(", in an empty range or beyond its type")));
            }
            if code > self.max_code as u128 {
                let message = self.about().text("needs a code of ").number(code as i128);
                let message = message.text(", but has room for ").number(self.max_code as i128);
                report(Some(
                    message.text(" at most; give it more digits or bits, or fewer `values`"),
                ));
            }
            let mut earlier = 0;
            while earlier < index {
                if let Some((a, b)) = self.declared(earlier)
                    && a <= high
                    && low <= b
                {
                    let twice = if a > low { a } else { low };
                    report(Some(self.about().text("lists ").number(twice as i128).text(" twice")));
                }
                earlier += 1;
            }
            index += 1;
        }
        self
    }

    /// What `value` adds to the key.
    #[inline(always)]
    pub fn term<T: KeyPart>(&'static self, value: T) -> Result<u64, KeyError> {
        let value = value.number();
        // Any value of an enum is declared, and `checked` saw that it fits.
        if T::VARIANTS.is_some() && self.values.is_empty() && !self.by_position {
            return Ok(value * self.unit);
        }
        // No iterator, so that the loop surely folds away for a constant part.
        let (mut index, mut position) = (0, 0u64);
        while let Some((low, high)) = self.declared(index) {
            if (low..=high).contains(&value) {
                return Ok(
                    if self.by_position { position + (value - low) } else { value } * self.unit
                );
            }
            (index, position) = (index + 1, position + (high - low + 1));
        }
        Err(KeyError::Value { part: self, value })
    }
}

impl Part {
    const fn about(&self) -> Message {
        Message::new("key part `").text(self.name).text("` ")
    }

    /// Range `index` of the declared values.
    #[inline(always)]
    pub(super) const fn declared(&self, index: usize) -> Option<(u64, u64)> {
        match (self.values, self.variants) {
            ([], Some(layout)) if index < layout.variants.len() => {
                let value = layout.variants[index].value.cast_unsigned();
                Some((value, value))
            }
            ([], None) if index == 0 => {
                Some((0, if self.max < self.max_code { self.max } else { self.max_code }))
            }
            (values, _) if index < values.len() => Some(values[index]),
            _ => None,
        }
    }

    fn ranges(&self) -> impl Iterator<Item = (u64, u64)> {
        (0..).map_while(|index| self.declared(index))
    }

    /// In the order declared.
    #[cfg(feature = "host")]
    pub(crate) fn declared_values(&self) -> impl Iterator<Item = PartValue> {
        self.ranges().flat_map(|(low, high)| low..=high).map(|number| self.named(number))
    }

    /// `None` in a decimal key.
    #[cfg(feature = "host")]
    pub(crate) fn template_kind(&self) -> Option<TemplateKind> {
        self.in_template.then_some(match self.max_code.count_ones() {
            bits if self.by_position => TemplateKind::Uint { bits },
            1 => TemplateKind::Bool,
            _ if self.is_format => TemplateKind::Format,
            _ => TemplateKind::Byte,
        })
    }

    /// What each declared value adds to the key.
    #[cfg(feature = "host")]
    pub(super) fn terms(&self) -> impl Iterator<Item = u64> {
        let values = self.declared_values().map(|value| value.number).zip(0..);
        values.map(|(value, position)| if self.by_position { position } else { value } * self.unit)
    }

    /// The value in a key that is already less its base.
    #[inline(always)] // It folds for a constant layout, which spares a broadcast call a tenth.
    pub(super) fn read(&self, key: u64) -> Option<PartValue> {
        let above = key / self.unit;
        let mut code = self.max_code.checked_add(1).map_or(above, |radix| above % radix);
        for (low, high) in self.ranges() {
            if !self.by_position {
                if (low..=high).contains(&code) {
                    return Some(self.named(code));
                }
            } else if code <= high - low {
                return Some(self.named(low + code));
            } else {
                code -= high - low + 1;
            }
        }
        None
    }

    pub(super) const fn named(&self, number: u64) -> PartValue {
        let name = match self.variants {
            Some(layout) => match layout.variant(number.cast_signed()) {
                Some(variant) => Some(variant.name),
                None => None,
            },
            None => None,
        };
        PartValue { number, name }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        struct Span(PartValue, PartValue);
        impl fmt::Display for Span {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let Self(low, high) = self;
                if low == high { write!(f, "{low}") } else { write!(f, "{low} to {high}") }
            }
        }
        let spans = self.ranges().map(|(low, high)| Span(self.named(low), self.named(high)));
        crate::text::write_choices(f, spans)
    }
}

impl fmt::Display for PartValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name {
            Some(name) => f.write_str(name),
            None => self.number.fmt(f),
        }
    }
}
