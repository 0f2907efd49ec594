// What the tracer's call of a kernel's entry needs.
#pragma once

#include "language.h"
#include "machine.h"

namespace tiling_trace {

/// Becomes a pointer of any type. A kernel that is launched directly takes its struct by value.
struct Parameter {
    uint8_t* address;

    template <class T>
    operator T() const {
        if constexpr (std::is_pointer_v<T>) {
            return reinterpret_cast<T>(address);
        } else {
            return *static_cast<T*>(tiling_data(address, 0, sizeof(T)));
        }
    }
};

}  // namespace tiling_trace
