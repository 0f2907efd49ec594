// Element types.
#pragma once

#include "language.h"

namespace tiling_trace {

/// A float of 16 bits, which is computed as a `float`. It is rounded towards zero.
template <int exponent_bits>
struct Float16 {
    uint16_t bits;

    Float16() = default;
    template <class T>
    requires std::is_arithmetic_v<T>
    constexpr Float16(T value) : bits(narrow(static_cast<float>(value))) {}
    template <int other>
    constexpr Float16(Float16<other> value) : bits(narrow(value)) {}

    constexpr operator float() const {
        const uint32_t sign = static_cast<uint32_t>(bits >> 15) << 31, size = bits & 0x7fffU;
        const uint32_t wide = size >= infinity        ? 0x7f800000U | size << dropped
                              : size >> fraction == 0 ? 0
                                                      : (size << dropped) + rebias;
        return __builtin_bit_cast(float, sign | wide);
    }
    constexpr Float16 operator-() const { return -static_cast<float>(*this); }
    constexpr Float16& operator+=(float other) { return *this = *this + other; }
    constexpr Float16& operator-=(float other) { return *this = *this - other; }
    constexpr Float16& operator*=(float other) { return *this = *this * other; }
    constexpr Float16& operator/=(float other) { return *this = *this / other; }

private:
    static constexpr uint32_t fraction = 15 - exponent_bits, dropped = 23 - fraction;
    static constexpr uint32_t infinity = ((1U << exponent_bits) - 1) << fraction;
    static constexpr uint32_t rebias = (128U - (1U << (exponent_bits - 1))) << 23;

    static constexpr uint16_t narrow(float value) {
        const uint32_t wide = __builtin_bit_cast(uint32_t, value), size = wide & 0x7fffffffU;
        const uint32_t cut = size < rebias ? 0 : (size - rebias) >> dropped;
        return static_cast<uint16_t>(wide >> 31 << 15 | (cut < infinity ? cut : infinity));
    }
};

/// A type that only vector instructions compute with. Those below a byte are stored packed.
template <int code, int width>
struct Opaque {
    uint8_t bits;

    Opaque() = default;
    template <class T>
    requires std::is_convertible_v<T, float>
    constexpr Opaque(T) : bits(0) {}
    constexpr operator float() const { return 0; }
};

template <class T>
constexpr int64_t bits_of = 8 * sizeof(T);
template <int code, int width>
constexpr int64_t bits_of<Opaque<code, width>> = width;

template <class T>
constexpr int64_t bytes_of(int64_t elements) {
    return static_cast<int64_t>(static_cast<__int128>(elements) * bits_of<T> / 8);
}

}  // namespace tiling_trace

using half = tiling_trace::Float16<5>;
using float16_t = half;
using float32_t = float;
using bfloat16_t = tiling_trace::Float16<8>;
using hifloat8_t = tiling_trace::Opaque<34, 8>;
using fp8_e5m2_t = tiling_trace::Opaque<35, 8>;
using fp8_e4m3fn_t = tiling_trace::Opaque<36, 8>;
using fp8_e8m0_t = tiling_trace::Opaque<37, 8>;
using fp4x2_e2m1_t = tiling_trace::Opaque<40, 4>;
using fp4x2_e1m2_t = tiling_trace::Opaque<41, 4>;
using int4x2_t = tiling_trace::Opaque<-29, 4>;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;

namespace AscendC {

using int4b_t = tiling_trace::Opaque<29, 4>;
using uint1b_t = tiling_trace::Opaque<30, 1>;
using int2b_t = tiling_trace::Opaque<31, 2>;
using ::fp4x2_e1m2_t, ::fp4x2_e2m1_t, ::fp8_e4m3fn_t, ::fp8_e5m2_t, ::fp8_e8m0_t;

template <class T>
struct Complex {
    using EleType = T;
    T real, imag;

    Complex() = default;
    constexpr Complex(T real, T imag) : real(real), imag(imag) {}
    template <class U>
    requires std::is_convertible_v<U, T>
    constexpr Complex(U real) : real(real), imag(0) {}
    bool operator==(const Complex&) const = default;
};

}  // namespace AscendC

#if __NPU_ARCH__ != 2201
using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;
#endif
using AscendC::int4b_t;
