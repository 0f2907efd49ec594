//! An operator that is ready for calls.

use std::fmt;

use super::{Launch, Operator, Output, Setup, Strategy};
use crate::signature::frame::{Frame, Operands, Outputs, Run};
use crate::signature::setup::Preparation;
use crate::text::choices;
use crate::unwind::contain;
use crate::{Error, ErrorKind, Operand, Platform, Result};

/// An operator with its platform, attrs and compile info settled. It tiles without allocating,
/// and keeps nothing between calls.
pub struct Tiler {
    operator: &'static Operator,
    first: (Strategy, Run),
    others: Vec<(Strategy, Run)>,
    outputs: Outputs,
}

impl Tiler {
    pub(super) fn new(operator: &'static Operator, setup: &Setup) -> Result<Self> {
        let signature = operator.signature();
        setup.platform.validate()?;
        let setup = &*setup.as_seen_by(signature);
        contain(|| {
            let attrs = setup.resolved_attrs(signature)?;
            let mut preparation = Preparation { setup, attrs, compile_info: None };
            let mut prepared = (operator.strategies_on(&setup.platform))
                .filter(|it| it.is_first_of_function())
                .map(|it| Ok((it, (it.0.prepare)(&mut preparation)?)));
            let first = prepared.next().ok_or_else(|| unsupported(operator, &setup.platform))??;
            let others = prepared.collect::<Result<_>>()?;
            let outputs = (signature.prepare_outputs)(&mut preparation)?;
            Ok(Self { operator, first, others, outputs })
        })
    }

    /// The operator.
    pub fn operator(&self) -> &'static Operator {
        self.operator
    }

    /// Tiles one call, and returns the strategy that did.
    ///
    /// Operands are in the order declared; those missing at the end are absent. The struct goes to
    /// the start of `data`, and its size is `strategy.data().size`. Every result in `launch` is
    /// overwritten.
    ///
    /// # Errors
    ///
    /// A refusal, which leaves `data` and `launch` unchanged, or an [`ErrorKind::Bug`].
    #[inline]
    pub fn tile(
        &self,
        inputs: &[Operand<'_>],
        outputs: &[Operand<'_>],
        data: &mut [u8],
        launch: &mut Launch,
    ) -> Result<Strategy> {
        let frame =
            &mut Frame { operands: Operands { inputs, outputs }, data, launch, position: 0 };
        let (strategy, run) = &self.first;
        match contain(|| run(frame)) {
            Ok(()) => Ok(strategy.for_struct(frame.position)),
            Err(error) => self.try_others(error, frame),
        }
    }

    /// The outputs of a call, with those that are absent inferred. No plan is made.
    ///
    /// [`Operator::infer`] needs no platform, and takes unknown dims.
    ///
    /// # Errors
    ///
    /// If a tensor breaks a rule of the operator's declaration.
    pub fn infer(&self, inputs: &[Operand<'_>], outputs: &[Operand<'_>]) -> Result<Vec<Output>> {
        let operands = Operands { inputs, outputs };
        contain(|| (self.outputs)(operands)).map_err(|error| self.with_culprit(error, operands))
    }

    /// Goes on after the first strategy has returned `error`.
    #[inline(never)]
    fn try_others(&self, mut error: Error, frame: &mut Frame<'_>) -> Result<Strategy> {
        let mut others = self.others.iter();
        while error.kind() == ErrorKind::Declined {
            let Some((strategy, run)) = others.next() else { return Err(self.all_declined(frame)) };
            match contain(|| run(frame)) {
                Ok(()) => return Ok(strategy.for_struct(frame.position)),
                Err(next) => error = next,
            }
        }
        Err(self.with_culprit(error, frame.operands))
    }

    /// Asks each strategy again for its reason: keeping them would cost every call that succeeds.
    #[cold]
    fn all_declined(&self, frame: &mut Frame<'_>) -> Error {
        let reason = |(strategy, run): &(Strategy, Run)| {
            Some(format!("{}: {}", strategy.name(), contain(|| run(frame)).err()?))
        };
        let reasons: Vec<String> =
            [&self.first].into_iter().chain(&self.others).filter_map(reason).collect();
        let message = format!("no strategy takes this call ({})", reasons.join("; "));
        self.with_culprit(Error::refused(&[], message), frame.operands)
    }

    /// An overflow names nobody. Its likeliest cause is the largest input.
    #[cold]
    fn with_culprit(&self, error: Error, operands: Operands<'_>) -> Error {
        if !error.culprits().is_empty() {
            return self.operator.signature().with_c_names(error);
        }
        let elements = |operand: &Operand<'_>| {
            let product =
                |shape: &[i64]| shape.iter().fold(1i64, |all, &dim| all.saturating_mul(dim));
            operand.tensors().iter().map(|tensor| product(tensor.shape)).max()
        };
        let inputs = self.operator.signature().inputs.iter().zip(operands.inputs);
        let largest = inputs.rev().max_by_key(|(_, operand)| elements(operand));
        error.blame(&[largest.map_or("op", |(param, _)| param.name)])
    }
}

pub(super) fn unsupported(operator: &Operator, platform: &Platform) -> Error {
    let supported = |soc: &&Platform| operator.strategies_on(soc).next().is_some();
    let mut families: Vec<_> =
        Platform::all().iter().filter(supported).map(|soc| soc.family.to_string()).collect();
    families.sort();
    families.dedup();
    // The SoC named Ascend910B is not of the family Ascend910B.
    let namesake =
        Platform::all().iter().filter(supported).find(|soc| soc.family.to_string() == platform.soc);
    let hint =
        namesake.map(|soc| format!("; a SoC of that family is {}", soc.soc)).unwrap_or_default();
    let (Platform { soc, family, .. }, name, families) =
        (platform, operator.name(), choices(families));
    let message = format!(
        "is {soc}, of the family {family}, but {name} has a tiling only for {families}{hint}"
    );
    Error::refused(&["platform"], message)
}

impl fmt::Debug for Tiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tiler").field("operator", &self.operator.name()).finish_non_exhaustive()
    }
}

static_assertions::assert_impl_all!(Tiler: Send, Sync);
