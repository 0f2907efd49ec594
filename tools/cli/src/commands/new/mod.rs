//! `tiling new`.

mod names;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use names::Names;

use crate::error::{Error, Outcome, Result};
use crate::output::Stdout;

const EXAMPLES: &str = "\
The folder's name gives the crate's and the operator's: fused-scale has the operator FusedScale.

Examples:
  tiling new fused-scale && cd fused-scale && cargo test";

macro_rules! template {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../template/", $name)))),*]
    };
}

/// A project for the operator `MyOp`. Cargo leaves a folder with a `Cargo.toml` out of a package,
/// so the manifest is written below.
const TEMPLATE: &[(&str, &str)] = template! {
    "CMakeLists.txt" "src/lib.rs" "src/main.rs" "tests/generated.rs" "tests/operator.rs"
    "op_host/my_op_def.cpp" "op_kernel/my_op.cpp" "op_kernel/my_op_tiling_data.h"
    "op_kernel/my_op_tiling_key.h"
};

/// Start an operator project: a crate with its tests, a kernel, the generated files and CMake
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The project's folder, which must be new or empty
    #[arg(value_name = "NAME")]
    folder: PathBuf,
    /// The checkout of this framework to depend on [default: the one that this command was built
    /// from, or else the published crates]
    #[arg(long, value_name = "DIR")]
    checkout: Option<PathBuf>,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let folder = &args.folder;
    let absolute = std::path::absolute(folder).map_err(|cause| Error::in_file(folder, cause))?;
    let name = absolute.file_name().unwrap_or_default().to_string_lossy();
    let names = Names::new(&name)
        .map_err(|fault| Error::invalid(format_args!("the name `{name}` {fault}")))?;
    let checkout = checkout(args.checkout.as_deref())?;

    let mut files: Vec<_> =
        TEMPLATE.iter().map(|(name, text)| (names.apply(name), names.apply(text))).collect();
    files.push(("Cargo.toml".into(), manifest(&names, checkout.as_deref())));
    files.push((".gitignore".into(), "/build\n/target\n".into()));
    files.push(("cmake/Tiling.cmake".into(), tiling_cann::CMAKE_MODULE.into()));
    // With the versions that the checkout was built with, Cargo has nothing more to fetch.
    let lock = checkout.as_ref().and_then(|it| fs::read_to_string(it.join("Cargo.lock")).ok());
    files.extend(lock.map(|lock| ("Cargo.lock".into(), lock)));
    create(folder, &files).map_err(|cause| Error::in_file(folder, cause))?;

    let Names { operator, stem, .. } = &names;
    let source = checkout.map_or("the published crates".into(), |it| it.display().to_string());
    writeln!(out, "{} has the operator {operator}, and depends on {source}.", folder.display())?;
    writeln!(out, "Its tiling is src/lib.rs, and its kernel is op_kernel/{stem}.cpp. There, run:")?;
    writeln!(out, "  cargo test")?;
    writeln!(out, "  cargo run -- generate {operator} -o .    (after a change to the Rust)")?;
    Ok(Outcome::Success)
}

fn checkout(given: Option<&Path>) -> Result<Option<PathBuf>> {
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let found = fs::canonicalize(given.unwrap_or(&own)).ok();
    match (found.filter(|it| it.join("tiling-core/Cargo.toml").is_file()), given) {
        (None, Some(given)) => {
            Err(Error::in_file(given, "is no checkout: it has no tiling-core/Cargo.toml"))
        }
        (found, _) => Ok(found),
    }
}

fn manifest(names: &Names, checkout: Option<&Path>) -> String {
    let source = |folder: &str| match checkout {
        // A JSON string is also a TOML string.
        Some(root) => format!("path = {}", serde_json::json!(root.join(folder).to_string_lossy())),
        None => format!("version = \"{}\"", env!("CARGO_PKG_VERSION")),
    };
    let [core, cann, cli] = ["tiling-core", "tools/cann", "tools/cli"].map(source);
    let package = names.apply("my-crate");
    format!(
        r#"[package]
name = "{package}"
version = "0.1.0"
edition = "2024"

[dependencies]
tiling-core = {{ {core} }}
tiling-cann = {{ {cann} }}
tiling-cli = {{ {cli}, default-features = false, optional = true }}

# `cargo run` is the `tiling` command, for this crate's operators. CMake builds the crate without it.
[features]
default = ["dep:tiling-cli"]

[[bin]]
name = "{package}"
required-features = ["default"]

# Not a member of any workspace around it.
[workspace]
"#
    )
}

/// The files are all written before the first is in its place.
fn create(folder: &Path, files: &[(String, String)]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    if fs::read_dir(folder)?.next().is_some() {
        return Err(io::Error::other("the folder is not empty"));
    }
    let staging = tempfile::tempdir_in(folder)?;
    for (name, text) in files {
        let path = staging.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(staging.path()))?;
        fs::write(path, text)?;
    }
    for entry in fs::read_dir(&staging)?.collect::<io::Result<Vec<_>>>()? {
        fs::rename(entry.path(), folder.join(entry.file_name()))?;
    }
    Ok(())
}
