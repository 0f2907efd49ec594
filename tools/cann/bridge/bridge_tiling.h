// The two steps that CANN calls for a tiling: a parse for each node, then the tiling of each call.
#pragma once

#include "bridge_catalog.h"
#include "bridge_compile_info.h"
#include "bridge_nodes.h"
#include "bridge_platform.h"
#include "bridge_results.h"
#include "bridge_tensors.h"
#include "exe_graph/runtime/tiling_parse_context.h"

namespace {

// Buffers are reused, so that a call allocates nothing once its node exists.
struct ThreadState {
  Platforms platforms;
  std::vector<tiling_tensor> tensors;
  std::vector<Nodes> nodes = std::vector<Nodes>(catalog->operator_count);
};

// Not inlined, or every use of the state would look up the thread's storage again.
[[gnu::noinline]] ThreadState &ThisThread() {
  thread_local auto state = std::make_unique<ThreadState>();
  return *state;
}

// The operator's own parse step runs here only to report a fault early. It runs again when a node
// is prepared, with the core limits of that node's call.
inline void Parse(size_t index, gert::TilingParseContext &context) {
  Platforms::Forget();
  auto *info = context.GetCompiledInfo<CompileInfo>();
  if (CompileInfo::From(info) == nullptr) Refuse("the compile info is not this library's");
  if (const char *json = context.GetCompiledJson()) info->json = json;
  fe::PlatFormInfos *platform = context.GetPlatformInfo();
  if (platform == nullptr) return;
  tiling_setup setup{};
  setup.platform = &info->platform.emplace(QueryPlatform(*platform));
  setup.compile_json = info->json.c_str();
  const char *op = catalog->operators[index].name;
  tiling_error error;
  if (!tiling_v1_check_compile_info(TILING_ABI_REVISION, op, &setup, &error)) Refuse(error);
}

// aclnn has no slot for the level, and puts the level where others put the flag.
inline void ReadDeterminism(const gert::TilingContext &context, tiling_setup &setup) {
  int32_t flag = context.GetDeterministic(), level = DeterministicLevel(context, 0);
  if (flag == kNotSupplied) flag = 0;
  if (level == kNotSupplied) level = flag;
  setup.deterministic = flag != 0;
  setup.deterministic_level = static_cast<uint8_t>(std::clamp(level, 0, 3));
}

inline const tiling_platform &PlatformOfParse(const gert::TilingContext &context) {
  const CompileInfo *info = CompileInfo::From(context.GetCompileInfo());
  if (info == nullptr || !info->platform) {
    Refuse("platform: is in neither the call nor its compile info");
  }
  return *info->platform;
}

[[gnu::always_inline]] inline void Tile(size_t index, gert::TilingContext &context) {
  ThreadState &state = ThisThread();
  const tiling_operator &op = catalog->operators[index];

  tiling_setup setup{};
  fe::PlatFormInfos *platform = context.GetPlatformInfo();
  setup.platform = platform != nullptr ? &state.platforms.Get(*platform, op.uses_cube_cores)
                                       : &PlatformOfParse(context);
  if (op.reads_compile_info) {
    const CompileInfo *info = CompileInfo::From(context.GetCompileInfo());
    if (info != nullptr) setup.compile_json = info->json.c_str();
  }
  ReadDeterminism(context, setup);
  const tiling_node *node = state.nodes[index].Get(op, setup, context.GetAttrs());

  size_t inputs = context.GetComputeNodeInputNum(),
         all = inputs + context.GetComputeNodeOutputNum();
  if (state.tensors.size() < all) state.tensors.resize(all);
  tiling_tensor *tensors = state.tensors.data();
  bool is_aclnn = IsAclnn(context);
  tiling_call call{};
  call.inputs = tensors, call.input_count = ReadInputs(op, context, is_aclnn, tensors);
  call.outputs = tensors + inputs,
  call.output_count = ReadOutputs(op, context, is_aclnn, tensors + inputs);
  gert::TilingData *data = context.GetRawTilingData();
  if (data == nullptr) NoPlaceFor("tiling data");
  call.data = data->GetData(), call.capacity = data->GetCapacity();
  tiling_plan plan;
  tiling_error error;
  if (!tiling_v1_tile(node, &call, &plan, &error)) Refuse(error);
  WriteResults(plan, context);
}

}  // namespace
