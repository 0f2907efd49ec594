// The part of CANN's tiling contexts that the bridge and the test host use.
//
// Names and signatures are CANN's, so that both also compile against a real toolkit. The memory
// layout is not.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "release.h"

namespace fe {
class PlatFormInfos;
}

namespace ge {
using graphStatus = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
enum DataType : int32_t { DT_UNDEFINED = 28 };
enum Format : int32_t {};
}  // namespace ge

namespace gert {

struct Shape {
  static constexpr size_t kMaxDimNum = 25;
  size_t GetDimNum() const { return rank; }
  const int64_t &operator[](size_t axis) const { return dims[axis]; }
  int64_t GetDim(size_t axis) const { return dims[axis]; }
  void SetDimNum(size_t value) { rank = value; }
  void AppendDim(int64_t dim) { dims[rank++] = dim; }

  size_t rank = 0;
  int64_t dims[kMaxDimNum] = {};
};

struct StorageShape {
  const Shape &GetOriginShape() const { return origin; }
  const Shape &GetStorageShape() const { return storage; }
  Shape &MutableOriginShape() { return origin; }
  Shape &MutableStorageShape() { return storage; }

  Shape origin, storage;
};

struct ExpandDimsType {};

struct StorageFormat {
  ge::Format origin, storage;
  ExpandDimsType expand;
};

struct CompileTimeTensorDesc {
  ge::DataType GetDataType() const { return dtype; }
  ge::Format GetOriginFormat() const { return format.origin; }
  ge::Format GetStorageFormat() const { return format.storage; }
#if STAND_IN_HAS_IS_EXIST
  bool IsExist() const { return exists; }
  void SetExist(bool value) { exists = value; }
#endif

  ge::DataType dtype;
  StorageFormat format;
  bool exists = true;
};

enum TensorPlacement : int32_t { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p };

struct Tensor {
  Tensor(const StorageShape &shape, const StorageFormat &format, TensorPlacement placement,
         ge::DataType dtype, void *address)
      : shape(shape), desc{dtype, format}, placement(placement), address(address) {}
  ge::DataType GetDataType() const { return desc.dtype; }
  const void *GetAddr() const { return address; }
  size_t GetSize() const { return size; }
  void SetSize(size_t bytes) { size = bytes; }
  TensorPlacement GetPlacement() const { return placement; }

  StorageShape shape;
  CompileTimeTensorDesc desc;
  TensorPlacement placement;
  void *address;
  size_t size = 0;
  bool is_view = false;
};

struct Stride : Shape {
  void AppendStride(int64_t stride) { AppendDim(stride); }
};

// A tensor with strides. As in CANN, it starts with a Tensor and is passed as one.
struct TensorV2 : Tensor {
  TensorV2(const StorageShape &shape, const StorageFormat &format, TensorPlacement placement,
           ge::DataType dtype, void *address, std::nullptr_t, const Stride &stride, int64_t offset)
      : Tensor(shape, format, placement, dtype, address), stride(stride), offset(offset) {
    is_view = true;
  }

  Stride stride;
  int64_t offset;
};

// Packed, because attrs lie back to back and so a list can start at any address.
struct __attribute__((packed)) ContinuousVector {
  template <typename T>
  static std::unique_ptr<uint8_t[]> Create(size_t capacity) {
    auto bytes = std::make_unique<uint8_t[]>(sizeof(ContinuousVector) + capacity * sizeof(T));
    new (bytes.get()) ContinuousVector{capacity, 0};
    return bytes;
  }
  size_t GetSize() const { return size; }
  const void *GetData() const { return this + 1; }

  size_t capacity, size;
};

// A count, then the offset of each inner list.
struct __attribute__((packed)) ContinuousVectorVector {
  size_t GetSize() const { return size; }
  const ContinuousVector *Get(size_t index) const {
    const char *start = reinterpret_cast<const char *>(this);
    size_t offset;
    std::memcpy(&offset, start + sizeof(size_t) * (1 + index), sizeof offset);
    return reinterpret_cast<const ContinuousVector *>(start + offset);
  }

  size_t size;
};

struct RuntimeAttrs {
  size_t GetAttrNum() const { return offsets.size(); }
  template <typename T>
  const T *GetAttrPointer(size_t index) const {
    return index < offsets.size() ? reinterpret_cast<const T *>(&bytes[offsets[index]]) : nullptr;
  }

  std::vector<size_t> offsets;
  std::vector<char> bytes;
};

struct AnchorInstanceInfo {
  size_t GetInstanceStart() const { return start; }
  size_t GetInstanceNum() const { return count; }
  void SetInstanceStart(uint32_t value) { start = value; }
  void SetInstantiationNum(uint32_t value) { count = value; }

  size_t start, count;
};

struct TilingData {
  size_t GetCapacity() const { return bytes.size(); }
  size_t GetDataSize() const { return size; }
  void SetDataSize(size_t value) { size = value; }
  void *GetData() { return bytes.data(); }

  std::vector<uint8_t> bytes;
  size_t size = 0;
};

#if STAND_IN_HAS_SIMT
struct Dim3 {
  Dim3(uint32_t x, uint32_t y, uint32_t z) : x(x), y(y), z(z) {}
  uint32_t x, y, z;
};
#endif

// One pointer-sized input of a context.
struct Chain {
  void Set(void *value, void (*)(void *)) { pointer = value; }
  void *pointer;
};

// A tiling context's inputs are the node's inputs and outputs, then the compile info, the
// platform, an unused slot, the deterministic flag and its level.
struct KernelContext {
  Chain *MutableInput(size_t index) { return &slots.at(index); }

  std::string type, name;
  std::vector<Chain> slots;
};

template <typename T>
const T *ElementOrNull(const std::vector<T> &items, size_t index) {
  return index < items.size() ? &items[index] : nullptr;
}

struct ExtendedKernelContext : KernelContext {
  const char *GetNodeType() const { return type.c_str(); }
  const char *GetNodeName() const { return name.c_str(); }
  const AnchorInstanceInfo *GetIrInputInstanceInfo(size_t slot) const {
    return ElementOrNull(input_slots, slot);
  }
  const AnchorInstanceInfo *GetIrOutputInstanceInfo(size_t slot) const {
    return ElementOrNull(output_slots, slot);
  }
  size_t GetComputeNodeInputNum() const { return inputs.size(); }
  size_t GetComputeNodeOutputNum() const { return outputs.size(); }
  const CompileTimeTensorDesc *GetInputDesc(size_t n) const { return ElementOrNull(inputs, n); }
  const CompileTimeTensorDesc *GetOutputDesc(size_t n) const { return ElementOrNull(outputs, n); }
  const RuntimeAttrs *GetAttrs() const { return &attrs; }

  std::vector<AnchorInstanceInfo> input_slots, output_slots;
  std::vector<CompileTimeTensorDesc> inputs, outputs;
  RuntimeAttrs attrs;
};

struct TilingParseContext : ExtendedKernelContext {
  const char *GetCompiledJson() const { return static_cast<const char *>(slots[0].pointer); }
  fe::PlatFormInfos *GetPlatformInfo() const {
    return static_cast<fe::PlatFormInfos *>(slots[1].pointer);
  }
  template <typename T>
  T *GetCompiledInfo() {
    return static_cast<T *>(slots[2].pointer);
  }
};

struct TilingContext : ExtendedKernelContext {
  const StorageShape *GetInputShape(size_t n) const {
    return n < inputs.size() ? ShapeAt(n) : nullptr;
  }
  const StorageShape *GetOutputShape(size_t n) const {
    return n < outputs.size() ? ShapeAt(inputs.size() + n) : nullptr;
  }
  const Tensor *GetInputTensor(size_t n) const {
    return static_cast<const Tensor *>(slots.at(n).pointer);
  }

  bool InputIsView(size_t n) const { return GetInputTensor(n)->is_view; }
  const Stride *GetInputStride(size_t n) const { return &ViewAt(n).stride; }
  int64_t GetInputOffset(size_t n) const { return ViewAt(n).offset; }
  bool OutputIsView(size_t n) const { return InputIsView(inputs.size() + n); }
  const Stride *GetOutputStride(size_t n) const { return GetInputStride(inputs.size() + n); }
  int64_t GetOutputOffset(size_t n) const { return GetInputOffset(inputs.size() + n); }

  const void *GetCompileInfo() const { return Extra(0); }
  fe::PlatFormInfos *GetPlatformInfo() const { return static_cast<fe::PlatFormInfos *>(Extra(1)); }
  int32_t GetDeterministic() const { return int32_t(reinterpret_cast<intptr_t>(Extra(3))); }
#if STAND_IN_HAS_LEVEL
  int32_t GetDeterministicLevel() const { return int32_t(reinterpret_cast<intptr_t>(Extra(4))); }
#endif

  ge::graphStatus SetTilingKey(uint64_t value) { return Store(&key, value); }
  ge::graphStatus SetBlockDim(uint32_t value) { return Store(&block_dim, value); }
  ge::graphStatus SetNeedAtomic(bool value) { return Store(&need_atomic, value); }
  ge::graphStatus SetTilingCond(int32_t value) { return Store(&cond, value); }
  ge::graphStatus SetScheduleMode(uint32_t value) { return Store(&schedule_mode, value); }
  ge::graphStatus SetLocalMemorySize(uint32_t value) { return Store(&local_memory, value); }
  ge::graphStatus SetAicpuBlockDim(uint32_t value) { return Store(&aicpu_block_dim, value); }
#if STAND_IN_HAS_SIMT
  ge::graphStatus SetSimtBlockDim(const Dim3 &value) { return Store(simt_block, value); }
  ge::graphStatus SetSimtGridDim(const Dim3 &value) { return Store(simt_grid, value); }
  Dim3 *simt_block = nullptr, *simt_grid = nullptr;
#endif
  uint64_t GetTilingKey() const { return key; }
  uint32_t GetBlockDim() const { return block_dim; }
  bool NeedAtomic() const { return need_atomic; }
  int32_t GetTilingCond() const { return cond; }
  uint32_t GetScheduleMode() const { return schedule_mode; }
  uint32_t GetLocalMemorySize() const { return local_memory; }
  uint32_t GetAicpuBlockDim() const { return aicpu_block_dim; }

  TilingData *GetRawTilingData() { return &data; }
  size_t GetWorkspaceNum() const { return workspaces->size; }
  size_t *GetWorkspaceSizes(size_t count) {
    if (count > workspaces->capacity) return nullptr;
    workspaces->size = count;
    return static_cast<size_t *>(const_cast<void *>(workspaces->GetData()));
  }

  TilingData data;
  ContinuousVector *workspaces = nullptr;
  uint64_t key = 0;
  uint32_t block_dim = 0, schedule_mode = 0, local_memory = 0, aicpu_block_dim = 0;
  int32_t cond = 0;
  bool need_atomic = false;

 private:
  const TensorV2 &ViewAt(size_t n) const {
    return *static_cast<const TensorV2 *>(slots[n].pointer);
  }
  const StorageShape *ShapeAt(size_t n) const {
    return static_cast<const StorageShape *>(slots[n].pointer);
  }
  void *Extra(size_t n) const { return slots.at(inputs.size() + outputs.size() + n).pointer; }
  template <typename T>
  static ge::graphStatus Store(T *slot, const T &value) {
    if (slot == nullptr) return ge::GRAPH_FAILED;
    *slot = value;
    return ge::GRAPH_SUCCESS;
  }
};

struct InferShapeContext : ExtendedKernelContext {
  // As in CANN, a tensor starts with its origin shape.
  const Shape *GetInputShape(size_t n) const { return &GetInputTensor(n)->shape.origin; }
  const Tensor *GetInputTensor(size_t n) const {
    return static_cast<const Tensor *>(slots.at(n).pointer);
  }
  Shape *GetOutputShape(size_t n) { return n < shapes.size() ? &shapes[n] : nullptr; }

  std::vector<Shape> shapes;
};

struct InferDataTypeContext : ExtendedKernelContext {
  ge::DataType GetInputDataType(size_t n) const { return inputs.at(n).dtype; }
  ge::DataType GetOutputDataType(size_t n) const { return outputs.at(n).dtype; }
  ge::graphStatus SetOutputDataType(size_t n, ge::DataType dtype) {
    return outputs.at(n).dtype = dtype, ge::GRAPH_SUCCESS;
  }
};

}  // namespace gert
