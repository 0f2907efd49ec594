// CANN's view of a SoC: the sections of its ini file, and the rules that Ascend C applies to them.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace fe {
class PlatFormInfos {
 public:
  bool Init() { return true; }
  void SetPlatformResWithLock(const std::string &section,
                              std::map<std::string, std::string> &keys) {
    sections[section] = keys;
  }
  // Leaves `value` as it was when the key is missing.
  bool GetPlatformResWithLock(const std::string &section, const std::string &key,
                              std::string &value) {
    auto keys = sections.find(section);
    if (keys == sections.end() || keys->second.count(key) == 0) return false;
    value = keys->second.at(key);
    return true;
  }

 private:
  std::map<std::string, std::map<std::string, std::string>> sections;
};
}  // namespace fe

enum class NpuArch : uint32_t {};

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB };

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos *info) : info(info) {}
  uint32_t GetCoreNumAic() const { return Cores("cube_core_cnt"); }
  uint32_t GetCoreNumAiv() const { return Cores("vector_core_cnt"); }
  NpuArch GetCurNpuArch() const { return NpuArch(Number("version", "NpuArch")); }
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
