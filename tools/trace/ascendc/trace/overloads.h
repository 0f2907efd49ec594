// How one definition stands for all the templates of an API function.
//
// Most functions take template arguments that change no address, such as types, roundings and
// algorithms. A template cannot ignore arguments of any kind, so it is declared for each order of
// types and values that the API has. Its parameters are then plain classes, which also lets a
// kernel's own function of the same name win.
#pragma once

#include "language.h"
#include "machine.h"

/// For arguments that are types and then values, as in `Add<half, false>`.
#define TILING_TRACE_TYPES_FIRST(...)                  \
    template <class...>                                \
    __VA_ARGS__ template <class, auto, auto...>        \
    __VA_ARGS__ template <class, class, auto, auto...> \
    __VA_ARGS__

#define TILING_TRACE_ANY_ORDER(...)                            \
    TILING_TRACE_TYPES_FIRST(__VA_ARGS__)                      \
    template <class, class, class, auto, auto...>              \
    __VA_ARGS__ template <class, auto, class, class...>        \
    __VA_ARGS__ template <class, class, auto, class, class...> \
    __VA_ARGS__ template <auto, class...>                      \
    __VA_ARGS__ template <auto, auto, auto...>                 \
    __VA_ARGS__ template <auto, class, auto, auto...>          \
    __VA_ARGS__ template <auto, class, class, auto, auto...>   \
    __VA_ARGS__

/// Lets a kernel pass the function as a template argument, under any signature that it can be
/// called with. A call cannot choose these, since it leaves `Void` unknown.
#define TILING_TRACE_ADDRESSABLE(name)                               \
    template <class..., class Void, class... Parameters>             \
    Void name(Parameters... arguments) {                             \
        name(arguments...);                                          \
    }                                                                \
    template <class, auto, auto..., class Void, class... Parameters> \
    Void name(Parameters... arguments) {                             \
        name(arguments...);                                          \
    }

/// A function that changes nothing that a trace shows.
#define TILING_TRACE_IGNORED(name) TILING_TRACE_ANY_ORDER(inline void name(const auto&...){})

/// A function that may touch global memory in a way that is not modelled.
#define TILING_TRACE_UNSUPPORTED(name) \
    TILING_TRACE_ANY_ORDER(inline void name(const auto&...) { ::tiling_trace::unsupported(#name); })

namespace tiling_trace {

[[noreturn]] inline void unsupported(const char* what) {
    stop("unsupported", "%s may touch global memory, and is not modelled", what);
}

/// An integer parameter of the API's own width, which reports a value that does not fit.
template <class T, bool always_matters>
struct Narrowed {
    T value;

    template <class Given>
    requires std::is_arithmetic_v<Given> || std::is_enum_v<Given>
    constexpr Narrowed(Given given) : value(static_cast<T>(given)) {
        if constexpr (std::is_integral_v<Given>) {
            if (static_cast<__int128>(given) != value && !std::is_constant_evaluated()) {
                (always_matters ? fault : suspect)(
                    "wrap", "passes %lld for a parameter of %d bits, which makes it %lld",
                    static_cast<long long>(given), static_cast<int>(8 * sizeof(T)),
                    static_cast<long long>(value));
            }
        }
    }
    constexpr operator T() const { return value; }
};

template <class T>
using Count = Narrowed<T, true>;
/// Kernels work out strides that a single burst or repeat never uses.
template <class T>
using Stride = Narrowed<T, false>;

/// An argument whose value changes no address.
struct Anything {
    constexpr Anything() = default;
    constexpr Anything(const auto&) {}
};

constexpr int64_t whole_blocks(int64_t bytes) {
    return (bytes + block_bytes - 1) / block_bytes * block_bytes;
}

}  // namespace tiling_trace

namespace AscendC {
namespace tt = ::tiling_trace;
}
