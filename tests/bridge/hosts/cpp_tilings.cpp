// Tilings in C++, as a team has them before it switches. `tiling compare` loads them.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "exe_graph/runtime/tiling_context.h"
#include "exe_graph/runtime/tiling_parse_context.h"
#include "platform/platform_infos_def.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

extern "C" __attribute__((weak)) void DlogRecord(int32_t, int32_t, const char *, ...);

namespace {

void Store(gert::TilingContext *context, const void *bytes, size_t size) {
  std::memcpy(context->GetRawTilingData()->GetData(), bytes, size);
  context->GetRawTilingData()->SetDataSize(size);
}

// Always gives the right plan for 4,096 halves on Ascend910B3, unless the length asks for a fault.
uint32_t OnesLike(gert::TilingContext *context) {
  uint32_t fields[] = {2, 2048, 1, 2048, 2048, 0, 2048, 1, 2048, 2048};
  uint32_t blocks = 2;
  const auto &shape = context->GetInputShape(0)->GetStorageShape();
  int64_t length = shape.GetDimNum() == 0 ? 1 : shape.GetDim(0);
  static int calls = 0;
  if (++calls > 1) blocks = 99;
  std::printf("a tiling may print, and not end its line");
  if (shape.GetDimNum() == 2 && shape.GetDim(1) >= 1000) std::abort();
  if (shape.GetDimNum() == 3) fields[1] = 1024, blocks = 3, context->SetScheduleMode(1);
  if (length == 4094) return DlogRecord(63, 3, "%d is too odd", 4094), 1;
  if (length == 4093) std::exit(0);
  if (length == 4092) throw std::runtime_error("thrown");
  for (volatile bool spin = length == 4091; spin;) std::printf("spinning");
  while (length == 4090) pause();
  context->SetTilingKey(0);
  context->SetBlockDim(blocks);
  context->GetWorkspaceSizes(1)[0] = 16 << 20;
  Store(context, fields, sizeof fields);
  if (length == 4089) context->GetRawTilingData()->SetDataSize(size_t{1} << 40);
  return 0;
}

struct Info {
  std::string json;
};

uint32_t Parse(gert::KernelContext *raw) {
  auto *context = reinterpret_cast<gert::TilingParseContext *>(raw);
  context->GetCompiledInfo<Info>()->json = context->GetCompiledJson();
  return std::strstr(context->GetCompiledJson(), "bad") != nullptr;
}

template <typename T>
void PrintList(std::ostream &text, const gert::ContinuousVector *list) {
  text << " [";
  for (size_t i = 0; i < list->GetSize(); ++i) {
    T item;
    std::memcpy(&item, static_cast<const char *>(list->GetData()) + i * sizeof item, sizeof item);
    text << item << ',';
  }
  text << ']';
}

// Its data is the text of all that it was given. echo_def.cpp declares it.
uint32_t Echo(gert::TilingContext *context) {
  std::ostringstream text;
  platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ub_size = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_size);
  std::string own_key;
  context->GetPlatformInfo()->GetPlatformResWithLock("AICoreSpec", "own_key", own_key);
  text << platform.GetCoreNumAiv() << ' ' << ub_size << ' ' << own_key << ' '
       << static_cast<const Info *>(context->GetCompileInfo())->json << ' '
       << context->GetDeterministic();
  for (size_t slot = 0; slot < 3; ++slot) {
    text << " #" << context->GetIrInputInstanceInfo(slot)->GetInstanceNum();
  }
  for (size_t n = 0; n < context->GetComputeNodeInputNum(); ++n) {
    const auto *shape = context->GetInputShape(n);
    const auto *desc = context->GetInputDesc(n);
    text << ' ' << desc->GetDataType() << '/' << desc->GetStorageFormat() << '/'
         << shape->GetStorageShape().GetDim(0) << '/' << shape->GetOriginShape().GetDim(0);
    if (context->InputIsView(n)) {
      text << '@' << context->GetInputOffset(n) << ':' << (*context->GetInputStride(n))[0];
    }
    if (const void *values = context->GetInputTensor(n)->GetAddr()) {
      text << '=' << static_cast<const int32_t *>(values)[1];
    }
  }
  const auto *attrs = context->GetAttrs();
  text << ' ' << *attrs->GetAttrPointer<int64_t>(0) << ' ' << *attrs->GetAttrPointer<float>(1)
       << ' ' << *attrs->GetAttrPointer<bool>(2) << ' ' << attrs->GetAttrPointer<char>(3);
  PrintList<int64_t>(text, attrs->GetAttrPointer<gert::ContinuousVector>(4));
  PrintList<float>(text, attrs->GetAttrPointer<gert::ContinuousVector>(5));
  PrintList<bool>(text, attrs->GetAttrPointer<gert::ContinuousVector>(6));
  const auto *lists = attrs->GetAttrPointer<gert::ContinuousVectorVector>(7);
  for (size_t i = 0; i < lists->GetSize(); ++i) PrintList<int64_t>(text, lists->Get(i));
  context->SetBlockDim(1);
  Store(context, text.str().data(), text.str().size());
  return 0;
}

gert::OpImplRegisterV2 ones_like = gert::OpImplRegisterV2("OnesLike").Tiling(OnesLike);
gert::OpImplRegisterV2 echo = gert::OpImplRegisterV2("Echo").Tiling(Echo).TilingParse<Info>(Parse);

}  // namespace
