//! Makes a failing call as simple as it can be while it still fails in the same way.

use super::Sweep;
use super::numbers::simpler;
use super::trial::{Outcome, attempt_mending, reshape, retype};
use crate::op::AttrValue;
use crate::unwind::quietly;
use crate::{Call, DType, Format, Platform, TensorDesc};

/// The most calls that one failure is shrunk with.
const ATTEMPTS: u32 = 50_000;

/// What a reader has to take in, the weightiest first. Every step lowers it, so shrinking ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Complexity {
    overrides: usize,
    tensors: usize,
    axes: usize,
    dims: u128,
    attrs: usize,
    values: u128,
    formats: usize,
    dtypes: i64,
    soc: Option<usize>,
    sizes: [i64; 3],
    /// Makes a choice among shapes that differ only in order.
    leading_dims: u128,
}

/// The sizes that a sweep overrides.
const SIZES: [fn(&mut Platform) -> &mut i64; 3] =
    [|it| &mut it.aiv_cores, |it| &mut it.aic_cores, |it| &mut it.ub_size];

fn sizes(platform: &Platform) -> [i64; 3] {
    [platform.aiv_cores, platform.aic_cores, platform.ub_size]
}

fn tensors(call: &Call) -> impl Iterator<Item = &TensorDesc> {
    call.inputs.iter().chain(&call.outputs).flatten()
}

fn tensors_mut(call: &mut Call) -> impl Iterator<Item = &mut TensorDesc> {
    call.inputs.iter_mut().chain(&mut call.outputs).flatten()
}

fn magnitude(numbers: &[i64]) -> u128 {
    numbers.iter().map(|number| u128::from(number.unsigned_abs())).sum()
}

fn weight(value: &AttrValue) -> u128 {
    match value {
        AttrValue::Int(int) => int.unsigned_abs().into(),
        AttrValue::List(items) => items.iter().map(|item| 1 + weight(item)).sum(),
        _ => 0,
    }
}

impl Complexity {
    pub(super) fn of(call: &Call, socs: &[Platform]) -> Self {
        let (setup, tensors) = (&call.setup, || tensors(call));
        let soc = socs.iter().position(|soc| soc.soc == setup.platform.soc);
        let given = sizes(&setup.platform);
        let stock = soc.map_or(given, |soc| sizes(&socs[soc]));
        let overrides = given.iter().zip(stock).filter(|&(&given, stock)| given != stock).count();
        let values =
            tensors().filter_map(TensorDesc::whole_values).map(|values| magnitude(&values));
        Self {
            overrides: overrides + usize::from(setup.determinism.enabled),
            tensors: tensors().count(),
            axes: tensors().map(|it| it.shape.len()).sum(),
            dims: tensors().map(|it| magnitude(&it.shape)).sum(),
            attrs: setup.attrs.len(),
            values: values.chain(setup.attrs.iter().map(|(_, value)| weight(value))).sum(),
            formats: tensors().filter(|it| it.format != Format::ND).count(),
            dtypes: tensors().map(|it| it.dtype.code()).sum(),
            soc,
            sizes: given,
            leading_dims: tensors().map(|it| magnitude(it.shape.get(..1).unwrap_or(&[]))).sum(),
        }
    }
}

/// A failing call, on its way to being minimal.
pub(super) struct Shrinker<'a> {
    call: Call,
    /// Whether a simpler call, with what became of it, fails in the same way.
    still_fails: &'a mut dyn FnMut(&Call, Outcome) -> bool,
    complexity: Complexity,
    sweep: &'a Sweep,
    socs: &'a [Platform],
    attempts: u32,
}

impl<'a> Shrinker<'a> {
    pub(super) fn new(
        sweep: &'a Sweep,
        call: Call,
        still_fails: &'a mut dyn FnMut(&Call, Outcome) -> bool,
    ) -> Self {
        let socs = sweep.platforms();
        let complexity = Complexity::of(&call, socs);
        Self { call, still_fails, complexity, sweep, socs, attempts: 0 }
    }

    /// The minimal call, which is the last that still failed.
    pub(super) fn finish(mut self) -> Call {
        loop {
            let before = self.complexity;
            self.platform();
            self.attrs();
            self.operands();
            self.axes();
            self.dims();
            self.elements();
            if self.complexity == before {
                return self.call;
            }
        }
    }

    /// Keeps the edit if the call, once mended, is simpler and still fails.
    fn keep(&mut self, edit: impl FnOnce(&mut Call)) -> bool {
        if self.attempts == ATTEMPTS {
            return false;
        }
        let mut call = self.call.clone();
        edit(&mut call);
        if Complexity::of(&call, self.socs) >= self.complexity {
            return false;
        }
        self.attempts += 1;
        let outcome = quietly(|| attempt_mending(self.sweep, &mut call, |_, _| None));
        let complexity = Complexity::of(&call, self.socs);
        let kept = complexity < self.complexity && (self.still_fails)(&call, outcome);
        if kept {
            (self.call, self.complexity) = (call, complexity);
        }
        kept
    }

    /// As [`keep`](Self::keep), for an edit of all tensors at once, since they often have to
    /// agree, and then of each alone.
    fn keep_for_tensors(&mut self, edit: impl Fn(&mut TensorDesc)) {
        self.keep(|call| tensors_mut(call).for_each(&edit));
        for index in 0..tensors(&self.call).count() {
            self.keep(|call| tensors_mut(call).nth(index).into_iter().for_each(&edit));
        }
    }

    /// Lowers a number for as long as that keeps the failure. `set` gets the old and the new one.
    fn lower(&mut self, mut value: i64, set: impl Fn(&mut Call, i64, i64)) {
        while let Some(lower) = simpler(value).find(|&to| self.keep(|call| set(call, value, to))) {
            value = lower;
        }
    }

    fn platform(&mut self) {
        self.keep(|call| call.setup.determinism.enabled = false);
        for soc in self.socs {
            self.keep(|call| call.setup.platform = soc.clone());
        }
        let Some(soc) = self.complexity.soc else { return };
        for (index, size) in SIZES.into_iter().enumerate() {
            let (given, stock) = (self.complexity.sizes[index], sizes(&self.socs[soc])[index]);
            if given != stock && !self.keep(|call| *size(&mut call.setup.platform) = stock) {
                self.lower(given, |call, _, to| *size(&mut call.setup.platform) = to);
            }
        }
    }

    fn attrs(&mut self) {
        for index in (0..self.call.setup.attrs.len()).rev() {
            if self.keep(|call| drop(call.setup.attrs.remove(index))) {
                continue;
            }
            let set = |call: &mut Call, value| call.setup.attrs[index].1 = value;
            match self.call.setup.attrs[index].1.clone() {
                AttrValue::Int(int) => self.lower(int, |call, _, to| set(call, to.into())),
                AttrValue::List(items) => (0..items.len()).rev().for_each(|at| {
                    let edit = |call: &mut Call, item: Option<AttrValue>| {
                        if let AttrValue::List(items) = &mut call.setup.attrs[index].1 {
                            items.splice(at..=at, item);
                        }
                    };
                    if !self.keep(|call| edit(call, None))
                        && let AttrValue::Int(int) = items[at]
                    {
                        self.lower(int, |call, _, to| edit(call, Some(to.into())));
                    }
                }),
                _ => {}
            }
        }
    }

    fn operands(&mut self) {
        fn all(call: &mut Call) -> impl Iterator<Item = &mut Vec<TensorDesc>> {
            call.inputs.iter_mut().chain(&mut call.outputs)
        }
        let lengths: Vec<usize> = all(&mut self.call).map(|tensors| tensors.len()).collect();
        for (operand, &length) in lengths.iter().enumerate().rev() {
            for at in (0..length).rev() {
                let remove = |tensors: &mut Vec<TensorDesc>| {
                    if at < tensors.len() {
                        tensors.remove(at);
                    }
                };
                // Lists that pair up lose a tensor together.
                if !self.keep(|call| all(call).filter(|it| it.len() > 1).for_each(remove)) {
                    self.keep(|call| all(call).nth(operand).into_iter().for_each(remove));
                }
            }
        }
    }

    /// Axes count from the last, on which shapes that broadcast agree.
    fn axes(&mut self) {
        let rank = tensors(&self.call).map(|tensor| tensor.shape.len()).max().unwrap_or(0);
        for back in (1..=rank).rev() {
            let at_axis = |edit: fn(&mut Vec<i64>, usize)| {
                move |tensor: &mut TensorDesc| {
                    if let Some(axis) = tensor.shape.len().checked_sub(back) {
                        reshape(tensor, |dims| edit(dims, axis));
                    }
                }
            };
            self.keep_for_tensors(at_axis(|dims, axis| _ = dims.remove(axis)));
            self.keep_for_tensors(at_axis(|dims, axis| {
                if axis + 1 < dims.len() {
                    let outer = dims.remove(axis);
                    dims[axis] = dims[axis].saturating_mul(outer);
                }
            }));
            self.keep_for_tensors(at_axis(|dims, axis| dims.swap(0, axis)));
        }
    }

    fn dims(&mut self) {
        for index in 0..tensors(&self.call).count() {
            for axis in 0.. {
                let dim = |call: &Call| tensors(call).nth(index)?.shape.get(axis).copied();
                let Some(shared) = dim(&self.call) else { break };
                self.lower(shared, |call, from, to| {
                    let replace = |dim: &mut i64| *dim = if *dim == from { to } else { *dim };
                    tensors_mut(call)
                        .for_each(|it| reshape(it, |it| it.iter_mut().for_each(replace)));
                });
                self.lower(dim(&self.call).unwrap_or(0), |call, _, to| {
                    if let Some(tensor) = tensors_mut(call).nth(index) {
                        reshape(tensor, |dims| {
                            dims.iter_mut().skip(axis).take(1).for_each(|it| *it = to)
                        });
                    }
                });
            }
        }
    }

    /// Formats, dtypes and values.
    fn elements(&mut self) {
        self.keep_for_tensors(|it| (it.format, it.origin_format) = (Format::ND, Format::ND));
        for &dtype in DType::ALL {
            if tensors(&self.call).any(|tensor| tensor.dtype > dtype) {
                self.keep_for_tensors(|tensor| retype(tensor, dtype));
            }
        }
        for index in 0..tensors(&self.call).count() {
            let values = tensors(&self.call)
                .nth(index)
                .and_then(TensorDesc::whole_values)
                .unwrap_or_default();
            for (at, value) in values.into_iter().enumerate() {
                self.lower(value, |call, _, to| _ = set_value(call, index, at, to));
            }
        }
    }
}

fn set_value(call: &mut Call, tensor: usize, at: usize, value: i64) -> Option<()> {
    let tensor = tensors_mut(call).nth(tensor)?;
    let mut values = tensor.whole_values()?;
    *values.get_mut(at)? = value;
    *tensor = tensor.clone().with_ints(values).ok()?;
    Some(())
}
