// The parameters of copies, in the API's own widths.
#pragma once

#include "tensor.h"

namespace AscendC {

enum class PaddingMode : uint8_t { Normal, Compact };
enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

struct DataCopyParams {
    using Count = tt::Count<uint16_t>;
    using Stride = tt::Stride<uint16_t>;

    constexpr DataCopyParams() {}
    constexpr DataCopyParams(Count bursts, Count length, Stride from, Stride to)
        : blockCount(bursts), blockLen(length), srcStride(from), dstStride(to) {}

    uint16_t blockCount = 1, blockLen = 0;
    union {
        uint16_t srcStride = 0, srcGap;
    };
    union {
        uint16_t dstStride = 0, dstGap;
    };
};

struct DataCopyExtParams {
    using Gap = std::conditional_t<__NPU_ARCH__ == 2201, uint32_t, int64_t>;
    using Stride = tt::Stride<Gap>;

    constexpr DataCopyExtParams() {}
    constexpr DataCopyExtParams(tt::Count<uint16_t> bursts, tt::Count<uint32_t> length, Stride from,
                                Stride to, tt::Anything)
        : blockCount(bursts), blockLen(length), srcStride(from), dstStride(to) {}

    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    Gap srcStride = 0, dstStride = 0;
    uint32_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
    using Elements = tt::Stride<uint8_t>;

    constexpr DataCopyPadExtParams() {}
    constexpr DataCopyPadExtParams(bool pads, Elements left, Elements right, tt::Anything)
        : isPad(pads), leftPadding(left), rightPadding(right) {}

    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    T paddingValue{};
};

template <class T>
DataCopyPadExtParams(bool, int64_t, int64_t, T) -> DataCopyPadExtParams<T>;

struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

struct DataCopyEnhancedParams {};

struct LoopModeParams {
    using Count = tt::Count<uint32_t>;

    LoopModeParams() {}
    LoopModeParams(Count inner, Count outer, uint64_t inner_from, uint64_t inner_to,
                   uint64_t outer_from, uint64_t outer_to)
        : loop1Size(inner),
          loop2Size(outer),
          loop1SrcStride(inner_from),
          loop1DstStride(inner_to),
          loop2SrcStride(outer_from),
          loop2DstStride(outer_to) {}

    uint32_t loop1Size = 0, loop2Size = 0;
    uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;
};

struct NdDmaConfig {
    static constexpr uint16_t unsetPad = 0xffff;
    bool isNearestValueMode = false;
    uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;
    bool ascOptimize = false;
};
using MultiCopyConfig = NdDmaConfig;
constexpr NdDmaConfig kDefaultNdDmaConfig, kDefaultMultiCopyConfig;

/// The innermost axis is first, and strides are pitches in elements.
template <uint8_t rank>
struct MultiCopyLoopInfo {
    uint64_t loopSrcStride[rank] = {};
    uint32_t loopDstStride[rank] = {}, loopSize[rank] = {};
    uint8_t loopLpSize[rank] = {}, loopRpSize[rank] = {};
};
template <class T, uint8_t rank>
struct MultiCopyParams {
    MultiCopyLoopInfo<rank> loopInfo;
    T constantValue;
};
template <uint8_t rank>
using NdDmaLoopInfo = MultiCopyLoopInfo<rank>;
template <class T, uint8_t rank>
using NdDmaParams = MultiCopyParams<T, rank>;

}  // namespace AscendC
