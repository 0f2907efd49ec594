// What the runner's parts ask of global and of local memory.
#pragma once

#include <vector>

#include "core.h"

namespace tiling_trace {

/// Address space that has no memory behind it, and that faults when it is touched.
char* reserve(uint64_t bytes);

/// Gives each tensor its addresses, and returns the entry's arguments.
std::vector<uint8_t*> map_arguments();
void map_local_memory();

/// The bytes at `address`, if the case gives them.
const uint8_t* known_global(uintptr_t address, int64_t bytes);
/// A copy has brought these bytes into a buffer.
void know_local(Place place, const void* value, int64_t bytes);
/// The engine that copies to and from global memory uses these bytes, apart from any padding.
void check_copied(Place place, int64_t bytes);

/// The kernel has used a plain pointer. These return whether it is into their memory, in which
/// case the access can be tried again.
bool allow_global_pointer(uintptr_t address, const Site& site);
bool allow_local_pointer(uintptr_t address, const Site& site);
/// Makes the page of `address` writable, and fills it with guessed numbers.
void* guess_page(uintptr_t address, int64_t element_bytes);

/// Records that the running core writes `extent` of a tensor.
void record_write(size_t tensor, Extent extent);
/// These report what the running core has done, and forget it.
void flush_writes();
void flush_stage();

/// Counts the uses of global memory, which a kernel that is getting on keeps making.
inline volatile uint64_t progress;

}  // namespace tiling_trace
