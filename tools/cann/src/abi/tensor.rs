//! A tensor, from its C form.

use tiling_core::op::TensorParam;
use tiling_core::{DType, Dims, Error, Format, Result, TensorRef};

use super::pointer::{BYTES, DIMS, STRIDES, items};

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
    /// The strides and the offset, if the tensor is a view.
    fn view(&self) -> Option<&View>;
}

impl Addition for () {
    fn view(&self) -> Option<&View> {
        None
    }
}

impl Addition for View {
    fn view(&self) -> Option<&View> {
        Some(self).filter(|view| !view.strides.is_null())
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
        let (dtype, name) = (self.dtype(param)?, param.name);
        // SAFETY: the caller's promise.
        let shape = unsafe { items(self.dims, self.rank, DIMS, name) }?;
        let mut tensor = TensorRef::new(dtype, shape);
        if !self.origin_dims.is_null() {
            // SAFETY: the caller's promise.
            let origin = unsafe { items(self.origin_dims, self.origin_rank, DIMS, name) }?;
            tensor.origin_shape = (!origin.equals(shape)).then_some(origin);
        }
        tensor.format = Format::from_code(self.format);
        tensor.origin_format = Format::from_code(self.origin_format);
        if param.value_dependent && !self.value.is_null() {
            // SAFETY: the caller's promise.
            let value = unsafe { items(self.value, self.value_size, BYTES, name) }?;
            tensor.value = Some(without_padding(value, dtype, shape));
        }
        if let Some(view) = self.added.view() {
            // SAFETY: the caller's promise.
            tensor.strides =
                Some(unsafe { items(view.strides, view.stride_count, STRIDES, name) }?);
            tensor.offset = view.offset;
        }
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

/// CANN gives the size of a value's allocation, which it pads.
fn without_padding<'a>(value: &'a [u8], dtype: DType, shape: &[i64]) -> &'a [u8] {
    let bytes = TensorRef::new(dtype, shape).span().map(|elements| dtype.bytes(elements));
    bytes.and_then(|bytes| value.get(..bytes.try_into().ok()?)).unwrap_or(value)
}

#[cold]
pub(super) fn bad_slot(side: &str, slot: u32, params: &[TensorParam]) -> Error {
    let count = params.len();
    let message = format!("one has slot {slot}, but slots must rise and be below {count}");
    Error::refused(&[side], message)
}
