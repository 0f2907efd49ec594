//! What a row of a TTK case file means.

use std::collections::BTreeMap;

use tiling_core::{Call, DType, Error, Family, Format, OperandDesc, Platform, Result, TensorDesc};

use super::callee::{Called, Callee, Side};
use super::sheet::{Reason, Row};
use super::{Case, Context, spelling};
use crate::literal::Literal;

/// A cell holds only so much, so TTK continues the attrs in these columns. A later value wins.
const ATTR_COLUMNS: [&str; 10] = [
    "attributes",
    "attributes1",
    "attributes2",
    "attributes3",
    "attributes4",
    "attributes5",
    "attributes6",
    "attributes7",
    "attributes8",
    "attributes9",
];

/// Returns a warning for each column that looks like one that is read.
pub(super) fn check_header(header: &[String]) -> Result<Vec<String>, String> {
    let of_tensors =
        ["input", "output"].map(|side| Cells::COLUMNS.map(|it| format!("{side}_{it}")));
    let others = ["testcase_name", "op_name", "is_enabled", "soc_series"];
    let known = of_tensors.iter().flatten().map(String::as_str).chain(others).chain(ATTR_COLUMNS);
    let known = Vec::from_iter(known);
    let warning = |column: &String| {
        let meant = spelling::meant(column, known.iter().copied()).filter(|it| it != column)?;
        Some(format!("the column {column:?} is not read; did you mean `{meant}`?"))
    };
    let warnings = Vec::from_iter(header.iter().filter_map(warning));

    let count = |column: &str| header.iter().filter(|name| *name == column).count();
    if count("input_shapes") + count("input_ori_shapes") == 0 {
        let hints = String::from_iter(warnings.iter().map(|it| format!("; {it}")));
        return Err(format!("the header has no column `input_shapes`{hints}"));
    }
    match known.iter().find(|column| count(column) > 1) {
        Some(column) => Err(format!("the header has the column `{column}` more than once")),
        None => Ok(warnings),
    }
}

/// The row's case or why it is skipped, or else what is malformed.
pub(super) fn case(
    row: &Row<'_>,
    position: u64,
    context: &Context,
) -> Result<Result<Case<'static>, Reason>, String> {
    match &*row.text("is_enabled").to_ascii_lowercase() {
        "" | "1" | "1.0" | "true" | "yes" => {}
        "0" | "0.0" | "false" | "no" => return Ok(Err("the rows that `is_enabled` turns off")),
        other => return Err(format!("is_enabled: is `{other}`, but must be True, False, 1 or 0")),
    }
    let series = Series::read(&row.literal("soc_series")?);
    if context.platform.as_ref().is_some_and(|platform| series.excludes(platform)) {
        return Ok(Err("the rows whose `soc_series` excludes this SoC"));
    }
    if row.text("op_name").is_empty() {
        return Err("op_name: is empty".to_owned());
    }
    let mut attrs = BTreeMap::new();
    for column in ATTR_COLUMNS {
        match row.literal(column)? {
            Literal::None => {}
            Literal::Dict(entries) => {
                attrs.extend(entries.into_iter().map(|(name, value)| (name.to_string(), value)));
            }
            other => return Err(format!("{column}: is `{other}`, but must be a dict")),
        }
    }
    let tensors = [Cells::read(row, "input")?, Cells::read(row, "output")?];
    let id = match row.text("testcase_name") {
        "" => position.into(),
        name => name.into(),
    };
    let mut warnings = Vec::new();
    let called = call(row.text("op_name"), &series, &tensors, &attrs, context, &mut warnings);
    Ok(Ok(Case::new(id, called, warnings)))
}

fn call(
    operator: &str,
    series: &Series,
    tensors: &[Cells; 2],
    attrs: &BTreeMap<String, Literal>,
    context: &Context,
    warnings: &mut Vec<String>,
) -> Result<Called> {
    let (callee, mut setup) = context.callee(operator, || series.platform(context), warnings)?;
    let mut inputs = tensors[0].operands(callee, Side::Inputs)?;
    let outputs = tensors[1].operands(callee, Side::Outputs)?;
    let known = || callee.attrs().chain(callee.tensors(Side::Inputs));
    for (given, value) in attrs.iter().filter(|(_, value)| **value != Literal::None) {
        // An alias stands only for a name that the row does not give itself.
        let is_meant = |name: &&str| *name == given || !attrs.contains_key(*name);
        let name =
            aliases(given).into_iter().filter(is_meant).find(|name| known().any(|it| it == *name));
        let Some(name) = name else {
            let (operator, hint) = (callee.name(), spelling::suggestion(given, known()));
            warnings.push(format!("{operator} has no attr `{given}`, so it is not read{hint}"));
            continue;
        };
        let blame = |error: Error| error.blame(&[name]);
        let input = callee.tensors(Side::Inputs).position(|input| input == name);
        match input.and_then(|index| inputs.get_mut(index)?.first_mut()) {
            Some(tensor) => *tensor = value.fill(tensor.clone()).map_err(blame)?,
            None if callee.attrs().any(|attr| attr == name) => {
                setup.attrs.push((name.to_owned(), value.to_attr().map_err(blame)?));
            }
            None => {
                warnings.push(format!("the input `{name}` is absent, so its values are not read"))
            }
        }
    }
    let called = callee.call(setup, inputs, outputs)?;
    if let (Ok(call), true) = (&called.0, tensors[1].shapes.is_empty()) {
        warnings.extend(overruled_dtypes(call, tensors[1].dtypes.items()));
    }
    Ok(called)
}

/// A warning for each output that is inferred, and gets another dtype than the row has `given`.
fn overruled_dtypes(call: &Call, given: &[Literal]) -> Vec<String> {
    let inferred = call.with_operands(|inputs, _| call.operator.infer(&call.setup.attrs, inputs));
    let outputs = call.operator.signature().outputs.iter().zip(inferred.unwrap_or_default());
    let warnings = outputs.zip(given).filter_map(|((param, output), given)| {
        let given: DType = given.text()?.parse().ok()?;
        let inferred = output.tensors.first().filter(|_| output.written)?.dtype;
        (inferred != given).then(|| {
            format!(
                "the output `{}` is inferred, so the {given} of `output_dtypes` is not read; give \
                 `output_shapes` too",
                param.name
            )
        })
    });
    warnings.collect()
}

/// The names under which TTK looks for what a row calls `name`, the best first.
fn aliases(name: &str) -> [&str; 3] {
    // CANN's generated Python gives an input this suffix.
    let plain = name.strip_suffix("_in__").unwrap_or(name);
    let other_number = match plain {
        "axis" => "axes",
        "axes" => "axis",
        _ => plain,
    };
    [name, plain, other_number]
}

/// The families or SoCs that a row is for, and those that it is not for.
struct Series {
    included: Vec<String>,
    excluded: Vec<String>,
}

impl Series {
    fn read(cell: &Literal) -> Self {
        let names = || cell.items().iter().map(Literal::to_string);
        let excluded = names().filter_map(|name| Some(name.strip_prefix('-')?.to_owned()));
        let included = names().filter(|name| !name.starts_with('-') && !name.is_empty());
        Self { included: included.collect(), excluded: excluded.collect() }
    }

    fn has(names: &[String], platform: &Platform) -> bool {
        names.iter().any(|name| match Family::from_name(name) {
            Family::Other => platform.soc.eq_ignore_ascii_case(name),
            family => family == platform.family,
        })
    }

    fn excludes(&self, platform: &Platform) -> bool {
        Self::has(&self.excluded, platform)
    }

    /// The SoCs of a family differ in their cores, so `--soc` has to pick one.
    fn platform(&self, context: &Context) -> Result<Platform> {
        let Some(first) = self.included.first() else { return context.default_platform() };
        if let Some(given) = context.platform.as_ref().filter(|it| Self::has(&self.included, it)) {
            return Ok(given.clone());
        }
        let family = Family::from_name(first);
        let Some(example) = Platform::all().iter().rfind(|it| it.family == family) else {
            return Platform::named(first);
        };
        let (names, example) = (self.included.join(" or "), &example.soc);
        let message =
            format!("the case is for {names}; pick a SoC of that family, as in --soc {example}");
        Err(Error::refused(&["platform"], message))
    }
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
            // These ask TTK to infer the outputs, also as in `ELEWISE(0,)`. The operator does that.
            let text = row.text(column).trim_start_matches(['\'', '"']);
            if side == "output" && ["ELEWISE", "REDUCE"].iter().any(|word| text.starts_with(word)) {
                return Ok(Vec::new());
            }
            slots(&row.literal(column)?).map_err(|cause| format!("{column}: {cause}"))
        };
        let (shapes, origin_shapes) = (read_shapes(&shapes)?, read_shapes(&origin_shapes)?);
        let (formats, origin_formats) = (row.literal(&formats)?, row.literal(&origin_formats)?);
        // As in TTK, an output that has only an origin format is stored in it.
        let is_stored_so = side == "output" && formats == Literal::None;
        Ok(Self {
            shapes: if shapes.is_empty() { origin_shapes.clone() } else { shapes },
            origin_shapes,
            dtypes: row.literal(&dtypes)?,
            formats: if is_stored_so { origin_formats.clone() } else { formats },
            origin_formats,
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

    fn tensor<'a>(&'a self, slot: usize, at: usize) -> Result<TensorDesc> {
        let name = |cell: &'a Literal| {
            item(item(cell.items(), slot)?.items(), at)?.text().filter(|name| !name.is_empty())
        };
        let dtype = name(&self.dtypes).ok_or_else(|| Error::refused(&[], "has no dtype"))?;
        let mut tensor = TensorDesc::new(dtype.parse()?, self.shapes[slot][at].clone());
        let origin = item(&self.origin_shapes, slot).and_then(|shapes| item(shapes, at));
        tensor.format = name(&self.formats).map_or(Ok(Format::ND), str::parse)?;
        tensor.origin_format = name(&self.origin_formats).map_or(Ok(tensor.format), str::parse)?;
        // Rows from a graph keep its unknown dims here. In one format the two shapes are the same.
        let is_stored_so = tensor.origin_format == tensor.format;
        let is_placeholder = |origin: &[i64]| is_stored_so && origin.iter().any(|&dim| dim < 0);
        let differs = |origin: &&Vec<i64>| **origin != tensor.shape && !is_placeholder(origin);
        tensor.origin_shape = origin.filter(differs).cloned();
        Ok(tensor)
    }
}

/// One item stands for all.
fn item<T>(items: &[T], index: usize) -> Option<&T> {
    match items {
        [one] => Some(one),
        items => items.get(index),
    }
}

/// For each input or output, the shapes of its tensors.
fn slots(cell: &Literal) -> Result<Vec<Vec<Vec<i64>>>, String> {
    let items = cell.items();
    if !items.is_empty() && items.iter().all(|item| item.text().is_some()) {
        // One shape that has lost its outer brackets.
        return Ok(vec![vec![cell.dims()?]]);
    }
    let slot = |slot: &Literal| match slot {
        Literal::None => Ok(Vec::new()),
        Literal::List(shapes) if matches!(shapes.first(), Some(Literal::List(_))) => {
            shapes.iter().filter(|shape| **shape != Literal::None).map(Literal::dims).collect()
        }
        shape => Ok(vec![shape.dims()?]),
    };
    items.iter().map(slot).collect()
}
