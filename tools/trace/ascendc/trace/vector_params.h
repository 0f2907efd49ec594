// The parameters of vector instructions. Strides are pitches in blocks.
#pragma once

#include "tensor.h"

namespace AscendC {

struct UnaryRepeatParams {
    constexpr UnaryRepeatParams() {}
    constexpr UnaryRepeatParams(tt::Stride<uint16_t> to_block, tt::Stride<uint16_t> from_block,
                                tt::Stride<uint8_t> to_repeat, tt::Stride<uint8_t> from_repeat,
                                bool = false)
        : dstBlkStride(to_block),
          srcBlkStride(from_block),
          dstRepStride(to_repeat),
          srcRepStride(from_repeat) {}

    uint32_t blockNumber = 8;
    uint16_t dstBlkStride = 1, srcBlkStride = 1;
    uint8_t dstRepStride = 8, srcRepStride = 8;
    bool repeatStrideMode = false, strideSizeMode = false, halfBlock = false;
};

struct BinaryRepeatParams {
    using Stride = tt::Stride<uint8_t>;

    constexpr BinaryRepeatParams() {}
    constexpr BinaryRepeatParams(Stride to_block, Stride left_block, Stride right_block,
                                 Stride to_repeat, Stride left_repeat, Stride right_repeat)
        : dstBlkStride(to_block),
          src0BlkStride(left_block),
          src1BlkStride(right_block),
          dstRepStride(to_repeat),
          src0RepStride(left_repeat),
          src1RepStride(right_repeat) {}

    uint32_t blockNumber = 8;
    uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
    uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
    bool repeatStrideMode = false, strideSizeMode = false;
};

struct CopyRepeatParams {
    using Stride = tt::Stride<uint16_t>;

    constexpr CopyRepeatParams() {}
    constexpr CopyRepeatParams(Stride to_block, Stride from_block, Stride to_repeat,
                               Stride from_repeat)
        : dstStride(to_block),
          srcStride(from_block),
          dstRepeatSize(to_repeat),
          srcRepeatSize(from_repeat) {}

    uint16_t dstStride = 0, srcStride = 0, dstRepeatSize = 8, srcRepeatSize = 8;
};

struct BrcbRepeatParams {
    constexpr BrcbRepeatParams() {}
    constexpr BrcbRepeatParams(tt::Stride<uint16_t> block, tt::Stride<uint16_t> repeat)
        : dstBlkStride(block), dstRepStride(repeat) {}

    uint16_t dstBlkStride = 1, dstRepStride = 8;
};
struct GatherRepeatParams : BrcbRepeatParams {
    using BrcbRepeatParams::BrcbRepeatParams;
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
struct GatherMaskParams {
    constexpr GatherMaskParams() {}
    constexpr GatherMaskParams(tt::Stride<uint8_t> block, tt::Count<uint16_t> repeats,
                               tt::Stride<uint16_t> repeat, tt::Stride<uint8_t> pattern)
        : src0BlockStride(block),
          repeatTimes(repeats),
          src0RepeatStride(repeat),
          src1RepeatStride(pattern) {}

    uint8_t src0BlockStride = 1;
    uint16_t repeatTimes = 0, src0RepeatStride = 8;
    uint8_t src1RepeatStride = 8;
};

struct TransDataTo5HDParams {
    constexpr TransDataTo5HDParams() {}
    constexpr TransDataTo5HDParams(bool to_high, bool from_high, tt::Count<uint8_t> repeats,
                                   tt::Stride<uint16_t> to, tt::Stride<uint16_t> from)
        : dstHighHalf(to_high),
          srcHighHalf(from_high),
          repeatTimes(repeats),
          dstRepStride(to),
          srcRepStride(from) {}

    bool dstHighHalf = false, srcHighHalf = false;
    uint8_t repeatTimes = 1;
    uint16_t dstRepStride = 0, srcRepStride = 0;
};

enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE,
    TRANSPOSE_ND2ND_ONLY = 7,
    TRANSPOSE_ND2ND_B16 = 10,
    TRANSPOSE_NCHW2NHWC,
    TRANSPOSE_NHWC2NCHW,
    TRANSPOSE_ND2ND_021,
    TRANSPOSE_ND2ND_102,
    TRANSPOSE_ND2ND_210,
};
struct TransposeParamsExt {
    uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

struct MrgSort4Info {
    MrgSort4Info() {}
    MrgSort4Info(const uint16_t* lengths, bool suspends, uint16_t valid, uint16_t repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(suspends),
          validBit(valid),
          repeatTimes(static_cast<uint8_t>(repeats)) {}

    uint16_t elementLengths[4] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    uint8_t repeatTimes = 1;
};
template <class T>
struct MrgSortSrcList {
    MrgSortSrcList() {}
    MrgSortSrcList(LocalTensor<T> first, LocalTensor<T> second, LocalTensor<T> third,
                   LocalTensor<T> fourth)
        : src1(first), src2(second), src3(third), src4(fourth) {}

    LocalTensor<T> src1, src2, src3, src4;
};

struct BinaryConfig {
    int8_t scalarTensorIndex = 1;
};

}  // namespace AscendC
