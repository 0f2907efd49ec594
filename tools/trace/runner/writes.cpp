// A core's writes, merged as they come, so that a regular pattern takes no more memory as it grows.

#include "events.h"
#include "memory.h"

namespace tiling_trace {
namespace {

constexpr int64_t most_extents = 1 << 21;
int64_t extent_count;

Extent simplest(Extent extent) {
    if (extent.count > 1 && extent.pitch > extent.bytes) return extent;
    return {extent.start, (extent.count - 1) * extent.pitch + extent.bytes, 1, 0};
}

/// Joins an extent that continues each run of `last`, or lies within them.
bool widen(Extent& last, const Extent& next) {
    const int64_t shift = next.start - last.start;
    if (last.count != next.count || last.pitch != next.pitch || shift < 0 || shift > last.bytes)
        return false;
    last.bytes = std::max(last.bytes, shift + next.bytes);
    last = simplest(last);
    return true;
}

/// Joins an extent that has further runs of `last`.
bool lengthen(Extent& last, const Extent& next) {
    const int64_t pitch = last.count > 1   ? last.pitch
                          : next.count > 1 ? next.pitch
                                           : next.start - last.start;
    const bool follows = last.bytes == next.bytes && pitch > last.bytes &&
                         (next.count == 1 || next.pitch == pitch) &&
                         next.start == last.start + last.count * pitch;
    if (follows) last = {last.start, last.bytes, last.count + next.count, pitch};
    return follows;
}

/// Joins the last extent, which has stopped growing, to those before it.
void settle(std::vector<Extent>& extents) {
    while (extents.size() > 1) {
        Extent& before = extents.end()[-2];
        if (!widen(before, extents.back()) && !lengthen(before, extents.back())) return;
        extents.pop_back();
        --extent_count;
    }
}

}  // namespace

void record_write(size_t tensor, Extent extent) {
    std::vector<Extent>& extents = core->writes[{tensor, core->phase, core->atomic, here()}];
    extent = simplest(extent);
    if (!extents.empty() && widen(extents.back(), extent)) return;
    settle(extents);
    extents.push_back(extent);
    if (++extent_count > most_extents) {
        stop("unsupported", "the writes make over %ld separate patterns; trace a smaller call",
             most_extents);
    }
}

void flush_writes() {
    for (auto& [stream, extents] : std::exchange(core->writes, {})) {
        settle(extents);
        begin_event("writes", stream.site);
        fprintf(events, R"(,"tensor":%zu,"phase":%ld,"atomic":%s,"extents":)", stream.tensor,
                stream.phase, stream.atomic ? "true" : "false");
        char separator = '[';
        for (const auto& [start, bytes, count, pitch] : extents) {
            fprintf(events, "%c[%ld,%ld,%ld,%ld]", std::exchange(separator, ','), start, bytes,
                    count, pitch);
        }
        fputs("]}\n", events);
    }
}

}  // namespace tiling_trace
