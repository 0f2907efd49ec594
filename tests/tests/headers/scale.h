constexpr int RANK = 2;

BEGIN_TILING_DATA_DEF(Scale)
    TILING_DATA_FIELD_DEF(uint32_t, rowNum); // Rows for each core.
    TILING_DATA_FIELD_DEF_ARR(int64_t, RANK, shape);
END_TILING_DATA_DEF
