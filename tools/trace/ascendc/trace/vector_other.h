// Vector instructions that reduce, gather, sort or transpose.
#pragma once

#include "extents.h"
#include "vector_params.h"

namespace tiling_trace {

/// A reduction, whose result need not start a block.
inline void reduce_repeats(Local to, Local from, Lanes mask, int64_t repeats, int64_t block,
                           int64_t repeat) {
    use_repeats(mask, repeats, {{from, block, repeat}}, Use::read);
    if (repeats > 0) use_local_from(to.place, Use::write, to.bytes(1));
}

/// A number that an instruction leaves in a register.
template <class T>
T computed() {
    T value;
    guess(&value, sizeof(T), std::is_integral_v<T>);
    return value;
}

}  // namespace tiling_trace

namespace AscendC {

#define TILING_TRACE_REDUCES_ALL(name)                                                          \
    TILING_TRACE_TYPES_FIRST(void name(tt::Local to, tt::Local from, tt::Local,                 \
                                       tt::Count<int32_t> count, bool = false) {                \
        tt::use_local(from.place, from.bytes(count), tt::Use::read);                            \
        tt::use_local(to.place, to.bytes(1), tt::Use::write, to.bytes(1));                      \
    })                                                                                          \
    TILING_TRACE_TYPES_FIRST(void name(tt::Local to, tt::Local from, tt::Local, tt::Lanes mask, \
                                       int32_t repeats, int32_t stride, bool = false) {         \
        tt::reduce_repeats(to, from, mask, repeats, 1, stride);                                 \
    })
TILING_TRACE_REDUCES_ALL(ReduceSum)
TILING_TRACE_REDUCES_ALL(ReduceMax)
TILING_TRACE_REDUCES_ALL(ReduceMin)

/// The parameter for the repeats has 32 bits, but the instruction's field has 8.
#define TILING_TRACE_REDUCES_PARTS(name, ...)                                               \
    TILING_TRACE_ANY_ORDER(void name(tt::Local to, tt::Local from, __VA_ARGS__, int32_t,    \
                                     int32_t block, int32_t repeat, ReduceOrder = {}) {     \
        const tt::Count<std::conditional_t<__NPU_ARCH__ == 2201, uint8_t, int32_t>> times = \
            repeats;                                                                        \
        tt::reduce_repeats(to, from, mask, times, block, repeat);                           \
    })
#define TILING_TRACE_MASK_FIRST(name) \
    TILING_TRACE_REDUCES_PARTS(name, tt::Lanes mask, int32_t repeats)
#define TILING_TRACE_REPEATS_FIRST(name) \
    TILING_TRACE_REDUCES_PARTS(name, int32_t repeats, tt::Lanes mask)
TILING_TRACE_MASK_FIRST(WholeReduceSum)
TILING_TRACE_MASK_FIRST(WholeReduceMax)
TILING_TRACE_MASK_FIRST(WholeReduceMin)
TILING_TRACE_MASK_FIRST(ReduceRepeat)
TILING_TRACE_MASK_FIRST(ReduceDataBlock)
TILING_TRACE_MASK_FIRST(ReducePairElem)
TILING_TRACE_REPEATS_FIRST(BlockReduceSum)
TILING_TRACE_REPEATS_FIRST(BlockReduceMax)
TILING_TRACE_REPEATS_FIRST(BlockReduceMin)
TILING_TRACE_REPEATS_FIRST(PairReduceSum)

/// Each repeat spreads 8 elements over a block each.
template <class...>
void Brcb(tt::Local to, tt::Local from, tt::Count<uint8_t> repeats,
          const BrcbRepeatParams& params) {
    if (repeats == 0) return;
    const int64_t blocks = (repeats - 1) * params.dstRepStride + 7 * params.dstBlkStride + 1;
    tt::use_local(from.place, from.bytes(8 * repeats), tt::Use::read, ONE_BLK_SIZE, false);
    tt::use_local(to.place, blocks * ONE_BLK_SIZE, tt::Use::write, ONE_BLK_SIZE,
                  blocks == 8 * repeats);
}

template <class...>
void Gather(tt::Local to, tt::Local, tt::Local offsets, uint32_t, tt::Count<uint32_t> count) {
    tt::use_elements(count, to, {offsets});
}
template <class...>
void Gather(tt::Local to, tt::Local, tt::Local, uint32_t, tt::Lanes mask,
            tt::Count<uint8_t> repeats, uint16_t stride) {
    tt::use_repeats(mask, repeats, {{to, 1, stride}});
}
template <class...>
void Gatherb(tt::Local to, tt::Local, tt::Local, tt::Count<uint8_t>, const GatherRepeatParams&) {
    tt::use_local_from(to.place, tt::Use::write);
}

/// A fixed pattern keeps every second (1, 2), every fourth (3 to 6) or every element (7).
TILING_TRACE_TYPES_FIRST(void GatherMask(tt::Local to, tt::Local from, const auto& pattern,
                                         bool counts, uint32_t mask, const GatherMaskParams& params,
                                         uint64_t& kept) {
    tt::use_local_from(from.place, tt::Use::read);
    tt::use_local_from(to.place, tt::Use::write);
    if constexpr (std::is_integral_v<std::remove_cvref_t<decltype(pattern)>>) {
        const uint64_t lanes = counts ? mask : 8 * tt::vector_bytes / from.bits;
        kept = params.repeatTimes * lanes / (pattern <= 2 ? 2 : pattern <= 6 ? 4 : 1);
    } else {
        kept = tt::guess_count();
    }
})

/// Each list has the 16 rows of a tile, as tensors or as addresses.
template <class..., class Row>
void TransDataTo5HD(const Row* to, const Row* from, const TransDataTo5HDParams& params) {
    const auto use = [&](const Row& row, int64_t stride, tt::Use how) {
        tt::Place place;
        if constexpr (std::is_integral_v<Row>)
            place = tt::place_of(reinterpret_cast<void*>(row));
        else
            place = row.place_;
        tt::use_local(place, ((params.repeatTimes - 1) * stride + 1) * ONE_BLK_SIZE, how,
                      ONE_BLK_SIZE, false);
    };
    for (int row = 0; row < 16 && params.repeatTimes > 0; ++row) {
        use(from[row], params.srcRepStride, tt::Use::read);
        use(to[row], params.dstRepStride, tt::Use::write);
    }
}
template <class...>
void TransDataTo5HD(tt::Local, tt::Local, const TransDataTo5HDParams&) {}

// clang-format off
TILING_TRACE_IN_UB(RepeatReduceSum) TILING_TRACE_IN_UB(Scatter) TILING_TRACE_IN_UB(Transpose)
TILING_TRACE_IN_UB(Interleave) TILING_TRACE_IN_UB(DeInterleave) TILING_TRACE_IN_UB(Mull)
TILING_TRACE_IN_UB(Sort) TILING_TRACE_IN_UB(Sort32) TILING_TRACE_IN_UB(Extract)
TILING_TRACE_IN_UB(GetCmpMask) TILING_TRACE_IN_UB(Truncate)
TILING_TRACE_IGNORED(SetCmpMask) TILING_TRACE_IGNORED(SetDeqScale)
    // clang-format on

    /// Where sorting needs no other form of the scores, they stay where they are.
    template <class T>
    void Concat(LocalTensor<T>& scores, const LocalTensor<T>& from, tt::Local, int32_t) {
    scores = from;
}
template <class T>
uint32_t GetSortLen(uint32_t elements) {
    return elements * (8 / sizeof(T));
}
template <class T>
uint32_t GetSortOffset(uint32_t elements) {
    return GetSortLen<T>(elements);
}

template <class T>
void MrgSort(const LocalTensor<T>& to, const MrgSortSrcList<T>&, const MrgSort4Info&) {
    tt::use_local_from(to.place_, tt::Use::write);
}
template <class T, bool suspends = false>
void MrgSort(const LocalTensor<T>& to, const MrgSortSrcList<T>&, const uint16_t*, uint32_t* taken,
             uint16_t, int32_t) {
    tt::use_local_from(to.place_, tt::Use::write);
    for (int list = 0; suspends && list < 4; ++list) taken[list] = tt::computed<uint16_t>();
}
inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth) {
    first = second = third = fourth = tt::computed<uint16_t>();
}

template <class T = float>
T GetAccVal() {
    return tt::computed<T>();
}
template <class T>
T GetReduceRepeatSumSpr() {
    return tt::computed<T>();
}
template <class T, class... Index>
void GetReduceMaxMinCount(T& value, Index&... index) {
    ((value = tt::computed<T>()), ..., (index = value));
}
template <SpecialPurposeReg>
int64_t GetSpr() {
    return tt::computed<int64_t>();
}
template <SpecialPurposeReg>
void ClearSpr() {}

}  // namespace AscendC
