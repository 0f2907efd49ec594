// One line of the harness's input: words of the form `name=value`.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "../numbers.h"

struct TensorType {
    DType dtype;
    std::vector<int64_t> shape;
};

/// Each getter throws `std::invalid_argument` when its word is missing or malformed.
class Case {
public:
    explicit Case(const std::string& line);

    bool has(const std::string& name) const { return words.count(name) != 0; }
    const std::string& text(const std::string& name) const;
    int64_t integer(const std::string& name) const { return std::stoll(text(name)); }
    std::vector<uint8_t> hex(const std::string& name) const;
    /// Reads `float16:3x100`.
    TensorType tensor(const std::string& name) const;

private:
    std::map<std::string, std::string> words;
};
