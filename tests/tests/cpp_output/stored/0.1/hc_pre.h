// Generated from the Rust definition of HcPre. Edit that, not this file.

#include <stddef.h>
#include <stdint.h>
#ifndef __cplusplus
#include <stdalign.h>
#include <stdbool.h>
#ifndef static_assert
#define static_assert _Static_assert
#endif
#endif

#ifndef TILING_STRUCT_HcPreTilingData
#define TILING_STRUCT_HcPreTilingData 0xa6e0f593
/// The cube cores multiply the tokens by `hc_fn`, and then the vector cores write the outputs, a
/// few tokens a pass.
typedef struct HcPreTilingData {
    /// The tokens.
    int64_t bs;
    /// The rows of `hc_fn`.
    int64_t hcMix;
    /// The streams of a token.
    int64_t hcMult;
    /// The width of a stream.
    int64_t d;
    /// The streams, rounded up to 8.
    int64_t hcMultAlign;
    /// The tokens of each vector core but the last.
    int64_t rowOfFormerBlock;
    /// The tokens of the last.
    int64_t rowOfTailBlock;
    /// The passes of each vector core but the last.
    int64_t rowLoopOfFormerBlock;
    /// The passes of the last.
    int64_t rowLoopOfTailBlock;
    /// Key 1001: the tokens of a pass.
    int64_t rowFactor;
    /// The tokens of the last pass, on each vector core but the last.
    int64_t tailRowFactorOfFormerBlock;
    /// The tokens of the last pass, on the last.
    int64_t tailRowFactorOfTailBlock;
    /// The column runs of a pass.
    int64_t dLoop;
    /// The columns of each run but the last.
    int64_t dFactor;
    /// The columns of the last run.
    int64_t tailDFactor;
    /// The Sinkhorn iterations.
    int64_t iterTimes;
    /// Added to the gates, and to the sums of the iterations.
    float hcEps;
    /// Added to the mean square.
    float normEps;
    /// Keys 1000 and 1001: the cube cores across.
    int64_t kBlockFactor;
    /// Always 0.
    int64_t kFactor;
    /// Always 0.
    int64_t tailKFactor;
    /// Always 0.
    int64_t kLoop;
    /// Keys 0 and 1000: the tokens of a pass.
    int64_t stage2RowFactor;
    /// The values of a token.
    int64_t k;
    /// Always 0.
    int64_t kLoopOfFormerBlock;
    /// Always 0.
    int64_t kLoopOfTailBlock;
    /// Always 0.
    int64_t stage1KFactor;
    /// Always 0.
    int64_t kFactorOfFormerBlock;
    /// The columns of a step of the product.
    int64_t kL1Size;
    /// The rows of a step of the product.
    int64_t mL1Size;
    /// The cube cores down.
    int64_t cubeBlockDimM;
    /// The cube cores across.
    int64_t cubeBlockDimK;
    /// Keys 1000 and 1001: the columns that a vector core converts at once.
    int64_t kUbSize;
    /// Key 0: the columns that a vector core converts at once.
    int64_t cvLoopKSize;
    /// The columns of a cube core.
    int64_t multCoreSplitKSize;
    /// The rows of a cube core.
    int64_t multCoreSplitMSize;
    /// Always 0.
    int64_t tailKSizeOfFormerBlock;
    /// Always 0.
    int64_t tailKSizeOfTailBlock;
    /// Always 0.
    int64_t mLoopOfFormerBlock;
    /// Always 0.
    int64_t mLoopOfTailBlock;
    /// Always 0.
    int64_t formerMSize;
    /// Always 0.
    int64_t tailMSizeOfFormerBlock;
    /// Always 0.
    int64_t tailMSizeOfTailBlock;
    /// Always 0.
    int64_t firstUsedCoreNum;
    /// Keys 0 and 1000: the vector cores that write outputs.
    int64_t secondUsedCoreNum;
    /// Key 1001: the tokens of a pass.
    int64_t rowInnerFactor;
    /// Key 0: the cube cores.
    int64_t cubeCoreNum;
    /// Key 0: the rows that a vector core converts at once.
    int64_t stage1MFactor;
    /// Key 1001: the bytes of UB.
    int64_t bufferPool0Size;
    /// Key 1001: the bytes that its two phases share.
    int64_t bufferPool1Size;
    /// Keys 1000 and 1001: the rows that a vector core converts at once.
    int64_t mUbSize;
} HcPreTilingData;
static_assert(sizeof(HcPreTilingData) == 400, "size differs from the host's");
static_assert(offsetof(HcPreTilingData, bs) == 0, "offset differs");
static_assert(offsetof(HcPreTilingData, hcMix) == 8, "offset differs");
static_assert(offsetof(HcPreTilingData, hcMult) == 16, "offset differs");
static_assert(offsetof(HcPreTilingData, d) == 24, "offset differs");
static_assert(offsetof(HcPreTilingData, hcMultAlign) == 32, "offset differs");
static_assert(offsetof(HcPreTilingData, rowOfFormerBlock) == 40, "offset differs");
static_assert(offsetof(HcPreTilingData, rowOfTailBlock) == 48, "offset differs");
static_assert(offsetof(HcPreTilingData, rowLoopOfFormerBlock) == 56, "offset differs");
static_assert(offsetof(HcPreTilingData, rowLoopOfTailBlock) == 64, "offset differs");
static_assert(offsetof(HcPreTilingData, rowFactor) == 72, "offset differs");
static_assert(offsetof(HcPreTilingData, tailRowFactorOfFormerBlock) == 80, "offset differs");
static_assert(offsetof(HcPreTilingData, tailRowFactorOfTailBlock) == 88, "offset differs");
static_assert(offsetof(HcPreTilingData, dLoop) == 96, "offset differs");
static_assert(offsetof(HcPreTilingData, dFactor) == 104, "offset differs");
static_assert(offsetof(HcPreTilingData, tailDFactor) == 112, "offset differs");
static_assert(offsetof(HcPreTilingData, iterTimes) == 120, "offset differs");
static_assert(offsetof(HcPreTilingData, hcEps) == 128, "offset differs");
static_assert(offsetof(HcPreTilingData, normEps) == 132, "offset differs");
static_assert(offsetof(HcPreTilingData, kBlockFactor) == 136, "offset differs");
static_assert(offsetof(HcPreTilingData, kFactor) == 144, "offset differs");
static_assert(offsetof(HcPreTilingData, tailKFactor) == 152, "offset differs");
static_assert(offsetof(HcPreTilingData, kLoop) == 160, "offset differs");
static_assert(offsetof(HcPreTilingData, stage2RowFactor) == 168, "offset differs");
static_assert(offsetof(HcPreTilingData, k) == 176, "offset differs");
static_assert(offsetof(HcPreTilingData, kLoopOfFormerBlock) == 184, "offset differs");
static_assert(offsetof(HcPreTilingData, kLoopOfTailBlock) == 192, "offset differs");
static_assert(offsetof(HcPreTilingData, stage1KFactor) == 200, "offset differs");
static_assert(offsetof(HcPreTilingData, kFactorOfFormerBlock) == 208, "offset differs");
static_assert(offsetof(HcPreTilingData, kL1Size) == 216, "offset differs");
static_assert(offsetof(HcPreTilingData, mL1Size) == 224, "offset differs");
static_assert(offsetof(HcPreTilingData, cubeBlockDimM) == 232, "offset differs");
static_assert(offsetof(HcPreTilingData, cubeBlockDimK) == 240, "offset differs");
static_assert(offsetof(HcPreTilingData, kUbSize) == 248, "offset differs");
static_assert(offsetof(HcPreTilingData, cvLoopKSize) == 256, "offset differs");
static_assert(offsetof(HcPreTilingData, multCoreSplitKSize) == 264, "offset differs");
static_assert(offsetof(HcPreTilingData, multCoreSplitMSize) == 272, "offset differs");
static_assert(offsetof(HcPreTilingData, tailKSizeOfFormerBlock) == 280, "offset differs");
static_assert(offsetof(HcPreTilingData, tailKSizeOfTailBlock) == 288, "offset differs");
static_assert(offsetof(HcPreTilingData, mLoopOfFormerBlock) == 296, "offset differs");
static_assert(offsetof(HcPreTilingData, mLoopOfTailBlock) == 304, "offset differs");
static_assert(offsetof(HcPreTilingData, formerMSize) == 312, "offset differs");
static_assert(offsetof(HcPreTilingData, tailMSizeOfFormerBlock) == 320, "offset differs");
static_assert(offsetof(HcPreTilingData, tailMSizeOfTailBlock) == 328, "offset differs");
static_assert(offsetof(HcPreTilingData, firstUsedCoreNum) == 336, "offset differs");
static_assert(offsetof(HcPreTilingData, secondUsedCoreNum) == 344, "offset differs");
static_assert(offsetof(HcPreTilingData, rowInnerFactor) == 352, "offset differs");
static_assert(offsetof(HcPreTilingData, cubeCoreNum) == 360, "offset differs");
static_assert(offsetof(HcPreTilingData, stage1MFactor) == 368, "offset differs");
static_assert(offsetof(HcPreTilingData, bufferPool0Size) == 376, "offset differs");
static_assert(offsetof(HcPreTilingData, bufferPool1Size) == 384, "offset differs");
static_assert(offsetof(HcPreTilingData, mUbSize) == 392, "offset differs");
#elif TILING_STRUCT_HcPreTilingData != 0xa6e0f593
#error "another header has a different HcPreTilingData"
#endif

// The tiling keys, for TILING_KEY_IS.
/// variant=classic
#define HC_PRE_KEY_CLASSIC 0
/// variant=two_stages
#define HC_PRE_KEY_TWO_STAGES 1000
/// variant=one_stage
#define HC_PRE_KEY_ONE_STAGE 1001
