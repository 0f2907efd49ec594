// A tiling library's table of operators, read as CANN's loader reads it.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <stdexcept>
#include <string>

#include "register/op_impl_kernel_registry.h"

// An entry holds a list of these, and the toolkit installs no definition. Only an empty list is
// ever made with this one: entries are never copied or destroyed here.
namespace ge {
class AnyValue {};
}  // namespace ge

using FunctionsV1 = gert::OpImplKernelRegistry::OpImplFunctions;
using FunctionsV2 = gert::OpImplKernelRegistry::OpImplFunctionsV2;

// The toolkit does not install its header for this.
template <typename Functions>
struct Entry {
  const char *op_type;
  Functions functions;
};

inline void *Open(const std::string &path) {
  void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return library;
}

// Null if the library has no such function.
template <typename Function>
Function *Find(void *library, const char *name) {
  return reinterpret_cast<Function *>(dlsym(library, name));
}

inline size_t Count(void *library, const char *counter = "GetRegisteredOpNum") {
  auto *count = library != nullptr ? Find<size_t()>(library, counter) : nullptr;
  return count != nullptr ? count() : 0;
}

inline bool Fill(void *library, const char *getter, void *entries, size_t count) {
  if (count == 0) return true;
  auto *fill = Find<int32_t(void *, size_t)>(library, getter);
  return fill != nullptr && fill(entries, count) == 0;
}

// The entries stay for the life of the process.
struct Table {
  Entry<FunctionsV2> *entries = nullptr;
  size_t size = 0;

  const Entry<FunctionsV2> *begin() const { return entries; }
  const Entry<FunctionsV2> *end() const { return entries + size; }
};

inline Table ReadTable(void *library) {
  const size_t size = Count(library);
  const Table table{new Entry<FunctionsV2>[size], size};
  if (!Fill(library, "GetOpImplFunctionsV2", table.entries, size)) {
    throw std::runtime_error("its GetOpImplFunctionsV2 is missing or failed");
  }
  return table;
}
