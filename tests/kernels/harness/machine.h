// The machine behind device.h: global memory and the cores.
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
    std::string name;
    DType dtype;
    std::vector<int64_t> shape;
    int64_t count;
    std::unique_ptr<uint8_t[]> memory;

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

    /// Runs the kernel on each core in turn.
    void run(const std::function<void(const Launch&)>& kernel);

    const int64_t ub_size, lib_workspace;

private:
    const Case& launch;
    std::list<Tensor> tensors;
    uint64_t random_state = 0x9e3779b97f4a7c15;

    Tensor& allocate(const std::string& name);
    float uniform();
};
