// The words that the device compiler adds to C++.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#define __aicore__
#define __host__
#define __host_aicore__
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __local_mem__
#define __tiling_data_ptr__
#define __simd_vf__
#define __simd_callee__
#define __no_simd_vf_fusion__
#define __forceinline__ inline
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __launch_bounds__(...)
#define LAUNCH_BOUND(...)
#define __VEC_SCOPE__
#define GM_ADDR uint8_t*

#ifndef likely
#define likely(condition) (!!(condition))
#define unlikely(condition) (!!(condition))
#endif

// As in a release build for a device, these evaluate nothing.
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define ASSERT(...)
#define ASSERT_MSG(...)
#define KERNEL_LOG(...)
#define PRELOAD(...)
#ifndef assert
#define assert(...)
#endif
#define ascendc_assert(...)

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
enum event_t : int {
    EVENT_ID0,
    EVENT_ID1,
    EVENT_ID2,
    EVENT_ID3,
    EVENT_ID4,
    EVENT_ID5,
    EVENT_ID6,
    EVENT_ID7,
};

// Order within a core is not traced.
inline void pipe_barrier(pipe_t) {}
inline void set_flag(pipe_t, pipe_t, int) {}
inline void wait_flag(pipe_t, pipe_t, int) {}
