//! The dtypes of outputs. No shape is known here.

use super::Scope;
use crate::signature::combinations::Fitting;
use crate::signature::expected::ExpectedDTypes;
use crate::signature::rules::check_dtype;
use crate::signature::{Arity, AttrValue, Setup, Signature};
use crate::{DType, DTypeSet, Error, Format, Platform, Result, TensorRef, UNKNOWN_RANK};

/// The value of a `dtype = ...`.
#[derive(Debug)]
#[doc(hidden)]
pub enum DTypes {
    /// What each tensor may have.
    All(DTypeSet),
    /// What each tensor of a list of this length may have.
    List(Vec<DTypeSet>),
}

impl DTypes {
    pub fn of<'a>(rule: impl ExpectedDTypes<'a>) -> Self {
        let at = |index| rule.at(index).unwrap_or(DTypeSet::ALL);
        rule.count()
            .map_or_else(|| Self::All(at(0)), |count| Self::List((0..count).map(at).collect()))
    }
}

impl ExpectedDTypes<'_> for &DTypes {
    fn at(self, index: usize) -> Option<DTypeSet> {
        match self {
            DTypes::All(dtypes) => Some(*dtypes),
            DTypes::List(list) => list.get(index).copied(),
        }
    }

    fn count(self) -> Option<usize> {
        match self {
            DTypes::All(_) => None,
            DTypes::List(list) => Some(list.len()),
        }
    }
}

/// A tensor of which only the dtype is known.
pub(super) fn shapeless(dtype: DType) -> TensorRef<'static> {
    TensorRef::new(dtype, UNKNOWN_RANK)
}

pub(super) fn ties(signature: &'static Signature, setup: &Setup) -> Vec<Fitting> {
    let tables = signature.combinations.iter();
    tables
        .map(|table| Fitting::new(signature, table, table.family_under(&setup.platform)))
        .collect()
}

pub(crate) fn of_tensors(
    signature: &'static Signature,
    socs: &[&Platform],
    attrs: &[Option<AttrValue>],
    inputs: &[&[TensorRef<'_>]],
) -> Result<Vec<Vec<DType>>> {
    let dtypes = |tensors: &&[TensorRef<'_>]| Vec::from_iter(tensors.iter().map(|it| it.dtype));
    let inputs = Vec::from_iter(inputs.iter().map(dtypes));
    infer(signature, socs, attrs, &Vec::from_iter(inputs.iter().map(Vec::as_slice)))
}

/// What all of `socs` that take these inputs agree on.
pub(crate) fn infer(
    signature: &'static Signature,
    socs: &[&Platform],
    attrs: &[Option<AttrValue>],
    inputs: &[&[DType]],
) -> Result<Vec<Vec<DType>>> {
    let merge =
        |so_far: Result<Vec<Vec<DType>>>, next: Result<Vec<Vec<DType>>>| match (so_far, next) {
            (Ok(mut so_far), Ok(next)) => {
                for (ours, theirs) in so_far.iter_mut().flatten().zip(next.concat()) {
                    *ours = if *ours == theirs { theirs } else { DType::Undefined };
                }
                Ok(so_far)
            }
            (so_far, next) => so_far.or(next),
        };
    let answers = socs.iter().map(|&soc| {
        let setup = Setup::new(soc.clone());
        let scope = Scope { signature, setup: Some(&setup), attrs, tensors: Vec::new() };
        infer_on(scope, ties(signature, &setup), inputs)
    });
    answers.reduce(merge).unwrap_or_else(|| {
        Err(Error::refused(
            &["op"],
            format_args!("{} has no tiling for a built-in SoC", signature.name),
        ))
    })
}

fn infer_on(
    mut scope: Scope<'_>,
    mut ties: Vec<Fitting>,
    inputs: &[&[DType]],
) -> Result<Vec<Vec<DType>>> {
    let mut outputs = Vec::new();
    for (position, param) in scope.signature.tensors().enumerate() {
        let given = inputs.get(position).copied();
        scope
            .tensors
            .push(given.unwrap_or(&[DType::Undefined]).iter().copied().map(shapeless).collect());
        let used = scope.is_used(position)? == Some(true);
        if given.is_some() && !used {
            continue;
        }
        let ruled = param.rules.dtype.map_or(Ok(None), |rule| rule(&scope))?;
        let ruled = ruled.unwrap_or(DTypes::All(DTypeSet::ALL));
        if given.is_none() {
            let tied = ties.iter().filter_map(|tie| Some(tie.dtypes(tie.place_of(position)?)));
            let tied = tied.fold(DTypeSet::ALL, DTypeSet::intersection);
            let dtypes = choose(&ruled, tied, param.arity);
            scope.tensors[position] = dtypes.iter().copied().map(shapeless).collect();
            outputs.push(dtypes);
        }
        if !used || !scope.knows_dtype(position) {
            continue;
        }
        let (tensors, culprits) = (scope.list(position), param.rules.dtype_culprits);
        match (given, param.arity) {
            (None, _) => {}
            (Some(_), Arity::Dynamic) => check_dtype(tensors, &ruled, culprits)?,
            (Some(_), _) => check_dtype(tensors.get(0), &ruled, culprits)?,
        }
        for tie in &mut ties {
            let Some(place) = tie.place_of(position) else { continue };
            for &TensorRef { dtype, .. } in &scope.tensors[position] {
                *tie = tie
                    .with(place, dtype, None)
                    .ok_or_else(|| tie.refusal(place, dtype, Format::ND))?;
            }
        }
    }
    Ok(outputs)
}

/// The dtypes of an output's tensors, from what its rule and its tables allow.
fn choose(ruled: &DTypes, tied: DTypeSet, arity: Arity) -> Vec<DType> {
    let only = |index| {
        let ruled = ruled.at(index)?;
        ruled.only().or(ruled.intersection(tied).only())
    };
    let count = ruled.count().filter(|_| arity == Arity::Dynamic).unwrap_or(1);
    (0..count).map(|index| only(index).unwrap_or(DType::Undefined)).collect()
}
