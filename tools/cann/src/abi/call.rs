//! One tiling call: tensors in, a plan out.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use smallvec::SmallVec;
use tiling_core::op::{Launch, MAX_WORKSPACES, TensorParam, Tiler};
use tiling_core::{Operand, Result, TensorRef};

use super::pointer::{BYTES, ITEMS, items, items_mut};
use super::tensor::{Addition, RawTensor, bad_slot};

/// A call allocates only if it has more inputs, or more outputs, than this.
const INLINE: usize = 32;

/// Puts the tensors of one side of a call into `operands`, which has an absent one for each of
/// `params`. Returns whether a slot has several, of which it then has only the last.
///
/// # Safety
///
/// Their pointers are as the header says.
#[inline(always)]
unsafe fn place<'a>(
    side: &str,
    raw: &'a [RawTensor<impl Addition>],
    params: &[TensorParam],
    operands: &mut [Operand<'a>],
) -> Result<bool> {
    let (mut next_slot, mut has_lists) = (0, false);
    for tensor in raw {
        let slot = tensor.slot as usize;
        if slot >= params.len() || slot + 1 < next_slot {
            return Err(bad_slot(side, tensor.slot, params));
        }
        has_lists |= slot < next_slot;
        next_slot = slot + 1;
        // SAFETY: the caller's promise.
        operands[slot] = Operand::One(unsafe { tensor.view(&params[slot]) }?);
    }
    Ok(has_lists)
}

/// After [`place`], makes a list of each slot that has several tensors, which `listed` keeps.
///
/// # Safety
///
/// As for [`place`].
#[inline(never)]
unsafe fn gather_lists<'a: 'v, 'v>(
    raw: &'a [RawTensor<impl Addition>],
    params: &[TensorParam],
    listed: &'v mut SmallVec<[TensorRef<'a>; INLINE]>,
    operands: &mut [Operand<'v>],
) -> Result<()> {
    let lists = || raw.chunk_by(|one, next| one.slot == next.slot).filter(|list| list.len() > 1);
    for tensor in lists().flatten() {
        // SAFETY: the caller's promise.
        listed.push(unsafe { tensor.view(&params[tensor.slot as usize]) }?);
    }
    let mut rest = listed.as_slice();
    for list in lists() {
        operands[list[0].slot as usize] = Operand::List(&rest[..list.len()]);
        rest = &rest[list.len()..];
    }
    Ok(())
}

#[repr(C)]
pub(super) struct RawCall {
    inputs: *const c_void,
    input_count: usize,
    outputs: *const c_void,
    output_count: usize,
    data: *mut u8,
    capacity: usize,
}

impl RawCall {
    /// # Safety
    ///
    /// Its pointers are as the header says, and its tensors are of the revision that has `Added`.
    #[inline]
    pub(super) unsafe fn tile<Added: Addition>(
        &self,
        tiler: &Tiler,
        plan: &mut MaybeUninit<RawPlan>,
    ) -> Result<()> {
        let signature = tiler.operator().signature();
        let (mut listed_inputs, mut listed_outputs) = (SmallVec::new(), SmallVec::new());
        let count = signature.inputs.len() + signature.outputs.len();
        let mut operands = SmallVec::<[_; 2 * INLINE]>::new();
        // Filled in place: returning so large a vector would copy all of it.
        (0..count).for_each(|_| operands.push(Operand::Absent));
        let (inputs, outputs) = operands.split_at_mut(signature.inputs.len());
        // SAFETY: the caller's promise, which includes that the data overlaps nothing else. What C
        // left in that buffer is never read, since a tiler reads only what it has written there.
        let data = unsafe {
            let raw =
                items(self.inputs.cast::<RawTensor<Added>>(), self.input_count, ITEMS, "inputs")?;
            if place("inputs", raw, signature.inputs, inputs)? {
                gather_lists(raw, signature.inputs, &mut listed_inputs, inputs)?;
            }
            let raw = items(
                self.outputs.cast::<RawTensor<Added>>(),
                self.output_count,
                ITEMS,
                "outputs",
            )?;
            if place("outputs", raw, signature.outputs, outputs)? {
                gather_lists(raw, signature.outputs, &mut listed_outputs, outputs)?;
            }
            items_mut(self.data, self.capacity, BYTES, "data")?
        };
        let mut launch = Launch::default();
        let strategy = tiler.tile(inputs, outputs, data, &mut launch)?;
        RawPlan::write(plan, &launch, strategy.data().size);
        Ok(())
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
    /// Added in revision 2, in what is padding to a host of revision 1.
    skip_launch: bool,
}

// The size in revision 1. A member that outgrows it needs a type parameter, as tensors have.
const _: () = assert!(size_of::<RawPlan>() == 208);

impl RawPlan {
    #[inline(always)]
    fn write(place: &mut MaybeUninit<Self>, launch: &Launch, data_size: usize) {
        let workspaces = launch.workspaces();
        let plan = place.write(Self {
            key: launch.tiling_key,
            data_size,
            workspace_count: workspaces.len(),
            // The field's own length is fixed by the ABI, so a larger limit fails to compile.
            workspaces: [0; MAX_WORKSPACES],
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
            skip_launch: launch.skip_launch.unwrap_or(false),
        });
        plan.workspaces[..workspaces.len()].copy_from_slice(workspaces);
    }
}
