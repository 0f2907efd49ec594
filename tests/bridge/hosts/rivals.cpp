// Registers as OpDefs and C++ tilings do, for a library that also has the probes.
#include <utility>

#include "exe_graph/runtime/tiling_context.h"
#include "exe_graph/runtime/tiling_parse_context.h"
#include "register/op_impl_registry.h"

namespace {

struct Placeholder {};

uint32_t Parse(gert::TilingParseContext *) { return ge::GRAPH_SUCCESS; }

uint32_t Tile(gert::TilingContext *context) {
  context->GetWorkspaceSizes(0);
  return context->SetBlockDim(99);
}

// What OP_ADD does in a tiling library.
bool Define(const char *op, uint32_t (*tiling)(gert::TilingContext *)) {
  gert::OpImplRegisterV2 draft(op);
  draft.Tiling(tiling).TilingParse<Placeholder>(Parse);
  gert::OpImplRegisterV2 committed(draft);
  return true;
}

[[maybe_unused]] const bool defined[] = {Define("Parsed", nullptr), Define("Outcome", Tile),
                                         Define("OnlyInCpp", Tile)};

const gert::OpImplRegisterV2 moved = std::move(gert::OpImplRegisterV2("Repeatable").Tiling(Tile));

}  // namespace
