// Vector registers of arch35. They hold nothing; only masks and address offsets are real.
#pragma once

#include "library_params.h"
#include "vector_other.h"

namespace tiling_trace {

struct Register {};
template <class T>
concept AnyRegister = std::is_base_of_v<Register, std::remove_cvref_t<T>>;

}  // namespace tiling_trace

namespace AscendC {
namespace Reg {

enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class MaskPattern {
    ALL,
    VL1,
    VL2,
    VL3,
    VL4,
    VL8,
    VL16,
    VL32,
    VL64,
    VL128,
    M3,
    M4,
    H,
    Q,
    ALLF = 15
};
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class HighLowPart { LOWEST, HIGHEST };
enum class HistogramsBinType { BIN0, BIN1, BIN2, BIN3, BIN4, BIN5, BIN6, BIN7 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class PairReduce { SUM };
using AscendC::ClearSpr, AscendC::GetSpr, AscendC::ReduceType;

struct DefaultType {};
struct CastTrait {
    RegLayout layoutMode = RegLayout::UNKNOWN;
    SatMode satMode = SatMode::UNKNOWN;
    MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
    RoundMode roundMode = RoundMode::UNKNOWN;
};

#define TILING_TRACE_MODE(name, ...)                    \
    struct name##SpecificMode {                         \
        MaskMergeMode mrgMode = MaskMergeMode::ZEROING; \
        __VA_ARGS__ name##Algo algo{};                  \
    };
TILING_TRACE_MODE(Exp)
TILING_TRACE_MODE(Ln)
TILING_TRACE_MODE(Log)
TILING_TRACE_MODE(Div, bool precisionMode = false;)
TILING_TRACE_MODE(Sqrt, bool precisionMode = false;)

struct RegTrait {
    int REG_NUM = 1;
};
constexpr RegTrait RegTraitNumOne{1}, RegTraitNumTwo{2};

template <class T, const RegTrait& given = RegTraitNumOne>
struct RegTensor : tt::Register {
    RegTensor() {}
    using ActualT = T;
    using RegType = tt::Register;
    static constexpr RegTrait trait = given;
    static constexpr int REG_NUM = given.REG_NUM;
    RegType reg[REG_NUM];
};

struct MaskReg : tt::Register {
    /// The bytes of a register up to the last that it selects; -1 if that depends on values.
    int64_t bytes = -1;
};
struct AddrReg {
    int64_t bytes = 0;
};
struct UnalignReg : tt::Register {};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

template <class T, const RegTrait& trait = RegTraitNumOne>
MaskReg UpdateMask(uint32_t& left) {
    constexpr uint32_t width = sizeof(T) / trait.REG_NUM, lanes = tt::vector_bytes / width;
    const uint32_t taken = left < lanes ? left : lanes;
    left -= taken;
    return {{}, taken * width};
}

template <class T, MaskPattern pattern = MaskPattern::ALL, const RegTrait& trait = RegTraitNumOne>
MaskReg CreateMask() {
    constexpr int64_t width = sizeof(T) / trait.REG_NUM, all = tt::vector_bytes / width;
    constexpr int64_t lanes[] = {all, 1,   2,  3,  4,       8,       16, 32,
                                 64,  128, -1, -1, all / 2, all / 4, 0,  0};
    constexpr int64_t taken = lanes[static_cast<int>(pattern)];
    return {{}, taken < 0 ? -1 : (taken < all ? taken : all) * width};
}

/// Takes pairs of an index and its stride in elements.
template <class T>
AddrReg CreateAddrReg(uint16_t index, uint32_t stride, auto... others) {
    AddrReg offset{int64_t{index} * static_cast<int32_t>(stride) * static_cast<int64_t>(sizeof(T))};
    if constexpr (sizeof...(others) > 0) offset.bytes += CreateAddrReg<T>(others...).bytes;
    return offset;
}

template <MemType, MemType>
void LocalMemBar() {}

#define TILING_TRACE_COMPUTES(name)                                               \
    TILING_TRACE_ANY_ORDER(void name(tt::AnyRegister auto&& to, const auto&...) { \
        if constexpr (std::is_same_v<decltype(to), MaskReg&>) to.bytes = -1;      \
    })
/// Instructions that make two masks.
#define TILING_TRACE_SHUFFLES(name)                                                               \
    TILING_TRACE_TYPES_FIRST(void name(tt::AnyRegister auto&& low, auto&& high, const auto&...) { \
        if constexpr (std::is_same_v<decltype(low), MaskReg&>) low.bytes = high.bytes = -1;       \
    })

// clang-format off
#define C TILING_TRACE_COMPUTES
C(Abs) C(Neg) C(Not) C(Relu) C(Exp) C(Ln) C(Log) C(Log2) C(Log10) C(Sqrt) C(Rsqrt) C(Cast) C(Truncate)
C(Add) C(Sub) C(Mul) C(Div) C(Max) C(Min) C(And) C(Or) C(Xor) C(ShiftLeft) C(ShiftRight) C(Prelu)
C(Adds) C(Muls) C(Maxs) C(Mins) C(ShiftLefts) C(ShiftRights) C(LeakyRelu) C(Axpy) C(Mull) C(AddC) C(SubC)
C(Mula) C(MulAddDst) C(MulDstAdd) C(FusedMulDstAdd) C(AbsSub) C(FusedAbsSub) C(ExpSub) C(FusedExpSub)
C(MulsCast) C(FusedMulsCast) C(Compare) C(Compares) C(CompareScalar) C(Select) C(Duplicate) C(Arange)
C(Reduce) C(ReduceSum) C(ReduceMax) C(ReduceMin) C(ReduceDataBlock) C(ReduceSumWithDataBlock)
C(ReduceMaxWithDataBlock) C(ReduceMinWithDataBlock) C(PairReduceElem) C(PairReduceSum)
C(Pack) C(UnPack) C(Squeeze) C(Unsqueeze) C(GatherMask) C(Move) C(Copy) C(Histograms)
C(Gather) C(GatherB) C(DataCopyGather) C(DataCopyGatherB)
C(MaskAnd) C(MaskOr) C(MaskXor) C(MaskNot) C(MaskMov) C(MaskSel) C(MaskPack) C(MaskUnPack)
C(MaskGenWithRegTensor)
#undef C
TILING_TRACE_SHUFFLES(Interleave) TILING_TRACE_SHUFFLES(DeInterleave)
TILING_TRACE_SHUFFLES(MaskInterleave) TILING_TRACE_SHUFFLES(MaskDeInterleave)
// clang-format on

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC
