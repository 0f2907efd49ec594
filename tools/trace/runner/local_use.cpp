// What a core does within its buffers, and past their ends.
//
// Correct kernels overrun buffers, as when they round a count up. So an overrun is a fault only
// where it does harm: past the end of UB, over bytes that a neighbour goes on to read, or by a copy
// that runs at the same time as a neighbouring queue's work.

#include <algorithm>
#include <span>

#include "buffer.h"
#include "events.h"
#include "launch.h"
#include "memory.h"

namespace tiling_trace {
namespace {

/// Calls `visit` with each other buffer that has some of these bytes, and its own offsets of them.
void for_each_neighbour(const Buffer& buffer, int64_t start, int64_t end, const auto& visit) {
    for (const uint32_t number : core->buffers) {
        Buffer& other = buffers[number];
        const int64_t from = std::max<int64_t>(buffer.start + start - other.start, 0);
        const int64_t to = std::min(buffer.start + end - other.start, other.bytes);
        if (&other != &buffer && from < to) visit(other, from, to);
    }
}

[[gnu::noinline]] void overrun(Place place, int64_t bytes, Use use, bool dense) {
    const Buffer& buffer = buffers[place.buffer];
    const char* verb = use == Use::read ? "reads" : "writes";
    const int64_t start = place.offset, end = start + bytes;
    if (place.buffer == 0) {
        return report(bytes > 1 ? Weight::fault : Weight::warning, "buffer", here(), {},
                      "%s a local tensor that has no buffer", verb);
    }
    // A register's load is checked by its first byte, and may be of a vector that is not used.
    const bool is_certain = use == Use::write || bytes > 1;
    if (is_certain && (buffer.start + start < 0 || buffer.start + end > launch.ub_end)) {
        return report(Weight::fault, "buffer", here(), buffer.made_at,
                      "%s bytes %ld..%ld of the buffer of %ld bytes from {}, which is outside UB",
                      verb, start, end, buffer.bytes);
    }
    report(Weight::warning, "buffer", here(), buffer.made_at,
           "%s bytes %ld..%ld of the buffer of %ld bytes from {}", verb, start, end, buffer.bytes);
    if (use == Use::read || !dense) return;
    for_each_neighbour(buffer, start, end, [](Buffer& other, int64_t from, int64_t to) {
        const bool holds_data = from < other.written && (other.acquired || !other.queued);
        if (holds_data) other.spoiled = {from, std::min(to, other.written), here()};
    });
}

[[gnu::noinline]] void use_spoiled(Buffer& buffer, int64_t start, int64_t end, Use use,
                                   bool dense) {
    if (end <= buffer.spoiled.start || start >= buffer.spoiled.end) return;
    if (use == Use::read && dense) {
        report(Weight::fault, "buffer", buffer.spoiled.by, here(),
               "writes past the end of its buffer, over %ld bytes of the next that are then read "
               "at {}",
               buffer.spoiled.end - buffer.spoiled.start);
    }
    if (use == Use::write || dense) buffer.spoiled = {};
}

void report_copied_over(const Site& copy, const Buffer& other) {
    report(Weight::fault, "buffer", copy, other.made_at,
           "copies past the end of its buffer, into a queue that is in use, from {}");
}

/// The part of these bytes that the buffer has values for.
std::span<int16_t> values_at(Place place, int64_t bytes) {
    std::vector<int16_t>& values = buffers[place.buffer].values;
    const auto at = [&](int64_t offset) {
        return values.begin() + std::clamp<int64_t>(offset, 0, std::ssize(values));
    };
    return place.offset < 0 ? std::span<int16_t>()
                            : std::span(at(place.offset), at(place.offset + bytes));
}

void keep_values(Place place, const auto& values) {
    Buffer& buffer = buffers[place.buffer];
    buffer.values.resize(std::min(buffer.bytes, launch.ub_end), -1);
    const std::span<int16_t> kept = values_at(place, std::ssize(values));
    std::copy_n(values.begin(), kept.size(), kept.begin());
}

}  // namespace

void use_local(Place place, int64_t bytes, Use use, int64_t alignment, bool dense) {
    Buffer& buffer = buffers[place.buffer];
    if (bytes <= 0 || buffer.memory != Memory::ub || core->is_cube) return;
    const int64_t start = place.offset, end = start + bytes;
    if ((start & (alignment - 1)) != 0) {
        report(Weight::fault, "alignment", here(), buffer.made_at,
               "uses byte %ld of the buffer from {}, but needs a multiple of %ld", start,
               alignment);
    }
    if (start < 0 || end > buffer.bytes) overrun(place, bytes, use, dense);
    core->ub_reach = std::max(core->ub_reach, buffer.start + end);
    if (buffer.spoiled.end != 0) use_spoiled(buffer, start, end, use, dense);
    if (!std::exchange(buffer.used, true) && buffer.copied_over_by != Site{})
        report_copied_over(buffer.copied_over_by, buffer);
    if (use == Use::read) return;
    buffer.written = std::max(buffer.written, end);
    if (!buffer.values.empty()) std::ranges::fill(values_at(place, bytes), -1);
}

void use_local_from(Place place, Use use, int64_t alignment) {
    use_local(place, 1, use, alignment, false);
    if (use == Use::read) return;
    Buffer& buffer = buffers[place.buffer];
    buffer.spoiled = {};
    std::ranges::fill(values_at(place, buffer.bytes), -1);
}

void use_by_register(const volatile void* address, int64_t bytes, Use use, int64_t alignment) {
    use_local(place_of(address), bytes, use, alignment, true);
}

void check_copied(Place place, int64_t bytes) {
    const Buffer& buffer = buffers[place.buffer];
    if (place.offset + bytes <= buffer.bytes || place.buffer == 0 || core->is_cube) return;
    for_each_neighbour(buffer, place.offset, place.offset + bytes,
                       [](Buffer& other, int64_t, int64_t) {
                           if (other.queued)
                               other.used ? report_copied_over(here(), other)
                                          : void(other.copied_over_by = here());
                       });
}

void know_local(Place place, const void* value, int64_t bytes) {
    keep_values(place, std::span(static_cast<const uint8_t*>(value), bytes));
}

void copy_local(Place to, Place from, int64_t bytes) {
    const std::span<const int16_t> source = values_at(from, std::max<int64_t>(bytes, 0));
    const std::vector<int16_t> values(source.begin(), source.end());
    use_local(from, bytes, Use::read);
    use_local(to, bytes, Use::write);
    if (!values.empty()) keep_values(to, values);
}

void get_local(Place place, void* value, int bytes, bool is_integer) {
    use_local(place, bytes, Use::read, 1);
    const std::span<const int16_t> values = values_at(place, bytes);
    if (std::ssize(values) < bytes || std::ranges::count(values, -1) > 0)
        return guess(value, bytes, is_integer);
    std::ranges::copy(values, static_cast<uint8_t*>(value));
}

void set_local(Place place, const void* value, int bytes) {
    use_local(place, bytes, Use::write, 1);
    know_local(place, value, bytes);
}

bool allow_local_pointer(uintptr_t address, const Site& site) {
    if (place_of(reinterpret_cast<void*>(address)).buffer == 0) return false;
    // Its later uses are not seen, so nothing that it reads can be vouched for.
    guess_page(address, sizeof(int64_t));
    note_guess(site, true);
    return true;
}

}  // namespace tiling_trace
