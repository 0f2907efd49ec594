// One call, as src/library/request.rs writes it. A number ends in a space. A text or a list starts
// with its length.
#pragma once

#include <cstdint>
#include <cstring>
#include <deque>
#include <istream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/context_builder/op_tiling_context_builder.h"

namespace host {

inline void Read(std::istream &in, int64_t &number) { (in >> number).ignore(); }

template <typename T>
T Next(std::istream &in);

inline void Read(std::istream &in, bool &flag) { flag = Next<int64_t>(in) != 0; }

// A float is sent as its bits, so that it arrives exactly.
inline void Read(std::istream &in, float &number) {
  auto bits = uint32_t(Next<int64_t>(in));
  std::memcpy(&number, &bits, sizeof number);
}

inline void Read(std::istream &in, std::string &text) {
  text.resize(size_t(Next<int64_t>(in)));
  in.read(&text[0], std::streamsize(text.size()));
}

template <typename T>
void Read(std::istream &in, std::vector<T> &list) {
  for (auto left = Next<int64_t>(in); left > 0; --left) list.push_back(Next<T>(in));
}

template <typename T>
void Read(std::istream &in, std::map<std::string, T> &map) {
  for (auto left = Next<int64_t>(in); left > 0; --left) Read(in, map[Next<std::string>(in)]);
}

template <typename T>
T Next(std::istream &in) {
  T value{};
  Read(in, value);
  return value;
}

// The inputs or the outputs.
class Tensors {
 public:
  explicit Tensors(std::istream &in) {
    for (auto slots = Next<int64_t>(in); slots > 0; --slots) {
      counts.push_back(uint32_t(Next<int64_t>(in)));
      for (uint32_t left = counts.back(); left > 0; --left) Add(in);
    }
  }

  // How many tensors each declared input or output has.
  std::vector<uint32_t> counts;
  std::vector<gert::Tensor *> pointers;

 private:
  void Add(std::istream &in) {
    auto dtype = ge::DataType(Next<int64_t>(in));
    auto format = ge::Format(Next<int64_t>(in));
    auto origin_format = ge::Format(Next<int64_t>(in));
    gert::StorageShape shape;
    for (int64_t dim : Next<std::vector<int64_t>>(in)) shape.MutableStorageShape().AppendDim(dim);
    for (int64_t dim : Next<std::vector<int64_t>>(in)) shape.MutableOriginShape().AppendDim(dim);
    bool on_host = Next<bool>(in);
    std::string bytes = Next<std::string>(in);
    values.push_back(std::make_unique<char[]>(bytes.size()));
    std::memcpy(values.back().get(), bytes.data(), bytes.size());

    const gert::StorageFormat formats{origin_format, format, {}};
    const auto placement = on_host ? gert::kOnHost : gert::kOnDeviceHbm;
    void *address = on_host ? values.back().get() : nullptr;
    if (Next<bool>(in)) {
      gert::Stride strides;
      for (int64_t stride : Next<std::vector<int64_t>>(in)) strides.AppendStride(stride);
      views.emplace_back(shape, formats, placement, dtype, address, nullptr, strides,
                         Next<int64_t>(in));
      // A view starts with a Tensor, and CANN passes it as one.
      pointers.push_back(reinterpret_cast<gert::Tensor *>(&views.back()));
    } else {
      pointers.push_back(&tensors.emplace_back(shape, formats, placement, dtype, address));
    }
    if (on_host) pointers.back()->SetSize(bytes.size());
  }

  std::vector<std::unique_ptr<char[]>> values;
  std::deque<gert::Tensor> tensors;
  std::deque<gert::TensorV2> views;
};

// Reads the attrs, which end a request, into CANN's builder.
inline void AppendAttrs(std::istream &in, gert::OpTilingContextBuilder &builder) {
  for (auto left = Next<int64_t>(in); left > 0; --left) {
    std::string type = Next<std::string>(in);
    if (type == "int") builder.AppendAttr(Next<int64_t>(in));
    if (type == "float") builder.AppendAttr(Next<float>(in));
    if (type == "bool") builder.AppendAttr(Next<bool>(in));
    if (type == "str") builder.AppendAttr(ge::AscendString(Next<std::string>(in).c_str()));
    if (type == "list_int") builder.AppendAttr(Next<std::vector<int64_t>>(in));
    if (type == "list_float") builder.AppendAttr(Next<std::vector<float>>(in));
    if (type == "list_bool") builder.AppendAttr(Next<std::vector<bool>>(in));
    if (type == "list_list_int") builder.AppendAttr(Next<std::vector<std::vector<int64_t>>>(in));
    if (type == "list_str") {
      std::vector<ge::AscendString> texts;
      for (const auto &text : Next<std::vector<std::string>>(in)) texts.emplace_back(text.c_str());
      builder.AppendAttr(texts);
    }
  }
}

}  // namespace host
