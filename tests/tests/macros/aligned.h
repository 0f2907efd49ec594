struct Step { uint16_t length; };
struct __attribute__((packed)) Wire { bool flag; uint64_t address; Step step; };

#pragma pack(push, 4)
struct List { uint8_t tag; uint64_t address; };
#pragma pack(pop)

struct alignas(64) Line { uint32_t count; };
