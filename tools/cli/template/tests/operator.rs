use my_crate as _;

/// Makes up calls from the signature, and runs the kernel's source on each plan.
#[test]
fn the_kernel_runs_every_plan() -> Result<(), tiling_cli::Failure> {
    let kernel = "op_kernel/my_op.cpp";
    tiling_cli::check(["sweep", "MyOp", "--kernel", kernel, "--calls", "200"])
}
