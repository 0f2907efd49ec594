//! What a row of a TTK case file means.

use tiling_core::{Error, Family, Format, OperandDesc, Platform, Result, TensorDesc};

use super::callee::{Called, Callee, Side};
use super::sheet::Row;
use super::{Case, Context};
use crate::literal::Literal;

pub(super) fn check_header(header: &[String]) -> Result<(), String> {
    let count = |column: &str| header.iter().filter(|name| *name == column).count();
    if count("input_shapes") + count("input_ori_shapes") == 0 {
        return Err("the header has no column `input_shapes`".to_owned());
    }
    let of_tensors = ["input", "output"]
        .into_iter()
        .flat_map(|side| Cells::COLUMNS.map(|it| format!("{side}_{it}")));
    let others = ["testcase_name", "op_name", "attributes", "is_enabled", "soc_series"];
    match of_tensors.chain(others.map(String::from)).find(|column| count(column) > 1) {
        Some(column) => Err(format!("the header has the column `{column}` more than once")),
        None => Ok(()),
    }
}

/// The row's case, `None` if it is disabled, or what is malformed.
pub(super) fn case(
    row: &Row<'_>,
    position: u64,
    context: &Context,
) -> Result<Option<Case<'static>>, String> {
    match &*row.text("is_enabled").to_ascii_lowercase() {
        "" | "1" | "1.0" | "true" | "yes" => {}
        "0" | "0.0" | "false" | "no" => return Ok(None),
        other => return Err(format!("is_enabled: is `{other}`, but must be True, False, 1 or 0")),
    }
    if row.text("op_name").is_empty() {
        return Err("op_name: is empty".to_owned());
    }
    let attrs = match row.literal("attributes")? {
        Literal::None => Vec::new(),
        Literal::Dict(entries) => entries,
        other => return Err(format!("attributes: is `{other}`, but must be a dict")),
    };
    let tensors = [Cells::read(row, "input")?, Cells::read(row, "output")?];
    let series = row.literal("soc_series")?;
    let id = match row.text("testcase_name") {
        "" => position.into(),
        name => name.into(),
    };
    let mut warnings = Vec::new();
    let called = call(row.text("op_name"), &series, &tensors, &attrs, context, &mut warnings);
    Ok(Some(Case::new(id, called, warnings)))
}

fn call(
    operator: &str,
    series: &Literal,
    tensors: &[Cells; 2],
    attrs: &[(Literal, Literal)],
    context: &Context,
    warnings: &mut Vec<String>,
) -> Result<Called> {
    let (callee, mut setup) = context.callee(operator, || platform(series, context), warnings)?;
    let mut inputs = tensors[0].operands(callee, Side::Inputs)?;
    let outputs = tensors[1].operands(callee, Side::Outputs)?;
    for (name, value) in attrs.iter().filter(|(_, value)| *value != Literal::None) {
        let name = name.to_string();
        let blame = |error: Error| error.blame(&[&name]);
        let input = callee.tensors(Side::Inputs).position(|input| input == name);
        match input.and_then(|index| inputs.get_mut(index)?.first_mut()) {
            Some(tensor) => *tensor = value.fill(tensor.clone()).map_err(blame)?,
            None => setup.attrs.push((name.clone(), value.to_attr().map_err(blame)?)),
        }
    }
    callee.call(setup, inputs, outputs)
}

/// `soc_series` names families, whose SoCs differ in their cores, so `--soc` has to pick one.
fn platform(series: &Literal, context: &Context) -> Result<Platform> {
    let names: Vec<String> = series.items().iter().map(Literal::to_string).collect();
    let Some(first) = names.first() else { return context.default_platform() };
    let includes = |name: &str, platform: &Platform| match Family::from_name(name) {
        Family::Other => platform.soc.eq_ignore_ascii_case(name),
        family => family == platform.family,
    };
    if let Some(given) = &context.platform
        && names.iter().any(|name| includes(name, given))
    {
        return Ok(given.clone());
    }
    let family = Family::from_name(first);
    let Some(example) = Platform::all().iter().rfind(|platform| platform.family == family) else {
        return Platform::named(first);
    };
    let (names, example) = (names.join(" or "), &example.soc);
    let message =
        format!("the case is for {names}; pick a SoC of that family, as in --soc {example}");
    Err(Error::refused(&["platform"], message))
}

/// The cells of the inputs or of the outputs.
struct Cells {
    shapes: Vec<Vec<Vec<i64>>>,
    origin_shapes: Vec<Vec<Vec<i64>>>,
    dtypes: Literal,
    formats: Literal,
    origin_formats: Literal,
}

impl Cells {
    const COLUMNS: [&str; 5] = ["shapes", "ori_shapes", "dtypes", "formats", "ori_formats"];

    fn read(row: &Row<'_>, side: &str) -> Result<Self, String> {
        let [shapes, origin_shapes, dtypes, formats, origin_formats] =
            Self::COLUMNS.map(|column| format!("{side}_{column}"));
        let read_shapes = |column: &str| {
            slots(&row.literal(column)?).map_err(|cause| format!("{column}: {cause}"))
        };
        let (shapes, origin_shapes) = (read_shapes(&shapes)?, read_shapes(&origin_shapes)?);
        Ok(Self {
            shapes: if shapes.is_empty() { origin_shapes.clone() } else { shapes },
            origin_shapes,
            dtypes: row.literal(&dtypes)?,
            formats: row.literal(&formats)?,
            origin_formats: row.literal(&origin_formats)?,
        })
    }

    fn operands(&self, callee: Callee<'_>, side: Side) -> Result<Vec<OperandDesc>> {
        let operand = |slot: usize| {
            let tensor =
                |at| self.tensor(slot, at).map_err(|error| callee.blame(side, slot, error));
            (0..self.shapes[slot].len()).map(tensor).collect()
        };
        (0..self.shapes.len()).map(operand).collect()
    }

    fn tensor(&self, slot: usize, at: usize) -> Result<TensorDesc> {
        let name = |cell| item(item(cell, slot)?, at)?.text().filter(|name| !name.is_empty());
        let dtype = name(&self.dtypes).ok_or_else(|| Error::refused(&[], "has no dtype"))?;
        let mut tensor = TensorDesc::new(dtype.parse()?, self.shapes[slot][at].clone());
        let origin = self.origin_shapes.get(slot).and_then(|shapes| shapes.get(at));
        tensor.origin_shape = origin.filter(|origin| **origin != tensor.shape).cloned();
        tensor.format = name(&self.formats).map_or(Ok(Format::ND), str::parse)?;
        tensor.origin_format = name(&self.origin_formats).map_or(Ok(tensor.format), str::parse)?;
        Ok(tensor)
    }
}

/// One item stands for all.
fn item(cell: &Literal, index: usize) -> Option<&Literal> {
    match cell.items() {
        [one] => Some(one),
        items => items.get(index),
    }
}

/// For each input or output, the shapes of its tensors.
fn slots(cell: &Literal) -> Result<Vec<Vec<Vec<i64>>>, String> {
    if cell.text() == Some("ELEWISE") {
        // TTK's word for outputs that follow from the inputs. The operator infers them.
        return Ok(Vec::new());
    }
    let items = cell.items();
    if !items.is_empty() && items.iter().all(|item| item.text().is_some()) {
        // One shape that has lost its outer brackets.
        return Ok(vec![vec![cell.dims()?]]);
    }
    let slot = |slot: &Literal| match slot {
        Literal::None => Ok(Vec::new()),
        Literal::List(shapes) if matches!(shapes.first(), Some(Literal::List(_))) => {
            shapes.iter().map(Literal::dims).collect()
        }
        shape => Ok(vec![shape.dims()?]),
    };
    items.iter().map(slot).collect()
}
