//! The project that `tiling new` starts, and the tutorial's page about it.
//!
//! `TEMPLATE=overwrite cargo test --test tutorial` generates the template's files again.

use std::path::PathBuf;
use std::{env, fs};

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

#[test]
fn a_projects_check_covers_every_operator() {
    let folder = tempfile::tempdir().unwrap();
    let fault = || Project::check_all(&folder).unwrap_err().to_string();
    Project::of("OnesLike").unwrap().write(&folder).unwrap();
    assert!(fault().contains("generate MyOp"));
    Project::of("MyOp").unwrap().write(&folder).unwrap();
    Project::check_all(&folder).unwrap();

    let def = folder.path().join("op_host/ones_like_def.cpp");
    let generated = fs::read_to_string(&def).unwrap();
    fs::write(&def, generated.replace("REQUIRED", "OPTIONAL")).unwrap();
    assert!(fault().contains("generate OnesLike"));
    fs::write(&def, "// Written by hand.").unwrap();
    Project::check_all(&folder).unwrap();

    fs::write(def.with_file_name("gone_def.cpp"), generated.replace("OnesLike", "Gone")).unwrap();
    assert!(fault().contains("gone_def.cpp: Gone no longer exists"));
}

#[test]
fn the_page_shows_the_template_as_it_is() {
    let page = include_str!("../../docs/tutorial.md");
    let read = |file: &str| fs::read_to_string(template().join(file)).unwrap();
    let blocks = |language: &str| -> Vec<&str> {
        let fenced = page.split("```").skip(1).step_by(2);
        fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
    };
    let test = read("tests/operator.rs").replace("my_crate", "my_op");
    assert_eq!(blocks("rust,ignore").join("\n"), [read("src/lib.rs"), test].join("\n"));
    assert!(read("op_kernel/my_op.cpp").contains(blocks("cpp")[0]));
}
