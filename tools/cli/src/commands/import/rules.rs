//! From an `OpDef`'s columns to the shortest rules that accept them.
//!
//! A tensor that always has one dtype, or another's, says so. The others list their dtypes if every
//! choice goes with every other, and share a `#[combinations]` table if not.

use std::collections::{BTreeSet, HashSet};

use tiling_header::ge::ND;
use tiling_header::opdef::{Arity, Config, Tensor};

use super::text::{self, array, attribute, long_array};
use crate::output::warn;

/// The rows that a `#[combinations]` takes.
const TABLE_ROWS: usize = 256;

/// A tensor's dtype and format in one column.
type Cell = (u8, u8);

pub(super) struct Rules {
    /// The options of each input, and then of each output.
    pub(super) tensors: Vec<Vec<String>>,
    /// The `#[combinations]` attributes.
    pub(super) tables: Vec<String>,
}

pub(super) fn tensors(config: &Config) -> impl Iterator<Item = &Tensor> {
    config.inputs.iter().chain(&config.outputs)
}

/// A tensor is optional if it is so on any SoC.
pub(super) fn arity(configs: &[&Config], index: usize) -> Arity {
    let mut arities = configs.iter().filter_map(|config| Some(tensors(config).nth(index)?.arity));
    arities.find(|&arity| arity != Arity::Required).unwrap_or(Arity::Required)
}

/// The configs have the same tensors, whose Rust names are `names`. `soc` writes that option.
pub(super) fn derive(
    configs: &[&Config],
    names: &[String],
    soc: impl Fn(&[&Config]) -> Option<String>,
) -> Rules {
    let declared = Vec::from_iter(tensors(configs[0]));
    let mut cells = vec![Vec::new(); names.len()];
    for config in configs {
        cells
            .iter_mut()
            .zip(tensors(config))
            .for_each(|(all, tensor)| all.extend(cells_of(tensor)));
    }
    let dtypes = |index: usize| cells[index].iter().map(|cell: &Cell| cell.0);
    let has_formats = |index: usize| cells[index].iter().any(|cell| cell.1 != ND);
    let listed =
        |index| format!("dtype = {}", list(distinct(dtypes(index)).into_iter().map(dtype)));

    let mut rules = Rules { tensors: vec![Vec::new(); names.len()], tables: Vec::new() };
    let mut free = Vec::new();
    for (index, own) in cells.iter().enumerate() {
        let formats = distinct(own.iter().map(|cell| cell.1));
        let is_twin = |&other: &usize| {
            arity(configs, other) == Arity::Required && dtypes(other).eq(dtypes(index))
        };
        let rule = match (0..index.min(configs[0].inputs.len())).find(is_twin) {
            _ if formats.len() > 1 => None,
            _ if distinct(dtypes(index)).len() == 1 => Some(listed(index)),
            twin => twin.map(|twin| format!("dtype = {}", names[twin])),
        };
        free.extend(rule.is_none().then_some(index));
        rules.tensors[index].extend(rule);
        if formats.len() == 1 && has_formats(index) {
            rules.tensors[index].push(format!("format = [{}]", text::format(formats[0])));
        }
    }

    let tables = tables(configs, &free);
    let product =
        free.iter().map(|&index| distinct(dtypes(index)).len()).fold(1, usize::saturating_mul);
    let with_formats = free.iter().any(|&index| has_formats(index));
    let is_product = !with_formats && tables.iter().all(|(rows, _)| rows.len() == product);
    let is_too_long = !is_product && tables.iter().any(|(rows, _)| rows.len() > TABLE_ROWS);
    if is_too_long {
        warn(format_args!(
            "{}: over {TABLE_ROWS} distinct columns do not fit a table, so the rules accept more than these",
            configs[0].location
        ));
    }
    if is_product || is_too_long {
        free.iter().for_each(|&index| rules.tensors[index].insert(0, listed(index)));
        return rules;
    }
    for (rows, users) in &tables {
        let table = |write: fn(&Cell) -> String| {
            long_array(rows.iter().map(|row| array(row.iter().map(write))))
        };
        let options = [
            (tables.len() > 1).then(|| soc(users)).flatten(),
            Some(format!("of = {}", long_array(free.iter().map(|&index| names[index].clone())))),
            Some(format!("dtypes = {}", table(|cell| dtype(cell.0)))),
            with_formats.then(|| format!("formats = {}", table(|cell| text::format(cell.1)))),
        ];
        rules.tables.push(attribute("combinations", options.into_iter().flatten()));
    }
    // Left to itself, an output in place takes its input's dtype, which the table may contradict.
    let is_in_place =
        |&&index: &&usize| declared[..index].iter().any(|it| it.name == declared[index].name);
    free.iter()
        .filter(is_in_place)
        .for_each(|&index| rules.tensors[index].insert(0, listed(index)));
    rules
}

fn cells_of(tensor: &Tensor) -> impl Iterator<Item = Cell> {
    tensor.dtypes.iter().copied().zip(tensor.formats.iter().copied())
}

/// The distinct rows of the tensors `free`, with the configs that have just those.
fn tables<'a>(configs: &[&'a Config], free: &[usize]) -> Vec<(Vec<Vec<Cell>>, Vec<&'a Config>)> {
    let mut tables: Vec<(Vec<Vec<Cell>>, Vec<&Config>)> = Vec::new();
    for config in configs {
        let all = Vec::from_iter(tensors(config));
        let row = |column: usize| {
            Vec::from_iter(free.iter().map(|&it| (all[it].dtypes[column], all[it].formats[column])))
        };
        let rows = distinct((0..all.first().map_or(1, |first| first.dtypes.len())).map(row));
        match tables
            .iter_mut()
            .find(|(known, _)| BTreeSet::from_iter(known.iter()) == BTreeSet::from_iter(&rows))
        {
            Some((_, users)) => users.push(config),
            None => tables.push((rows, vec![config])),
        }
    }
    tables
}

fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}

fn dtype(code: u8) -> String {
    text::dtype(code.into()).unwrap_or_else(|| "DType::Undefined".into())
}

/// One item by itself, and several as an array.
fn list(items: impl Iterator<Item = String>) -> String {
    let items = Vec::from_iter(items);
    if let [only] = &items[..] { only.clone() } else { array(items) }
}
