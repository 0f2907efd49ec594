//! A plan as a `constexpr` value.

use tiling_core::Call;
use tiling_core::cpp::constant;
use tiling_core::op::Planned;

use crate::compiler::Folder;
use crate::fixtures::LIBRARY;

fn plan(operator: &str) -> Planned {
    Call::new(operator, "Ascend910B3").unwrap().plan().unwrap()
}

fn print_extremes() -> Folder {
    let main = r#"
        #include <cstdio>
        #include "plan.h"
        #include "plan.h"
        static_assert(plan.grid[1][2] == 6 && plan.rows.axis.length == 8, "");
        static_assert(planKey == 1011 && planBlockDim == 40, "");
        static_assert(sizeof planWorkspaces == 16 && planWorkspaces[0] == 16 << 20, "");
        int main() { return std::fwrite(&plan, sizeof plan, 1, stdout) != 1; }
    "#;
    Folder::new(&[("plan.h", &constant(&plan("Extremes"), "plan").unwrap()), ("main", main)])
}

#[test]
fn has_the_plans_bytes() {
    for standard in ["c++11", "c++20"] {
        assert_eq!(print_extremes().run(standard), plan("Extremes").data);
    }
}

#[test]
#[ignore = "needs clang"]
fn has_the_plans_bytes_under_clang() {
    assert_eq!(print_extremes().with_clang().run("c++11"), plan("Extremes").data);
}

#[test]
fn fills_a_library_struct_with_or_without_cann() {
    let main = constant(&plan("Multiply"), "plan").unwrap()
        + r#"static_assert(plan.cube.usedCoreNum == 24 && plan.after == 3, "");
             static_assert(planKey == UINT64_MAX, "");"#;
    Folder::new(&[("main", &main)]).accepts("c++11", &["-fsyntax-only"]);
    Folder::new(&[LIBRARY, ("main", &main)]).accepts("c++17", &["-fsyntax-only"]);
}

#[test]
fn refuses_a_name_that_would_not_compile() {
    let refusal = |name| constant(&plan("Extremes"), name).unwrap_err().to_string();
    for name in ["", "1st", "a b", "x = 0; int y", "名"] {
        assert_eq!(refusal(name), format!("name: is {name:?}, but must be a C identifier"));
    }
    for name in ["class", "linux", "uint32_t", "INT32_MAX"] {
        assert_eq!(refusal(name), format!("name: is {name:?}, which is reserved in C or C++"));
    }
    assert_eq!(refusal("Axis"), "name: is \"Axis\", which already names a struct");
}
