// What the headers of `tiling header OP --launch` share: C++17 types over the C ABI of tiling.h.
#ifndef TILING_LAUNCH_H
#define TILING_LAUNCH_H

#include <algorithm>
#include <cstring>
#include <deque>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "tiling.h"

namespace tiling {

// A refused call, or a header that does not belong to the library. `what()` names the culprit.
class Error : public std::runtime_error {
 public:
  Error(uint32_t kind, const std::string &message) : runtime_error(message), kind(kind) {}
  explicit Error(const tiling_error &error) : Error(error.kind, Text(error)) {
    for (const char *culprit : error.culprits) {
      if (*culprit != '\0') culprits.emplace_back(culprit);
    }
  }

  uint32_t kind;  // A TILING_ERROR_ constant.
  std::vector<std::string> culprits;

 private:
  static std::string Text(const tiling_error &error) {
    std::string names = error.culprits[0];
    if (*error.culprits[1] != '\0') names = names + ", " + error.culprits[1];
    return names.empty() ? error.message : names + ": " + error.message;
  }
};

// A copy of a shape, from a braced list or from any container of integers.
class Dims {
 public:
  Dims() = default;
  Dims(std::initializer_list<int64_t> dims) { Assign(dims); }
  template <typename Container, typename = decltype(std::size(std::declval<Container>()))>
  Dims(const Container &dims) {
    Assign(dims);
  }

  const int64_t *data() const { return dims_; }
  size_t size() const { return rank_; }

 private:
  template <typename Container>
  void Assign(const Container &dims) {
    rank_ = size_t(std::size(dims));
    if (rank_ > std::size(dims_)) {
      throw Error(TILING_ERROR_REFUSED,
                  "a shape has " + std::to_string(rank_) + " dims, but at most 25 are allowed");
    }
    std::copy(std::begin(dims), std::end(dims), dims_);
  }

  int64_t dims_[25] = {};
  size_t rank_ = 0;
};

// A tensor as a tiling sees it. The codes are TILING_DTYPE_ and TILING_FORMAT_
// constants.
class Tensor {
 public:
  Tensor(int32_t dtype, const Dims &dims, uint32_t format = TILING_FORMAT_ND)
      : dtype_(dtype), format_(format), origin_format_(format), dims_(dims) {}

  // For a tensor that is stored otherwise than it was declared, as in FRACTAL_NZ.
  Tensor &WithOrigin(const Dims &dims, uint32_t format = TILING_FORMAT_ND) {
    origin_dims_ = dims;
    origin_format_ = format;
    return *this;
  }

  // For a view. Strides and the offset count elements. An operator that takes no views refuses it.
  Tensor &WithStrides(const Dims &strides, int64_t offset = 0) {
    strides_ = strides;
    offset_ = offset;
    return *this;
  }

  // For an input whose elements the tiling reads. They are in host memory, and are not copied.
  Tensor &WithValues(const void *elements, size_t bytes) {
    value_ = elements;
    value_size_ = bytes;
    return *this;
  }

  // The same for the C ABI. It points into this object.
  tiling_tensor InSlot(uint32_t slot) const {
    tiling_tensor tensor{};
    tensor.slot = slot;
    tensor.dtype = dtype_;
    tensor.format = format_;
    tensor.origin_format = origin_format_;
    tensor.dims = dims_.data();
    tensor.rank = dims_.size();
    tensor.origin_dims = origin_dims_ ? origin_dims_->data() : nullptr;
    tensor.origin_rank = origin_dims_ ? origin_dims_->size() : 0;
    tensor.value = value_;
    tensor.value_size = value_size_;
    tensor.strides = strides_ ? strides_->data() : nullptr;
    tensor.stride_count = strides_ ? strides_->size() : 0;
    tensor.offset = offset_;
    return tensor;
  }

 private:
  int32_t dtype_;
  uint32_t format_, origin_format_;
  Dims dims_;
  std::optional<Dims> origin_dims_, strides_;
  int64_t offset_ = 0;
  const void *value_ = nullptr;
  size_t value_size_ = 0;
};

// What a plan is made for. Any member may be changed, such as `platform.aiv_cores`.
struct Target {
  // `soc` is a name such as "Ascend910B3", which aclrtGetSocName() returns.
  explicit Target(const char *soc) {
    tiling_error error;
    if (!tiling_v1_platform(TILING_ABI_REVISION, soc, &platform, &error)) throw Error(error);
  }

  tiling_platform platform{};
  bool deterministic = false;
  uint8_t deterministic_level = 0;
  std::string compile_json;
};

// `key`, `block_dim`, `workspaces` and the other members of tiling_plan, with the kernel's struct.
template <typename Data>
struct Plan : tiling_plan {
  Data data;
};

// For generated headers only.
namespace detail {

// Floats are the same if their bits are, since the bits reach the plan.
inline bool Same(float a, float b) { return std::memcmp(&a, &b, sizeof a) == 0; }
inline bool Same(const std::vector<float> &a, const std::vector<float> &b) {
  auto same = [](float x, float y) { return Same(x, y); };
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), same);
}
inline bool Same(const Target &a, const Target &b) {
  return std::memcmp(&a.platform, &b.platform, sizeof a.platform) == 0 &&
         a.deterministic == b.deterministic && a.deterministic_level == b.deterministic_level &&
         a.compile_json == b.compile_json;
}
template <typename T>
bool Same(const T &a, const T &b) {
  return a == b;
}
template <typename T>
bool Same(const std::optional<T> &a, const std::optional<T> &b) {
  return a && b ? Same(*a, *b) : !a && !b;
}

// Lends attrs to the C ABI, and owns what they lack in the form that it takes.
class AttrEncoder {
 public:
  template <typename Number>
  tiling_attr Encode(const Number &number) {
    return {&number, 1};
  }
  tiling_attr Encode(const std::string &text) { return {text.data(), text.size()}; }
  tiling_attr Encode(const std::vector<bool> &flags) {
    return Encode(bytes_.emplace_back(flags.begin(), flags.end()));
  }
  template <typename T>
  tiling_attr Encode(const std::vector<T> &list) {
    if constexpr (std::is_trivial_v<T>) {
      // Null would ask for the default.
      return {list.empty() ? static_cast<const void *>("") : list.data(), list.size()};
    } else {
      auto &items = lists_.emplace_back();
      for (const T &item : list) items.push_back(Encode(item));
      return Encode(items);
    }
  }
  template <typename T>
  tiling_attr Encode(const std::optional<T> &attr) {
    return attr ? Encode(*attr) : tiling_attr{nullptr, 0};
  }

 private:
  std::deque<std::vector<uint8_t>> bytes_;
  std::deque<std::vector<tiling_attr>> lists_;
};

// The arguments of a linked operator, in the words of the generated header.
inline std::string Arguments(const tiling_operator &op) {
  std::string text;
  for (size_t i = 0; i < op.input_count; ++i) text += op.inputs[i].name + std::string(" ");
  text += "->";
  for (size_t i = 0; i < op.output_count; ++i) text += std::string(" ") + op.outputs[i].name;
  for (size_t i = 0; i < op.attr_count; ++i) {
    const char *types[] = {"int", "float", "bool", "str"};
    const tiling_attr_info &attr = op.attrs[i];
    text += std::string(", ") + attr.name + ": ";
    text += attr.type < std::size(types) ? types[attr.type] : "unknown";
    for (uint32_t depth = 0; depth < attr.depth; ++depth) text += "[]";
  }
  return text;
}

[[noreturn]] inline void Stale(const char *op, const std::string &cause) {
  throw Error(TILING_ERROR_BUG, std::string("the launch header of ") + op + " is stale: " + cause);
}

// The C ABI passes arguments by position, so a stale header would otherwise give a wrong plan.
inline void CheckArguments(const char *name, const char *arguments) {
  tiling_error error;
  const tiling_catalog *catalog = tiling_v1_catalog(TILING_ABI_REVISION, &error);
  if (catalog == nullptr) throw Error(error);
  for (size_t i = 0; i < catalog->operator_count; ++i) {
    const tiling_operator &op = catalog->operators[i];
    if (std::strcmp(op.name, name) == 0 && Arguments(op) != arguments) {
      Stale(name,
            "it has (" + std::string(arguments) + "), and the library (" + Arguments(op) + ")");
    }
  }
}

// The node for this target and these attrs. A thread keeps the latest few of each operator.
template <typename Op, typename... Attrs>
const tiling_node *Node(const Target &target, const Attrs &...attrs) {
  constexpr size_t kKept = 16;
  struct Entry {
    std::tuple<Target, Attrs...> setup;
    std::unique_ptr<tiling_node, void (*)(tiling_node *)> node;
  };
  thread_local std::deque<Entry> entries;
  auto matches = [&](const Target &kept_target, const Attrs &...kept) {
    return Same(kept_target, target) && (Same(kept, attrs) && ...);
  };
  for (const Entry &entry : entries) {
    if (std::apply(matches, entry.setup)) return entry.node.get();
  }

  if (entries.empty()) CheckArguments(Op::kName, Op::kArguments);
  [[maybe_unused]] AttrEncoder encoder;
  const std::vector<tiling_attr> encoded{encoder.Encode(attrs)...};
  tiling_setup setup{};
  setup.platform = &target.platform;
  setup.attrs = encoded.data();
  setup.attr_count = encoded.size();
  setup.compile_json = target.compile_json.c_str();
  setup.deterministic = target.deterministic;
  setup.deterministic_level = target.deterministic_level;
  tiling_error error;
  Entry entry{{target, attrs...}, {nullptr, tiling_v1_release}};
  entry.node.reset(tiling_v1_prepare(TILING_ABI_REVISION, Op::kName, &setup, &error));
  if (entry.node == nullptr) throw Error(error);
  if (entries.size() == kKept) entries.pop_back();
  entries.push_front(std::move(entry));
  return entries.front().node.get();
}

inline void Add(std::vector<tiling_tensor> &all, uint32_t slot, const Tensor &tensor) {
  all.push_back(tensor.InSlot(slot));
}
inline void Add(std::vector<tiling_tensor> &all, uint32_t slot,
                const std::optional<Tensor> &tensor) {
  if (tensor) Add(all, slot, *tensor);
}
inline void Add(std::vector<tiling_tensor> &all, uint32_t slot, const std::vector<Tensor> &list) {
  for (const Tensor &tensor : list) Add(all, slot, tensor);
}

template <typename Op, typename Data, typename Inputs, typename Outputs>
Plan<Data> Tile(const tiling_node *node, const Inputs &inputs, const Outputs &outputs) {
  // It keeps its capacity, so later calls allocate nothing.
  thread_local std::vector<tiling_tensor> tensors;
  tensors.clear();
  auto add_side = [](const auto &...operands) {
    [[maybe_unused]] uint32_t slot = 0;
    (Add(tensors, slot++, operands), ...);
  };
  std::apply(add_side, inputs);
  const size_t input_count = tensors.size();
  std::apply(add_side, outputs);

  Plan<Data> plan{};
  tiling_call call{};
  call.inputs = tensors.data();
  call.input_count = input_count;
  call.outputs = tensors.data() + input_count;
  call.output_count = tensors.size() - input_count;
  call.data = &plan.data;
  call.capacity = sizeof plan.data;
  tiling_error error;
  if (!tiling_v1_tile(node, &call, &plan, &error)) throw Error(error);
  if (std::find(std::begin(Op::kSizes), std::end(Op::kSizes), plan.data_size) ==
      std::end(Op::kSizes)) {
    Stale(Op::kName, "it has no struct of " + std::to_string(plan.data_size) + " bytes");
  }
  return plan;
}

}  // namespace detail
}  // namespace tiling

#endif
