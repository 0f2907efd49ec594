// librt2_registry.a: one library's table of operators, and the symbols that the loader looks up.
#include "table.h"

namespace {
auto &Operators() {
  static std::map<std::string, gert::OpImplKernelRegistry::OpImplFunctionsV2> operators;
  return operators;
}
}  // namespace

gert::OpImplRegisterV2::OpImplRegisterV2(const char *type) : type(type) {}

// Within a library, the later registration wins.
gert::OpImplRegisterV2::OpImplRegisterV2(const OpImplRegisterV2 &draft) {
  Operators()[draft.type].Merge(draft.functions);
}

gert::OpImplRegisterV2::OpImplRegisterV2(OpImplRegisterV2 &&draft) noexcept {
  Operators()[draft.type].Merge(draft.functions);
}

size_t GetRegisteredOpNum() { return Operators().size(); }

int32_t GetOpImplFunctionsV2(TypesToImplV2 *entries, size_t count) {
  if (count != Operators().size()) return -1;
  for (const auto &[type, functions] : Operators()) *entries++ = {type.c_str(), functions};
  return 0;
}
