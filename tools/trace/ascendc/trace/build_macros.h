// What CANN's kernel build defines for a kernel. The `DT_*` and `FORMAT_*` numbers and those of
// each tensor come from the command line.
#pragma once

#include "machine.h"

// These survive the first preprocessing, so that the tracer can read them. markers.h defines them
// for the second.
#define __global__ __global__
#define GET_TILING_DATA GET_TILING_DATA
#define REGISTER_TILING_DEFAULT REGISTER_TILING_DEFAULT
#define REGISTER_NONE_TILING REGISTER_NONE_TILING

#define REGISTER_TILING_FOR_TILINGKEY(...)
#define TILING_KEY_IS(key) (::tiling_trace::key_is(key))
#define TILING_KEY_LIST(...) (::tiling_trace::key_is_any({__VA_ARGS__}))

#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, tiling) \
    Struct* name = static_cast<Struct*>(::tiling_trace::tiling_data(tiling, 0, sizeof(Struct)))
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, tiling) \
    Struct name = *static_cast<Struct*>(::tiling_trace::tiling_data(tiling, 0, sizeof(Struct)));
#define GET_TILING_DATA_MEMBER(Struct, member, name, tiling)                                \
    auto name = static_cast<Struct*>(                                                       \
                    ::tiling_trace::tiling_data(tiling, __builtin_offsetof(Struct, member), \
                                                sizeof(static_cast<Struct*>(0)->member)))   \
                    ->member;
#define COPY_TILING_WITH_STRUCT(Struct, from, name) const Struct* name = (const Struct*)(from);

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7

namespace tiling_trace {

template <size_t count>
bool key_is_any(const uint64_t (&keys)[count]) {
    bool found = false;
    for (const uint64_t key : keys) found = key_is(key) || found;
    return found;
}

}  // namespace tiling_trace
