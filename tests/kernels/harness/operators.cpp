#include "operators.h"

#include "../formulas.h"

namespace {

[[noreturn]] void differs(const Tensor& tensor, int64_t index) {
    throw Fault(tensor.name + "[" + std::to_string(index) + "] differs from the reference");
}

void expect_bits(const Tensor& tensor, int64_t index, const void* expected) {
    const int64_t size = size_of(tensor.dtype);
    if (std::memcmp(tensor.data() + index * size, expected, size) != 0) differs(tensor, index);
}

void expect_equal(const Tensor& tensor, int64_t index, float expected) {
    uint8_t bits[4];
    store(tensor.dtype, bits, expected);
    expect_bits(tensor, index, bits);
}

uint8_t* address(const Tensor* tensor) { return tensor ? tensor->data() : nullptr; }

const Tensor& required(const Tensor* tensor) {
    if (!tensor) throw std::invalid_argument("a required input is missing");
    return *tensor;
}

/// The value for `column` of an optional tensor with one element, or one for each column.
float broadcast(const Tensor* tensor, int64_t column, float absent) {
    return tensor ? tensor->get(tensor->count == 1 ? 0 : column) : absent;
}

}  // namespace

void check_ones_like(const Case&, Machine& machine) {
    const Tensor& y = machine.output("y");
    machine.run([&](const Launch& launch) { ones_like({y.data(), y.dtype}, launch); });

    const uint32_t one = y.dtype == DType::F32    ? 0x3f800000
                         : y.dtype == DType::F16  ? 0x3c00
                         : y.dtype == DType::Bf16 ? 0x3f80
                                                  : 1;
    for (int64_t i = 0; i < y.count; ++i) expect_bits(y, i, &one);
}

void check_gelu_quant(const Case& call, Machine& machine) {
    const Tensor& x = required(machine.input("x", 2));
    const Tensor *scale = machine.input("input_scale", 40),
                 *offset = machine.input("input_offset", 10);
    const Tensor &y = machine.output("y"), &out_scale = machine.output("out_scale");
    const auto kernel = call.integer("regbase") ? gelu_quant_regbase : gelu_quant_classic;
    machine.run([&](const Launch& launch) {
        kernel({x.data(), address(scale), address(offset), y.data(), out_scale.data()}, launch);
    });

    const bool dynamic = call.text("quant_mode") == "dynamic",
               tanh_form = call.text("approximate") == "tanh";
    const int64_t width = x.shape.empty() ? 1 : x.shape.back();
    std::vector<float> v(width);
    for (int64_t row = 0; row < x.count / width; ++row) {
        float largest = 0;
        for (int64_t j = 0; j < width; ++j) {
            v[j] = gelu(x.get(row * width + j), tanh_form) * broadcast(scale, j, 1);
            largest = std::max(largest, std::fabs(v[j]));
        }
        const float row_scale = largest / quant_max(y.dtype);
        if (dynamic) expect_equal(out_scale, row, row_scale);
        for (int64_t j = 0; j < width; ++j) {
            expect_equal(y, row * width + j,
                         dynamic ? v[j] / row_scale : v[j] + broadcast(offset, j, 0));
        }
    }
}
