// Members that some releases of CANN lack.
//
// Each is found by overloading and not by a version number, since patches of 8.5 added some. The
// last argument is 0, which prefers `int` to `long`.
#pragma once

#include <cstdint>

#include "exe_graph/runtime/tiling_context.h"

namespace {

// What CANN answers for an input that the caller did not supply.
constexpr int32_t kNotSupplied = INT32_MAX;

template <typename Context>
auto DeterministicLevel(const Context &context, int) -> decltype(context.GetDeterministicLevel()) {
  return context.GetDeterministicLevel();
}
template <typename Context>
int32_t DeterministicLevel(const Context &, long) {
  return kNotSupplied;
}

// Whether this is the single-operator API of a custom operator. No other caller lacks both.
inline bool IsAclnn(const gert::TilingContext &context) {
  return context.GetCompileInfo() == nullptr && DeterministicLevel(context, 0) == kNotSupplied;
}

using Dims = const uint32_t (&)[3];

template <typename Context>
auto SetSimtBlockDim(Context &context, Dims dims, int)
    -> decltype(context.SetSimtBlockDim({dims[0], dims[1], dims[2]})) {
  return context.SetSimtBlockDim({dims[0], dims[1], dims[2]});
}
template <typename Context>
ge::graphStatus SetSimtBlockDim(Context &, Dims, long) {
  return ge::GRAPH_FAILED;
}

template <typename Context>
auto SetSimtGridDim(Context &context, Dims dims, int)
    -> decltype(context.SetSimtGridDim({dims[0], dims[1], dims[2]})) {
  return context.SetSimtGridDim({dims[0], dims[1], dims[2]});
}
template <typename Context>
ge::graphStatus SetSimtGridDim(Context &, Dims, long) {
  return ge::GRAPH_FAILED;
}

}  // namespace
