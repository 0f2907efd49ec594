//! A program that names no operator crate. The registry is the program's, so this is one of its own.

use tiling_core::op::Registry;

#[test]
fn an_empty_registry_says_how_to_fill_it() {
    assert_eq!(
        Registry::linked().unwrap_err().to_string(),
        "no operator is linked in; name its crate with `use my_ops as _;`"
    );
}
