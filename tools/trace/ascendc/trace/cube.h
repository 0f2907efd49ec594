// The cube core, as far as it touches global memory.
#pragma once

#include "extents.h"

enum QuantMode_t { NoQuant, F322F16, F322BF16 = 16 };

namespace AscendC {

struct Nd2NzParams {
    using Wide = std::conditional_t<__NPU_ARCH__ == 2201, uint16_t, uint32_t>;
    using Pitch = std::conditional_t<__NPU_ARCH__ == 2201, uint16_t, uint64_t>;

    Nd2NzParams() {}
    Nd2NzParams(uint16_t matrices, uint16_t rows, Wide columns, Pitch matrix_pitch, Pitch row_pitch,
                tt::Anything, tt::Anything, tt::Anything)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(matrix_pitch),
          srcDValue(row_pitch) {}

    uint16_t ndNum = 0, nValue = 0;
    Wide dValue = 0;
    Pitch srcNdMatrixStride = 0, srcDValue = 0;
    uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
    Wide dstNzMatrixStride = 0;
};

template <class = void, bool = false>
void DataCopy(tt::Local to, tt::Global from, const Nd2NzParams& params) {
    tt::use_local_from(to.place, tt::Use::write);
    for (int64_t matrix = 0; matrix < params.ndNum; ++matrix) {
        tt::use_global(tt::Use::read, from.address + to.bytes(matrix * params.srcNdMatrixStride),
                       to.bytes(params.dValue), params.nValue, to.bytes(params.srcDValue));
    }
}

struct DataCopyCO12DstParams {
    DataCopyCO12DstParams() {}
    DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t pitch, tt::Anything,
                          QuantMode_t, tt::Anything, bool splits, bool to_rows)
        : nSize(columns), mSize(rows), dstStride(pitch), channelSplit(splits), nz2ndEn(to_rows) {}

    uint16_t nSize = 0, mSize = 0;
    uint32_t dstStride = 0;
    uint16_t srcStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint8_t reluPre = 0;
    bool channelSplit = false, nz2ndEn = false;
    uint8_t sid = 0, unitFlag = 0;
};

template <class...>
void DataCopy(tt::Global to, tt::Local, const DataCopyCO12DstParams& params) {
    if (!params.nz2ndEn) {
        // Strips of columns, one after another, whose pitch counts blocks.
        const int64_t columns = params.channelSplit ? BLOCK_CUBE / 2 : BLOCK_CUBE;
        return tt::use_global(tt::Use::write, to.address, params.mSize * columns * to.bits / 8,
                              (params.nSize + columns - 1) / columns,
                              params.dstStride * tt::block_bytes);
    }
    tt::use_global(tt::Use::write, to.address, params.nSize * to.bits / 8, params.mSize,
                   params.dstStride * to.bits / 8);
}
inline void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t, uint32_t) {
    if (matrices != 1) tt::unsupported("a copy of several matrices out of L0C");
}

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };
enum class McgShfMode : uint8_t { SINGLE_DST_MODE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N };
struct FixpipeConfig {
    CO2Layout format;
    bool isToUB = false;
};
constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ}, CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};

struct FixpipeParamsV220 {
    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    bool reluEn = false;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
    uint8_t unitFlag = 0;
    bool isChannelSplit = false;
};
template <CO2Layout = CO2Layout::ROW_MAJOR>
struct FixpipeParamsC310 : FixpipeParamsV220 {
    struct {
        uint16_t ndNum = 1, srcNdStride = 0;
        uint32_t dstNdStride = 0;
    } params;
    uint8_t dualDstCtl = 0;
    bool subBlockId = false;
};

struct LoadData2DParams {
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0;
    uint8_t sid = 0;
    uint16_t dstGap = 0;
    bool ifTranspose = false;
    uint8_t addrMode = 0;
};
struct LoadData2DParamsV2 {
    uint32_t mStartPosition = 0, kStartPosition = 0;
    uint16_t mStep = 0, kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;
};
template <class T>
struct LoadData3DParamsV2 {
    uint8_t padList[4] = {};
    uint16_t l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0,
             mStartPt = 0;
    uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1,
            dilationFilterH = 1;
    bool enTranspose = false, enSmallK = false;
    T padValue{};
    bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};
struct IsResetLoad3dConfig {
    bool isSetFMatrix = true, isSetPadding = true;
};
struct MmadParams {
    uint16_t m = 0, n = 0, k = 0;
    uint8_t unitFlag = 0;
    bool cmatrixSource = false, cmatrixInitVal = true, isBias = false, kDirectionAlign = false,
         disableGemv = false;
};

TILING_TRACE_IN_UB(LoadData)
TILING_TRACE_IN_UB(LoadDataWithTranspose)
TILING_TRACE_IN_UB(Mmad)
TILING_TRACE_IN_UB(Fixpipe)
TILING_TRACE_IGNORED(SetHF32Mode)
TILING_TRACE_IGNORED(SetHF32TransMode)

template <class T>
constexpr int32_t AuxGetC0Size() {
    return ONE_BLK_SIZE / sizeof(T);
}

namespace Impl {
constexpr FixpipeConfig CFG_ROW_MAJOR_UB{CO2Layout::ROW_MAJOR, true};
}

}  // namespace AscendC
