//! `alignas`, `__attribute__` and `[[..]]`.

use super::Parser;
use super::scope::Path;
use crate::cursor::Descent;
use crate::error::{Error, Result};
use crate::expression::Evaluate;
use crate::lex::Token;
use crate::limits::STRUCT_BYTES;

#[derive(Clone, Default)]
pub(super) struct Attributes {
    pub(super) align: Option<u64>,
    pub(super) packed: bool,
    /// An attribute that may change a layout in a way that the reader does not know.
    pub(super) unknown: Option<Error>,
}

impl Attributes {
    pub(super) fn check_known(&self) -> Result<()> {
        self.unknown.clone().map_or(Ok(()), Err)
    }

    pub(super) fn may_change_layout(&self) -> bool {
        self.align.is_some() || self.packed || self.unknown.is_some()
    }

    /// For an alias or an enum, where compilers differ over what alignment and packing mean.
    pub(super) fn check_absent(&self, name: &Token) -> Result<()> {
        if self.align.is_some() || self.packed {
            return Err(name
                .location
                .error(format!("alignment or packing on `{}` is not read", name.text)));
        }
        self.check_known()
    }

    pub(super) fn add_unknown(&mut self, name: &Token) {
        let cause =
            format!("`{}` may change the layout; if it is a macro, pass -I or -D", name.text);
        self.unknown.get_or_insert_with(|| name.location.error(cause));
    }
}

const HARMLESS_ATTRIBUTES: &[&str] =
    &["may_alias", "unused", "maybe_unused", "used", "deprecated", "nodiscard", "visibility"];

impl Parser<'_> {
    /// Reads as many attributes as come next.
    pub(super) fn attributes(&mut self, attributes: &mut Attributes) {
        while self.attribute(attributes) {}
    }

    /// Likewise, where `alignas` and `[[..]]` belong to the type just read and not to what is
    /// declared. A compiler may then obey, ignore or reject them.
    pub(super) fn attributes_after_type(&mut self, attributes: &mut Attributes) {
        loop {
            let (first, mut misplaced) = (self.cursor.peek(), Attributes::default());
            let applies = first.is("__attribute__") || first.is("_Alignas");
            if !self.attribute(if applies { attributes } else { &mut misplaced }) {
                return;
            }
            if misplaced.may_change_layout() {
                let cause = "compilers disagree on `alignas` or `[[..]]` in this place; \
                             put it after `struct`, or at the start of the field";
                attributes.unknown.get_or_insert_with(|| first.location.error(cause));
            }
        }
    }

    /// Returns whether there was one.
    fn attribute(&mut self, attributes: &mut Attributes) -> bool {
        let keyword = self.cursor.peek();
        let listed = match &*keyword.text {
            "alignas" | "_Alignas" => false,
            "__attribute__" => true,
            "[" if self.cursor.ahead(1).is("[") => true,
            _ => return false,
        };
        if keyword.is_name() {
            self.cursor.next();
        }
        let end = self.cursor.after_group();
        let read = self.nested("attributes", |this| {
            if listed { this.attribute_list(attributes) } else { this.alignment(attributes) }
        });
        attributes.unknown = attributes.unknown.take().or(read.err());
        self.cursor.position = self.cursor.position.max(end);
        true
    }

    fn attribute_list(&mut self, attributes: &mut Attributes) -> Result<()> {
        let is_gnu_list = self.cursor.at("(");
        for _ in 0..2 {
            if !self.cursor.eat("[") {
                self.cursor.expect("(")?;
            }
        }
        while !self.cursor.at_any(&[")", "]"]) {
            let Path { qualifiers, last: name, .. } = self.path()?;
            let is_gnu = is_gnu_list
                || matches!(qualifiers[..], [only] if only.text.trim_matches('_') == "gnu");
            match name.text.trim_matches('_') {
                "aligned" if is_gnu => self.alignment(attributes)?,
                "packed" if is_gnu => attributes.packed = true,
                harmless if HARMLESS_ATTRIBUTES.contains(&harmless) => {}
                _ => attributes.add_unknown(name),
            }
            if self.cursor.at("(") {
                self.cursor.skip();
            }
            self.cursor.eat(",");
        }
        Ok(())
    }

    fn alignment(&mut self, attributes: &mut Attributes) -> Result<()> {
        let (at, end) = (self.cursor.location(), self.cursor.after_group());
        self.cursor.expect("(")?;
        let is_type = self.at_type() && !self.cursor.token_at(end - 2).is(")");
        let value =
            if is_type { self.type_id()?.ty?.align().into() } else { self.expression()??.value };
        self.cursor.expect(")")?;
        match u64::try_from(value) {
            Ok(0) => {}
            Ok(align) if align.is_power_of_two() && align <= STRUCT_BYTES => {
                attributes.align = attributes.align.max(Some(align));
            }
            _ => {
                return Err(at.error(format!(
                    "the alignment {value} is not a power of two up to {STRUCT_BYTES}"
                )));
            }
        }
        Ok(())
    }
}
