//! Kernel code in Rust. It needs no header: it reads the struct that the tiling wrote.
//!
//! The crate builds only if nothing in it uses `std`, which has a panic handler of its own, or
//! `alloc`, for which it has no allocator.

#![no_std]

use core::slice;

use tiling_core::TilingData;
use tiling_ops::dynamic_block_quant::DynamicBlockQuantTilingData;
use tiling_ops::gelu_quant::GeluQuantTilingData;
use tiling_ops::hc_pre::HcPreTilingData;
use tiling_ops::ones_like::OnesLikeTilingData;

/// A plan's bytes, as C passes them.
#[repr(C)]
pub struct Tiling {
    bytes: *const u8,
    length: usize,
}

/// What each function returns for bytes that are not its struct.
const REFUSED: i64 = -1;

impl Tiling {
    /// # Safety
    ///
    /// `bytes` must point to `length` bytes that stay as they are.
    unsafe fn with<T: TilingData>(&self, f: impl FnOnce(&T) -> i64) -> i64 {
        // SAFETY: the caller promises this.
        T::ref_from_bytes(unsafe { slice::from_raw_parts(self.bytes, self.length) })
            .map_or(REFUSED, f)
    }
}

/// OnesLike for float32. Returns the number of elements that `core` wrote.
///
/// # Safety
///
/// `tiling` must point to its bytes, and `y` to `elements` floats that nothing else is using.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ones_like(y: *mut f32, elements: usize, tiling: Tiling, core: u32) -> i64 {
    // SAFETY: the caller promises this.
    let y = unsafe { slice::from_raw_parts_mut(y, elements) };
    let fill = |t: &OnesLikeTilingData| {
        let (start, tiles, tile, last) = match core.checked_sub(t.former_num) {
            None => (
                core * t.former_length,
                t.former_tile_num,
                t.former_tile_length,
                t.former_last_tile_length,
            ),
            Some(index) => (
                t.former_num * t.former_length + index * t.tail_length,
                t.tail_tile_num,
                t.tail_tile_length,
                t.tail_last_tile_length,
            ),
        };
        let length = tiles.saturating_sub(1) * tile + last;
        y[start as usize..][..length as usize].fill(1.0);
        length.into()
    };
    // SAFETY: the caller promises this.
    unsafe { tiling.with(fill) }
}

/// The units of GeluQuant that `core` takes.
///
/// # Safety
///
/// `tiling` must point to its bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gelu_quant_units(tiling: Tiling, core: u32) -> i64 {
    let units = |t: &GeluQuantTilingData| match core + 1 == t.used_core_num {
        true => t.tail_core_process_num,
        false => t.normal_core_process_num,
    };
    // SAFETY: the caller promises this.
    unsafe { tiling.with(units) }
}

/// The blocks of DynamicBlockQuant's int8 kernel that `core` takes.
///
/// # Safety
///
/// `tiling` must point to its bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dynamic_block_quant_blocks(tiling: Tiling, core: u32) -> i64 {
    let blocks = |t: &DynamicBlockQuantTilingData| {
        let per_row = (t.col_num + t.block_size_col - 1) / t.block_size_col;
        let slot = core as usize;
        t.per_core_row_num * per_row + t.tail_col_block_end_list[slot]
            - t.tail_col_block_start_list[slot]
    };
    // SAFETY: the caller promises this.
    unsafe { tiling.with(blocks) }
}

/// The tokens that `core` takes in HcPre's second stage.
///
/// # Safety
///
/// `tiling` must point to its bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hc_pre_tokens(tiling: Tiling, core: u32) -> i64 {
    let tokens = |t: &HcPreTilingData| match t.second_used_core_num - i64::from(core) {
        ..=0 => 0,
        1 => t.row_of_tail_block,
        _ => t.row_of_former_block,
    };
    // SAFETY: the caller promises this.
    unsafe { tiling.with(tokens) }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}

/// The precompiled `core` refers to this, although nothing here unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}
