// The symbols through which the loader reads a library's table of operators.
#pragma once

#include "registry.h"

struct TypesToImplV2 {
  const char *op_type;
  gert::OpImplKernelRegistry::OpImplFunctionsV2 funcs;
};

extern "C" {
STAND_IN_EXPORT size_t GetRegisteredOpNum();
STAND_IN_EXPORT int32_t GetOpImplFunctionsV2(TypesToImplV2 *entries, size_t count);
}
