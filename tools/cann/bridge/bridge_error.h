// Failures, and their way into CANN's log.
#pragma once

#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "tiling.h"

// Declared here because their headers move between CANN releases, and weak as they are there.
extern "C" {
__attribute__((weak)) int32_t CheckLogLevel(int32_t module, int32_t level);
__attribute__((weak)) void DlogRecord(int32_t module, int32_t level, const char *format, ...);
}
namespace error_message {
__attribute__((weak)) int32_t ReportInnerErrMsg(const char *file, const char *function,
                                                uint32_t line, const char *code, const char *format,
                                                ...);
}

namespace {

[[noreturn, gnu::cold]] inline void Refuse(const std::string &message) {
  throw std::runtime_error(message);
}

[[noreturn, gnu::cold]] inline void Refuse(const tiling_error &error) {
  std::string culprits = error.culprits[0];
  if (error.culprits[1][0] != '\0') culprits += std::string(", ") + error.culprits[1];
  Refuse(culprits + (culprits.empty() ? "" : ": ") + error.message);
}

[[gnu::cold]] inline void Log(const char *op, const char *node, const char *message) noexcept {
  constexpr int32_t kOperatorModule = 63, kErrorLevel = 3;
  constexpr const char *kFormat = "%s (%s): %s";
  if (node == nullptr) node = "unnamed";
  if (DlogRecord == nullptr || CheckLogLevel == nullptr) {
    std::fprintf(stderr, "%s (%s): %s\n", op, node, message);
  } else if (CheckLogLevel(kOperatorModule, kErrorLevel) == 1) {
    DlogRecord(kOperatorModule, kErrorLevel, kFormat, op, node, message);
  }
  if (error_message::ReportInnerErrMsg != nullptr) {
    error_message::ReportInnerErrMsg("tiling_bridge.cpp", op, 0, "EZ9999", kFormat, op, node,
                                     message);
  }
}

}  // namespace
