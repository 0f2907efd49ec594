// What the Rust archive offers, and how much of it one library can register.
#pragma once

#include "bridge_error.h"

namespace {

// CANN's callbacks carry no user pointer, so each operator and each class needs functions of its
// own. They come from tables of this size.
#ifndef TILING_BRIDGE_SLOTS
#define TILING_BRIDGE_SLOTS 256
#endif
constexpr size_t kSlots = TILING_BRIDGE_SLOTS;

// Set when the library is loaded.
inline const tiling_catalog *catalog = nullptr;

// CANN keeps value dependence in a 64-bit mask.
constexpr size_t kValueInputs = 64;

inline void CheckSignature(const tiling_operator &op) {
  auto refuse = [&](const char *name, const char *reason) {
    Refuse(std::string(op.name) + ": `" + name + "` " + reason);
  };
  for (size_t slot = kValueInputs; slot < op.input_count; ++slot) {
    if (op.inputs[slot].needs_value)
      refuse(op.inputs[slot].name, "is value-dependent, but only the first 64 inputs may be");
  }
  for (size_t i = 0; i < op.attr_count; ++i) {
    const tiling_attr_info &attr = op.attrs[i];
    uint32_t deepest = attr.type == TILING_ATTR_INT || attr.type == TILING_ATTR_FLOAT ? 2 : 1;
    if (attr.depth > deepest) refuse(attr.name, "nests lists deeper than CANN's attrs can");
  }
}

inline const tiling_catalog &LoadCatalog() {
  tiling_error error;
  const tiling_catalog *found = tiling_v1_catalog(TILING_ABI_REVISION, &error);
  if (found == nullptr) Refuse(error);
  if (found->operator_count > kSlots || found->class_count > kSlots) {
    Refuse(std::to_string(found->operator_count) + " operators and " +
           std::to_string(found->class_count) + " tiling-data classes, but at most " +
           std::to_string(kSlots) + " of each fit; compile with a larger -DTILING_BRIDGE_SLOTS");
  }
  for (size_t i = 0; i < found->operator_count; ++i) CheckSignature(found->operators[i]);
  return *found;
}

}  // namespace
