//! Registrations that conflict, or that replace a stock operator. They have a program of their own.

use tiling_core::ErrorKind;
use tiling_core::op::{Registry, Setup};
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

#[op_tiling(Twice)]
fn once() -> Result<Plan<One>> {
    decline!("is never run")
}

#[op_tiling(Twice, priority = 1)]
fn again() -> Result<Plan<One>> {
    decline!("is never run")
}

mod unasked {
    use super::*;

    tiling_core::stock_operators!(if false);

    #[op_tiling(Unasked)]
    fn unasked() -> Result<Plan<One>> {
        decline!("is never run")
    }
}

#[test]
fn a_users_operator_replaces_the_stock_one() {
    let strategies = Registry::linked().unwrap().find("OnesLike").unwrap().strategies();
    assert_eq!(Vec::from_iter(strategies.iter().map(|it| it.name())), ["impostor"]);
}

#[test]
fn stock_operators_that_nobody_asked_for_are_left_out() {
    let error = Registry::linked().unwrap().find("Unasked").unwrap_err();
    assert_eq!(error.culprits(), ["op"]);
}

#[test]
fn a_conflict_fails_only_its_own_operator() {
    let registry = Registry::linked().unwrap();
    let setup = Setup::new(Platform::named("Ascend910B3").unwrap());
    registry.find("GeluQuant").unwrap().prepare(&setup).unwrap();
    let twice = registry.operators().iter().find(|it| it.name() == "Twice").unwrap();
    assert_eq!(twice.prepare(&setup).unwrap_err().kind(), ErrorKind::Bug);
}

#[test]
fn every_conflict_is_reported_with_its_places() {
    let conflict = |name| Registry::linked().unwrap().find(name).unwrap_err().to_string();
    let message = ["Twice", "Rivals", "Contrary"].map(conflict).join("\n");
    let has = |parts: &[&str]| message.lines().any(|line| parts.iter().all(|it| line.contains(it)));
    let here = "`once` (tests/tests/registry_conflicts.rs:";
    assert!(has(&["Twice: ", "`again`", here, "both declare the operator"]), "{message}");
    assert!(has(&["`first`", "`tied`", "both have priority 0 on Ascend310P"]), "{message}");
    assert!(has(&["`narrow`", "`wide`", "fill different structs for key 0"]), "{message}");
    assert!(has(&["the default of `mode` in `contrary`", "is 3, but must be 1 or 2"]), "{message}");
    assert!(!has(&["`apart`"]), "{message}");
}
