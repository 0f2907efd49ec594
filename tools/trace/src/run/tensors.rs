//! The tensors of a launch, as the runner numbers them.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{LazyLock, Mutex, PoisonError};

use tiling_core::op::Arity;
use tiling_core::{Error, TensorDesc};

use super::Allowed;
use crate::{Argument, Invocation, Result};

/// All tensors together, which leaves room for the gaps between them in a 47-bit address space.
const MOST_BYTES: i64 = 1 << 45;

pub(super) struct Tensors<'a> {
    pub(super) all: Vec<Tensor<'a>>,
    /// For each input and output, whether it is a list, and its tensors.
    pub(super) arguments: Vec<(bool, Range<usize>)>,
}

pub(super) struct Tensor<'a> {
    pub(super) name: &'static str,
    /// Its position, if it is in a list.
    pub(super) instance: Option<usize>,
    pub(super) desc: &'a TensorDesc,
    pub(super) elements: i64,
    pub(super) bytes: i64,
    pub(super) is_input: bool,
    /// The output that it is.
    pub(super) output: Option<&'a Argument>,
    pub(super) may_have_gaps: bool,
    pub(super) may_have_overlaps: bool,
}

impl<'a> Tensors<'a> {
    pub(super) fn new(invocation: &'a Invocation<'_>, allowed: &Allowed<'_>) -> Result<Self> {
        let (mut all, mut arguments) =
            (Vec::<Tensor<'_>>::new(), Vec::<(bool, Range<usize>)>::new());
        if let Some(name) =
            allowed.gaps.iter().find(|name| invocation.arguments().all(|it| it.name != **name))
        {
            let outputs =
                Vec::from_iter(invocation.outputs.iter().map(|it| format!("`{}`", it.name)))
                    .join(", ");
            return Err(crate::Error::Setup(format!(
                "`{name}` is said to be partial, but the outputs are {outputs}"
            )));
        }
        let mut room = MOST_BYTES;
        for (index, argument) in invocation.arguments().enumerate() {
            let (is_input, is_list) =
                (index < invocation.inputs.len(), argument.arity == Arity::Dynamic);
            let in_place = invocation.inputs.iter().position(|input| input.name == argument.name);
            let tensors = match in_place.filter(|_| !is_input) {
                Some(input) => arguments[input].1.clone(),
                None => {
                    let (start, name) = (all.len(), interned(&argument.name));
                    for (instance, desc) in argument.tensors.iter().enumerate() {
                        let too_large = || {
                            Error::refused(
                                &[name],
                                format_args!(
                                    "is {desc}, but a trace takes known dims and {MOST_BYTES} bytes in all"
                                ),
                            )
                        };
                        let (elements, bytes) = extent(desc)
                            .filter(|&(_, bytes)| bytes <= room)
                            .ok_or_else(too_large)?;
                        room -= bytes;
                        let (instance, may_have_gaps) = (
                            is_list.then_some(instance),
                            allowed.gaps.contains(&name) || !desc.to_ref().is_contiguous(),
                        );
                        all.push(Tensor {
                            name,
                            instance,
                            desc,
                            elements,
                            bytes,
                            is_input,
                            output: None,
                            may_have_gaps,
                            may_have_overlaps: allowed.overlaps.contains(&name),
                        });
                    }
                    start..all.len()
                }
            };
            all[tensors.clone()]
                .iter_mut()
                .for_each(|tensor| tensor.output = (!is_input).then_some(argument));
            arguments.push((is_list, tensors));
        }
        Ok(Self { all, arguments })
    }
}

/// The elements and the bytes that lie from a tensor's address to its end. A view has gaps.
fn extent(desc: &TensorDesc) -> Option<(i64, i64)> {
    let elements = desc.to_ref().span().filter(|_| desc.shape.iter().all(|&dim| dim >= 0))?;
    let bits = elements.checked_mul(desc.dtype.bits())?;
    Some((elements, bits.checked_add(7)? / 8))
}

impl Tensor<'_> {
    pub(super) fn label(&self) -> String {
        self.instance.map_or(self.name.to_owned(), |instance| format!("{}[{instance}]", self.name))
    }

    /// The elements that these bytes are part of.
    pub(super) fn elements_in(&self, bytes: Range<i64>) -> Range<i64> {
        let bits = i128::from(self.desc.dtype.bits().max(1));
        let fit = |element: i128| element.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        fit((8 * i128::from(bytes.start)).div_euclid(bits))
            ..fit((8 * i128::from(bytes.end) + bits - 1).div_euclid(bits))
    }
}

/// A report names tensors and buffers by static strings. Each distinct name is kept once.
pub(super) fn interned(name: &str) -> &'static str {
    static NAMES: LazyLock<Mutex<HashSet<&'static str>>> = LazyLock::new(Mutex::default);
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(kept);
    kept
}
