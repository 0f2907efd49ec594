// The attrs of a call. CANN gives them no type and no alignment.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "exe_graph/runtime/tiling_context.h"
#include "tiling.h"

namespace {

// Attrs past the call's own are left to their defaults. A node may also have more than the
// operator declares.
inline size_t AttrCount(const tiling_operator &op, const gert::RuntimeAttrs *source) {
  if (op.attr_count == 0 || source == nullptr) return 0;
  return std::min(source->GetAttrNum(), op.attr_count);
}

// A copy of one attr, which later calls are compared with.
class Attr {
 public:
  Attr(uint32_t type, uint32_t depth, const char *raw) : form_(FormOf(type, depth)) {
    switch (form_) {
      case Form::kInt:
      case Form::kFloat:
      case Form::kBool:
        bytes_.assign(raw, SizeOf(type));
        break;
      case Form::kText:
        bytes_ = raw, count_ = bytes_.size();
        break;
      case Form::kNumbers:
        count_ = List(raw).GetSize();
        bytes_.assign(Items(raw), count_ * SizeOf(type));
        break;
      case Form::kTexts:
        count_ = List(raw).GetSize();
        for (const char *text = Items(raw); items_.size() < count_; text = After(text)) {
          items_.emplace_back(type, 0, text);
        }
        break;
      case Form::kLists:
        count_ = Lists(raw).GetSize();
        for (size_t i = 0; i < count_; ++i) items_.emplace_back(type, 1, Inner(raw, i));
        break;
    }
    for (const Attr &item : items_) views_.push_back(item.View());
  }
  // Its views point into it.
  Attr(const Attr &) = delete;
  Attr(Attr &&) = default;

  bool Equals(const char *raw) const {
    const char *bytes = bytes_.c_str();
    switch (form_) {
      case Form::kInt:
        return std::memcmp(raw, bytes, sizeof(int64_t)) == 0;
      case Form::kFloat:
        return std::memcmp(raw, bytes, sizeof(float)) == 0;
      case Form::kBool:
        return *raw == *bytes;
      case Form::kText:
        return std::strcmp(raw, bytes) == 0;
      default:
        return ListEquals(raw);
    }
  }

  // Its data is never null, which would ask for the default.
  tiling_attr View() const {
    if (views_.empty()) return {bytes_.c_str(), count_};
    return {views_.data(), count_};
  }

 private:
  enum class Form { kInt, kFloat, kBool, kText, kNumbers, kTexts, kLists };

  static Form FormOf(uint32_t type, uint32_t depth) {
    if (depth == 2) return Form::kLists;
    if (type == TILING_ATTR_STR) return depth == 1 ? Form::kTexts : Form::kText;
    if (depth == 1) return Form::kNumbers;
    return type == TILING_ATTR_INT     ? Form::kInt
           : type == TILING_ATTR_FLOAT ? Form::kFloat
                                       : Form::kBool;
  }

  static size_t SizeOf(uint32_t type) {
    return type == TILING_ATTR_INT     ? sizeof(int64_t)
           : type == TILING_ATTR_FLOAT ? sizeof(float)
                                       : 1;
  }

  bool ListEquals(const char *raw) const {
    if ((form_ == Form::kLists ? Lists(raw).GetSize() : List(raw).GetSize()) != count_)
      return false;
    if (form_ == Form::kNumbers) return std::memcmp(Items(raw), bytes_.data(), bytes_.size()) == 0;
    const char *item = nullptr;
    for (size_t i = 0; i < count_; ++i) {
      item = form_ == Form::kLists ? Inner(raw, i) : i == 0 ? Items(raw) : After(item);
      if (!items_[i].Equals(item)) return false;
    }
    return true;
  }

  static const gert::ContinuousVector &List(const char *raw) {
    return *reinterpret_cast<const gert::ContinuousVector *>(raw);
  }
  static const gert::ContinuousVectorVector &Lists(const char *raw) {
    return *reinterpret_cast<const gert::ContinuousVectorVector *>(raw);
  }
  static const char *Items(const char *raw) {
    return static_cast<const char *>(List(raw).GetData());
  }
  static const char *Inner(const char *raw, size_t index) {
    return reinterpret_cast<const char *>(Lists(raw).Get(index));
  }
  // The strings of a list follow one another, each with its terminator.
  static const char *After(const char *text) { return text + std::strlen(text) + 1; }

  Form form_;
  size_t count_ = 1;
  std::string bytes_;
  std::vector<Attr> items_;
  std::vector<tiling_attr> views_;
};

// A copy of a call's attrs.
class Attrs {
 public:
  Attrs(const tiling_operator &op, const gert::RuntimeAttrs *source) {
    for (size_t i = 0; i < AttrCount(op, source); ++i) {
      attrs_.emplace_back(op.attrs[i].type, op.attrs[i].depth, source->GetAttrPointer<char>(i));
    }
    for (const Attr &attr : attrs_) views_.push_back(attr.View());
  }

  bool Equal(size_t count, const gert::RuntimeAttrs *source) const {
    if (count != views_.size()) return false;
    for (size_t i = 0; i < count; ++i) {
      if (!attrs_[i].Equals(source->GetAttrPointer<char>(i))) return false;
    }
    return true;
  }

  const std::vector<tiling_attr> &views() const { return views_; }

 private:
  std::vector<Attr> attrs_;
  std::vector<tiling_attr> views_;
};

}  // namespace
