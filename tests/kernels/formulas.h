// Arithmetic on one element, which no tiling affects. The kernels share it with their
// references, so that a difference between the two can only come from how the work was split.
#pragma once

#include <cmath>

#include "numbers.h"

inline float gelu(float x, bool tanh_form) {
    const float s = tanh_form ? std::tanh(0.7978845608f * (x + 0.044715f * x * x * x))
                              : std::erf(x * 0.7071067812f);
    return x * (1 + s) / 2;
}

/// The magnitude to which quantisation maps the largest of a row.
inline float quant_max(DType y) {
    return y == DType::I8 ? 127 : y == DType::F8E4M3 ? 448 : y == DType::F8E5M2 ? 57344 : 32768;
}
