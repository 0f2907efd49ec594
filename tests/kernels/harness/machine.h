// The machine behind device.h: global memory, the cores, and a record of what each one touched.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <stdexcept>

#include "../kernels.h"
#include "case.h"

/// A kernel did something that it must not, or gave a wrong result.
struct Fault : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Tensor {
    enum Role { Input, Output, Workspace };

    std::string name;
    Role role;
    DType dtype;
    std::vector<int64_t> shape;
    int64_t count;
    std::shared_ptr<uint8_t> memory;

    uint8_t* data() const { return memory.get(); }
    float get(int64_t index) const { return load(dtype, data() + index * size_of(dtype)); }
};

class Machine {
public:
    /// Becomes the machine that device.h talks to, for as long as it lives.
    explicit Machine(const Case& launch);
    Machine(const Machine&) = delete;
    ~Machine();

    /// A tensor of the case, filled with seeded values of about `spread`, or null if it is absent.
    const Tensor* input(const std::string& name, float spread);
    const Tensor& output(const std::string& name);

    /// Runs one stage on `cores_per_block` cores for each block, and prints what they touched.
    void run(int cores_per_block, const std::function<void(const Launch&)>& kernel);

    /// Faults unless each element of `tensor` has been written exactly once.
    void expect_covered(const Tensor& tensor);

    /// Whether copies only get recorded, which lets a tensor be larger than memory.
    const bool dry;
    const int64_t ub_size, lib_workspace;

    /// Checks and records a copy to or from global memory.
    void touch(Global start, Rows shape, bool writing);
    void record_buffers(int64_t capacity, const std::vector<int64_t>& sizes);

private:
    const Case& launch;
    std::list<Tensor> tensors;
    uint8_t* workspace;
    uint64_t random_state = 0x9e3779b97f4a7c15;
    int stage = 0;
    int64_t core = 0;

    using Runs = std::map<std::string, std::vector<Span>>;
    Runs core_reads, core_writes, all_writes;

    Tensor& allocate(const std::string& name, Tensor::Role role, TensorType type);
    float uniform();
    void print(const char* verb, Runs& runs) const;
};
