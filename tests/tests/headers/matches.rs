//! `matches` on a struct, a key and a signature.

use crate::project::Project;

#[test]
fn each_difference_fails_where_it_is() {
    let cases = trybuild::TestCases::new();
    cases.pass("tests/matches/agrees.rs");
    cases.compile_fail("tests/matches/differences.rs");
    cases.compile_fail("tests/matches/unreadable.rs");
    cases.pass("tests/matches/key_agrees.rs");
    cases.compile_fail("tests/matches/key_differences.rs");
    cases.pass("tests/matches/op_agrees.rs");
    cases.pass("tests/matches/op_refused_later.rs");
    cases.compile_fail("tests/matches/op_differences.rs");
}

#[test]
fn editing_the_header_or_an_include_rebuilds() {
    let header = ("kernel/plan.h", "#include <rank.h>\nstruct Plan { int64_t shape[RANK]; };");
    let include = ("include/rank.h", "#define RANK 2");
    let project = Project::new("rebuild");
    project.write(header.0, header.1);
    project.write(include.0, include.1);
    project.write(
        "src/lib.rs",
        r#"#[tiling_core::tiling_data(matches = "kernel/plan.h", include_dirs = ["include"])]
        pub struct Plan { shape: [i64; 2] }"#,
    );

    for ((file, text), old, new, found) in
        [(header, "int64_t", "double", "f64[2]"), (include, "2", "3", "i64[3]")]
    {
        project.succeed("build");
        project.write(file, text.replace(old, new));
        let errors = String::from_utf8(project.cargo("build").stderr).unwrap();
        assert!(errors.contains(&format!("but kernel/plan.h:2 has `{found}`")), "{errors}");
        project.write(file, text);
    }
}
