// The choices of algorithm and the parameters that the high-level library takes.
#pragma once

#include "enums.h"

namespace AscendC {

#define TILING_TRACE_ALGORITHMS(name, ...) \
    enum class name##Algo{__VA_ARGS__};    \
    struct name##Config {                  \
        name##Algo algo{};                 \
    };
#define TILING_TRACE_PRECISIONS(name, ...)                                                      \
    TILING_TRACE_ALGORITHMS(name, INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE, \
                            __VA_ARGS__)
TILING_TRACE_PRECISIONS(Exp)
TILING_TRACE_PRECISIONS(Ln)
TILING_TRACE_PRECISIONS(Log)
TILING_TRACE_PRECISIONS(Reciprocal)
TILING_TRACE_PRECISIONS(Div, DIFF_COMPENSATION, PRECISION_0ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE)
TILING_TRACE_PRECISIONS(Sqrt, FAST_INVERSE, PRECISION_0ULP_FTZ_FALSE)
TILING_TRACE_PRECISIONS(Rsqrt, FAST_INVERSE, PRECISION_0ULP_FTZ_FALSE)
TILING_TRACE_ALGORITHMS(Sin, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
TILING_TRACE_ALGORITHMS(Cos, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
TILING_TRACE_ALGORITHMS(Atan, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
TILING_TRACE_ALGORITHMS(Erf, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
TILING_TRACE_ALGORITHMS(Tanh, INTRINSIC, SUBSECTION_COMPENSATION)
TILING_TRACE_ALGORITHMS(Power, INTRINSIC, DOUBLE_FLOAT_TECH)

constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
    FmodAlgo algo{};
    uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};

enum class SortType { RADIX_SORT, MERGE_SORT };
struct SortConfig {
    SortType type{};
    bool isDescend = false;
};

struct CumSumConfig {
    bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
};
struct CumSumInfo {
    uint32_t outter = 0, inner = 0;
};

struct BroadcastTiling {
    uint32_t oriRank, rank, dstSize, srcSize, loopNum;
    uint32_t oriSrcShape[9], oriDstShape[9], dstShape[9], dstStride[9], srcStride[10];
};

struct SelectWithBytesMaskShapeInfo {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

struct SoftMaxShapeInfo {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

enum class ReducePattern : uint32_t {
    AR,
    RA,
    R,
    ARA,
    ARAR,
    ARARA,
    ARARAR,
    ARARARA,
    ARARARAR,
    ARARARARA,
    RAR,
    RARA,
    RARAR,
    RARARA,
    RARARAR,
    RARARARA,
};

struct LayerNormConfig {
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;
};
struct LayerNormPara {
    uint32_t aLength, rLength, rLengthWithPadding;
};
struct NormalizeConfig {
    ReducePattern reducePattern{};
    int32_t aLength = -1;
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};
struct NormalizePara {
    uint32_t aLength, rLength, rLengthWithPadding;
};
struct WelfordUpdateConfig {
    bool isInplace = false;
};
struct WelfordUpdateParam {
    uint32_t rnLength, abLength, abComputeLength;
    float nRec;
};
struct WelfordFinalizePara {
    uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
    float abRec, rRec, rRecWithCorrection;
};

/// Which axes are kept (A) and which are reduced (R).
namespace Pattern::Reduce {
template <int id, bool first_is_kept, int rank>
struct Axes {
    static constexpr int32_t ID = id, Dim = rank;
    static constexpr bool TailA = first_is_kept == (rank % 2 == 1);
};
using AR = Axes<10, true, 2>;
using RA = Axes<1, false, 2>;
using ARA = Axes<20, true, 3>;
}  // namespace Pattern::Reduce

}  // namespace AscendC
