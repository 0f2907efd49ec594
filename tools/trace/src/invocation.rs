//! What a kernel is launched with.

use tiling_core::op::{Arity, CoreType, Launch, Strategy, TensorParam};
use tiling_core::{Call, DType, OperandDesc, Platform};

use crate::Result;

/// One launch of a kernel. It needs no Rust operator.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Invocation<'a> {
    /// The operator type, which in snake case is the kernel's entry.
    pub operator: &'a str,
    /// The SoC.
    pub platform: &'a Platform,
    /// Every declared input in order, also those that are absent.
    pub inputs: Vec<Argument>,
    /// Every declared output in order. One with the name of an input is that input.
    pub outputs: Vec<Argument>,
    /// The key, the block dim and the workspaces.
    pub launch: &'a Launch,
    /// The tiling data.
    pub data: &'a [u8],
    /// The Rust operator's strategies for the SoC, that of the plan first.
    pub(crate) strategies: Vec<Strategy>,
}

/// A declared input or output, with the call's tensors for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Argument {
    /// Its name, which in capitals ends the kernel's `DTYPE_` macro.
    pub name: String,
    /// How many tensors it may have.
    pub arity: Arity,
    /// Its tensors.
    pub tensors: OperandDesc,
    /// The dtype that the kernel is built for if there are none. The default is the first input's.
    pub absent_dtype: Option<DType>,
    /// For an output, whether this call writes it, if the operator says.
    pub written: Option<bool>,
}

impl Argument {
    /// An argument of which nothing else is known.
    pub fn new(name: impl Into<String>, arity: Arity, tensors: OperandDesc) -> Self {
        Self { name: name.into(), arity, tensors, absent_dtype: None, written: None }
    }

    fn of(param: &TensorParam, tensors: OperandDesc, first: Option<DType>) -> Self {
        let declared = param.dtypes().filter(|all| first.is_none_or(|first| !all.contains(first)));
        let absent_dtype = declared.and_then(|all| all.iter().next());
        Self { absent_dtype, ..Self::new(param.name, param.arity, tensors) }
    }
}

impl<'a> Invocation<'a> {
    /// A launch that has no inputs or outputs yet.
    pub fn new(
        operator: &'a str,
        platform: &'a Platform,
        launch: &'a Launch,
        data: &'a [u8],
    ) -> Self {
        let (inputs, outputs, strategies) = Default::default();
        Self { operator, platform, inputs, outputs, launch, data, strategies }
    }

    pub(crate) fn of(
        call: &'a Call,
        strategy: Option<Strategy>,
        launch: &'a Launch,
        data: &'a [u8],
    ) -> Result<Self> {
        let (operator, platform) = (call.operator, &call.setup.platform);
        let tiler = operator.prepare(&call.setup)?;
        let inferred = call.with_operands(|inputs, outputs| tiler.infer(inputs, outputs))?;
        let first = call.inputs.iter().flatten().next().map(|tensor| tensor.dtype);
        let mut invocation = Self::new(operator.name(), platform, launch, data);
        for (index, param) in operator.signature().inputs.iter().enumerate() {
            let tensors = call.inputs.get(index).cloned().unwrap_or_default();
            invocation.inputs.push(Argument::of(param, tensors, first));
        }
        for (param, output) in operator.signature().outputs.iter().zip(inferred) {
            let written = Some(output.written);
            invocation
                .outputs
                .push(Argument { written, ..Argument::of(param, output.tensors, first) });
        }
        let strategy =
            strategy.or_else(|| operator.strategy_for(launch.tiling_key, Some(platform)).ok());
        let others = operator.strategies().iter().filter(|other| other.applies_to(platform));
        invocation.strategies = strategy.into_iter().chain(others.copied()).collect();
        Ok(invocation)
    }

    pub(crate) fn arguments(&self) -> impl Iterator<Item = &Argument> {
        self.inputs.iter().chain(&self.outputs)
    }

    pub(crate) fn core_type(&self) -> CoreType {
        self.strategies.first().map_or(CoreType::Vector, |strategy| strategy.core_type())
    }
}
