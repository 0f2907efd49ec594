// Asks for a call's outputs as a graph does. Only the number of its output tensors is used.
#pragma once

#include "base/context_builder/op_infer_datatype_context_builder.h"
#include "base/context_builder/op_infer_shape_context_builder.h"
#include "register/op_impl_kernel_registry.h"
#include "script.h"

// The members `dtypes` and `shapes` of a JSON object. Each is null if its step fails or is missing.
inline std::string Infer(const Call &call,
                         const gert::OpImplKernelRegistry::OpImplFunctionsV2 &functions) {
  const auto nd = ge::Format(2);
  gert::OpInferDataTypeContextBuilder of_dtypes;
  gert::OpInferShapeContextBuilder of_shapes;
  call.Start(of_dtypes), call.Start(of_shapes);
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    of_dtypes.InputTensorDesc(i, call.inputs[i].tensor->GetDataType(), nd, nd);
  }
  of_shapes.InputTensors(Pointers(call.inputs));
  for (size_t i = 0; i < call.outputs.size(); ++i) {
    of_dtypes.OutputTensorDesc(i, nd, nd);
    of_shapes.OutputTensorDesc(i, ge::DT_UNDEFINED, nd, nd);
  }
  auto dtypes = of_dtypes.Build();
  auto shapes = of_shapes.Build();

  std::ostringstream json;
  auto list = [&](bool succeeded, size_t count, auto item) {
    json << (succeeded ? "[" : "null");
    for (size_t i = 0; succeeded && i < count; ++i) json << (i ? "," : ""), item(i);
    json << (succeeded ? "]" : "");
  };
  json << R"("value_mask":)" << functions.inputs_dependency << R"(,"dtypes":)";
  list(functions.infer_datatype && functions.infer_datatype(dtypes.GetContext()) == 0,
       call.outputs.size(),
       [&](size_t i) { json << int(dtypes.GetContext()->GetOutputDataType(i)); });
  json << R"(,"shapes":)";
  list(functions.infer_shape && functions.infer_shape(shapes.GetContext()) == 0,
       call.outputs.size(), [&](size_t i) {
         const gert::Shape &shape = *shapes.GetContext()->GetOutputShape(i);
         list(true, shape.GetDimNum(), [&](size_t axis) { json << shape[axis]; });
       });
  return json.str();
}
