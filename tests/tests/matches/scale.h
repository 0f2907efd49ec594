#include "common.h"

BEGIN_TILING_DATA_DEF(Scale)
    TILING_DATA_FIELD_DEF(uint32_t, rowNum);
    TILING_DATA_FIELD_DEF(float, minScale);
    TILING_DATA_FIELD_DEF_ARR(int64_t, RANK, shape);
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(Tiled)
    TILING_DATA_FIELD_DEF(uint8_t, mode);
    TILING_DATA_FIELD_DEF_STRUCT(Tile, tile);
END_TILING_DATA_DEF

#pragma pack(push, 1)
struct Packed {
    uint8_t flag;
    uint32_t count;
};
#pragma pack(pop)

struct Short {
    uint32_t count;
};

struct Padded {
    uint16_t scale;
    uint8_t gridPH[2];
    uint32_t grid[2][RANK];
    char tag;
    uint8_t PaddedPH[3];
};

struct Configured {
    uint32_t sizes[CORES];
#ifdef __DEBUG
    uint32_t trace;
#endif
};
