// Registers the operators of a Rust archive with CANN, when the library is loaded.
// Written by `tiling cann source`. It names no operator, so it serves any crate.
#include <array>
#include <utility>

#include "bridge_inference.h"
#include "bridge_link_order.h"
#include "bridge_tiling.h"
#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"

namespace {

// Inference is registered only on request, since it replaces the operator's own.
#ifdef TILING_BRIDGE_INFER
constexpr bool kRegistersInference = true;
#else
constexpr bool kRegistersInference = false;
#endif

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
  uint32_t (*infer_shapes)(gert::InferShapeContext *);
  uint32_t (*infer_dtypes)(gert::InferDataTypeContext *);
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
  static uint32_t OnShapes(gert::InferShapeContext *context) {
    return Guarded<gert::InferShapeContext, InferShapes>(Index, context);
  }
  static uint32_t OnDTypes(gert::InferDataTypeContext *context) {
    return Guarded<gert::InferDataTypeContext, InferDTypes>(Index, context);
  }
  static std::shared_ptr<optiling::TilingDef> OnClass() { return MakeClass(Index); }
};

template <size_t... Index>
constexpr std::array<Slot, kSlots> MakeSlots(std::index_sequence<Index...>) {
  return {Slot{Callbacks<Index>::OnTile, Callbacks<Index>::OnParse, Callbacks<Index>::OnShapes,
               Callbacks<Index>::OnDTypes, Callbacks<Index>::OnClass}...};
}

constexpr std::array<Slot, kSlots> slots = MakeSlots(std::make_index_sequence<kSlots>());

std::optional<size_t> RegisteredIndex(const char *name) {
  for (size_t i = 0; catalog != nullptr && name != nullptr && i < catalog->operator_count; ++i) {
    if (std::strcmp(catalog->operators[i].name, name) == 0) return i;
  }
  return std::nullopt;
}

void RegisterOperator(size_t index) {
  const tiling_operator &op = catalog->operators[index];
  const Slot &slot = slots[index];
  gert::OpImplRegisterV2 draft(op.name);
  draft.Tiling(slot.tile).TilingParse<CompileInfo>(slot.parse);
  // Without a rule, a shape would stay unknown even when the graph runs.
  bool infers = kRegistersInference && op.infers_shapes;
  if (infers) draft.InferShape(slot.infer_shapes).InferDataType(slot.infer_dtypes);
  for (size_t input = 0; input < op.input_count; ++input) {
    if (!op.inputs[input].needs_value) continue;
    draft.TilingInputsDataDependency({static_cast<int32_t>(input)});
    if (infers) draft.InputsDataDependency({static_cast<int32_t>(input)});
  }
  // The copy constructor is what commits the entry.
  const gert::OpImplRegisterV2 committed(draft);
}

bool RegisterAll() noexcept {
  try {
    catalog = &LoadCatalog();
    for (size_t i = 0; i < catalog->operator_count; ++i) Rivals::Get().Overrule(i);
    for (size_t i = 0; i < catalog->class_count; ++i) {
      auto &factory = optiling::CTilingDataClassFactory::GetInstance();
      factory.RegisterTilingData(catalog->classes[i].lookup_name, slots[i].make_class);
    }
    if (!Rivals::Get().is_watching()) {
      Refuse(
          "linked without the --wrap flags of link.flags, so an OpDef or a C++ tiling that is "
          "linked after the bridge replaces ours");
    }
    return true;
  } catch (const std::exception &failure) {
    Log("Rust tilings", "loading", failure.what());
    return false;
  }
}

[[maybe_unused]] const bool registered = RegisterAll();

}  // namespace

// Whether a tiling function in CANN's registry is one of ours. `tiling cann check` asks.
extern "C" [[gnu::visibility("default")]] bool TilingBridgeOwns(const void *function) {
  return std::any_of(slots.begin(), slots.end(), [&](const Slot &slot) {
    return reinterpret_cast<const void *>(slot.tile) == function;
  });
}
