#include "events.h"

#include <unistd.h>

#include <cstdarg>
#include <cstring>
#include <set>

#include "core.h"
#include "launch.h"

namespace tiling_trace {

bool is_new(Weight weight, const void* format, const Site& site) {
    constexpr int64_t most_faults = 100'000;
    static std::set<std::pair<const void*, Site>> seen;
    static int64_t faults;
    if (weight == Weight::fault && ++faults > most_faults) end_run(false);
    return seen.emplace(format, site).second;
}

void begin_event(const char* name, const Site& site) {
    fprintf(events, R"({"event":"%s","at":{"core":%ld,"cube":%s,"site":%s})", name, core->index(),
            core->is_cube ? "true" : "false", json(site));
}

static void report_list(Weight weight, const char* kind, const Site& site, const Site& other,
                        const char* format, va_list arguments) {
    if (!is_new(weight, format, site)) return;
    static constexpr const char* weights[] = {"fault", "suspect", "warning"};
    begin_event("finding", site);
    fprintf(events, R"(,"weight":"%s","kind":"%s","other":%s,"message":")",
            weights[static_cast<int>(weight)], kind, json(other));
    vfprintf(events, format, arguments);
    fputs("\"}\n", events);
}

#define REPORT(...)                              \
    va_list arguments;                           \
    va_start(arguments, format);                 \
    report_list(__VA_ARGS__, format, arguments); \
    va_end(arguments)

void report(Weight weight, const char* kind, const Site& site, const Site& other,
            const char* format, ...) {
    REPORT(weight, kind, site, other);
}

void fault(const char* kind, const char* format, ...) { REPORT(Weight::fault, kind, here(), {}); }

void suspect(const char* kind, const char* format, ...) {
    REPORT(Weight::suspect, kind, here(), {});
}

void stop(const char* kind, const char* format, ...) {
    REPORT(Weight::fault, kind, here(), {});
    end_run(false);
}

#undef REPORT

static bool guessed[2];

void note_guess(const Site& site, bool is_integer) {
    if (std::exchange(guessed[is_integer], true)) return;
    begin_event("guess", site);
    fprintf(events, ",\"integer\":%s}\n", is_integer ? "true" : "false");
}

void guess(void* value, int bytes, bool is_integer) {
    if (!guessed[is_integer]) note_guess(here(), is_integer);
    const uint64_t one = is_integer   ? 1
                         : bytes == 2 ? 0x3c00
                         : bytes == 4 ? 0x3f800000
                                      : 0x3ff0000000000000;
    const uint64_t bits = launch.guess ? one : 0;
    memset(value, 0, bytes);
    memcpy(value, &bits, std::min<size_t>(bytes, sizeof bits));
}

uint64_t guess_count() {
    if (!guessed[false]) note_guess(here(), false);
    return launch.guess;
}

void end_run(bool complete) {
    fprintf(events, "{\"event\":\"end\",\"complete\":%s}\n", complete ? "true" : "false");
    _exit(fflush(events) == 0 ? 0 : 1);
}

}  // namespace tiling_trace
