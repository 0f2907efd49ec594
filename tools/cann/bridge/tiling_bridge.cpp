// Registers the operators of a Rust archive with CANN, when the library is loaded.
// Written by `tiling cann source`. It names no operator, so it serves any crate.
#include <array>
#include <climits>
#include <utility>

#include "bridge_call.h"
#include "bridge_catalog.h"
#include "bridge_nodes.h"
#include "bridge_platform.h"
#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"

namespace {

const tiling_catalog *catalog = nullptr;

// Buffers are reused, so that a call allocates nothing once its node exists.
struct ThreadState {
  PlatformCache platform;
  Attrs attrs;
  std::vector<tiling_tensor> inputs, outputs;
  std::vector<Nodes> nodes = std::vector<Nodes>(catalog->operator_count);
};

// Not inlined, or every use of the state would look up the thread's storage again.
[[gnu::noinline]] ThreadState &ThisThread() {
  thread_local auto state = std::make_unique<ThreadState>();
  return *state;
}

// The operator's own parse step runs here only to report a fault early. It runs again when a node
// is prepared, with the core limits of that node's call.
void Parse(size_t index, gert::TilingParseContext &context) {
  PlatformCache::Forget();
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

// INT32_MAX means that the caller has no such slot. aclnn has none for the level, and puts the
// level where others put the flag.
void ReadDeterminism(const gert::TilingContext &context, tiling_setup &setup) {
  int32_t flag = context.GetDeterministic(), level = context.GetDeterministicLevel();
  if (flag == INT32_MAX) flag = 0;
  if (level == INT32_MAX) level = flag;
  setup.deterministic = flag != 0;
  setup.deterministic_level = static_cast<uint8_t>(std::clamp(level, 0, 3));
}

void Tile(size_t index, gert::TilingContext &context) {
  ThreadState &state = ThisThread();
  const tiling_operator &op = catalog->operators[index];

  fe::PlatFormInfos *platform = context.GetPlatformInfo();
  const CompileInfo *info = CompileInfo::From(context.GetCompileInfo());
  if (platform == nullptr && (info == nullptr || !info->platform)) {
    Refuse("platform: is in neither the call nor its compile info");
  }
  state.attrs.Read(op, context.GetAttrs());
  tiling_setup setup{};
  setup.platform = platform != nullptr ? &state.platform.Get(*platform) : &*info->platform;
  setup.attrs = state.attrs.values().data();
  setup.attr_count = state.attrs.values().size();
  setup.compile_json = info != nullptr ? info->json.c_str() : "";
  ReadDeterminism(context, setup);
  const tiling_node *node = state.nodes[index].Get(op, setup, state.attrs);

  ReadInputs(op, context, state.inputs);
  ReadOutputs(op, context, state.outputs);
  gert::TilingData *data = context.GetRawTilingData();
  if (data == nullptr) Refuse("the caller has no place for the tiling data");
  const tiling_call call{state.inputs.data(),  state.inputs.size(), state.outputs.data(),
                         state.outputs.size(), data->GetData(),     data->GetCapacity()};
  tiling_plan plan;
  tiling_error error;
  if (!tiling_v1_tile(node, &call, &plan, &error)) Refuse(error);
  WriteResults(plan, context);
}

template <typename Context, void (*Step)(size_t, Context &)>
[[gnu::noinline]] uint32_t Guarded(size_t index, Context *context) noexcept {
  const char *op = catalog->operators[index].name;
  try {
    if (context == nullptr) Refuse("the context is null");
    Step(index, *context);
    return ge::GRAPH_SUCCESS;
  } catch (const std::exception &failure) {
    Log(op, context != nullptr ? context->GetNodeName() : nullptr, failure.what());
  } catch (...) {
    Log(op, context->GetNodeName(), "an unknown exception");
  }
  return ge::GRAPH_FAILED;
}

// What BEGIN_TILING_DATA_DEF would have declared. The kernel compiler reads only its field list.
struct DescribedClass : optiling::TilingDef {
  explicit DescribedClass(const tiling_class &described) {
    class_name_ = described.name;
    for (size_t i = 0; i < described.field_count; ++i) {
      const tiling_field &field = described.fields[i];
      if (field.is_struct) {
        field_info_.emplace_back("struct", field.name, field.type, field.size);
      } else if (field.is_array) {
        field_info_.emplace_back(field.type, field.name, field.length);
      } else {
        field_info_.emplace_back(field.type, field.name);
      }
      data_size_ += field.size;
    }
    InitData();
  }
};

[[gnu::noinline]] std::shared_ptr<optiling::TilingDef> MakeClass(size_t index) {
  return std::make_shared<DescribedClass>(catalog->classes[index]);
}

struct Slot {
  uint32_t (*tile)(gert::TilingContext *);
  uint32_t (*parse)(gert::KernelContext *);
  optiling::TilingDataConstructor make_class;
};

template <size_t Index>
struct Callbacks {
  static uint32_t OnTile(gert::TilingContext *context) {
    return Guarded<gert::TilingContext, Tile>(Index, context);
  }
  static uint32_t OnParse(gert::KernelContext *context) {
    return Guarded<gert::TilingParseContext, Parse>(
        Index, reinterpret_cast<gert::TilingParseContext *>(context));
  }
  static std::shared_ptr<optiling::TilingDef> OnClass() { return MakeClass(Index); }
};

template <size_t... Index>
constexpr std::array<Slot, kSlots> MakeSlots(std::index_sequence<Index...>) {
  return {Slot{Callbacks<Index>::OnTile, Callbacks<Index>::OnParse, Callbacks<Index>::OnClass}...};
}

constexpr std::array<Slot, kSlots> slots = MakeSlots(std::make_index_sequence<kSlots>());

void RegisterOperator(const tiling_operator &op, const Slot &slot) {
  gert::OpImplRegisterV2 draft(op.name);
  draft.Tiling(slot.tile).TilingParse<CompileInfo>(slot.parse);
  for (size_t input = 0; input < op.input_count; ++input) {
    if (op.inputs[input].needs_value)
      draft.TilingInputsDataDependency({static_cast<int32_t>(input)});
  }
  // The copy constructor is what commits the entry.
  const gert::OpImplRegisterV2 committed(draft);
}

bool RegisterAll() noexcept {
  try {
    catalog = &LoadCatalog();
    for (size_t i = 0; i < catalog->operator_count; ++i)
      RegisterOperator(catalog->operators[i], slots[i]);
    for (size_t i = 0; i < catalog->class_count; ++i) {
      auto &factory = optiling::CTilingDataClassFactory::GetInstance();
      factory.RegisterTilingData(catalog->classes[i].lookup_name, slots[i].make_class);
    }
    return true;
  } catch (const std::exception &failure) {
    Log("Rust tilings", "loading", failure.what());
    return false;
  }
}

[[maybe_unused]] const bool registered = RegisterAll();

}  // namespace
