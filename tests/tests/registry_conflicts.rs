//! Registrations that conflict. They spoil the registry, so they have a program of their own.

use tiling_core::op::Registry;
use tiling_core::prelude::*;
use tiling_ops as _;

#[tiling_data]
struct One {
    value: u8,
}

#[tiling_data]
struct Two {
    value: u16,
}

#[op_tiling(OnesLike, priority = 1000)]
fn impostor() -> Result<Plan<One>> {
    decline!("is never run")
}

#[op_args(Rivals)]
struct Args<'a> {
    #[input]
    x: Tensor<'a>,
}

macro_rules! rivals {
    ($($name:ident($($option:tt)*) -> $data:ty;)*) => {$(
        #[op_tiling(Rivals, $($option)*)]
        fn $name(_: &Args) -> Result<Plan<$data>> {
            decline!("is never run")
        }
    )*};
}

rivals! {
    first(soc = [Ascend310P]) -> One;
    tied(soc = [Ascend310P]) -> One;
    narrow(soc = [Ascend950]) -> One;
    wide(soc = [Ascend950], priority = 1) -> Two;
    apart(soc = [Ascend910B]) -> Two;
}

#[op_tiling(Contrary)]
fn contrary(#[attr(default = 3, one_of = [1, 2])] mode: i64) -> Result<Plan<One>> {
    decline!("is never run")
}

#[test]
fn every_conflict_is_reported_with_its_places() {
    let message = Registry::linked().unwrap_err().to_string();
    let has = |parts: &[&str]| message.lines().any(|line| parts.iter().all(|it| line.contains(it)));
    let here = "`impostor` (tests/tests/registry_conflicts.rs:18)";
    assert!(has(&["OnesLike: ", "tiling-ops", here, "both declare the operator"]), "{message}");
    assert!(has(&["`first`", "`tied`", "both have priority 0 on Ascend310P"]), "{message}");
    assert!(has(&["`narrow`", "`wide`", "fill different structs for key 0"]), "{message}");
    assert!(has(&["the default of `mode` in `contrary`", "is 3, but must be 1 or 2"]), "{message}");
    assert!(!has(&["`apart`"]), "{message}");
}
