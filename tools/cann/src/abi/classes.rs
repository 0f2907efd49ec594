//! The structs that CANN's kernel compiler asks a tiling library for.

use tiling_core::cpp::registered_classes;
use tiling_core::layout::{Rule, StructLayout};
use tiling_core::op::Operator;

pub(super) type Class = (String, &'static StructLayout);

/// Adds all of the operator's classes, or none and says why.
pub(super) fn add_classes(all: &mut Vec<Class>, operator: &Operator) -> Result<(), String> {
    // A kernel that reads plain C structs includes their header.
    if operator.structs().iter().all(|layout| layout.rule == Rule::C) {
        return Ok(());
    }
    let mut new = registered_classes(operator).map_err(|error| error.to_string())?;
    new.retain(|class| !all.contains(class));
    // CANN would keep the first class of a name, and hand it to the wrong kernel.
    if let Some((_, layout)) = new.iter().find(|new| all.iter().any(|known| known.0 == new.0)) {
        return Err(format!("another operator has a different struct named `{}`", layout.name));
    }
    all.append(&mut new);
    Ok(())
}
