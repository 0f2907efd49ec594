//! The manual's C++ is the code that these tests compile.

#[test]
fn worked_example_is_the_tested_kernel() {
    let read = |path| std::fs::read_to_string(tiling_tests::root().join(path)).unwrap();
    let block = format!("```cpp\n{}```\n", read("tests/kernels/ones_like.cpp"));
    assert!(
        read("docs/embedding.md").contains(&block),
        "docs/embedding.md must show tests/kernels/ones_like.cpp as it is"
    );
}
