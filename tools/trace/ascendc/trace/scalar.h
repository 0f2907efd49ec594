// Scalar functions and type traits.
#pragma once

#include "tensor.h"

namespace AscendC {

namespace Std {
using std::bool_constant, std::false_type, std::true_type, std::is_same, std::is_same_v;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t,
    std::integral_constant;
using std::declval, std::forward, std::index_sequence, std::make_index_sequence, std::move;
using std::get, std::make_tuple, std::tie, std::tuple, std::tuple_element, std::tuple_size,
    std::tuple_size_v;
using std::is_base_of, std::is_base_of_v, std::is_convertible, std::is_convertible_v;
using std::is_floating_point, std::is_floating_point_v, std::is_integral, std::is_integral_v;
using std::remove_const, std::remove_cv_t, std::remove_cvref_t, std::remove_reference_t;

template <class T, class U>
using IsSame = std::is_same<T, U>;
template <class...>
constexpr bool always_false_v = false;
template <class T, class U>
constexpr T min(T left, U right) {
    return right < left ? right : left;
}
template <class T, class U>
constexpr T max(T left, U right) {
    return left < right ? right : left;
}
}  // namespace Std

template <class T, class U>
struct IsSameType : std::is_same<T, U> {};
template <bool condition, class T, class U>
struct Conditional : std::conditional<condition, T, U> {};
template <class T, class... Allowed>
constexpr bool SupportType() {
    return (std::is_same_v<T, Allowed> || ...);
}
template <class T, int... allowed>
constexpr bool SupportBytes() {
    return ((sizeof(T) == allowed) || ...);
}

template <class T>
struct NumericLimits {
#define TILING_TRACE_LIMIT(name, standard)                                                         \
    static constexpr T name() {                                                                    \
        return static_cast<T>(std::numeric_limits<                                                 \
                              std::conditional_t<std::is_arithmetic_v<T>, T, float>>::standard()); \
    }                                                                                              \
    static void name(tt::Local to, uint32_t count) {                                               \
        tt::use_local(to.place, to.bytes(count), tt::Use::write);                                  \
    }
    TILING_TRACE_LIMIT(Max, max)
    TILING_TRACE_LIMIT(Min, min)
    TILING_TRACE_LIMIT(Lowest, lowest)
    TILING_TRACE_LIMIT(Infinity, infinity)
    TILING_TRACE_LIMIT(QuietNaN, quiet_NaN)
    TILING_TRACE_LIMIT(DeNormMin, denorm_min)
    static constexpr T NegativeInfinity() { return -Infinity(); }
};

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetVecLen() { return tt::vector_bytes; }

constexpr uint32_t Ceil(uint32_t count, uint32_t unit) { return (count + unit - 1) / unit; }
constexpr uint32_t DivCeil(uint32_t count, uint32_t unit) { return Ceil(count, unit); }
constexpr uint32_t AlignUp(uint32_t count, uint32_t unit) { return Ceil(count, unit) * unit; }
constexpr int32_t CeilDivision(int32_t count, int32_t unit) {
    return unit == 0 ? 0 : (count + unit - 1) / unit;
}
constexpr uint32_t ConstCeil(uint32_t count, uint32_t unit) { return Ceil(count, unit); }

template <class T>
constexpr float ToFloat(const T& value) {
    return static_cast<float>(value);
}
constexpr bfloat16_t ToBfloat16(float value) { return value; }
template <class From, class To, RoundMode mode>
To ScalarCast(From given) {
    if constexpr (std::is_integral_v<To>) {
        const float value = given;
        return static_cast<To>(mode == RoundMode::CAST_FLOOR   ? __builtin_floorf(value)
                               : mode == RoundMode::CAST_CEIL  ? __builtin_ceilf(value)
                               : mode == RoundMode::CAST_ROUND ? __builtin_roundf(value)
                                                               : __builtin_rintf(value));
    } else {
        return static_cast<To>(given);
    }
}
template <class From, class To>
To GetScalarBitcodeValue(From value) {
    To bits{};
    __builtin_memcpy(&bits, &value, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
    return bits;
}

constexpr int64_t ScalarCountLeadingZero(uint64_t bits) {
    return bits == 0 ? 64 : __builtin_clzll(bits);
}
constexpr int64_t CountLeadingZero(uint64_t bits) { return ScalarCountLeadingZero(bits); }
template <int bit>
constexpr int64_t ScalarGetCountOfValue(uint64_t bits) {
    return __builtin_popcountll(bit ? bits : ~bits);
}
template <int bit>
constexpr int64_t GetBitCount(uint64_t bits) {
    return ScalarGetCountOfValue<bit>(bits);
}
template <int bit>
constexpr int64_t ScalarGetSFFValue(uint64_t bits) {
    return __builtin_ffsll(static_cast<int64_t>(bit ? bits : ~bits)) - 1;
}
template <int bit>
constexpr int64_t GetSFFValue(uint64_t bits) {
    return ScalarGetSFFValue<bit>(bits);
}

}  // namespace AscendC
