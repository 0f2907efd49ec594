//! Structs that never reach a kernel. The reader knows those that show it themselves, and others
//! show it by their company.

use tiling_header::{Definition, Dialect, Header};

use crate::output::{self, Style};

/// Whether the way it is written or named makes it tiling data.
pub(crate) fn is_evident(definition: &Definition) -> bool {
    definition.dialect == Dialect::Macro || definition.name.ends_with("TilingData")
}

/// Whether it has no layout, and not even its name suggests tiling data. Beside evident tiling
/// data, such a struct is a helper unless it is registered.
pub(crate) fn is_doubtful(definition: &Definition) -> bool {
    let name = definition.name.to_ascii_lowercase();
    let may_be_data = is_evident(definition)
        || name.contains("tiling")
        || (name.ends_with("data") && !definition.has_bit_field);
    definition.layout.is_err() && !may_be_data
}

/// The structs of a header that is read alone, and the names of its helpers.
pub(crate) fn sort(header: &Header) -> (Vec<&Definition>, Vec<String>) {
    let is_registered = |it: &Definition| header.registered().contains(&it.name);
    let has_data = header.definitions().any(|it| is_evident(it) || is_registered(it));
    let (helpers, data): (Vec<_>, _) =
        header.definitions().partition(|it| has_data && is_doubtful(it) && !is_registered(it));
    (data, header.helpers().chain(helpers).map(|it| it.name.clone()).collect())
}

/// Says how many structs were left out, so that none vanishes unmentioned.
pub(crate) fn note(names: Vec<String>) {
    const SHOWN: usize = 4;
    let (structs, more) = match names.len() {
        0 => return,
        1 => ("1 struct that never reaches".to_owned(), ""),
        count => {
            (format!("{count} structs that never reach"), if count > SHOWN { ", .." } else { "" })
        }
    };
    let shown = names[..names.len().min(SHOWN)].join(", ");
    output::tell(
        Style::Faint,
        "note:",
        format_args!("passed over {structs} a kernel: {shown}{more}"),
    );
}
