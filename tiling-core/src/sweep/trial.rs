//! One call: planning it, verifying the plan, and mending the call after a refusal.

use super::{Cause, Sweep, agreement, watch};
use crate::error::Remedy;
use crate::op::{Signature, Strategy, TensorParam};
use crate::unwind::contain;
use crate::verify::{Report, verify_with};
use crate::{Call, DType, Error, ErrorKind, TensorDesc};

/// The most elements of an input that is given values.
const MAX_VALUES: i64 = 4096;

/// What became of a call.
pub(super) enum Outcome {
    Planned { strategy: Strategy, key: u64, report: Report },
    Skipped,
    Refused(Error),
    Failed { cause: Cause, plan: Option<(Strategy, u64)>, message: String },
}

pub(super) fn attempt(sweep: &Sweep, call: &Call) -> Outcome {
    if sweep.skips.iter().any(|is_skipped| is_skipped.0(call)) {
        return Outcome::Skipped;
    }
    watch::during(call, || match sweep.max_elements {
        Some(limit) if has_more_elements(call, limit) => Outcome::Skipped,
        _ => plan_and_verify(sweep, call),
    })
}

/// Whether a tensor that is given or inferred has more than `limit`.
fn has_more_elements(call: &Call, limit: i64) -> bool {
    let elements =
        |it: &TensorDesc| it.shape.iter().fold(1i64, |all, &dim| all.saturating_mul(dim));
    let inferred = (call.operator.prepare(&call.setup))
        .and_then(|tiler| call.with_operands(|inputs, outputs| tiler.infer(inputs, outputs)));
    let inferred = inferred.iter().flatten().map(|output| &output.tensors);
    call.inputs.iter().chain(&call.outputs).chain(inferred).flatten().any(|it| elements(it) > limit)
}

fn plan_and_verify(sweep: &Sweep, call: &Call) -> Outcome {
    let planned = call.operator.prepare(&call.setup).and_then(|tiler| {
        let plan = call.plan_with(&tiler)?;
        let report = match &sweep.verifier {
            Some(verify) => contain(|| verify.0(call, &plan)),
            None => verify_with(call, &tiler, Some(plan.strategy), &plan.launch, &plan.data),
        };
        agreement::check(call, &tiler, &plan)?;
        Ok((report, plan))
    });
    let (report, plan) = match planned {
        Ok(planned) => planned,
        Err(error) => return judge(call.operator.signature(), error),
    };
    let (strategy, key) = (plan.strategy, plan.launch.tiling_key);
    let failed = |cause, message| Outcome::Failed { cause, plan: Some((strategy, key)), message };
    match report {
        Err(error) => failed(Cause::Bug, format!("the plan cannot be verified: {error}")),
        Ok(report) => {
            let fault =
                report.faults().next().map(|it| failed(Cause::Fault(it.kind), it.to_string()));
            fault.unwrap_or(Outcome::Planned { strategy, key, report })
        }
    }
}

fn judge(signature: &'static Signature, error: Error) -> Outcome {
    let failed = |cause, message| Outcome::Failed { cause, plan: None, message };
    if error.kind() == ErrorKind::Bug {
        return failed(Cause::Bug, error.message().to_owned());
    }
    let is_known = |name: &str| {
        matches!(name, "platform" | "compile_info" | "op")
            || signature.tensor(name).is_some()
            || signature.attrs.iter().any(|param| param.name == name)
    };
    match error.culprits().iter().find(|name| !is_known(name)) {
        Some(name) => failed(
            Cause::UnknownCulprit,
            format!("a refusal blames `{name}`, which {} does not have: {error}", signature.name),
        ),
        None => Outcome::Refused(error),
    }
}

/// Attempts `call` again and again, for as long as its refusals say how to mend it. `give` makes
/// up a tensor that is missing.
pub(super) fn attempt_mending(
    sweep: &Sweep,
    call: &mut Call,
    mut give: impl FnMut(&Call, &TensorParam) -> Option<TensorDesc>,
) -> Outcome {
    let signature = call.operator.signature();
    // A tensor may need giving, a dtype and a shape. Rules that contradict each other need an end.
    let mut remedies = 3 * (signature.inputs.len() + signature.outputs.len());
    loop {
        let outcome = attempt(sweep, call);
        match &outcome {
            Outcome::Refused(error) if remedies > 0 && mend(call, error, &mut give).is_some() => {}
            _ => return outcome,
        }
        remedies -= 1;
    }
}

fn mend(
    call: &mut Call,
    refusal: &Error,
    mut give: impl FnMut(&Call, &TensorParam) -> Option<TensorDesc>,
) -> Option<()> {
    let param = call.operator.signature().tensor(refusal.culprits().first()?)?;
    let tensors = call.operand_mut(param.name)?;
    match *refusal.remedy()? {
        Remedy::Shapes(ref shapes) => (tensors.iter_mut().zip(shapes))
            .for_each(|(tensor, shape)| reshape(tensor, |dims| dims.clone_from(shape))),
        Remedy::DTypes(ref dtypes) => {
            tensors.iter_mut().zip(dtypes).for_each(|(tensor, &dtype)| retype(tensor, dtype));
        }
        Remedy::Count(count) => {
            let filler = tensors.last().cloned().or_else(|| give(call, param))?;
            call.operand_mut(param.name)?.resize(count, filler);
        }
    }
    Some(())
}

/// The number of elements, if it is small enough for the tensor to have values.
pub(super) fn value_count(tensor: &TensorDesc) -> Option<usize> {
    let count = tensor.shape.iter().try_fold(1i64, |all, &dim| all.checked_mul(dim))?;
    usize::try_from(count).ok().filter(|_| count <= MAX_VALUES)
}

/// Edits the shape, and cuts or repeats the values to match.
pub(super) fn reshape(tensor: &mut TensorDesc, edit: impl FnOnce(&mut Vec<i64>)) {
    edit(&mut tensor.shape);
    if let Some(strides) = &mut tensor.strides {
        strides.resize(tensor.shape.len(), 1);
    }
    tensor.value = tensor.value.take().and_then(|old| {
        let bytes = value_count(tensor)? * tensor.dtype.bytes(1) as usize;
        Some(old.into_iter().cycle().chain(std::iter::repeat(0)).take(bytes).collect())
    });
}

/// Changes the dtype, and keeps the values if it holds them.
pub(super) fn retype(tensor: &mut TensorDesc, dtype: DType) {
    let values = tensor.whole_values();
    tensor.dtype = dtype;
    if tensor.value.take().is_some() {
        let with = |values: Vec<i64>| tensor.clone().with_ints(values).ok()?.value;
        tensor.value = values.and_then(with).or_else(|| with(vec![0; value_count(tensor)?]));
    }
}
