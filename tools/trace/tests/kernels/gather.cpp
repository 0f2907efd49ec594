// Rows of `tile` elements, picked by indices: kernels whose addresses depend on values.
#include "split.h"

extern "C" __global__ __aicore__ void pick(GM_ADDR x, GM_ADDR indices, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(Split);
    GET_TILING_DATA(split, tiling);
    TPipe pipe;
    const LocalTensor<float> row = Scratch<float>(pipe, split.bufferBytes);
    const LocalTensor<int32_t> index = Scratch<int32_t>(pipe, split.perCore * sizeof(int32_t));
    const int64_t first = GetBlockIdx() * split.perCore;
    Load(index, Global<int32_t>(indices)[first], split.perCore);
    if (TILING_KEY_IS(2)) Adds(index, index, 0, split.perCore);

    for (int64_t at = 0; at < split.perCore; ++at) {
        const int64_t picked = index.GetValue(at) * split.tile;  // at: index
        const int64_t own = (first + at) * split.tile;
        const bool gathers = TILING_KEY_IS(0) || TILING_KEY_IS(2), scatters = TILING_KEY_IS(1);
        Load(row, Global<float>(x)[gathers ? picked : own], split.tile);
        Store(Global<float>(y)[scatters ? picked : own], row, split.tile);
    }
}
