// Barriers and flags between cores.

#include "core.h"
#include "events.h"
#include "launch.h"

namespace tiling_trace {
namespace {

void need_all_at_once() {
    static bool met;
    if (!std::exchange(met, true)) {
        begin_event("barrier", here());
        fputs("}\n", events);
    }
    if (launch.all_at_once) return;
    stop("barrier", "waits for all %ld blocks, but the SoC cannot run so many at once",
         launch.blocks);
}

/// The modes of `CrossCoreSetFlag`.
enum Mode { all_of_a_kind = 0, vector_pair = 1, whole_block = 2, one_vector_core = 4 };

/// Whether the running core is the last of `group` to set this flag for this time.
bool set_last(const std::vector<Core*>& group, int mode, int id) {
    const int64_t times = ++core->flags_set[mode][id];
    for (const Core* other : group) {
        if (other->flags_set[mode][id] < times) return false;
    }
    return true;
}

std::vector<Core*> cores_of(int64_t first_block, int64_t end_block, bool cube) {
    std::vector<Core*> group;
    for (int64_t block = first_block; block < end_block; ++block) {
        for (int64_t number = 0; number < launch.cube_cores + launch.vector_cores; ++number) {
            if (core_of(block, number).is_cube == cube) group.push_back(&core_of(block, number));
        }
    }
    return group;
}

}  // namespace

void barrier(bool with_cube_cores) {
    static int64_t arrived[2];
    need_all_at_once();
    const int64_t cores =
        launch.blocks * (launch.vector_cores + with_cube_cores * launch.cube_cores);
    const int64_t needed = ++core->arrivals[with_cube_cores] * cores;
    ++arrived[with_cube_cores];
    wait_until(
        "a barrier", [=] { return arrived[with_cube_cores] >= needed; },
        [=, times = core->arrivals[with_cube_cores]](const Core& other) {
            return (with_cube_cores || !other.is_cube) && other.arrivals[with_cube_cores] < times;
        });
    ++core->phase;
}

void set_flag(int mode, int id) {
    constexpr int per_core = flag_ids / 2;
    if (id >= (mode == one_vector_core && core->is_cube ? flag_ids : per_core))
        stop("barrier", "sets flag %d, which does not exist", id);
    const auto in_block = [](bool cube) { return cores_of(core->block, core->block + 1, cube); };
    if (mode == one_vector_core) {
        for (Core* other : in_block(!core->is_cube)) {
            if (!core->is_cube)
                ++other->flags_received[id + per_core * core->sub_block];
            else if (other->sub_block == id / per_core)
                ++other->flags_received[id % per_core];
        }
        return;
    }
    if (mode > whole_block)
        stop("unsupported", "sets a flag in mode %d, which is not modelled", mode);
    if (mode == all_of_a_kind) need_all_at_once();
    const auto senders =
        mode == all_of_a_kind ? cores_of(0, launch.blocks, core->is_cube) : in_block(core->is_cube);
    if (!set_last(senders, mode, id)) return;
    for (Core* receiver : mode == whole_block ? in_block(!core->is_cube) : senders) {
        ++receiver->flags_received[id];
        receiver->flag_is_global[id] = mode == all_of_a_kind;
    }
}

void wait_flag(int id) {
    if (id >= flag_ids) stop("barrier", "waits for flag %d, which does not exist", id);
    int64_t& received = core->flags_received[id];
    wait_until(
        "a flag", [&received] { return received > 0; },
        [id, &self = *core](const Core& other) {
            const auto is_behind = [&](int mode) {
                return other.flags_set[mode][id] < self.flags_set[mode][id];
            };
            if (self.flags_set[all_of_a_kind][id] > 0)
                return other.is_cube == self.is_cube && is_behind(all_of_a_kind);
            if (other.block != self.block) return false;
            return self.flags_set[vector_pair][id] > 0 ? !other.is_cube && is_behind(vector_pair)
                                                       : other.is_cube != self.is_cube;
        });
    --received;
    core->phase += core->flag_is_global[id];
}

}  // namespace tiling_trace
