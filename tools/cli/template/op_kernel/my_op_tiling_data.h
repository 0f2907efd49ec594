// Generated from the Rust definition of MyOp. Edit that, not this file.

#include <stddef.h>
#include <stdint.h>
#ifndef __cplusplus
#include <stdalign.h>
#include <stdbool.h>
#ifndef static_assert
#define static_assert _Static_assert
#endif
#endif

#ifndef TILING_STRUCT_MyOpTilingData
#define TILING_STRUCT_MyOpTilingData 0x1d5c5d6f
/// Each core computes its own range of `y`, one tile at a time.
typedef struct MyOpTilingData {
    /// The number of elements that each core computes, except for the last core.
    int64_t perCore;
    /// The number of elements that the last core computes.
    int64_t lastCore;
    /// The number of elements in one tile.
    uint32_t tile;
    /// The factor of `x2`.
    float alpha;
} MyOpTilingData;
static_assert(sizeof(MyOpTilingData) == 24, "size differs from the host's");
static_assert(offsetof(MyOpTilingData, perCore) == 0, "offset differs");
static_assert(offsetof(MyOpTilingData, lastCore) == 8, "offset differs");
static_assert(offsetof(MyOpTilingData, tile) == 16, "offset differs");
static_assert(offsetof(MyOpTilingData, alpha) == 20, "offset differs");
#elif TILING_STRUCT_MyOpTilingData != 0x1d5c5d6f
#error "another header has a different MyOpTilingData"
#endif

// The tiling keys, for TILING_KEY_IS.
/// copies=1
#define MY_OP_KEY_COPIES_1 0
/// copies=2
#define MY_OP_KEY_COPIES_2 1
