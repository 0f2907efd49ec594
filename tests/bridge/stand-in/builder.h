// CANN's context builders, with which the test host makes its calls.
#pragma once

#include "context.h"
#include "registry.h"

namespace gert {

template <typename Context>
struct ContextHolder {
  Context *GetContext() { return context.get(); }
  std::unique_ptr<Context> context;
};

struct OpTilingParseContextBuilder {
  using Self = OpTilingParseContextBuilder;
  Self &OpType(const ge::AscendString &type) { return context.type = type.text, *this; }
  Self &OpName(const ge::AscendString &name) { return context.name = name.text, *this; }
  Self &IONum(size_t, size_t) { return *this; }
  Self &CompiledJson(const char *json) { return Slot(0, json); }
  Self &PlatformInfo(const void *platform) { return Slot(1, platform); }
  Self &CompiledInfo(const void *info) { return Slot(2, info); }
  ContextHolder<TilingParseContext> Build() {
    return {std::make_unique<TilingParseContext>(context)};
  }

 private:
  Self &Slot(size_t index, const void *value) {
    context.slots.resize(3);
    context.slots[index].pointer = const_cast<void *>(value);
    return *this;
  }
  TilingParseContext context;
};

template <typename Self, typename Context>
struct OpContextBuilderBase {
  Self &OpType(const ge::AscendString &type) { return context.type = type.text, self(); }
  Self &OpName(const ge::AscendString &name) { return context.name = name.text, self(); }
  Self &IOInstanceNum(const std::vector<uint32_t> &inputs, const std::vector<uint32_t> &outputs) {
    context.input_slots = Slots(inputs);
    context.output_slots = Slots(outputs);
    return self();
  }

  // As in CANN, attrs follow one another with no padding.
  template <typename T>
  Self &AppendAttr(const T &value) {
    context.attrs.offsets.push_back(context.attrs.bytes.size());
    Put(value);
    return self();
  }

 protected:
  Self &Add(const std::vector<Tensor *> &tensors, std::vector<CompileTimeTensorDesc> &descs) {
    for (Tensor *tensor : tensors) descs.push_back(tensor->desc), context.slots.push_back({tensor});
    return self();
  }
  Self &Describe(std::vector<CompileTimeTensorDesc> &descs, size_t index, ge::DataType dtype) {
    if (descs.size() <= index) descs.resize(index + 1);
    return descs[index].dtype = dtype, self();
  }

  Context context;

 private:
  Self &self() { return static_cast<Self &>(*this); }
  static std::vector<AnchorInstanceInfo> Slots(const std::vector<uint32_t> &counts) {
    std::vector<AnchorInstanceInfo> slots;
    size_t start = 0;
    for (uint32_t count : counts) slots.push_back({start, count}), start += count;
    return slots;
  }

  template <typename T>
  void Put(const T &value) {
    const char *start = reinterpret_cast<const char *>(&value);
    for (size_t i = 0; i < sizeof value; ++i) context.attrs.bytes.push_back(start[i]);
  }
  void Put(const ge::AscendString &value) {
    for (char c : value.text) Put(c);
    Put('\0');
  }
  template <typename T>
  void Put(const std::vector<T> &list) {
    Put(ContinuousVector{list.size(), list.size()});
    for (const T &item : list) Put(item);
  }
  void Put(const std::vector<std::vector<int64_t>> &lists) {
    Put(lists.size());
    size_t offset = sizeof(size_t) * (1 + lists.size());
    for (const auto &list : lists) {
      Put(offset);
      offset += sizeof(ContinuousVector) + sizeof(int64_t) * list.size();
    }
    for (const auto &list : lists) Put(list);
  }
};

struct OpInferShapeContextBuilder
    : OpContextBuilderBase<OpInferShapeContextBuilder, InferShapeContext> {
  auto &InputTensors(const std::vector<Tensor *> &tensors) { return Add(tensors, context.inputs); }
  auto &OutputTensorDesc(size_t index, ge::DataType dtype, ge::Format, ge::Format) {
    return Describe(context.outputs, index, dtype);
  }
  ContextHolder<InferShapeContext> Build() {
    context.shapes.resize(context.outputs.size());
    return {std::make_unique<InferShapeContext>(context)};
  }
};

struct OpInferDataTypeContextBuilder
    : OpContextBuilderBase<OpInferDataTypeContextBuilder, InferDataTypeContext> {
  auto &InputTensorDesc(size_t index, ge::DataType dtype, ge::Format, ge::Format) {
    return Describe(context.inputs, index, dtype);
  }
  auto &OutputTensorDesc(size_t index, ge::Format, ge::Format) {
    return Describe(context.outputs, index, ge::DT_UNDEFINED);
  }
  ContextHolder<InferDataTypeContext> Build() {
    return {std::make_unique<InferDataTypeContext>(context)};
  }
};

struct OpTilingContextBuilder : OpContextBuilderBase<OpTilingContextBuilder, TilingContext> {
  using Self = OpTilingContextBuilder;
  Self &InputTensors(const std::vector<Tensor *> &tensors) { return Add(tensors, context.inputs); }
  Self &OutputTensors(const std::vector<Tensor *> &tensors) {
    return Add(tensors, context.outputs);
  }
  Self &CompileInfo(const void *info) { return compile_info = info, *this; }
  Self &PlatformInfo(const void *info) { return platform = info, *this; }
  Self &TilingDataSize(size_t bytes) { return context.data.bytes.resize(bytes), *this; }
  Self &Workspace(const ContinuousVector *sizes) {
    return context.workspaces = const_cast<ContinuousVector *>(sizes), *this;
  }
  Self &Deterministic(int32_t value) { return flag = value, *this; }
#if STAND_IN_HAS_LEVEL
  Self &DeterministicLevel(int32_t value) { return level = value, *this; }
#endif
#if STAND_IN_HAS_SIMT
  Self &SimtBlockDim(const Dim3 *dim) {
    return context.simt_block = const_cast<Dim3 *>(dim), *this;
  }
  Self &SimtGridDim(const Dim3 *dim) { return context.simt_grid = const_cast<Dim3 *>(dim), *this; }
#endif

  ContextHolder<TilingContext> Build() {
    auto built = std::make_unique<TilingContext>(context);
    // CANN's builder leaves the results with whatever was in their place.
    built->key = built->block_dim = built->cond = 0x5A5A;
    built->need_atomic = true;
    built->slots.push_back({const_cast<void *>(compile_info)});
    built->slots.push_back({const_cast<void *>(platform)});
    built->slots.push_back({nullptr});
    built->slots.push_back({reinterpret_cast<void *>(flag)});
    if (STAND_IN_HAS_LEVEL) built->slots.push_back({reinterpret_cast<void *>(level)});
    return {std::move(built)};
  }

 private:
  const void *compile_info = nullptr, *platform = nullptr;
  intptr_t flag = 0, level = 0;
};

}  // namespace gert
