//! The shapes of outputs, from inputs whose dims or ranks may be unknown.

use super::Scope;
use crate::signature::bind::usual_format;
use crate::signature::expected::ExpectedShapes;
use crate::signature::input::Input;
use crate::signature::rules::{because, check_count, check_format, check_rank, empty};
use crate::signature::{Arity, AttrValue, Output, Signature, TensorParam};
use crate::tensor::shape::too_many_dims;
use crate::{DType, Dims, Error, MAX_RANK, Result, Tensor, TensorDesc, TensorRef};
use crate::{UNKNOWN_DIM, UNKNOWN_RANK, ensure};

/// The value of a `shape = ...`.
#[derive(Debug)]
#[doc(hidden)]
pub enum Shapes {
    /// The shape of each tensor.
    All(Vec<i64>),
    /// The shapes of a list of this length.
    List(Vec<Vec<i64>>),
}

impl Shapes {
    pub fn of<'a>(rule: impl ExpectedShapes<'a>) -> Self {
        let at = |index| match rule.at(index) {
            Some(dims) => {
                let mut shape = vec![0; dims.rank()];
                dims.copy_to(&mut shape);
                shape
            }
            None => UNKNOWN_RANK.to_vec(),
        };
        rule.list()
            .map_or_else(|| Self::All(at(0)), |list| Self::List((0..list.len()).map(at).collect()))
    }

    fn at(&self, index: usize) -> &[i64] {
        match self {
            Self::All(shape) => shape,
            Self::List(shapes) => shapes.get(index).map_or(UNKNOWN_RANK, Vec::as_slice),
        }
    }

    fn count(&self) -> Option<usize> {
        match self {
            Self::All(_) => None,
            Self::List(shapes) => Some(shapes.len()),
        }
    }
}

/// A dim that a rule has computed, which must not pass for an unknown one.
pub fn known_dim(dim: i64) -> Result<i64> {
    ensure!(dim >= 0, [], "its rule gives a dim of {dim}, but none may be negative");
    Ok(dim)
}

/// Calls a function that makes a shape, if the dims that it gets are known or it can do without.
pub fn call_with_dims<'a, S: ExpectedShapes<'a>>(
    are_known: bool,
    call: impl FnOnce() -> Result<S>,
) -> Result<Option<S>> {
    (are_known || S::Dims::PARTIAL).then(call).transpose()
}

fn evaluate(scope: &Scope<'_>, param: &TensorParam) -> Result<Shapes> {
    let shapes = param.rules.shape.map_or(Ok(None), |rule| rule(scope)).map_err(|error| {
        if error.culprits().is_empty() { error.blame(param.rules.shape_culprits) } else { error }
    })?;
    Ok(shapes.unwrap_or_else(|| Shapes::All(UNKNOWN_RANK.to_vec())))
}

/// `dtypes` are those of the outputs, as far as they are known.
pub(crate) fn infer(
    signature: &'static Signature,
    attrs: &[Option<AttrValue>],
    inputs: &[&[TensorRef<'_>]],
    dtypes: &[Vec<DType>],
) -> Result<Vec<Output>> {
    signature
        .inputs
        .iter()
        .zip(inputs)
        .try_for_each(|(param, tensors)| validate(param, tensors))?;
    let mut outputs: Vec<Output> = Vec::new();
    for (index, param) in signature.outputs.iter().enumerate() {
        let dtypes = dtypes.get(index).map_or(&[DType::Undefined][..], Vec::as_slice);
        let dtype =
            |at: usize| dtypes.get(at).or(dtypes.first()).copied().unwrap_or(DType::Undefined);
        let earlier = outputs.iter().map(|it| it.tensors.iter().map(TensorDesc::to_ref).collect());
        let itself = vec![TensorRef::new(dtype(0), UNKNOWN_RANK)];
        let tensors = inputs.iter().map(|it| it.to_vec()).chain(earlier).chain([itself]).collect();
        let scope = Scope { signature, setup: None, attrs, tensors };

        let shapes = evaluate(&scope, param)?;
        let written = scope.is_used(inputs.len() + index)?.unwrap_or(true);
        let count =
            shapes.count().filter(|_| param.arity == Arity::Dynamic).unwrap_or(dtypes.len());
        let format = usual_format(param.formats);
        let tensor = |at| TensorDesc {
            format,
            origin_format: format,
            ..TensorDesc::new(dtype(at), shapes.at(at))
        };
        let tensors = Vec::from_iter((0..count).map(tensor));
        tensors.iter().try_for_each(|tensor| validate_shape(param.name, &tensor.to_ref()))?;
        outputs.push(Output { tensors, written });
    }
    Ok(outputs)
}

/// What rules rely on: that the known dims are those of a valid tensor, and that the rank is allowed.
fn validate(param: &TensorParam, tensors: &[TensorRef<'_>]) -> Result<()> {
    for tensor in tensors {
        validate_shape(param.name, tensor)?;
        if tensor.shape != UNKNOWN_RANK && param.rules.used.is_none() {
            check_rank(one(tensor, param), param.ranks.clone())?;
        }
    }
    Ok(())
}

fn one<'a>(tensor: &'a TensorRef<'a>, param: &TensorParam) -> Tensor<'a> {
    Input::assume(std::slice::from_ref(tensor), param.name)
}

fn validate_shape(name: &'static str, tensor: &TensorRef<'_>) -> Result<()> {
    let &TensorRef { dtype, shape, .. } = tensor;
    let mut known = shape.iter().map(|&dim| dim.max(1));
    let fault = if shape.len() > MAX_RANK {
        return Err(too_many_dims(shape.len()).blame(&[name]));
    } else if shape != UNKNOWN_RANK && shape.iter().any(|&dim| dim < UNKNOWN_DIM) {
        "an unknown dim must be -1, and an unknown rank [-2]".to_owned()
    } else if known.try_fold(dtype.bytes(1).max(1), i64::checked_mul).is_none() {
        format!("its size as {dtype} must be under 2^63 bytes")
    } else {
        return Ok(());
    };
    Err(Error::refused(&[name], format_args!("shape is {shape:?}, but {fault}")))
}

/// Refuses inputs that break a rule whatever their unknown dims turn out to be.
pub(crate) fn check(
    signature: &'static Signature,
    attrs: &[Option<AttrValue>],
    inputs: &[&[TensorRef<'_>]],
) -> Result<()> {
    let mut scope = Scope { signature, setup: None, attrs, tensors: Vec::new() };
    for (position, (param, &tensors)) in signature.inputs.iter().zip(inputs).enumerate() {
        validate(param, tensors)?;
        scope.tensors.push(tensors.to_vec());
        if scope.is_used(position)? != Some(true) {
            continue;
        }
        let (expected, culprits) = (evaluate(&scope, param)?, param.rules.shape_culprits);
        check_count(tensors.len(), expected.count(), culprits)?;
        for (index, tensor) in tensors.iter().enumerate() {
            let (shape, expected) = (tensor.shape, expected.at(index));
            if !param.formats.is_empty() {
                check_format(one(tensor, param), param.formats)?;
            }
            if param.nonempty && shape.contains(&0) {
                return Err(empty(param.name, shape));
            }
            if !may_agree(shape, expected) {
                let message =
                    format!("shape is {shape:?}, but must be {expected:?}{}", because(culprits));
                return Err(Error::refused(culprits, message));
            }
        }
    }
    Ok(())
}

/// Whether two shapes are the same for some values of their unknown dims.
pub(crate) fn may_agree(a: &[i64], b: &[i64]) -> bool {
    let dims_may_agree = |(&a, &b): (&i64, &i64)| a == b || a == UNKNOWN_DIM || b == UNKNOWN_DIM;
    match (a, b) {
        _ if a == UNKNOWN_RANK || b == UNKNOWN_RANK => true,
        // Frameworks pass a scalar as either.
        ([], [dim]) | ([dim], []) => dims_may_agree((dim, &1)),
        _ => a.len() == b.len() && a.iter().zip(b).all(dims_may_agree),
    }
}
