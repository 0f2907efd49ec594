// Element types, and their conversions from and to float32.
#pragma once

#include <cstdint>

enum class DType { F32, F16, Bf16, I32, I8, U8, Bool, F8E5M2, F8E4M3, HiF8 };

constexpr int64_t size_of(DType dtype) {
    switch (dtype) {
        case DType::F32:
        case DType::I32: return 4;
        case DType::F16:
        case DType::Bf16: return 2;
        default: return 1;
    }
}

/// Reads a float32, float16 or bfloat16.
float load(DType dtype, const uint8_t* from);

/// Writes the nearest value of `dtype`. The one-byte types saturate, and turn NaN into zero.
void store(DType dtype, uint8_t* to, float value);
