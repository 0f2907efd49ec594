// What a parse leaves for the tiling calls of its node.
#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <shared_mutex>
#include <string>

#include "tiling.h"

namespace {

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

}  // namespace
