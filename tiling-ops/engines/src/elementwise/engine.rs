//! The elementwise engine as an author calls it.

use tiling_core::Error;
use tiling_core::prelude::*;

use super::split::{ElementwiseData, Split};
use crate::instance::Kernel;
use crate::launch::{WORKSPACE, same_elements, split_output};
use crate::scalars::Scalars;
use crate::{Dag, Instance, Scalar};

/// Plans as CANN's `ElewiseBaseTiling` does, for a kernel with `INPUTS` inputs and the key `K`.
///
/// Make it a constant, name that in `#[op_tiling(..., engine = ENGINE)]`, and [`call`](Self::call)
/// it in the function. The [crate's documentation](crate) has an example.
#[derive(Clone, Copy, Debug)]
pub struct ElementwiseEngine<const INPUTS: usize, K = ()>(pub(super) Kernel<INPUTS, K>);

impl<const INPUTS: usize, K: TilingKey> ElementwiseEngine<INPUTS, K> {
    /// The engine of a kernel whose instances have these DAGs. Its tensors are the first `INPUTS`
    /// inputs of the signature, and all outputs.
    pub const fn new(dag: fn(Instance<INPUTS, K>) -> Dag) -> Self {
        Self(Kernel { dag, names: None })
    }

    /// Names the tensors that the kernel hands to its schedule, if those are others.
    #[must_use]
    pub const fn tensors(
        self,
        inputs: [&'static str; INPUTS],
        outputs: &'static [&'static str],
    ) -> Self {
        Self(Kernel { names: Some((inputs, outputs)), ..self.0 })
    }

    /// Starts the plan for the engine's tensors, in order.
    pub fn call<'a, const OUTPUTS: usize>(
        self,
        platform: &'a Platform,
        inputs: [Tensor<'a>; INPUTS],
        outputs: [Tensor<'a>; OUTPUTS],
    ) -> ElementwiseCall<'a, INPUTS, OUTPUTS, K> {
        let (kernel, scalars) = (self.0, Scalars::default());
        ElementwiseCall { kernel, platform, inputs, outputs, scalars, workspace: WORKSPACE }
    }
}

/// One call of an [`ElementwiseEngine`], which ends in [`plan`](Self::plan).
#[derive(Debug)]
#[must_use]
pub struct ElementwiseCall<'a, const INPUTS: usize, const OUTPUTS: usize, K> {
    kernel: Kernel<INPUTS, K>,
    platform: &'a Platform,
    inputs: [Tensor<'a>; INPUTS],
    outputs: [Tensor<'a>; OUTPUTS],
    scalars: Scalars,
    workspace: i64,
}

impl<const INPUTS: usize, const OUTPUTS: usize, K: TilingKey>
    ElementwiseCall<'_, INPUTS, OUTPUTS, K>
{
    /// Adds the value of the DAG's next `Var`, as `SetScalar` does.
    pub fn scalar(mut self, value: impl Scalar) -> Self {
        self.scalars.push(value);
        self
    }

    /// Sets the bytes of the workspace. The default is 16 MiB.
    pub fn workspace(self, bytes: i64) -> Self {
        Self { workspace: bytes, ..self }
    }

    /// The plan, in the struct that the tiling returns.
    ///
    /// # Errors
    ///
    /// If the output is empty, a loaded input is strided or has another number of elements, or UB
    /// is too small.
    ///
    /// # Panics
    ///
    /// If the struct has no room for the scalars.
    pub fn plan<D: ElementwiseData>(self, key: K) -> Result<Plan<D, K>> {
        self.plan_with(key, |data| data)
    }

    /// As [`plan`](Self::plan), for an operator whose own struct holds the engine's as a field.
    ///
    /// # Errors
    ///
    /// As for [`plan`](Self::plan).
    #[inline] // The plan is not copied, which saves a sixth of a call.
    pub fn plan_with<Base: ElementwiseData, D>(
        self,
        key: K,
        wrap: impl FnOnce(Base) -> D,
    ) -> Result<Plan<D, K>> {
        let y = split_output(&self.inputs, &self.outputs)?;
        let dag = self.kernel.for_call(&self.inputs, y, key);
        dag.loaded(INPUTS).try_for_each(|input| check_load(self.inputs[input], y))?;
        let elements = if dag.packs_nibbles { y.elements().ceil_div(2) } else { y.elements() };
        let split = Split::new(self.platform, &dag, elements)?;
        let data = wrap(Base::new(&split, &self.scalars)?);
        Ok(Plan::new(split.runs.count, data).key(key).workspace(self.workspace))
    }
}

/// The kernel reads the same run of each loaded input that it writes of the output.
fn check_load(input: Tensor<'_>, y: Tensor<'_>) -> Result<()> {
    match StridedTensor::from(input).strides() {
        None => same_elements(input, y),
        Some(strides) => {
            let message = format!("has the strides {strides:?}, but must be contiguous");
            Err(Error::refused(&[input.name()], message))
        }
    }
}
