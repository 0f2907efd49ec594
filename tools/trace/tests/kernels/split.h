// What the test kernels share: a run of elements for each core, taken a tile at a time.
//
// A comment `// at: name` marks the line that a test expects a finding to name.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

struct Split {
    int64_t total, perCore, tile, bufferBytes;
};

template <class Work>
__aicore__ inline void ForEachTile(const Split& split, int64_t core, Work work) {
    const int64_t start = core * split.perCore;
    const int64_t end = start + split.perCore < split.total ? start + split.perCore : split.total;
    for (int64_t at = start; at < end; at += split.tile) {  // at: tiles
        work(at, at + split.tile < end ? split.tile : end - at);
    }
}

template <class T>
__aicore__ inline GlobalTensor<T> Global(GM_ADDR address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
}

template <class T>
__aicore__ inline void Load(const LocalTensor<T>& to, const GlobalTensor<T>& from, int64_t count) {
    DataCopyPad(to, from, {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0}, {false, 0, 0, 0});  // at: load
}

template <class T>
__aicore__ inline void Store(const GlobalTensor<T>& to, const LocalTensor<T>& from, int64_t count) {
    DataCopyPad(to, from, {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0});  // at: store
}

template <class T>
__aicore__ inline LocalTensor<T> Scratch(TPipe& pipe, int64_t bytes) {
    TBuf<> buffer;
    pipe.InitBuffer(buffer, bytes);  // at: scratch
    return buffer.Get<T>();
}
