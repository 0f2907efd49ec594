// y = the sum of the rows of x, with a row for each core: kernels whose cores work together.
#include "split.h"

extern "C" __global__ __aicore__ void sum(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(Split);
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
    KERNEL_TASK_TYPE(3, KERNEL_TYPE_MIX_AIC_1_2);
    GET_TILING_DATA(split, tiling);
    TPipe pipe;
    const LocalTensor<float> row = Scratch<float>(pipe, split.bufferBytes);
    const int64_t core = GetBlockIdx(), columns = split.tile, rows = split.total / columns;

    if (TILING_KEY_IS(0) || TILING_KEY_IS(1) || TILING_KEY_IS(2)) {
        if (TILING_KEY_IS(1) && core >= rows) return;
        if (core == 0) InitOutput(Global<float>(y), columns, 0.0f);
        SyncAll();  // at: barrier
        if (core >= rows) return;
        Load(row, Global<float>(x)[core * columns], columns);
        if (!TILING_KEY_IS(2)) SetAtomicAdd<float>();
        Store(Global<float>(y), row, columns);
        SetAtomicNone();
    } else if (TILING_KEY_IS(3)) {
        // Each cube core waits for both of its vector cores, but one without a row says nothing.
        if ASCEND_IS_AIC {
            CrossCoreWaitFlag(1);  // at: flag
            CrossCoreSetFlag<2, PIPE_FIX>(2);
        } else if (core < rows) {
            CrossCoreSetFlag<2, PIPE_MTE3>(1);
            CrossCoreWaitFlag(2);
            SetAtomicAdd<float>();
            Store(Global<float>(y), row, columns);
        }
    }
}
