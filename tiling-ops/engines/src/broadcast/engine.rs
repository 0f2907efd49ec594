//! The broadcast engine as an author calls it.

use std::array::from_fn;

use tiling_core::Error;
use tiling_core::prelude::*;

use super::axes::{Axes, Input};
use super::fill::Tiled;
use super::flat::Flat;
use super::schedule::Schedule;
use super::tiles::Cutter;
use crate::instance::Kernel;
use crate::launch::{WORKSPACE, split_output};
use crate::scalars::Scalars;
use crate::{BroadcastData, BroadcastKey, Dag, Instance, Mode, Scalar};

/// Mode 202 takes no more inputs and outputs than this.
const FEW_TENSORS: usize = 4;

/// Where a kernel repeats an input along the axes that it lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expand {
    /// The copy into UB does: `KERNEL_TYPE_NDDMA`.
    WhileLoading,
    /// Vector instructions do, with more buffers: `KERNEL_TYPE_UB_BROADCAST`.
    InUb,
}

/// Plans as CANN's `BroadcastBaseTiling` does, for a kernel with `INPUTS` inputs, of which its DAG
/// [loads](Dag::loads) `LOADS` as tensors. The first part of the key `K` is a [`Mode`].
///
/// ```
/// use tiling_core::{Call, prelude::*};
/// use tiling_engines::{BroadcastData, BroadcastEngine, BroadcastKey, Dag, Mode};
///
/// const ENGINE: BroadcastEngine<2> =
///     BroadcastEngine::new(|_| Dag::new("HypotDag<float>::OpDag", 6, 4..=4));
///
/// #[op_tiling(Hypot, soc = [Ascend950], engine = ENGINE)]
/// fn hypot(
///     platform: &Platform,
///     #[input(dtype = F32)] x1: Tensor,
///     #[input(dtype = F32)] x2: Tensor,
///     #[output(dtype = F32, shape = broadcast([x1, x2])?)] y: Tensor,
/// ) -> Result<Plan<BroadcastData<2>, BroadcastKey>> {
///     ENGINE.call(platform, [x1, x2], [y]).plan(BroadcastKey::new)
/// }
///
/// let call = Call::new("Hypot", "Ascend950PR_9589")?.tensor("x1", F32, [64, 1])?;
/// let plan = call.tensor("x2", F32, [100])?.plan()?;
/// assert_eq!(plan.key::<BroadcastKey>()?.sch_mode, Mode::Nddma);
/// # Ok::<(), tiling_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct BroadcastEngine<const INPUTS: usize, K = BroadcastKey, const LOADS: usize = INPUTS>(
    pub(super) Kernel<INPUTS, K>,
);

impl<const INPUTS: usize, K: TilingKey, const LOADS: usize> BroadcastEngine<INPUTS, K, LOADS> {
    /// The engine of a kernel whose instances have these DAGs. Its tensors are the first `INPUTS`
    /// inputs of the signature, and all outputs.
    pub const fn new(dag: fn(Instance<INPUTS, K>) -> Dag) -> Self {
        const { assert!(LOADS > 0 && LOADS <= INPUTS, "a DAG loads from one to all of its inputs") };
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

    /// Starts the plan for the engine's tensors, in order. Inputs may be [`StridedTensor`]s.
    pub fn call<'a, const OUTPUTS: usize>(
        self,
        platform: &'a Platform,
        inputs: [impl Into<Tensor<'a>>; INPUTS],
        outputs: [Tensor<'a>; OUTPUTS],
    ) -> BroadcastCall<'a, INPUTS, LOADS, OUTPUTS, K> {
        let inputs = inputs.map(Into::into);
        BroadcastCall {
            kernel: self.0,
            platform,
            inputs,
            outputs,
            shapes: inputs.map(Tensor::shape),
            scalars: Scalars::default(),
            workspace: WORKSPACE,
            expand: None,
            prefers_cores: false,
        }
    }
}

/// One call of a [`BroadcastEngine`], which ends in [`plan`](Self::plan).
#[derive(Debug)]
#[must_use]
pub struct BroadcastCall<'a, const INPUTS: usize, const LOADS: usize, const OUTPUTS: usize, K> {
    kernel: Kernel<INPUTS, K>,
    platform: &'a Platform,
    inputs: [Tensor<'a>; INPUTS],
    outputs: [Tensor<'a>; OUTPUTS],
    shapes: [&'a [i64]; INPUTS],
    scalars: Scalars,
    workspace: i64,
    expand: Option<Expand>,
    prefers_cores: bool,
}

impl<'a, const INPUTS: usize, const LOADS: usize, const OUTPUTS: usize, K: TilingKey>
    BroadcastCall<'a, INPUTS, LOADS, OUTPUTS, K>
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

    /// Forces the way of expanding, which the engine otherwise chooses by shapes and dtypes.
    pub fn expand(self, expand: Expand) -> Self {
        Self { expand: Some(expand), ..self }
    }

    /// Shrinks tiles of several axes until more cores have work: the `preferMultiCore` of `DoTiling`.
    pub fn prefer_multi_core(self) -> Self {
        Self { prefers_cores: true, ..self }
    }

    /// Plans as if the input at this position had `shape`, as `SetOpInputStorageShapes` does. It
    /// must keep its number of elements.
    ///
    /// # Panics
    ///
    /// If the engine has no such input.
    #[track_caller]
    pub fn reshape(mut self, input: usize, shape: &'a [i64]) -> Self {
        self.shapes[input] = shape;
        self
    }

    /// The plan, whose key is made from the mode that the engine chooses.
    ///
    /// # Errors
    ///
    /// If the output is empty, an input does not broadcast to it, over eight axes remain, or UB is
    /// too small.
    ///
    /// # Panics
    ///
    /// If the DAG has other numbers of loads or scalars than the engine and the call, or the key
    /// does not start with the mode.
    pub fn plan(self, key: impl Fn(Mode) -> K) -> Result<Plan<BroadcastData<INPUTS, LOADS>, K>> {
        let y = split_output(&self.inputs, &self.outputs)?;
        let dag = self.kernel.for_call(&self.inputs, y, key(Mode::Nddma));
        let (given, declared) = (self.scalars.count, dag.scalars);
        assert!(given == declared, "the call has {given} scalars, but its `Dag` has {declared}");
        let inputs = self.shaped_inputs()?;
        let axes = Axes::new(&inputs, y)?;
        let (mode, blocks, data) = match axes.dims() {
            &[elements] if !axes.has_strided_input => self.flat(&dag, &axes, elements)?,
            _ => self.tiled(&dag, &inputs, &axes)?,
        };
        let key = key(mode);
        // A key that cannot be encoded gets its own error when the plan is written.
        let has_mode = Mode::of(key) == Some(mode) || key.encode().is_err();
        assert!(has_mode, "the first part of `{}` must be the mode", K::LAYOUT.name);
        Ok(Plan::new(blocks, data).key(key).workspace(self.workspace))
    }

    fn shaped_inputs(&self) -> Result<[Input<'a>; INPUTS]> {
        let inputs = from_fn(|at| Input { tensor: self.inputs[at].into(), shape: self.shapes[at] });
        for &Input { tensor, shape } in &inputs {
            let elements = || shape.iter().try_fold(1, |all: i64, &dim| all.checked_mul(dim));
            let may_reshape =
                || tensor.strides().is_none() && elements() == Some(tensor.elements());
            if shape != tensor.shape() && !may_reshape() {
                let message = format!("is {}, which cannot be read as a dense {shape:?}", *tensor);
                return Err(Error::refused(&[tensor.name()], message));
            }
        }
        Ok(inputs)
    }

    fn flat(&self, dag: &Dag, axes: &Axes<INPUTS>, elements: i64) -> Result<Split<INPUTS, LOADS>> {
        let has_one_element = axes.inputs.iter().map(|walk| walk.dims[0] == 1);
        let scalar_flag = has_one_element.rfold(0, |flag, bit| flag << 1 | i64::from(bit));
        let flat = Flat { platform: self.platform, dag, elements, scalar_flag };
        if INPUTS + OUTPUTS <= FEW_TENSORS && dag.scalars == 0 {
            let data = flat.one_dim_advance()?;
            Ok((Mode::OneDimAdvance, data.block_num.into(), BroadcastData::OneDimAdvance(data)))
        } else {
            let data = flat.one_dim(self.scalars.field())?;
            Ok((Mode::OneDim, data.block_num.into(), BroadcastData::OneDim(data)))
        }
    }

    fn tiled(
        &self,
        dag: &Dag,
        inputs: &[Input<'_>; INPUTS],
        axes: &Axes<INPUTS>,
    ) -> Result<Split<INPUTS, LOADS>> {
        let (platform, loads) = (self.platform, dag.loads_as_array::<INPUTS, LOADS>());
        let schedule = Schedule::choose(platform, (inputs, axes), dag, self.expand);
        let buffers = dag.buffers_to_expand(schedule.sized_for(), LOADS);
        let cutter = Cutter { dims: axes.dims(), schedule, dag };
        let mut cut = cutter.cut(dag.capacity(platform, buffers, dag.repeat())?);
        if self.prefers_cores
            && let Some(capacity) = cutter.capacity_for_more_cores(cut, platform.aiv_cores)
            // CANN does not notice when its search rounds the buffers up past the end of UB.
            && dag.fits(platform, buffers, capacity)
        {
            cut = cutter.cut(capacity);
        }
        let mode = schedule.mode(axes.rank - cut.axis);
        let (runs, scalar_data) =
            (Tiles::deal(cut.tiles, platform.aiv_cores), self.scalars.field());
        let data = Tiled { mode, axes, cutter, cut, runs, loads, scalar_data }.data()?;
        Ok((mode, runs.count, data))
    }
}

/// The mode, the block dim and the struct.
type Split<const INPUTS: usize, const LOADS: usize> = (Mode, i64, BroadcastData<INPUTS, LOADS>);
