//! What the reader knows of the standard library, in place of reading its headers.

pub(super) const MACROS: &str = "\
#define __cplusplus 201703L
#define __has_include __has_include
#define CHAR_BIT 8
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define INT64_MAX 9223372036854775807L
#define UINT64_MAX 18446744073709551615UL
#define SIZE_MAX UINT64_MAX
#define INT_MAX INT32_MAX
#define UINT_MAX UINT32_MAX
#define LONG_MAX INT64_MAX
#define ULONG_MAX UINT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTPTR_MAX INT64_MAX
";

/// Whether a name is a standard macro for an integer type, such as `LLONG_MIN` or `UINT64_C`.
pub(super) fn is_integer_macro(name: &str) -> bool {
    const TYPES: &str = "CHAR SCHAR WCHAR SHRT INT LONG LLONG INT_LEAST INT_FAST INTPTR INTMAX \
        PTRDIFF SSIZE";
    ["_MIN", "_MAX", "_C"].iter().find_map(|end| name.strip_suffix(end)).is_some_and(|ty| {
        let ty = ty.trim_start_matches('U').trim_end_matches(|c: char| c.is_ascii_digit());
        TYPES.split(' ').any(|known| known == ty)
    })
}

/// Each is both `<name.h>` and `<cname>`.
const C_HEADERS: &str = "assert ctype errno float inttypes limits math stdalign stdarg stdbool \
    stddef stdint stdio stdlib string time";

const CPP_HEADERS: &str = "algorithm array atomic bitset chrono complex deque exception fstream \
    functional initializer_list iomanip iostream iterator limits list map memory mutex numeric \
    optional ostream queue random set sstream stack stdexcept string string_view thread tuple \
    type_traits unordered_map unordered_set utility variant vector";

/// Whether an include is a standard one, which defines none of a project's own names.
pub(super) fn is_header(name: &str) -> bool {
    let c_name = name.strip_suffix(".h").or_else(|| name.strip_prefix('c'));
    CPP_HEADERS.split(' ').any(|header| header == name)
        || C_HEADERS.split(' ').any(|header| Some(header) == c_name)
}
