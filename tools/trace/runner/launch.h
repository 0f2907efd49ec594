// The launch that is traced, as the tracer writes it to standard input.
#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <vector>

namespace tiling_trace {

struct TensorSpec {
    int64_t bytes, element_bytes;
    std::vector<uint64_t> dims;
    /// Its contents, if they are known.
    std::string value;
};

/// One parameter of the entry: no tensor, one, or a list.
struct Argument {
    bool is_list;
    std::vector<size_t> tensors;
};

struct Launch {
    uint64_t key;
    int64_t blocks;
    /// The cores of each kind in a block.
    int64_t cube_cores, vector_cores;
    /// Whether the SoC can run all blocks at once.
    bool all_at_once;
    /// What a tiling is told of UB, and where it really ends.
    int64_t ub_bytes, ub_end;
    int64_t system_workspace, workspace;
    /// What a number that is not known is taken to be: 0 or 1.
    int guess;
    int64_t cpu_seconds;
    std::string data;
    std::vector<TensorSpec> tensors;
    std::vector<Argument> arguments;
};

inline Launch launch;

/// Numbers are decimal words. Bytes are their count, one space, and then themselves.
inline bool read_launch(std::istream& in) {
    const auto count = [&] {
        size_t items = 0;
        in >> items;
        return items;
    };
    const auto bytes = [&] {
        std::string text(count(), '\0');
        in.ignore().read(text.data(), static_cast<std::streamsize>(text.size()));
        return text;
    };
    in >> launch.key >> launch.blocks >> launch.cube_cores >> launch.vector_cores >>
        launch.all_at_once >> launch.ub_bytes >> launch.ub_end >> launch.system_workspace >>
        launch.workspace >> launch.guess >> launch.cpu_seconds;
    launch.data = bytes();
    launch.tensors.resize(count());
    for (TensorSpec& tensor : launch.tensors) {
        in >> tensor.bytes >> tensor.element_bytes;
        tensor.dims.resize(count());
        for (uint64_t& dim : tensor.dims) in >> dim;
        tensor.value = bytes();
    }
    launch.arguments.resize(count());
    for (Argument& argument : launch.arguments) {
        in >> argument.is_list;
        argument.tensors.resize(count());
        for (size_t& tensor : argument.tensors) in >> tensor;
    }
    return !in.fail();
}

}  // namespace tiling_trace
