// The high-level library. It works within UB, and its scratch memory is not traced.
#pragma once

#include "extents.h"
#include "library_params.h"

namespace tiling_trace {

/// A function of each element, with a count as its last argument or without one.
template <class... Others>
void use_elementwise(const char* name, Local to, const Others&... others) {
    using Last =
        typename decltype((std::type_identity<void>(), ..., std::type_identity<Others>()))::type;
    use_somehow(name, to, others...);
    if constexpr (std::is_integral_v<Last> && sizeof...(Others) > 1) {
        const auto first = [](const auto& source, const auto&...) { return Source(source); };
        use_elements(static_cast<uint32_t>((others, ...)), to, {first(others...)});
    }
}

}  // namespace tiling_trace

namespace AscendC {

#define TILING_TRACE_MATH(name)                                                                \
    TILING_TRACE_ADDRESSABLE(name)                                                             \
    TILING_TRACE_ANY_ORDER(void name(tt::Local to, const auto& first, const auto&... others) { \
        tt::use_elementwise(#name, to, first, others...);                                      \
    })

// clang-format off
TILING_TRACE_MATH(Sin) TILING_TRACE_MATH(Cos) TILING_TRACE_MATH(Tan) TILING_TRACE_MATH(Asin)
TILING_TRACE_MATH(Acos) TILING_TRACE_MATH(Atan) TILING_TRACE_MATH(Sinh) TILING_TRACE_MATH(Cosh)
TILING_TRACE_MATH(Tanh) TILING_TRACE_MATH(Asinh) TILING_TRACE_MATH(Acosh) TILING_TRACE_MATH(Atanh)
TILING_TRACE_MATH(Erf) TILING_TRACE_MATH(Erfc) TILING_TRACE_MATH(Log) TILING_TRACE_MATH(Log2)
TILING_TRACE_MATH(Log10) TILING_TRACE_MATH(Power) TILING_TRACE_MATH(Fmod) TILING_TRACE_MATH(Fma)
TILING_TRACE_MATH(Floor) TILING_TRACE_MATH(Ceil) TILING_TRACE_MATH(Round) TILING_TRACE_MATH(Rint)
TILING_TRACE_MATH(Trunc) TILING_TRACE_MATH(Frac) TILING_TRACE_MATH(Sign) TILING_TRACE_MATH(Xor)
TILING_TRACE_MATH(Lgamma) TILING_TRACE_MATH(Digamma) TILING_TRACE_MATH(Hypot)
TILING_TRACE_MATH(Clamp) TILING_TRACE_MATH(ClampMax) TILING_TRACE_MATH(ClampMin)
TILING_TRACE_MATH(IsFinite) TILING_TRACE_MATH(IsInf) TILING_TRACE_MATH(IsNan) TILING_TRACE_MATH(Where)
TILING_TRACE_MATH(BitwiseAnd) TILING_TRACE_MATH(BitwiseOr) TILING_TRACE_MATH(BitwiseXor)
TILING_TRACE_MATH(BitwiseNot) TILING_TRACE_MATH(LogicalAnd) TILING_TRACE_MATH(LogicalOr)
TILING_TRACE_MATH(LogicalXor) TILING_TRACE_MATH(LogicalNot)
TILING_TRACE_MATH(Sigmoid) TILING_TRACE_MATH(Silu) TILING_TRACE_MATH(Gelu) TILING_TRACE_MATH(FasterGelu)
TILING_TRACE_MATH(FasterGeluV2) TILING_TRACE_MATH(Arange) TILING_TRACE_MATH(ArithProgression)

TILING_TRACE_IN_UB(Swish) TILING_TRACE_IN_UB(SwiGLU) TILING_TRACE_IN_UB(GeGLU) TILING_TRACE_IN_UB(ReGlu)
TILING_TRACE_IN_UB(Broadcast) TILING_TRACE_IN_UB(BroadCast) TILING_TRACE_IN_UB(Pad) TILING_TRACE_IN_UB(UnPad)
TILING_TRACE_IN_UB(ReduceProd) TILING_TRACE_IN_UB(ReduceMean) TILING_TRACE_IN_UB(ReduceAll)
TILING_TRACE_IN_UB(ReduceAny) TILING_TRACE_IN_UB(CumSum) TILING_TRACE_IN_UB(TopK)
TILING_TRACE_IN_UB(LayerNorm) TILING_TRACE_IN_UB(Normalize) TILING_TRACE_IN_UB(RmsNorm)
TILING_TRACE_IN_UB(DeepNorm) TILING_TRACE_IN_UB(GroupNorm) TILING_TRACE_IN_UB(BatchNorm)
TILING_TRACE_IN_UB(WelfordUpdate) TILING_TRACE_IN_UB(WelfordFinalize) TILING_TRACE_IN_UB(DropOut)
TILING_TRACE_IN_UB(AscendQuant) TILING_TRACE_IN_UB(AscendDequant) TILING_TRACE_IN_UB(AscendAntiQuant)
TILING_TRACE_IN_UB(SoftMax) TILING_TRACE_IN_UB(SimpleSoftMax) TILING_TRACE_IN_UB(LogSoftMax)
TILING_TRACE_IN_UB(SoftmaxGrad) TILING_TRACE_IN_UB(SoftmaxFlashV2) TILING_TRACE_IN_UB(SelectWithBytesMask)
TILING_TRACE_IN_UB(Quantize) TILING_TRACE_IN_UB(Dequantize) TILING_TRACE_IN_UB(AntiQuantize)
TILING_TRACE_IGNORED(GetBroadcastTilingInfo)
// clang-format on

// These share their names with instructions, and take scratch memory or a shape.
#define TILING_TRACE_REDUCES_AXES(name)                                    \
    template <class, class Pattern, auto...>                               \
    void name(tt::Local to, tt::Local, const uint32_t*, bool) {            \
        tt::use_somehow(#name, to);                                        \
    }                                                                      \
    template <class, class Pattern, auto...>                               \
    void name(tt::Local to, tt::Local, tt::Local, const uint32_t*, bool) { \
        tt::use_somehow(#name, to);                                        \
    }
                                                                        TILING_TRACE_REDUCES_AXES(ReduceSum) TILING_TRACE_REDUCES_AXES(
                                                                            ReduceMax) TILING_TRACE_REDUCES_AXES(ReduceMin)
                                                                            TILING_TRACE_TYPES_FIRST(void Exp(
                                                                                tt::Local to,
                                                                                tt::Local from,
                                                                                tt::Local,
                                                                                tt::Count<uint32_t>
                                                                                    count) {
                                                                                tt::use_elements(
                                                                                    count, to,
                                                                                    {from});
                                                                            })
                                                                                TILING_TRACE_TYPES_FIRST(void Axpy(
                                                                                    tt::Local to,
                                                                                    tt::Local from,
                                                                                    tt::Anything,
                                                                                    tt::Local,
                                                                                    tt::Count<
                                                                                        uint32_t>
                                                                                        count) {
                                                                                    tt::use_elements(
                                                                                        count, to,
                                                                                        {from});
                                                                                })

                                                                                    template <
                                                                                        uint16_t
                                                                                            rounds = 7>
                                                                                    void PhiloxRandom(
                                                                                        tt::Local
                                                                                            to,
                                                                                        const uint32_t (
                                                                                            &key)
                                                                                            [2],
                                                                                        const uint32_t (
                                                                                            &counter)
                                                                                            [4],
                                                                                        tt::Count<
                                                                                            uint16_t>
                                                                                            count) {
    tt::use_elements(count, to, {});
}

struct SumParams {
    uint32_t outter = 1, inner, n;
};
struct MeanParams {
    uint32_t outter = 1, inner, n;
};
#define TILING_TRACE_REDUCES_ROWS(name, Params)                                                 \
    TILING_TRACE_TYPES_FIRST(void name(tt::Local to, tt::Local from, const Params& rows) {      \
        tt::use_local(from.place, from.bytes(int64_t{rows.outter} * rows.inner), tt::Use::read, \
                      32, false);                                                               \
        tt::use_local(to.place, to.bytes(rows.outter), tt::Use::write);                         \
    })                                                                                          \
    TILING_TRACE_TYPES_FIRST(void name(tt::Local to, tt::Local from, tt::Local,                 \
                                       const Params& rows) { name(to, from, rows); })
TILING_TRACE_REDUCES_ROWS(Sum, SumParams)
TILING_TRACE_REDUCES_ROWS(Mean, MeanParams)

}  // namespace AscendC
