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

void expect_near(const Tensor& tensor, int64_t index, float expected, float tolerance) {
    if (!(std::fabs(tensor.get(index) - expected) <= tolerance)) differs(tensor, index);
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
    machine.run(1, [&](const Launch& launch) { ones_like({y.data(), y.dtype}, launch); });
    machine.expect_covered(y);
    if (machine.dry) return;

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
    machine.run(1, [&](const Launch& launch) {
        kernel({x.data(), address(scale), address(offset), y.data(), out_scale.data()}, launch);
    });

    const bool dynamic = call.text("quant_mode") == "dynamic",
               tanh_form = call.text("approximate") == "tanh";
    machine.expect_covered(y);
    if (dynamic) machine.expect_covered(out_scale);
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

void check_dynamic_block_quant(const Case& call, Machine& machine) {
    const Tensor& x = required(machine.input("x", 2));
    const Tensor &y = machine.output("y"), &scale = machine.output("scale");
    machine.run(1, [&](const Launch& launch) {
        dynamic_block_quant({x.data(), y.data(), scale.data()}, launch);
    });
    machine.expect_covered(y);
    machine.expect_covered(scale);

    const int64_t height = x.shape.at(x.shape.size() - 2), width = x.shape.back();
    const int64_t block_height = call.integer("row_block_size"),
                  block_width = call.integer("col_block_size");
    const auto block_of = [&](int64_t i) {
        const int64_t matrix = i / width / height, row = i / width % height, column = i % width;
        const int64_t block_row = matrix * ceil_div(height, block_height) + row / block_height;
        return block_row * ceil_div(width, block_width) + column / block_width;
    };
    std::vector<float> scales(scale.count);
    for (int64_t i = 0; i < x.count; ++i) {
        float& largest = scales.at(block_of(i));
        largest = std::max(largest, std::fabs(x.get(i)));
    }
    const float dst_type_max = call.real("dst_type_max"), min_scale = call.real("min_scale");
    for (int64_t b = 0; b < scale.count; ++b) {
        scales[b] = block_scale(scales[b], y.dtype, dst_type_max, min_scale);
        expect_equal(scale, b, scales[b]);
    }
    for (int64_t i = 0; i < x.count; ++i) expect_equal(y, i, x.get(i) / scales[block_of(i)]);
}

void check_hc_pre(const Case& call, Machine& machine) {
    const Tensor& x = required(machine.input("x", 1));
    const int64_t d = x.shape.back(), h = x.shape.at(x.shape.size() - 2), k = h * d;
    // Weights this small keep the sigmoids off their flat ends, where a wrong sum would not show.
    const Tensor& hc_fn = required(machine.input("hc_fn", 1 / std::sqrt(float(k))));
    const Tensor &s = required(machine.input("hc_scale", 1)),
                 &b = required(machine.input("hc_base", 1));
    const Tensor &y = machine.output("y"), &post = machine.output("post"),
                 &comb = machine.output("comb_frag");
    const HcPreTensors tensors{x.data(), hc_fn.data(), s.data(),   b.data(),
                               y.data(), post.data(),  comb.data()};
    machine.run(2, [&](const Launch& launch) { hc_pre_before_barrier(tensors, launch); });
    machine.run(2, [&](const Launch& launch) { hc_pre_after_barrier(tensors, launch); });
    for (const Tensor* output : {&y, &post, &comb}) machine.expect_covered(*output);

    // The kernel adds in another order, and so may round `y` to the neighbouring bfloat16.
    constexpr float SUM_ERROR = 1e-4f, BFLOAT16_ERROR = 0x1p-8f;
    const float eps = call.real("hc_eps"), norm_eps = call.real("norm_eps");
    const int64_t iterations = call.integer("hc_sinkhorn_iters");
    const float* const weights = reinterpret_cast<const float*>(hc_fn.data());
    std::vector<float> v(k), z(2 * h + h * h);
    for (int64_t token = 0; token < x.count / k; ++token) {
        for (int64_t i = 0; i < k; ++i) v[i] = x.get(token * k + i);
        const float rms = std::sqrt(dot(v.data(), v.data(), k) / float(k) + norm_eps);
        for (int64_t m = 0; m < int64_t(z.size()); ++m) {
            z[m] = s.get(std::min<int64_t>(m / h, 2)) * dot(v.data(), weights + m * k, k) / rms +
                   b.get(m);
        }
        for (int64_t i = 0; i < h; ++i) {
            z[i] = sigmoid(z[i]) + eps;
            expect_near(post, token * h + i, 2 * sigmoid(z[h + i]), SUM_ERROR);
        }
        sinkhorn(&z[2 * h], h, iterations, eps);
        for (int64_t i = 0; i < h * h; ++i)
            expect_near(comb, token * h * h + i, z[2 * h + i], SUM_ERROR);
        for (int64_t j = 0; j < d; ++j) {
            float sum = 0;
            for (int64_t i = 0; i < h; ++i) sum += z[i] * v[i * d + j];
            expect_near(y, token * d + j, sum, SUM_ERROR + std::fabs(sum) * BFLOAT16_ERROR);
        }
    }
}
