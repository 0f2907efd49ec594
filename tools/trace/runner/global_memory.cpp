// Each tensor has address space of its own, far from the next, and no memory unless its values are
// given. So an address names its tensor, and a tensor's size costs nothing.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "events.h"
#include "launch.h"
#include "memory.h"

namespace tiling_trace {
namespace {

enum class Role { tensor, workspace, data, list, shapes };

struct Mapping {
    Role role;
    uintptr_t start;
    int64_t bytes, element_bytes;
    bool is_known;
};

/// By address. The launch's tensors come first, in its order.
std::vector<Mapping> mappings;
/// The space on each side of a mapping that counts as near it.
uint64_t margin;

const uint64_t page_bytes = sysconf(_SC_PAGESIZE);

Mapping* mapping_near(uintptr_t address) {
    const auto after = std::ranges::upper_bound(mappings, address + margin, {}, &Mapping::start);
    if (after == mappings.begin()) return nullptr;
    Mapping& near = after[-1];
    return address + margin - near.start < near.bytes + 2 * margin ? &near : nullptr;
}

void set_value(Mapping& mapping, const void* value, size_t bytes) {
    void* start = reinterpret_cast<void*>(mapping.start);
    // A struct may be longer than its data by its padding.
    const size_t padded = bytes + 8;
    mprotect(start, padded, PROT_READ | PROT_WRITE);
    memcpy(start, value, bytes);
    mprotect(start, padded, PROT_READ);
    mapping.is_known = true;
}

std::vector<uint64_t> list_words(const Argument& list) {
    std::vector<uint64_t> words{0};
    for (const size_t tensor : list.tensors) {
        const std::vector<uint64_t>& dims = launch.tensors[tensor].dims;
        words.push_back(uint64_t{1} << 32 | dims.size());
        words.insert(words.end(), dims.begin(), dims.end());
        if (dims.empty()) words.push_back(1);
    }
    words[0] = words.size() * sizeof(uint64_t);
    for (const size_t tensor : list.tensors) words.push_back(mappings[tensor].start);
    return words;
}

void report_outside(const Mapping* near, Use use, int64_t start, int64_t end, const Site& site) {
    const char* verb = use == Use::read ? "reads" : "writes";
    if (!near) {
        report(Weight::fault, "bounds", site, {},
               "%s global memory that is in no tensor: an absent one, or a wild address", verb);
    } else if (near->role == Role::workspace) {
        report(Weight::fault, "workspace", site, {},
               "%s bytes %ld..%ld of the workspace, which has %ld, of which CANN's libraries take "
               "the first %ld",
               verb, start, end, near->bytes, launch.system_workspace);
    } else if (near->role != Role::tensor) {
        report(Weight::fault, near->role == Role::data ? "data" : "bounds", site, {},
               "%s bytes %ld..%ld of %s, which has %ld", verb, start, end,
               near->role == Role::data   ? "the tiling data"
               : near->role == Role::list ? "the header of a tensor list"
                                          : "the output shapes",
               near->bytes);
    } else if (is_new(Weight::fault, near, site)) {
        begin_event("outside", site);
        fprintf(events,
                R"(,"tensor":%ld,"write":%s,"start":%ld,"end":%ld})"
                "\n",
                near - mappings.data(), use == Use::write ? "true" : "false", start, end);
    }
}

Mapping& workspace() { return mappings[launch.tensors.size()]; }

}  // namespace

char* reserve(uint64_t bytes) {
    void* start =
        mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start != MAP_FAILED) return static_cast<char*>(start);
    fprintf(stderr, "this machine does not give a process %lu bytes of address space\n", bytes);
    _exit(1);
}

std::vector<uint8_t*> map_arguments() {
    const auto add = [](Role role, int64_t bytes, int64_t element_bytes) {
        mappings.push_back({role, 0, bytes, element_bytes, false});
    };
    for (const TensorSpec& tensor : launch.tensors)
        add(Role::tensor, tensor.bytes, tensor.element_bytes);
    add(Role::workspace, launch.workspace, 4);
    // The shapes of outputs that only the kernel knows: a rank and 8 dims for each.
    add(Role::shapes, static_cast<int64_t>(launch.arguments.size()) * 9 * 8, 8);
    add(Role::data, static_cast<int64_t>(launch.data.size()), 1);
    for (const Argument& argument : launch.arguments) {
        if (argument.is_list)
            add(Role::list, static_cast<int64_t>(8 * list_words(argument).size()), 8);
    }

    // An index of 32 bits that has wrapped is still near its tensor, unless there are very many.
    const auto pages = [](uint64_t bytes) {
        return (bytes + page_bytes - 1) / page_bytes * page_bytes;
    };
    margin = pages(std::min<uint64_t>(uint64_t{1} << 36, (uint64_t{1} << 43) / mappings.size()));
    uint64_t total = 0;
    for (Mapping& mapping : mappings) {
        mapping.start = total + margin;
        total += pages(mapping.bytes) + 2 * margin;
    }
    const auto base = reinterpret_cast<uintptr_t>(reserve(total));
    for (Mapping& mapping : mappings) mapping.start += base;

    size_t next = 0;
    for (const TensorSpec& tensor : launch.tensors) {
        if (!tensor.value.empty())
            set_value(mappings[next], tensor.value.data(), tensor.value.size());
        ++next;
    }
    const Mapping& shapes = mappings[++next];
    Mapping& data = mappings[++next];
    set_value(data, launch.data.data(), launch.data.size());

    std::vector<uint8_t*> arguments;
    for (const Argument& argument : launch.arguments) {
        uintptr_t address = argument.tensors.empty() ? 0 : mappings[argument.tensors[0]].start;
        if (argument.is_list) {
            const std::vector<uint64_t> words = list_words(argument);
            set_value(mappings[++next], words.data(), 8 * words.size());
            address = mappings[next].start;
        }
        arguments.push_back(reinterpret_cast<uint8_t*>(address));
    }
    arguments.push_back(reinterpret_cast<uint8_t*>(shapes.start));
    arguments.push_back(user_workspace());
    arguments.push_back(reinterpret_cast<uint8_t*>(data.start));
    return arguments;
}

uint8_t* system_workspace() { return reinterpret_cast<uint8_t*>(workspace().start); }

uint8_t* user_workspace() { return system_workspace() + launch.system_workspace; }

void* tiling_data(const void* start, size_t offset, size_t bytes) {
    const size_t given = launch.data.size();
    if (offset + bytes <= (given + 7) / 8 * 8) return const_cast<void*>(start);
    const char* message = "takes %zu bytes of tiling data, but the plan has %zu";
    if (given > 0) stop("data", message, offset + bytes, given);
    // An entry takes its struct before it tests the key, even if that key's kernel uses no field.
    suspect("data", message, offset + bytes, given);
    return calloc(offset + bytes, 1);
}

void use_global(Use use, uintptr_t address, int64_t bytes, int64_t count, int64_t pitch) {
    if (bytes == 0 || count <= 0) return;
    progress = progress + 1;
    if (pitch < 0) {
        address += (count - 1) * pitch;
        pitch = -pitch;
    }
    Mapping* near = mapping_near(address);
    const auto start = static_cast<int64_t>(address - (near ? near->start : 0));
    const __int128 far = start + static_cast<__int128>(count - 1) * pitch + bytes;
    const auto end = static_cast<int64_t>(std::min<__int128>(far, INT64_MAX));
    const bool inside = near && bytes > 0 && start >= 0 && end <= near->bytes;
    if (!inside) report_outside(near, use, start, end, here());
    if (!near) return;
    if (near->role == Role::workspace)
        core->workspace = std::max(core->workspace, end - launch.system_workspace);
    if (use == Use::read || near->role != Role::tensor) return;

    near->is_known = false;
    const size_t tensor = near - mappings.data();
    if (inside) return record_write(tensor, {start, bytes, count, pitch});
    // What lands inside is still written, and is no gap.
    for (int64_t run = 0; run < std::min<int64_t>(count, 4096); ++run) {
        const __int128 from = start + static_cast<__int128>(run) * pitch;
        const auto clip = [&](__int128 at) {
            return static_cast<int64_t>(std::clamp<__int128>(at, 0, near->bytes));
        };
        if (clip(from) < clip(from + bytes))
            record_write(tensor, {clip(from), clip(from + bytes) - clip(from), 1, 0});
    }
}

const uint8_t* known_global(uintptr_t address, int64_t bytes) {
    const Mapping* near = mapping_near(address);
    const bool known = near && near->is_known && address >= near->start &&
                       address - near->start + bytes <= uint64_t(near->bytes);
    return known ? reinterpret_cast<const uint8_t*>(address) : nullptr;
}

void get_global(uintptr_t address, void* value, int bytes, bool is_integer) {
    use_global(Use::read, address, bytes);
    const uint8_t* known = known_global(address, bytes);
    known ? void(memcpy(value, known, bytes)) : guess(value, bytes, is_integer);
}

void set_global(uintptr_t address, const void*, int bytes) {
    use_global(Use::write, address, bytes);
}

bool set_atomic(bool atomic) { return std::exchange(core->atomic, atomic); }

void* guess_page(uintptr_t address, int64_t element_bytes) {
    auto* page = reinterpret_cast<uint8_t*>(address / page_bytes * page_bytes);
    mprotect(page, page_bytes, PROT_READ | PROT_WRITE);
    for (uint64_t at = 0; launch.guess && at < page_bytes; at += element_bytes) page[at] = 1;
    return page;
}

bool allow_global_pointer(uintptr_t address, const Site& site) {
    const Mapping* near = mapping_near(address);
    if (!near) return false;
    // A page can be read after its first fault, so a second one at the same address is a store.
    static uintptr_t last;
    const auto start = static_cast<int64_t>(address - near->start);
    if (start < 0 || start >= near->bytes) {
        report_outside(near, Use::read, start, start + near->element_bytes, site);
        end_run(false);
    }
    if (std::exchange(last, address) == address) {
        report(Weight::fault, "unsupported", site, {},
               "stores to global memory through a plain pointer, which is not traced");
        end_run(false);
    }
    mprotect(guess_page(address, near->element_bytes), page_bytes, PROT_READ);
    note_guess(site, true);
    return true;
}

}  // namespace tiling_trace
