// CANN's view of a SoC: the sections of its ini file, and the rules that Ascend C applies to them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "release.h"

namespace fe {
class PlatFormInfos {
 public:
  bool Init() { return true; }
  void SetPlatformResWithLock(const std::string &section,
                              std::map<std::string, std::string> &keys) {
    sections[section] = keys;
  }
  bool GetPlatformResWithLock(const std::string &section,
                              std::map<std::string, std::string> &keys) {
    return sections.count(section) != 0 && (keys = sections.at(section), true);
  }
  // Leaves `value` as it was when the key is missing.
  bool GetPlatformResWithLock(const std::string &section, const std::string &key,
                              std::string &value) {
    auto keys = sections.find(section);
    if (keys == sections.end() || keys->second.count(key) == 0) return false;
    value = keys->second.at(key);
    return true;
  }
  void SetAICoreIntrinsicDtype(std::map<std::string, std::vector<std::string>> &) {}
  uint32_t GetCoreNum() const { return core_num; }
  void SetCoreNum(const uint32_t &count) { core_num = count; }
  void SetCoreNumByCoreType(const std::string &type) {
    std::string count;
    GetPlatformResWithLock("SoCInfo", type == "VectorCore" ? "vector_core_cnt" : "ai_core_cnt",
                           count);
    core_num = uint32_t(std::atoi(count.c_str()));
  }

 private:
  uint32_t core_num = 0;
  std::map<std::string, std::map<std::string, std::string>> sections;
};
}  // namespace fe

#if STAND_IN_HAS_NPU_ARCH
enum class NpuArch : uint32_t {};
#endif

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB };

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos *info) : info(info) {}
  uint32_t GetCoreNumAic() const { return Cores("cube_core_cnt"); }
  uint32_t GetCoreNumAiv() const { return Cores("vector_core_cnt"); }
#if STAND_IN_HAS_NPU_ARCH
  NpuArch GetCurNpuArch() const { return NpuArch(Number("version", "NpuArch")); }
#endif
  uint32_t GetLibApiWorkSpaceSize() const {
    uint64_t arch = Number("version", "NpuArch");
    return (arch == 2201 || arch == 3510 ? 16 : 2) << 20;
  }
  void GetCoreMemSize(const CoreMemType &memory, uint64_t &size) const {
    const char *keys[] = {"l0_a_size", "l0_b_size", "l0_c_size", "l1_size", "l2_size", "ub_size"};
    size = Number(memory == CoreMemType::L2 ? "SoCInfo" : "AICoreSpec", keys[int(memory)]);
    std::string family = Text("version", "Short_SoC_version");
    bool reserves = family == "Ascend910B" || family == "Ascend910_93";
    if (reserves && (memory == CoreMemType::UB || memory == CoreMemType::L1)) size -= 256;
    bool is_kirin = family.rfind("Kirin", 0) == 0;
    if (STAND_IN_RESERVES_KIRIN_UB && is_kirin && memory == CoreMemType::UB) size -= 10 << 10;
  }

 private:
  std::string Text(const char *section, const char *key) const {
    std::string value;
    info->GetPlatformResWithLock(section, key, value);
    return value;
  }
  uint64_t Number(const char *section, const char *key) const {
    return std::strtoull(Text(section, key).c_str(), nullptr, 10);
  }
  uint32_t Cores(const char *key) const {
    bool separate = Text("SoCInfo", "core_type_list") == "CubeCore,VectorCore";
    return uint32_t(Number("SoCInfo", separate ? key : "ai_core_cnt"));
  }

  fe::PlatFormInfos *info;
};

}  // namespace platform_ascendc
