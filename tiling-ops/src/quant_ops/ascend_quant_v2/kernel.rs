//! What the kernels of `AscendQuantV2` do with a plan.

use tiling_core::prelude::*;

use super::{AscendQuantV2TilingData, ClassicKey, QuantizeTilingData, RegbaseKey, Scales};
use crate::limits::{ensure_equal, ensure_positive, warn_of_oversize_ub};

/// The elements of `y` that Ascend310P stores at least.
pub(super) const BLOCK: i64 = 32;
/// The `blockAxis` for which each row has cores of its own.
pub(super) const EACH_ROW: i32 = 11;

/// Whether Ascend310P stores past the end of a tile, as it does unless that has more than a block.
pub(super) fn spills(rows: i64, cols: i64) -> bool {
    (1..BLOCK).contains(&cols) && rows <= BLOCK / cols
}

pub(super) fn describe_classic(
    core: &mut Core<'_>,
    data: &AscendQuantV2TilingData,
    key: ClassicKey,
) -> Result<()> {
    core.equals_attr("roundMode", data.round_mode, "round_mode")?;
    let scales = match key {
        ClassicKey::PerTensor => Scales::PerTensor,
        ClassicKey::PerChannel => Scales::PerChannel,
        ClassicKey::PerHead => Scales::PerHead,
    };
    let wide = QuantizeTilingData {
        num_core: data.num_core.into(),
        block_axis: data.block_axis.into(),
        dim0: data.dim0,
        dim1: data.dim1,
        dim2: data.dim2,
        block_union: data.block_union,
        block_factor: data.block_factor,
        block_tail_factor: data.block_tail_factor,
        base_n: data.base_n,
        base_len: data.base_len,
        has_zero_point: data.has_offset.into(),
        ..Default::default()
    };
    core.equals_attr("sqrtMode", data.sqrt_mode != 0, "sqrt_mode")?;
    describe(core, &wide, scales)
}

pub(super) fn describe_regbase(
    core: &mut Core<'_>,
    data: &QuantizeTilingData,
    key: RegbaseKey,
) -> Result<()> {
    core.equals_attr("the key's squareMode", key.square_mode, "sqrt_mode")?;
    let data = QuantizeTilingData { has_zero_point: key.zero_points_dtype.into(), ..*data };
    describe(core, &data, key.per_mode)
}

fn describe(core: &mut Core<'_>, data: &QuantizeTilingData, scales: Scales) -> Result<()> {
    let QuantizeTilingData { dim0, dim1, dim2, block_union: union, .. } = *data;
    if core.index() >= data.num_core {
        return Ok(());
    }
    warn_of_oversize_ub(core);
    ensure_positive([("dim0", dim0), ("dim1", dim1), ("dim2", dim2)])?;
    ensure_positive([("blockUnion", union), ("baseN", data.base_n), ("baseLen", data.base_len)])?;
    ensure_equal([("hasOffset", data.has_zero_point, core.dtype("offset").is_some().into())])?;
    hold_buffers(core, data, scales)?;

    let parts = |count| Tiles { size: data.block_factor, count, tail: data.block_tail_factor };
    let alone = || parts(data.num_core).range(core.index());
    let (outer, within) = (core.index() / union, || parts(union).range(core.index() % union));
    let (rows, cols, length) = match (scales == Scales::PerHead, data.block_axis) {
        (false, 0) => (alone()?, 0..dim1, dim1),
        (false, 1) => (0..dim0, alone()?, dim1),
        (false, _) => (outer..outer + 1, within()?, dim1),
        (true, 0) => {
            (checked!(alone()?.start * dim1)?..checked!(alone()?.end * dim1)?, 0..dim2, dim2)
        }
        (true, 1) => {
            let (first, part) = (checked!(outer * dim1)?, within()?);
            (checked!(first + part.start)?..checked!(first + part.end)?, 0..dim2, dim2)
        }
        (true, _) => (outer..outer + 1, within()?, dim2),
    };
    let operands = match scales {
        Scales::PerTensor => 0..1,
        Scales::PerChannel => cols.clone(),
        Scales::PerHead => 0..dim1,
    };
    core.read("scale", operands.clone())?;
    if data.has_zero_point != 0 {
        core.read("offset", operands)?;
    }
    let last = |length: i64, tile: i64| (length - 1) % tile + 1;
    let last_cols = last(cols.end - cols.start, data.base_len);
    if core.platform().family == Family::Ascend310P {
        // Columns go in the outer loop, so a cut row spills into one that is already written.
        let is_cut = last_cols < length && rows.start + 1 < dim0;
        let last_rows = if is_cut { 1 } else { last(rows.end - rows.start, data.base_n) };
        if spills(last_rows, last_cols) {
            ensure!(
                !is_cut && rows.end == dim0,
                [],
                "a store of a whole block runs into the next row"
            );
            core.warn("the last store is a whole block, which passes the end of y");
        }
    }
    core.write("y", Region::rect(length, rows, cols))
}

fn hold_buffers(core: &mut Core<'_>, data: &QuantizeTilingData, scales: Scales) -> Result<()> {
    let QuantizeTilingData { base_n: rows, base_len: cols, .. } = *data;
    let (size, regbase) = (core.element_size("x")?, core.platform().is_regbase());
    let tile = checked!(4 * rows * cols)? / 4;
    let (values, copies) = match (scales, regbase) {
        (Scales::PerHead, true) => (tile, 1),
        (Scales::PerHead, false) => (rows, 1),
        (Scales::PerChannel, _) => (cols, 1 + i64::from(regbase)),
        (Scales::PerTensor, _) => (i64::from(regbase || size == 2), 1 + i64::from(regbase)),
    };
    let operands = 1 + data.has_zero_point;
    let widens = !regbase && (size == 2 || scales == Scales::PerHead);
    core.hold([
        Buffer::new("x", size * tile).times(copies),
        Buffer::new("y", tile).times(copies),
        Buffer::new("operands", size * values).times(copies * operands),
        Buffer::new("float32 row", 4 * cols).only_if(widens),
        Buffer::new("float32 operands", 4 * values)
            .times(operands)
            .only_if(widens && scales != Scales::PerTensor),
        Buffer::new("last block", BLOCK).only_if(core.platform().family == Family::Ascend310P),
    ]);
    core.tile(rows, cols);
    Ok(())
}
