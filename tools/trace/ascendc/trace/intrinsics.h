// What lies below the documented API, as far as real kernels reach for it.
#pragma once

#include "copy.h"
#include "vector.h"
#include "vector_other.h"

// The device compiler has these without a header. As templates they yield to the C library's.
template <class T>
requires std::is_convertible_v<T, double>
constexpr T min(T left, T right) { return right < left ? right : left; }
template <class T>
requires std::is_convertible_v<T, double>
constexpr T max(T left, T right) { return left < right ? right : left; }
template <class T>
requires std::is_convertible_v<T, double>
constexpr T abs(T value) { return value < 0 ? -value : value; }
template <class T>
requires std::is_convertible_v<T, double> T sqrt(T value) {
    return static_cast<T>(__builtin_sqrt(value));
}

// These are variables of the device compiler. A kernel may give the names to its own.
template <int64_t (*read)()>
struct TilingTraceRegister {
    operator int64_t() const { return read(); }
};
inline constexpr TilingTraceRegister<tiling_trace::block_index> block_idx;
inline constexpr TilingTraceRegister<tiling_trace::block_count> block_num;

inline int64_t clz(uint64_t bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }
inline int64_t bcnt1(uint64_t bits) { return __builtin_popcountll(bits); }
inline uint64_t sbitset0(uint64_t bits, int index) { return bits & ~(uint64_t{1} << index); }
inline uint64_t sbitset1(uint64_t bits, int index) { return bits | uint64_t{1} << index; }
inline uint64_t get_ctrl() { return 0; }
inline void set_ctrl(uint64_t) {}

namespace AscendC {

#if __NPU_ARCH__ == 2201
// Constants of the library's own that kernels have come to use.
constexpr uint32_t FOUR = 4, EIGHT = 8, SIXTEEN = 16;
#endif

struct AscendCUtils {
    template <class>
    static void SetMask(auto... mask) {
        SetVectorMask(mask...);
    }
    static constexpr int32_t GetC0Count(int32_t element_bytes) {
        return ONE_BLK_SIZE / element_bytes;
    }
    static constexpr int32_t GetBitSize(int32_t bytes) { return 8 * bytes; }
    static int64_t GetRsvdCnt() { return tt::computed<int64_t>(); }
};

template <class T>
void TransDataTo5HDImpl(T** to, T** from, const TransDataTo5HDParams& params) {
    TransDataTo5HD(reinterpret_cast<uint64_t*>(to), reinterpret_cast<uint64_t*>(from), params);
}

template <class T>
void DataCopyPadGm2UBImpl(T* to, T* from, const DataCopyExtParams& params, tt::Padding padding) {
    DataCopyPad(tt::Local(to), tt::Global(from), params, padding);
}
template <class T>
void DataCopyUB2GMImpl(T* to, T* from, const DataCopyParams& params) {
    DataCopy(tt::Global(to), tt::Local(from), params);
}

TILING_TRACE_IGNORED(OOMCheckAddrRange)

}  // namespace AscendC

#if __NPU_ARCH__ != 2201
#include "registers.h"

using vector_bool = AscendC::Reg::MaskReg;
enum { PAT_ALL };
enum { POST_UPDATE };
enum { MODE_ZEROING, MODE_MERGING };
enum { VST_VLD, VLD_VST, VST_VST, VV_ALL };

inline vector_bool pset_b8(decltype(PAT_ALL)) { return AscendC::Reg::CreateMask<uint8_t>(); }
inline vector_bool plt_b32(uint32_t& left, decltype(POST_UPDATE)) {
    return AscendC::Reg::UpdateMask<uint32_t>(left);
}
inline void vdup(tiling_trace::Register, const auto&...) {}
inline void mem_bar(int) {}
#endif
