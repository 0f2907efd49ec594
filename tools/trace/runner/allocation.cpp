// How a core's UB is given out.

#include "buffer.h"
#include "events.h"
#include "launch.h"
#include "memory.h"

namespace tiling_trace {
namespace {

uint32_t add_buffer(const Buffer& buffer) {
    static uint32_t made;
    const uint32_t number = made++ % (most_buffers - 1) + 1;
    if (number == buffers.size()) buffers.emplace_back();
    buffers[number] = buffer;
    return number;
}

/// Returns where the bytes start.
int64_t take(Arena& arena, int64_t bytes, int64_t copies) {
    const int64_t start = std::exchange(arena.next, arena.next + bytes * copies);
    if (core->is_cube) return start;
    if (!arena.is_pool) core->allocations.push_back({bytes, copies, here()});
    const int64_t end = arena.is_pool ? arena.end : launch.ub_end;
    if (start <= arena.end && arena.next > arena.end && arena.next <= end) {
        report(Weight::warning, "ub", here(), {},
               "takes %ld bytes of UB, though CANN keeps those from %ld on for Matmul", arena.next,
               arena.end);
    }
    if (start <= end && arena.next > end) {
        fault("ub", "asks for %ld x %ld bytes, which makes %ld, but %s has %ld", copies, bytes,
              arena.next - arena.start, arena.is_pool ? "its pool" : "UB", arena.end - arena.start);
    }
    return start;
}

}  // namespace

void map_local_memory() {
    buffers_base = reinterpret_cast<uintptr_t>(reserve(buffer_spacing * (most_buffers + 1))) +
                   buffer_spacing / 2;
}

void*& current_pipe() { return core->pipe; }

VectorMask& vector_mask() { return core->mask; }

void flush_stage() {
    constexpr int64_t always_reported = 8;
    std::vector<Allocation> allocations = std::exchange(core->allocations, {});
    const int64_t reach = std::exchange(core->ub_reach, 0);
    // A kernel that places its tensors itself has taken all of UB.
    if (allocations.empty() && reach > 0)
        allocations.push_back({launch.ub_bytes, 1, buffers[core->whole[0]].made_at});
    int64_t total = 0;
    for (const Allocation& each : allocations) total += each.bytes * each.copies;
    if (allocations.empty() || (++core->stages > always_reported && total <= core->ub_peak)) return;
    core->ub_peak = std::max(core->ub_peak, total);
    begin_event("stage", {});
    fprintf(events, R"(,"reach":%ld,"buffers":)", reach);
    char separator = '[';
    for (const auto& [bytes, copies, site] : allocations) {
        fprintf(events, "%c[%ld,%ld,%s]", std::exchange(separator, ','), bytes, copies, json(site));
    }
    fputs("]}\n", events);
}

Arena empty_ub() {
    flush_stage();
    core->buffers.clear();
    return {0, 0, launch.ub_bytes, false};
}

void make_buffers(Arena& arena, Memory memory, bool queued, int copies, int64_t bytes,
                  uint32_t* numbers) {
    const int64_t start = memory == Memory::ub ? take(arena, bytes, copies) : 0;
    if (memory == Memory::ub) {
        // A pool gives its bytes out again after a reset.
        std::erase_if(core->buffers, [&](uint32_t old) {
            return buffers[old].start < arena.next &&
                   start < buffers[old].start + buffers[old].bytes;
        });
    }
    for (int copy = 0; copy < copies; ++copy) {
        numbers[copy] = add_buffer({memory, start + copy * bytes, bytes, here(), queued});
        if (memory == Memory::ub && bytes > 0) core->buffers.push_back(numbers[copy]);
    }
}

Arena make_pool(Arena& parent, int64_t bytes) {
    const int64_t start = take(parent, bytes, 1);
    return {start, start, start + bytes, true};
}

Place fixed_place(Memory memory, int64_t address) {
    uint32_t& whole = core->whole[static_cast<int>(memory)];
    if (whole == 0) whole = add_buffer({memory, 0, launch.ub_end, here(), false});
    return {whole, address};
}

bool acquire(uint32_t number) {
    Buffer& buffer = buffers[number];
    if (std::exchange(buffer.acquired, true)) return false;
    buffer.written = 0;
    buffer.spoiled = {};
    return true;
}

void release(uint32_t number) { buffers[number].acquired = false; }

bool is_free(uint32_t number) { return !buffers[number].acquired; }

bool is_in_ub(Place place) { return buffers[place.buffer].memory == Memory::ub; }

uintptr_t address_of(Place place) {
    return buffers_base + place.buffer * buffer_spacing + place.offset;
}

Place place_of(const volatile void* pointer) {
    const uintptr_t from_base = reinterpret_cast<uintptr_t>(pointer) - buffers_base;
    const uintptr_t number = (from_base + buffer_spacing / 2) / buffer_spacing;
    if (number >= buffers.size()) return {0, 0};
    return {static_cast<uint32_t>(number),
            static_cast<int64_t>(from_base - number * buffer_spacing)};
}

}  // namespace tiling_trace
