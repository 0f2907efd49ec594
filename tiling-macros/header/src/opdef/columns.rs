//! From a finished constructor to each SoC's tensors, as CANN's `GetMergeInputs` gets there.

use super::draft::{self, Codes, Rule};
use super::model::{Attr, Config, OpDef, Tensor};
use crate::error::{Location, Result};
use crate::ge;
use crate::limits::{Budget, COLUMNS};

pub(super) fn resolve(
    op: &draft::Op,
    name: &str,
    location: &Location,
    budget: &Budget,
) -> Result<OpDef> {
    if op.configs.is_empty() {
        let cause =
            format!("`{name}` never calls `AICore().AddConfig`, so no SoC has a tiling for it");
        return Err(location.error(cause));
    }
    let common = follow(&op.common)?;
    let configs = op.configs.iter().map(|(soc, (location, own))| {
        budget.spend(common.cost(), location)?;
        let mut inputs = merge(&common.inputs, &own.inputs)?;
        let input_count = inputs.len();
        inputs.extend(merge(&common.outputs, &own.outputs)?);
        let mut inputs = expand(&inputs, input_count, location, budget)?;
        Ok(Config {
            soc: soc.clone(),
            location: location.clone(),
            outputs: inputs.split_off(input_count),
            inputs,
            kernel_file: own.kernel_file.clone(),
            kernel_entry: own.kernel_entry.clone(),
        })
    });
    Ok(OpDef {
        name: name.to_owned(),
        location: location.clone(),
        attrs: op.attrs.to_vec().into_iter().map(attr).collect::<Result<_>>()?,
        configs: configs.collect::<Result<_>>()?,
        rounds_floats: false,
    })
}

fn attr(draft::Attr { name, location, is_optional, ty, value }: draft::Attr) -> Result<Attr> {
    let ty = ty.ok_or_else(|| location.error(format!("the attr `{name}` is given no type")))?;
    let default = is_optional.then(|| value.unwrap_or_else(|| ty.zero()));
    Ok(Attr { name, location, ty, default })
}

/// Resolves `Follow`. Columns are copied now, so a SoC that redeclares the input leaves them be.
fn follow(common: &draft::Config) -> Result<draft::Config> {
    let resolved = common.clone();
    for tensor in resolved.inputs.iter().chain(resolved.outputs.iter()) {
        let Some(follows) = tensor.borrow().follows.clone() else { continue };
        let Some(input) = resolved.inputs.get(&follows.input) else {
            let draft::Tensor { name, location, .. } = &*tensor.borrow();
            return Err(
                location.error(format!("`{name}` follows `{}`, which is no input", follows.input))
            );
        };
        let input = input.borrow().clone();
        let followed = |codes: Option<Codes>| match codes? {
            Codes { rule: Rule::Choices(_), location } => {
                Some(Codes { rule: Rule::SameAs(input.name.clone()), location })
            }
            other => Some(other),
        };
        let mut tensor = tensor.borrow_mut();
        if follows.dtype {
            tensor.dtypes = followed(input.dtypes).or(tensor.dtypes.take());
        }
        if follows.format {
            tensor.formats = followed(input.formats).or(tensor.formats.take());
        }
    }
    Ok(resolved)
}

fn merge(
    common: &draft::ByName<draft::Tensor>,
    own: &draft::ByName<draft::Tensor>,
) -> Result<Vec<draft::Tensor>> {
    let merged = common.clone();
    let mut added = Vec::new();
    for mut tensor in own.to_vec() {
        let Some(shared) = merged.get(&tensor.name) else {
            added.push(tensor);
            continue;
        };
        let mut shared = shared.borrow_mut();
        tensor.value_dependent |= shared.value_dependent;
        let is_tied =
            |codes: &Option<Codes>| matches!(codes, Some(Codes { rule: Rule::SameAs(_), .. }));
        let fault = if is_tied(&shared.dtypes) || is_tied(&shared.formats) {
            "although it follows a list, which CANN then puts in place of its own"
        } else if shared.formats.is_some() && tensor.formats.is_none() && !is_nd(&tensor) {
            "without its formats, and CANN then gives it none"
        } else {
            *shared = tensor;
            continue;
        };
        return Err(tensor.location.error(format!("`{}` is redeclared {fault}", tensor.name)));
    }
    Ok([merged.to_vec(), added].concat())
}

fn is_nd(tensor: &draft::Tensor) -> bool {
    tensor.value_dependent || tensor.is_scalar
}

/// Multiplies the lists out: columns outermost, then each list in order, the last fastest.
fn expand(
    tensors: &[draft::Tensor],
    input_count: usize,
    at: &Location,
    budget: &Budget,
) -> Result<Vec<Tensor>> {
    let mut rules = Vec::new();
    for tensor @ draft::Tensor { name, location, .. } in tensors {
        let dtypes = tensor.to.clone().or_else(|| tensor.dtypes.clone());
        let dtypes =
            dtypes.ok_or_else(|| location.error(format!("`{name}` is given no dtypes")))?;
        let nd = || Codes { location: location.clone(), rule: Rule::Choices([ge::ND].into()) };
        rules.push([dtypes, tensor.formats.clone().filter(|_| !is_nd(tensor)).unwrap_or_else(nd)]);
    }
    let columns = column_count(rules.as_flattened())?;
    let total = rules.as_flattened().iter().fold(columns, |total, codes| match &codes.rule {
        Rule::Choices(choices) => total.saturating_mul(choices.len()),
        _ => total,
    });
    if total > COLUMNS {
        return Err(at.error(format!("the lists multiply out past the limit of {COLUMNS} columns")));
    }
    budget.spend(Budget::tokens_in(total) * tensors.len(), at)?;

    let repeat = |codes: &[u8], run: usize| -> Vec<u8> {
        (0..total).map(|column| codes[column / run % codes.len()]).collect()
    };
    let mut run = total / columns;
    let mut spread = |codes: &Codes| match &codes.rule {
        Rule::Columns(codes) => repeat(codes, total / columns),
        Rule::Choices(codes) => {
            run /= codes.len();
            repeat(codes, run)
        }
        Rule::SameAs(_) => Vec::new(),
    };
    let spread: Vec<_> = rules.iter().map(|pair| pair.each_ref().map(&mut spread)).collect();
    let codes = |index: usize, which: usize| {
        let Codes { rule, location } = &rules[index][which];
        let Rule::SameAs(name) = rule else { return Ok(spread[index][which].clone()) };
        budget.spend(input_count, location)?;
        let input = tensors[..input_count].iter().position(|input| input.name == *name);
        let codes = input.map(|input| spread[input][which].clone()).filter(|it| !it.is_empty());
        codes.ok_or_else(|| location.error(format!("`{name}` is no input with a list of its own")))
    };
    let resolved = tensors.iter().enumerate().map(|(index, tensor)| {
        Ok(Tensor {
            name: tensor.name.clone(),
            location: tensor.location.clone(),
            arity: tensor.arity,
            value_dependent: tensor.value_dependent,
            dtypes: codes(index, 0)?,
            dtypes_location: rules[index][0].location.clone(),
            formats: codes(index, 1)?,
        })
    });
    resolved.collect()
}

fn column_count(all: &[Codes]) -> Result<usize> {
    let mut lengths = all.iter().filter_map(|codes| match &codes.rule {
        Rule::Columns(columns) => Some((columns.len(), &codes.location)),
        _ => None,
    });
    let Some((count, first)) = lengths.next() else { return Ok(1) };
    match lengths.find(|&(len, _)| len != count) {
        Some((len, at)) => {
            Err(at.error(format!("this list has {len} columns, but {first} has {count}")))
        }
        None => Ok(count),
    }
}
