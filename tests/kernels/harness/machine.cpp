#include "machine.h"

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace {

Machine* machine = nullptr;

/// The arena is longer than UB by a poisoned gap after each buffer.
constexpr int64_t GAP = 64, MAX_BUFFERS = 64;

/// Memory that is mapped when first touched, since a workspace is large and mostly unused.
std::shared_ptr<uint8_t> reserve_addresses(size_t bytes, int protection) {
    void* start =
        mmap(nullptr, bytes + 1, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    return {static_cast<uint8_t*>(start), [bytes](uint8_t* start) { munmap(start, bytes + 1); }};
}

void sort(std::vector<Span>& runs) {
    std::sort(runs.begin(), runs.end(), [](Span a, Span b) { return a.start < b.start; });
}

/// Adds `run`, joining it to the last one if it starts where that ends.
void append(std::vector<Span>& runs, Span run) {
    if (!runs.empty() && runs.back().end() == run.start) {
        runs.back().length += run.length;
    } else {
        runs.push_back(run);
    }
}

}  // namespace

Machine::Machine(const Case& launch)
    : dry(launch.has("dry")),
      ub_size(launch.integer("ub_size")),
      lib_workspace(launch.integer("lib_workspace")),
      launch(launch) {
    workspace =
        allocate("workspace", Tensor::Workspace, {DType::U8, {launch.integer("workspace")}}).data();
    machine = this;
}

Machine::~Machine() { machine = nullptr; }

Tensor& Machine::allocate(const std::string& name, Tensor::Role role, TensorType type) {
    int64_t count = 1;
    for (const int64_t dim : type.shape) count *= dim;
    const size_t bytes = count * size_of(type.dtype);
    std::shared_ptr<uint8_t> memory;
    if (dry || role == Tensor::Workspace) {
        memory = reserve_addresses(bytes, dry ? PROT_NONE : PROT_READ | PROT_WRITE);
    } else {
        memory.reset(new uint8_t[bytes], std::default_delete<uint8_t[]>());
        std::memset(memory.get(), 0xa5, bytes);
    }
    return tensors.emplace_back(Tensor{name, role, type.dtype, type.shape, count, memory});
}

float Machine::uniform() {
    random_state = random_state * 6364136223846793005 + 1442695040888963407;
    return float((random_state >> 40) + 1) * 0x1p-24f;
}

const Tensor* Machine::input(const std::string& name, float spread) {
    if (!launch.has(name)) return nullptr;
    const Tensor& tensor = allocate(name, Tensor::Input, launch.tensor(name));
    for (int64_t i = 0; i < tensor.count; ++i) {
        // Rare outliers give even large blocks different maxima.
        const float tail = std::sqrt(std::sqrt(uniform()));
        store(tensor.dtype, tensor.data() + i * size_of(tensor.dtype),
              spread * (2 * uniform() - 1) / tail);
    }
    return &tensor;
}

const Tensor& Machine::output(const std::string& name) {
    return allocate(name, Tensor::Output, launch.tensor(name));
}

void Machine::run(int cores_per_block, const std::function<void(const Launch&)>& kernel) {
    const std::vector<uint8_t> tiling = launch.hex("data");
    for (core = 0; core < cores_per_block * launch.integer("block_dim"); ++core) {
        kernel({workspace, tiling.data(), uint64_t(launch.integer("key")), core});
        for (const auto& [name, runs] : core_writes) {
            all_writes[name].insert(all_writes[name].end(), runs.begin(), runs.end());
        }
        print("read", core_reads);
        print("write", core_writes);
    }
    ++stage;
}

void Machine::print(const char* verb, Runs& touched) const {
    for (auto& [name, runs] : touched) {
        std::printf("%s %d %" PRId64 " %s", verb, stage, core, name.c_str());
        sort(runs);
        for (auto run = runs.begin(); run != runs.end();) {
            const int64_t start = run->start;
            int64_t end = start;
            for (; run != runs.end() && run->start <= end; ++run) end = std::max(end, run->end());
            std::printf(" %" PRId64 "..%" PRId64, start, end);
        }
        std::printf("\n");
    }
    touched.clear();
}

void Machine::record_buffers(int64_t capacity, const std::vector<int64_t>& sizes) {
    std::printf("ub %d %" PRId64 " %" PRId64, stage, core, capacity);
    for (const int64_t size : sizes) std::printf(" %" PRId64, size);
    std::printf("\n");
}

void Machine::touch(Global start, Rows shape, bool writing) {
    const std::string who = "core " + std::to_string(core) + (writing ? " writes " : " reads ");
    for (const Tensor& tensor : tensors) {
        // Runs are counted in the tensor's elements, which for the workspace are bytes.
        const int64_t unit = size_of(tensor.dtype), size = size_of(start.dtype);
        const uintptr_t offset = uintptr_t(start.address) - uintptr_t(tensor.data());
        if (offset >= uintptr_t(tensor.count * unit)) continue;
        if (writing && tensor.role == Tensor::Input) throw Fault(who + "the input " + tensor.name);
        if (tensor.role != Tensor::Workspace && start.dtype != tensor.dtype) {
            throw Fault(who + tensor.name + " with the wrong dtype");
        }
        std::vector<Span>& runs = (writing ? core_writes : core_reads)[tensor.name];
        for (int64_t row = 0; row < shape.rows; ++row) {
            const Span run{(int64_t(offset) + row * shape.global_pitch * size) / unit,
                           shape.length * size / unit};
            if (run.start < 0 || run.end() > tensor.count)
                throw Fault(who + "past the end of " + tensor.name);
            append(runs, run);
        }
        return;
    }
    throw Fault(who + "outside every tensor");
}

void Machine::expect_covered(const Tensor& tensor) {
    std::vector<Span> runs = all_writes[tensor.name];
    sort(runs);
    runs.push_back({tensor.count, 0});
    int64_t next = 0;
    for (const Span run : runs) {
        if (run.start != next) {
            throw Fault(tensor.name + "[" + std::to_string(std::min(run.start, next)) + "] is " +
                        (run.start < next ? "written twice" : "never written"));
        }
        next = run.end();
    }
}

void require(bool condition, const char* otherwise) {
    if (!condition) throw Fault(otherwise);
}

Global user_workspace(uint8_t* workspace) {
    return {workspace + machine->lib_workspace, DType::F32};
}

static void copy(Global global, Local local, Rows shape, bool writing) {
    require(shape.rows >= 0 && shape.length >= 0, "a copy has a negative size");
    if (shape.rows == 0 || shape.length == 0) return;
    machine->touch(global, shape, writing);
    if (machine->dry) return;
    for (int64_t row = 0; row < shape.rows; ++row) {
        uint8_t* const far = (global + row * shape.global_pitch).address;
        uint8_t* const near = (local + row * shape.local_pitch).address;
        std::memcpy(writing ? far : near, writing ? near : far,
                    shape.length * size_of(global.dtype));
    }
}

void copy_in(Local to, Global from, Rows shape) { copy(from, to, shape, false); }
void copy_out(Global to, Local from, Rows shape) { copy(to, from, shape, true); }

Ub::Ub() : Ub(machine->ub_size) {}

Ub::Ub(int64_t capacity) : capacity(capacity) {
    require(capacity >= 0 && capacity <= machine->ub_size, "a pool does not fit UB");
    arena = new uint8_t[capacity + MAX_BUFFERS * GAP];
    ASAN_POISON_MEMORY_REGION(arena, capacity + MAX_BUFFERS * GAP);
}

Ub::~Ub() {
    machine->record_buffers(capacity, sizes);
    delete[] arena;
}

Queue Ub::queue(int depth, int64_t bytes) {
    require(bytes >= 0, "a buffer has a negative size");
    Queue queue;
    for (int i = 0; i < depth; ++i) {
        require(sizes.size() < MAX_BUFFERS, "there are too many buffers");
        uint8_t* const start = arena + used + sizes.size() * GAP;
        sizes.push_back(align_up(bytes, 32));
        used += sizes.back();
        require(used <= capacity, "the buffers do not fit UB");
        ASAN_UNPOISON_MEMORY_REGION(start, bytes);
        std::memset(start, 0xff, bytes);
        queue.buffers.push_back(start);
    }
    return queue;
}
