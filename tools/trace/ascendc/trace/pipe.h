// Buffers, queues, and the pipe that gives them their memory.
#pragma once

#include "tensor.h"

namespace tiling_trace {

/// The copies that one `InitBuffer` makes, and the order in which a queue holds them.
class Buffers {
public:
    void make(Arena& arena, Memory memory, bool queued, int copies, int64_t bytes) {
        if (copies > most) stop("kernel", "asks for %d buffers, but a pipe has %d", copies, most);
        *this = {};
        copies_ = copies;
        bytes_ = whole_blocks(bytes);
        make_buffers(arena, memory, queued, copies, bytes_, buffers_);
    }

protected:
    static constexpr int most = 64;

    template <class T>
    AscendC::LocalTensor<T> tensor(uint32_t buffer) const {
        return {{buffer, 0}, bytes_};
    }

    uint32_t allocate() {
        // A kernel may allocate from a queue that it has no use for under this key.
        if (copies_ == 0) return 0;
        for (int tried = 0; tried < copies_; ++tried) {
            next_ = (next_ + 1) % copies_;
            if (acquire(buffers_[next_])) return buffers_[next_];
        }
        stop("hang", "waits for a free buffer, but all %d of the queue are in use", copies_);
    }

    uint32_t buffers_[most] = {}, queue_[most] = {};
    int copies_ = 0, next_ = -1, head_ = 0, queued_ = 0;
    int64_t bytes_ = 0;
};

/// What a pipe and a pool have in common.
class Allocator {
public:
    template <class Queue>
    bool InitBuffer(Queue& queue, Count<uint8_t> copies, Count<uint32_t> bytes) {
        queue.make(arena_, Queue::memory, true, copies, bytes);
        return true;
    }
    template <class Buffer>
    bool InitBuffer(Buffer& buffer, Count<uint32_t> bytes) {
        buffer.make(arena_, Buffer::memory, false, 1, bytes);
        return true;
    }
    bool InitBufPool(Allocator& pool, Count<uint32_t> bytes) {
        pool.arena_ = make_pool(arena_, whole_blocks(bytes));
        return true;
    }
    bool InitBufPool(Allocator& pool, Count<uint32_t> bytes, const Allocator& shared) {
        Arena again{shared.arena_.start, shared.arena_.start, shared.arena_.end, true};
        pool.arena_ = make_pool(again, whole_blocks(bytes));
        return true;
    }

    Arena arena_{};
};

}  // namespace tiling_trace

namespace AscendC {

struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

template <TPosition from, TPosition to, int32_t depth, auto config = 0>
class TQueBind : public tt::Buffers {
public:
    static constexpr auto memory = tt::memory_at(to == TPosition::GM ? from : to);

    template <class T>
    LocalTensor<T> AllocTensor() {
        return tensor<T>(allocate());
    }
    template <class T>
    void AllocTensor(LocalTensor<T>& into) {
        into = AllocTensor<T>();
    }
    template <class T>
    void FreeTensor(const LocalTensor<T>& freed) {
        tt::release(freed.place_.buffer);
    }

    template <class T>
    bool EnQue(const LocalTensor<T>& added) {
        queue_[(head_ + queued_++) % most] = added.place_.buffer;
        return true;
    }
    template <TPosition, TPosition, class T>
    bool EnQue(const LocalTensor<T>& added) {
        return EnQue(added);
    }
    template <class T = uint8_t>
    LocalTensor<T> DeQue() {
        if (queued_ == 0) {
            tt::suspect("kernel", "takes a tensor from an empty queue");
            return tensor<T>(queue_[(head_ + most - 1) % most]);
        }
        --queued_;
        return tensor<T>(queue_[std::exchange(head_, (head_ + 1) % most)]);
    }
    template <TPosition, TPosition, class T>
    LocalTensor<T> DeQue() {
        return DeQue<T>();
    }
    template <class T>
    void DeQue(LocalTensor<T>& into) {
        into = DeQue<T>();
    }

    bool HasTensorInQue() const { return queued_ > 0; }
    bool VacantInQue() const { return queued_ < depth; }
    int32_t GetTensorCountInQue() const { return queued_; }
    bool HasIdleBuffer() const {
        for (int copy = 0; copy < copies_; ++copy) {
            if (tt::is_free(buffers_[copy])) return true;
        }
        return false;
    }
    void FreeAllEvent() {}
};

template <TPosition position, int32_t depth, auto config = 0>
class TQue
    : public TQueBind<position == TPosition::VECIN ? TPosition::GM : position,
                      position == TPosition::VECOUT ? TPosition::GM : position, depth, config> {};

template <TPosition position = TPosition::LCM>
class TBuf : public tt::Buffers {
public:
    static constexpr auto memory = tt::memory_at(position);

    template <class T>
    LocalTensor<T> Get() const {
        return tensor<T>(buffers_[0]);
    }
    template <class T>
    LocalTensor<T> Get(uint32_t elements) const {
        return GetWithOffset<T>(elements, 0);
    }
    template <class T>
    LocalTensor<T> GetWithOffset(uint32_t elements, uint32_t bytes) const {
        return {{buffers_[0], bytes}, tt::bytes_of<T>(elements)};
    }

    // A buffer can be used as a queue of one that never waits.
    template <class T>
    LocalTensor<T> AllocTensor() const {
        return Get<T>();
    }
    template <class T>
    LocalTensor<T> DeQue() const {
        return Get<T>();
    }
    template <class T>
    void EnQue(const LocalTensor<T>&) const {}
    template <class T>
    void FreeTensor(const LocalTensor<T>&) const {}
};

template <TPosition, uint32_t = 4>
class TBufPool : public tt::Allocator {
public:
    void Reset() { arena_.next = arena_.start; }
};

class TPipe : public tt::Allocator {
public:
    TPipe() { Init(); }
    void Init() {
        tt::current_pipe() = this;
        Reset();
    }
    void Reset() { arena_ = tt::empty_ub(); }
    void Destroy() { Reset(); }
    void DestroyWithoutPipeAll() { Reset(); }

    template <HardEvent>
    TEventID AllocEventID() {
        return 0;
    }
    template <HardEvent>
    void ReleaseEventID(TEventID) {}
    template <HardEvent>
    TEventID FetchEventID() {
        return 0;
    }
    TEventID FetchEventID(HardEvent) { return 0; }
};

template <Hardware hardware = Hardware::UB>
class LocalMemAllocator : tt::Allocator {
public:
    LocalMemAllocator() {
        if (hardware == Hardware::UB) arena_ = tt::empty_ub();
    }
    uint32_t GetCurAddr() const { return static_cast<uint32_t>(arena_.next); }

    template <class T>
    LocalTensor<T> Alloc(uint32_t elements) {
        TBuf<hardware == Hardware::UB ? TPosition::VECCALC : TPosition::A1> buffer;
        InitBuffer(buffer, tt::bytes_of<T>(elements));
        return buffer.template Get<T>(elements);
    }
    template <class T, uint32_t elements>
    LocalTensor<T> Alloc() {
        return Alloc<T>(elements);
    }
    template <TPosition, class T>
    LocalTensor<T> Alloc(uint32_t elements) {
        return Alloc<T>(elements);
    }
    template <TPosition, class T, uint32_t elements>
    LocalTensor<T> Alloc() {
        return Alloc<T>(elements);
    }
};

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() {
    return static_cast<AscendC::TPipe*>(tiling_trace::current_pipe());
}

namespace AscendC {

using ::GetTPipePtr;

/// Lends what is left of UB.
template <class T, TPosition position>
bool PopStackBuffer(LocalTensor<T>& rest) {
    const tt::Arena ub = GetTPipePtr()->arena_;
    const int64_t bytes = ub.end > ub.next ? ub.end - ub.next : 0;
    rest = {tt::fixed_place(tt::memory_at(position), ub.next), bytes};
    return true;
}

}  // namespace AscendC
