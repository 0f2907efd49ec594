// Which core this is, and how it waits.
#pragma once

#include "tensor.h"

namespace AscendC {

constexpr int32_t MIX = 0, AIC = 1, AIV = 2;

}  // namespace AscendC

// A mixed kernel is built once for each kind of core, as on a device.
#ifdef __DAV_CUBE__
constexpr int32_t g_coreType = AscendC::AIC;
#else
constexpr int32_t g_coreType = AscendC::AIV;
#endif
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC

inline int64_t get_block_idx() { return tiling_trace::block_index(); }
inline int64_t get_block_num() { return tiling_trace::block_count(); }
inline int64_t get_subblockid() { return tiling_trace::sub_block_index(); }
inline int64_t get_subblockdim() { return tiling_trace::sub_block_count(); }

namespace AscendC {

inline int64_t GetBlockNum() { return get_block_num(); }
inline int64_t GetSubBlockIdx() { return get_subblockid(); }
inline int64_t GetSubBlockNum() { return get_subblockdim(); }
inline int64_t GetTaskRation() { return get_subblockdim(); }
inline int64_t GetTaskRatio() { return get_subblockdim(); }
inline int64_t GetBlockIdx() { return get_block_idx() * get_subblockdim() + get_subblockid(); }

inline uint8_t* GetSysWorkSpacePtr() { return tt::system_workspace(); }
inline uint8_t* GetUserWorkspace(uint8_t*) { return tt::user_workspace(); }
inline void SetSysWorkspace(uint8_t*) {}
inline void SetSysWorkspaceForce(uint8_t*) {}

template <bool vector_cores_only = true, auto...>
void SyncAll() {
    if (g_coreType == AIV || !vector_cores_only) tt::barrier(!vector_cores_only);
}
/// The barrier in software, which keeps a block of global memory for each core.
template <bool vector_cores_only = true>
void SyncAll(tt::Global flags, tt::Local, int32_t cores = 0) {
    const int64_t all = GetBlockNum() * GetTaskRation();
    if (cores != 0 && cores != all) tt::unsupported("SyncAll among some of the cores");
    tt::use_global(tt::Use::read, flags.address, all * ONE_BLK_SIZE);
    SyncAll<vector_cores_only>();
}
template <uint8_t mode, pipe_t>
void CrossCoreSetFlag(uint16_t id) {
    tt::set_flag(mode, id);
}
template <uint8_t = 0, pipe_t = PIPE_S>
void CrossCoreWaitFlag(uint16_t id) {
    tt::wait_flag(id);
}

[[noreturn]] inline void Trap() { tt::stop("crash", "calls Trap"); }

// Order within a core, caches and control registers are not traced.
template <HardEvent>
void SetFlag(int32_t) {}
template <HardEvent>
void WaitFlag(int32_t) {}
template <pipe_t>
void PipeBarrier() {}
template <pipe_t, pipe_t>
struct TQueSync {
    void SetFlag(TEventID) {}
    void WaitFlag(TEventID) {}
};
struct Mutex {
    template <pipe_t>
    static void Lock(MutexID) {}
    template <pipe_t>
    static void Unlock(MutexID) {}
};
inline MutexID AllocMutexID() { return 0; }
inline void ReleaseMutexID(MutexID) {}
template <int8_t, int8_t>
int64_t GetCtrlSpr() {
    return 0;
}
inline int64_t GetSystemCycle() { return 0; }

TILING_TRACE_IGNORED(DataSyncBarrier)
TILING_TRACE_IGNORED(DataCacheCleanAndInvalid)
TILING_TRACE_IGNORED(DataCachePreload)
TILING_TRACE_IGNORED(ICachePreLoad)
TILING_TRACE_IGNORED(NdDmaDci)
TILING_TRACE_IGNORED(InitSocState)
TILING_TRACE_IGNORED(SetCtrlSpr)
TILING_TRACE_IGNORED(ResetCtrlSpr)
TILING_TRACE_IGNORED(SetNextTaskStart)
TILING_TRACE_IGNORED(WaitPreTaskEnd)
TILING_TRACE_IGNORED(DumpTensor)
inline void PRINTF(const char*, const auto&...) {}
inline void printf(const char*, const auto&...) {}

}  // namespace AscendC

using AscendC::GetSysWorkSpacePtr;
