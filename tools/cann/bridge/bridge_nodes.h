// The prepared nodes that the bridge keeps between calls.
#pragma once

#include <list>
#include <memory>

#include "bridge_attrs.h"
#include "bridge_error.h"

namespace {

// One thread's prepared nodes of one operator, the most recently used first.
//
// A node cannot live in the compile info: aclnn passes none for a custom operator, and elsewhere
// shares one among calls with different attrs and core limits.
class Nodes {
 public:
  // The attrs of `setup` are not read: those of the call are in `attrs`.
  const tiling_node *Get(const tiling_operator &op, const tiling_setup &setup,
                         const gert::RuntimeAttrs *attrs) {
    size_t attr_count = AttrCount(op, attrs);
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
      if (!entry->attrs.Equal(attr_count, attrs) || !entry->Has(setup)) continue;
      if (entry != entries_.begin()) entries_.splice(entries_.begin(), entries_, entry);
      return entry->node.get();
    }
    return Prepare(op, setup, attrs);
  }

 private:
  static constexpr size_t kCapacity = 16;

  struct Release {
    void operator()(tiling_node *node) const { tiling_v1_release(node); }
  };

  struct Entry {
    bool Has(const tiling_setup &setup) const {
      return deterministic == setup.deterministic && level == setup.deterministic_level &&
             std::memcmp(&platform, setup.platform, sizeof platform) == 0 &&
             (setup.compile_json == nullptr ? json.empty() : json == setup.compile_json);
    }

    tiling_platform platform;
    Attrs attrs;
    std::string json;
    bool deterministic;
    uint8_t level;
    std::unique_ptr<tiling_node, Release> node;
  };

  [[gnu::noinline]] const tiling_node *Prepare(const tiling_operator &op, tiling_setup setup,
                                               const gert::RuntimeAttrs *attrs) {
    const char *json = setup.compile_json != nullptr ? setup.compile_json : "";
    Entry entry{*setup.platform,     Attrs(op, attrs),          json,
                setup.deterministic, setup.deterministic_level, nullptr};
    setup.attrs = entry.attrs.views().data();
    setup.attr_count = entry.attrs.views().size();
    tiling_error error;
    entry.node.reset(tiling_v1_prepare(TILING_ABI_REVISION, op.name, &setup, &error));
    if (entry.node == nullptr) Refuse(error);
    if (entries_.size() == kCapacity) entries_.pop_back();
    return entries_.emplace_front(std::move(entry)).node.get();
  }

  std::list<Entry> entries_;
};

}  // namespace
