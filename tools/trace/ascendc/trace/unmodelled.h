// Calls that touch global memory in ways that the trace does not follow. They compile, so that the
// kernel's other keys can be traced, and they stop the run that reaches them.
#pragma once

#include "copy_params.h"

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };
struct MatmulConfig {};
constexpr MatmulConfig GetMDLConfig(auto...) { return {}; }
constexpr MatmulConfig GetNormalConfig(auto...) { return {}; }
constexpr MatmulConfig CFG_NORM, CFG_MDL;
#define REGIST_MATMUL_OBJ(...) ::tiling_trace::unsupported("Matmul")

namespace AscendC {

TILING_TRACE_UNSUPPORTED(IBSet)
TILING_TRACE_UNSUPPORTED(IBWait)
TILING_TRACE_UNSUPPORTED(InitDetermineComputeWorkspace)
TILING_TRACE_UNSUPPORTED(WaitPreBlock)
TILING_TRACE_UNSUPPORTED(NotifyNextBlock)

struct SliceInfo {
    uint32_t startIndex = 0, endIndex = 31, stride = 0, burstLen = 32, shapeValue = 0;
};
template <class...>
void DataCopy(tt::Anything, tt::Anything, const SliceInfo*, const SliceInfo*, uint32_t = 1) {
    tt::unsupported("DataCopy of slices");
}

struct Nz2NdParamsFull {
    uint16_t ndNum = 1, nValue = 0, dValue = 0, srcNdMatrixStride = 1, srcNStride = 0,
             dstDStride = 0, dstNdMatrixStride = 1;
};
struct Dn2NzParams {
    uint16_t dnNum = 0, nValue = 0;
    uint32_t dValue = 0;
    uint64_t srcDnMatrixStride = 0, srcDValue = 0;
    uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
    uint32_t dstNzMatrixStride = 0;
};
template <class..., class Params>
requires std::is_same_v<Params, Nz2NdParamsFull> || std::is_same_v<Params, Dn2NzParams>
void DataCopy(tt::Anything, tt::Anything, const Params&) {
    tt::unsupported("DataCopy between formats");
}

TILING_TRACE_TYPES_FIRST(void Fixpipe(tt::Global, const auto&...) {
    tt::unsupported("Fixpipe into global memory");
})

template <TPosition, CubeFormat, class Element, auto...>
struct MatmulType {
    using T = Element;
};

#define TILING_TRACE_MATMUL(name)  \
    template <auto...>             \
    bool name(const auto&...) {    \
        tt::unsupported("Matmul"); \
    }
template <class A, class B, class C, class Bias = C, auto = CFG_NORM, class...>
struct Matmul {
    // clang-format off
    TILING_TRACE_MATMUL(Init) TILING_TRACE_MATMUL(SetSubBlockIdx) TILING_TRACE_MATMUL(SetOrgShape)
    TILING_TRACE_MATMUL(SetSingleShape) TILING_TRACE_MATMUL(SetTail) TILING_TRACE_MATMUL(SetTensorA)
    TILING_TRACE_MATMUL(SetTensorB) TILING_TRACE_MATMUL(SetBias) TILING_TRACE_MATMUL(DisableBias)
    TILING_TRACE_MATMUL(SetWorkspace) TILING_TRACE_MATMUL(SetHF32) TILING_TRACE_MATMUL(Iterate)
    TILING_TRACE_MATMUL(IterateAll) TILING_TRACE_MATMUL(WaitIterateAll) TILING_TRACE_MATMUL(GetTensorC)
    TILING_TRACE_MATMUL(End)
    // clang-format on
};
template <class A, class B, class C, class Bias = C, auto config = CFG_NORM, class...>
using MatmulImpl = Matmul<A, B, C, Bias, config>;

}  // namespace AscendC

namespace matmul {
using AscendC::Matmul, AscendC::MatmulImpl, AscendC::MatmulType;
}

#define TILING_TRACE_INSTRUCTION(name) \
    void name(const auto&...) { tiling_trace::unsupported(#name); }
TILING_TRACE_INSTRUCTION(copy_gm_to_ubuf)
TILING_TRACE_INSTRUCTION(copy_gm_to_ubuf_align_b8)
TILING_TRACE_INSTRUCTION(copy_gm_to_ubuf_align_b16)
TILING_TRACE_INSTRUCTION(copy_gm_to_ubuf_align_b32)
TILING_TRACE_INSTRUCTION(copy_ubuf_to_gm)
TILING_TRACE_INSTRUCTION(copy_ubuf_to_gm_align_b8)
TILING_TRACE_INSTRUCTION(copy_ubuf_to_gm_align_b16)
TILING_TRACE_INSTRUCTION(copy_ubuf_to_gm_align_b32)
