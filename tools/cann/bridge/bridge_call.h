// The tensors of a call, and the results that go back into it.
#pragma once

#include <algorithm>
#include <vector>

#include "bridge_error.h"
#include "exe_graph/runtime/tiling_context.h"

namespace {

inline tiling_tensor View(size_t slot, const gert::CompileTimeTensorDesc &desc,
                          const gert::StorageShape &shapes) {
  const gert::Shape &storage = shapes.GetStorageShape(), &origin = shapes.GetOriginShape();
  if (std::max(storage.GetDimNum(), origin.GetDimNum()) > gert::Shape::kMaxDimNum) {
    Refuse("a tensor has more than 25 dims");
  }
  return {static_cast<uint32_t>(slot),
          static_cast<int32_t>(desc.GetDataType()),
          static_cast<uint32_t>(desc.GetStorageFormat()),
          static_cast<uint32_t>(desc.GetOriginFormat()),
          &storage[0],
          storage.GetDimNum(),
          &origin[0],
          origin.GetDimNum(),
          nullptr,
          0};
}

inline void ReadInputs(const tiling_operator &op, const gert::TilingContext &context,
                       std::vector<tiling_tensor> &tensors) {
  tensors.clear();
  for (size_t slot = 0; slot < op.input_count; ++slot) {
    const gert::AnchorInstanceInfo *instances = context.GetIrInputInstanceInfo(slot);
    for (size_t i = 0; instances != nullptr && i < instances->GetInstanceNum(); ++i) {
      size_t index = instances->GetInstanceStart() + i;
      const gert::StorageShape *shape = context.GetInputShape(index);
      if (shape == nullptr) continue;
      tensors.push_back(View(slot, *context.GetInputDesc(index), *shape));
      // Behind any other input there may be only a shape.
      if (!op.inputs[slot].needs_value) continue;
      const gert::Tensor *tensor = context.GetInputTensor(index);
      if (tensor->GetPlacement() == gert::kOnHost || tensor->GetPlacement() == gert::kFollowing) {
        tensors.back().value = tensor->GetAddr();
        tensors.back().value_size = tensor->GetSize();
      }
    }
  }
}

inline void ReadOutputs(const tiling_operator &op, const gert::TilingContext &context,
                        std::vector<tiling_tensor> &tensors) {
  tensors.clear();
  // Some callers do not say which slot an output belongs to. Then each slot has one.
  bool has_slots = context.GetIrOutputInstanceInfo(0) != nullptr;
  for (size_t slot = 0; slot < op.output_count; ++slot) {
    size_t start = slot, count = 1;
    if (has_slots) {
      const gert::AnchorInstanceInfo *instances = context.GetIrOutputInstanceInfo(slot);
      if (instances == nullptr) break;
      start = instances->GetInstanceStart(), count = instances->GetInstanceNum();
    }
    for (size_t index = start; index < start + count; ++index) {
      // An optional output that nobody reads has no shape in aclnn, and is marked in a graph.
      const gert::StorageShape *shape = context.GetOutputShape(index);
      if (shape == nullptr || !context.GetOutputDesc(index)->IsExist()) continue;
      tensors.push_back(View(slot, *context.GetOutputDesc(index), *shape));
    }
  }
}

inline void Require(ge::graphStatus status, const char *result) {
  if (status != ge::GRAPH_SUCCESS)
    Refuse(std::string("the caller has no place for the plan's ") + result);
}

// The graph engine keeps results from the call before, so a zero is written too where it can be.
inline void RequireUnlessZero(ge::graphStatus status, uint32_t value, const char *result) {
  if (value != 0) Require(status, result);
}

inline gert::Dim3 ToDim3(const uint32_t (&dims)[3]) { return {dims[0], dims[1], dims[2]}; }

inline void WriteResults(const tiling_plan &plan, gert::TilingContext &context) {
  size_t *workspaces = context.GetWorkspaceSizes(plan.workspace_count);
  if (workspaces == nullptr && plan.workspace_count != 0) {
    Refuse("the caller has no place for the plan's " + std::to_string(plan.workspace_count) +
           " workspaces");
  }
  for (size_t i = 0; i < plan.workspace_count; ++i) workspaces[i] = plan.workspaces[i];

  Require(context.SetTilingKey(plan.key), "tiling key");
  Require(context.SetBlockDim(plan.block_dim), "block dim");
  RequireUnlessZero(context.SetScheduleMode(plan.schedule_mode), plan.schedule_mode,
                    "schedule mode");
  RequireUnlessZero(context.SetLocalMemorySize(plan.local_memory_size), plan.local_memory_size,
                    "local memory size");
  RequireUnlessZero(context.SetAicpuBlockDim(plan.aicpu_block_dim), plan.aicpu_block_dim,
                    "AI CPU block dim");
  if (plan.has_need_atomic) Require(context.SetNeedAtomic(plan.need_atomic), "atomic clean flag");
  if (plan.has_tiling_cond) Require(context.SetTilingCond(plan.tiling_cond), "tiling cond");
  if (plan.has_simt_block_dim)
    Require(context.SetSimtBlockDim(ToDim3(plan.simt_block_dim)), "SIMT block dim");
  if (plan.has_simt_grid_dim)
    Require(context.SetSimtGridDim(ToDim3(plan.simt_grid_dim)), "SIMT grid dim");
  context.GetRawTilingData()->SetDataSize(plan.data_size);
}

}  // namespace
