// SIMT threads reach global memory through plain pointers, so they are not traced. The tracer drops
// the bodies of their functions, which lets the other keys of such a kernel be traced.
#pragma once

#include "tensor.h"

struct dim3 {
    constexpr dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
    uint32_t x, y, z;
};

template <auto>
void asc_vf_call(dim3, const auto&...) {
    tiling_trace::unsupported("SIMT");
}
template <auto function, class First, class... Others>
requires(!std::is_same_v<std::remove_cvref_t<First>, dim3>) void asc_vf_call(First&& first,
                                                                             Others&&... others) {
    function(first, others...);
}

namespace cce {
using ::dim3;
}

namespace AscendC {

using ::asc_vf_call;

namespace Simt {
using Dim3 = ::dim3;
template <int32_t = 0>
uint32_t GetThreadIdx() {
    tt::unsupported("SIMT");
}
template <int32_t = 0>
uint32_t GetThreadNum() {
    tt::unsupported("SIMT");
}
template <auto>
void VF_CALL(Dim3, const auto&...) {
    tt::unsupported("SIMT");
}
}  // namespace Simt

template <class T>
void GetUintDivMagicAndShift(T& magic, T& shift, T) {
    magic = shift = 0;
}

}  // namespace AscendC
