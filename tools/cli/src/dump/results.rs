//! The dumps in a csv file of TTK's results.

use super::{About, Data, Dump, words};
use crate::output;
use crate::table::{self, column_name};

const DATA: &str = "dyn_tiling_data";

/// One for each row that has data; `None` if the text has no such column.
pub(super) fn dumps(text: &str) -> Option<Result<Vec<Dump>, String>> {
    let is_header = |row: &csv::StringRecord| row.iter().any(|cell| column_name(cell) == DATA);
    let mut rows = table::reader(text, is_header)?.into_records().map_while(Result::ok);
    let columns = Vec::from_iter(rows.find(is_header)?.iter().map(column_name));

    let dump = |row: csv::StringRecord| {
        let cell = |name: &str| {
            let cell = row.get(columns.iter().position(|column| column == name)?);
            cell.map(str::trim).filter(|cell| !["", "None", "()"].contains(cell))
        };
        let data = words::decimals(cell(DATA).filter(|_| !is_header(&row))?).map(Data::Numbers);
        let number = |name| {
            let text = cell(name)?;
            let unread =
                |_: &_| output::warn(format_args!("`{name}` is `{text}`, which is not read"));
            // A column with an empty cell has become one of floats.
            text.strip_suffix(".0").unwrap_or(text).parse().inspect_err(unread).ok()
        };
        let about = About {
            line: row.position().and_then(|position| position.line().try_into().ok()),
            operator: cell("op_name").map(Into::into),
            tiling_key: number("dyn_tiling_key"),
            block_dim: number("dyn_block_dim"),
        };
        Some(Dump { about, data: data.ok_or_else(|| format!("`{DATA}` is no tuple of numbers")) })
    };
    let dumps = Vec::from_iter(rows.filter_map(dump));
    Some(if dumps.is_empty() { Err(format!("no row has a `{DATA}`")) } else { Ok(dumps) })
}
