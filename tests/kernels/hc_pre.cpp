// HcPre's kernels: keys 0 and 1000, which meet at a barrier, and key 1001, which needs none.
//
// On the NPU, a block's cube core multiplies what its two vector cores feed it. Here each vector
// core multiplies its own rows, in memory that stands for the cube core's and is not part of UB.

#include "formulas.h"
#include "hc_pre_tiling.h"
#include "kernels.h"

namespace {

Local local(std::vector<float>& values) {
    return {reinterpret_cast<uint8_t*>(values.data()), DType::F32};
}

/// For each of some rows, its products with the rows of `hc_fn` and its sum of squares.
class Cube {
public:
    Cube(int64_t rows, int64_t mix) : products(rows * mix), squares(rows), rows(rows), mix(mix) {}

    /// Adds the share of `length` columns, which start at `weights` in `hc_fn`.
    void add(Local xs, int64_t x_pitch, Global weights, int64_t weight_pitch, int64_t length) {
        std::vector<float> w(mix * length), v(length);
        copy_in(local(w), weights, {mix, length, weight_pitch, length});
        for (int64_t r = 0; r < rows; ++r) {
            for (int64_t i = 0; i < length; ++i) v[i] = xs.get(r * x_pitch + i);
            squares[r] += dot(v.data(), v.data(), length);
            for (int64_t m = 0; m < mix; ++m)
                products[r * mix + m] += dot(v.data(), &w[m * length], length);
        }
    }

    std::vector<float> products, squares;

private:
    int64_t rows, mix;
};

/// Where the first stage leaves its sums: a slice for each run of columns, and in it a row a token.
struct Partials {
    Global products, squares;
    int64_t product_pitch, product_slice, square_pitch, square_slice;
};

class Kernel {
public:
    Kernel(const HcPreTensors& tensors, const Launch& launch)
        : t(tiling_data<HcPreTilingData>(launch.tiling)),
          launch(launch),
          x{tensors.x, DType::Bf16},
          hc_fn{tensors.hc_fn, DType::F32},
          hc_scale{tensors.hc_scale, DType::F32},
          hc_base{tensors.hc_base, DType::F32},
          y{tensors.y, DType::Bf16},
          post{tensors.post, DType::F32},
          comb_frag{tensors.comb_frag, DType::F32} {
        require(launch.key == 0 || launch.key == 1000 || launch.key == 1001,
                "no kernel has this key");
    }

    void before_barrier() const {
        if (launch.key == 0) return multiply_through_workspace();
        if (launch.key == 1000) return multiply_through_ub();
        single_stage();
    }

    void after_barrier() const {
        if (launch.key != 1001) second_stage();
    }

private:
    const HcPreTilingData t;
    const Launch launch;
    const Global x, hc_fn, hc_scale, hc_base, y, post, comb_frag;
    const int64_t block = launch.core / 2;
    const int64_t h = t.hcMult, h_pitch = t.hcMultAlign, mix_pitch = padded(t.hcMix, DType::F32);

    /// This vector core's half of a block's rows, when the even core takes `even_share`.
    Span own_half(Span rows, int64_t even_share) const {
        const int64_t middle = rows.start + even_share;
        return launch.core % 2 == 0 ? Span::between(rows.start, middle)
                                    : Span::between(middle, rows.end());
    }

    Span block_columns() const {
        const int64_t start = block % t.cubeBlockDimK * t.multCoreSplitKSize;
        return Span::between(start, std::min(start + t.multCoreSplitKSize, t.k));
    }

    /// The size of one of key 0's staging tiles, of which each block has two.
    int64_t staging_tile() const { return t.mL1Size * align_up(t.cvLoopKSize, 128); }

    Partials partials() const {
        const Global start = user_workspace(launch.workspace);
        if (launch.key == 1000) {
            return {start, start + t.kBlockFactor * t.bs * t.hcMix, t.hcMix, t.bs * t.hcMix, 1,
                    t.bs};
        }
        const Global products = start + t.cubeCoreNum * 2 * staging_tile();
        const int64_t pitch = align_up(t.hcMix, 128);
        const Global squares = products + t.cubeBlockDimK * t.bs * pitch;
        return {products, squares, pitch, t.bs * pitch, 16, 16 * align_up(t.bs, 16)};
    }

    void save(Cube& cube, Span rows) const {
        const Partials p = partials();
        const int64_t slice = block % t.cubeBlockDimK;
        copy_out(p.products + slice * p.product_slice + rows.start * p.product_pitch,
                 local(cube.products), {rows.length, t.hcMix, p.product_pitch, t.hcMix});
        copy_out(p.squares + slice * p.square_slice + rows.start * p.square_pitch,
                 local(cube.squares), {rows.length, 1, p.square_pitch, 1});
    }

    /// Key 0's first stage: `x` reaches the cube core as float32, by way of the workspace.
    void multiply_through_workspace() const {
        const int64_t step = t.cvLoopKSize;
        Ub ub;
        Queue in = ub.queue(2, 2 * t.stage1MFactor * step),
              out = ub.queue(2, 4 * t.stage1MFactor * step);

        const int64_t first = block / t.cubeBlockDimK * t.multCoreSplitMSize;
        const Span block_rows = Span::between(first, std::min(first + t.multCoreSplitMSize, t.bs));
        int64_t turn = 0;
        for (const Span tile : tiles(block_rows, t.mL1Size)) {
            const Span rows = own_half(tile, ceil_div(tile.length, 2));
            Cube cube(rows.length, t.hcMix);
            for (const Span columns : tiles(block_columns(), step)) {
                const int64_t n = columns.length;
                const Global staging =
                    user_workspace(launch.workspace) + (2 * block + turn++ % 2) * staging_tile();
                for (const Span part : tiles(rows, t.stage1MFactor)) {
                    const Local xs = in.next(x.dtype), wide = out.next(DType::F32);
                    copy_in(xs, x + part.start * t.k + columns.start, {part.length, n, t.k, step});
                    for (int64_t r = 0; r < part.length; ++r) {
                        for (int64_t i = r * step; i < r * step + n; ++i) wide.set(i, xs.get(i));
                    }
                    copy_out(staging + (part.start - tile.start) * step, wide,
                             {part.length, n, step, step});
                }
                std::vector<float> l1(rows.length * n);
                copy_in(local(l1), staging + (rows.start - tile.start) * step,
                        {rows.length, n, step, n});
                cube.add(local(l1), n, hc_fn + columns.start, t.k, n);
            }
            save(cube, rows);
        }
    }

    /// The buffers through which keys 1000 and 1001 feed the cube core.
    Queue feed_queue(Ub& ub) const {
        const int64_t float_row = 4 * padded(t.kUbSize, DType::F32);
        ub.reserve(1, t.mUbSize * (float_row + 32));
        ub.reserve(1, 2 * align_up(t.mUbSize, 8) * float_row);
        return ub.queue(2, 2 * t.mUbSize * padded(t.kUbSize, x.dtype));
    }

    void feed(Cube& cube, Queue& in, Span rows, Span columns, int64_t weight_pitch) const {
        const int64_t k = h * t.d, pitch = padded(columns.length, x.dtype);
        const Local xs = in.next(x.dtype);
        copy_in(xs, x + rows.start * k + columns.start, {rows.length, columns.length, k, pitch});
        cube.add(xs, pitch, hc_fn + columns.start, weight_pitch, columns.length);
    }

    /// Key 1000's first stage.
    void multiply_through_ub() const {
        Ub ub;
        Queue in = feed_queue(ub);
        ub.reserve(2, 4 * align_up(t.mUbSize, 8));
        if (block >= t.cubeBlockDimM * t.cubeBlockDimK) return;

        require(ceil_div(t.bs, t.mL1Size) == t.cubeBlockDimM,
                "key 1000 takes one tile of rows a block");
        const int64_t first = block / t.cubeBlockDimK * t.mL1Size;
        const Span tile = Span::between(first, std::min(first + t.mL1Size, t.bs));
        const Span rows = own_half(tile, tile.length / 2);
        Cube cube(rows.length, t.hcMix);
        for (const Span step : tiles(block_columns(), t.kL1Size)) {
            for (const Span columns : tiles(step, t.kUbSize))
                feed(cube, in, rows, columns, h * t.d);
        }
        save(cube, rows);
    }

    /// `hc_scale`, and `hc_base` in its three parts.
    struct Affine {
        std::vector<float> scale;
        Local pre, post, comb;
    };

    Affine load_affine(Ub& ub) const {
        Affine affine{std::vector<float>(3), ub.buffer(DType::F32, 4 * h_pitch),
                      ub.buffer(DType::F32, 4 * h_pitch), ub.buffer(DType::F32, 4 * h * h_pitch)};
        copy_in(local(affine.scale), hc_scale, 3);
        copy_in(affine.pre, hc_base, h);
        copy_in(affine.post, hc_base + h, h);
        copy_in(affine.comb, hc_base + 2 * h, h * h);
        return affine;
    }

    struct OutputBuffers {
        Queue x, y, post, comb;
        /// A row of `mix_pitch` for each token: its normalised products.
        Local mixes;
    };

    OutputBuffers output_buffers(Ub& ub, int64_t rows) const {
        const int64_t run = 2 * padded(t.dFactor, x.dtype);
        const bool padded_rows = launch.key == 0;
        return {ub.queue(2, rows * h * run), ub.queue(2, rows * run),
                ub.queue(2, 4 * rows * h_pitch),
                ub.queue(2, 4 * rows * h * (padded_rows ? h_pitch : h)),
                ub.buffer(DType::F32, 4 * rows * (padded_rows ? h * h_pitch : mix_pitch))};
    }

    float inverse_rms(float squares) const {
        return 1 / std::sqrt(squares / float(h * t.d) + t.normEps);
    }

    /// Turns the mixes of `rows` into all three outputs.
    void write_outputs(Span rows, OutputBuffers& buffers, const Affine& affine) const {
        const Local posts = buffers.post.next(DType::F32), combs = buffers.comb.next(DType::F32);
        for (int64_t r = 0; r < rows.length; ++r) {
            const Local z = buffers.mixes + r * mix_pitch;
            for (int64_t i = 0; i < h; ++i) {
                z.set(i, sigmoid(affine.scale[0] * z.get(i) + affine.pre.get(i)) + t.hcEps);
                posts.set(r * h_pitch + i,
                          2 * sigmoid(affine.scale[1] * z.get(h + i) + affine.post.get(i)));
            }
            const Local g = combs + r * h * h;
            for (int64_t i = 0; i < h * h; ++i)
                g.set(i, affine.scale[2] * z.get(2 * h + i) + affine.comb.get(i));
            sinkhorn(reinterpret_cast<float*>(g.address), h, t.iterTimes, t.hcEps);
        }
        copy_out(post + rows.start * h, posts, {rows.length, h, h, h_pitch});
        copy_out(comb_frag + rows.start * h * h, combs, rows.length * h * h);

        for (const Span run : counted_tiles(0, t.dLoop, t.dFactor, t.tailDFactor)) {
            const int64_t pitch = padded(run.length, x.dtype);
            const Local xs = buffers.x.next(x.dtype), ys = buffers.y.next(y.dtype);
            copy_in(xs, x + rows.start * h * t.d + run.start,
                    {rows.length * h, run.length, t.d, pitch});
            for (int64_t r = 0; r < rows.length; ++r) {
                const Local pre = buffers.mixes + r * mix_pitch;
                for (int64_t j = 0; j < run.length; ++j) {
                    float sum = 0;
                    for (int64_t i = 0; i < h; ++i)
                        sum += pre.get(i) * xs.get((r * h + i) * pitch + j);
                    ys.set(r * pitch + j, sum);
                }
            }
            copy_out(y + rows.start * t.d + run.start, ys, {rows.length, run.length, t.d, pitch});
        }
    }

    /// Key 0's buffers for intermediate results.
    void reserve_intermediates(Ub& ub) const {
        const int64_t r = t.stage2RowFactor, run = padded(t.dFactor, x.dtype);
        ub.reserve(2, 8 * t.cubeBlockDimK * r * h_pitch);
        // CANN's kernel sets up the queue of squares twice.
        ub.reserve(2, 64 * t.cubeBlockDimK * r);
        for (const int64_t bytes :
             {4 * r * h * run, 4 * r * run, 32 * align_up(r, 8), 32 * r * h_pitch, 4 * r * h_pitch,
              4 * r * h_pitch, 8 * r * h_pitch, 4 * align_up(r, 8), int64_t{512}}) {
            ub.reserve(1, bytes);
        }
    }

    /// The second stage of keys 0 and 1000, which adds up the slices.
    void second_stage() const {
        const int64_t r = t.stage2RowFactor, slices = t.cubeBlockDimK;
        const bool key0 = launch.key == 0;
        Ub ub;
        const Affine affine = load_affine(ub);
        OutputBuffers buffers = output_buffers(ub, r);
        Queue sums = ub.queue(2, key0 ? 4 * slices * r * h * h_pitch
                                      : 4 * t.kBlockFactor * (r * mix_pitch + align_up(r, 8)));
        Queue square_sums = key0 ? ub.queue(2, 64 * slices * r) : Queue();
        if (key0) reserve_intermediates(ub);
        if (launch.core >= t.secondUsedCoreNum) return;

        const Partials p = partials();
        const bool last = launch.core == t.secondUsedCoreNum - 1;
        const int64_t passes = last ? t.rowLoopOfTailBlock : t.rowLoopOfFormerBlock;
        const int64_t last_pass = last ? t.tailRowFactorOfTailBlock : t.tailRowFactorOfFormerBlock;
        for (const Span rows :
             counted_tiles(launch.core * t.rowOfFormerBlock, passes, r, last_pass)) {
            const Local products = sums.next(DType::F32);
            const Local squares =
                key0 ? square_sums.next(DType::F32) : products + slices * r * mix_pitch;
            for (int64_t s = 0; s < slices; ++s) {
                copy_in(products + s * r * mix_pitch,
                        p.products + s * p.product_slice + rows.start * p.product_pitch,
                        {rows.length, t.hcMix, p.product_pitch, mix_pitch});
                copy_in(squares + s * r,
                        p.squares + s * p.square_slice + rows.start * p.square_pitch,
                        {rows.length, 1, p.square_pitch, 1});
            }
            const auto total = [&](Local first, int64_t slice_pitch) {
                float sum = 0;
                for (int64_t s = 0; s < slices; ++s) sum += first.get(s * slice_pitch);
                return sum;
            };
            for (int64_t row = 0; row < rows.length; ++row) {
                const float norm = inverse_rms(total(squares + row, r));
                for (int64_t m = row * mix_pitch; m < row * mix_pitch + t.hcMix; ++m) {
                    buffers.mixes.set(m, total(products + m, r * mix_pitch) * norm);
                }
            }
            write_outputs(rows, buffers, affine);
        }
    }

    /// Key 1001: a block takes tiles of whole rows, and one pool serves both halves of the work.
    void single_stage() const {
        const int64_t half_tile = ceil_div(t.mL1Size, 2);
        Ub ub(t.bufferPool0Size);
        const Local products = ub.buffer(DType::F32, 4 * half_tile * mix_pitch);
        const Local norms = ub.buffer(DType::F32, 4 * align_up(half_tile, 8));
        const Affine affine = load_affine(ub);
        ub.reserve(1, t.bufferPool1Size);
        if (block >= t.cubeBlockDimM) return;

        const int64_t count = ceil_div(t.bs, t.mL1Size);
        const int64_t each = count / t.cubeBlockDimM, longer = count % t.cubeBlockDimM;
        const int64_t first = (block * each + std::min(block, longer)) * t.mL1Size;
        const int64_t end = first + (block < longer ? each + 1 : each) * t.mL1Size;
        for (const Span tile : tiles(Span::between(first, std::min(end, t.bs)), t.mL1Size)) {
            const Span rows = own_half(tile, ceil_div(tile.length, 2));
            multiply_whole_rows(rows, products, norms);

            Ub pool(t.bufferPool1Size);
            OutputBuffers buffers = output_buffers(pool, t.rowInnerFactor);
            for (const Span pass : tiles({0, rows.length}, t.rowInnerFactor)) {
                for (int64_t r = 0; r < pass.length; ++r) {
                    const Local row = products + (pass.start + r) * mix_pitch;
                    for (int64_t m = 0; m < t.hcMix; ++m) {
                        buffers.mixes.set(r * mix_pitch + m,
                                          row.get(m) * norms.get(pass.start + r));
                    }
                }
                write_outputs({rows.start + pass.start, pass.length}, buffers, affine);
            }
        }
    }

    /// Takes `multCoreSplitKSize` for the length of a row, and never makes a short read.
    void multiply_whole_rows(Span rows, Local products, Local norms) const {
        Ub pool(t.bufferPool1Size);
        Queue in = feed_queue(pool);
        Cube cube(rows.length, t.hcMix);
        for (const Span step : tiles({0, t.multCoreSplitKSize}, t.kL1Size)) {
            for (const Span columns :
                 counted_tiles(step.start, t.kL1Size / t.kUbSize, t.kUbSize, t.kUbSize)) {
                feed(cube, in, rows, columns, t.multCoreSplitKSize);
            }
        }
        for (int64_t r = 0; r < rows.length; ++r) {
            norms.set(r, inverse_rms(cube.squares[r]));
            for (int64_t m = 0; m < t.hcMix; ++m)
                products.set(r * mix_pitch + m, cube.products[r * t.hcMix + m]);
        }
    }
};

}  // namespace

void hc_pre_before_barrier(const HcPreTensors& tensors, const Launch& launch) {
    Kernel(tensors, launch).before_barrier();
}

void hc_pre_after_barrier(const HcPreTensors& tensors, const Launch& launch) {
    Kernel(tensors, launch).after_barrier();
}
