// Fills y. As in most of CANN's own operators, its struct comes from the host.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void fill(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    if (data.perCore == 0) return;
    GlobalTensor<DTYPE_Y> out;
    out.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_Y*>(y) + GetBlockIdx() * data.step);
    if (data.buffers == 0) {
        return DataCopy(out, LocalTensor<DTYPE_Y>(TPosition::VECOUT, 0, data.perCore), data.perCore);
    }
    TPipe pipe;
    TQue<QuePosition::VECOUT, 2> queue;
    pipe.InitBuffer(queue, data.buffers, data.bufferBytes);
    DataCopy(out, queue.AllocTensor<DTYPE_Y>(), data.perCore);
}

void fill_do(uint32_t blocks, void* stream, GM_ADDR x, GM_ADDR y, GM_ADDR tiling) {
    if (blocks > 0) fill<<<blocks, nullptr, stream>>>(x, y, nullptr, tiling);
}
