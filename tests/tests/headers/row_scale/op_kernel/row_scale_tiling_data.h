#include <cstdint>

struct RowScaleTilingData {
    int64_t rows = 0;
    uint32_t tileLength = 256;
};
