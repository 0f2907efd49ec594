// The results that go back into a call.
#pragma once

#include "bridge_error.h"
#include "bridge_release.h"

namespace {

[[noreturn, gnu::cold]] inline void NoPlaceFor(const char *result) {
  Refuse(std::string("the caller has no place for the plan's ") + result);
}

inline void Require(ge::graphStatus status, const char *result) {
  if (status != ge::GRAPH_SUCCESS) NoPlaceFor(result);
}

// The graph engine keeps results from the call before, so a zero is written too where it can be.
inline void RequireUnlessZero(ge::graphStatus status, uint32_t value, const char *result) {
  if (value != 0) Require(status, result);
}

// CANN has no result for `skip_launch`. The plan is valid all the same, so it may be launched.
inline void WriteResults(const tiling_plan &plan, gert::TilingContext &context) {
  size_t *workspaces = context.GetWorkspaceSizes(plan.workspace_count);
  if (workspaces == nullptr && plan.workspace_count != 0) {
    NoPlaceFor((std::to_string(plan.workspace_count) + " workspaces").c_str());
  }
  for (size_t i = 0; i < plan.workspace_count; ++i) workspaces[i] = plan.workspaces[i];

  // These are the older names of the setters, which every release has.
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
  // aclnn counts these among its results but leaves their pointers unset, so the setters would
  // write through garbage.
  if ((plan.has_simt_block_dim || plan.has_simt_grid_dim) && IsAclnn(context))
    NoPlaceFor("SIMT dims");
  if (plan.has_simt_block_dim) {
    Require(SetSimtBlockDim(context, plan.simt_block_dim, 0), "SIMT block dim");
  }
  if (plan.has_simt_grid_dim) {
    Require(SetSimtGridDim(context, plan.simt_grid_dim, 0), "SIMT grid dim");
  }
  context.GetRawTilingData()->SetDataSize(plan.data_size);
}

}  // namespace
