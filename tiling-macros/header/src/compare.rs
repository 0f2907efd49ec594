//! Finds where two layouts disagree.

use std::collections::{HashMap, HashSet};
use std::fmt;

use crate::error::Location;
use crate::model::{Field, Struct, Type};

/// One way in which two layouts disagree. It displays as `path: what left vs right`.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The field, such as `matmul.baseM`; empty for the size of the struct itself.
    path: String,
    what: &'static str,
    values: [String; 2],
    /// Whether this is the size of a struct that is no array's element. If nothing else differs,
    /// only the padding after its last field does, and both sides read every field alike.
    pub is_size: bool,
    /// Where the left and the right side say so, if they come from a header.
    pub locations: [Option<Location>; 2],
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        write!(f, "{} {} vs {}", self.what, self.values[0], self.values[1])
    }
}

/// Lists every difference in name, order, type, length, offset or size, nested structs included.
///
/// The names of the structs themselves do not count, nor do [placeholders](Struct::data_fields).
/// A scalar agrees with its [stand-ins](crate::Scalar::stand_ins).
pub fn compare(left: &Struct, right: &Struct) -> Vec<Difference> {
    let mut differences = Vec::new();
    compare_structs("", [left, right], false, &mut differences);
    differences
}

/// Whether two structs look like versions of one: at least half of the smaller one's fields have
/// a namesake in the other, or all fields agree but for their names.
pub fn are_related(left: &Struct, right: &Struct) -> bool {
    let [lefts, rights] = [left, right].map(|side| {
        HashSet::<_>::from_iter(
            side.data_fields().map(|it| it.name.replace('_', "").to_lowercase()),
        )
    });
    2 * lefts.intersection(&rights).count() >= lefts.len().min(rights.len())
        || compare(left, right).iter().all(|difference| difference.what == "name")
}

fn compare_structs(
    path: &str,
    [left, right]: [&Struct; 2],
    is_repeated: bool,
    out: &mut Vec<Difference>,
) {
    let path_of = |field: &Field| match path {
        "" => field.name.clone(),
        _ => format!("{path}.{}", field.name),
    };
    let absent = |field: &Field, from: &Struct| Difference {
        path: path_of(field),
        what: "field",
        values: [format!("{} at {}", field.type_name(), field.offset), "none".into()],
        is_size: false,
        locations: [field.location.clone(), from.location.clone()],
    };
    let lefts: Vec<_> = left.data_fields().collect();
    let rights: Vec<_> = right.data_fields().collect();
    let partners = pair(&lefts, &rights);
    let mut paired: Vec<usize> = partners.iter().flatten().copied().collect();
    paired.sort_unstable();

    let mut in_order = paired.iter();
    for (index, (&field, partner)) in lefts.iter().zip(partners).enumerate() {
        let Some(partner) = partner else {
            out.push(absent(field, right));
            continue;
        };
        let moved = (in_order.next() != Some(&partner)).then_some([index + 1, partner + 1]);
        compare_fields(&path_of(field), [field, rights[partner]], moved, is_repeated, out);
    }
    for (_, field) in rights.iter().enumerate().filter(|(i, _)| paired.binary_search(i).is_err()) {
        let mut difference = absent(field, left);
        difference.values.reverse();
        difference.locations.reverse();
        out.push(difference);
    }
    if left.size != right.size {
        out.push(Difference {
            path: path.into(),
            what: "size",
            values: [left, right].map(|side| side.size.to_string()),
            is_size: !is_repeated,
            locations: [left, right].map(|side| side.location.clone()),
        });
    }
}

/// For each left field, the right one of the same name, or else a leftover one at its offset.
fn pair(lefts: &[&Field], rights: &[&Field]) -> Vec<Option<usize>> {
    let mut by_name: HashMap<_, _> = rights.iter().zip(0..).map(|(f, i)| (&f.name, i)).collect();
    let named: Vec<_> = lefts.iter().map(|field| by_name.remove(&field.name)).collect();
    let leftovers = rights.iter().zip(0..).filter(|(field, _)| by_name.contains_key(&field.name));
    let mut by_offset: HashMap<_, _> = leftovers.map(|(field, i)| (field.offset, i)).collect();
    lefts
        .iter()
        .zip(named)
        .map(|(f, named)| named.or_else(|| by_offset.remove(&f.offset)))
        .collect()
}

fn compare_fields(
    path: &str,
    sides: [&Field; 2],
    moved: Option<[usize; 2]>,
    is_repeated: bool,
    out: &mut Vec<Difference>,
) {
    let [left, right] = sides;
    let mut report = |what, values| {
        let locations = sides.map(|side| side.location.clone());
        out.push(Difference { path: path.into(), what, values, is_size: false, locations });
    };
    if left.name != right.name {
        report("name", sides.map(|side| side.name.clone()));
    }
    if let Some(positions) = moved {
        report("position", positions.map(|position| position.to_string()));
    }
    if !same_kind(&left.ty, &right.ty) {
        report("type", sides.map(|side| side.ty.to_string()));
    }
    if left.dims != right.dims {
        report("length", sides.map(Field::type_name));
    }
    if left.offset != right.offset {
        report("offset", sides.map(|side| side.offset.to_string()));
    }
    let is_repeated = is_repeated || !left.dims.is_empty();
    if let (Type::Struct(left), Type::Struct(right)) = (&left.ty, &right.ty) {
        compare_structs(path, [left, right], is_repeated, out);
    }
}

fn same_kind(left: &Type, right: &Type) -> bool {
    match (left, right) {
        (Type::Scalar(left), Type::Scalar(right)) => {
            left == right || left.stand_ins().contains(right)
        }
        (Type::Struct(_), Type::Struct(_)) => true,
        _ => false,
    }
}
