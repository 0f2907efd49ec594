#include "numbers.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace {

template <typename T>
T read(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <typename T>
void write(void* to, T value) {
    std::memcpy(to, &value, sizeof value);
}

/// The value of a sign-less code in a format with subnormals, like IEEE 754's.
float ieee_value(int code, int mantissa_bits, int bias) {
    const int exponent = code >> mantissa_bits, one = 1 << mantissa_bits;
    const int mantissa = code % one + (exponent > 0 ? one : 0);
    return std::ldexp(float(mantissa), std::max(exponent, 1) - bias - mantissa_bits);
}

/// The value of a sign-less hifloat8 code, whose prefix says how wide its exponent is.
float hifloat8_value(int code) {
    if (code < 8) return code == 0 ? 0 : std::ldexp(1.0f, code - 23);
    const int width = code >= 96 ? 4 : code >= 64 ? 3 : code >= 32 ? 2 : code >= 16 ? 1 : 0;
    const int one = width == 4 ? 2 : width == 3 ? 4 : 8;
    int exponent = 0;
    if (width > 0) {
        // A sign, then a magnitude whose leading one is implied.
        const int lead = 1 << (width - 1), field = code / one % (2 * lead);
        exponent = field < lead ? lead + field : -field;
    }
    return std::ldexp(1 + float(code % one) / float(one), exponent);
}

/// A small float format, as the sorted list of its finite magnitudes.
class Format {
public:
    enum Ties { ToEven, Away };

    template <typename Decode>
    Format(int sign_bit, float largest, Ties ties, Decode decode) : sign_bit(sign_bit), ties(ties) {
        for (int code = 0; code < sign_bit; ++code) {
            if (decode(code) <= largest) entries.push_back({decode(code), code});
        }
        std::sort(entries.begin(), entries.end(),
                  [](Entry a, Entry b) { return a.value < b.value; });
    }

    int nearest(float value) const {
        const float magnitude = std::fabs(value);
        if (!(magnitude > 0)) return 0;
        const auto above = std::partition_point(entries.begin() + 1, entries.end() - 1,
                                                [&](Entry e) { return e.value < magnitude; });
        const auto below = above - 1;
        const float middle = (below->value + above->value) / 2;
        const bool tie_goes_up = ties == Away || above->code % 2 == 0;
        const bool up = magnitude > middle || (magnitude == middle && tie_goes_up);
        const int code = up ? above->code : below->code;
        // Hifloat8 has no negative zero.
        return value < 0 && code != 0 ? code | sign_bit : code;
    }

private:
    struct Entry {
        float value;
        int code;
    };
    std::vector<Entry> entries;
    int sign_bit;
    Ties ties;
};

const Format FLOAT16(0x8000, 65504, Format::ToEven, [](int c) { return ieee_value(c, 10, 15); });
const Format E5M2(0x80, 57344, Format::ToEven, [](int c) { return ieee_value(c, 2, 15); });
const Format E4M3(0x80, 448, Format::ToEven, [](int c) { return ieee_value(c, 3, 7); });
const Format HIFLOAT8(0x80, 32768, Format::Away, hifloat8_value);

float nearest_integer(float value, float low, float high) {
    return std::isnan(value) ? 0 : std::clamp(std::nearbyint(value), low, high);
}

}  // namespace

float load(DType dtype, const uint8_t* from) {
    switch (dtype) {
        case DType::F32: return read<float>(from);
        case DType::F16: {
            const uint16_t bits = read<uint16_t>(from);
            return ieee_value(bits & 0x7fff, 10, 15) * (bits & 0x8000 ? -1.0f : 1.0f);
        }
        case DType::Bf16: {
            const uint32_t bits = uint32_t{read<uint16_t>(from)} << 16;
            return read<float>(&bits);
        }
        default: std::abort();
    }
}

void store(DType dtype, uint8_t* to, float value) {
    switch (dtype) {
        case DType::F32: return write(to, value);
        case DType::F16: return write(to, uint16_t(FLOAT16.nearest(value)));
        case DType::Bf16: {
            const uint64_t bits = read<uint32_t>(&value);
            return write(to, uint16_t((bits + 0x7fff + (bits >> 16 & 1)) >> 16));
        }
        case DType::I32:
            return write(to, int32_t(nearest_integer(value, -0x1p31f, 0x1.fffffep30f)));
        case DType::I8: return write(to, int8_t(nearest_integer(value, -128, 127)));
        case DType::U8: return write(to, uint8_t(nearest_integer(value, 0, 255)));
        case DType::Bool: return write(to, value != 0);
        case DType::F8E5M2: return write(to, uint8_t(E5M2.nearest(value)));
        case DType::F8E4M3: return write(to, uint8_t(E4M3.nearest(value)));
        case DType::HiF8: return write(to, uint8_t(HIFLOAT8.nearest(value)));
    }
}
