// GeluQuant's five templates. The classic and regbase kernels walk a plan alike, and differ in
// their buffers: regbase doubles each queue.

#include "formulas.h"
#include "gelu_quant_tiling.h"
#include "kernels.h"

namespace {

enum Operand : uint32_t { Absent, OneValue, PerColumn };

DType output_dtype(uint32_t dst_type) {
    switch (dst_type) {
        case 2: return DType::I8;
        case 34: return DType::HiF8;
        case 35: return DType::F8E5M2;
        default: require(dst_type == 36, "no kernel has this dstType"); return DType::F8E4M3;
    }
}

class Kernel {
public:
    Kernel(const GeluQuantTensors& tensors, const Launch& launch, bool regbase)
        : t(tiling_data<GeluQuantTilingData>(launch.tiling)), launch(launch), regbase(regbase) {
        const uint64_t digit = launch.key % 10;
        require(launch.key / 50 == 20 && digit >= 1 && digit <= 5, "no kernel has this key");
        x = {tensors.x, digit <= 2 ? DType::F16 : digit == 3 ? DType::F32 : DType::Bf16};
        scale = {tensors.input_scale, digit == 1 || digit == 4 ? x.dtype : DType::F32};
        offset = {tensors.input_offset, scale.dtype};
        y = {tensors.y, regbase ? output_dtype(t.dstType) : DType::I8};
        out_scale = {tensors.out_scale, DType::F32};
    }

    void run() {
        if (launch.core >= t.usedCoreNum) return;
        const bool last = launch.core + 1 == t.usedCoreNum;
        const Span units{launch.core * t.normalCoreProcessNum,
                         last ? t.tailCoreProcessNum : t.normalCoreProcessNum};
        switch (launch.key / 10 % 10) {
            case 0: return static_elements(units);
            case 1: return static_rows(units);
            case 2: return static_tiles(units);
            case 3: return dynamic_short_rows(units);
            default: return dynamic_long_rows(units);
        }
    }

private:
    const GeluQuantTilingData t;
    const Launch launch;
    const bool regbase;
    const int depth = regbase ? 2 : 1;
    const int64_t width = t.endAxisLen;
    const int64_t capacity = t.coexistentNodeElementNum;
    const int64_t node = 4 * capacity;
    Global x, scale, offset, y, out_scale;

    float activate(float value) const { return gelu(value, t.approximate != 0); }

    /// Fills `to` with an optional operand's value for each of `columns`.
    static void load_operand(Local to, Global from, uint32_t kind, float absent, Span columns,
                             Queue& in) {
        const Local raw = in.next(from.dtype);
        if (kind == OneValue) copy_in(raw, from, 1);
        if (kind == PerColumn) copy_in(raw, from + columns.start, columns.length);
        for (int64_t i = 0; i < columns.length; ++i) {
            to.set(i, kind == Absent ? absent : raw.get(kind == PerColumn ? i : 0));
        }
    }

    /// Template 0: a unit is an element, and one scale serves them all.
    void static_elements(Span elements) {
        Ub ub;
        Queue in = ub.queue(depth, node), out = ub.queue(depth, capacity);
        const Local operands = ub.buffer(DType::F32, node);
        ub.reserve(regbase ? 2 : 1, node);
        if (!regbase) ub.reserve(1, 32);

        load_operand(operands, scale, t.inputScaleType, 1, {0, 1}, in);
        load_operand(operands + 1, offset, t.inputOffsetType, 0, {0, 1}, in);
        for (const Span run : tiles(elements, capacity)) {
            const Local xs = in.next(x.dtype), ys = out.next(y.dtype);
            copy_in(xs, x + run.start, run.length);
            for (int64_t i = 0; i < run.length; ++i) {
                ys.set(i, activate(xs.get(i)) * operands.get(0) + operands.get(1));
            }
            copy_out(y + run.start, ys, run.length);
        }
    }

    /// What templates 1 and 2 share: a scale for each column, applied to a tile at a time.
    class PerColumnQuantiser {
    public:
        explicit PerColumnQuantiser(const Kernel& k) : k(k) {
            ub.reserve(k.regbase ? 2 : 1, k.node);
        }

        void select(Span new_columns) {
            columns = new_columns;
            scales = scale_queue.next(DType::F32);
            offsets = offset_queue.next(DType::F32);
            load_operand(scales, k.scale, k.t.inputScaleType, 1, columns, in);
            load_operand(offsets, k.offset, k.t.inputOffsetType, 0, columns, in);
        }

        void quantise(Span rows) {
            const int64_t n = columns.length, start = rows.start * k.width + columns.start;
            const int64_t x_pitch = padded(n, k.x.dtype), y_pitch = padded(n, k.y.dtype);
            const Local xs = in.next(k.x.dtype), ys = out.next(k.y.dtype);
            copy_in(xs, k.x + start, {rows.length, n, k.width, x_pitch});
            for (int64_t r = 0; r < rows.length; ++r) {
                const Local row = activated + r * padded(n, DType::F32);
                for (int64_t i = 0; i < n; ++i) {
                    row.set(i, k.activate(xs.get(r * x_pitch + i)));
                    ys.set(r * y_pitch + i, row.get(i) * scales.get(i) + offsets.get(i));
                }
            }
            copy_out(k.y + start, ys, {rows.length, n, k.width, y_pitch});
        }

    private:
        const Kernel& k;
        Ub ub;
        Queue in = ub.queue(k.depth, k.node), out = ub.queue(k.depth, k.node);
        Queue scale_queue = ub.queue(k.depth, k.node), offset_queue = ub.queue(k.depth, k.node);
        const Local activated = ub.buffer(DType::F32, k.node);
        Span columns{};
        Local scales{}, offsets{};
    };

    /// Template 1: a unit is a row.
    void static_rows(Span rows) {
        PerColumnQuantiser quantiser(*this);
        for (const Span columns : tiles({0, width}, capacity)) {
            quantiser.select(columns);
            for (const Span row : tiles(rows, 1)) quantiser.quantise(row);
        }
    }

    /// Template 2: a unit is a tile that passes through UB at once.
    void static_tiles(Span units) {
        PerColumnQuantiser quantiser(*this);
        for (int64_t unit = units.start; unit < units.end(); ++unit) {
            const int64_t a = unit / t.colOuter, b = unit % t.colOuter;
            quantiser.select({b * t.colInner, b == t.colOuter - 1 ? t.colTail : t.colInner});
            quantiser.quantise({a * t.rowInner, a == t.rowOuter - 1 ? t.rowTail : t.rowInner});
        }
    }

    /// Writes `gelu(x) · scale` to `to`, and returns the largest magnitude.
    float scale_row(Local to, Local xs, Local scales, int64_t length) const {
        float largest = 0;
        for (int64_t i = 0; i < length; ++i) {
            to.set(i, activate(xs.get(i)) * scales.get(i));
            largest = std::max(largest, std::fabs(to.get(i)));
        }
        return largest;
    }

    /// Template 3: a unit is a row, and several fit in UB.
    void dynamic_short_rows(Span units) {
        Ub ub;
        Queue in = ub.queue(depth, node), out = ub.queue(depth, node);
        Queue scales_out = ub.queue(depth, regbase ? node : 4096);
        const Local scales = ub.buffer(DType::F32, node), scaled = ub.buffer(DType::F32, node);
        ub.reserve(2, node);

        const int64_t x_pitch = padded(width, x.dtype), y_pitch = padded(width, y.dtype);
        const int64_t pitch = regbase ? x_pitch : padded(width, DType::F32);
        const int64_t scale_pitch = regbase ? 8 : 1;
        load_operand(scales, scale, t.inputScaleType, 1, {0, width}, in);
        for (const Span rows : tiles(units, capacity / pitch)) {
            const Local xs = in.next(x.dtype), ys = out.next(y.dtype);
            const Local row_scales = scales_out.next(DType::F32);
            copy_in(xs, x + rows.start * width, {rows.length, width, width, x_pitch});
            for (int64_t r = 0; r < rows.length; ++r) {
                const Local row = scaled + r * pitch;
                const float s =
                    scale_row(row, xs + r * x_pitch, scales, width) / quant_max(y.dtype);
                row_scales.set(r * scale_pitch, s);
                for (int64_t i = 0; i < width; ++i) ys.set(r * y_pitch + i, row.get(i) / s);
            }
            copy_out(y + rows.start * width, ys, {rows.length, width, width, y_pitch});
            copy_out(out_scale + rows.start, row_scales, {rows.length, 1, 1, scale_pitch});
        }
    }

    /// Template 4: a unit is a row that waits in the workspace until its maximum is known.
    void dynamic_long_rows(Span rows) {
        Ub ub;
        Queue in = ub.queue(depth, node), parking = ub.queue(depth, node);
        Queue scale_queue = ub.queue(depth, node), scales_out = ub.queue(depth, 32);
        Queue out = regbase ? parking : ub.queue(1, capacity);
        ub.reserve(regbase ? 4 : 3, node);
        if (regbase) ub.reserve(1, 256);

        const Global parked = user_workspace(launch.workspace) + launch.core * width;
        for (int64_t row = rows.start; row < rows.end(); ++row) {
            float largest = 0;
            for (const Span columns : tiles({0, width}, capacity)) {
                const Local scales = scale_queue.next(DType::F32),
                            scaled = parking.next(DType::F32);
                load_operand(scales, scale, t.inputScaleType, 1, columns, in);
                const Local xs = in.next(x.dtype);
                copy_in(xs, x + row * width + columns.start, columns.length);
                largest = std::max(largest, scale_row(scaled, xs, scales, columns.length));
                copy_out(parked + columns.start, scaled, columns.length);
            }
            const Local s = scales_out.next(DType::F32);
            s.set(0, largest / quant_max(y.dtype));
            copy_out(out_scale + row, s, 1);
            for (const Span columns : tiles({0, width}, capacity)) {
                const Local scaled = in.next(DType::F32), ys = out.next(y.dtype);
                copy_in(scaled, parked + columns.start, columns.length);
                for (int64_t i = 0; i < columns.length; ++i) ys.set(i, scaled.get(i) / s.get(0));
                copy_out(y + row * width + columns.start, ys, columns.length);
            }
        }
    }
};

}  // namespace

void gelu_quant_classic(const GeluQuantTensors& tensors, const Launch& launch) {
    Kernel(tensors, launch, false).run();
}

void gelu_quant_regbase(const GeluQuantTensors& tensors, const Launch& launch) {
    Kernel(tensors, launch, true).run();
}
