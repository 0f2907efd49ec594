//! A tensor, from its C form.

use std::iter::zip;
use std::slice;

use tiling_core::op::TensorParam;
use tiling_core::{DType, Error, Format, Result, TensorRef};

use super::pointer::items;

#[repr(C)]
pub(super) struct RawTensor<Added = View> {
    pub(super) slot: u32,
    dtype: i32,
    format: u32,
    origin_format: u32,
    dims: *const i64,
    rank: usize,
    origin_dims: *const i64,
    origin_rank: usize,
    value: *const u8,
    value_size: usize,
    added: Added,
}

/// What revision 2 adds to a tensor.
#[repr(C)]
pub(super) struct View {
    strides: *const i64,
    stride_count: usize,
    offset: i64,
}

/// What a revision adds to a tensor.
pub(super) trait Addition {
    /// # Safety
    ///
    /// Its pointers are as the header says.
    unsafe fn apply<'a>(&'a self, _: &mut TensorRef<'a>) {}
}

impl Addition for () {}

impl Addition for View {
    #[inline]
    unsafe fn apply<'a>(&'a self, tensor: &mut TensorRef<'a>) {
        if !self.strides.is_null() {
            // SAFETY: the caller's promise.
            tensor.strides =
                Some(unsafe { slice::from_raw_parts(self.strides, self.stride_count) });
            tensor.offset = self.offset;
        }
    }
}

impl<Added: Addition> RawTensor<Added> {
    #[inline]
    pub(super) fn dtype(&self, param: &TensorParam) -> Result<DType> {
        DType::from_code(self.dtype.into()).ok_or_else(|| self.bad_dtype(param))
    }

    /// # Safety
    ///
    /// Its pointers are as the header says.
    #[inline(always)]
    pub(super) unsafe fn view(&self, param: &TensorParam) -> Result<TensorRef<'_>> {
        let dtype = self.dtype(param)?;
        // SAFETY: the caller's promise.
        let shape = unsafe { items(self.dims, self.rank, param.name) }?;
        let mut tensor = TensorRef::new(dtype, shape);
        if !self.origin_dims.is_null() {
            // SAFETY: the caller's promise.
            let origin = unsafe { slice::from_raw_parts(self.origin_dims, self.origin_rank) };
            // Not `!=`, which calls `memcmp` for a few words.
            let same = origin.len() == shape.len() && zip(origin, shape).all(|(a, b)| a == b);
            tensor.origin_shape = (!same).then_some(origin);
        }
        tensor.format = Format::from_code(self.format);
        tensor.origin_format = Format::from_code(self.origin_format);
        if param.value_dependent && !self.value.is_null() {
            // SAFETY: the caller's promise.
            let value = unsafe { slice::from_raw_parts(self.value, self.value_size) };
            // CANN gives the size of the allocation, which it pads.
            tensor.value =
                Some(byte_size(&tensor).and_then(|size| value.get(..size)).unwrap_or(value));
        }
        // SAFETY: the caller's promise.
        unsafe { self.added.apply(&mut tensor) };
        Ok(tensor)
    }

    #[cold]
    fn bad_dtype(&self, param: &TensorParam) -> Error {
        Error::refused(
            &[param.name],
            format_args!("has dtype {}, which is no ge::DataType", self.dtype),
        )
    }
}

fn byte_size(tensor: &TensorRef<'_>) -> Option<usize> {
    let elements = tensor.shape.iter().try_fold(1i64, |all, &dim| all.checked_mul(dim))?;
    tensor.dtype.bytes(elements).try_into().ok()
}

#[cold]
pub(super) fn bad_slot(side: &str, slot: u32, params: &[TensorParam]) -> Error {
    let count = params.len();
    let message = format!("one has slot {slot}, but slots must rise and be below {count}");
    Error::refused(&[side], message)
}
