//! Makes every page of the manual a doctest, so that a new page cannot be forgotten.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    println!("cargo::rerun-if-changed=../docs");
    let mut pages = vec![root.join("README.md")];
    for entry in fs::read_dir(root.join("docs"))? {
        pages.extend(Some(entry?.path()).filter(|path| path.extension() == Some("md".as_ref())));
    }
    let module = |page: &PathBuf| {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        format!("#[doc = include_str!({page:?})]\nmod {} {{}}\n", name.replace('-', "_"))
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("docs.rs"), pages.iter().map(module).collect::<String>())
}
