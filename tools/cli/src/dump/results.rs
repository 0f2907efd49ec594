//! The dumps in a csv file of TTK's results.

use super::{About, Data, Dump, words};

const DATA: &str = "dyn_tiling_data";

/// One for each row that has data; `None` if the text has no such column.
pub(super) fn dumps(text: &str) -> Option<Result<Vec<Dump>, String>> {
    let header = text.lines().find(|line| line.contains(DATA))?;
    let delimiter = header.bytes().find(|byte| b",;\t".contains(byte))?;
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut rows = reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    let columns = rows.find(|row| row.iter().any(|cell| cell == DATA))?;

    let dump = |row: csv::StringRecord| {
        let cell = |name: &str| {
            let cell = row.get(columns.iter().position(|column| column == name)?);
            cell.filter(|cell| !["", "None", "()"].contains(cell))
        };
        let number = |name| cell(name)?.parse().ok();
        let about = About {
            line: row.position().and_then(|position| position.line().try_into().ok()),
            operator: cell("op_name").map(Into::into),
            tiling_key: number("dyn_tiling_key"),
            block_dim: number("dyn_block_dim"),
        };
        let data = words::decimals(cell(DATA)?).map(Data::Numbers);
        Some(Dump { about, data: data.ok_or_else(|| format!("`{DATA}` is no tuple of numbers")) })
    };
    let dumps = Vec::from_iter(rows.filter_map(dump));
    Some(if dumps.is_empty() { Err(format!("no row has a `{DATA}`")) } else { Ok(dumps) })
}
