// Loads and stores of vector registers.
//
// A load takes a whole vector however few elements are wanted, so only its start is checked.
#pragma once

#include "registers.h"

namespace AscendC::Reg {

enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = DIST_US };
enum class LoadDist {
    DIST_NORM,
    DIST_BRC_B8,
    DIST_BRC_B16,
    DIST_BRC_B32,
    DIST_US_B8 = 6,
    DIST_US_B16,
    DIST_DS_B8,
    DIST_DS_B16,
    DIST_BDINTLV,
    DIST_DINTLV_B8,
    DIST_DINTLV_B16,
    DIST_UNPACK_B8,
    DIST_UNPACK_B16,
    DIST_BLK,
    DIST_E2B_B16,
    DIST_E2B_B32,
    DIST_UNPACK_B32,
    DIST_DINTLV_B32,
    DIST_UNPACK4_B8,
    DIST_SPLT4CHN_B8,
    DIST_SPLT2CHN_B8,
    DIST_SPLT2CHN_B16,
};
enum class StoreDist {
    DIST_NORM_B8,
    DIST_NORM_B16,
    DIST_NORM_B32,
    DIST_FIRST_ELEMENT_B8,
    DIST_FIRST_ELEMENT_B16,
    DIST_FIRST_ELEMENT_B32,
    DIST_PACK_B16,
    DIST_PACK_B32,
    DIST_INTLV_B8,
    DIST_INTLV_B16,
    DIST_PACK_B64,
    DIST_INTLV_B32,
    DIST_PACK4_B32,
    DIST_MRG4CHN_B8,
    DIST_MRG2CHN_B8,
    DIST_MRG2CHN_B16,
    DIST_NORM,
};

}  // namespace AscendC::Reg

namespace tiling_trace {

/// What the template arguments of a load or a store say.
struct Distribution {
    int64_t alignment = block_bytes;
    /// The bytes that a store writes whatever its mask is, or 0.
    int64_t fixed = 0;
    /// How many bytes of the register make one of memory.
    int64_t packing = 1;
    bool advances = false;

    constexpr Distribution(bool advances, auto... modes) : advances(advances) {
        (take(modes), ...);
    }

private:
    constexpr void take(AscendC::Reg::PostLiteral mode) {
        advances = mode == decltype(mode)::POST_MODE_UPDATE;
    }
    constexpr void take(AscendC::Reg::DataCopyMode) {}
    constexpr void take(AscendC::Reg::MaskDist mode) {
        alignment = mode == decltype(mode)::DIST_US ? 16 : alignment;
    }
    constexpr void take(AscendC::Reg::LoadDist mode) {
        using enum AscendC::Reg::LoadDist;
        if (mode == DIST_BRC_B8) alignment = 1;
        if (mode == DIST_BRC_B16) alignment = 2;
        if (mode == DIST_BRC_B32) alignment = 4;
        if (mode == DIST_E2B_B16) alignment = 16;
    }
    constexpr void take(AscendC::Reg::StoreDist mode) {
        using enum AscendC::Reg::StoreDist;
        if (mode == DIST_FIRST_ELEMENT_B8) alignment = fixed = 1;
        if (mode == DIST_FIRST_ELEMENT_B16) alignment = fixed = 2;
        if (mode == DIST_FIRST_ELEMENT_B32) alignment = fixed = 4;
        if (mode == DIST_PACK_B16 || mode == DIST_PACK_B32 || mode == DIST_PACK_B64) packing = 2;
        if (mode == DIST_PACK4_B32) packing = 4;
    }
};

template <auto... modes>
constexpr Distribution aligned{false, modes...};
template <auto... modes>
constexpr Distribution unaligned{true, modes...};

inline void load(const volatile void* address, int64_t offset, int64_t alignment) {
    use_by_register(static_cast<const volatile char*>(address) + offset, 1, Use::read, alignment);
}

template <class From>
void store(const volatile void* address, int64_t offset, const Distribution& how, int64_t masked) {
    int64_t bytes = how.fixed    ? how.fixed
                    : masked < 0 ? 1
                                 : (masked + how.packing - 1) / how.packing;
    if constexpr (requires { From::REG_NUM; }) bytes *= From::REG_NUM;
    use_by_register(static_cast<const volatile char*>(address) + offset, bytes, Use::write,
                    how.alignment);
}

template <class Pointer>
void advance(Pointer&& address, int64_t elements, bool advances) {
    if constexpr (std::is_lvalue_reference_v<Pointer> &&
                  !std::is_const_v<std::remove_reference_t<Pointer>>) {
        if (advances) address += elements;
    }
}

template <class T>
concept Address = std::is_pointer_v<std::remove_cvref_t<T>>;

}  // namespace tiling_trace

namespace AscendC::Reg {

#define MODES template <class = void, auto... modes>
#define REG tt::AnyRegister auto&&
#define ADDRESS tt::Address auto&& address
#define ALIGNED tt::aligned<modes...>
#define ADVANCE(elements, how) \
    tt::advance(static_cast<decltype(address)>(address), elements, how.advances)
#define BLOCKS(count) (count * static_cast<int64_t>(ONE_BLK_SIZE / sizeof *address))

#define LOADS(name)                                                          \
    MODES void name(REG to, ADDRESS, AddrReg offset = {}) {                  \
        tt::load(address, offset.bytes, ALIGNED.alignment);                  \
        if constexpr (std::is_same_v<decltype(to), MaskReg&>) to.bytes = -1; \
    }                                                                        \
    MODES void name(REG to, ADDRESS, int32_t step) {                         \
        name<void, modes...>(to, address);                                   \
        if constexpr (std::is_same_v<decltype(to), MaskReg&>)                \
            step /= static_cast<int>(sizeof *address);                       \
        ADVANCE(step, ALIGNED);                                              \
    }                                                                        \
    MODES void name(REG, REG, ADDRESS, AddrReg offset = {}) {                \
        tt::load(address, offset.bytes, ALIGNED.alignment);                  \
    }                                                                        \
    MODES void name(REG, REG, ADDRESS, int32_t step) {                       \
        tt::load(address, 0, ALIGNED.alignment);                             \
        ADVANCE(step, ALIGNED);                                              \
    }                                                                        \
    MODES void name(REG, ADDRESS, uint32_t, const MaskReg&) {                \
        tt::load(address, 0, ONE_BLK_SIZE);                                  \
    }                                                                        \
    MODES void name(REG, ADDRESS, uint32_t, int32_t step, const MaskReg&) {  \
        tt::load(address, 0, ONE_BLK_SIZE);                                  \
        ADVANCE(BLOCKS(step), ALIGNED);                                      \
    }

/// With `DATA_BLOCK_COPY` the first number is the pitch of the blocks, and only their start is
/// checked.
#define STORES(name)                                                                       \
    MODES void name(ADDRESS, REG from, AddrReg offset, const MaskReg& mask) {              \
        tt::store<std::remove_cvref_t<decltype(from)>>(address, offset.bytes, ALIGNED,     \
                                                       mask.bytes);                        \
    }                                                                                      \
    MODES void name(ADDRESS, REG from, const MaskReg& mask) {                              \
        tt::store<std::remove_cvref_t<decltype(from)>>(address, 0, ALIGNED, mask.bytes);   \
    }                                                                                      \
    MODES void name(ADDRESS, REG from, int32_t step, const MaskReg& mask) {                \
        constexpr bool by_blocks = (std::is_same_v<decltype(modes), DataCopyMode> || ...); \
        const int64_t bytes = by_blocks && mask.bytes != 0 ? -1 : mask.bytes;              \
        tt::store<std::remove_cvref_t<decltype(from)>>(address, 0, ALIGNED, bytes);        \
        ADVANCE(step, ALIGNED);                                                            \
    }                                                                                      \
    MODES void name(ADDRESS, REG, uint32_t, int32_t step, const MaskReg& mask) {           \
        tt::store<void>(address, 0, ALIGNED, mask.bytes != 0 ? -1 : 0);                    \
        ADVANCE(BLOCKS(step), ALIGNED);                                                    \
    }                                                                                      \
    MODES void name(ADDRESS, REG, REG, AddrReg offset, const MaskReg&) {                   \
        tt::store<void>(address, offset.bytes, ALIGNED, 2 * tt::vector_bytes);             \
    }                                                                                      \
    MODES void name(ADDRESS, REG, REG, const MaskReg&) {                                   \
        tt::store<void>(address, 0, ALIGNED, 2 * tt::vector_bytes);                        \
    }                                                                                      \
    MODES void name(ADDRESS, const MaskReg&, AddrReg offset = {}) {                        \
        tt::store<void>(address, offset.bytes, ALIGNED, ALIGNED.alignment);                \
    }                                                                                      \
    MODES void name(ADDRESS, const MaskReg&, int32_t step) {                               \
        tt::store<void>(address, 0, ALIGNED, ALIGNED.alignment);                           \
        ADVANCE(step / static_cast<int>(sizeof *address), ALIGNED);                        \
    }

#define UNALIGNED(load_name, store_name)                                                      \
    MODES void load_name##Pre(UnalignReg&, ADDRESS, AddrReg = {}) {}                          \
    MODES void load_name(REG, UnalignReg&, ADDRESS, uint32_t step = 0) {                      \
        tt::load(address, 0, 1);                                                              \
        ADVANCE(static_cast<int32_t>(step), tt::unaligned<modes...>);                         \
    }                                                                                         \
    MODES void load_name(REG, UnalignReg&, ADDRESS, AddrReg offset, uint32_t) {               \
        tt::load(address, offset.bytes, 1);                                                   \
    }                                                                                         \
    MODES void store_name(ADDRESS, REG, UnalignReg&, uint32_t elements) {                     \
        tt::use_by_register(address, int64_t{elements} * sizeof *address, tt::Use::write, 1); \
        ADVANCE(elements, tt::unaligned<modes...>);                                           \
    }                                                                                         \
    MODES void store_name(ADDRESS, REG, UnalignReg&, AddrReg = {}) {                          \
        tt::use_local_from(tt::place_of(address), tt::Use::write, 1);                         \
    }                                                                                         \
    MODES void store_name##Post(ADDRESS, UnalignReg&, int32_t step) {                         \
        ADVANCE(step, tt::unaligned<modes...>);                                               \
    }                                                                                         \
    MODES void store_name##Post(ADDRESS, UnalignReg&, AddrReg = {}) {}

// The API has each under its present name and its earlier one.
LOADS(LoadAlign)
LOADS(DataCopy)
STORES(StoreAlign)
STORES(DataCopy)
UNALIGNED(LoadUnAlign, StoreUnAlign)
UNALIGNED(DataCopyUnAlign, DataCopyUnAlign)

MODES void Load(REG, ADDRESS) { tt::load(address, 0, 1); }
MODES void Store(ADDRESS, REG, uint32_t elements = 1) {
    tt::use_by_register(address, int64_t{elements} * sizeof *address, tt::Use::write, 1);
}
template <class...>
void Scatter(ADDRESS, REG, REG, const MaskReg&) {
    tt::use_local_from(tt::place_of(address), tt::Use::write, 1);
}
template <class...>
void DataCopyScatter(ADDRESS, REG from, REG indices, const MaskReg& mask) {
    Scatter(address, from, indices, mask);
}

#undef MODES
#undef REG
#undef ADDRESS
#undef ALIGNED
#undef ADVANCE
#undef BLOCKS
#undef LOADS
#undef STORES
#undef UNALIGNED

}  // namespace AscendC::Reg

namespace AscendC {

/// Calls a function of registers.
template <auto function>
void VF_CALL(auto&&... arguments) {
    function(arguments...);
}

}  // namespace AscendC
