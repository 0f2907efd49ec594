use std::{error::Error, fs};

use my_crate as _;

/// For each operator, makes up calls from the signature, and runs the kernel's source on each plan.
#[test]
fn each_kernel_runs_every_plan() -> Result<(), Box<dyn Error>> {
    for entry in fs::read_dir("op_host")? {
        let file = entry?.file_name();
        if let Some(operator) = file.to_string_lossy().strip_suffix("_def.cpp") {
            let kernel = format!("op_kernel/{operator}.cpp");
            tiling_cli::check(["sweep", operator, "--kernel", &kernel, "--calls", "200"])?;
        }
    }
    Ok(())
}
