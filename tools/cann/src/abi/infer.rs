//! Inference: attrs and inputs in, each output's dtype or shape out.

use tiling_core::op::{Arity, Operator, TensorParam};
use tiling_core::{DType, Error, Operand, Result, TensorRef};

use super::pointer::{ITEMS, items, items_mut};
use super::setup::{RawAttr, read_attrs};
use super::tensor::{RawTensor, bad_slot};

/// The header's `TILING_MAX_RANK`.
const MAX_RANK: usize = 25;

#[repr(C)]
struct RawInferred {
    slot: u32,
    dtype: i32,
    rank: usize,
    dims: [i64; MAX_RANK],
}

#[repr(C)]
pub(super) struct RawInference {
    attrs: *const RawAttr,
    attr_count: usize,
    inputs: *const RawTensor,
    input_count: usize,
    outputs: *mut RawInferred,
    output_count: usize,
}

impl RawInference {
    /// # Safety
    ///
    /// Its pointers are as the header says.
    pub(super) unsafe fn dtypes(&self, operator: &Operator) -> Result<()> {
        let signature = operator.signature();
        // SAFETY: the caller's promise.
        unsafe {
            let attrs = read_attrs(self.attrs, self.attr_count, signature)?;
            let inputs = self.inputs(signature.inputs, RawTensor::dtype)?;
            let dtypes = operator.infer_dtypes(&attrs, &inputs)?;
            self.fill(signature.outputs, &dtypes, |output, dtype: &DType, _| {
                output.dtype = dtype.code() as i32;
                Ok(())
            })
        }
    }

    /// # Safety
    ///
    /// Its pointers are as the header says.
    pub(super) unsafe fn shapes(&self, operator: &Operator) -> Result<()> {
        let signature = operator.signature();
        // SAFETY: the caller's promise.
        unsafe {
            let attrs = read_attrs(self.attrs, self.attr_count, signature)?;
            let inputs = self.inputs(signature.inputs, |tensor, param| {
                let mut view = tensor.view(param)?;
                view.shape = view.origin_shape.take().unwrap_or(view.shape);
                view.strides = None;
                Ok::<TensorRef<'_>, _>(view)
            })?;
            let inputs = Vec::from_iter(inputs.iter().map(|tensors| Operand::List(tensors)));
            let shapes = operator.infer_shapes(&attrs, &inputs)?;
            self.fill(signature.outputs, &shapes, |output, shape, param| {
                let rank = shape.len();
                let too_long = || {
                    let message = format!("has {rank} dims, but at most {MAX_RANK} are allowed");
                    Error::refused(&[param.name], message)
                };
                output.dims.get_mut(..rank).ok_or_else(too_long)?.copy_from_slice(shape);
                output.rank = rank;
                Ok(())
            })
        }
    }

    /// What `read` takes from each tensor, by slot.
    ///
    /// # Safety
    ///
    /// Its inputs are as the header says.
    unsafe fn inputs<'a, T>(
        &'a self,
        params: &[TensorParam],
        read: impl Fn(&'a RawTensor, &TensorParam) -> Result<T>,
    ) -> Result<Vec<Vec<T>>> {
        let mut slots = Vec::from_iter(params.iter().map(|_| Vec::new()));
        // SAFETY: the caller's promise.
        for tensor in unsafe { items(self.inputs, self.input_count, ITEMS, "inputs") }? {
            let slot = tensor.slot as usize;
            let param = params.get(slot).ok_or_else(|| bad_slot("inputs", tensor.slot, params))?;
            slots[slot].push(read(tensor, param)?);
        }
        Ok(slots)
    }

    /// Writes each output tensor's result, of those that were inferred for each slot.
    ///
    /// # Safety
    ///
    /// Its outputs are as the header says.
    unsafe fn fill<T>(
        &self,
        params: &[TensorParam],
        inferred: &[Vec<T>],
        write: impl Fn(&mut RawInferred, &T, &TensorParam) -> Result<()>,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        let outputs = unsafe { items_mut(self.outputs, self.output_count, ITEMS, "outputs") }?;
        for tensors in outputs.chunk_by_mut(|one, next| one.slot == next.slot) {
            let (slot, given) = (tensors[0].slot, tensors.len());
            let param =
                params.get(slot as usize).ok_or_else(|| bad_slot("outputs", slot, params))?;
            let results = &inferred[slot as usize];
            let stands_for_all = results.len() == 1 && param.arity == Arity::Dynamic;
            if given != results.len() && !stands_for_all {
                let message = format!("has {given} tensors, but its rule gives {}", results.len());
                return Err(Error::refused(&[param.name], message));
            }
            for (output, result) in tensors.iter_mut().zip(results.iter().cycle()) {
                write(output, result, param)?;
            }
        }
        Ok(())
    }
}
