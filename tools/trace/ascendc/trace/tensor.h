// Tensors, which are addresses with a type.
#pragma once

#include "enums.h"
#include "numbers.h"
#include "overloads.h"

namespace tiling_trace {

constexpr Memory memory_at(AscendC::TPosition position) {
    using enum AscendC::TPosition;
    const bool in_ub =
        position == VECIN || position == VECOUT || position == VECCALC || position == CO2;
    return in_ub ? Memory::ub : Memory::cube;
}

/// What `tensor(index)` gives: an element that is read or written only when it is used.
template <class Tensor, class T>
struct Element {
    Tensor tensor;
    uint64_t index;

    operator T() const { return tensor.GetValue(index); }
    template <class U>
    explicit operator U() const {
        return static_cast<U>(tensor.GetValue(index));
    }
    void operator=(const T& value) const { tensor.SetValue(index, value); }
    void operator=(const Element& other) const { *this = static_cast<T>(other); }
    void operator+=(const T& value) const { *this = static_cast<T>(*this) + value; }
};

}  // namespace tiling_trace

namespace AscendC {

struct ShapeInfo {
    ShapeInfo() = default;
    ShapeInfo(uint8_t rank, const uint32_t* dims, auto...)
        : shapeDim(rank), originalShapeDim(rank) {
        for (int axis = 0; axis < rank && axis < 8; ++axis)
            shape[axis] = originalShape[axis] = dims[axis];
    }
    uint8_t shapeDim = 0, originalShapeDim = 0;
    uint32_t shape[8] = {}, originalShape[8] = {};
    DataFormat dataFormat = DataFormat::ND;
};

template <class T>
using PrimT = T;

template <class T>
class LocalTensor {
public:
    using PrimType = T;

    LocalTensor() = default;
    LocalTensor(tt::Place place, int64_t bytes) : place_(place), bytes_(bytes) {}
    LocalTensor(TPosition position, uint32_t address, uint32_t elements)
        : bytes_(tt::bytes_of<T>(elements)) {
        place_ = tt::fixed_place(tt::memory_at(position), address);
    }

    LocalTensor operator[](int64_t offset) const {
        const int64_t skipped = skip(offset);
        return {{place_.buffer, place_.offset + skipped}, bytes_ > skipped ? bytes_ - skipped : 0};
    }
    template <class U>
    LocalTensor<U> ReinterpretCast() const {
        return {place_, bytes_};
    }
    uint64_t GetPhyAddr(int64_t offset = 0) const {
        return tt::address_of({place_.buffer, place_.offset + skip(offset)});
    }

    T GetValue(int64_t index) const {
        T value;
        tt::get_local((*this)[index].place_, &value, sizeof(T), std::is_integral_v<T>);
        return value;
    }
    template <class U>
    void SetValue(int64_t index, const U& given) const {
        const T value = static_cast<T>(given);
        tt::set_local((*this)[index].place_, &value, sizeof(T));
    }
    tt::Element<LocalTensor, T> operator()(uint32_t index) const { return {*this, index}; }

    uint32_t GetSize() const { return static_cast<uint32_t>(bytes_ * 8 / tt::bits_of<T>); }
    uint32_t GetLength() const { return static_cast<uint32_t>(bytes_); }
    void SetSize(uint32_t elements) { bytes_ = tt::bytes_of<T>(elements); }
    void SetBufferLen(uint32_t bytes) { bytes_ = bytes; }
    template <class U>
    void SetAddrWithOffset(const LocalTensor<U>& from, uint32_t offset) {
        *this = from[offset].template ReinterpretCast<T>();
    }
    void SetShapeInfo(const ShapeInfo&) {}

    tt::Place place_{};

private:
    /// An address in local memory has 32 bits, so an offset that has wrapped is a negative one.
    static int64_t skip(int64_t offset) {
        return static_cast<int32_t>(offset) * tt::bits_of<T> / 8;
    }

    int64_t bytes_ = 0;
};

template <class T>
class GlobalTensor {
public:
    using PrimType = T;

    void SetGlobalBuffer(const T* start, uint64_t elements = 0) {
        address_ = reinterpret_cast<uintptr_t>(start);
        elements_ = elements;
    }
    GlobalTensor operator[](uint64_t offset) const {
        GlobalTensor rest;
        rest.SetGlobalBuffer(GetPhyAddr(offset), elements_ > offset ? elements_ - offset : 0);
        return rest;
    }
    template <class U>
    GlobalTensor<U> ReinterpretCast() const {
        GlobalTensor<U> cast;
        cast.SetGlobalBuffer(reinterpret_cast<U*>(address_),
                             elements_ * tt::bits_of<T> / tt::bits_of<U>);
        return cast;
    }
    T* GetPhyAddr(uint64_t offset = 0) const {
        return reinterpret_cast<T*>(address_ + tt::bytes_of<T>(static_cast<int64_t>(offset)));
    }

    T GetValue(uint64_t index) const {
        std::remove_const_t<T> value;
        tt::get_global((*this)[index].address_, &value, sizeof(T), std::is_integral_v<T>);
        return value;
    }
    void SetValue(uint64_t index, T value) const {
        tt::set_global((*this)[index].address_, &value, sizeof(T));
    }
    tt::Element<GlobalTensor, T> operator()(uint64_t index) const { return {*this, index}; }

    uint64_t GetSize() const { return elements_; }
    template <CacheRwMode = CacheRwMode::RW>
    void SetL2CacheHint(CacheMode) {}
    void SetShapeInfo(const ShapeInfo&) {}

    uintptr_t address_ = 0;

private:
    uint64_t elements_ = 0;
};

}  // namespace AscendC

namespace tiling_trace {

/// A local tensor of any type, as a parameter.
struct Local {
    template <class T>
    Local(const AscendC::LocalTensor<T>& tensor) : place(tensor.place_), bits(bits_of<T>) {}
    template <class T>
    explicit Local(T* address) : place(place_of(address)), bits(bits_of<T>) {}
    int64_t bytes(int64_t elements) const { return (elements * bits + 7) / 8; }

    Place place;
    int64_t bits;
};

/// A global tensor of any type, as a parameter.
struct Global {
    template <class T>
    Global(const AscendC::GlobalTensor<T>& tensor) : address(tensor.address_), bits(bits_of<T>) {}

    template <class T>
    explicit Global(T* start) : address(reinterpret_cast<uintptr_t>(start)), bits(bits_of<T>) {}

    uintptr_t address;
    int64_t bits;
};

}  // namespace tiling_trace
