//! Compares a template key with a header's, at compile time.

#![allow(missing_docs, reason = "for generated code only")]

use super::{KeyPart, Part};
use crate::layout::message::{Fault, Message, report};

/// The `ASCENDC_TPL_.._DECL` of one part.
pub struct Declared {
    pub name: &'static str,
    pub place: &'static str,
    pub kind: Kind,
    pub bits: u32,
    pub values: &'static [u64],
}

#[derive(Clone, Copy)]
pub enum Kind {
    Uint,
    Bool,
    Dtype,
    Datatype,
    Format,
    KernelType,
}

/// How `part` of the key `key` differs from the header's.
pub const fn compare<T: KeyPart>(key: &str, part: &Part, theirs: &Declared) -> Fault {
    let about = Message::new("`").text(key).text(".").text(part.name).text("` ");
    let (width, is_coded) = (part.max_code.count_ones(), !part.by_position && T::MAX != 1);
    let (agrees, kind) = match theirs.kind {
        Kind::Uint => (part.by_position, "a UINT; give it `#[key(bits = ..)]`"),
        Kind::Bool => (!part.by_position && T::MAX == 1, "a BOOL; make it a `bool` without `bits`"),
        Kind::Dtype | Kind::Datatype => (
            is_coded && !T::IS_FORMAT,
            "a dtype; make it a `DType`, an enum or a `u8` without `bits`",
        ),
        Kind::Format => (
            is_coded && !T::IS_DTYPE,
            "a FORMAT; make it a `Format`, an enum or a `u8` without `bits`",
        ),
        Kind::KernelType => (
            is_coded && !T::IS_DTYPE && !T::IS_FORMAT,
            "a KERNEL_TYPE; make it an enum or a `u8` without `bits`",
        ),
    };
    if !agrees {
        Some(
            about
                .text("must match `")
                .text(theirs.name)
                .text("` at ")
                .text(theirs.place)
                .text(", ")
                .text(kind),
        )
    } else if width != theirs.bits {
        let ours = about.text("has ").number(width as i128).text(" bits");
        Some(theirs.but(ours).text("has ").number(theirs.bits as i128))
    } else if !theirs.has_values_of(part) {
        let ours = list(about.text("has the values "), part, None);
        Some(list(theirs.but(ours).text("has "), part, Some(theirs.values)))
    } else {
        None
    }
}

impl Declared {
    const fn but(&self, ours: Message) -> Message {
        ours.text(", but `").text(self.name).text("` at ").text(self.place).text(" ")
    }

    /// Their order counts only where the key holds a position.
    const fn has_values_of(&self, part: &Part) -> bool {
        let mut index = 0;
        while index < self.values.len() {
            let value = self.values[index];
            let agrees = match part.by_position {
                true => matches!(nth(part, index), Some(ours) if ours == value),
                false => declares(part, value),
            };
            if !agrees {
                return false;
            }
            index += 1;
        }
        nth(part, index).is_none()
    }
}

/// Appends the first few of `values`, or of the part's own.
const fn list(mut message: Message, part: &Part, values: Option<&[u64]>) -> Message {
    const SHOWN: usize = 16;
    let mut index = 0;
    loop {
        let value = match values {
            Some(values) if index < values.len() => Some(values[index]),
            Some(_) => None,
            None => nth(part, index),
        };
        message = match value {
            None => return message.text("]"),
            Some(_) if index == SHOWN => return message.text(", ..]"),
            Some(value) => message.text(if index == 0 { "[" } else { ", " }).number(value as i128),
        };
        index += 1;
    }
}

const fn nth(part: &Part, position: usize) -> Option<u64> {
    let (mut index, mut left) = (0, position as u64);
    while let Some((low, high)) = part.declared(index) {
        if left <= high - low {
            return Some(low + left);
        }
        (index, left) = (index + 1, left - (high - low + 1));
    }
    None
}

const fn declares(part: &Part, value: u64) -> bool {
    let mut index = 0;
    while let Some((low, high)) = part.declared(index) {
        if low <= value && value <= high {
            return true;
        }
        index += 1;
    }
    false
}

/// The values from the first up to the second, which is not one of them.
pub type Range = (u128, u128);

pub const ANY: Range = (0, u128::MAX);

pub const fn single(value: u64) -> Range {
    (value as u128, after(value, 1))
}

pub const fn after(value: u64, steps: u8) -> u128 {
    value as u128 + steps as u128
}

const fn contains(mut ranges: &[Range], value: u64) -> bool {
    while let [(start, end), rest @ ..] = ranges {
        if *start <= value as u128 && (value as u128) < *end {
            return true;
        }
        ranges = rest;
    }
    false
}

/// `ASCENDC_TPL_SEL` as a decision tree. The nodes at each depth split the values of one part.
pub struct Selection {
    pub key: &'static str,
    pub place: &'static str,
    pub parts: &'static [Part],
    pub nodes: &'static [&'static [(&'static [u64], Next)]],
    pub root: Next,
}

#[derive(Clone, Copy)]
pub enum Next {
    Selected,
    Unselected,
    Node(usize),
}

impl Selection {
    /// Fails the build unless every key whose parts lie in `product` is selected. `seen` has a
    /// place for each node.
    #[track_caller]
    pub const fn expect(&self, product: &[&[Range]], seen: &mut [bool]) {
        // A part takes at least one of the key's bits.
        let (mut key, mut index) = ([0; 64], 0);
        while index < product.len() {
            let mut position = 0;
            key[index] = loop {
                match nth(&self.parts[index], position) {
                    Some(value) if contains(product[index], value) => break value,
                    Some(_) => position += 1,
                    None => return,
                }
            };
            index += 1;
        }
        if !self.finds_unselected(self.root, product, &mut key, seen) {
            return;
        }
        let mut message =
            Message::new(self.place).text(" does not select this key of `").text(self.key);
        (message, index) = (message.text("`, so leave it out with `only`:"), 0);
        while index < product.len() {
            let (part, value) = (&self.parts[index], key[index]);
            message = message.text(if index == 0 { " " } else { ", " }).text(part.name).text("=");
            message = match part.named(value).name {
                Some(name) => message.text(name),
                None => message.number(value as i128),
            };
            index += 1;
        }
        report(Some(message));
    }

    /// `key` starts as any key of `product`, and ends as the one that was found.
    const fn finds_unselected(
        &self,
        at: Next,
        product: &[&[Range]],
        key: &mut [u64],
        seen: &mut [bool],
    ) -> bool {
        let (Next::Node(node), [ranges, later @ ..], [chosen, rest @ ..]) = (at, product, key)
        else {
            return matches!(at, Next::Unselected);
        };
        let mut branches = if seen[node] { &[] } else { self.nodes[node] };
        seen[node] = true;
        while let [(values, next), other_branches @ ..] = branches {
            let mut values = *values;
            while let [value, others @ ..] = values {
                if contains(ranges, *value) {
                    *chosen = *value;
                    if self.finds_unselected(*next, later, rest, seen) {
                        return true;
                    }
                    break;
                }
                values = others;
            }
            branches = other_branches;
        }
        false
    }
}
