// y = 2 x on a classic core, in several ways. Each is right for some plans and wrong for others.
#include "split.h"

using T = DTYPE_X;

/// Double buffers, and copies of exact bytes or of whole blocks.
template <bool inBlocks>
__aicore__ inline void Queued(TPipe& pipe, const Split& split, GlobalTensor<T> x, GlobalTensor<T> y) {
    TQue<QuePosition::VECIN, 2> in;
    TQue<QuePosition::VECOUT, 2> out;
    pipe.InitBuffer(in, 2, split.bufferBytes);
    pipe.InitBuffer(out, 2, split.bufferBytes);  // at: out
    ForEachTile(split, GetBlockIdx(), [&](int64_t at, int64_t count) {
        LocalTensor<T> given = in.AllocTensor<T>();
        inBlocks ? DataCopy(given, x[at], count) : Load(given, x[at], count);  // at: blocks
        in.EnQue(given);
        given = in.DeQue<T>();
        LocalTensor<T> result = out.AllocTensor<T>();
        Add(result, given, given, count);
        in.FreeTensor(given);
        out.EnQue(result);
        result = out.DeQue<T>();
        inBlocks ? DataCopy(y[at], result, {1, uint16_t(count * sizeof(T) / 32), 0, 0}) : Store(y[at], result, count);
        out.FreeTensor(result);
    });
}

extern "C" __global__ __aicore__ void twice(GM_ADDR xAddress, GM_ADDR yAddress, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(Split);
    GET_TILING_DATA(split, tiling);  // at: data
    const GlobalTensor<T> x = Global<T>(xAddress), y = Global<T>(yAddress);
    const int64_t core = GetBlockIdx();
    TPipe pipe;
    if (TILING_KEY_IS(0)) return Queued<false>(pipe, split, x, y);  // at: keys
    if (TILING_KEY_IS(1)) return Queued<true>(pipe, split, x, y);

    const LocalTensor<T> local = Scratch<T>(pipe, split.bufferBytes);
    if (TILING_KEY_IS(2)) {
        // Each core takes a whole tile, wherever the next core starts.
        Store(y[core * split.perCore], local, split.tile);
    } else if (TILING_KEY_IS(3)) {
        // The result goes behind the input, in the same buffer.
        ForEachTile(split, core, [&](int64_t at, int64_t count) {
            Load(local, x[at], count);
            Muls(local[split.tile], local, T(2), count);  // at: behind
            Store(y[at], local, count);
        });
    } else if (TILING_KEY_IS(4)) {
        // It fills whole repeats of 256 bytes, beside the buffer that has the input.
        const LocalTensor<T> next = Scratch<T>(pipe, split.tile * sizeof(T));
        ForEachTile(split, core, [&](int64_t at, int64_t count) {
            constexpr int64_t lanes = 256 / sizeof(T);
            Load(next, x[at], count);
            Duplicate(local, T(2), lanes, (count + lanes - 1) / lanes, 1, 8);  // at: repeats
            Mul(next, next, local, count);
            Store(y[at], next, count);
        });
    } else if (TILING_KEY_IS(5)) {
        // The same fill, beside a buffer that holds nothing.
        Scratch<T>(pipe, 256);
        Duplicate(local, T(2), 256 / sizeof(T), 1, 1, 8);  // at: idle
        ForEachTile(split, core, [&](int64_t at, int64_t count) { Store(y[at], local, count); });
    } else if (TILING_KEY_IS(6)) {
        const DataCopyParams narrow(1, split.perCore * sizeof(T), 0, 0);  // at: length
        DataCopyPad(y[core * split.perCore], local, narrow);
    } else if (TILING_KEY_IS(7)) {
        const int32_t start = static_cast<int32_t>(core) * static_cast<int32_t>(split.perCore);  // at: signed
        for (int64_t at = 0; at < split.perCore; at += split.tile) Store(y[start + at], local, split.tile);
    } else if (TILING_KEY_IS(8)) {
        const uint32_t start = static_cast<uint32_t>(core) * static_cast<uint32_t>(split.perCore);  // at: unsigned
        for (int64_t at = 0; at < split.perCore; at += split.tile) Store(y[start + at], local, split.tile);
    } else if (TILING_KEY_IS(9)) {
        const int64_t tiles = split.perCore / split.tile;  // at: divide
        for (int64_t tile = 0; tile < tiles; ++tile)
            Store(y[core * split.perCore + tile * split.tile], local, split.tile);
    } else if (TILING_KEY_IS(10)) {
        // It goes by way of the workspace.
        const GlobalTensor<T> staged = Global<T>(GetUserWorkspace(workspace));
        ForEachTile(split, core, [&](int64_t at, int64_t count) {
            Store(staged[at], local, count);
            Store(y[at], local, count);
        });
    } else if (TILING_KEY_IS(11)) {
        // Cores take turns, a tile each.
        for (int64_t at = core * split.tile; at < split.total; at += GetBlockNum() * split.tile)
            Store(y[at], local, split.tile);
    } else if (TILING_KEY_IS(12)) {
        // Each core has `perCore` columns of rows that are `tile` long.
        const uint32_t bytes = split.perCore * sizeof(T), gap = split.tile * sizeof(T) - bytes;
        const DataCopyExtParams columns(split.total / split.tile, bytes, 0, gap, 0);
        DataCopyPad(y[core * split.perCore], local, columns);  // at: columns
    } else if (TILING_KEY_IS(13)) {
        TQue<QuePosition::VECOUT, 1> queue;
        pipe.InitBuffer(queue, 1, split.bufferBytes);
        ForEachTile(split, core, [&](int64_t at, int64_t count) {
            Store(y[at], queue.AllocTensor<T>(), count);  // at: unfreed
        });
    } else if (TILING_KEY_IS(14)) {
        reinterpret_cast<__gm__ T*>(yAddress)[core] = 0;  // at: pointer
    } else if (TILING_KEY_IS(15)) {
        IBSet(x.ReinterpretCast<int32_t>(), local.ReinterpretCast<int32_t>(), 0, 0);  // at: unmodelled
    } else if (TILING_KEY_IS(17)) {
        // It places its tensor itself, with a length that means nothing.
        const LocalTensor<T> placed(TPosition::VECOUT, split.bufferBytes, 1 << 20);
        ForEachTile(split, core, [&](int64_t at, int64_t count) { Store(y[at], placed, count); });
    } else if (TILING_KEY_IS(16)) {
        // A pool is a second limit.
        TBufPool<TPosition::VECCALC> pool;
        TBuf<> buffer;
        pipe.InitBufPool(pool, split.bufferBytes);
        pool.InitBuffer(buffer, split.tile * sizeof(T));  // at: pool
        ForEachTile(split, core, [&](int64_t at, int64_t count) { Store(y[at], buffer.Get<T>(), count); });
    }
}
