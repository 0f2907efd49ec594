//! The checks that `#[tiling_data]` leaves to the compiler, because they need sizes and types.

use super::message::{Fault, Message};
use super::{Field, FieldLayout, Rule, StructLayout, TilingEnum, Type};

const fn about(layout: &StructLayout) -> Message {
    Message::new("`").text(layout.name).text("` ")
}

const fn about_field(layout: &StructLayout, field: &FieldLayout) -> Message {
    about_named(layout.name, field.rust_name)
}

const fn about_named(owner: &str, field: &str) -> Message {
    Message::new("`").text(owner).text(".").text(field).text("` ")
}

const fn pinned(subject: Message, what: &str, pin: usize, actual: usize) -> Fault {
    Some(subject.text(what).text(" is pinned to ").count(pin).text(" but is ").count(actual))
}

/// That the compiler lays the struct out as its metadata says. Another attribute could have changed
/// it since the macro saw it.
pub const fn unchanged(layout: &'static StructLayout, align: usize, offsets: &[usize]) -> Fault {
    let end = layout.gap_before(layout.fields.len()).start;
    let mut index = 0;
    while index < offsets.len() && layout.fields[index].offset == offsets[index] {
        index += 1;
    }
    if index == layout.fields.len()
        && align == Type::Struct(layout).align()
        && layout.size == end.next_multiple_of(align)
    {
        return None;
    }
    Some(about(layout).text("is changed by another attribute; put that before `#[tiling_data]`"))
}

/// As [`unchanged`], for an enum: that it is still stored as the integer of its `repr`.
pub const fn unchanged_enum<E: Field + TilingEnum>() -> Fault {
    if size_of::<E>() == E::TYPE.size() && align_of::<E>() == E::TYPE.align() {
        return None;
    }
    let subject = Message::new("`").text(E::LAYOUT.name);
    Some(subject.text("` is changed by another attribute; put that before `#[tiling_enum]`"))
}

/// `#[tiling_data(size = pin)]`.
pub const fn size(layout: &StructLayout, pin: usize) -> Fault {
    if layout.size == pin { None } else { pinned(about(layout), "size", pin, layout.size) }
}

/// `#[tiling(offset = pin)]`.
pub const fn offset(layout: &StructLayout, index: usize, pin: usize) -> Fault {
    let field = &layout.fields[index];
    if field.offset == pin {
        return None;
    }
    pinned(about_field(layout, field), "offset", pin, field.offset)
}

/// `#[tiling_data(max_size = limit)]`.
pub const fn max_size(layout: &StructLayout, limit: usize) -> Fault {
    if layout.size <= limit {
        return None;
    }
    Some(
        about(layout)
            .text("has ")
            .count(layout.size)
            .text(" bytes, but `max_size` is ")
            .count(limit),
    )
}

/// `#[tiling_data(dense)]`, for one field: no gap before it, inside it or, if it is last, after it.
pub const fn dense(layout: &StructLayout, index: usize) -> Fault {
    let field = &layout.fields[index];
    let (before, after) = (layout.gap_before(index), layout.gap_before(index + 1));
    let (bytes, place) = if before.end > before.start {
        (before.end - before.start, "before")
    } else if padding(&field.ty) > 0 {
        (padding(&field.ty), "inside")
    } else if index + 1 == layout.fields.len() && after.end > after.start {
        (after.end - after.start, "after")
    } else {
        return None;
    };
    let message = about_field(layout, field).text("has ").count(bytes).text(" bytes of padding ");
    Some(message.text(place).text(" it, which `dense` forbids; reorder the fields or add a filler"))
}

/// `#[tiling_data(dense)]` on an instance, whose fields the macro cannot see.
pub const fn all_dense(layout: &StructLayout) -> Fault {
    let mut index = 0;
    while index < layout.fields.len() {
        if let Some(fault) = dense(layout, index) {
            return Some(fault);
        }
        index += 1;
    }
    None
}

const fn padding(ty: &Type) -> usize {
    match *ty {
        Type::Scalar(_) | Type::Enum(..) => 0,
        Type::Array(element, len) => padding(element) * len,
        Type::Struct(layout) => {
            let (mut bytes, mut rest) = (layout.size, layout.fields);
            while let [field, others @ ..] = rest {
                bytes -= field.ty.size() - padding(&field.ty);
                rest = others;
            }
            bytes
        }
    }
}

/// What every field that is not a plain number must satisfy.
pub const fn field(layout: &StructLayout, index: usize) -> Fault {
    let field = &layout.fields[index];
    if field.ty.size() == 0 {
        return Some(about_field(layout, field).text("has a length of 0, which C does not allow"));
    }
    match (*field.ty.innermost(), layout.rule) {
        (Type::Enum(..), _) => starts_zeroed(layout.name, field.rust_name, &field.ty),
        (Type::Struct(inner), Rule::Cann) => nested_in_cann(layout, field, inner),
        (Type::Struct(_), Rule::C) => nested_in_c(layout, index),
        _ => None,
    }
}

/// That zeroed bytes are a valid `ty`.
pub const fn starts_zeroed(owner: &str, field: &str, ty: &Type) -> Fault {
    match ty.innermost() {
        Type::Enum(_, variants) if variants.variant(0).is_none() => Some(
            about_named(owner, field)
                .text("cannot start out zeroed: `")
                .text(variants.name)
                .text("` has no variant that is 0; add one, or store the number"),
        ),
        _ => None,
    }
}

/// Rust places a `layout = "c"` struct by its own alignment, where CANN would use 8.
const fn nested_in_cann(layout: &StructLayout, field: &FieldLayout, inner: &StructLayout) -> Fault {
    if field.offset.is_multiple_of(8) && inner.size.is_multiple_of(8) {
        return None;
    }
    let message = about_field(layout, field).text("is a `layout = \"c\"` struct of ");
    Some(
        message.count(inner.size).text(" bytes at offset ").count(field.offset).text(
            ", but CANN's rule makes both a multiple of 8; give the two structs the same layout",
        ),
    )
}

/// Rust aligns a struct of CANN's layout to 8, where C would go by its members.
const fn nested_in_c(layout: &StructLayout, index: usize) -> Fault {
    let field = &layout.fields[index];
    let align = layout.alignment.of_field(c_align(&field.ty));
    let offset = layout.gap_before(index).start.next_multiple_of(align);
    let size = layout.gap_before(layout.fields.len()).start.next_multiple_of(widest(layout));
    let (what, in_c, here) = if offset != field.offset {
        ("its offset ", offset, field.offset)
    } else if size != layout.size && holds_cann(&field.ty) {
        ("the outer size ", size, layout.size)
    } else {
        return None;
    };
    let message = about_field(layout, field).text("has CANN's layout, which makes ").text(what);
    let message = message.count(here).text(" where C has ").count(in_c);
    Some(message.text("; give the two structs the same layout"))
}

const fn holds_cann(ty: &Type) -> bool {
    let Type::Struct(layout) = ty.innermost() else { return false };
    let mut rest = layout.fields;
    while let [field, others @ ..] = rest {
        if holds_cann(&field.ty) {
            return true;
        }
        rest = others;
    }
    matches!(layout.rule, Rule::Cann)
}

pub(super) const fn c_align(ty: &Type) -> usize {
    match ty.innermost() {
        Type::Struct(layout) => widest(layout),
        scalar => scalar.size(),
    }
}

/// The alignment that C gives a struct.
const fn widest(layout: &StructLayout) -> usize {
    let (mut widest, mut rest) = (1, layout.fields);
    while let [field, others @ ..] = rest {
        let align = c_align(&field.ty);
        widest = if align > widest { align } else { widest };
        rest = others;
    }
    layout.alignment.of_struct(widest)
}
