// libregister.so: the loader, and the process's table of tiling-data classes.
#include <dlfcn.h>

#include <cstdio>

#include "table.h"

ge::graphStatus gert::OpImplSpaceRegistryV2::AddSoToRegistry(const OppSoDesc &package) {
  for (const auto &path : package.paths) {
    void *library = dlopen(path.text.c_str(), RTLD_NOW | RTLD_GLOBAL);
    void *count = library ? dlsym(library, "GetRegisteredOpNum") : nullptr;
    void *list = count ? dlsym(library, "GetOpImplFunctionsV2") : nullptr;
    if (list == nullptr) {
      std::fprintf(stderr, "%s\n", dlerror());
      return ge::GRAPH_FAILED;
    }
    std::vector<TypesToImplV2> entries(reinterpret_cast<decltype(&GetRegisteredOpNum)>(count)());
    if (reinterpret_cast<decltype(&GetOpImplFunctionsV2)>(list)(entries.data(), entries.size())) {
      return ge::GRAPH_FAILED;
    }
    for (auto &entry : entries) {
      // Among libraries, the one loaded first wins.
      entry.funcs.Merge(operators[entry.op_type]);
      operators[entry.op_type] = entry.funcs;
    }
  }
  return ge::GRAPH_SUCCESS;
}

optiling::CTilingDataClassFactory &optiling::CTilingDataClassFactory::GetInstance() {
  static CTilingDataClassFactory factory;
  return factory;
}
