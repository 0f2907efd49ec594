// CANN's registries: of operators, of loaded libraries, and of tiling-data classes.
#pragma once

#include <map>

#include "context.h"

#define STAND_IN_EXPORT __attribute__((visibility("default")))

namespace ge {
struct AscendString {
  AscendString(const char *text) : text(text) {}
  std::string text;
};
}  // namespace ge

namespace gert {

struct OpImplKernelRegistry {
  struct OpImplFunctionsV2 {
    uint32_t (*infer_shape)(InferShapeContext *) = nullptr;
    uint32_t (*infer_shape_range)(KernelContext *) = nullptr;
    uint32_t (*infer_datatype)(InferDataTypeContext *) = nullptr;
    uint32_t (*tiling)(TilingContext *) = nullptr;
    uint32_t (*tiling_parse)(KernelContext *) = nullptr;
    void *(*compile_info_creator)() = nullptr;
    void (*compile_info_deleter)(void *) = nullptr;
    size_t max_tiling_data_size = 0;
    uint64_t inputs_dependency = 0, tiling_dependency = 0;
    uint8_t tiling_dependency_placements = 0;

    // As in CANN, entries merge member by member: those that `winner` has replace ours.
    void Merge(const OpImplFunctionsV2 &winner) {
      auto take = [&](auto member) {
        if (winner.*member) this->*member = winner.*member;
      };
      using F = OpImplFunctionsV2;
      take(&F::infer_shape), take(&F::infer_shape_range), take(&F::infer_datatype);
      take(&F::tiling), take(&F::max_tiling_data_size), take(&F::tiling_parse);
      take(&F::compile_info_creator), take(&F::compile_info_deleter), take(&F::inputs_dependency);
      take(&F::tiling_dependency), take(&F::tiling_dependency_placements);
    }
  };
  // In CANN this is the base of the other, and has all of these members.
  using OpImplFunctions = OpImplFunctionsV2;
};

// Lives in the static librt2_registry.a, so each library that links it has its own table.
class OpImplRegisterV2 {
 public:
  explicit OpImplRegisterV2(const char *type);
  // Only a copy or a move commits the entry.
  OpImplRegisterV2(const OpImplRegisterV2 &draft);
  OpImplRegisterV2(OpImplRegisterV2 &&draft) noexcept;

  OpImplRegisterV2 &InferShape(uint32_t (*infer)(InferShapeContext *)) {
    return functions.infer_shape = infer, *this;
  }
  OpImplRegisterV2 &InferDataType(uint32_t (*infer)(InferDataTypeContext *)) {
    return functions.infer_datatype = infer, *this;
  }
  OpImplRegisterV2 &InputsDataDependency(std::initializer_list<int32_t> inputs) {
    for (int32_t input : inputs) functions.inputs_dependency |= uint64_t{1} << input;
    return *this;
  }
  OpImplRegisterV2 &Tiling(uint32_t (*tiling)(TilingContext *), size_t max_size = 2048) {
    functions.tiling = tiling, functions.max_tiling_data_size = max_size;
    return *this;
  }
  template <typename T>
  OpImplRegisterV2 &TilingParse(uint32_t (*parse)(TilingParseContext *)) {
    return TilingParse<T>(reinterpret_cast<uint32_t (*)(KernelContext *)>(parse));
  }
  template <typename T>
  OpImplRegisterV2 &TilingParse(uint32_t (*parse)(KernelContext *)) {
    functions.tiling_parse = parse;
    functions.compile_info_creator = []() -> void * { return new T(); };
    functions.compile_info_deleter = [](void *info) { delete static_cast<T *>(info); };
    return *this;
  }
  OpImplRegisterV2 &TilingInputsDataDependency(std::initializer_list<int32_t> inputs) {
    for (int32_t input : inputs) functions.tiling_dependency |= uint64_t{1} << input;
    return *this;
  }

 private:
  std::string type;
  OpImplKernelRegistry::OpImplFunctionsV2 functions;
};

struct OppSoDesc {
  OppSoDesc(const std::vector<ge::AscendString> &paths, const ge::AscendString &) : paths(paths) {}
  std::vector<ge::AscendString> paths;
};

class OpImplSpaceRegistryV2 {
 public:
  STAND_IN_EXPORT ge::graphStatus AddSoToRegistry(const OppSoDesc &package);
  const OpImplKernelRegistry::OpImplFunctionsV2 *GetOpImpl(const char *type) const {
    auto found = operators.find(type);
    return found == operators.end() ? nullptr : &found->second;
  }

 private:
  std::map<std::string, OpImplKernelRegistry::OpImplFunctionsV2> operators;
};

}  // namespace gert

namespace optiling {

// `classType_` is "0" for a scalar, "1" for an array and "2" for a struct.
struct FieldInfo {
  FieldInfo(const char *dtype, const char *name) : dtype_(dtype), name_(name), classType_("0") {}
  FieldInfo(const char *dtype, const char *name, size_t length)
      : dtype_(dtype), name_(name), classType_("1"), arrSize_(length) {}
  FieldInfo(const char *dtype, const char *name, const char *type, size_t size)
      : dtype_(dtype), name_(name), classType_("2"), structType_(type), structSize_(size) {}

  const char *dtype_, *name_, *classType_, *structType_ = nullptr;
  size_t arrSize_ = 0, structSize_ = 0;
};

class TilingDef {
 public:
  std::vector<FieldInfo> GetFieldInfo() const { return field_info_; }
  const char *GetTilingClassName() const { return class_name_; }
  size_t GetDataSize() const { return data_size_; }
  void CheckAlignAndGenPlaceHolder(const char *name, size_t alignment) {
    size_t gap = (alignment - data_size_ % alignment) % alignment;
    if (gap != 0) field_info_.emplace_back("uint8_t", name, gap);
    data_size_ += gap;
  }

 protected:
  void InitData() {}
  std::vector<FieldInfo> field_info_;
  size_t data_size_ = 0;
  const char *class_name_ = nullptr;
};

using TilingDataConstructor = std::shared_ptr<TilingDef> (*)();

// One for the process. The first class under a name stays.
class CTilingDataClassFactory {
 public:
  STAND_IN_EXPORT static CTilingDataClassFactory &GetInstance();
  void RegisterTilingData(const char *name, TilingDataConstructor make) {
    classes.emplace_back(name, make);
  }
  std::shared_ptr<TilingDef> CreateTilingDataInstance(const char *name) {
    for (const auto &entry : classes) {
      if (std::strcmp(entry.first, name) == 0) return entry.second();
    }
    return nullptr;
  }

 private:
  // As in CANN, names are borrowed, not copied.
  std::vector<std::pair<const char *, TilingDataConstructor>> classes;
};

}  // namespace optiling
