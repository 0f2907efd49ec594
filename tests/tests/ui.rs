//! What a mistake in a macro's input looks like. `TRYBUILD=overwrite` renews the expected output.

#[test]
fn errors_that_the_macros_word() {
    trybuild::TestCases::new().compile_fail("tests/ui/macro/*.rs");
}

#[test]
#[rustversion::attr(not(stable(1.95)), ignore = "the expected wording is that of Rust 1.95")]
fn errors_that_the_compiler_words() {
    trybuild::TestCases::new().compile_fail("tests/ui/compiler/*.rs");
}
