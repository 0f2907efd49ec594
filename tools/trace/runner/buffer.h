// A buffer in a core's local memory.
#pragma once

#include <vector>

#include "core.h"

namespace tiling_trace {

/// Buffers are this far apart in the runner's address space, so that a plain pointer names its
/// buffer even when it has run past the end.
constexpr int64_t buffer_spacing = 4 << 20;
/// Numbers are used again, the oldest first, once this many buffers have been made.
constexpr uint32_t most_buffers = 1 << 16;

struct Buffer {
    Memory memory;
    /// Where it would be on a device.
    int64_t start, bytes;
    Site made_at;
    bool queued;

    bool acquired = false, used = false;
    /// How far it has been written since it was acquired.
    int64_t written = 0;
    /// Bytes that it had, and that a neighbour's overrun has since replaced.
    struct {
        int64_t start, end;
        Site by;
    } spoiled{};
    /// A copy that overran into it while it had never been used.
    Site copied_over_by{};
    /// Each byte's value, or -1. It is empty while none is known.
    std::vector<int16_t> values;
};

/// Number 0 is no buffer, and has no bytes.
inline std::vector<Buffer> buffers(1);
inline uintptr_t buffers_base;

}  // namespace tiling_trace
