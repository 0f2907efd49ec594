// Vector instructions that work element by element, each with a count and with a mask.
#pragma once

#include "extents.h"
#include "vector_params.h"

namespace AscendC {

inline void SetMaskCount() { tt::vector_mask().counts = true; }
inline void SetMaskNorm() { tt::vector_mask().counts = false; }
inline void ResetMask() { tt::vector_mask().lanes = 128; }
TILING_TRACE_TYPES_FIRST(void SetVectorMask(int32_t lanes) { tt::vector_mask().lanes = lanes; })
TILING_TRACE_TYPES_FIRST(void SetVectorMask(uint64_t high, uint64_t low) {
    tt::vector_mask().lanes = tt::Lanes(high, low).count;
})

#define ELEMENTS tt::Count<int32_t> count
#define REPEATS(Params) tt::Lanes mask, tt::Count<uint8_t> repeats, const Params &params
#define TO(tensor) \
    { tensor, params.dstBlkStride, params.dstRepStride }
#define FROM(tensor) \
    { tensor, params.srcBlkStride, params.srcRepStride }
#define LEFT(tensor) \
    { tensor, params.src0BlkStride, params.src0RepStride }
#define RIGHT(tensor) \
    { tensor, params.src1BlkStride, params.src1RepStride }

/// `...` is the parameters between the destination and the count, of which `source` is read.
#define ONE_SOURCE(name, source, ...)                                                              \
    TILING_TRACE_ADDRESSABLE(name)                                                                 \
    TILING_TRACE_TYPES_FIRST(                                                                      \
        void name(tt::Local to, __VA_ARGS__, ELEMENTS) { tt::use_elements(count, to, {source}); }) \
    TILING_TRACE_TYPES_FIRST(void name(tt::Local to, __VA_ARGS__, REPEATS(UnaryRepeatParams)) {    \
        tt::use_repeats(mask, repeats, {TO(to), FROM(source)});                                    \
    })
#define TWO_SOURCES(name, ...)                                                                   \
    TILING_TRACE_ADDRESSABLE(name)                                                               \
    TILING_TRACE_TYPES_FIRST(void name(tt::Local to, __VA_ARGS__, ELEMENTS) {                    \
        tt::use_elements(count, to, {left, right});                                              \
    })                                                                                           \
    TILING_TRACE_TYPES_FIRST(void name(tt::Local to, __VA_ARGS__, REPEATS(BinaryRepeatParams)) { \
        tt::use_repeats(mask, repeats, {TO(to), LEFT(left), RIGHT(right)});                      \
    })
#define UNARY(name) ONE_SOURCE(name, from, tt::Local from)
#define WITH_SCALAR(name) \
    ONE_SOURCE(name, tt::vector_of(left, right), tt::Source left, tt::Source right)
#define BINARY(name) TWO_SOURCES(name, tt::Local left, tt::Local right)

// clang-format off
UNARY(Abs) UNARY(Exp) UNARY(Ln) UNARY(Neg) UNARY(Not) UNARY(Reciprocal) UNARY(Relu) UNARY(Rsqrt)
UNARY(Sqrt) UNARY(CastDeq)

WITH_SCALAR(Adds) WITH_SCALAR(Subs) WITH_SCALAR(Muls) WITH_SCALAR(Divs) WITH_SCALAR(Maxs)
WITH_SCALAR(Mins) WITH_SCALAR(Ands) WITH_SCALAR(Ors) WITH_SCALAR(Axpy) WITH_SCALAR(LeakyRelu)
WITH_SCALAR(ShiftLeft) WITH_SCALAR(ShiftRight)

BINARY(Add) BINARY(Sub) BINARY(Mul) BINARY(Div) BINARY(Max) BINARY(Min) BINARY(And) BINARY(Or)
BINARY(AddRelu) BINARY(SubRelu) BINARY(AddReluCast) BINARY(SubReluCast) BINARY(MulCast)
BINARY(MulAddDst) BINARY(FusedMulAdd) BINARY(FusedMulAddRelu) BINARY(MulAddRelu) BINARY(AbsSub)
BINARY(ExpSub) BINARY(Prelu)

ONE_SOURCE(Cast, from, tt::Local from, RoundMode)
TWO_SOURCES(Select, tt::Local, tt::Source left, tt::Source right, SELMODE)
    // clang-format on

    TILING_TRACE_TYPES_FIRST(void Select(tt::Local to, tt::Local, tt::Local, tt::Count<uint8_t>,
                                         const BinaryRepeatParams&) {
        tt::use_local_from(to.place, tt::Use::write);
    })

#define COMPARISON(name, Params, second, ...)                                                  \
    TILING_TRACE_TYPES_FIRST(                                                                  \
        void name(tt::Local to, tt::Source left, tt::Source right, CMPMODE, ELEMENTS) {        \
            tt::use_elements(count, tt::as_bits(to), {tt::vector_of(left, right), second});    \
        })                                                                                     \
    TILING_TRACE_TYPES_FIRST(                                                                  \
        void name(tt::Local to, tt::Source left, tt::Source right, CMPMODE, REPEATS(Params)) { \
            tt::use_repeats(mask, repeats, {__VA_ARGS__}, tt::Use::read);                      \
            tt::use_local_from(to.place, tt::Use::write);                                      \
        })
        COMPARISON(Compare, BinaryRepeatParams, right, LEFT(left), RIGHT(right))
            COMPARISON(Compares, UnaryRepeatParams, 0, FROM(tt::vector_of(left, right)))
                COMPARISON(CompareScalar, UnaryRepeatParams, 0, FROM(tt::vector_of(left, right)))

    /// Its result stays in a register.
    TILING_TRACE_TYPES_FIRST(void Compare(tt::Local left, tt::Local right, CMPMODE, tt::Lanes mask,
                                          const BinaryRepeatParams& params) {
        tt::use_repeats(mask, 1, {LEFT(left), RIGHT(right)}, tt::Use::read);
    })

        TILING_TRACE_TYPES_FIRST(void Copy(tt::Local to, tt::Local from, ELEMENTS) {
            tt::copy_local(to.place, from.place, to.bytes(count));
        }) TILING_TRACE_TYPES_FIRST(void Copy(tt::Local to, tt::Local from,
                                              REPEATS(CopyRepeatParams)) {
            tt::use_repeats(mask, repeats,
                            {{to, params.dstStride, params.dstRepeatSize},
                             {from, params.srcStride, params.srcRepeatSize}},
                            tt::Use::write, true);
        })

#define FILLING(name)                                                                          \
    TILING_TRACE_TYPES_FIRST(                                                                  \
        void name(tt::Local to, tt::Anything, ELEMENTS) { tt::use_elements(count, to, {}); })  \
    TILING_TRACE_TYPES_FIRST(void name(tt::Local to, tt::Anything, tt::Lanes mask,             \
                                       tt::Count<uint8_t> repeats, tt::Stride<uint16_t> block, \
                                       tt::Stride<uint8_t> repeat) {                           \
        tt::use_repeats(mask, repeats, {{to, block, repeat}});                                 \
    })
            FILLING(Duplicate) FILLING(CreateVecIndex)

#undef ELEMENTS
#undef REPEATS
#undef TO
#undef FROM
#undef LEFT
#undef RIGHT
#undef ONE_SOURCE
#undef TWO_SOURCES
#undef UNARY
#undef WITH_SCALAR
#undef BINARY
#undef COMPARISON
#undef FILLING

}  // namespace AscendC
