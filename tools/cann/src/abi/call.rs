//! One tiling call: tensors in, a plan out.

use std::slice;

use smallvec::SmallVec;
use tiling_core::op::{Launch, MAX_WORKSPACES, TensorParam, Tiler};
use tiling_core::{DType, Error, Format, Operand, Result, TensorRef};

use super::pointer::{items, null};

/// A call allocates only if it has more inputs, or more outputs, than this.
const INLINE: usize = 32;

#[repr(C)]
struct RawTensor {
    slot: u32,
    dtype: i32,
    format: u32,
    origin_format: u32,
    dims: *const i64,
    rank: usize,
    origin_dims: *const i64,
    origin_rank: usize,
    value: *const u8,
    value_size: usize,
}

impl RawTensor {
    /// # Safety
    ///
    /// Its pointers are as the header says.
    #[inline(always)]
    unsafe fn view(&self, param: &TensorParam) -> Result<TensorRef<'_>> {
        let name = param.name;
        let dtype = DType::from_code(self.dtype.into()).ok_or_else(|| self.bad_dtype(name))?;
        // SAFETY: the caller's promise.
        let shape = unsafe { items(self.dims, self.rank, name) }?;
        let mut tensor = TensorRef::new(dtype, shape);
        if !self.origin_dims.is_null() {
            // SAFETY: the caller's promise.
            let origin = unsafe { slice::from_raw_parts(self.origin_dims, self.origin_rank) };
            // Not `!=`, which calls `memcmp` for a few words.
            tensor.origin_shape = Some(origin).filter(|origin| !origin.iter().eq(shape));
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
        Ok(tensor)
    }

    #[cold]
    fn bad_dtype(&self, name: &str) -> Error {
        Error::refused(&[name], format_args!("has dtype {}, which is no ge::DataType", self.dtype))
    }
}

fn byte_size(tensor: &TensorRef<'_>) -> Option<usize> {
    let elements = tensor.shape.iter().try_fold(1i64, |all, &dim| all.checked_mul(dim))?;
    tensor.dtype.bytes(elements).try_into().ok()
}

/// Sorts the tensors of one side of a call into its declared slots.
///
/// # Safety
///
/// Their pointers are as the header says.
#[inline(always)]
unsafe fn bind<'a: 'v, 'v>(
    side: &str,
    raw: &'a [RawTensor],
    params: &[TensorParam],
    views: &'v mut SmallVec<[TensorRef<'a>; INLINE]>,
    operands: &mut SmallVec<[Operand<'v>; INLINE]>,
) -> Result<()> {
    for tensor in raw {
        let param =
            params.get(tensor.slot as usize).ok_or_else(|| bad_slot(side, tensor, params))?;
        // SAFETY: the caller's promise.
        views.push(unsafe { tensor.view(param) }?);
    }
    let (mut raw, mut views) = (raw, views.as_slice());
    for slot in 0..params.len() {
        let count = raw.iter().take_while(|tensor| tensor.slot as usize == slot).count();
        // Every slot, and no list of one: that is the form which a tiler binds quickest.
        operands.push(match views[..count] {
            [] => Operand::Absent,
            [tensor] => Operand::One(tensor),
            _ => Operand::List(&views[..count]),
        });
        (raw, views) = (&raw[count..], &views[count..]);
    }
    raw.first().map_or(Ok(()), |stray| Err(bad_slot(side, stray, params)))
}

#[cold]
fn bad_slot(side: &str, tensor: &RawTensor, params: &[TensorParam]) -> Error {
    let (slot, count) = (tensor.slot, params.len());
    Error::refused(
        &[side],
        format_args!("one has slot {slot}, but slots must rise and be below {count}"),
    )
}

#[repr(C)]
pub(super) struct RawCall {
    inputs: *const RawTensor,
    input_count: usize,
    outputs: *const RawTensor,
    output_count: usize,
    data: *mut u8,
    capacity: usize,
}

impl RawCall {
    /// # Safety
    ///
    /// Its pointers are as the header says.
    #[inline(always)]
    pub(super) unsafe fn tile(&self, tiler: &Tiler) -> Result<RawPlan> {
        let signature = tiler.operator().signature();
        let (mut input_views, mut output_views) = (SmallVec::new(), SmallVec::new());
        let (mut inputs, mut outputs) = (SmallVec::new(), SmallVec::new());
        // SAFETY: the caller's promise, which includes that the data overlaps nothing else. What C
        // left in that buffer is never read, since a tiler reads only what it has written there.
        let data = unsafe {
            let raw = items(self.inputs, self.input_count, "inputs")?;
            bind("inputs", raw, signature.inputs, &mut input_views, &mut inputs)?;
            let raw = items(self.outputs, self.output_count, "outputs")?;
            bind("outputs", raw, signature.outputs, &mut output_views, &mut outputs)?;
            match self.capacity {
                0 => &mut [],
                _ if self.data.is_null() => return Err(null("data")),
                capacity => slice::from_raw_parts_mut(self.data, capacity),
            }
        };
        let mut launch = Launch::default();
        let strategy = tiler.tile(&inputs, &outputs, data, &mut launch)?;
        Ok(RawPlan::new(&launch, strategy.data().size))
    }
}

#[repr(C)]
pub(super) struct RawPlan {
    key: u64,
    data_size: usize,
    workspace_count: usize,
    workspaces: [u64; 16],
    block_dim: u32,
    schedule_mode: u32,
    local_memory_size: u32,
    aicpu_block_dim: u32,
    simt_block_dim: [u32; 3],
    simt_grid_dim: [u32; 3],
    tiling_cond: i32,
    need_atomic: bool,
    has_need_atomic: bool,
    has_tiling_cond: bool,
    has_simt_block_dim: bool,
    has_simt_grid_dim: bool,
}

impl RawPlan {
    #[inline(always)]
    fn new(launch: &Launch, data_size: usize) -> Self {
        // The field's own length is fixed by the ABI, so a larger limit fails to compile.
        let mut workspaces = [0; MAX_WORKSPACES];
        workspaces[..launch.workspaces().len()].copy_from_slice(launch.workspaces());
        Self {
            key: launch.tiling_key,
            data_size,
            workspace_count: launch.workspaces().len(),
            workspaces,
            block_dim: launch.block_dim,
            schedule_mode: launch.schedule_mode.unwrap_or(0),
            local_memory_size: launch.local_memory_size.unwrap_or(0),
            aicpu_block_dim: launch.aicpu_block_dim.unwrap_or(0),
            simt_block_dim: launch.simt_block_dim.unwrap_or_default(),
            simt_grid_dim: launch.simt_grid_dim.unwrap_or_default(),
            tiling_cond: launch.tiling_cond.unwrap_or(0),
            need_atomic: launch.atomic_clean.unwrap_or(false),
            has_need_atomic: launch.atomic_clean.is_some(),
            has_tiling_cond: launch.tiling_cond.is_some(),
            has_simt_block_dim: launch.simt_block_dim.is_some(),
            has_simt_grid_dim: launch.simt_grid_dim.is_some(),
        }
    }
}
