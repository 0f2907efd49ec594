// Dynamic inputs and outputs.
//
// A kernel gets the address of 64-bit words: the offset in bytes of the pointers; for each tensor
// its rank and then its dims, with one word in place of none; and then the pointers.
#pragma once

#include "tensor.h"

namespace AscendC {

template <class T>
class TensorDesc {
public:
    void SetShapeAddr(uint64_t* dims) { copy_ = dims; }
    uint64_t GetDim() const { return rank_; }
    uint64_t GetIndex() const { return index_; }
    uint64_t GetShape(uint32_t axis) const { return copy_[axis]; }
    T* GetDataPtr() const { return data_; }
    GlobalTensor<T> GetDataObj() const {
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(data_);
        return tensor;
    }

private:
    friend class ListTensorDesc;
    uint64_t rank_ = 0, index_ = 0, *copy_ = nullptr;
    T* data_ = nullptr;
};

class ListTensorDesc {
public:
    ListTensorDesc() = default;
    ListTensorDesc(void* list, uint32_t = 0, uint32_t = 0) { Init(list); }
    void Init(void* list, uint32_t = 0, uint32_t = 0) {
        shapes_ = static_cast<const uint64_t*>(list) + 1;
        pointers_ = shapes_ - 1 + shapes_[-1] / sizeof(uint64_t);
        count_ = 0;
        for (const uint64_t* shape = shapes_; shape < pointers_; shape = after(shape)) ++count_;
    }
    uint32_t GetSize() const { return count_; }

    template <class T>
    T* GetDataPtr(uint32_t index) const {
        if (index >= count_) tt::stop("bounds", "takes tensor %u of a list of %u", index, count_);
        return reinterpret_cast<T*>(pointers_[index]);
    }
    template <class T>
    void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
        desc.data_ = GetDataPtr<T>(index);
        const uint64_t* shape = shapes_;
        for (uint32_t skipped = 0; skipped < index; ++skipped) shape = after(shape);
        desc.index_ = index;
        desc.rank_ = rank(shape);
        for (uint64_t axis = 0; desc.copy_ && axis < desc.rank_; ++axis)
            desc.copy_[axis] = shape[1 + axis];
    }

private:
    static uint64_t rank(const uint64_t* shape) { return *shape & 0xffffffff; }
    static const uint64_t* after(const uint64_t* shape) {
        return shape + 1 + (rank(shape) ? rank(shape) : 1);
    }

    const uint64_t *shapes_ = nullptr, *pointers_ = nullptr;
    uint32_t count_ = 0;
};

}  // namespace AscendC
