// The attrs of a call. CANN gives them no type and no alignment.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "exe_graph/runtime/tiling_context.h"
#include "tiling.h"

namespace {

class Attrs {
 public:
  // Attrs past the call's own are left to their defaults. A node may also have more than the
  // operator declares.
  void Read(const tiling_operator &op, const gert::RuntimeAttrs *source) {
    size_t count = source != nullptr && op.attr_count != 0 ? source->GetAttrNum() : 0;
    values_.resize(std::min(count, op.attr_count));
    if (items_.size() < values_.size()) items_.resize(values_.size());
    for (size_t i = 0; i < values_.size(); ++i) {
      values_[i] = Value(op.attrs[i], source->GetAttrPointer<char>(i), items_[i]);
    }
  }

  const std::vector<tiling_attr> &values() const { return values_; }

  // Calls `take(data, size)` with bytes that are equal exactly when the attrs are.
  template <typename Take>
  void Identify(const tiling_operator &op, Take &take) const {
    size_t count = values_.size();
    take(&count, sizeof count);
    for (size_t i = 0; i < count; ++i)
      Identify(op.attrs[i].type, op.attrs[i].depth, values_[i], take);
  }

 private:
  template <typename Take>
  static void Identify(uint32_t type, uint32_t depth, const tiling_attr &attr, Take &take) {
    if (depth != 0 || type == TILING_ATTR_STR) take(&attr.count, sizeof attr.count);
    if (IsNested(type, depth)) {
      const auto *items = static_cast<const tiling_attr *>(attr.data);
      for (size_t i = 0; i < attr.count; ++i) Identify(type, depth - 1, items[i], take);
    } else {
      size_t size = type == TILING_ATTR_INT     ? sizeof(int64_t)
                    : type == TILING_ATTR_FLOAT ? sizeof(float)
                                                : 1;
      take(attr.data, attr.count * size);
    }
  }

  static bool IsNested(uint32_t type, uint32_t depth) {
    return depth > (type == TILING_ATTR_STR ? 0 : 1);
  }

  static tiling_attr List(const void *raw) {
    const auto *list = static_cast<const gert::ContinuousVector *>(raw);
    return {list->GetData(), list->GetSize()};
  }

  static tiling_attr Text(const void *raw) {
    return {raw, std::strlen(static_cast<const char *>(raw))};
  }

  static tiling_attr Value(const tiling_attr_info &info, const char *raw,
                           std::vector<tiling_attr> &items) {
    if (info.depth == 0) return info.type == TILING_ATTR_STR ? Text(raw) : tiling_attr{raw, 1};
    if (!IsNested(info.type, info.depth)) return List(raw);
    if (info.type == TILING_ATTR_STR) {
      // The strings follow one another, each with its terminator.
      const char *next = static_cast<const char *>(List(raw).data);
      items.resize(List(raw).count);
      for (tiling_attr &item : items) item = Text(next), next += item.count + 1;
    } else {
      const auto *lists = reinterpret_cast<const gert::ContinuousVectorVector *>(raw);
      items.resize(lists->GetSize());
      for (size_t i = 0; i < items.size(); ++i) items[i] = List(lists->Get(i));
    }
    // Null would ask for the default, so an empty list points anywhere else.
    return {items.empty() ? static_cast<const void *>(raw) : items.data(), items.size()};
  }

  std::vector<tiling_attr> values_;
  std::vector<std::vector<tiling_attr>> items_;
};

}  // namespace
