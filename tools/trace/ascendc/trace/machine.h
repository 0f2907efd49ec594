// What the stand-in tells the runner, and asks of it. Sizes and offsets are in bytes.
#pragma once

#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)
namespace tiling_trace {

constexpr int64_t block_bytes = 32;
constexpr int64_t vector_bytes = 256;

// --- Findings

/// The kernel cannot go on, or the trace cannot follow it. `kind` names a kind of finding.
[[noreturn]] void stop(const char* kind, const char* format, ...);
void fault(const char* kind, const char* format, ...);
/// Something that a correct kernel may do. It is a fault if the plan has another one.
void suspect(const char* kind, const char* format, ...);

// --- The launch

int64_t block_index();
int64_t block_count();
int64_t sub_block_index();
int64_t sub_block_count();
bool key_is(uint64_t key);
/// The tiling data, once `bytes` of it from `offset` are known to exist.
void* tiling_data(const void* start, size_t offset, size_t bytes);
uint8_t* system_workspace();
uint8_t* user_workspace();

// --- Between cores

void barrier(bool with_cube_cores);
void set_flag(int mode, int id);
void wait_flag(int id);

// --- Local memory

/// A byte of a buffer. Buffer 0 is no buffer.
struct Place {
    uint32_t buffer;
    int64_t offset;
};

/// Where buffers are laid end to end: all of UB, or the part that a `TBufPool` has.
struct Arena {
    int64_t start, next, end;
    bool is_pool;
};

enum class Memory { ub, cube };
enum class Use { read, write };

/// This core's latest `TPipe`.
void*& current_pipe();
/// Frees all of UB.
Arena empty_ub();
/// Makes `copies` buffers, whose numbers go to `buffers`.
void make_buffers(Arena& arena, Memory memory, bool queued, int copies, int64_t bytes,
                  uint32_t* buffers);
Arena make_pool(Arena& parent, int64_t bytes);
/// For a kernel that lays out its memory itself.
Place fixed_place(Memory memory, int64_t address);
/// Takes a queue's buffer, if it is free.
bool acquire(uint32_t buffer);
void release(uint32_t buffer);
bool is_free(uint32_t buffer);
bool is_in_ub(Place place);
uintptr_t address_of(Place place);
Place place_of(const volatile void* address);

/// An operation uses `bytes` from `place`, which must be a multiple of `alignment`. It is `dense`
/// if it uses every one of them.
void use_local(Place place, int64_t bytes, Use use, int64_t alignment = block_bytes,
               bool dense = true);
/// An operation uses some bytes from `place` on.
void use_local_from(Place place, Use use, int64_t alignment = block_bytes);
/// As `use_local`, for a vector register.
void use_by_register(const volatile void* address, int64_t bytes, Use use, int64_t alignment);
void get_local(Place place, void* value, int bytes, bool is_integer);
void set_local(Place place, const void* value, int bytes);

/// The state that `SetVectorMask` and `SetMaskCount` leave.
struct VectorMask {
    bool counts;
    int64_t lanes;
};
VectorMask& vector_mask();

// --- Global memory

/// `count` repeats, each so many bytes after the start of the one before.
struct Loop {
    int64_t count, global_pitch, local_pitch;
};

/// A copy between global and local memory: one burst, inside loops from the innermost out.
struct Transfer {
    Use use;  ///< Of global memory.
    uintptr_t global;
    Place local;
    int64_t burst;
    /// What a burst takes of local memory, with its padding, and where its own bytes start there.
    int64_t local_burst, left_padding;
    Loop loops[5];
    int depth;
    /// What the local address must be a multiple of.
    int64_t alignment = block_bytes;
};

void transfer(const Transfer& transfer);
/// What `SetLoopModePara` adds to later copies: two loops, or none if the first count is 0.
Loop* outer_loops(Use use);
void copy_local(Place to, Place from, int64_t bytes);
/// Uses `count` runs of global memory, without a buffer that the trace follows.
void use_global(Use use, uintptr_t start, int64_t bytes, int64_t count = 1, int64_t pitch = 0);
void get_global(uintptr_t address, void* value, int bytes, bool is_integer);
void set_global(uintptr_t address, const void* value, int bytes);
/// Whether later writes are atomic. Returns what it was before.
bool set_atomic(bool atomic);
/// Makes up a value that only a device can know.
void guess(void* value, int bytes, bool is_integer);
/// As `guess`, for a count that an instruction gives whether or not the kernel wants it.
uint64_t guess_count();

}  // namespace tiling_trace
#pragma GCC visibility pop
