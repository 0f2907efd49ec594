// Copies between global and local memory.

#include <algorithm>
#include <span>

#include "memory.h"

namespace tiling_trace {
namespace {

/// Calls `visit` with the global and the local offset of each pass through `loops`.
void for_each_pass(std::span<const Loop> loops, int64_t global, int64_t local, const auto& visit) {
    if (loops.empty()) return visit(global, local);
    const Loop& outer = loops.back();
    for (int64_t pass = 0; pass < outer.count; ++pass) {
        for_each_pass(loops.first(loops.size() - 1), global + pass * outer.global_pitch,
                      local + pass * outer.local_pitch, visit);
    }
}

/// The distance from the first pass to the last, with the pitch that `pitch` selects.
int64_t reach(std::span<const Loop> loops, int64_t Loop::*pitch) {
    __int128 sum = 0;
    for (const Loop& loop : loops)
        sum += static_cast<__int128>(loop.count - 1) * std::max<int64_t>(loop.*pitch, 0);
    return static_cast<int64_t>(std::min<__int128>(sum, INT64_MAX / 2));
}

void use_global_side(const Transfer& copy, std::span<const Loop> given) {
    if (copy.use == Use::read &&
        std::ranges::all_of(given, [](const Loop& loop) { return loop.global_pitch >= 0; })) {
        return use_global(Use::read, copy.global, reach(given, &Loop::global_pitch) + copy.burst);
    }
    // Loops that run on from each other are one.
    Loop loops[std::size(copy.loops)];
    size_t depth = 0;
    int64_t burst = copy.burst;
    for (const Loop& loop : given) {
        if (loop.count == 1) continue;
        if (depth == 0 && loop.global_pitch == burst) {
            burst *= loop.count;
        } else if (depth > 0 &&
                   loop.global_pitch == loops[depth - 1].count * loops[depth - 1].global_pitch) {
            loops[depth - 1].count *= loop.count;
        } else {
            loops[depth++] = loop;
        }
    }
    if (depth == 0) return use_global(copy.use, copy.global, burst);
    for_each_pass({loops + 1, depth - 1}, 0, 0, [&](int64_t global, int64_t) {
        use_global(copy.use, copy.global + global, burst, loops[0].count, loops[0].global_pitch);
    });
}

}  // namespace

Loop* outer_loops(Use use) { return core->outer_loops[static_cast<int>(use)]; }

void transfer(const Transfer& copy) {
    const std::span loops(copy.loops, copy.depth);
    // A core skips the copies of the other kind of core.
    if (core->is_cube == is_in_ub(copy.local)) return;
    if (std::ranges::any_of(loops, [](const Loop& loop) { return loop.count == 0; })) return;
    use_global_side(copy, loops);

    const int64_t last = reach(loops, &Loop::local_pitch);
    int64_t bytes = copy.local_burst;
    for (const Loop& loop : loops) __builtin_mul_overflow(bytes, loop.count, &bytes);
    check_copied(copy.local, last + copy.left_padding + copy.burst);
    use_local(copy.local, last + copy.local_burst, copy.use == Use::read ? Use::write : Use::read,
              copy.alignment, bytes == last + copy.local_burst);

    if (copy.use == Use::write || !known_global(copy.global, 1)) return;
    for_each_pass(loops, 0, copy.left_padding, [&](int64_t global, int64_t local) {
        // A copy of whole blocks may read past the tensor, and then brings what is inside it.
        int64_t inside = copy.burst;
        while (inside > 0 && copy.burst - inside < block_bytes &&
               !known_global(copy.global + global, inside))
            --inside;
        if (const uint8_t* value = known_global(copy.global + global, inside)) {
            know_local({copy.local.buffer, copy.local.offset + local}, value, inside);
        }
    });
}

}  // namespace tiling_trace
