// What a kernel may use of its core. As on the NPU, it computes only in the on-chip buffer (UB),
// and reaches tensors only by copying. The harness implements this.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "numbers.h"

/// Stops the launch, with `otherwise` as the reason, unless `condition` holds.
void require(bool condition, const char* otherwise);

/// A kernel's own copy of the plan. Like `GET_TILING_DATA`, it takes `sizeof(T)` bytes on trust.
template <typename T>
T tiling_data(const uint8_t* bytes) {
    T data;
    std::memcpy(&data, bytes, sizeof data);
    return data;
}

/// An address in global memory, which holds the tensors and the workspace.
struct Global {
    uint8_t* address;
    DType dtype;

    Global operator+(int64_t elements) const {
        return {address + elements * size_of(dtype), dtype};
    }
};

/// The part of the workspace that follows the libraries' share.
Global user_workspace(uint8_t* workspace);

/// An address in on-chip memory.
struct Local {
    uint8_t* address;
    DType dtype;

    Local operator+(int64_t elements) const { return {address + elements * size_of(dtype), dtype}; }
    float get(int64_t index) const { return load(dtype, (*this + index).address); }
    void set(int64_t index, float value) const { store(dtype, (*this + index).address, value); }
};

/// The shape of a copy: `rows` runs of `length` elements, a pitch apart on either side.
struct Rows {
    int64_t rows, length, global_pitch, local_pitch;
};

void copy_in(Local to, Global from, Rows shape);
void copy_out(Global to, Local from, Rows shape);
inline void copy_in(Local to, Global from, int64_t length) { copy_in(to, from, {1, length, 0, 0}); }
inline void copy_out(Global to, Local from, int64_t length) {
    copy_out(to, from, {1, length, 0, 0});
}

/// Buffers of one size that are used in turn.
class Queue {
public:
    Local next(DType dtype) { return {buffers[turn++ % buffers.size()], dtype}; }

private:
    friend class Ub;
    std::vector<uint8_t*> buffers;
    size_t turn = 0;
};

/// An empty UB. Each buffer takes a multiple of 32 bytes of it and starts out full of NaN. The
/// address sanitizer stops any access beyond the bytes that were asked for.
class Ub {
public:
    Ub();
    Ub(const Ub&) = delete;
    ~Ub();

    Queue queue(int depth, int64_t bytes);
    Local buffer(DType dtype, int64_t bytes) { return queue(1, bytes).next(dtype); }
    /// Buffers that the NPU's kernel holds for its vector instructions and a CPU has no use for.
    void reserve(int count, int64_t bytes) { queue(count, bytes); }

private:
    int64_t used = 0, count = 0;
    uint8_t* arena;
};

inline int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }
inline int64_t align_up(int64_t a, int64_t b) { return ceil_div(a, b) * b; }

/// The pitch of rows of `length` elements that each start on a 32-byte boundary.
inline int64_t padded(int64_t length, DType dtype) { return align_up(length, 32 / size_of(dtype)); }

/// A run of indices.
struct Span {
    int64_t start, length;

    int64_t end() const { return start + length; }
};

/// `span` in pieces of `step`, then the rest.
inline std::vector<Span> tiles(Span span, int64_t step) {
    require(step > 0, "a loop does not advance");
    std::vector<Span> pieces;
    for (int64_t at = span.start; at < span.end(); at += step) {
        pieces.push_back({at, std::min(step, span.end() - at)});
    }
    return pieces;
}
