// Everything here imports as Rust that compiles without a warning.
#pragma once

struct Tile { uint16_t rows, cols; };

/* Names that Rust would not take as they are.
 * ```
 * not rust
 * ```
 * -      indented, "quoted" \ and a stray /* opener
 */
struct awkward_names_t {
    int32_t loop; // 循环次数
    int32_t type, self, gen, _, _1st;
    int32_t rowNum, row_num, RowNum, row_num2;
    int32_t kL1Size, maxUBSize, N;
    char name[5];
    bool flags[2][3];
    half scale;
    Tile tiles[3];
};

struct Vec { double x; };
struct Self { Vec v; };
struct TilingData { Self self; };

struct Base { int64_t big = 0; uint8_t small = 0; };
struct Derived : Base { uint8_t inTheTail; };
struct PodBase { int64_t big; uint8_t small; };
struct PodDerived : PodBase { uint8_t afterTheTail; };

struct alignas(32) Wide { uint32_t a; alignas(16) uint32_t b; };
struct alignas(8) Eight { uint32_t a; };
struct HoldsAligned { uint8_t tag; Eight eight; Wide wide; uint32_t last; };

// Spells out the gaps of CANN's layout, but its user leaves it no room for that alignment.
struct Filled { uint32_t a; uint8_t FilledPH[4]; };
struct HoldsFilled { uint32_t n; Filled filled; };

#pragma pack(1)
struct PackedButAligned { uint64_t a; uint32_t b, c; };
struct Tight { char a; int b; Tile tile; char c; };
struct TightAroundAligned { char a; Eight eight; };
#pragma pack(4)
struct Short { uint64_t address; uint32_t count; };
#pragma pack()
struct OneMemberPacked { char a; int b __attribute__((packed)); int64_t c; };
struct alignas(16) Line { uint32_t a, b, c; };
struct HoldsPacked { char a; Tight tight; Short shorts[2]; OneMemberPacked one; Line line; };

BEGIN_TILING_DATA_DEF(Inner)
    TILING_DATA_FIELD_DEF(uint16_t, count);
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(Outer)
    TILING_DATA_FIELD_DEF(uint8_t, mode);
    TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
    TILING_DATA_FIELD_DEF_ARR(float, 3, scales);
END_TILING_DATA_DEF
