#pragma pack(1)
struct Scale {
    uint32_t rowNum;
    int64_t shape[2];
};
#pragma pack()
