// Generated from the Rust definition of GeluQuant. Edit that, not this file.

#include <stddef.h>
#include <stdint.h>
#ifndef __cplusplus
#include <stdalign.h>
#include <stdbool.h>
#ifndef static_assert
#define static_assert _Static_assert
#endif
#endif

#ifndef TILING_STRUCT_GeluQuantTilingData
#define TILING_STRUCT_GeluQuantTilingData 0x85d1e357
/// Each core takes a run of units. The key's [`Template`] says what a unit is.
typedef struct GeluQuantTilingData {
    /// The units of each core but the last.
    int64_t normalCoreProcessNum;
    /// The units of the last core.
    int64_t tailCoreProcessNum;
    /// The length of a row.
    int64_t endAxisLen;
    /// The length of a row, rounded up to 8.
    int64_t endAxisLenAligned;
    /// The tiles down the matrix.
    int64_t rowOuter;
    /// The tiles across the matrix.
    int64_t colOuter;
    /// The rows of a tile.
    uint32_t rowInner;
    /// The rows of a tile at the bottom.
    uint32_t rowTail;
    /// The columns of a tile.
    uint32_t colInner;
    /// The columns of a tile at the right.
    uint32_t colTail;
    /// The cores with work.
    uint32_t usedCoreNum;
    /// The float32 buffers that UB is divided into.
    uint32_t coexistentNodeNum;
    /// The elements of each.
    uint32_t coexistentNodeElementNum;
    /// Where the scale comes from.
    /// QuantMode: 0 (static) or 1 (dynamic).
    uint32_t quantMode;
    /// The form of GELU.
    /// Approximate: 0 (none) or 1 (tanh).
    uint32_t approximate;
    /// The extent of `input_scale`.
    /// Extent: 0 (absent), 1 (scalar) or 2 (per_column).
    uint32_t inputScaleType;
    /// The extent of `input_offset`.
    /// Extent: 0 (absent), 1 (scalar) or 2 (per_column).
    uint32_t inputOffsetType;
    /// The tiling key.
    uint32_t tilingKey;
    /// The code of the dtype of `y`; 0 before regbase.
    uint32_t dstType;
    /// The code of the rounding; 0 before regbase.
    uint32_t roundMode;
} GeluQuantTilingData;
static_assert(sizeof(GeluQuantTilingData) == 104, "size differs from the host's");
static_assert(offsetof(GeluQuantTilingData, normalCoreProcessNum) == 0, "offset differs");
static_assert(offsetof(GeluQuantTilingData, tailCoreProcessNum) == 8, "offset differs");
static_assert(offsetof(GeluQuantTilingData, endAxisLen) == 16, "offset differs");
static_assert(offsetof(GeluQuantTilingData, endAxisLenAligned) == 24, "offset differs");
static_assert(offsetof(GeluQuantTilingData, rowOuter) == 32, "offset differs");
static_assert(offsetof(GeluQuantTilingData, colOuter) == 40, "offset differs");
static_assert(offsetof(GeluQuantTilingData, rowInner) == 48, "offset differs");
static_assert(offsetof(GeluQuantTilingData, rowTail) == 52, "offset differs");
static_assert(offsetof(GeluQuantTilingData, colInner) == 56, "offset differs");
static_assert(offsetof(GeluQuantTilingData, colTail) == 60, "offset differs");
static_assert(offsetof(GeluQuantTilingData, usedCoreNum) == 64, "offset differs");
static_assert(offsetof(GeluQuantTilingData, coexistentNodeNum) == 68, "offset differs");
static_assert(offsetof(GeluQuantTilingData, coexistentNodeElementNum) == 72, "offset differs");
static_assert(offsetof(GeluQuantTilingData, quantMode) == 76, "offset differs");
static_assert(offsetof(GeluQuantTilingData, approximate) == 80, "offset differs");
static_assert(offsetof(GeluQuantTilingData, inputScaleType) == 84, "offset differs");
static_assert(offsetof(GeluQuantTilingData, inputOffsetType) == 88, "offset differs");
static_assert(offsetof(GeluQuantTilingData, tilingKey) == 92, "offset differs");
static_assert(offsetof(GeluQuantTilingData, dstType) == 96, "offset differs");
static_assert(offsetof(GeluQuantTilingData, roundMode) == 100, "offset differs");
#elif TILING_STRUCT_GeluQuantTilingData != 0x85d1e357
#error "another header has a different GeluQuantTilingData"
#endif

// The tiling keys, for TILING_KEY_IS.
/// template=static_flat, dtypes=f16
#define GELU_QUANT_KEY_STATIC_FLAT_F16 1001
/// template=static_flat, dtypes=f16_with_f32
#define GELU_QUANT_KEY_STATIC_FLAT_F16_WITH_F32 1002
/// template=static_flat, dtypes=f32
#define GELU_QUANT_KEY_STATIC_FLAT_F32 1003
/// template=static_flat, dtypes=bf16
#define GELU_QUANT_KEY_STATIC_FLAT_BF16 1004
/// template=static_flat, dtypes=bf16_with_f32
#define GELU_QUANT_KEY_STATIC_FLAT_BF16_WITH_F32 1005
/// template=static_rows, dtypes=f16
#define GELU_QUANT_KEY_STATIC_ROWS_F16 1011
/// template=static_rows, dtypes=f16_with_f32
#define GELU_QUANT_KEY_STATIC_ROWS_F16_WITH_F32 1012
/// template=static_rows, dtypes=f32
#define GELU_QUANT_KEY_STATIC_ROWS_F32 1013
/// template=static_rows, dtypes=bf16
#define GELU_QUANT_KEY_STATIC_ROWS_BF16 1014
/// template=static_rows, dtypes=bf16_with_f32
#define GELU_QUANT_KEY_STATIC_ROWS_BF16_WITH_F32 1015
/// template=static_tiles, dtypes=f16
#define GELU_QUANT_KEY_STATIC_TILES_F16 1021
/// template=static_tiles, dtypes=f16_with_f32
#define GELU_QUANT_KEY_STATIC_TILES_F16_WITH_F32 1022
/// template=static_tiles, dtypes=f32
#define GELU_QUANT_KEY_STATIC_TILES_F32 1023
/// template=static_tiles, dtypes=bf16
#define GELU_QUANT_KEY_STATIC_TILES_BF16 1024
/// template=static_tiles, dtypes=bf16_with_f32
#define GELU_QUANT_KEY_STATIC_TILES_BF16_WITH_F32 1025
/// template=dynamic_rows, dtypes=f16
#define GELU_QUANT_KEY_DYNAMIC_ROWS_F16 1031
/// template=dynamic_rows, dtypes=f16_with_f32
#define GELU_QUANT_KEY_DYNAMIC_ROWS_F16_WITH_F32 1032
/// template=dynamic_rows, dtypes=f32
#define GELU_QUANT_KEY_DYNAMIC_ROWS_F32 1033
/// template=dynamic_rows, dtypes=bf16
#define GELU_QUANT_KEY_DYNAMIC_ROWS_BF16 1034
/// template=dynamic_rows, dtypes=bf16_with_f32
#define GELU_QUANT_KEY_DYNAMIC_ROWS_BF16_WITH_F32 1035
/// template=dynamic_long_rows, dtypes=f16
#define GELU_QUANT_KEY_DYNAMIC_LONG_ROWS_F16 1041
/// template=dynamic_long_rows, dtypes=f16_with_f32
#define GELU_QUANT_KEY_DYNAMIC_LONG_ROWS_F16_WITH_F32 1042
/// template=dynamic_long_rows, dtypes=f32
#define GELU_QUANT_KEY_DYNAMIC_LONG_ROWS_F32 1043
/// template=dynamic_long_rows, dtypes=bf16
#define GELU_QUANT_KEY_DYNAMIC_LONG_ROWS_BF16 1044
/// template=dynamic_long_rows, dtypes=bf16_with_f32
#define GELU_QUANT_KEY_DYNAMIC_LONG_ROWS_BF16_WITH_F32 1045
