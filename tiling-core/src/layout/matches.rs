//! Compares a struct with a header's at compile time, for `#[tiling_data(matches = "...")]`.

#![allow(missing_docs, reason = "only generated code uses this")]

use super::check::c_align;
use super::message::{Fault, Message, report};
use super::{Alignment, FieldLayout, Scalar, StructLayout, Type};
pub use crate::text::same_text;

/// A struct of a header.
#[derive(Debug)]
pub struct Record {
    /// `file:line`.
    pub place: &'static str,
    pub size: usize,
    pub align: usize,
    /// Without placeholders.
    pub members: &'static [Member],
}

#[derive(Debug)]
pub struct Member {
    pub name: &'static str,
    pub place: &'static str,
    pub type_name: &'static str,
    pub offset: usize,
    pub dims: &'static [usize],
    pub element: Element,
}

#[derive(Debug)]
pub enum Element {
    /// The names of the scalars that agree with it.
    Scalar {
        names: &'static [&'static str],
    },
    Nested {
        record: &'static Record,
    },
}

/// Walks both structs side by side, so that the caller can report each field at its own token.
#[derive(Debug)]
pub struct Matcher<'a> {
    ours: &'static StructLayout,
    theirs: &'static Record,
    /// What is left on each side.
    fields: &'static [FieldLayout],
    members: &'static [Member],
    /// The matcher and the field that this struct is nested in.
    outer: Option<(&'a Matcher<'a>, &'static FieldLayout)>,
}

impl Matcher<'_> {
    pub const fn new(ours: &'static StructLayout, theirs: &'static Record) -> Self {
        Self { ours, theirs, fields: ours.fields, members: theirs.members, outer: None }
    }

    #[track_caller]
    pub const fn expect_field(&mut self) {
        report(self.next_field());
    }

    #[track_caller]
    pub const fn expect_end(&self) {
        report(self.finish());
    }

    #[track_caller]
    pub const fn expect_all(&mut self) {
        report(self.all());
    }

    const fn all(&mut self) -> Fault {
        while !self.fields.is_empty() {
            if let Some(fault) = self.next_field() {
                return Some(fault);
            }
        }
        self.finish()
    }

    const fn next_field(&mut self) -> Fault {
        let [field, later @ ..] = self.fields else { return None };
        self.fields = later;
        let member = match self.members {
            [member, rest @ ..] if same_text(field.name, member.name) => {
                self.members = rest;
                member
            }
            _ if self.is_placeholder(field) => return None,
            _ => return Some(self.misplaced(field)),
        };
        if !same_type(&field.ty, member.dims, &member.element) {
            let message = type_name(self.about(field).text("is `"), &field.ty);
            return Some(
                but(message.text("`"), member.place).text("`").text(member.type_name).text("`"),
            );
        }
        if field.offset != member.offset {
            let message = self.about(field).text("is at offset ").count(field.offset);
            let message = but(message, member.place).text("it at ").count(member.offset);
            return Some(self.hint_at_packing(message, &field.ty));
        }
        let (Type::Struct(ours), Element::Nested { record: theirs }) =
            (field.ty.innermost(), &member.element)
        else {
            return None;
        };
        Matcher { outer: Some((self, field)), ..Matcher::new(ours, theirs) }.all()
    }

    const fn finish(&self) -> Fault {
        if let [member, ..] = self.members {
            let message = self.path().text("` lacks `").text(member.name).text("`, which ");
            return Some(message.text(member.place).text(" has next"));
        }
        if self.ours.size == self.theirs.size {
            return None;
        }
        let message = self.path().text("` has ").count(self.ours.size).text(" bytes");
        Some(self.hint_at_rule(but(message, self.theirs.place).count(self.theirs.size)))
    }

    /// Tells a wrong order, a field too many or too few, and a wrong name apart.
    const fn misplaced(&self, field: &FieldLayout) -> Message {
        let message = self.about(field);
        let [next, ..] = self.members else {
            return message.text("is not in the struct at ").text(self.theirs.place);
        };
        let (mut members, mut fields) = (self.members, self.fields);
        while let [member, rest @ ..] = members
            && !same_text(member.name, field.name)
        {
            members = rest;
        }
        while let [later, rest @ ..] = fields
            && !same_text(later.name, next.name)
        {
            fields = rest;
        }
        let (what, place) = match (!members.is_empty(), !fields.is_empty()) {
            (true, true) => (message.text("is out of order: "), " first"),
            (true, false) => (message.text("follows a missing field: "), " before it"),
            (false, true) => (message.text("is not in the header: "), " next"),
            (false, false) => {
                (message.text("has the C name `").text(field.name).text("`, but "), "")
            }
        };
        what.text(next.place).text(" has `").text(next.name).text("`").text(place)
    }

    /// Whether the field just taken is padding: bytes named `xPH` before `x`, or `SPH` at the end.
    const fn is_placeholder(&self, field: &FieldLayout) -> bool {
        let owner = match self.fields {
            [next, ..] => next.name,
            [] => self.ours.name,
        };
        matches!(field.ty, Type::Array(Type::Scalar(Scalar::U8), _))
            && matches!(field.name.split_at_checked(owner.len()), Some((stem, end)) if same_text(stem, owner) && same_text(end, "PH"))
    }

    const fn hint_at_rule(&self, message: Message) -> Message {
        let Record { size, align, .. } = *self.theirs;
        if self.ours.size < size && self.ours.size.next_multiple_of(align) == size {
            message.text("; its alignment there needs `#[repr(align(").count(align).text("))]`")
        } else if self.ours.size < size {
            message
        } else if c_align(&Type::Struct(self.ours)) <= align
            && self.ours.size == size.next_multiple_of(8)
        {
            message.text("; a plain C struct needs `layout = \"c\"`")
        } else {
            self.hint_at_packing(message, &Type::Struct(self.ours))
        }
    }

    const fn hint_at_packing(&self, message: Message, ty: &Type) -> Message {
        if c_align(ty) <= self.theirs.align || matches!(self.ours.alignment, Alignment::AtLeast(_))
        {
            return message;
        }
        let message =
            message.text("; its packing there needs `layout = \"c\"` and `#[repr(packed(");
        message.count(self.theirs.align).text("))]`")
    }

    const fn path(&self) -> Message {
        match self.outer {
            Some((outer, field)) => outer.path().text(".").text(field.rust_name),
            None => Message::new("`").text(self.ours.name),
        }
    }

    const fn about(&self, field: &FieldLayout) -> Message {
        self.path().text(".").text(field.rust_name).text("` ")
    }
}

const fn but(message: Message, place: &str) -> Message {
    message.text(", but ").text(place).text(" has ")
}

const fn same_type(ty: &Type, dims: &[usize], element: &Element) -> bool {
    match (ty, dims, element) {
        (Type::Array(inner, len), [dim, rest @ ..], _) => {
            *len == *dim && same_type(inner, rest, element)
        }
        (Type::Struct(_), [], Element::Nested { .. }) => true,
        (Type::Scalar(scalar) | Type::Enum(scalar, _), [], Element::Scalar { names }) => {
            let mut names = *names;
            while let [name, rest @ ..] = names
                && !same_text(name, scalar.name())
            {
                names = rest;
            }
            !names.is_empty()
        }
        _ => false,
    }
}

/// Appends a type as the header's side spells it: `u32[2][8]`.
const fn type_name(message: Message, mut ty: &Type) -> Message {
    let mut message = match ty.innermost() {
        Type::Scalar(scalar) | Type::Enum(scalar, _) => message.text(scalar.name()),
        Type::Struct(layout) => message.text(layout.name),
        Type::Array(..) => message,
    };
    while let Type::Array(inner, len) = ty {
        (message, ty) = (message.text("[").count(*len).text("]"), inner);
    }
    message
}
