// DynamicBlockQuant's int8 kernel (keys 0 and 10) and its three kinds of grid kernel.

#include "dynamic_block_quant_tiling.h"
#include "formulas.h"
#include "kernels.h"

namespace {

/// The largest magnitude among `count` elements.
float largest_of(Local xs, int64_t count) {
    float largest = 0;
    for (int64_t i = 0; i < count; ++i) largest = std::max(largest, std::fabs(xs.get(i)));
    return largest;
}

void divide(Local ys, Local xs, int64_t count, float scale) {
    for (int64_t i = 0; i < count; ++i) ys.set(i, xs.get(i) / scale);
}

/// One core's blocks along an axis of the grid, where the first `long_cores` have the longer runs.
Span grid_share(int64_t index, int64_t long_cores, int64_t long_run, int64_t short_run) {
    if (index < long_cores) return {index * long_run, long_run};
    return {long_cores * long_run + (index - long_cores) * short_run, short_run};
}

class Kernel {
public:
    Kernel(const DynamicBlockQuantTensors& tensors, const Launch& launch)
        : t(tiling_data<DynamicBlockQuantTilingData>(launch.tiling)),
          key(launch.key),
          core(launch.core),
          x{tensors.x, key == 0 ? DType::F16 : DType::Bf16},
          y{tensors.y, DType::I8},
          scale{tensors.scale, DType::F32} {
        if (key == 0 || key == 10) return;
        constexpr DType inputs[] = {DType::F16, DType::Bf16, DType::F32};
        constexpr DType outputs[] = {DType::F8E5M2, DType::F8E4M3, DType::HiF8, DType::I8};
        const uint64_t round = key / 1000, input = key / 100 % 10, output = key / 10 % 10;
        require(round == (output == 2 ? 4 : 1) && input >= 1 && input <= 3 && output <= 3 &&
                    key % 10 <= 2,
                "no kernel has this key");
        x.dtype = inputs[input - 1];
        y.dtype = outputs[output];
    }

    void run() {
        if (key < 1000) return int8();
        if (core >= t.usedCoreNum) return;
        const Span block_rows = grid_share(core / t.colTileNum, t.rowNormalCoreNum,
                                           t.normalCoreRowTileNum, t.tailCoreRowTileNum);
        const Span block_columns = grid_share(core % t.colTileNum, t.colNormalCoreNum,
                                              t.normalCoreColTileNum, t.tailCoreColTileNum);
        if (key % 10 == 2) return sliced_blocks(block_rows, block_columns);
        whole_blocks(block_rows, block_columns);
    }

private:
    const DynamicBlockQuantTilingData t;
    const uint64_t key;
    const int64_t core;
    const int64_t width = t.colNum;
    Global x, y, scale;

    float scale_for(float largest) const {
        return block_scale(largest, y.dtype, t.dstTypeMax, t.minScale);
    }

    /// The rows of some block rows, counted through all the matrices of the batch.
    Span rows_of(Span blocks) const {
        const auto first_row = [&](int64_t block) {
            const int64_t per_matrix = t.singleBatchRowBlockLoopNum;
            return block / per_matrix * t.rowNum + block % per_matrix * t.blockSizeRow;
        };
        return Span::between(first_row(blocks.start), first_row(blocks.end()));
    }

    Span columns_of(Span blocks) const {
        return Span::between(blocks.start * t.blockSizeCol,
                             std::min(blocks.end() * t.blockSizeCol, width));
    }

    /// Quantises a tile of blocks that are one row high. `pitch` is that of `xs` and `ys`.
    void single_row_tile(Span rows, Span blocks, int64_t pitch, Local xs, Local ys,
                         Local scales) const {
        const Span columns = columns_of(blocks);
        const int64_t start = rows.start * width + columns.start;
        copy_in(xs, x + start, {rows.length, columns.length, width, pitch});
        int64_t done = 0;
        for (int64_t r = 0; r < rows.length; ++r) {
            for (const Span block : tiles({r * pitch, columns.length}, t.blockSizeCol)) {
                const float s = scale_for(largest_of(xs + block.start, block.length));
                divide(ys + block.start, xs + block.start, block.length, s);
                scales.set(done++, s);
            }
        }
        copy_out(y + start, ys, {rows.length, columns.length, width, pitch});
        const int64_t scales_per_row = ceil_div(width, t.blockSizeCol);
        copy_out(scale + rows.start * scales_per_row + blocks.start, scales,
                 {rows.length, blocks.length, scales_per_row, blocks.length});
    }

    /// Keys 0 and 10: whole rows, then the core's slot among the rows left over.
    void int8() const {
        constexpr int64_t KIB = 1024;
        const int64_t blocks = ceil_div(width, t.blockSizeCol);
        const int64_t blocks_per_pass = 32 * KIB / size_of(x.dtype) / t.blockSizeCol;

        Ub ub(t.ubSize);
        const Local xs = ub.buffer(x.dtype, 32 * KIB), ys = ub.buffer(y.dtype, 64 * KIB);
        const Local scales = ub.buffer(DType::F32, KIB);
        for (const int64_t bytes : {64 * KIB, 8 * KIB, 4 * KIB}) ub.reserve(1, bytes);
        ub.reserve(t.minScale > 0 ? 5 : 3, 32);
        const int64_t zeros = (blocks * t.blockSizeCol - width) / 16 * 32;
        if (zeros > 0) ub.reserve(1, zeros);

        const auto process = [&](Span rows, Span row_blocks) {
            for (const Span part : tiles(row_blocks, blocks_per_pass)) {
                single_row_tile(rows, part, part.length * t.blockSizeCol, xs, ys, scales);
            }
        };
        const Span own_rows{core * t.perCoreRowNum, t.perCoreRowNum};
        for (const Span rows : tiles(own_rows, std::max<int64_t>(blocks_per_pass / blocks, 1))) {
            process(rows, {0, blocks});
        }
        process({t.tailRowList[core], 1},
                Span::between(t.tailColBlockStartList[core], t.tailColBlockEndList[core]));
    }

    /// Quantises a tile block by block. Each lies densely in UB, from a 32-byte boundary on.
    void dense_tile(Span block_rows, Span block_columns, Local xs, Local ys, Local scales) const {
        for (const Span g : tiles(block_rows, 1)) {
            for (const Span j : tiles(block_columns, 1)) {
                const Span rows = rows_of(g), columns = columns_of(j);
                const Rows shape{rows.length, columns.length, width, columns.length};
                const int64_t start = rows.start * width + columns.start;
                const int64_t count = rows.length * columns.length;
                copy_in(xs, x + start, shape);
                scales.set(0, scale_for(largest_of(xs, count)));
                divide(ys, xs, count, scales.get(0));
                copy_out(y + start, ys, shape);
                copy_out(scale + g.start * t.colBlockLoopNum + j.start, scales, 1);
                xs = xs + padded(count, x.dtype);
                ys = ys + padded(count, y.dtype);
                scales = scales + 8;
            }
        }
    }

    /// Kinds 0 and 1: several blocks fit in UB.
    void whole_blocks(Span block_rows, Span block_columns) const {
        const int64_t elements = t.rowUbFactor * t.colUbFactor;
        Ub ub;
        Queue in = ub.queue(2, elements * size_of(x.dtype)), out = ub.queue(2, elements);
        Queue scale_queue = ub.queue(2, 32 * t.rowUbBlockLoopNum * t.colUbBlockLoopNum);

        for (const Span g : tiles(block_rows, t.rowUbBlockLoopNum)) {
            for (const Span j : tiles(block_columns, t.colUbBlockLoopNum)) {
                const Local xs = in.next(x.dtype), ys = out.next(y.dtype);
                const Local scales = scale_queue.next(DType::F32);
                if (key % 10 == 1) {
                    single_row_tile(g, j, padded(columns_of(j).length, y.dtype), xs, ys, scales);
                } else {
                    dense_tile(g, j, xs, ys, scales);
                }
            }
        }
    }

    /// Kind 2: a block passes through UB in slices, once for its maximum and once to be quantised.
    void sliced_blocks(Span block_rows, Span block_columns) const {
        require(t.rowUbBlockLoopNum == 1 && t.colUbBlockLoopNum == 1,
                "kind 2 takes one block at a time");
        const int64_t h = std::min(t.blockSizeRow, rows_of(block_rows).length);
        const int64_t w = std::min(t.blockSizeCol, columns_of(block_columns).length);
        const int64_t slices = ceil_div(2 * h * w * (size_of(x.dtype) + 1) + 64, t.ubSize - 256);
        const int64_t elements = ceil_div(h, slices) * w;
        Ub ub;
        Queue in = ub.queue(2, elements * size_of(x.dtype)), out = ub.queue(2, elements);
        Queue scale_queue = ub.queue(2, 32);
        ub.reserve(1, 256);

        for (const Span g : tiles(block_rows, 1)) {
            for (const Span j : tiles(block_columns, 1)) {
                const Span columns = columns_of(j);
                const int64_t n = columns.length;
                const auto read = [&](Span rows) {
                    const Local xs = in.next(x.dtype);
                    copy_in(xs, x + rows.start * width + columns.start, {rows.length, n, width, n});
                    return xs;
                };
                float largest = 0;
                for (const Span rows : tiles(rows_of(g), elements / n)) {
                    largest = std::max(largest, largest_of(read(rows), rows.length * n));
                }
                const Local s = scale_queue.next(DType::F32);
                s.set(0, scale_for(largest));
                for (const Span rows : tiles(rows_of(g), elements / n)) {
                    const Local ys = out.next(y.dtype);
                    divide(ys, read(rows), rows.length * n, s.get(0));
                    copy_out(y + rows.start * width + columns.start, ys,
                             {rows.length, n, width, n});
                }
                copy_out(scale + g.start * t.colBlockLoopNum + j.start, s, 1);
            }
        }
    }
};

}  // namespace

void dynamic_block_quant(const DynamicBlockQuantTensors& tensors, const Launch& launch) {
    Kernel(tensors, launch).run();
}
