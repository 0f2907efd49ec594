//! Makes up calls from an operator's declaration.

use fastrand::Rng;

use super::numbers::{self, chance, pick, spread};
use super::trial::{Outcome, attempt, attempt_mending, reshape, retype, value_count};
use super::{Sweep, attrs};
use crate::DType::{Bf16, F16, F32, I8, I32, I64};
use crate::op::{Arity, AttrKind, AttrValue, Setup, TensorParam};
use crate::{Call, DType, Format, MAX_RANK, OperandDesc, Platform, TensorDesc};

/// How often the culprit of a refusal without a remedy is drawn anew. Rules that a tiling checks in
/// its body would otherwise keep most calls from its arithmetic.
const REDRAWS: u32 = 6;

/// Lists are not drawn to fill a longer array.
const MAX_LIST: usize = 1024;

/// A longer list repeats its tensors. Among many different ones, one would nearly always be refused.
const DISTINCT: usize = 4;

/// What all calls of a sweep are drawn from.
pub(super) struct Source<'a> {
    sweep: &'a Sweep,
    socs: &'a [Platform],
    /// For each strategy that has any, its SoCs. One that few SoCs have gets as many calls.
    socs_by_strategy: Vec<Vec<&'a Platform>>,
}

impl<'a> Source<'a> {
    pub(super) fn new(sweep: &'a Sweep) -> Self {
        let socs = sweep.platforms();
        let socs_by_strategy = (sweep.operator.strategies().iter())
            .map(|strategy| Vec::from_iter(socs.iter().filter(|soc| strategy.applies_to(soc))))
            .filter(|socs| !socs.is_empty())
            .collect();
        Self { sweep, socs, socs_by_strategy }
    }

    /// The call of this index, which depends on nothing else but the seed, and what became of it.
    pub(super) fn try_call(&self, index: u64) -> (Call, Outcome) {
        let stream = Rng::with_seed(self.sweep.seed).u64(..);
        let mut rng = Rng::with_seed(stream ^ index).fork();
        let mut call = Call::of(self.sweep.operator, Setup::new(self.platform(&mut rng)));
        call.setup.compile_info.clone_from(&self.sweep.compile_info);
        call.setup.determinism.enabled = chance(&mut rng, 10);
        let mut draw = Draw(rng, self.sweep);
        draw.arguments(&mut call);

        let mut outcome = draw.attempt(&mut call);
        for _ in 0..REDRAWS {
            let Outcome::Refused(refusal) = &outcome else { break };
            let culprit = pick(&mut draw.0, refusal.culprits());
            if culprit.and_then(|culprit| draw.again(&mut call, culprit)).is_none() {
                break;
            }
            outcome = draw.attempt(&mut call);
        }
        if matches!(outcome, Outcome::Planned { .. }) && chance(&mut draw.0, 5) {
            draw.spoil(&mut call);
            outcome = attempt(self.sweep, &call);
        }
        (call, outcome)
    }

    fn platform(&self, rng: &mut Rng) -> Platform {
        let suited = pick(rng, &self.socs_by_strategy).and_then(|socs| pick(rng, socs).copied());
        let soc = suited.filter(|_| chance(rng, 98)).or_else(|| pick(rng, self.socs));
        let mut platform = soc.expect("a sweep has a SoC").clone();
        if self.sweep.real_socs {
            return platform;
        }
        if chance(rng, 15) {
            let per_cube = platform.aiv_cores.checked_div(platform.aic_cores).unwrap_or(0).max(1);
            let cubes = spread(rng, 64);
            platform.aic_cores = if platform.aic_cores == 0 { 0 } else { cubes };
            platform.aiv_cores = if chance(rng, 70) { cubes * per_cube } else { spread(rng, 128) };
        }
        if chance(rng, 15) {
            platform.ub_size = match rng.u32(..10) {
                0 => spread(rng, 1 << 24),
                1 | 2 => rng.i64(1..=1 << 18),
                _ => rng.i64(1..=512) << 10,
            };
        }
        platform
    }
}

/// The draws of one call.
struct Draw<'a>(Rng, &'a Sweep);

impl Draw<'_> {
    fn attempt(&mut self, call: &mut Call) -> Outcome {
        attempt_mending(self.1, call, |call, param| Some(self.tensor(call, param, &[])))
    }

    fn arguments(&mut self, call: &mut Call) {
        let signature = call.operator.signature();
        for param in signature.attrs {
            if param.default().is_none() || chance(&mut self.0, 60) {
                let value = attrs::allowed(&mut self.0, &call.setup.platform, param);
                call.setup.attrs.push((param.name.to_owned(), value));
            }
        }
        for param in signature.inputs {
            let operand = self.operand(call, param);
            call.inputs.push(operand);
        }
        for param in signature.outputs {
            let inferred = param.arity == Arity::Required && chance(&mut self.0, 90);
            let operand = if inferred { Vec::new() } else { self.operand(call, param) };
            call.outputs.push(operand);
        }
    }

    /// Draws the argument of this name anew, if there is one.
    fn again(&mut self, call: &mut Call, name: &str) -> Option<()> {
        let signature = call.operator.signature();
        if let Some(param) = signature.attrs.iter().find(|param| param.name == name) {
            call.setup.attrs.retain(|(given, _)| given != name);
            if param.default().is_none() || self.0.bool() {
                let value = attrs::allowed(&mut self.0, &call.setup.platform, param);
                call.setup.attrs.push((name.to_owned(), value));
            }
            return Some(());
        }
        let param = signature.tensor(name)?;
        call.operand_mut(name)?.clear();
        *call.operand_mut(name)? = self.operand(call, param);
        Some(())
    }

    /// Breaks one rule, or nearly: the operator must refuse the call, or still plan it well.
    fn spoil(&mut self, call: &mut Call) -> Option<()> {
        let signature = call.operator.signature();
        if let Some(param) = pick(&mut self.0, signature.attrs).filter(|_| chance(&mut self.0, 30))
        {
            let value = attrs::of_kind(&mut self.0, &call.setup.platform, param.kind);
            call.setup = call.setup.clone().attr(param.name, value);
            return Some(());
        }
        let params: Vec<_> = signature.tensors().collect();
        let rng = &mut self.0;
        let tensors = call.operand_mut(pick(rng, &params)?.name)?;
        let tensor = tensors.last_mut()?;
        let axis = rng.u32(..tensor.shape.len().max(1) as u32) as usize;
        match rng.u32(..7) {
            0 => drop(tensors.pop()),
            1 => retype(tensor, *pick(rng, DType::ALL)?),
            2 => reshape(tensor, |dims| dims.insert(axis, rng.i64(1..=2))),
            3 => reshape(tensor, |dims| dims.truncate(axis)),
            4 => tensor.value = None,
            _ => {
                let dim = *tensor.shape.get(axis)?;
                let wrong = *pick(rng, &[0, -1, 1, dim.saturating_add(1), i64::MAX])?;
                reshape(tensor, |dims| dims[axis] = wrong);
            }
        }
        Some(())
    }

    fn operand(&mut self, call: &Call, param: &TensorParam) -> OperandDesc {
        let lists = || call.inputs.iter().map(Vec::len).filter(|&length| length > 1);
        let count = match param.arity {
            Arity::Required => 1,
            Arity::Optional => chance(&mut self.0, 60).into(),
            Arity::Dynamic => match lists().next().filter(|_| chance(&mut self.0, 80)) {
                Some(as_many) => as_many,
                None if chance(&mut self.0, 2) => self.near_a_capacity(call),
                None if chance(&mut self.0, 5) => spread(&mut self.0, 65) as usize - 1,
                None => self.0.u32(1..=4) as usize,
            },
        };
        let mut tensors = Vec::new();
        for _ in 0..count.min(DISTINCT) {
            tensors.push(self.tensor(call, param, &tensors));
        }
        if let [first, others @ ..] = &mut tensors[..]
            && !others.is_empty()
            && chance(&mut self.0, 70)
        {
            others.iter_mut().for_each(|other| retype(other, first.dtype));
        }
        tensors.into_iter().cycle().take(count).collect()
    }

    /// A list's length that fills one of the struct's arrays, or is one too many for it.
    fn near_a_capacity(&mut self, call: &Call) -> usize {
        let fields = call.operator.structs().into_iter().flat_map(|layout| layout.fields);
        let lengths = fields.flat_map(|field| field.ty.dims()).filter(|&length| length <= MAX_LIST);
        pick(&mut self.0, &Vec::from_iter(lengths)).unwrap_or(&1) + usize::from(self.0.bool())
    }

    /// `siblings` are the earlier tensors of a dynamic input or output.
    fn tensor(&mut self, call: &Call, param: &TensorParam, siblings: &[TensorDesc]) -> TensorDesc {
        // Lists tend to pair up by position.
        let peers = call.inputs.iter().filter_map(|it| it.get(siblings.len()).or(it.first()));
        let earlier: Vec<&TensorDesc> = peers.chain(siblings.first()).collect();
        let model = if self.0.bool() { earlier.first() } else { pick(&mut self.0, &earlier) };
        let model = model.copied();

        let dtype = self.dtype(param, model);
        let related = model.filter(|_| !param.value_dependent && chance(&mut self.0, 80));
        let related = related.map(|model| self.related_shape(&model.shape));
        let shape = related.filter(|shape| param.ranks.contains(&shape.len()));
        let mut tensor =
            TensorDesc::new(dtype, shape.unwrap_or_else(|| self.shape(call, param, dtype)));

        let rng = &mut self.0;
        let unusual = || Format::NAMED.iter().map(|named| named.0);
        let format = match param.formats {
            [] if chance(rng, 5) => pick(rng, &Vec::from_iter(unusual())).copied(),
            formats => pick(rng, formats).copied(),
        };
        tensor.format = format.unwrap_or(Format::ND);
        tensor.origin_format = tensor.format;
        if param.value_dependent {
            tensor.value = self.values(&call.setup.platform, &tensor, model);
        }
        if param.takes_views && chance(&mut self.0, 30) {
            tensor.strides = Some(self.strides(&tensor.shape));
        }
        tensor
    }

    /// Those of a larger tensor that may have been transposed, sliced and expanded.
    fn strides(&mut self, shape: &[i64]) -> Vec<i64> {
        let (rng, mut strides) = (&mut self.0, vec![0; shape.len()]);
        let mut axes = Vec::from_iter((0..shape.len()).rev());
        if rng.bool() {
            rng.shuffle(&mut axes);
        }
        let mut inner = if chance(rng, 20) { rng.i64(2..=4) } else { 1 };
        for axis in axes {
            if chance(rng, 90) {
                strides[axis] = inner;
                let gap = if chance(rng, 30) { rng.i64(1..=64) } else { 0 };
                inner = inner.saturating_mul(shape[axis].saturating_add(gap));
            }
        }
        strides
    }

    fn dtype(&mut self, param: &TensorParam, model: Option<&TensorDesc>) -> DType {
        let (rng, declared) = (&mut self.0, param.dtypes());
        let same = model.map(|model| model.dtype).filter(|_| !param.value_dependent && rng.bool());
        let same = same.filter(|&dtype| declared.is_none_or(|declared| declared.contains(dtype)));
        let drawn = || match declared {
            Some(declared) => pick(rng, &Vec::from_iter(declared.iter())).copied(),
            None if param.value_dependent => pick(rng, &[I32, I64, I64, F32]).copied(),
            None if rng.bool() => pick(rng, &[F16, F32, Bf16, I8, I32]).copied(),
            None => pick(rng, DType::ALL).copied(),
        };
        same.or_else(drawn).unwrap_or(F32)
    }

    fn related_shape(&mut self, model: &[i64]) -> Vec<i64> {
        let rng = &mut self.0;
        let cut = rng.u32(0..=model.len() as u32) as usize;
        match rng.u32(..12) {
            0..=2 => model.to_vec(),
            3 | 4 => model[model.len().saturating_sub(1)..].to_vec(),
            5 => model[cut..].to_vec(),
            6 => model[..cut].to_vec(),
            7 => model.iter().map(|&dim| if rng.bool() { dim } else { 1 }).collect(),
            // Broadcasting goes both ways.
            8 => model.iter().map(|&dim| if dim == 1 { spread(rng, 4096) } else { 1 }).collect(),
            9 => model.iter().rev().copied().collect(),
            _ => vec![1; rng.bool().into()],
        }
    }

    fn shape(&mut self, call: &Call, param: &TensorParam, dtype: DType) -> Vec<i64> {
        let rng = &mut self.0;
        let (low, high) = (*param.ranks.start(), (*param.ranks.end()).min(MAX_RANK));
        let rank = match rng.u32(..20) {
            _ if param.value_dependent && chance(rng, 80) => 1,
            0 => low,
            1 => rng.u32(0..=high as u32) as usize,
            _ => low.max(1) + rng.u32(..4) as usize % (high.saturating_sub(low.max(1)) + 1),
        };
        // Most tensors are of a size that devices hold, and the rest of any size that is valid.
        let mut room = match rng.u32(..10) {
            _ if param.value_dependent => 8,
            0 | 1 => 1 << 12,
            2..=5 => 1 << 24,
            6 | 7 => 1 << 36,
            _ => i64::MAX / dtype.bytes(1).max(1),
        };
        room = room.min(self.1.max_elements.unwrap_or(room).max(1));
        let known = known_counts(call);
        let mut dim = |_| {
            let known = pick(rng, &known).filter(|&&dim| dim <= room && chance(rng, 20));
            let dim =
                known.copied().unwrap_or_else(|| numbers::count(rng, &call.setup.platform, room));
            room /= dim;
            dim
        };
        let mut shape: Vec<i64> = (0..rank.min(high).max(low)).map(&mut dim).collect();
        // The first dims had the most room.
        for last in (1..shape.len()).rev() {
            shape.swap(last, rng.u32(0..=last as u32) as usize);
        }
        if !shape.is_empty() && chance(rng, if param.nonempty { 1 } else { 5 }) {
            let axis = rng.u32(..shape.len() as u32);
            shape[axis as usize] = 0;
        }
        shape
    }

    /// Axes and dims of `model` are likely values, and lengths often come in rising order.
    fn values(
        &mut self,
        platform: &Platform,
        tensor: &TensorDesc,
        model: Option<&TensorDesc>,
    ) -> Option<Vec<u8>> {
        let (rng, count) = (&mut self.0, value_count(tensor)?);
        let dims = model.map_or(&[][..], |model| &model.shape);
        let style = rng.u32(..4);
        let mut value = |_| match (style, pick(rng, dims)) {
            (0, _) => rng.i64(0..dims.len().max(1) as i64),
            (1, Some(&dim)) => dim,
            (2, _) => numbers::count(rng, platform, 1 << 12),
            _ => numbers::integer(rng, platform),
        };
        let mut values: Vec<i64> = (0..count).map(&mut value).collect();
        if rng.bool() {
            values.sort_unstable();
        }
        let with = |values: Vec<i64>| tensor.clone().with_ints(values).ok()?.value;
        with(values).or_else(|| with((0..count).map(|_| rng.i64(0..=1)).collect()))
    }
}

/// The positive dims and integer attrs that the call has so far, which later dims often repeat.
fn known_counts(call: &Call) -> Vec<i64> {
    let attrs = call.operator.signature().attrs.iter().filter(|param| param.kind == AttrKind::Int);
    let attrs = attrs.filter_map(|param| {
        let given = call.setup.attrs.iter().find(|(name, _)| name == param.name);
        match given.map(|(_, value)| value.clone()).or_else(|| param.default()) {
            Some(AttrValue::Int(int)) => Some(int),
            _ => None,
        }
    });
    let dims = call.inputs.iter().flatten().flat_map(|tensor| tensor.shape.iter().copied());
    dims.chain(attrs).filter(|&count| count > 0).collect()
}
