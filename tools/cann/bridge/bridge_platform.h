// The platform of a call.
#pragma once

#include <atomic>
#include <charconv>
#include <cstdlib>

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
  // For keys that some SoCs lack, PlatformAscendC would log an error.
  auto core_spec = [&](const char *key, int64_t fallback) {
    std::string text = IniText(info, "AICoreSpec", key);
    return text.empty() ? fallback : static_cast<int64_t>(std::strtoll(text.c_str(), nullptr, 10));
  };

  tiling_platform platform{};
  IniText(info, "version", "SoC_version").copy(platform.soc, sizeof platform.soc - 1);
  IniText(info, "version", "Short_SoC_version").copy(platform.family, sizeof platform.family - 1);
  platform.npu_arch = static_cast<uint32_t>(ascendc.GetCurNpuArch());
  platform.aic_cores = ascendc.GetCoreNumAic();
  platform.aiv_cores = ascendc.GetCoreNumAiv();
  platform.ub_size = memory(CoreMemType::UB);
  platform.l1_size = memory(CoreMemType::L1);
  platform.l0a_size = memory(CoreMemType::L0_A);
  platform.l0b_size = memory(CoreMemType::L0_B);
  platform.l0c_size = memory(CoreMemType::L0_C);
  platform.l2_size = memory(CoreMemType::L2);
  platform.ub_block_size = core_spec("ubblock_size", 0);
  platform.vreg_size = core_spec("vector_reg_width", 0);
  platform.lib_workspace = ascendc.GetLibApiWorkSpaceSize();
  platform.padding_size = core_spec("padding_size", 32);
  return platform;
}

// A whole query costs more than most of CANN's own tilings, so each thread remembers its last.
//
// The object's address says nothing, since aclnn writes a call's core limits into the same object.
// So every call reads the SoC's name, the UB size and what CANN rewrites while a model runs: the
// core counts and the L2 size. The kernel compiler can rewrite any key, but it parses before each
// call, and a parse makes every thread forget.
class PlatformCache {
 public:
  static void Forget() { epoch_.fetch_add(1, std::memory_order_relaxed); }

  const tiling_platform &Get(fe::PlatFormInfos &info) {
    uint64_t epoch = epoch_.load(std::memory_order_relaxed);
    // Read before the query: if another thread changes a key meanwhile, the next call notices.
    bool changed = epoch != seen_epoch_;
    for (Key &key : watched_) changed |= Reread(info, key);
    if (changed) {
      seen_epoch_ = 0;
      platform_ = QueryPlatform(info);
      separate_cores_ = IniText(info, "SoCInfo", "core_type_list") == "CubeCore,VectorCore";
      seen_epoch_ = epoch;
    }
    // Core limits differ from node to node, so they must not cost a whole query.
    platform_.aic_cores = Cores(info, separate_cores_ ? cube_cores_ : shared_cores_);
    platform_.aiv_cores = separate_cores_ ? Cores(info, vector_cores_) : platform_.aic_cores;
    return platform_;
  }

 private:
  // The strings are kept, since making one allocates.
  struct Key {
    std::string section, name, value = {};
  };

  // Returns whether the value has changed.
  bool Reread(fe::PlatFormInfos &info, Key &key) {
    if (!info.GetPlatformResWithLock(key.section, key.name, scratch_)) scratch_.clear();
    if (scratch_ == key.value) return false;
    key.value = scratch_;
    return true;
  }

  static int64_t Cores(fe::PlatFormInfos &info, Key &key) {
    if (!info.GetPlatformResWithLock(key.section, key.name, key.value)) return 0;
    int64_t count = 0;
    const std::string &text = key.value;
    std::from_chars(text.data(), text.data() + text.size(), count);
    return count;
  }

  static inline std::atomic<uint64_t> epoch_{1};
  uint64_t seen_epoch_ = 0;
  Key watched_[3] = {{"version", "SoC_version"}, {"AICoreSpec", "ub_size"}, {"SoCInfo", "l2_size"}};
  Key cube_cores_{"SoCInfo", "cube_core_cnt"}, vector_cores_{"SoCInfo", "vector_core_cnt"};
  Key shared_cores_{"SoCInfo", "ai_core_cnt"};
  bool separate_cores_ = false;
  std::string scratch_;
  tiling_platform platform_{};
};

}  // namespace
