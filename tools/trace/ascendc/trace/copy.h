// Copies, and whatever else reads or writes global memory.
#pragma once

#include "copy_params.h"

namespace tiling_trace {

constexpr int64_t most_bursts = 4095, longest_burst = (2 << 20) - 1;

/// Bursts, and the gaps from the end of one to the start of the next.
struct Bursts {
    int64_t count, bytes, global_gap, local_gap;
};

/// The padding of `DataCopyPad`, in elements.
struct Padding {
    Padding() = default;
    template <class T>
    Padding(const AscendC::DataCopyPadExtParams<T>& given)
        : left(given.leftPadding), right(given.rightPadding) {}
    Padding(bool, Stride<uint8_t> left, Stride<uint8_t> right, Anything)
        : left(left), right(right) {}

    int64_t left = 0, right = 0;
};

inline void copy(Use use, Global global, Local local, Bursts bursts, Padding padding = {},
                 AscendC::PaddingMode mode = AscendC::PaddingMode::Normal) {
    if (bursts.count == 0 || bursts.bytes == 0) return;
    if (bursts.count > most_bursts || bursts.bytes > longest_burst) {
        fault("wrap", "copies %lld bursts of %lld bytes, but the most are %lld of %lld",
              bursts.count, bursts.bytes, most_bursts, longest_burst);
    }
    const bool compact = mode == AscendC::PaddingMode::Compact;
    const int64_t left = compact ? 0 : local.bytes(padding.left),
                  right = compact ? 0 : local.bytes(padding.right);
    if (left > block_bytes || right > block_bytes) {
        fault("alignment", "pads by %lld and %lld bytes, but the most is 32 a side", left, right);
    }
    const int64_t padded = compact ? bursts.bytes : whole_blocks(left + bursts.bytes + right);
    const Loop repeats{bursts.count, bursts.bytes + bursts.global_gap,
                       compact ? padded : padded + bursts.local_gap};
    const Loop* outer = outer_loops(use);
    transfer({use,
              global.address,
              local.place,
              bursts.bytes,
              use == Use::read ? padded : bursts.bytes,
              left,
              {repeats, outer[0], outer[1]},
              outer[0].count == 0 ? 1 : 3});
}

/// The bytes that a copy of whole blocks moves of `elements`.
inline int64_t rounded_down(Local local, int64_t elements, decltype(fault) report) {
    const int64_t bytes = local.bytes(elements), lost = bytes % block_bytes;
    if (lost != 0) {
        report("alignment",
               "DataCopy moves whole 32-byte blocks, so it loses the last %lld of %lld bytes", lost,
               bytes);
    }
    return bytes - lost;
}

inline void copy_blocks(Use use, Global global, Local local,
                        const AscendC::DataCopyParams& params) {
    const int64_t from = params.srcStride * block_bytes, to = params.dstStride * block_bytes;
    const bool in = use == Use::read;
    copy(use, global, local,
         {params.blockCount, params.blockLen * block_bytes, in ? from : to, in ? to : from});
}

template <class T>
void fill(Global global, uint64_t elements) {
    use_global(Use::write, global.address, bytes_of<T>(static_cast<int64_t>(elements)));
}

/// An atomic operation on one element, which gives the element's earlier value.
template <class T>
T update(T* element) {
    const bool before = set_atomic(true);
    use_global(Use::write, reinterpret_cast<uintptr_t>(element), sizeof(T));
    set_atomic(before);
    T earlier;
    guess(&earlier, sizeof(T), std::is_integral_v<T>);
    return earlier;
}

}  // namespace tiling_trace

namespace AscendC {

template <class...>
void DataCopy(tt::Local to, tt::Global from, tt::Count<uint32_t> elements) {
    tt::copy(tt::Use::read, from, to, {1, tt::rounded_down(to, elements, tt::fault), 0, 0});
}
/// A kernel may write the rest another way. If it does not, there is a gap.
template <class...>
void DataCopy(tt::Global to, tt::Local from, tt::Count<uint32_t> elements) {
    tt::copy(tt::Use::write, to, from, {1, tt::rounded_down(from, elements, tt::suspect), 0, 0});
}
template <class...>
void DataCopy(tt::Local to, tt::Local from, tt::Count<uint32_t> elements) {
    tt::copy_local(to.place, from.place, tt::rounded_down(to, elements, tt::fault));
}

template <class...>
void DataCopy(tt::Local to, tt::Global from, const DataCopyParams& params,
              DataCopyEnhancedParams = {}) {
    tt::copy_blocks(tt::Use::read, from, to, params);
}
template <class...>
void DataCopy(tt::Global to, tt::Local from, const DataCopyParams& params,
              DataCopyEnhancedParams = {}) {
    tt::copy_blocks(tt::Use::write, to, from, params);
}
template <class...>
void DataCopy(tt::Local to, tt::Local from, const DataCopyParams& params,
              DataCopyEnhancedParams = {}) {
    const auto use = [&](tt::Local tensor, int64_t gap, tt::Use how) {
        const int64_t blocks = params.blockCount * (params.blockLen + gap) - gap;
        tt::use_local(tensor.place, blocks * ONE_BLK_SIZE, how, ONE_BLK_SIZE, gap == 0);
    };
    if (params.blockCount == 0 || params.blockLen == 0) return;
    use(from, params.srcStride, tt::Use::read);
    use(to, params.dstStride, tt::Use::write);
}

#define TILING_TRACE_PADDED_COPIES(Params)                                                       \
    template <class = void, PaddingMode mode = PaddingMode::Normal>                              \
    void DataCopyPad(tt::Local to, tt::Global from, const Params& params, tt::Padding padding) { \
        const int64_t global_gap = params.srcStride, local_gap = params.dstStride;               \
        tt::copy(tt::Use::read, from, to,                                                        \
                 {params.blockCount, params.blockLen, global_gap, local_gap * ONE_BLK_SIZE},     \
                 padding, mode);                                                                 \
    }                                                                                            \
    template <class = void, PaddingMode mode = PaddingMode::Normal>                              \
    void DataCopyPad(tt::Global to, tt::Local from, const Params& params) {                      \
        const int64_t global_gap = params.dstStride, local_gap = params.srcStride;               \
        tt::copy(tt::Use::write, to, from,                                                       \
                 {params.blockCount, params.blockLen, global_gap, local_gap * ONE_BLK_SIZE}, {}, \
                 mode);                                                                          \
    }
TILING_TRACE_PADDED_COPIES(DataCopyParams)
TILING_TRACE_PADDED_COPIES(DataCopyExtParams)
TILING_TRACE_IGNORED(SetPadValue)

template <class T, uint8_t rank, NdDmaConfig config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& to, const GlobalTensor<T>& from,
              const MultiCopyParams<T, rank>& params) {
    constexpr int64_t size = sizeof(T);
    const MultiCopyLoopInfo<rank>& axes = params.loopInfo;
    tt::Transfer transfer{tt::Use::read, from.address_, to.place_, size, size, 0, {}, rank, size};
    for (int axis = 0; axis < rank; ++axis) {
        const int64_t left =
            config.loopLpSize == config.unsetPad ? axes.loopLpSize[axis] : config.loopLpSize;
        const int64_t right =
            config.loopRpSize == config.unsetPad ? axes.loopRpSize[axis] : config.loopRpSize;
        const int64_t pitch = axes.loopDstStride[axis] * size;
        transfer.loops[axis] = {axes.loopSize[axis],
                                static_cast<int64_t>(axes.loopSrcStride[axis] * size), pitch};
        transfer.left_padding += left * pitch;
        transfer.local_burst += (left + right) * pitch;
    }
    tt::transfer(transfer);
}

inline void SetLoopModePara(const LoopModeParams& params, DataCopyMVType direction) {
    const bool in = direction == DataCopyMVType::OUT_TO_UB;
    const auto loop = [in](int64_t count, int64_t from, int64_t to) {
        return tt::Loop{count, in ? from : to, in ? to : from};
    };
    tt::Loop* loops = tt::outer_loops(in ? tt::Use::read : tt::Use::write);
    loops[0] = loop(params.loop1Size, params.loop1SrcStride, params.loop1DstStride);
    loops[1] = loop(params.loop2Size, params.loop2SrcStride, params.loop2DstStride);
}
inline void ResetLoopModePara(DataCopyMVType direction) { SetLoopModePara({}, direction); }

template <class T>
void InitOutput(const GlobalTensor<T>& tensor, tt::Count<uint32_t> elements, tt::Anything = {}) {
    tt::fill<T>(tensor, elements);
}
template <class T>
void InitGlobalMemory(const GlobalTensor<T>& tensor, uint64_t elements, tt::Anything) {
    tt::fill<T>(tensor, elements);
}
template <class T>
void Fill(const GlobalTensor<T>& tensor, uint64_t elements, tt::Anything) {
    tt::fill<T>(tensor, elements);
}

template <class...>
void SetAtomicAdd() {
    tt::set_atomic(true);
}
template <class...>
void SetAtomicMax() {
    tt::set_atomic(true);
}
template <class...>
void SetAtomicMin() {
    tt::set_atomic(true);
}
template <class...>
void SetAtomicType() {}
inline void SetAtomicNone() { tt::set_atomic(false); }
inline void DisableDmaAtomic() { SetAtomicNone(); }

template <class T>
T AtomicAdd(T* element, tt::Anything) {
    return tt::update(element);
}
template <class T>
T AtomicMax(T* element, tt::Anything) {
    return tt::update(element);
}
template <class T>
T AtomicMin(T* element, tt::Anything) {
    return tt::update(element);
}
template <class T>
T AtomicExch(T* element, tt::Anything) {
    return tt::update(element);
}
template <class T>
T AtomicCas(T* element, tt::Anything, tt::Anything) {
    return tt::update(element);
}

template <class T>
T ReadGmByPassDCache(const T* element) {
    T value;
    tt::get_global(reinterpret_cast<uintptr_t>(element), &value, sizeof(T), std::is_integral_v<T>);
    return value;
}
template <class T>
void WriteGmByPassDCache(T* element, std::type_identity_t<T> value) {
    tt::set_global(reinterpret_cast<uintptr_t>(element), &value, sizeof(T));
}

}  // namespace AscendC
