//! Chooses, for each struct of a header, the Rust layout that puts every field where C++ has it.

use std::collections::{HashMap, HashSet};

use tiling_header::names::c_name_fault;
use tiling_header::{Dialect, Field, Location, Struct, Type};

/// What CANN's layout aligns every struct to.
const CANN_ALIGN: u64 = 8;

/// The most that `#pragma pack` takes.
const MOST_PACKING: u64 = 16;

/// A struct as `#[tiling_data]` will see it.
pub(super) struct Arranged<'a> {
    pub(super) layout: &'a Struct,
    pub(super) plain_c: bool,
    /// `align(N)` or `packed(N)`, if the layout alone does not give C++'s alignment.
    pub(super) repr: Option<String>,
    /// The data fields, and byte arrays for the gaps that the layout would not leave by itself.
    pub(super) fields: Vec<Field>,
    /// The alignment in Rust, and that of the widest scalar inside, which is C's.
    rust_align: u64,
    c_align: u64,
}

/// Tells structs apart. A library struct is one definition with two layouts.
pub(super) type Id<'a> = (&'a str, Option<&'a Location>, Dialect, u64);

pub(super) fn id(layout: &Struct) -> Id<'_> {
    (&layout.name, layout.location.as_ref(), layout.dialect, layout.size)
}

fn nested(field: &Field) -> Option<&Struct> {
    match &field.ty {
        Type::Struct(nested) => Some(nested),
        Type::Scalar(_) => None,
    }
}

/// Arranges the roots and what they nest, each once and before its users. Each refusal is a message.
pub(super) fn arrange<'a>(roots: &[&'a Struct]) -> Vec<Result<Arranged<'a>, String>> {
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    roots.iter().for_each(|root| visit(root, &mut seen, &mut order));
    let (cann, confined) = (choose_cann(&order), confined(&order));

    let mut aligns = HashMap::new();
    let arranged = order.into_iter().map(|layout| {
        let (plain_c, may_raise) = (!cann.contains(&id(layout)), !confined.contains(&id(layout)));
        let arranged = arrange_one(layout, plain_c, may_raise, &aligns)?;
        aligns.insert(id(layout), [arranged.rust_align, arranged.c_align]);
        Ok(arranged)
    });
    arranged.collect()
}

fn visit<'a>(layout: &'a Struct, seen: &mut HashSet<Id<'a>>, order: &mut Vec<&'a Struct>) {
    if seen.insert(id(layout)) {
        layout.fields.iter().filter_map(nested).for_each(|inner| visit(inner, seen, order));
        order.push(layout);
    }
}

/// Whether C++ aligns a field to less than its type asks for.
fn is_packed(layout: &Struct) -> bool {
    let is_placed_by_type =
        |field: &&Field| layout.dialect == Dialect::Plain || nested(field).is_none();
    let mut fields = layout.fields.iter().filter(is_placed_by_type);
    fields.any(|field| {
        field.ty.align() > layout.align || !field.offset.is_multiple_of(field.ty.align())
    })
}

/// The structs that cannot have `repr(align)`: Rust forbids it at any depth of a packed struct, and
/// CANN's macros ignore it. Fillers give them their size.
fn confined<'a>(order: &[&'a Struct]) -> HashSet<Id<'a>> {
    let mut confined = HashSet::new();
    for &layout in order.iter().rev() {
        if layout.dialect == Dialect::Macro || is_packed(layout) || confined.contains(&id(layout)) {
            confined.extend(layout.fields.iter().filter_map(nested).map(id));
        }
    }
    confined
}

/// The structs that get CANN's layout: those of the macro dialect, and plain ones that spell its
/// gaps out, as generated headers do. It aligns a struct to 8, so users are settled first.
fn choose_cann<'a>(order: &[&'a Struct]) -> HashSet<Id<'a>> {
    let mut c_aligns = HashMap::new();
    let mut needs_cann = HashSet::new();
    for &layout in order {
        let align =
            |field: &Field| nested(field).map_or(field.ty.size(), |inner| c_aligns[&id(inner)]);
        let widest = layout.fields.iter().map(align).max().unwrap_or(1);
        if layout.dialect == Dialect::Macro || !follows_rule(layout, align, widest) {
            needs_cann.insert(id(layout));
        }
        c_aligns.insert(id(layout), widest);
    }

    let (mut chosen, mut misaligned) = (HashSet::new(), HashSet::new());
    for &layout in order.iter().rev() {
        let align = |field: &Field| nested(field).map_or(field.ty.size(), |_| CANN_ALIGN);
        let may_align = layout.size.is_multiple_of(CANN_ALIGN)
            && !misaligned.contains(&id(layout))
            && !is_packed(layout);
        let is_cann = may_align
            && needs_cann.contains(&id(layout))
            && follows_rule(layout, align, CANN_ALIGN)
            && layout
                .fields
                .iter()
                .filter_map(nested)
                .all(|inner| inner.size.is_multiple_of(CANN_ALIGN));
        for (field, inner) in layout.fields.iter().filter_map(|field| Some((field, nested(field)?)))
        {
            if !may_align || !field.offset.is_multiple_of(CANN_ALIGN) {
                misaligned.insert(id(inner));
            }
            needs_cann.extend(is_cann.then(|| id(inner)));
        }
        chosen.extend(is_cann.then(|| id(layout)));
    }
    chosen
}

/// Whether these alignments alone account for every gap.
fn follows_rule(layout: &Struct, align: impl Fn(&Field) -> u64, struct_align: u64) -> bool {
    let end = layout.fields.iter().try_fold(0_u64, |end, field| {
        (end.next_multiple_of(align(field)) == field.offset).then(|| field.offset + field.size())
    });
    end.is_some_and(|end| end.next_multiple_of(struct_align) == layout.size)
}

/// The largest `N` with which `repr(packed(N))` can reach every offset. It is below the struct's
/// alignment only where C++ packs single members.
fn packing(layout: &Struct) -> u64 {
    let mut limit = layout.align.min(MOST_PACKING);
    while layout.fields.iter().any(|it| !it.offset.is_multiple_of(it.ty.align().min(limit))) {
        limit /= 2;
    }
    limit
}

fn arrange_one<'a>(
    layout: &'a Struct,
    plain_c: bool,
    may_raise: bool,
    aligns: &HashMap<Id<'a>, [u64; 2]>,
) -> Result<Arranged<'a>, String> {
    let refuse = |at: &Option<Location>, cause: String| {
        let at = at.as_ref().map(|at| format!("{at}: ")).unwrap_or_default();
        Err(format!("cannot import `{}`: {at}{cause}", layout.name))
    };
    if let Some(fault) = c_name_fault(&layout.name) {
        return refuse(&layout.location, format!("its name {fault}"));
    }
    let rust_align = if plain_c { 1 } else { CANN_ALIGN };
    let packing = is_packed(layout).then(|| packing(layout));
    let repr = packing.map(|limit| format!("packed({limit})"));
    let mut arranged =
        Arranged { layout, plain_c, repr, fields: Vec::new(), rust_align, c_align: 1 };
    for field in layout.data_fields() {
        let Field { name, offset, location, .. } = field;
        let [rust_align, c_align] = match nested(field).map(|inner| aligns.get(&id(inner))) {
            None => [field.ty.size(); 2],
            Some(Some(aligns)) => *aligns,
            Some(None) => {
                return refuse(
                    location,
                    format!("it holds `{}`, which cannot be imported", field.ty),
                );
            }
        }
        .map(|align| align.min(packing.unwrap_or(align)));
        if let Some(fault) = c_name_fault(name) {
            return refuse(location, format!("`{name}` {fault}"));
        } else if field.size() == 0 {
            return refuse(
                location,
                format!("`{name}` has no bytes, which `#[tiling_data]` does not allow"),
            );
        } else if !offset.is_multiple_of(rust_align) {
            return refuse(
                location,
                format!(
                    "`{name}` is packed to offset {offset}, and Rust aligns it to {rust_align}"
                ),
            );
        }
        arranged.pad(*offset, if plain_c { c_align } else { rust_align }, name);
        arranged.fields.push(field.clone());
        arranged.rust_align = arranged.rust_align.max(rust_align);
        arranged.c_align = arranged.c_align.max(c_align);
    }
    let natural = if plain_c { arranged.c_align } else { arranged.rust_align };
    if may_raise && packing.is_none() && layout.dialect == Dialect::Plain && layout.align > natural
    {
        arranged.repr = Some(format!("align({})", layout.align));
        (arranged.rust_align, arranged.c_align) =
            (arranged.rust_align.max(layout.align), layout.align);
    }
    let (size, align) = (layout.size, arranged.rust_align);
    if arranged.fields.is_empty() {
        return refuse(&layout.location, "it has no fields, and `#[tiling_data]` needs one".into());
    } else if !size.is_multiple_of(align) {
        return refuse(
            &layout.location,
            format!("it is packed to {size} bytes, and Rust rounds that to a multiple of {align}"),
        );
    }
    arranged.pad(size, if plain_c { arranged.c_align } else { align }, &layout.name);

    let mut names = HashSet::new();
    match arranged.fields.iter().find(|field| !names.insert(&field.name)) {
        Some(twice) => refuse(
            &layout.location,
            format!("its padding needs the name `{}`, which a field has", twice.name),
        ),
        None => Ok(arranged),
    }
}

impl Arranged<'_> {
    /// Fills up to `offset`, unless alignment gets there. The filler has CANN's name for one.
    fn pad(&mut self, offset: u64, align: u64, owner: &str) {
        let end = self.fields.last().map_or(0, |last| last.offset + last.size());
        if end.next_multiple_of(align) != offset {
            let byte = Type::Scalar(tiling_header::Scalar::U8);
            let mut filler = Field::new(format!("{owner}PH"), byte, vec![offset - end], end);
            filler.comment = b"Padding.".as_slice().into();
            self.fields.push(filler);
        }
    }
}
