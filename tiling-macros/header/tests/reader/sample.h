// Mentions BEGIN_TILING_DATA_DEF(Ghost) and struct Ghost {}; in a comment.
#ifndef __SAMPLE_H__
#define __SAMPLE_H__
#include <cstdint>
#include "register/tilingdata_base.h"

#define TWICE(n) ((n) * 2)
#define PAIR(type, name) type name##X; \
                         type name##Y;

namespace optiling {
constexpr uint32_t RANK = 3;
static const int64_t CORES{TWICE(RANK) + 1};

/** One tile. */
BEGIN_TILING_DATA_DEF(Tile)
    TILING_DATA_FIELD_DEF(uint32_t, rows) // no semicolon
END_TILING_DATA_DEF
REGISTER_TILING_DATA_CLASS(TileOp, Tile)

BEGIN_TILING_DATA_DEF(Plan);
    // Above.
    TILING_DATA_FIELD_DEF(bool, loop); /* Beside, */
                                       // and more.
    TILING_DATA_FIELD_DEF_STRUCT(Tile, tile);

    // A heading, set apart.

    TILING_DATA_FIELD_DEF_ARR(int16_t,
                              CORES,
                              perCore);
    /* TILING_DATA_FIELD_DEF(int64_t, removed); */
    TILING_DATA_FIELD_DEF(char, tag);
END_TILING_DATA_DEF;
} // namespace optiling

enum class Mode : uint8_t { Fast, Exact = 4, Count };

#pragma pack(push, 2)
struct Base { uint8_t kind; float scale; };
#pragma pack(pop)

class alignas(16) Plain : public Base {
public:
    Plain() : mode{Mode::Fast}, grid() {}
    __aicore__ inline uint32_t area() const { return "}"[0] + '{'; }
    static constexpr int SIDE = static_cast<int>(Mode::Count) - optiling::RANK;

    Mode mode = Mode::Exact;
    unsigned long long grid[SIDE][sizeof(Base) / 2] = {{0}};
    PAIR(short, step)
#if 0
    it's not code
#elif defined(TWICE) && TWICE(2) == 4
    double taken{1.0}, too;
#endif
};
#endif
