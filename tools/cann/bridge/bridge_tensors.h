// The tensors of a call.
#pragma once

#include <algorithm>

#include "bridge_error.h"
#include "bridge_release.h"
#include "exe_graph/runtime/tiling_context.h"

namespace {

// The flat indices of one declared input or output.
struct Instances {
  size_t start, count;
};

inline Instances InputInstances(const gert::ExtendedKernelContext &context, size_t slot) {
  const gert::AnchorInstanceInfo *table = context.GetIrInputInstanceInfo(slot);
  if (table == nullptr) return {0, 0};
  return {table->GetInstanceStart(), table->GetInstanceNum()};
}

// CANN has a table for the outputs too, but aclnn writes it only on an executor's first call unless
// the operator has lists, and later attrs overwrite it. There an absent output keeps its position.
// So the table is read only where positions cannot tell: with a list, or with outputs left out.
class OutputLayout {
 public:
  OutputLayout(const tiling_operator &op, const gert::ExtendedKernelContext &context)
      : context_(context), total_(context.GetComputeNodeOutputNum()) {
    auto is_list = [](const tiling_slot_info &it) { return it.arity == TILING_ARITY_DYNAMIC; };
    by_position_ = total_ >= op.output_count;
    for (size_t slot = 0; slot < op.output_count; ++slot)
      by_position_ &= !is_list(op.outputs[slot]);
  }

  Instances operator[](size_t slot) const {
    const auto *table = by_position_ ? nullptr : context_.GetIrOutputInstanceInfo(slot);
    if (table == nullptr) return {slot, slot < total_};
    size_t start = std::min(table->GetInstanceStart(), total_);
    return {start, std::min(table->GetInstanceNum(), total_ - start)};
  }

 private:
  const gert::ExtendedKernelContext &context_;
  size_t total_;
  bool by_position_;
};

// Only the dtype and the formats of a desc are read: aclnn leaves the rest as `malloc` gave it.
inline void Describe(tiling_tensor &tensor, size_t slot, const gert::CompileTimeTensorDesc &desc,
                     const gert::Shape &storage, const gert::Shape &origin) {
  tensor.slot = static_cast<uint32_t>(slot);
  tensor.dtype = static_cast<int32_t>(desc.GetDataType());
  tensor.format = static_cast<uint32_t>(desc.GetStorageFormat());
  tensor.origin_format = static_cast<uint32_t>(desc.GetOriginFormat());
  tensor.dims = &storage[0], tensor.rank = storage.GetDimNum();
  tensor.origin_dims = &origin[0], tensor.origin_rank = origin.GetDimNum();
  tensor.strides = nullptr;
}

inline void ReadValue(tiling_tensor &tensor, const gert::Tensor &source) {
  bool on_host =
      source.GetPlacement() == gert::kOnHost || source.GetPlacement() == gert::kFollowing;
  tensor.value = on_host ? source.GetAddr() : nullptr;
  tensor.value_size = source.GetSize();
}

inline void ReadView(tiling_tensor &tensor, const gert::Stride &strides, int64_t offset) {
  tensor.strides = &strides[0];
  tensor.stride_count = strides.GetDimNum();
  tensor.offset = offset;
}

// aclnn shows the strides of a tensor even when the OpDef's AutoContiguous has it copied before the
// launch. So there only the operator's declaration can tell whether the kernel gets a view.
inline bool MayBeView(const tiling_slot_info &slot, bool is_aclnn) {
  return slot.takes_views || !is_aclnn;
}

// Each of these writes the tensors that are present, and returns their number. `__restrict` lets
// the compiler read the context's counts once, where CANN's accessors read them for every tensor.

[[gnu::noinline]] inline size_t ReadInputs(const tiling_operator &op,
                                           const gert::TilingContext &context, bool is_aclnn,
                                           tiling_tensor *__restrict tensors) {
  tiling_tensor *next = tensors;
  for (size_t slot = 0; slot < op.input_count; ++slot) {
    for (auto [index, left] = InputInstances(context, slot); left > 0; ++index, --left) {
      const gert::StorageShape *shape = context.GetInputShape(index);
      if (shape == nullptr) continue;
      Describe(*next, slot, *context.GetInputDesc(index), shape->GetStorageShape(),
               shape->GetOriginShape());
      // Behind any other input there may be only a shape.
      if (op.inputs[slot].needs_value) ReadValue(*next, *context.GetInputTensor(index));
      if (MayBeView(op.inputs[slot], is_aclnn) && context.InputIsView(index)) {
        ReadView(*next, *context.GetInputStride(index), context.GetInputOffset(index));
      }
      ++next;
    }
  }
  return static_cast<size_t>(next - tensors);
}

[[gnu::noinline]] inline size_t ReadOutputs(const tiling_operator &op,
                                            const gert::TilingContext &context, bool is_aclnn,
                                            tiling_tensor *__restrict tensors) {
  tiling_tensor *next = tensors;
  const OutputLayout layout(op, context);
  for (size_t slot = 0; slot < op.output_count; ++slot) {
    for (auto [index, left] = layout[slot]; left > 0; ++index, --left) {
      const gert::StorageShape *shape = context.GetOutputShape(index);
      if (shape == nullptr) continue;
      Describe(*next, slot, *context.GetOutputDesc(index), shape->GetStorageShape(),
               shape->GetOriginShape());
      if (MayBeView(op.outputs[slot], is_aclnn) && context.OutputIsView(index)) {
        ReadView(*next, *context.GetOutputStride(index), context.GetOutputOffset(index));
      }
      ++next;
    }
  }
  return static_cast<size_t>(next - tensors);
}

}  // namespace
