// Calls a tiling through CANN's own contexts, in any release from 8.5.0 on.
#pragma once

#include <iomanip>
#include <sstream>

#include "base/context_builder/op_tiling_parse_context_builder.h"
#include "base/registry/op_impl_space_registry_v2.h"
#include "platform/platform_infos_def.h"
#include "request.h"

namespace host {

// Larger than any real struct. In CANN the capacity comes from the compiled kernel.
constexpr size_t kCapacity = 256 << 10;
constexpr size_t kMaxWorkspaces = 16;

// CANN's errors are printed only while the library's code runs.
inline bool logging = false;

using Keys = std::map<std::string, std::string>;

// Members that older releases lack. The overload that takes `int` is preferred where it compiles.

template <typename Builder>
auto SetLevel(Builder &builder, int32_t level, int)
    -> decltype(void(builder.DeterministicLevel(0))) {
  builder.DeterministicLevel(level);
}
template <typename Builder>
void SetLevel(Builder &, int32_t, long) {}

template <typename Context, typename = void>
struct SimtDims {
  void Attach(gert::OpTilingContextBuilder &) {}
  void Print(std::ostream &) const {}
};
template <typename Context>
struct SimtDims<Context, decltype(void(std::declval<Context>().GetSimtBlockDim()))> {
  using Dim = std::decay_t<decltype(*std::declval<Context>().GetSimtBlockDim())>;

  template <typename Builder>
  void Attach(Builder &builder) {
    builder.SimtBlockDim(&block).SimtGridDim(&grid);
  }
  void Print(std::ostream &json) const {
    json << R"(,"simt_block_dim":[)" << block.x << ',' << block.y << ',' << block.z << ']';
    json << R"(,"simt_grid_dim":[)" << grid.x << ',' << grid.y << ',' << grid.z << ']';
  }

  Dim block{0, 0, 0}, grid{0, 0, 0};
};

inline fe::PlatFormInfos ReadPlatform(const std::string &text) {
  std::istringstream in(text);
  fe::PlatFormInfos platform;
  platform.Init();
  platform.SetCoreNum(uint32_t(Next<int64_t>(in)));
  auto sections = Next<std::map<std::string, Keys>>(in);
  for (auto &[name, keys] : sections) platform.SetPlatformResWithLock(name, keys);

  std::map<std::string, std::vector<std::string>> intrinsics;
  for (const auto &[name, dtypes] : sections["AICoreintrinsicDtypeMap"]) {
    std::istringstream list(dtypes);
    for (std::string dtype; std::getline(list, dtype, ',');) intrinsics[name].push_back(dtype);
  }
  platform.SetAICoreIntrinsicDtype(intrinsics);
  return platform;
}

// The results start as the graph engine's defaults, and bytes that stay unwritten are zero.
inline void Reset(gert::TilingContext &context) {
  context.SetTilingKey(0);
  context.SetBlockDim(0);
  context.SetNeedAtomic(true);
  context.SetTilingCond(-1);
  context.SetScheduleMode(0);
  context.SetLocalMemorySize(0);
  context.SetAicpuBlockDim(0);
  std::memset(context.GetRawTilingData()->GetData(), 0, kCapacity);
}

// In the form that `tiling batch` prints.
inline std::string Plan(gert::TilingContext &context, const SimtDims<gert::TilingContext> &simt) {
  std::ostringstream json;
  json << R"({"tiling_key":)" << context.GetTilingKey() << R"(,"block_dim":)"
       << context.GetBlockDim() << R"(,"atomic_clean":)" << std::boolalpha << context.NeedAtomic()
       << R"(,"tiling_cond":)" << context.GetTilingCond() << R"(,"schedule_mode":)"
       << context.GetScheduleMode() << R"(,"local_memory_size":)" << context.GetLocalMemorySize()
       << R"(,"aicpu_block_dim":)" << context.GetAicpuBlockDim();
  simt.Print(json);
  json << R"(,"workspaces":[)";
  size_t count = context.GetWorkspaceNum();
  for (size_t i = 0; i < count; ++i) json << (i ? "," : "") << context.GetWorkspaceSizes(count)[i];
  json << R"(],"tiling_data":")" << std::hex << std::setfill('0');
  gert::TilingData *data = context.GetRawTilingData();
  auto *bytes = static_cast<const uint8_t *>(data->GetData());
  for (size_t i = 0; i < data->GetDataSize(); ++i) json << std::setw(2) << int(bytes[i]);
  return json.str() + "\"}";
}

// Returns the reply. The compile info is not freed, since the process ends after one call.
inline std::string Call(const gert::OpImplSpaceRegistryV2 &registry, fe::PlatFormInfos &platform,
                        const std::string &request) {
  std::istringstream in(request);
  const auto op = Next<std::string>(in);
  const auto *functions = registry.GetOpImpl(op.c_str());
  if (functions == nullptr || functions->tiling == nullptr) return "unknown";

  const auto compile_json = Next<std::string>(in);
  // CANN's builder insists on compile info, also for a tiling that has none.
  static char no_info[4096];
  void *info = functions->compile_info_creator ? functions->compile_info_creator() : no_info;

  gert::OpTilingParseContextBuilder parse_builder;
  parse_builder.OpType(op.c_str()).OpName(op.c_str()).IONum(1, 1);
  parse_builder.CompiledJson(compile_json.c_str()).CompiledInfo(info).PlatformInfo(&platform);
  auto parse_holder = parse_builder.Build();
  auto *parse_context = reinterpret_cast<gert::KernelContext *>(parse_holder.GetContext());

  gert::OpTilingContextBuilder builder;
  builder.OpType(op.c_str()).OpName(op.c_str()).CompileInfo(info).PlatformInfo(&platform);
  builder.Deterministic(int32_t(Next<int64_t>(in)));
  SetLevel(builder, int32_t(Next<int64_t>(in)), 0);
  Tensors inputs(in), outputs(in);
  builder.IOInstanceNum(inputs.counts, outputs.counts);
  builder.InputTensors(inputs.pointers).OutputTensors(outputs.pointers);
  AppendAttrs(in, builder);
  auto workspaces = gert::ContinuousVector::Create<size_t>(kMaxWorkspaces);
  builder.Workspace(reinterpret_cast<gert::ContinuousVector *>(workspaces.get()));
  builder.TilingDataSize(kCapacity);
  SimtDims<gert::TilingContext> simt;
  simt.Attach(builder);
  auto holder = builder.Build();
  gert::TilingContext *context = holder.GetContext();
  if (context == nullptr || parse_context == nullptr) return "unbuilt";
  Reset(*context);

  logging = true;
  if (functions->tiling_parse && functions->tiling_parse(parse_context) != 0) return "unparsed";
  if (functions->tiling(context) != 0) return "refused";
  if (context->GetRawTilingData()->GetDataSize() > kCapacity) return "overrun";
  return Plan(*context, simt);
}

}  // namespace host
