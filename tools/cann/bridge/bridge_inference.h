// The two steps that a graph calls to learn a node's outputs.
#pragma once

#include <vector>

#include "bridge_attrs.h"
#include "bridge_catalog.h"
#include "bridge_tensors.h"
#include "exe_graph/runtime/infer_datatype_context.h"
#include "exe_graph/runtime/infer_shape_context.h"

namespace {

// A node's question, but for what only one kind of context knows of its inputs.
class Inference {
 public:
  // `describe(tensor, index, slot)` fills an input, and returns false if it is absent.
  template <typename Describe>
  Inference(const tiling_operator &op, const gert::ExtendedKernelContext &context,
            Describe describe)
      : op_(op), attrs_(op, context.GetAttrs()) {
    for (uint32_t slot = 0; slot < op.input_count; ++slot) {
      for (auto [index, left] = InputInstances(context, slot); left > 0; ++index, --left) {
        tiling_tensor tensor{};
        if (describe(tensor, index, slot)) tensor.slot = slot, inputs_.push_back(tensor);
      }
    }
    const OutputLayout layout(op, context);
    for (uint32_t slot = 0; slot < op.output_count; ++slot) {
      for (auto [index, left] = layout[slot]; left > 0; ++index, --left) {
        outputs_.emplace_back().slot = slot;
        indices_.push_back(index);
      }
    }
  }

  // Calls `take(index, result)` for each output tensor.
  template <typename Take>
  void Run(decltype(tiling_v1_infer_shapes) *infer, Take take) {
    const tiling_inference question{attrs_.views().data(), attrs_.views().size(), inputs_.data(),
                                    inputs_.size(),        outputs_.data(),       outputs_.size()};
    tiling_error error;
    if (!infer(TILING_ABI_REVISION, op_.name, &question, &error)) Refuse(error);
    for (size_t i = 0; i < outputs_.size(); ++i) take(indices_[i], outputs_[i]);
  }

 private:
  const tiling_operator &op_;
  Attrs attrs_;
  std::vector<tiling_tensor> inputs_;
  std::vector<tiling_inferred> outputs_;
  std::vector<size_t> indices_;
};

inline void InferShapes(size_t op_index, gert::InferShapeContext &context) {
  const tiling_operator &op = catalog->operators[op_index];
  Inference inference(op, context, [&](tiling_tensor &tensor, size_t index, size_t slot) {
    const gert::Shape *shape = context.GetInputShape(index);
    if (shape == nullptr) return false;
    Describe(tensor, slot, *context.GetInputDesc(index), *shape, *shape);
    // This context has only origin shapes.
    tensor.format = tensor.origin_format;
    if (op.inputs[slot].needs_value) ReadValue(tensor, *context.GetInputTensor(index));
    return true;
  });
  inference.Run(tiling_v1_infer_shapes, [&](size_t index, const tiling_inferred &result) {
    gert::Shape *shape = context.GetOutputShape(index);
    if (shape == nullptr) return;
    shape->SetDimNum(0);
    for (size_t axis = 0; axis < result.rank; ++axis) shape->AppendDim(result.dims[axis]);
  });
}

inline void InferDTypes(size_t op_index, gert::InferDataTypeContext &context) {
  const tiling_operator &op = catalog->operators[op_index];
  Inference inference(op, context, [&](tiling_tensor &tensor, size_t index, size_t) {
    tensor.dtype = context.GetInputDataType(index);
    return tensor.dtype != ge::DT_UNDEFINED;
  });
  inference.Run(tiling_v1_infer_dtypes, [&](size_t index, const tiling_inferred &result) {
    // Where the rules leave a choice, the graph's own stays.
    if (result.dtype == ge::DT_UNDEFINED) return;
    context.SetOutputDataType(index, static_cast<ge::DataType>(result.dtype));
  });
}

}  // namespace
