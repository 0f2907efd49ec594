// The hooks that `-fsanitize` makes a kernel call when its integers misbehave.

#include <string>

#include "events.h"

namespace tiling_trace {
namespace {

/// These have the layout that both compilers emit.
struct Type {
    uint16_t kind, info;

    bool is_signed() const { return info & 1; }
    int bits() const { return 1 << (info >> 1); }
    std::string show(uintptr_t value) const {
        if (bits() > 64) return "a number";
        const int spare = 64 - bits();
        return is_signed() ? std::to_string(static_cast<int64_t>(value << spare) >> spare)
                           : std::to_string(value << spare >> spare);
    }
};
struct Check {
    const char* file;
    uint32_t line, column;
    const Type *type, *result;
};

/// The stand-in's own conversions are reported where it knows what they mean.
bool is_first_in_kernel(Check& check) {
    constexpr uint32_t seen = ~uint32_t{0};
    return std::exchange(check.column, seen) != seen &&
           !std::string_view(check.file).ends_with("trace/overloads.h");
}

void wrapped(Check& check, uintptr_t left, const char* operation, uintptr_t right) {
    if (!is_first_in_kernel(check)) return;
    const Type& type = *check.type;
    // Unsigned integers wrap by design, as in a count less one that is never used.
    report(type.is_signed() ? Weight::fault : Weight::suspect, "wrap", here(), {},
           "%s %s %s does not fit %sint%d_t", type.show(left).c_str(), operation,
           type.show(right).c_str(), type.is_signed() ? "" : "u", type.bits());
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void __ubsan_handle_add_overflow(void* check, void* left, void* right) {
    wrapped(*static_cast<Check*>(check), uintptr_t(left), "+", uintptr_t(right));
}
void __ubsan_handle_sub_overflow(void* check, void* left, void* right) {
    wrapped(*static_cast<Check*>(check), uintptr_t(left), "-", uintptr_t(right));
}
void __ubsan_handle_mul_overflow(void* check, void* left, void* right) {
    wrapped(*static_cast<Check*>(check), uintptr_t(left), "*", uintptr_t(right));
}
void __ubsan_handle_negate_overflow(void* check, void* value) {
    if (static_cast<Check*>(check)->type->is_signed())
        wrapped(*static_cast<Check*>(check), 0, "-", uintptr_t(value));
}
void __ubsan_handle_divrem_overflow(void*, void*, void* right) {
    stop("crash", right ? "divides the least integer by -1" : "divides by zero");
}
void __ubsan_handle_implicit_conversion(void* given, void* from, void* to) {
    Check& check = *static_cast<Check*>(given);
    if (!is_first_in_kernel(check)) return;
    suspect("wrap", "%s becomes %s in %d bits", check.type->show(uintptr_t(from)).c_str(),
            check.result->show(uintptr_t(to)).c_str(), check.result->bits());
}
}
#pragma GCC visibility pop

}  // namespace tiling_trace
