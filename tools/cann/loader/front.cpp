// Takes the place of a package's tiling library, since aclnn opens only one in each package.
// It presents two as one: the Rust library, and the library that was there before.
#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "table.h"

namespace {

struct Libraries {
  void *kept = nullptr;
  Table ours, theirs;
  std::string fault;
};

Libraries Load() {
  try {
    // The kernel compiler opens this library through a symbolic link in another folder.
    Dl_info info;
    char self[PATH_MAX];
    if (!dladdr(reinterpret_cast<void *>(&Load), &info) || !realpath(info.dli_fname, self)) {
      throw std::runtime_error("the library cannot find its own file");
    }
    const std::string folder(self, std::strrchr(self, '/') + 1);
    // The first library to register a tiling-data class keeps its name.
    void *rust = Open(folder + TILING_RUST_LIBRARY);
    void *kept = Open(folder + TILING_KEPT_LIBRARY);
    return {kept, ReadTable(rust), ReadTable(kept), ""};
  } catch (const std::exception &failure) {
    std::fprintf(stderr, "[ERROR] A package's tilings cannot be loaded: %s\n", failure.what());
    return {nullptr, {}, {}, failure.what()};
  }
}

const Libraries libraries = Load();

// What is no part of a tiling, such as the check of support, stays the package's own.
void Replace(FunctionsV1 &theirs, const FunctionsV1 &ours) {
  theirs.tiling = ours.tiling;
  theirs.max_tiling_data_size = ours.max_tiling_data_size;
  theirs.tiling_dependency = ours.tiling_dependency;
  theirs.tiling_dependency_placements = ours.tiling_dependency_placements;
  theirs.tiling_parse = ours.tiling_parse;
  theirs.compile_info_creator = ours.compile_info_creator;
  theirs.compile_info_deleter = ours.compile_info_deleter;
  if (ours.infer_shape == nullptr) return;
  theirs.infer_shape = ours.infer_shape;
  theirs.infer_shape_range = ours.infer_shape_range;
  theirs.infer_datatype = ours.infer_datatype;
  theirs.inputs_dependency = ours.inputs_dependency;
}

template <typename Iterator>
Iterator Named(const char *op, Iterator begin, Iterator end) {
  return std::find_if(begin, end, [&](auto &entry) { return std::strcmp(entry.op_type, op) == 0; });
}

size_t MergedCount() {
  const Table &theirs = libraries.theirs;
  size_t count = theirs.size;
  for (const auto &ours : libraries.ours) {
    if (Named(ours.op_type, theirs.begin(), theirs.end()) == theirs.end()) ++count;
  }
  return count;
}

// The package's own entries come first, and then those of operators that it lacks.
template <typename Functions>
int32_t Merge(const char *getter, Entry<Functions> *entries, size_t count) {
  auto *end = entries + libraries.theirs.size;
  if (count != MergedCount() || !Fill(libraries.kept, getter, entries, end - entries)) return -1;
  for (const auto &ours : libraries.ours) {
    auto *entry = Named(ours.op_type, entries, end);
    if (entry == end) (end++)->op_type = ours.op_type;
    Replace(entry->functions, ours.functions);
  }
  return 0;
}

}  // namespace

#define EXPORTED extern "C" __attribute__((visibility("default")))

// CANN takes two libraries with the same bytes for one, even in different packages.
EXPORTED const uint64_t TilingFrontIdentity = TILING_FRONT_IDENTITY;

// Empty if both libraries were loaded.
EXPORTED const char *TilingFrontFault() { return libraries.fault.c_str(); }

EXPORTED size_t GetRegisteredOpNum() { return MergedCount(); }

EXPORTED int32_t GetOpImplFunctions(Entry<FunctionsV1> *entries, size_t count) {
  return Merge("GetOpImplFunctions", entries, count);
}

EXPORTED int32_t GetOpImplFunctionsV2(Entry<FunctionsV2> *entries, size_t count) {
  return Merge("GetOpImplFunctionsV2", entries, count);
}

// The Rust library has nothing in the table of compile-time functions.
EXPORTED size_t GetRegisteredOpCtNum() { return Count(libraries.kept, "GetRegisteredOpCtNum"); }

EXPORTED int32_t GetOpCtImplFunctions(void *entries, size_t count) {
  return Fill(libraries.kept, "GetOpCtImplFunctions", entries, count) ? 0 : -1;
}
