// Generated from the Rust definition of OnesLike. Edit that, not this file.

#include <stddef.h>
#include <stdint.h>
#ifndef __cplusplus
#include <stdalign.h>
#include <stdbool.h>
#ifndef static_assert
#define static_assert _Static_assert
#endif
#endif

#ifndef TILING_STRUCT_OnesLikeTilingData
#define TILING_STRUCT_OnesLikeTilingData 0x54f5b0f8
/// Each core fills one run of the flat tensor, tile by tile. The former cores come first.
typedef struct OnesLikeTilingData {
    /// The number of former cores.
    uint32_t formerNum;
    /// The elements of a former core.
    uint32_t formerLength;
    /// Its tiles.
    uint32_t formerTileNum;
    /// The elements of each tile but its last.
    uint32_t formerTileLength;
    /// The elements of its last tile.
    uint32_t formerLastTileLength;
    /// The number of tail cores.
    uint32_t tailNum;
    /// The elements of a tail core.
    uint32_t tailLength;
    /// Its tiles.
    uint32_t tailTileNum;
    /// The elements of each tile but its last.
    uint32_t tailTileLength;
    /// The elements of its last tile.
    uint32_t tailLastTileLength;
} OnesLikeTilingData;
static_assert(sizeof(OnesLikeTilingData) == 40, "size differs from the host's");
static_assert(offsetof(OnesLikeTilingData, formerNum) == 0, "offset differs");
static_assert(offsetof(OnesLikeTilingData, formerLength) == 4, "offset differs");
static_assert(offsetof(OnesLikeTilingData, formerTileNum) == 8, "offset differs");
static_assert(offsetof(OnesLikeTilingData, formerTileLength) == 12, "offset differs");
static_assert(offsetof(OnesLikeTilingData, formerLastTileLength) == 16, "offset differs");
static_assert(offsetof(OnesLikeTilingData, tailNum) == 20, "offset differs");
static_assert(offsetof(OnesLikeTilingData, tailLength) == 24, "offset differs");
static_assert(offsetof(OnesLikeTilingData, tailTileNum) == 28, "offset differs");
static_assert(offsetof(OnesLikeTilingData, tailTileLength) == 32, "offset differs");
static_assert(offsetof(OnesLikeTilingData, tailLastTileLength) == 36, "offset differs");
#elif TILING_STRUCT_OnesLikeTilingData != 0x54f5b0f8
#error "another header has a different OnesLikeTilingData"
#endif

// The tiling keys, for TILING_KEY_IS.
#define ONES_LIKE_KEY_DEFAULT 0
