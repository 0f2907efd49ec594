// The kernels' entry points. Each takes its tensors, the workspace, the plan's bytes, the tiling
// key and the index of a vector core, and knows nothing else about the call.
#pragma once

#include "device.h"

/// What every kernel is launched with.
struct Launch {
    uint8_t* workspace;
    const uint8_t* tiling;
    uint64_t key;
    int64_t core;
};

/// The key does not tell the dtype, so `y` brings it: CANN builds this kernel once for each.
void ones_like(Global y, const Launch& launch);

struct GeluQuantTensors {
    uint8_t *x, *input_scale, *input_offset, *y, *out_scale;
};
void gelu_quant_classic(const GeluQuantTensors& tensors, const Launch& launch);
void gelu_quant_regbase(const GeluQuantTensors& tensors, const Launch& launch);
