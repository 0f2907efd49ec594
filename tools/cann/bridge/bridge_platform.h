// The platform of a call.
#pragma once

#include <atomic>
#include <cstdlib>
#include <map>

#include "bridge_error.h"
#include "platform/platform_infos_def.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

inline std::string IniText(fe::PlatFormInfos &info, const char *section, const char *key) {
  std::string value;
  info.GetPlatformResWithLock(section, key, value);
  return value;
}

inline tiling_platform QueryPlatform(fe::PlatFormInfos &info) {
  using platform_ascendc::CoreMemType;
  const platform_ascendc::PlatformAscendC ascendc(&info);
  auto memory = [&](CoreMemType type) {
    uint64_t size = 0;
    ascendc.GetCoreMemSize(type, size);
    return static_cast<int64_t>(size);
  };
  // For keys that some SoCs or releases lack, PlatformAscendC would log an error.
  auto number = [&](const char *section, const char *key, int64_t fallback) {
    std::string text = IniText(info, section, key);
    return text.empty() ? fallback : static_cast<int64_t>(std::strtoll(text.c_str(), nullptr, 10));
  };

  tiling_platform platform{}, usual{};
  IniText(info, "version", "SoC_version").copy(platform.soc, sizeof platform.soc - 1);
  IniText(info, "version", "Short_SoC_version").copy(platform.family, sizeof platform.family - 1);
  bool is_known = tiling_v1_family_platform(TILING_ABI_REVISION, platform.family, &usual, nullptr);
  bool has_arch = !IniText(info, "version", "NpuArch").empty();
  if (!has_arch && !is_known) {
    Refuse(std::string("platform: has no NpuArch, and that of its family \"") + platform.family +
           "\" is not known");
  }
  platform.npu_arch = number("version", "NpuArch", usual.npu_arch);
  platform.aic_cores = ascendc.GetCoreNumAic();
  platform.aiv_cores = ascendc.GetCoreNumAiv();
  platform.ub_size = memory(CoreMemType::UB);
  platform.l1_size = memory(CoreMemType::L1);
  platform.l0a_size = memory(CoreMemType::L0_A);
  platform.l0b_size = memory(CoreMemType::L0_B);
  platform.l0c_size = memory(CoreMemType::L0_C);
  platform.l2_size = memory(CoreMemType::L2);
  platform.ub_block_size = number("AICoreSpec", "ubblock_size", 0);
  platform.vreg_size = number("AICoreSpec", "vector_reg_width", 0);
  platform.lib_workspace = has_arch ? ascendc.GetLibApiWorkSpaceSize() : usual.lib_workspace;
  platform.padding_size = number("AICoreSpec", "padding_size", is_known ? usual.padding_size : 32);
  return platform;
}

// One core count of a platform object.
class CoreCount {
 public:
  explicit CoreCount(const char *key = "ai_core_cnt") : key_(key) {}

  // Whether the count has been written since this was last asked.
  //
  // Strings of CANN's ABI share their bytes when copied, and we keep the last copy alive. So other
  // bytes show a write even of the same number, as when an object is filled anew for another SoC.
  // Strings that do not share would always seem written, which is slow but right.
  bool Written(fe::PlatFormInfos &info) {
    if (!info.GetPlatformResWithLock(section_, key_, text_)) text_.clear();
    if (text_.c_str() == last_.c_str()) return false;
    last_ = text_;
    return true;
  }

 private:
  // The names are kept, since making a string allocates.
  std::string section_ = "SoCInfo", key_, text_, last_;
};

// A whole query costs more than most of CANN's own tilings, so each thread remembers the platform
// objects that it has seen.
//
// While a model runs, CANN rewrites only the core counts of an object, so each call reads those
// that its operator uses. Anything else changes before a parse, and a parse makes every thread
// forget.
class Platforms {
 public:
  static void Forget() { epoch_.fetch_add(1, std::memory_order_relaxed); }

  const tiling_platform &Get(fe::PlatFormInfos &info, bool uses_cube_cores) {
    uint64_t epoch = epoch_.load(std::memory_order_relaxed);
    if (epoch != seen_epoch_ || seen_.size() > kCapacity) seen_.clear(), seen_epoch_ = epoch;
    auto found = seen_.find(&info);
    if (found == seen_.end()) return Query(info);
    Seen &seen = found->second;
    bool written = seen.vector.Written(info) || (uses_cube_cores && seen.cube.Written(info));
    return written ? Query(info) : seen.platform;
  }

 private:
  static constexpr size_t kCapacity = 256;

  struct Seen {
    CoreCount vector, cube;
    tiling_platform platform;
  };

  [[gnu::noinline]] const tiling_platform &Query(fe::PlatFormInfos &info) {
    // If the query throws, nothing half-read stays.
    seen_.erase(&info);
    Seen seen;
    if (IniText(info, "SoCInfo", "core_type_list") == "CubeCore,VectorCore") {
      seen.vector = CoreCount("vector_core_cnt"), seen.cube = CoreCount("cube_core_cnt");
    }
    // Before the query: if another thread changes a count meanwhile, the next call notices.
    seen.vector.Written(info), seen.cube.Written(info);
    seen.platform = QueryPlatform(info);
    return seen_.emplace(&info, std::move(seen)).first->second.platform;
  }

  static inline std::atomic<uint64_t> epoch_{0};
  uint64_t seen_epoch_ = 0;
  // The addresses are only compared.
  std::map<const void *, Seen> seen_;
};

}  // namespace
