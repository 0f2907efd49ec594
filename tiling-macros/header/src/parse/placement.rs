//! Gives each member its offset, by CANN's rule or by the Itanium C++ ABI.

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use super::attribute::Attributes;
use super::types::{Element, Ty};
use crate::error::{Location, Result};
use crate::lex::Token;
use crate::limits::{Budget, FIELDS, NESTING, STRUCT_BYTES, too_deep};
use crate::model::{Dialect, Field, Initial, Struct, Type};

/// What CANN rounds nested structs and sizes to.
const CANN_ALIGN: u64 = 8;

/// Whether a struct is plain old data. Only if it is not may a derived one use its tail padding.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pod {
    Yes,
    /// It depends on the compiler or the language version, as with a defaulted constructor.
    Disputed,
    No,
}

/// A struct that has been laid out, with what other structs need to know of it.
pub(super) struct Record {
    pub(super) layout: Arc<Struct>,
    pub(super) align: u64,
    /// The end of the last member.
    data_size: u64,
    pod: Pod,
    depth: usize,
    /// The number of fields, nested ones included.
    weight: usize,
    /// The members as declared, for [`Record::as_plain`].
    members: Vec<(Field, Ty)>,
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.layout, &other.layout)
    }
}

pub(super) struct Member<'a> {
    pub(super) name: &'a Token,
    pub(super) ty: Ty,
    pub(super) attributes: Attributes,
    pub(super) comment: Arc<[u8]>,
    pub(super) initial: Option<Initial>,
}

/// A struct that is being read.
pub(super) struct Body {
    pub(super) name: String,
    pub(super) comment: Arc<[u8]>,
    pub(super) is_public: bool,
    pub(super) pod: Pod,
    /// Whether a method is virtual, or declared without its body.
    pub(super) has_outside_code: bool,
    /// Whether a base or a member is something that no kernel could be handed.
    pub(super) holds_non_data: bool,
    pub(super) has_bit_field: bool,
    pub(super) constructor: Option<Location>,
    pub(super) dialect: Dialect,
    pub(super) location: Location,
    bases: Vec<Rc<Record>>,
    members: Vec<(Field, Ty, Attributes)>,
}

impl Body {
    pub(super) fn new(dialect: Dialect, name: &str, location: &Location) -> Self {
        Self {
            name: name.into(),
            comment: Arc::default(),
            is_public: true,
            pod: Pod::Yes,
            has_outside_code: false,
            holds_non_data: false,
            has_bit_field: false,
            constructor: None,
            dialect,
            location: location.clone(),
            bases: Vec::new(),
            members: Vec::new(),
        }
    }

    /// The first refusal is the one to report, but any may show that this is no data.
    pub(super) fn note(&mut self, outcome: Result<()>) -> Result<()> {
        outcome.inspect_err(|refusal| self.holds_non_data |= refusal.is_not_data())
    }

    pub(super) fn inherit(&mut self, base: &Ty, at: &Location) -> Result<()> {
        let record = base
            .record()
            .filter(|record| base.dims.is_empty() && record.layout.dialect == Dialect::Plain);
        self.bases.push(record.ok_or_else(|| at.error("a base must be a plain struct"))?.clone());
        self.pod = Pod::No;
        Ok(())
    }

    pub(super) fn add(
        &mut self,
        Member { name, ty, attributes, comment, initial }: Member,
    ) -> Result<()> {
        attributes.check_known()?;
        let refuse = |cause| Err(name.location.error(format!("`{}` {cause}", name.text)));
        if !name.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return refuse("has characters other than ASCII letters, digits and `_`");
        }
        if self.dialect == Dialect::Plain {
            if ty.record().is_some_and(|record| record.layout.dialect == Dialect::Macro) {
                return refuse(
                    "is a `BEGIN_TILING_DATA_DEF` struct, which on the host is an object and not its bytes",
                );
            }
            if ty.dims.contains(&0) {
                return refuse("has the length 0, which C++ does not allow");
            }
        }
        let pod = ty.record().map_or(Pod::Yes, |record| record.pod);
        self.pod = if self.is_public { self.pod.max(pod) } else { Pod::No };
        let field = Field::new(&*name.text, ty.model(), ty.dims.clone(), 0);
        self.members.push((
            Field { location: Some(name.location.clone()), comment, initial, ..field },
            ty,
            attributes,
        ));
        Ok(())
    }

    /// `pack` is the cap that `#pragma pack` puts on alignments.
    pub(super) fn place(
        &self,
        attributes: &Attributes,
        pack: Option<u64>,
        budget: &Budget,
    ) -> Result<Record> {
        attributes.check_known()?;
        let nested = || self.members.iter().filter_map(|(_, ty, _)| ty.record());
        let weight = nested()
            .chain(&self.bases)
            .fold(self.members.len(), |sum, record| sum.saturating_add(record.weight));
        let depth = 1 + nested().chain(&self.bases).map(|record| record.depth).max().unwrap_or(0);
        if depth > NESTING {
            return Err(too_deep("structs", &self.location));
        }
        if weight > FIELDS {
            return Err(self.location.error(format!(
                "with nested ones, its {weight} fields exceed the limit of {FIELDS}"
            )));
        }
        // Comparing or printing a struct visits every nested field, and inherited ones are copied.
        budget.spend(
            weight + 16 * self.bases.iter().map(|base| base.weight).sum::<usize>(),
            &self.location,
        )?;
        self.check_portable(attributes)?;

        let (fields, data_size, align) = self.arrange(attributes, pack, Pod::No);
        if self.bases.iter().any(|base| base.pod == Pod::Disputed) {
            let (others, other_size, _) = self.arrange(attributes, pack, Pod::Disputed);
            if other_size != data_size
                || fields.iter().zip(&others).any(|(a, b)| a.offset != b.offset)
            {
                return Err(self
                    .location
                    .error("compilers disagree on whether members go in the base's tail padding"));
            }
        }
        let size = match self.dialect {
            Dialect::Macro => data_size.next_multiple_of(CANN_ALIGN),
            Dialect::Plain => data_size.max(1).next_multiple_of(align),
        };
        if size > STRUCT_BYTES {
            return Err(self
                .location
                .error(format!("its {size} bytes exceed the limit of {STRUCT_BYTES}")));
        }
        let mut names = HashSet::new();
        if let Some(twice) = fields.iter().find(|field| !names.insert(&field.name)) {
            let at = twice.location.as_ref().unwrap_or(&self.location);
            return Err(at.error(format!("there are two fields named `{}`", twice.name)));
        }

        let layout = Struct::new(&self.name, self.dialect, size, fields);
        let layout = Struct {
            align,
            location: Some(self.location.clone()),
            comment: self.comment.clone(),
            constructor: self.constructor.clone(),
            ..layout
        };
        let members = self
            .members
            .iter()
            .filter(|_| self.dialect == Dialect::Macro)
            .map(|(field, ty, _)| (field.clone(), ty.clone()));
        Ok(Record {
            layout: Arc::new(without_gap_fillers(layout)),
            align,
            data_size,
            pod: self.pod,
            depth,
            weight,
            members: members.collect(),
        })
    }

    /// Refuses the corners where GCC and Clang differ, or where an empty base may have to move.
    fn check_portable(&self, attributes: &Attributes) -> Result<()> {
        let is_non_pod = |ty: &Ty| ty.record().is_some_and(|record| record.pod != Pod::Yes);
        let starts_with_record =
            self.members.first().is_some_and(|(_, ty, _)| ty.record().is_some());
        if attributes.packed
            && (!self.bases.is_empty() || self.members.iter().any(|(_, ty, _)| is_non_pod(ty)))
        {
            Err(self.location.error("compilers disagree on `packed` with a base, or with a member that has initialisers or constructors"))
        } else if self.bases.iter().any(|base| {
            base.data_size == 0 && (self.bases.len() > 1 || starts_with_record || base.align > 1)
        }) {
            Err(self.location.error("an empty base is not read if it is aligned, or next to another base or a nested struct"))
        } else {
            Ok(())
        }
    }

    /// The fields, where they end, and the struct's alignment. Bases from `reusable` up lend their
    /// tail padding.
    fn arrange(
        &self,
        attributes: &Attributes,
        pack: Option<u64>,
        reusable: Pod,
    ) -> (Vec<Field>, u64, u64) {
        let (mut fields, mut end, mut struct_align) =
            (Vec::new(), 0_u64, attributes.align.unwrap_or(1));
        let mut reserve = |size: u64, align: u64| {
            let align = align.min(pack.unwrap_or(align));
            let offset = end.next_multiple_of(align);
            (end, struct_align) = (offset + size, struct_align.max(align));
            offset
        };
        for base in &self.bases {
            let lends = base.pod >= reusable || base.data_size == 0;
            let start = reserve(if lends { base.data_size } else { base.layout.size }, base.align);
            fields.extend(
                base.layout
                    .fields
                    .iter()
                    .map(|field| Field { offset: start + field.offset, ..field.clone() }),
            );
        }
        for (field, ty, own) in &self.members {
            let natural = match (self.dialect, &ty.element) {
                (Dialect::Macro, Element::Record(_)) => CANN_ALIGN,
                _ if attributes.packed || own.packed => 1,
                _ => ty.align(),
            };
            let offset = reserve(ty.size(), natural.max(own.align.unwrap_or(1)));
            fields.push(Field { offset, ..field.clone() });
        }
        (fields, end, struct_align)
    }
}

impl Record {
    /// A macro struct's members, laid out as a plain struct with default initialisers.
    pub(super) fn as_plain(&self, budget: &Budget) -> Result<Self> {
        let Struct { name, location, comment, .. } = &*self.layout;
        let location = location.clone().unwrap_or_else(|| Location::whole("".as_ref()));
        let mut body = Body {
            comment: comment.clone(),
            pod: Pod::No,
            ..Body::new(Dialect::Plain, name, &location)
        };
        for (field, ty) in &self.members {
            let ty = match ty.record() {
                Some(nested) => Element::Record(Rc::new(nested.as_plain(budget)?)).into(),
                None => ty.clone(),
            };
            body.members.push((
                Field { ty: ty.model(), ..field.clone() },
                ty,
                Attributes::default(),
            ));
        }
        body.place(&Attributes::default(), None, budget)
    }
}

/// Drops the placeholders that stand where CANN's rule would leave a gap anyway.
fn without_gap_fillers(mut layout: Struct) -> Struct {
    let fills_gap = |(index, field): (usize, &Field)| {
        let align = match layout.fields.get(index + 1).map(|next| &next.ty) {
            Some(Type::Scalar(scalar)) => scalar.size(),
            _ => CANN_ALIGN,
        };
        layout.is_placeholder(index)
            && field.offset + field.size() <= field.offset.next_multiple_of(align)
    };
    let mut fillers =
        layout.fields.iter().enumerate().map(fills_gap).collect::<Vec<_>>().into_iter();
    layout.fields.retain(|_| fillers.next() != Some(true));
    layout
}
