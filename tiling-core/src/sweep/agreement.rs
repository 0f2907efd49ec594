//! That it makes no difference how a call's outputs come about.

use crate::op::{Output, Planned, Tiler};
use crate::signature::infer::may_agree;
use crate::{Call, DType, Error, Result, TensorDesc, UNKNOWN_DIM};

/// Checks a planned call against the same call as CANN makes it, with every operand listed and every
/// output given, and against inference, which a graph would have taken the outputs from.
pub(super) fn check(call: &Call, tiler: &Tiler, plan: &Planned) -> Result<()> {
    let outputs = call.with_operands(|inputs, outputs| tiler.infer(inputs, outputs))?;
    let mut given = call.clone();
    given.inputs.resize(call.operator.signature().inputs.len(), Vec::new());
    given.outputs = outputs.iter().map(|output| output.tensors.clone()).collect();
    match given.plan_with(tiler) {
        Ok(again) if again == *plan => {}
        Ok(_) => return Err(Error::bug("the plan changes when the inferred outputs are given")),
        Err(error) => {
            return Err(Error::bug(format_args!("the inferred outputs are refused: {error}")));
        }
    }
    check_inference(&given, &outputs)?;
    // One dim of each input is hidden, and the shape picks which, so that a call is all it takes to repeat this.
    for tensor in given.inputs.iter_mut().flatten().filter(|tensor| !tensor.shape.is_empty()) {
        let axis =
            tensor.shape.iter().fold(0, |mixed, dim| mixed ^ dim) % tensor.shape.len() as i64;
        tensor.shape[axis as usize] = UNKNOWN_DIM;
    }
    check_inference(&given, &outputs)
}

fn check_inference(call: &Call, outputs: &[Output]) -> Result<()> {
    let Call { operator, setup, .. } = call;
    let declared = || operator.signature().outputs.iter().zip(outputs);
    // A tiling does not check an output that it leaves unwritten, whose rule may well overflow.
    let blames_unwritten = |error: &Error| {
        let blamed = error.culprits().first();
        declared().any(|(param, it)| !it.written && blamed.is_some_and(|name| name == param.name))
    };
    let inferred =
        call.with_operands(|inputs, _| operator.infer_on(&[&setup.platform], &setup.attrs, inputs));
    let inferred = match inferred {
        Ok(inferred) => inferred,
        Err(error) if blames_unwritten(&error) => return Ok(()),
        Err(error) => {
            let message = format!("the call is planned, but inference refuses it: {error}");
            return Err(Error::bug(message));
        }
    };
    let all = declared().zip(&inferred);
    // Later rules may follow an output that is absent or not checked, which inference cannot know.
    for ((param, actual), inferred) in
        all.take_while(|((_, it), _)| it.written && !it.tensors.is_empty())
    {
        let differs = |(actual, inferred): &(&TensorDesc, &TensorDesc)| {
            ![actual.dtype, DType::Undefined].contains(&inferred.dtype)
                || !may_agree(&actual.shape, &inferred.shape)
        };
        if let Some((actual, inferred)) = actual.tensors.iter().zip(&inferred.tensors).find(differs)
        {
            let name = param.name;
            return Err(Error::bug(format_args!(
                "`{name}` is {actual}, but a graph would infer {inferred}"
            )));
        }
    }
    Ok(())
}
