// Generated from the Rust definition of DynamicBlockQuant. Edit that, not this file.

#include <stddef.h>
#include <stdint.h>
#ifndef __cplusplus
#include <stdalign.h>
#include <stdbool.h>
#ifndef static_assert
#define static_assert _Static_assert
#endif
#endif

#ifndef TILING_STRUCT_DynamicBlockQuantTilingData
#define TILING_STRUCT_DynamicBlockQuantTilingData 0x1e2d4de8
/// The grid kernels lay cores over the matrix of blocks. The int8 kernels deal whole rows, and
/// then give each core a slot of the rows left over. Fields of the other kind are 0.
typedef struct DynamicBlockQuantTilingData {
    /// The tiling key.
    int64_t tilingKey;
    /// The vector cores of the SoC.
    int64_t totalCoreNum;
    /// The bytes of UB that the kernel may plan with.
    int64_t ubSize;
    /// Grid: the bytes of a vector register.
    int64_t vfLen;
    /// A floor on the inverse of the scale; 0 for none.
    float minScale;
    uint8_t roundModePH[4];
    /// The code of the rounding.
    int64_t roundMode;
    /// The code of the dtype of `y`.
    int64_t dstType;
    /// The rows of a block.
    int64_t blockSizeRow;
    /// The columns of a block.
    int64_t blockSizeCol;
    /// What a block's maximum becomes in hifloat8; 0 for 32768.
    float dstTypeMax;
    uint8_t batchNumPH[4];
    /// Grid: the matrices.
    int64_t batchNum;
    /// Grid: the rows of a matrix. Int8: the rows of all.
    int64_t rowNum;
    /// The columns.
    int64_t colNum;
    /// Grid: the blocks down one matrix.
    int64_t singleBatchRowBlockLoopNum;
    /// Grid: the blocks down all matrices.
    int64_t rowBlockLoopNum;
    /// Grid: the blocks across.
    int64_t colBlockLoopNum;
    /// Grid: the blocks down a tile in UB.
    int64_t rowUbBlockLoopNum;
    /// Grid: the blocks across a tile.
    int64_t colUbBlockLoopNum;
    /// Grid: the rows of a tile.
    int64_t rowUbFactor;
    /// Grid: the columns of a tile.
    int64_t colUbFactor;
    /// The cores with work.
    int64_t usedCoreNum;
    /// Grid: the cores down.
    int64_t rowTileNum;
    /// Grid: the cores across.
    int64_t colTileNum;
    /// Grid: the blocks down a normal core.
    int64_t normalCoreRowTileNum;
    /// Grid: the blocks across a normal core.
    int64_t normalCoreColTileNum;
    /// Grid: the blocks down a tail core.
    int64_t tailCoreRowTileNum;
    /// Grid: the blocks across a tail core.
    int64_t tailCoreColTileNum;
    /// Grid: the normal cores down.
    int64_t rowNormalCoreNum;
    /// Grid: the normal cores across.
    int64_t colNormalCoreNum;
    /// Grid: the tail cores down.
    int64_t rowTailCoreNum;
    /// Grid: the tail cores across.
    int64_t colTailCoreNum;
    /// Int8: the whole rows of each core.
    int64_t perCoreRowNum;
    /// Int8: the row of each core's slot.
    int64_t tailRowList[50];
    /// Int8: the first block of each slot.
    int64_t tailColBlockStartList[50];
    /// Int8: the block after the last of each slot.
    int64_t tailColBlockEndList[50];
} DynamicBlockQuantTilingData;
static_assert(sizeof(DynamicBlockQuantTilingData) == 1456, "size differs from the host's");
static_assert(offsetof(DynamicBlockQuantTilingData, tilingKey) == 0, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, totalCoreNum) == 8, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, ubSize) == 16, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, vfLen) == 24, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, minScale) == 32, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, roundMode) == 40, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, dstType) == 48, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, blockSizeRow) == 56, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, blockSizeCol) == 64, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, dstTypeMax) == 72, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, batchNum) == 80, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, rowNum) == 88, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, colNum) == 96, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, singleBatchRowBlockLoopNum) == 104, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, rowBlockLoopNum) == 112, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, colBlockLoopNum) == 120, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, rowUbBlockLoopNum) == 128, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, colUbBlockLoopNum) == 136, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, rowUbFactor) == 144, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, colUbFactor) == 152, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, usedCoreNum) == 160, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, rowTileNum) == 168, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, colTileNum) == 176, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, normalCoreRowTileNum) == 184, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, normalCoreColTileNum) == 192, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, tailCoreRowTileNum) == 200, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, tailCoreColTileNum) == 208, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, rowNormalCoreNum) == 216, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, colNormalCoreNum) == 224, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, rowTailCoreNum) == 232, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, colTailCoreNum) == 240, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, perCoreRowNum) == 248, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, tailRowList) == 256, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, tailColBlockStartList) == 656, "offset differs");
static_assert(offsetof(DynamicBlockQuantTilingData, tailColBlockEndList) == 1056, "offset differs");
#elif TILING_STRUCT_DynamicBlockQuantTilingData != 0x1e2d4de8
#error "another header has a different DynamicBlockQuantTilingData"
#endif

// The tiling keys, for TILING_KEY_IS.
/// variant=f16
#define DYNAMIC_BLOCK_QUANT_KEY_F16 0
/// variant=bf16
#define DYNAMIC_BLOCK_QUANT_KEY_BF16 10
/// rounding=rint, input=f16, output=e5m2, kind=blocks
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F16_E5M2_BLOCKS 1100
/// rounding=rint, input=f16, output=e5m2, kind=rows
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F16_E5M2_ROWS 1101
/// rounding=rint, input=f16, output=e5m2, kind=slices
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F16_E5M2_SLICES 1102
/// rounding=rint, input=f16, output=e4m3, kind=blocks
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F16_E4M3_BLOCKS 1110
/// rounding=rint, input=f16, output=e4m3, kind=rows
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F16_E4M3_ROWS 1111
/// rounding=rint, input=f16, output=e4m3, kind=slices
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F16_E4M3_SLICES 1112
/// rounding=rint, input=f16, output=int8, kind=blocks
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F16_INT8_BLOCKS 1130
/// rounding=rint, input=f16, output=int8, kind=rows
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F16_INT8_ROWS 1131
/// rounding=rint, input=f16, output=int8, kind=slices
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F16_INT8_SLICES 1132
/// rounding=rint, input=bf16, output=e5m2, kind=blocks
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_BF16_E5M2_BLOCKS 1200
/// rounding=rint, input=bf16, output=e5m2, kind=rows
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_BF16_E5M2_ROWS 1201
/// rounding=rint, input=bf16, output=e5m2, kind=slices
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_BF16_E5M2_SLICES 1202
/// rounding=rint, input=bf16, output=e4m3, kind=blocks
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_BF16_E4M3_BLOCKS 1210
/// rounding=rint, input=bf16, output=e4m3, kind=rows
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_BF16_E4M3_ROWS 1211
/// rounding=rint, input=bf16, output=e4m3, kind=slices
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_BF16_E4M3_SLICES 1212
/// rounding=rint, input=bf16, output=int8, kind=blocks
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_BF16_INT8_BLOCKS 1230
/// rounding=rint, input=bf16, output=int8, kind=rows
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_BF16_INT8_ROWS 1231
/// rounding=rint, input=bf16, output=int8, kind=slices
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_BF16_INT8_SLICES 1232
/// rounding=rint, input=f32, output=e5m2, kind=blocks
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F32_E5M2_BLOCKS 1300
/// rounding=rint, input=f32, output=e5m2, kind=rows
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F32_E5M2_ROWS 1301
/// rounding=rint, input=f32, output=e5m2, kind=slices
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F32_E5M2_SLICES 1302
/// rounding=rint, input=f32, output=e4m3, kind=blocks
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F32_E4M3_BLOCKS 1310
/// rounding=rint, input=f32, output=e4m3, kind=rows
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F32_E4M3_ROWS 1311
/// rounding=rint, input=f32, output=e4m3, kind=slices
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F32_E4M3_SLICES 1312
/// rounding=rint, input=f32, output=int8, kind=blocks
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F32_INT8_BLOCKS 1330
/// rounding=rint, input=f32, output=int8, kind=rows
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F32_INT8_ROWS 1331
/// rounding=rint, input=f32, output=int8, kind=slices
#define DYNAMIC_BLOCK_QUANT_KEY_RINT_F32_INT8_SLICES 1332
/// rounding=round, input=f16, output=hifloat8, kind=blocks
#define DYNAMIC_BLOCK_QUANT_KEY_ROUND_F16_HIFLOAT8_BLOCKS 4120
/// rounding=round, input=f16, output=hifloat8, kind=rows
#define DYNAMIC_BLOCK_QUANT_KEY_ROUND_F16_HIFLOAT8_ROWS 4121
/// rounding=round, input=f16, output=hifloat8, kind=slices
#define DYNAMIC_BLOCK_QUANT_KEY_ROUND_F16_HIFLOAT8_SLICES 4122
/// rounding=round, input=bf16, output=hifloat8, kind=blocks
#define DYNAMIC_BLOCK_QUANT_KEY_ROUND_BF16_HIFLOAT8_BLOCKS 4220
/// rounding=round, input=bf16, output=hifloat8, kind=rows
#define DYNAMIC_BLOCK_QUANT_KEY_ROUND_BF16_HIFLOAT8_ROWS 4221
/// rounding=round, input=bf16, output=hifloat8, kind=slices
#define DYNAMIC_BLOCK_QUANT_KEY_ROUND_BF16_HIFLOAT8_SLICES 4222
/// rounding=round, input=f32, output=hifloat8, kind=blocks
#define DYNAMIC_BLOCK_QUANT_KEY_ROUND_F32_HIFLOAT8_BLOCKS 4320
/// rounding=round, input=f32, output=hifloat8, kind=rows
#define DYNAMIC_BLOCK_QUANT_KEY_ROUND_F32_HIFLOAT8_ROWS 4321
/// rounding=round, input=f32, output=hifloat8, kind=slices
#define DYNAMIC_BLOCK_QUANT_KEY_ROUND_F32_HIFLOAT8_SLICES 4322
