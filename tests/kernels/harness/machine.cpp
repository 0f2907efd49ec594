#include "machine.h"

#include <sanitizer/asan_interface.h>

#include <cmath>

namespace {

Machine* machine = nullptr;

/// The arena is longer than UB by a poisoned gap after each buffer.
constexpr int64_t GAP = 64, MAX_BUFFERS = 64;

}  // namespace

Machine::Machine(const Case& launch)
    : ub_size(launch.integer("ub_size")),
      lib_workspace(launch.integer("lib_workspace")),
      launch(launch) {
    machine = this;
}

Machine::~Machine() { machine = nullptr; }

Tensor& Machine::allocate(const std::string& name) {
    const TensorType type = launch.tensor(name);
    int64_t count = 1;
    for (const int64_t dim : type.shape) count *= dim;
    const size_t bytes = count * size_of(type.dtype);
    auto memory = std::make_unique<uint8_t[]>(bytes);
    // An element that no core writes then differs from the reference.
    std::memset(memory.get(), 0xa5, bytes);
    return tensors.emplace_back(Tensor{name, type.dtype, type.shape, count, std::move(memory)});
}

float Machine::uniform() {
    random_state = random_state * 6364136223846793005 + 1442695040888963407;
    return float((random_state >> 40) + 1) * 0x1p-24f;
}

const Tensor* Machine::input(const std::string& name, float spread) {
    if (!launch.has(name)) return nullptr;
    const Tensor& tensor = allocate(name);
    for (int64_t i = 0; i < tensor.count; ++i) {
        // Rare outliers give even long rows different maxima.
        const float tail = std::sqrt(std::sqrt(uniform()));
        store(tensor.dtype, tensor.data() + i * size_of(tensor.dtype),
              spread * (2 * uniform() - 1) / tail);
    }
    return &tensor;
}

const Tensor& Machine::output(const std::string& name) { return allocate(name); }

void Machine::run(const std::function<void(const Launch&)>& kernel) {
    const std::vector<uint8_t> tiling = launch.hex("data");
    // It is large and mostly unused, so it is not cleared.
    const std::unique_ptr<uint8_t[]> workspace(new uint8_t[launch.integer("workspace")]);
    for (int64_t core = 0; core < launch.integer("block_dim"); ++core) {
        kernel({workspace.get(), tiling.data(), uint64_t(launch.integer("key")), core});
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
    for (int64_t row = 0; row < shape.rows; ++row) {
        uint8_t* const far = (global + row * shape.global_pitch).address;
        uint8_t* const near = (local + row * shape.local_pitch).address;
        std::memcpy(writing ? far : near, writing ? near : far,
                    shape.length * size_of(global.dtype));
    }
}

void copy_in(Local to, Global from, Rows shape) { copy(from, to, shape, false); }
void copy_out(Global to, Local from, Rows shape) { copy(to, from, shape, true); }

Ub::Ub() : arena(new uint8_t[machine->ub_size + MAX_BUFFERS * GAP]) {
    ASAN_POISON_MEMORY_REGION(arena, machine->ub_size + MAX_BUFFERS * GAP);
}

Ub::~Ub() { delete[] arena; }

Queue Ub::queue(int depth, int64_t bytes) {
    require(bytes >= 0, "a buffer has a negative size");
    Queue queue;
    for (int i = 0; i < depth; ++i) {
        require(count < MAX_BUFFERS, "there are too many buffers");
        uint8_t* const start = arena + used + count++ * GAP;
        used += align_up(bytes, 32);
        require(used <= machine->ub_size, "the buffers do not fit UB");
        ASAN_UNPOISON_MEMORY_REGION(start, bytes);
        std::memset(start, 0xff, bytes);
        queue.buffers.push_back(start);
    }
    return queue;
}
