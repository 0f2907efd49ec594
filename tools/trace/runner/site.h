// Where the kernel is, as return addresses. The tracer turns them into a file and a line.
#pragma once

#include <dlfcn.h>

#include <array>
#include <cstdint>
#include <map>
#include <string>

namespace tiling_trace {

using Site = std::array<uintptr_t, 12>;

constexpr uintptr_t stack_bytes = 8 << 20;
/// The lowest address of the running core's stack.
inline uintptr_t stack_start;
/// Where the vector core's build and the cube core's are loaded.
inline void* module_bases[2];

/// Follows frame pointers, which x86-64 and AArch64 both store just below the return address.
inline Site site_from(uintptr_t counter, uintptr_t frame) {
    Site site{counter};
    for (size_t depth = 1;
         depth < site.size() && frame - stack_start < stack_bytes - 16 && frame % 8 == 0; ++depth) {
        const auto* saved = reinterpret_cast<const uintptr_t*>(frame);
        // One byte back is within the call, and not on the next line.
        site[depth] = saved[1] - 1;
        frame = saved[0];
    }
    return site;
}

[[gnu::noinline]] inline Site here() {
    return site_from(0, reinterpret_cast<uintptr_t>(__builtin_frame_address(0)));
}

/// The frames that are in the kernel's builds, each as a build and an offset in it.
inline const char* json(const Site& site) {
    static std::map<Site, std::string> known;
    std::string& text = known[site];
    if (!text.empty()) return text.c_str();
    for (const uintptr_t address : site) {
        Dl_info found;
        if (!dladdr(reinterpret_cast<void*>(address), &found)) continue;
        for (int module = 0; module < 2; ++module) {
            if (found.dli_fbase != module_bases[module]) continue;
            const uintptr_t offset = address - reinterpret_cast<uintptr_t>(found.dli_fbase);
            text += (text.empty() ? "[" : ",[") + std::to_string(module) + "," +
                    std::to_string(offset) + "]";
        }
    }
    text = "[" + text + "]";
    return text.c_str();
}

}  // namespace tiling_trace
