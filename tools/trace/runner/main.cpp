// Runs a kernel's cores one at a time, each until it ends or waits for another.
//
// The arguments are the file for the events, and the kernel's builds for the vector core and for
// the cube core.

#include <sys/mman.h>

#include <deque>
#include <iostream>
#include <memory>

#include "events.h"
#include "launch.h"
#include "memory.h"

namespace tiling_trace {

void catch_signals();

namespace {

using Entry = void (*)(uint8_t* const*);
Entry entries[2];
std::vector<uint8_t*> arguments;

/// A core is made when it is first needed, since a launch may have 65,535 blocks.
std::vector<std::unique_ptr<Core>> cores;
std::vector<char*> spare_stacks;
ucontext_t scheduler;

/// Where `TILING_KEY_IS` was first asked, and whether it has ever held.
Site key_asked_at;
bool key_asked, key_matched;

bool load(int module, const char* path) {
    void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void* entry = library ? dlsym(library, "tiling_trace_entry") : nullptr;
    Dl_info found;
    if (!entry || !dladdr(entry, &found)) return false;
    entries[module] = reinterpret_cast<Entry>(entry);
    module_bases[module] = found.dli_fbase;
    return true;
}

void run_entry() {
    entries[core->is_cube](arguments.data());
    core->ended = true;
}

void give_stack(Core& new_core) {
    constexpr size_t guard = 1 << 20;
    if (spare_stacks.empty()) {
        spare_stacks.push_back(reserve(stack_bytes));
        mprotect(spare_stacks.back() + guard, stack_bytes - guard, PROT_READ | PROT_WRITE);
    }
    new_core.stack = spare_stacks.back();
    spare_stacks.pop_back();
    getcontext(&new_core.context);
    new_core.context.uc_stack = {new_core.stack, 0, stack_bytes};
    new_core.context.uc_link = &scheduler;
    makecontext(&new_core.context, run_entry, 0);
}

void resume(Core& next) {
    core = &next;
    if (!next.stack) give_stack(next);
    stack_start = reinterpret_cast<uintptr_t>(next.stack);
    swapcontext(&scheduler, &next.context);
    if (!next.ended) return;
    progress = progress + 1;
    spare_stacks.push_back(next.stack);
    flush_stage();
    flush_writes();
    begin_event("core", {});
    fprintf(events, ",\"barriers\":%ld,\"workspace\":%ld}\n", next.phase, next.workspace);
}

[[noreturn]] void report_deadlock(Core& waiting) {
    core = &waiting;
    const auto kept_away = [&](const auto& other) {
        return other->ended && waiting.waits_for(*other);
    };
    const auto absent = std::ranges::find_if(cores, kept_away);
    if (absent == cores.end()) {
        report(Weight::fault, "barrier", waiting.waits_at, {},
               "waits for ever for %s that does not come", waiting.waits_on);
    } else {
        report(Weight::fault, "barrier", waiting.waits_at, {},
               "waits for ever for %s that %score %ld never reaches", waiting.waits_on,
               (*absent)->is_cube ? "the cube core beside " : "", (*absent)->index());
    }
    end_run(false);
}

[[noreturn]] void run_all() {
    const int64_t per_block = launch.cube_cores + launch.vector_cores;
    cores.resize(launch.blocks * per_block);
    std::deque<Core*> waiting;
    const auto resume_ready = [&] {
        for (size_t passed = 0; passed < waiting.size();) {
            Core& next = *waiting.front();
            waiting.pop_front();
            passed = next.can_go_on() ? (resume(next), 0) : passed + 1;
            if (!next.ended) waiting.push_back(&next);
        }
    };
    for (int64_t block = 0; block < launch.blocks; ++block) {
        for (int64_t number = 0; number < per_block; ++number) {
            resume(core_of(block, number));
            if (!core->ended) waiting.push_back(core);
        }
        resume_ready();
    }
    if (!waiting.empty()) report_deadlock(*waiting.front());
    if (key_asked && !key_matched) {
        core = cores.front().get();
        report(Weight::fault, "key", key_asked_at, {}, "no TILING_KEY_IS has the key %lu",
               launch.key);
        end_run(false);
    }
    end_run(true);
}

}  // namespace

Core& core_of(int64_t block, int64_t number) {
    auto& slot = cores[block * (launch.cube_cores + launch.vector_cores) + number];
    const bool is_cube = number < launch.cube_cores;
    if (!slot) slot.reset(new Core{block, is_cube ? 0 : number - launch.cube_cores, is_cube});
    return *slot;
}

int64_t Core::index() const {
    return block * std::max<int64_t>(launch.vector_cores, 1) + sub_block;
}

void wait_until(const char* what, std::function<bool()> can_go_on,
                std::function<bool(const Core&)> waits_for) {
    if (can_go_on()) return;
    core->can_go_on = std::move(can_go_on);
    core->waits_on = what;
    core->waits_for = std::move(waits_for);
    core->waits_at = here();
    swapcontext(&core->context, &scheduler);
}

int64_t block_index() { return core->block; }
int64_t block_count() { return launch.blocks; }
int64_t sub_block_index() { return core->sub_block; }
int64_t sub_block_count() { return core->is_cube ? 1 : launch.vector_cores; }

bool key_is(uint64_t key) {
    if (!std::exchange(key_asked, true)) key_asked_at = here();
    key_matched = key_matched || key == launch.key;
    return key == launch.key;
}

}  // namespace tiling_trace

int main(int count, char** words) {
    using namespace tiling_trace;
    std::ios::sync_with_stdio(false);
    if (count < 3 || !read_launch(std::cin) || !(events = fopen(words[1], "w"))) return 2;
    for (int word = 2; word < count; ++word) {
        if (load(word - 2, words[word])) continue;
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    arguments = map_arguments();
    map_local_memory();
    catch_signals();
    run_all();
}
