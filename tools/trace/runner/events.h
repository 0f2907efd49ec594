// What the runner tells the tracer: one JSON object a line.
#pragma once

#include <cstdio>

#include "site.h"

namespace tiling_trace {

inline FILE* events;

enum class Weight { fault, suspect, warning };

/// Whether this is the first time that `format` is reported from `site`. It ends the run if a
/// kernel goes on making faults.
bool is_new(Weight weight, const void* format, const Site& site);
/// Starts an event with the core and the site. The caller adds its fields and closes it.
void begin_event(const char* name, const Site& site);
/// `other` is a second place, for which the message has `{}`.
void report(Weight weight, const char* kind, const Site& site, const Site& other,
            const char* format, ...);
/// The kernel has taken a number that only a device can know.
void note_guess(const Site& site, bool is_integer);
[[noreturn]] void end_run(bool complete);

}  // namespace tiling_trace
