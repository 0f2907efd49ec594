// What the bridge keeps between calls.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <shared_mutex>

#include "bridge_attrs.h"
#include "bridge_error.h"

namespace {

// What a parse leaves for the tiling calls of its node.
class CompileInfo {
 public:
  CompileInfo() {
    std::unique_lock lock(Live().mutex);
    Live().infos.insert(this);
  }
  CompileInfo(const CompileInfo &) = delete;
  ~CompileInfo() {
    std::unique_lock lock(Live().mutex);
    Live().infos.erase(this);
  }

  // CANN merges registrations member by member, so `pointer` may come from the parse function of
  // another library, such as the empty one of an OpDef. Then, as for null, there is none.
  static const CompileInfo *From(const void *pointer) {
    if (pointer == nullptr) return nullptr;
    std::shared_lock lock(Live().mutex);
    return Live().infos.count(pointer) != 0 ? static_cast<const CompileInfo *>(pointer) : nullptr;
  }

  std::string json;
  std::optional<tiling_platform> platform;

 private:
  struct Table {
    std::shared_mutex mutex;
    std::set<const void *> infos;
  };

  // Never destroyed: CANN can delete compile infos while the process exits.
  static Table &Live() {
    static Table *table = new Table;
    return *table;
  }
};

// One thread's prepared nodes of one operator, the most recently used first.
//
// A node cannot live in the compile info: aclnn passes none for a custom operator, and elsewhere
// shares one among calls with different attrs and core limits.
class Nodes {
 public:
  const tiling_node *Get(const tiling_operator &op, const tiling_setup &setup, const Attrs &attrs) {
    auto identify = [&](auto &&take) {
      attrs.Identify(op, take);
      take(&setup.deterministic, sizeof setup.deterministic);
      take(&setup.deterministic_level, sizeof setup.deterministic_level);
      take(setup.platform, sizeof *setup.platform);
      take(setup.compile_json, std::strlen(setup.compile_json));
    };

    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
      const char *next = entry->identity.data(), *end = next + entry->identity.size();
      bool same = true;
      identify([&](const void *data, size_t size) {
        same =
            same && size <= static_cast<size_t>(end - next) && std::memcmp(next, data, size) == 0;
        if (same) next += size;
      });
      if (!same || next != end) continue;
      std::rotate(entries_.begin(), entry, entry + 1);
      return entries_.front().node.get();
    }

    tiling_error error;
    Entry entry{{}, Node(tiling_v1_prepare(TILING_ABI_REVISION, op.name, &setup, &error))};
    if (entry.node == nullptr) Refuse(error);
    identify([&](const void *data, size_t size) {
      const char *bytes = static_cast<const char *>(data);
      entry.identity.insert(entry.identity.end(), bytes, bytes + size);
    });
    if (entries_.size() == kCapacity) entries_.pop_back();
    return entries_.insert(entries_.begin(), std::move(entry))->node.get();
  }

 private:
  static constexpr size_t kCapacity = 16;

  struct Release {
    void operator()(tiling_node *node) const { tiling_v1_release(node); }
  };
  using Node = std::unique_ptr<tiling_node, Release>;

  struct Entry {
    std::vector<char> identity;
    Node node;
  };

  std::vector<Entry> entries_;
};

}  // namespace
