// One core, and all that it has done so far.
#pragma once

#include <ucontext.h>

#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "../ascendc/trace/machine.h"
#include "site.h"

namespace tiling_trace {

/// `count` runs of `bytes`, each `pitch` after the start of the one before.
struct Extent {
    int64_t start, bytes, count, pitch;
};

/// Writes that may be merged: those of one line to one tensor between two barriers.
struct Stream {
    size_t tensor;
    int64_t phase;
    bool atomic;
    Site site;

    auto operator<=>(const Stream&) const = default;
};

/// One `InitBuffer` or `InitBufPool` of the pipe.
struct Allocation {
    int64_t bytes, copies;
    Site site;
};

constexpr int flag_ids = 32;

struct Core {
    int64_t block, sub_block;
    bool is_cube;

    ucontext_t context;
    char* stack = nullptr;
    bool ended = false;
    /// While it waits: until when, for whom, on what, and where.
    std::function<bool()> can_go_on;
    std::function<bool(const Core&)> waits_for;
    const char* waits_on = nullptr;
    Site waits_at{};

    /// How many barriers of any kind it has passed.
    int64_t phase = 0;
    /// How often it has come to the barrier of the vector cores, and to that of all cores.
    int64_t arrivals[2] = {};
    int64_t flags_set[3][flag_ids] = {}, flags_received[flag_ids] = {};
    bool flag_is_global[flag_ids] = {};

    void* pipe = nullptr;
    VectorMask mask{false, 128};
    bool atomic = false;
    Loop outer_loops[2][2] = {};

    /// The buffers that now have a part of UB.
    std::vector<uint32_t> buffers;
    std::vector<Allocation> allocations;
    int64_t stages = 0, ub_peak = 0;
    /// The end of what it has used of UB in this stage.
    int64_t ub_reach = 0;
    /// The whole of UB and of the cube's memory, for a kernel that lays them out itself.
    uint32_t whole[2] = {};

    std::map<Stream, std::vector<Extent>> writes;
    int64_t workspace = 0;

    /// Vector cores count from 0. A cube core has the number of its block's first vector core.
    int64_t index() const;
};

/// The one that runs.
inline Core* core;

/// Lets other cores run until `can_go_on`. `waits_for` tells the cores that have yet to do their
/// part.
void wait_until(const char* what, std::function<bool()> can_go_on,
                std::function<bool(const Core&)> waits_for);
/// The cube core of a block is number 0 in it, if there is one.
Core& core_of(int64_t block, int64_t number);

}  // namespace tiling_trace
