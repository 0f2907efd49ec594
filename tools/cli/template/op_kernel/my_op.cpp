// y = x1 + alpha * x2. Each core computes its own range of y, one tile at a time.
#include "kernel_operator.h"
#include "my_op_tiling_data.h"
#include "my_op_tiling_key.h"

template <uint32_t copies>
__global__ __aicore__ void my_op(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    using namespace AscendC;
    // CANN compiles the kernel once for each dtype of the OpDef, and defines this macro.
    using T = DTYPE_X1;
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(MyOpTilingData);
    GET_TILING_DATA_WITH_STRUCT(MyOpTilingData, plan, tiling);

    const int64_t core = GetBlockIdx();
    const int64_t start = core * plan.perCore;
    const int64_t end = start + (core + 1 == GetBlockNum() ? plan.lastCore : plan.perCore);
    GlobalTensor<T> x1Global, x2Global, yGlobal;
    x1Global.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(x1));
    x2Global.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(x2));
    yGlobal.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(y));

    TPipe pipe;
    TQue<TPosition::VECIN, 1> x1Queue, x2Queue;
    TQue<TPosition::VECOUT, 1> yQueue;
    pipe.InitBuffer(x1Queue, copies, plan.tile * sizeof(T));
    pipe.InitBuffer(x2Queue, copies, plan.tile * sizeof(T));
    pipe.InitBuffer(yQueue, copies, plan.tile * sizeof(T));

    for (int64_t at = start; at < end; at += plan.tile) {
        const int32_t count = end - at < plan.tile ? end - at : plan.tile;
        // DataCopyPad counts in bytes, so the last tile need not fill a 32-byte block.
        const DataCopyExtParams bytes{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
        const DataCopyPadExtParams<T> noPadding{false, 0, 0, 0};

        LocalTensor<T> x1Tile = x1Queue.AllocTensor<T>();
        LocalTensor<T> x2Tile = x2Queue.AllocTensor<T>();
        DataCopyPad(x1Tile, x1Global[at], bytes, noPadding);
        DataCopyPad(x2Tile, x2Global[at], bytes, noPadding);
        x1Queue.EnQue(x1Tile);
        x2Queue.EnQue(x2Tile);

        x1Tile = x1Queue.DeQue<T>();
        x2Tile = x2Queue.DeQue<T>();
        LocalTensor<T> yTile = yQueue.AllocTensor<T>();
        Muls(yTile, x2Tile, static_cast<T>(plan.alpha), count);
        PipeBarrier<PIPE_V>();
        Add(yTile, x1Tile, yTile, count);
        x1Queue.FreeTensor(x1Tile);
        x2Queue.FreeTensor(x2Tile);
        yQueue.EnQue(yTile);

        yTile = yQueue.DeQue<T>();
        DataCopyPad(yGlobal[at], yTile, bytes);
        yQueue.FreeTensor(yTile);
    }
}
