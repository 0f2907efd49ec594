#include "case.h"

#include <sstream>
#include <stdexcept>

namespace {

DType dtype_named(const std::string& name) {
    constexpr std::pair<const char*, DType> NAMES[] = {
        {"float32", DType::F32},
        {"float16", DType::F16},
        {"bfloat16", DType::Bf16},
        {"int32", DType::I32},
        {"int8", DType::I8},
        {"uint8", DType::U8},
        {"bool", DType::Bool},
        {"hifloat8", DType::HiF8},
        {"float8_e5m2", DType::F8E5M2},
        {"float8_e4m3fn", DType::F8E4M3},
    };
    for (const auto& [known, dtype] : NAMES) {
        if (name == known) return dtype;
    }
    throw std::invalid_argument("unknown dtype " + name);
}

}  // namespace

Case::Case(const std::string& line) {
    std::istringstream in(line);
    for (std::string word; in >> word;) {
        const size_t equals = word.find('=');
        if (equals == std::string::npos) throw std::invalid_argument("no `=` in " + word);
        words[word.substr(0, equals)] = word.substr(equals + 1);
    }
}

const std::string& Case::text(const std::string& name) const {
    if (!has(name)) throw std::invalid_argument("no value for " + name);
    return words.at(name);
}

std::vector<uint8_t> Case::hex(const std::string& name) const {
    const std::string& digits = text(name);
    std::vector<uint8_t> bytes(digits.size() / 2);
    for (size_t i = 0; i < bytes.size(); ++i) {
        bytes[i] = uint8_t(std::stoi(digits.substr(2 * i, 2), nullptr, 16));
    }
    return bytes;
}

TensorType Case::tensor(const std::string& name) const {
    std::istringstream in(text(name));
    std::string part;
    std::getline(in, part, ':');
    TensorType type{dtype_named(part), {}};
    while (std::getline(in, part, 'x')) type.shape.push_back(std::stoll(part));
    return type;
}
