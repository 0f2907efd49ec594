// A stand-in for Ascend C, written from the API's documentation. A kernel that is built against it
// computes nothing, and tells the runner where each of its bytes would go.
#pragma once

#include "trace/build_macros.h"
#include "trace/copy.h"
#include "trace/cores.h"
#include "trace/cube.h"
#include "trace/entry.h"
#include "trace/intrinsics.h"
#include "trace/library.h"
#include "trace/pipe.h"
#include "trace/scalar.h"
#include "trace/tensor_list.h"
#include "trace/unmodelled.h"
#include "trace/vector.h"
#include "trace/vector_other.h"
#if __NPU_ARCH__ != 2201
#include "trace/register_memory.h"
#include "trace/simt.h"
#endif

// The tracer writes this one.
#include "kernel_tiling/kernel_tiling.h"
