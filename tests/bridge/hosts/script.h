// The calls that the test host is to make, read from one line each: words, numbers and "strings".
// `Call` in tests/bridge/call.rs writes them.
#pragma once

#include <iomanip>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <variant>
#include <vector>

#include "base/context_builder/op_tiling_context_builder.h"

using Sections = std::map<std::string, std::map<std::string, std::string>>;

struct Words {
  explicit Words(const std::string &line) : stream(line) {}

  template <typename T>
  T Next() {
    T value{};
    if constexpr (std::is_same_v<T, std::string>) {
      stream >> std::quoted(value);
    } else if constexpr (std::is_same_v<T, float>) {
      value = std::strtof(Next<std::string>().c_str(), nullptr);  // Streams cannot read NaN.
    } else if constexpr (std::is_same_v<T, std::vector<int64_t>>) {
      value = List<int64_t>();
    } else {
      stream >> value;
    }
    if (!stream) throw std::runtime_error("malformed call: " + stream.str());
    return value;
  }

  template <typename T>
  std::vector<T> List() {
    std::vector<T> items;
    for (size_t left = Next<size_t>(); left > 0; --left) items.push_back(Next<T>());
    return items;
  }

  bool Done() { return (stream >> std::ws).eof(); }

  std::istringstream stream;
};

struct OwnedTensor {
  explicit OwnedTensor(Words &words) {
    auto dtype = ge::DataType(words.Next<int32_t>());
    auto format = ge::Format(words.Next<int32_t>());
    auto origin_format = ge::Format(words.Next<int32_t>());
    gert::StorageShape shape;
    for (int64_t dim : words.List<int64_t>()) shape.MutableStorageShape().AppendDim(dim);
    for (int64_t dim : words.List<int64_t>()) shape.MutableOriginShape().AppendDim(dim);
    auto placement = gert::TensorPlacement(words.Next<int32_t>());
    for (int byte : words.List<int>()) bytes.push_back(uint8_t(byte));
    gert::StorageFormat formats{origin_format, format, {}};
    if (words.Next<bool>()) {
      gert::Stride strides;
      for (int64_t stride : words.List<int64_t>()) strides.AppendStride(stride);
      auto view = std::make_shared<gert::TensorV2>(shape, formats, placement, dtype, bytes.data(),
                                                   nullptr, strides, words.Next<int64_t>());
      tensor = std::reinterpret_pointer_cast<gert::Tensor>(view);
    } else {
      tensor = std::make_shared<gert::Tensor>(shape, formats, placement, dtype, bytes.data());
    }
    tensor->SetSize(bytes.size());
  }

  std::vector<uint8_t> bytes;
  std::shared_ptr<gert::Tensor> tensor;
};

// A misspelt setting must fail its test, and not be ignored.
const std::set<std::string> kSettings = {
    "aclnn",    "capacity", "deterministic", "foreign_info", "has_json",    "has_platform",
    "has_simt", "infer",    "level",         "library",      "null_output", "parse",
    "patch",    "repeat",   "reparse",       "stale",        "stale_table", "workspaces"};

using AttrValue = std::variant<int64_t, float, bool, ge::AscendString, std::vector<int64_t>,
                               std::vector<float>, std::vector<bool>, std::vector<ge::AscendString>,
                               std::vector<std::vector<int64_t>>>;

inline std::vector<gert::Tensor *> Pointers(const std::vector<OwnedTensor> &tensors) {
  std::vector<gert::Tensor *> pointers;
  for (const auto &owned : tensors) pointers.push_back(owned.tensor.get());
  return pointers;
}

struct Call {
  explicit Call(const std::string &line) {
    Words words(line);
    op = words.Next<std::string>();
    while (!words.Done()) Read(words.Next<std::string>(), words);
  }

  int64_t Setting(const char *name, int64_t fallback) const {
    auto found = settings.find(name);
    return found == settings.end() ? fallback : found->second;
  }

  // Gives a context builder what every kind of context has.
  template <typename Builder>
  void Start(Builder &builder) const {
    builder.OpType(op.c_str()).OpName("node_1").IOInstanceNum(input_counts, output_counts);
    for (const auto &attr : attrs) {
      std::visit([&](const auto &value) { builder.AppendAttr(value); }, attr);
    }
  }

  std::string op, json = "{}";
  Sections platform;
  std::map<std::string, int64_t> settings;
  std::vector<uint32_t> input_counts, output_counts;
  std::vector<OwnedTensor> inputs, outputs;
  std::vector<AttrValue> attrs;

 private:
  void Read(const std::string &word, Words &words) {
    if (word == "ini") {
      auto &section = platform[words.Next<std::string>()];
      auto &value = section[words.Next<std::string>()];
      value = words.Next<std::string>();
    } else if (word == "input" || word == "output") {
      uint32_t count = words.Next<uint32_t>();
      (word == "input" ? input_counts : output_counts).push_back(count);
      while (count-- > 0) (word == "input" ? inputs : outputs).emplace_back(words);
    } else if (word == "json") {
      json = words.Next<std::string>();
    } else if (word == "int") {
      Attr(words.Next<int64_t>());
    } else if (word == "float") {
      Attr(words.Next<float>());
    } else if (word == "bool") {
      Attr(words.Next<bool>());
    } else if (word == "str") {
      Attr(ge::AscendString(words.Next<std::string>().c_str()));
    } else if (word == "ints") {
      Attr(words.List<int64_t>());
    } else if (word == "floats") {
      Attr(words.List<float>());
    } else if (word == "bools") {
      Attr(words.List<bool>());
    } else if (word == "strs") {
      std::vector<ge::AscendString> texts;
      for (const auto &text : words.List<std::string>()) texts.emplace_back(text.c_str());
      Attr(texts);
    } else if (word == "int_lists") {
      Attr(words.List<std::vector<int64_t>>());
    } else if (kSettings.count(word) != 0) {
      settings[word] = words.Next<int64_t>();
    } else {
      throw std::runtime_error("unknown word in a call: " + word);
    }
  }

  template <typename T>
  void Attr(T value) {
    attrs.emplace_back(std::in_place_type<T>, value);
  }
};
