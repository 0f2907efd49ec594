//! A whole call that owns its parts: for tests, tools and sweeps.

use std::fmt;

use super::{AttrKind, AttrValue, Launch, Operator, Registry, Setup, Strategy, Tiler};
use crate::layout::Record;
use crate::{DType, Format, Operand, OperandDesc, Platform, Result, TensorDesc, TensorRef};
use crate::{TilingData, TilingKey};

/// One call of an operator. `Display` gives the arguments of `tiling plan` that repeat it.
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
        let tensors: Vec<TensorRef<'_>> = all().flatten().map(TensorDesc::to_ref).collect();
        let mut rest = tensors.as_slice();
        let operands: Vec<Operand<'_>> = all()
            .map(|operand| match rest.split_off(..operand.len()).unwrap_or_default() {
                [] => Operand::Absent,
                [tensor] => Operand::One(*tensor),
                list => Operand::List(list),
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

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (signature, platform) = (self.operator.signature(), &self.setup.platform);
        write!(f, "{} --soc {}", signature.name, Word(&platform.soc))?;
        let stock = Platform::named(&platform.soc).ok();
        let sizes = |it: &Platform| [it.aiv_cores, it.aic_cores, it.ub_size];
        for (index, flag) in ["aiv-cores", "aic-cores", "ub-size"].into_iter().enumerate() {
            let value = sizes(platform)[index];
            if stock.as_ref().is_none_or(|stock| sizes(stock)[index] != value) {
                write!(f, " --{flag} {value}")?;
            }
        }
        if self.setup.determinism.enabled {
            f.write_str(" --deterministic")?;
        }
        if !self.setup.compile_info.is_empty() {
            write!(f, " --compile-info {}", Word(&self.setup.compile_info))?;
        }
        let inputs = signature.inputs.iter().zip(&self.inputs);
        for (param, tensors) in inputs.chain(signature.outputs.iter().zip(&self.outputs)) {
            for tensor in tensors {
                write!(f, " {}={}", param.name, tensor_argument(tensor))?;
            }
        }
        for (name, value) in &self.setup.attrs {
            let kind =
                signature.attrs.iter().find(|param| param.name == name).map(|param| param.kind);
            let text = match (kind, value) {
                (_, AttrValue::Str(text)) => text.clone(),
                (Some(AttrKind::DType), &AttrValue::Int(code)) => {
                    DType::from_code(code).map_or(code.to_string(), |dtype| dtype.to_string())
                }
                _ => value.to_string(),
            };
            write!(f, " {name}={}", Word(&text))?;
        }
        Ok(())
    }
}

/// `float16:4x1024`, with `:FORMAT`, `@origin` and `=values` where they apply.
fn tensor_argument(tensor: &TensorDesc) -> String {
    let stored = |shape: &[i64], format: Format| {
        let dims: Vec<String> = shape.iter().map(i64::to_string).collect();
        let dims = if dims.is_empty() { "scalar".to_owned() } else { dims.join("x") };
        if format == Format::ND { dims } else { format!("{dims}:{format}") }
    };
    let mut text = format!("{}:{}", tensor.dtype, stored(&tensor.shape, tensor.format));
    if tensor.origin_shape.is_some() || tensor.origin_format != tensor.format {
        let shape = tensor.origin_shape.as_ref().unwrap_or(&tensor.shape);
        text += &format!("@{}", stored(shape, tensor.origin_format));
    }
    if let Some(values) = tensor.value_texts() {
        text += &format!("={}", values.collect::<Vec<_>>().join(","));
    }
    text
}

/// Text that a shell reads back as it is.
struct Word<'a>(&'a str);

impl fmt::Display for Word<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.chars().all(|c| c.is_ascii_alphanumeric() || "_-+.,".contains(c)) {
            return f.write_str(self.0);
        }
        write!(f, "'{}'", self.0.replace('\'', r"'\''"))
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
