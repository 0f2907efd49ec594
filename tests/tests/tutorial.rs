//! The tutorial's page shows its crate as it is. The crate is built on its own, as a user's is.

const PAGE: &str = include_str!("../../docs/tutorial.md");
const MANIFEST: &str = include_str!("../add-ops/Cargo.toml");
const SOURCES: [&str; 2] =
    [include_str!("../add-ops/src/lib.rs"), include_str!("../add-ops/src/main.rs")];

fn blocks(language: &str) -> Vec<&'static str> {
    let fenced = PAGE.split("```").skip(1).step_by(2).filter(|block| block.starts_with(language));
    fenced.map(|block| block.split_once('\n').unwrap().1).collect()
}

#[test]
fn the_page_shows_all_of_the_crate() {
    assert_eq!(blocks("rust").join("\n"), SOURCES.join("\n"));
    let [dependencies] = blocks("toml")[..] else { panic!("the page has one block of TOML") };
    assert!(MANIFEST.contains(dependencies), "{dependencies}");
}

#[test]
fn the_crate_has_under_80_lines() {
    let lines = SOURCES.concat().lines().count();
    assert!(lines < 80, "it has {lines}");
}
