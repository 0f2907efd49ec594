//! From an operator's tensors and key to its kernel's DAG.

use tiling_core::op::{Signature, TensorParam};
use tiling_core::prelude::*;

use crate::Dag;

/// One compiled instance of a kernel, for which an engine asks the author for the [`Dag`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Instance<const INPUTS: usize, K = ()> {
    /// The dtypes of the engine's inputs.
    pub inputs: [DType; INPUTS],
    /// The dtype of its first output.
    pub output: DType,
    /// The tiling key. On the broadcast engine, the DAG must not depend on its mode.
    pub key: K,
}

/// What both engines know of an operator.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kernel<const INPUTS: usize, K> {
    pub(crate) dag: fn(Instance<INPUTS, K>) -> Dag,
    /// The names of the inputs and the outputs, unless they are those of the signature.
    pub(crate) names: Option<([&'static str; INPUTS], &'static [&'static str])>,
}

/// A kernel's DAG, and the tensors that its holders stand for.
pub(crate) struct Bound<const INPUTS: usize> {
    pub(crate) dag: Dag,
    pub(crate) inputs: [&'static str; INPUTS],
    pub(crate) outputs: Vec<&'static str>,
}

impl<const INPUTS: usize, K> Kernel<INPUTS, K> {
    pub(crate) fn for_call(&self, inputs: &[Tensor<'_>; INPUTS], y: Tensor<'_>, key: K) -> Dag {
        let inputs = std::array::from_fn(|index| inputs[index].dtype());
        (self.dag)(Instance { inputs, output: y.dtype(), key })
    }

    pub(crate) fn for_core(&self, core: &Core<'_>, key: K) -> Result<Bound<INPUTS>> {
        self.bind(core.signature(), key, |name| core.dtype(name))
    }

    /// `dtypes` are those of all tensors of `signature`.
    pub(crate) fn for_dtypes(
        &self,
        signature: &Signature,
        dtypes: &[DType],
        key: K,
    ) -> Result<Bound<INPUTS>> {
        let tensors = || signature.inputs.iter().chain(signature.outputs).zip(dtypes);
        self.bind(signature, key, |name| Some(*tensors().find(|it| it.0.name == name)?.1))
    }

    fn bind(
        &self,
        signature: &Signature,
        key: K,
        dtype: impl Fn(&str) -> Option<DType>,
    ) -> Result<Bound<INPUTS>> {
        let (inputs, outputs) = match self.names {
            Some((inputs, outputs)) => (inputs, outputs.to_vec()),
            None => {
                let Some(inputs) = signature.inputs.first_chunk::<INPUTS>() else {
                    refuse!([], "the engine has {INPUTS} inputs, but the signature has fewer");
                };
                let name = |param: &TensorParam| param.name;
                (inputs.each_ref().map(name), signature.outputs.iter().map(name).collect())
            }
        };
        let required = |name: &str| match dtype(name) {
            Some(dtype) => Ok(dtype),
            None => refuse!([], "the engine uses `{name}`, but the call has no such tensor"),
        };
        let Some(output) = outputs.first() else { refuse!([], "the engine has no output") };
        let mut instance = Instance { inputs: [F32; INPUTS], output: required(output)?, key };
        for (dtype, name) in instance.inputs.iter_mut().zip(inputs) {
            *dtype = required(name)?;
        }
        Ok(Bound { dag: (self.dag)(instance), inputs, outputs })
    }
}
