//! A whole call that owns its parts: for tests, tools and sweeps.

use super::{AttrValue, Launch, Operator, Registry, Setup, Strategy, Tiler};
use crate::layout::Record;
use crate::{DType, Operand, OperandDesc, Platform, Result, TensorDesc, TensorRef};
use crate::{TilingData, TilingKey};

/// One call of an operator. `Display` gives the arguments of `tiling plan` that repeat it, but for
/// sub-formats and the deterministic level.
///
/// ```
/// # use tiling_core::prelude::*;
/// use tiling_core::Call;
/// # #[tiling_data] struct CopyTilingData { length: i64 }
/// # #[op_tiling(Duplicate)]
/// # fn duplicate(#[input] x: Tensor) -> Result<Plan<CopyTilingData>> {
/// #     Ok(Plan::new(1, CopyTilingData { length: x.elements() }))
/// # }
/// # fn main() -> Result<()> {
/// let plan = Call::new("Duplicate", "Ascend910B3")?.tensor("x", F16, [4, 1024])?.plan()?;
/// assert_eq!(plan.read::<CopyTilingData>()?.length, 4096);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Call {
    /// The operator.
    pub operator: &'static Operator,
    /// The platform, attrs and compile info.
    pub setup: Setup,
    /// The inputs, in the order declared.
    pub inputs: Vec<OperandDesc>,
    /// The outputs, in the order declared. Those that are absent are inferred.
    pub outputs: Vec<OperandDesc>,
}

impl Call {
    /// A call of a linked operator on a built-in SoC, so far without tensors.
    ///
    /// # Errors
    ///
    /// If either name is unknown.
    pub fn new(operator: &str, soc: &str) -> Result<Self> {
        Ok(Self::of(Registry::linked()?.find(operator)?, Setup::new(Platform::named(soc)?)))
    }

    /// A call of `operator`, so far without tensors.
    pub fn of(operator: &'static Operator, setup: Setup) -> Self {
        Self { operator, setup, inputs: Vec::new(), outputs: Vec::new() }
    }

    /// Gives the input or output of this name. For a dynamic one, each use adds a tensor.
    ///
    /// # Errors
    ///
    /// If the operator has no such input or output.
    pub fn tensor(self, name: &str, dtype: DType, shape: impl Into<Vec<i64>>) -> Result<Self> {
        self.operand(name, TensorDesc::new(dtype, shape))
    }

    /// As [`tensor`](Self::tensor), for one with a format, an origin shape or values.
    ///
    /// # Errors
    ///
    /// If the operator has no such input or output.
    pub fn operand(mut self, name: &str, tensor: TensorDesc) -> Result<Self> {
        let signature = self.operator.signature();
        self.operand_mut(name).ok_or_else(|| signature.unknown_name(name))?.push(tensor);
        Ok(self)
    }

    pub(crate) fn operand_mut(&mut self, name: &str) -> Option<&mut OperandDesc> {
        let signature = self.operator.signature();
        let sides = [(signature.inputs, &mut self.inputs), (signature.outputs, &mut self.outputs)];
        sides.into_iter().find_map(|(params, operands)| {
            let index = params.iter().position(|param| param.name == name)?;
            operands.resize(operands.len().max(index + 1), Vec::new());
            Some(&mut operands[index])
        })
    }

    /// Sets an attr.
    #[must_use]
    pub fn attr(self, name: &str, value: impl Into<AttrValue>) -> Self {
        Self { setup: self.setup.attr(name, value), ..self }
    }

    /// Lends the inputs and outputs to `f` in the form that a [`Tiler`] takes.
    pub fn with_operands<T>(&self, f: impl FnOnce(&[Operand<'_>], &[Operand<'_>]) -> T) -> T {
        let all = || self.inputs.iter().chain(&self.outputs);
        let lists = all().filter(|operand| operand.len() > 1);
        let listed: Vec<TensorRef<'_>> = lists.flatten().map(TensorDesc::to_ref).collect();
        let mut rest = listed.as_slice();
        let operands: Vec<Operand<'_>> = all()
            .map(|operand| match operand.as_slice() {
                [] => Operand::Absent,
                [tensor] => Operand::One(tensor.to_ref()),
                list => Operand::List(rest.split_off(..list.len()).unwrap_or_default()),
            })
            .collect();
        let (inputs, outputs) = operands.split_at(self.inputs.len());
        f(inputs, outputs)
    }

    /// Prepares the operator and tiles the call.
    ///
    /// # Errors
    ///
    /// The operator's refusal.
    pub fn plan(&self) -> Result<Planned> {
        self.plan_with(&self.operator.prepare(&self.setup)?)
    }

    /// As [`plan`](Self::plan), with the operator already prepared for this call's setup.
    ///
    /// # Errors
    ///
    /// The operator's refusal.
    pub fn plan_with(&self, tiler: &Tiler) -> Result<Planned> {
        let mut data = vec![0; self.operator.max_data_size()];
        let mut launch = Launch::default();
        let strategy = self
            .with_operands(|inputs, outputs| tiler.tile(inputs, outputs, &mut data, &mut launch))?;
        data.truncate(strategy.data().size);
        Ok(Planned { strategy, launch, data })
    }
}

/// The plan of a [`Call`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Planned {
    /// The strategy that made it.
    pub strategy: Strategy,
    /// The key, block dim, workspaces and other results.
    pub launch: Launch,
    /// The struct's bytes.
    pub data: Vec<u8>,
}

impl Planned {
    /// The struct.
    ///
    /// # Errors
    ///
    /// If the bytes are not a `T`.
    pub fn read<T: TilingData>(&self) -> Result<T> {
        Ok(T::read_from_bytes(&self.data)?)
    }

    /// The key.
    ///
    /// # Errors
    ///
    /// If it is not a `K`.
    pub fn key<K: TilingKey>(&self) -> Result<K> {
        Ok(K::decode(self.launch.tiling_key)?)
    }

    /// The struct, by field.
    ///
    /// # Errors
    ///
    /// If `data` has been given another length.
    pub fn record(&self) -> Result<Record<'_>> {
        Ok(self.strategy.data().view(&self.data)?)
    }
}
