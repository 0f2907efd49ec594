//! The names that Rust items go by outside Rust.

/// `row_num` becomes `rowNum`.
pub fn lower_camel_case(name: &str) -> String {
    let mut words = name.split('_').filter(|word| !word.is_empty());
    let mut camel = words.next().unwrap_or(name).to_owned();
    for word in words {
        let mut letters = word.chars();
        camel.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        camel.extend(letters);
    }
    camel
}

/// `PerToken` becomes `per_token`, and `F16WithF32` becomes `f16_with_f32`.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let previous = index.checked_sub(1).map(|index| letters[index]).filter(|&c| c != '_');
        let starts_word = previous.is_some_and(|previous| {
            !previous.is_uppercase() || letters.get(index + 1).is_some_and(|c| c.is_lowercase())
        });
        if letter.is_uppercase() && starts_word {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

/// Keywords, and the macros that a compiler or the includes of a generated header define.
pub const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char \
    char8_t char16_t char32_t class co_await co_return co_yield compl concept const const_cast \
    consteval constexpr constinit continue decltype default delete do double dynamic_cast else enum \
    explicit export extern false float for friend goto if inline int long mutable namespace new \
    noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast \
    struct switch template this thread_local throw true try typedef typeid typename typeof union \
    unsigned using virtual void volatile wchar_t while xor xor_eq NULL offsetof \
    int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t \
    linux unix typeof_unqual _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Generic _Imaginary \
    _Noreturn _Pragma _Static_assert _Thread_local __asm__ __attribute__ __cplusplus __FILE__ \
    __LINE__ __func__ __linux__ __aicore__ __gm__ SIZE_MAX INT8_MIN INT8_MAX INT16_MIN INT16_MAX \
    INT32_MIN INT32_MAX INT64_MIN INT64_MAX UINT8_MAX UINT16_MAX UINT32_MAX UINT64_MAX INTPTR_MIN \
    INTPTR_MAX UINTPTR_MAX INTMAX_MIN INTMAX_MAX UINTMAX_MAX PTRDIFF_MIN PTRDIFF_MAX WCHAR_MIN \
    WCHAR_MAX";

/// Why a header cannot use `name`, if it cannot.
pub fn c_name_fault(name: &str) -> Option<&'static str> {
    let is_identifier = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_identifier {
        Some("is not a C identifier")
    } else if RESERVED.split(' ').any(|reserved| reserved == name) {
        Some("is reserved in C or C++")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_become_lower_camel_case() {
        let names = ["row_num", "k_l1_size", "stage2_row_factor", "d", "type_", "_pad"];
        let expected = ["rowNum", "kL1Size", "stage2RowFactor", "d", "type", "pad"];
        assert_eq!(names.map(lower_camel_case), expected);
    }

    #[test]
    fn variants_become_snake_case() {
        let names = ["Rint", "PerToken", "F16WithF32", "BSND", "NZFormat", "A_B"];
        let expected = ["rint", "per_token", "f16_with_f32", "bsnd", "nz_format", "a_b"];
        assert_eq!(names.map(snake_case), expected);
    }
}
