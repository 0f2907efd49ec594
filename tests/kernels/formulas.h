// Arithmetic on one element or one token, which no tiling affects. The kernels share it with their
// references, so that a difference between the two can only come from how the work was split.
#pragma once

#include <algorithm>
#include <cmath>

#include "numbers.h"

inline float gelu(float x, bool tanh_form) {
    const float s = tanh_form ? std::tanh(0.7978845608f * (x + 0.044715f * x * x * x))
                              : std::erf(x * 0.7071067812f);
    return x * (1 + s) / 2;
}

/// The magnitude to which quantisation maps the largest of a row or block.
inline float quant_max(DType y) {
    return y == DType::I8 ? 127 : y == DType::F8E4M3 ? 448 : y == DType::F8E5M2 ? 57344 : 32768;
}

inline float block_scale(float largest, DType y, float dst_type_max, float min_scale) {
    const float scale =
        largest / (y == DType::HiF8 && dst_type_max != 0 ? dst_type_max : quant_max(y));
    return min_scale > 0 ? std::min(scale, 1 / min_scale) : scale;
}

inline float dot(const float* a, const float* b, int64_t length) {
    float sum = 0;
    for (int64_t i = 0; i < length; ++i) sum += a[i] * b[i];
    return sum;
}

inline float sigmoid(float x) { return 1 / (1 + std::exp(-x)); }

/// Turns the `h` × `h` logits in `g` into a matrix whose rows and columns sum to about one.
inline void sinkhorn(float* g, int64_t h, int64_t iterations, float eps) {
    const auto normalise = [&](int64_t line_step, int64_t item_step, float floor) {
        for (int64_t line = 0; line < h; ++line) {
            float sum = floor;
            for (int64_t i = 0; i < h; ++i) sum += g[line * line_step + i * item_step];
            for (int64_t i = 0; i < h; ++i) g[line * line_step + i * item_step] /= sum;
        }
    };
    for (float* row = g; row < g + h * h; row += h) {
        const float largest = *std::max_element(row, row + h);
        for (int64_t i = 0; i < h; ++i) row[i] = std::exp(row[i] - largest);
    }
    normalise(h, 1, 0);
    for (int64_t i = 0; i < h * h; ++i) g[i] += eps;
    normalise(1, h, eps);
    for (int64_t i = 1; i < iterations; ++i) {
        normalise(h, 1, eps);
        normalise(1, h, eps);
    }
}
