//! The columns of an `OpDef`: every way to give each tensor a dtype and a format that the rules allow.

use std::collections::BTreeSet;

use super::Scope;
use super::dtypes::{shapeless, ties};
use crate::signature::combinations::Fitting;
use crate::signature::expected::ExpectedDTypes;
use crate::signature::matches::{Defined, has_format};
use crate::signature::{AttrDomain, AttrKind, AttrParam, AttrValue, Setup, Signature, TensorParam};
use crate::unwind::contain;
use crate::{DType, DTypeSet, Error, Format, Platform, Result, TensorRef, ensure};

/// CANN compiles a kernel for each column. Its own operators have under 200.
const MAX_COLUMNS: usize = 4096;

/// One column of an `OpDef`: a dtype and a format for each input, and then for each output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column {
    /// The dtypes.
    pub dtypes: Vec<DType>,
    /// The formats.
    pub formats: Vec<Format>,
}

/// The columns that the rules allow on `soc`, of which there must be some.
pub(crate) fn columns(signature: &'static Signature, soc: &Platform) -> Result<Vec<Column>> {
    let (name, family) = (signature.name, soc.family);
    let found = Search::run(signature, soc, None)?.found;
    ensure!(!found.is_empty(), [op], "the rules of {name} allow no dtypes on {family}");
    for (position, param) in signature.tensors().enumerate() {
        refuse_any_dtype(param, found.iter().map(|cells| cells[position].0))?;
    }
    let column = |cells: Vec<(DType, u32)>| Column {
        dtypes: cells.iter().map(|cell| cell.0).collect(),
        formats: cells.iter().map(|cell| Format::from_code(cell.1)).collect(),
    };
    Ok(found.into_iter().map(column).collect())
}

/// Why the rules refuse `column` on `soc`, if they do.
pub(crate) fn refusal(
    signature: &'static Signature,
    soc: &Platform,
    column: Defined,
) -> Option<String> {
    // An error says only that the attrs that decide cannot be listed.
    let Search { found, reached, .. } = Search::run(signature, soc, Some(column)).ok()?;
    found.is_empty().then(|| column.refusal(signature, reached).as_str().to_owned())
}

/// Tries the tensors' dtypes and formats in order, going on with each that the rules allow.
struct Search {
    /// The one column to try, in place of all.
    only: Option<Defined>,
    /// With formats as codes, which have an order.
    found: BTreeSet<Vec<(DType, u32)>>,
    /// The most tensors that the rules have allowed in a row.
    reached: usize,
}

impl Search {
    fn run(signature: &'static Signature, soc: &Platform, only: Option<Defined>) -> Result<Self> {
        let (setup, mut search) =
            (Setup::new(soc.clone()), Self { only, found: BTreeSet::new(), reached: 0 });
        contain(|| {
            attr_choices(signature)?.iter().try_for_each(|attrs| {
                let mut scope =
                    Scope { signature, setup: Some(&setup), attrs, tensors: Vec::new() };
                search.extend(&mut scope, &ties(signature, &setup))
            })
        })?;
        Ok(search)
    }

    fn extend(&mut self, scope: &mut Scope<'_>, ties: &[Fitting]) -> Result<()> {
        let position = scope.tensors.len();
        let Some(param) = scope.signature.tensors().nth(position) else {
            self.found.insert(
                scope.tensors.iter().flatten().map(|it| (it.dtype, it.format.code())).collect(),
            );
            ensure!(
                self.found.len() <= MAX_COLUMNS,
                [op],
                "has over {MAX_COLUMNS} columns; tie tensors together with `dtype = ...` or `#[combinations]`"
            );
            return Ok(());
        };
        if self.only.is_some_and(|column| column.cell(position).0.is_none()) {
            return self.extend_by(Vec::new(), scope, ties);
        }
        for (dtype, format) in self.candidates(scope, param, ties)? {
            let mut ties = ties.to_vec();
            if Fitting::narrow_all(&mut ties, position, dtype, format) {
                let tensor = TensorRef { format, origin_format: format, ..shapeless(dtype) };
                self.extend_by(vec![tensor], scope, &ties)?;
            }
        }
        Ok(())
    }

    fn extend_by(
        &mut self,
        tensors: Vec<TensorRef<'static>>,
        scope: &mut Scope<'_>,
        ties: &[Fitting],
    ) -> Result<()> {
        scope.tensors.push(tensors);
        self.reached = self.reached.max(scope.tensors.len());
        self.extend(scope, ties)?;
        scope.tensors.pop();
        Ok(())
    }

    /// What the next tensor's own rules allow it.
    fn candidates(
        &self,
        scope: &mut Scope<'_>,
        param: &TensorParam,
        ties: &[Fitting],
    ) -> Result<Vec<(DType, Format)>> {
        let position = scope.tensors.len();
        let is_allowed = |format: &Format| has_format(param.formats, *format);
        if let Some((dtype, format)) = self.only.and_then(|column| column.cell(position).0) {
            let allowed = is_allowed(&format) && allows(scope, param, dtype).unwrap_or(true);
            return Ok(Vec::from_iter(allowed.then_some((dtype, format))));
        }

        let tied = || ties.iter().filter_map(|tie| Some((*tie, tie.place_of(position)?)));
        let dtypes = tied()
            .map(|(tie, place)| tie.dtypes(place))
            .fold(DTypeSet::ALL, DTypeSet::intersection);
        let mut candidates = Vec::new();
        for dtype in dtypes.iter().filter(|&dtype| dtype != DType::Undefined) {
            let unlisted = "its dtype rule reads a shape, values or the compile info, so its dtypes cannot be listed";
            if !allows(scope, param, dtype)
                .ok_or_else(|| Error::refused(&[param.name], unlisted))?
            {
                continue;
            }
            let mut formats =
                Vec::from_iter(tied().flat_map(|(tie, place)| tie.formats(place, dtype)));
            if formats.is_empty() {
                formats.extend(if param.formats.is_empty() {
                    &[Format::ND]
                } else {
                    param.formats
                });
            }
            formats.sort_by_key(|format| format.code());
            formats.dedup();
            candidates.extend(formats.into_iter().filter(is_allowed).map(|format| (dtype, format)));
        }
        refuse_any_dtype(param, candidates.iter().map(|candidate| candidate.0))?;
        Ok(candidates)
    }
}

fn refuse_any_dtype(param: &TensorParam, dtypes: impl Iterator<Item = DType>) -> Result<()> {
    if DTypeSet::from_iter(dtypes.chain([DType::Undefined])) != DTypeSet::ALL {
        return Ok(());
    }
    let message = match *param.rules.dtype_culprits {
        [_, followed] => format!("give `{followed}` a list of them with `one_of = [...]`"),
        _ => "give it `dtype = ...`".to_owned(),
    };
    Err(Error::refused(
        &[param.name],
        format_args!("may have any dtype, but an OpDef must list them; {message}"),
    ))
}

/// Whether the next tensor's rule allows it `dtype`, if that can be told. A rule may read the
/// tensor itself, and may refuse the arguments before it.
fn allows(scope: &mut Scope<'_>, param: &TensorParam, dtype: DType) -> Option<bool> {
    let Some(rule) = param.rules.dtype else { return Some(true) };
    scope.tensors.push(vec![shapeless(dtype)]);
    let ruled = rule(scope);
    scope.tensors.pop();
    ruled.map_or(Some(false), |ruled| Some(ruled?.at(0).is_none_or(|set| set.contains(dtype))))
}

/// Every way to set the attrs that dtype rules read.
fn attr_choices(signature: &Signature) -> Result<Vec<Vec<Option<AttrValue>>>> {
    let mut choices = vec![Vec::new()];
    for (index, param) in signature.attrs.iter().enumerate() {
        let is_read = signature.tensors().any(|it| it.rules.dtype_attrs.contains(&index));
        let values =
            if is_read { listed(param)?.into_iter().map(Some).collect() } else { vec![None] };
        let extended = |choice: &Vec<_>| {
            Vec::from_iter(
                values.iter().map(|value| [&choice[..], std::slice::from_ref(value)].concat()),
            )
        };
        choices = choices.iter().flat_map(extended).collect();
    }
    Ok(choices)
}

fn listed(param: &AttrParam) -> Result<Vec<AttrValue>> {
    match (param.domain(), param.kind) {
        (AttrDomain::OneOf(values), _) => Ok(values),
        (_, AttrKind::DType) => Ok(DType::ALL.iter().map(|&dtype| dtype.into()).collect()),
        (_, AttrKind::Bool) => Ok(vec![false.into(), true.into()]),
        (_, AttrKind::Enum(layout)) => {
            Ok(layout.variants.iter().map(|it| it.name.into()).collect())
        }
        _ => Err(Error::refused(
            &[param.name],
            "decides a dtype, so an OpDef needs its values listed; give it `one_of = [...]`",
        )),
    }
}
