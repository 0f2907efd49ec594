// Copies each tensor of a list, the first `total` of them.
#include "kernel_operator_list_tensor_intf.h"
#include "split.h"

extern "C" __global__ __aicore__ void copy_each(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(Split);
    GET_TILING_DATA(split, tiling);
    TPipe pipe;
    const LocalTensor<float> local = Scratch<float>(pipe, split.bufferBytes);
    ListTensorDesc inputs(x);
    // The outputs are found without the API, as many kernels do.
    const auto* words = reinterpret_cast<__gm__ uint64_t*>(y);
    for (int64_t index = GetBlockIdx(); index < split.total; index += GetBlockNum()) {
        uint64_t dims[8];
        TensorDesc<float> input;
        input.SetShapeAddr(dims);
        inputs.GetDesc(input, index);  // at: list
        int64_t count = 1;
        for (uint64_t axis = 0; axis < input.GetDim(); ++axis) count *= input.GetShape(axis);
        Load(local, input.GetDataObj(), count);
        Store(Global<float>(reinterpret_cast<GM_ADDR>(words[words[0] / 8 + index])), local, count);
    }
}
