use my_crate as _;

/// CMake runs this too, so that no package is built from stale files.
#[test]
fn the_generated_files_are_fresh() -> tiling_core::Result<()> {
    tiling_core::cpp::Project::check_all(".")
}
