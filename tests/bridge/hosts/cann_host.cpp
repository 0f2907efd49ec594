// Loads tiling libraries and calls them as CANN does. It compiles against the stand-in and against
// a real toolkit alike, given its number in CANN_RELEASE.
//
//   cann_host tile THREADS LIBRARY... < calls     every thread answers every call, in JSON
//   cann_host describe NAME LIBRARY...            what is registered under NAME
//   cann_host log "" LIBRARY...                   the last error that loading logged
#include <cstdarg>
#include <cstdio>
#include <iostream>
#include <thread>

#include "base/context_builder/op_tiling_parse_context_builder.h"
#include "base/registry/op_impl_space_registry_v2.h"
#include "infer.h"
#include "platform/platform_infos_def.h"
#include "register/tilingdata_base.h"
#include "script.h"

namespace {

using Functions = gert::OpImplKernelRegistry::OpImplFunctionsV2;

thread_local std::string logged, reported;
thread_local size_t allocations = 0;

std::string Format(const char *format, va_list args) {
  char text[4096];
  std::vsnprintf(text, sizeof text, format, args);
  return text;
}

std::string Json(const std::string &text) {
  std::ostringstream json;
  json << '"' << std::hex << std::setfill('0');
  for (unsigned char c : text) {
    if (c < ' ' || c == '"' || c == '\\') {
      json << "\\u" << std::setw(4) << int(c);
    } else {
      json << c;
    }
  }
  return json.str() + '"';
}

void Fill(fe::PlatFormInfos &platform, Sections sections) {
  for (auto &[name, keys] : sections) platform.SetPlatformResWithLock(name, keys);
}

// Writes only the keys whose values differ, as CANN does for a core limit.
void Patch(fe::PlatFormInfos &platform, const Sections &sections) {
  for (const auto &[name, wanted] : sections) {
    std::map<std::string, std::string> keys;
    platform.GetPlatformResWithLock(name, keys);
    for (const auto &[key, value] : wanted) {
      if (keys.count(key) == 0 || keys.at(key).compare(value) != 0) keys[key] = value;
    }
    platform.SetPlatformResWithLock(name, keys);
  }
}

// What CANN keeps between calls. All threads share it.
struct Node {
  Node(const Call &call, const Functions *functions) : call(call), functions(functions) {
    if (functions == nullptr) {
      failure = R"("unknown":true)";
    } else if (call.Setting("parse", !call.Setting("aclnn", 0))) {
      Parse();
    }
  }
  Node(const Node &) = delete;
  ~Node() {
    if (compile_info != nullptr) functions->compile_info_deleter(compile_info);
  }

  void Parse() {
    fe::PlatFormInfos platform;
    platform.Init();
    Fill(platform, call.platform);
    compile_info = functions->compile_info_creator();
    gert::OpTilingParseContextBuilder builder;
    builder.OpType(call.op.c_str()).OpName("node_1").IONum(1, 1).CompiledJson(call.json.c_str());
    auto holder = builder.CompiledInfo(compile_info).PlatformInfo(&platform).Build();
    auto *context = reinterpret_cast<gert::KernelContext *>(holder.GetContext());
    if (!call.Setting("has_json", 1)) context->MutableInput(0)->Set(nullptr, nullptr);
    if (functions->tiling_parse(context) != 0) failure = R"("parse_log":)" + Json(logged);
  }

  const Call &call;
  const Functions *functions;
  void *compile_info = nullptr;
  std::string failure;
};

// CANN's builder insists on inputs that its real callers leave out, so they are changed afterwards.
void Adjust(gert::TilingContext *context, const Node &node, void *foreign_info) {
  const Call &call = node.call;
  auto set = [&](size_t slot, void *value) {
    auto *slots = reinterpret_cast<gert::KernelContext *>(context);
    slots->MutableInput(call.inputs.size() + slot)->Set(value, nullptr);
  };
  size_t extras = call.outputs.size();
  set(extras, call.Setting("foreign_info", 0) ? foreign_info : node.compile_info);
  if (!call.Setting("has_platform", 1)) set(extras + 1, nullptr);
  set(extras + 3, reinterpret_cast<void *>(call.Setting("deterministic", 0)));
  int64_t level = call.Setting("level", call.Setting("aclnn", 0) ? INT32_MAX : 0);
  if (CANN_RELEASE >= 851) set(extras + 4, reinterpret_cast<void *>(level));
  // An optional output that nobody reads has no shape in aclnn.
  if (int64_t output = call.Setting("null_output", -1); output >= 0) set(size_t(output), nullptr);
#if CANN_RELEASE >= 910
  // aclnn leaves this mark as `malloc` gave it.
  for (size_t i = 0; call.Setting("aclnn", 0) && i < call.outputs.size(); ++i) {
    const_cast<gert::CompileTimeTensorDesc *>(context->GetOutputDesc(i))->SetExist(false);
  }
#endif
  // Its table of outputs is that of the executor's first call, or what a longer attr left there.
  int64_t count = call.Setting("stale_table", -1);
  for (size_t slot = 0; count >= 0 && slot < call.output_counts.size(); ++slot) {
    auto *entry = const_cast<gert::AnchorInstanceInfo *>(context->GetIrOutputInstanceInfo(slot));
    entry->SetInstanceStart(uint32_t(count)), entry->SetInstantiationNum(uint32_t(count));
  }
}

#if CANN_RELEASE >= 900
using Dim3 = gert::Dim3;
#else
struct Dim3 {
  uint32_t x, y, z;
};
#endif

std::string Results(gert::TilingContext &context, const Dim3 &block, const Dim3 &grid) {
  std::ostringstream json;
  json << R"("tiling_key":)" << context.GetTilingKey() << R"(,"block_dim":)"
       << context.GetBlockDim() << R"(,"need_atomic":)" << std::boolalpha << context.NeedAtomic()
       << R"(,"tiling_cond":)" << context.GetTilingCond() << R"(,"schedule_mode":)"
       << context.GetScheduleMode() << R"(,"local_memory":)" << context.GetLocalMemorySize()
       << R"(,"aicpu_block_dim":)" << context.GetAicpuBlockDim() << R"(,"simt_block":[)" << block.x
       << ',' << block.y << ',' << block.z << R"(],"simt_grid":[)" << grid.x << ',' << grid.y << ','
       << grid.z << R"(],"workspaces":[)";
  size_t count = context.GetWorkspaceNum();
  for (size_t i = 0; i < count; ++i) json << (i ? "," : "") << context.GetWorkspaceSizes(count)[i];
  json << R"(],"tiling_data":")" << std::hex << std::setfill('0');
  auto *bytes = static_cast<const uint8_t *>(context.GetRawTilingData()->GetData());
  for (size_t i = 0; i < context.GetRawTilingData()->GetDataSize(); ++i) {
    json << std::setw(2) << int(bytes[i]);
  }
  return json.str() + '"';
}

// Makes the call again, as often as it asks, and counts the allocations of those calls.
std::string Repeat(const Node &node, gert::TilingContext *context) {
  int64_t times = node.call.Setting("repeat", 0);
  if (times == 0) return "";
  size_t before = allocations;
  while (times-- > 0) node.functions->tiling(context);
  size_t made = allocations - before;
  return R"("allocations":)" + (before == 0 ? "null" : std::to_string(made)) + ',';
}

std::string Tile(const Node &node, fe::PlatFormInfos &platform) {
  const Call &call = node.call;
  if (!node.failure.empty()) return node.failure;
  if (call.Setting("infer", 0)) {
    logged.clear();
    std::string inferred = Infer(call, *node.functions);
    return inferred + R"(,"log":)" + Json(logged);
  }
  call.Setting("patch", 0) ? Patch(platform, call.platform) : Fill(platform, call.platform);
  auto workspaces = gert::ContinuousVector::Create<size_t>(size_t(call.Setting("workspaces", 16)));
  auto foreign_info = std::make_unique<char>();
  Dim3 block{0, 0, 0}, grid{0, 0, 0};

  gert::OpTilingContextBuilder builder;
  call.Start(builder);
  builder.InputTensors(Pointers(call.inputs)).OutputTensors(Pointers(call.outputs));
  builder.CompileInfo(foreign_info.get()).PlatformInfo(&platform);
  builder.TilingDataSize(size_t(call.Setting("capacity", 8192)));
  builder.Workspace(reinterpret_cast<gert::ContinuousVector *>(workspaces.get()));
#if CANN_RELEASE >= 900
  if (call.Setting("has_simt", 1)) builder.SimtBlockDim(&block).SimtGridDim(&grid);
#endif
  auto holder = builder.Build();
  gert::TilingContext *context = holder.GetContext();
  Adjust(context, node, foreign_info.get());

  context->SetNeedAtomic(false), context->SetTilingCond(0);
  // The graph engine does not clear results between calls.
  gert::TilingData *data = context->GetRawTilingData();
  std::memset(data->GetData(), 0xAA, data->GetCapacity());
  if (call.Setting("stale", 0)) {
    context->SetTilingKey(77), context->SetBlockDim(77), context->SetTilingCond(77);
    context->SetScheduleMode(77), context->SetLocalMemorySize(77), context->SetAicpuBlockDim(77);
    context->GetWorkspaceSizes(7);
  }

  logged.clear(), reported.clear();
  if (node.functions->tiling(context) == 0) {
    return Repeat(node, context) + Results(*context, block, grid);
  }
  return R"("log":)" + Json(logged) + R"(,"report":)" + Json(reported) + R"(,"data_size":)" +
         std::to_string(data->GetDataSize());
}

using Libraries = std::vector<gert::OpImplSpaceRegistryV2>;

void TileAll(const Libraries &libraries, size_t thread_count) {
  std::vector<Call> calls;
  for (std::string line; std::getline(std::cin, line);) calls.emplace_back(line);
  std::vector<std::unique_ptr<Node>> nodes;
  for (const Call &call : calls) {
    const auto &library = libraries.at(size_t(call.Setting("library", 0)));
    nodes.push_back(std::make_unique<Node>(call, library.GetOpImpl(call.op.c_str())));
  }

  std::vector<std::vector<std::string>> replies(thread_count);
  std::vector<std::thread> threads;
  for (size_t t = 0; t < thread_count; ++t) {
    threads.emplace_back([&, t] {
      // Like aclnn, a thread has one platform object and rewrites it in place.
      fe::PlatFormInfos platform;
      platform.Init();
      replies[t].resize(nodes.size());
      for (size_t n = 0; n < nodes.size(); ++n) {
        size_t index = (n + t * nodes.size() / thread_count) % nodes.size();
        if (calls[index].Setting("reparse", 0)) {
          // do_op_tiling makes a node for each call.
          replies[t][index] = Tile(Node(calls[index], nodes[index]->functions), platform);
        } else {
          replies[t][index] = Tile(*nodes[index], platform);
        }
      }
    });
  }
  for (auto &thread : threads) thread.join();
  for (const auto &of_thread : replies) {
    for (const auto &reply : of_thread) std::cout << '{' << reply << "}\n";
  }
}

void Describe(const Libraries &libraries, const char *name) {
  for (size_t i = 0; i < libraries.size(); ++i) {
    if (const Functions *functions = libraries[i].GetOpImpl(name)) {
      std::cout << "library " << i << ", value mask " << functions->tiling_dependency << '\n';
    }
  }
  auto data = optiling::CTilingDataClassFactory::GetInstance().CreateTilingDataInstance(name);
  if (data == nullptr) return;
  std::cout << "class " << data->GetTilingClassName() << ", size " << data->GetDataSize() << '\n';
  for (const auto &field : data->GetFieldInfo()) {
    std::cout << field.dtype_ << ' ' << field.name_;
    if (*field.classType_ == '1') std::cout << '[' << field.arrSize_ << ']';
    if (*field.classType_ == '2')
      std::cout << ": " << field.structType_ << ", size " << field.structSize_;
    std::cout << '\n';
  }
}

}  // namespace

// AddressSanitizer calls this for C++ and Rust alike. Without it, allocations are not counted.
extern "C" void __sanitizer_malloc_hook(const volatile void *, size_t) { ++allocations; }

// CANN's log and error report, taken over so that a reply can quote them.
extern "C" int32_t CheckLogLevel(int32_t, int32_t level) { return level >= 3; }

extern "C" void DlogRecord(int32_t module, int32_t level, const char *format, ...) {
  va_list args;
  va_start(args, format);
  if (module == 63 && level == 3) logged = Format(format, args);
  va_end(args);
}

namespace error_message {
int32_t ReportInnerErrMsg(const char *, const char *, uint32_t, const char *code,
                          const char *format, ...) {
  va_list args;
  va_start(args, format);
  reported = std::string(code) + ' ' + Format(format, args);
  va_end(args);
  return 0;
}
}  // namespace error_message

int main(int argc, char **argv) {
  if (argc < 4) return 2;
  Libraries libraries(size_t(argc - 3));
  for (size_t i = 0; i < libraries.size(); ++i) {
    if (libraries[i].AddSoToRegistry(gert::OppSoDesc({argv[3 + i]}, "custom")) != 0) return 1;
  }
  if (argv[1] == std::string("tile")) {
    TileAll(libraries, std::stoul(argv[2]));
  } else if (argv[1] == std::string("log")) {
    std::cout << logged;
  } else {
    Describe(libraries, argv[2]);
  }
}
