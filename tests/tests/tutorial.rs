//! The project that `tiling new` starts, and the tutorial's page about it.
//!
//! `TEMPLATE=overwrite cargo test --test tutorial` generates the template's files again.

use std::env;
use std::path::PathBuf;

use tiling_core::cpp::Project;

/// Included, so that the formatter leaves it in the default style that a new project has.
#[allow(unreachable_pub, reason = "it is the root of its own crate")]
mod template {
    include!("../../tools/cli/template/src/lib.rs");
}

fn template() -> PathBuf {
    tiling_tests::root().join("tools/cli/template")
}

#[test]
fn the_templates_generated_files_are_fresh() {
    let project = Project::of("MyOp").unwrap();
    if env::var("TEMPLATE").as_deref() == Ok("overwrite") {
        project.write(template()).unwrap();
    }
    project.check(template()).unwrap();
}
