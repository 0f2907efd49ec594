// Which bytes of UB a vector instruction uses.
#pragma once

#include <initializer_list>

#include "tensor.h"

namespace tiling_trace {

/// A mask, as the number of elements up to the last that it selects.
struct Lanes {
    template <class T>
    requires std::is_arithmetic_v<T> Lanes(T count) : count(static_cast<int64_t>(count)) {}
    Lanes(const uint64_t* bits) : Lanes(bits[1], bits[0]) {}
    Lanes(uint64_t high, uint64_t low)
        : count(vector_mask().counts ? static_cast<int64_t>(low)
                : high != 0          ? 128 - __builtin_clzll(high)
                : low != 0           ? 64 - __builtin_clzll(low)
                                     : 0) {}

    int64_t count;
};

/// An operand that is a tensor, or a scalar, which is in no buffer.
struct Source {
    template <class T>
    Source(const AscendC::LocalTensor<T>& tensor) : place(tensor.place_), bits(bits_of<T>) {}
    Source(Local tensor) : place(tensor.place), bits(tensor.bits) {}
    Source(const auto&) {}
    Source(Place place, int64_t bits) : place(place), bits(bits) {}

    Place place{};
    int64_t bits = 0;
};

/// A tensor that has one bit for each element of the others.
inline Source as_bits(Local tensor) { return {tensor.place, 1}; }
/// Of two operands that may both be tensors, the one that is not used as a scalar.
inline Source vector_of(Source first, Source second) { return first.bits != 0 ? first : second; }

/// An instruction on the first `elements` of each operand.
inline void use_elements(int64_t elements, Source to, std::initializer_list<Source> sources) {
    if (elements < 0) return fault("wrap", "works on %lld elements", elements);
    for (const Source& from : sources)
        use_local(from.place, (elements * from.bits + 7) / 8, Use::read);
    use_local(to.place, (elements * to.bits + 7) / 8, Use::write);
}

struct Strided {
    Source operand;
    int64_t block_stride, repeat_stride;
};

/// An instruction that repeats under a mask. The first operand is used as `first`. A mask that is a
/// count is of all repeats together, but for `Copy`.
inline void use_repeats(Lanes mask, int64_t repeats, std::initializer_list<Strided> operands,
                        Use first = Use::write, bool counts_each_repeat = false) {
    int64_t widest = 8;
    for (const Strided& each : operands)
        widest = each.operand.bits > widest ? each.operand.bits : widest;
    const bool counts_all = vector_mask().counts && !counts_each_repeat;
    const int64_t full =
        counts_each_repeat && vector_mask().counts ? INT32_MAX : 8 * vector_bytes / widest;
    int64_t lanes = mask.count == AscendC::MASK_PLACEHOLDER ? vector_mask().lanes : mask.count;
    if (counts_all) {
        repeats = (lanes + full - 1) / full;
        lanes -= (repeats - 1) * full;
    }
    if (repeats <= 0 || lanes <= 0) return;
    for (const Strided* each = operands.end(); each-- != operands.begin();) {
        if (each->operand.bits == 0) continue;
        const int64_t last = ((lanes < full ? lanes : full) * each->operand.bits + 7) / 8 - 1;
        const int64_t blocks =
            (repeats - 1) * each->repeat_stride + last / block_bytes * each->block_stride;
        const int64_t bytes = blocks * block_bytes + last % block_bytes + 1;
        use_local(each->operand.place, bytes, each == operands.begin() ? first : Use::read,
                  block_bytes, bytes == repeats * (last + 1));
    }
}

/// An instruction whose extents are not modelled. It writes `to`, and touches nothing but UB.
template <class... Others>
void use_somehow(const char* name, Local to, const Others&...) {
    if constexpr ((std::is_convertible_v<Others, Global> || ...)) unsupported(name);
    use_local_from(to.place, Use::write, 1);
}

}  // namespace tiling_trace

#define TILING_TRACE_IN_UB(name) \
    TILING_TRACE_ANY_ORDER(      \
        void name(tt::Local to, const auto&... others) { tt::use_somehow(#name, to, others...); })
