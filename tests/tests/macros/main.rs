//! What the macros' output does at run time.

#![forbid(unsafe_code)]

mod aligned;
mod attrs;
mod casts;
mod columns;
mod data;
mod generic;
mod in_place;
mod inference;
mod keys;
mod lists;
mod no_launch;
mod stamped;
mod strategies;
mod tensors;

use tiling_core::prelude::*;
use tiling_core::{Call, ErrorKind};

/// Carries out of a tiling what it saw of its arguments.
#[tiling_data]
struct Seen {
    values: [i64; 8],
}

fn report<const N: usize>(seen: [i64; N]) -> Result<Plan<Seen>> {
    let mut data = Seen::default();
    data.values[..N].copy_from_slice(&seen);
    Ok(Plan::new(1, data))
}

#[track_caller]
fn seen<const N: usize>(call: &Call) -> [i64; N] {
    call.plan().unwrap().read::<Seen>().unwrap().values[..N].try_into().unwrap()
}

fn call(operator: &str) -> Call {
    Call::new(operator, "Ascend910B3").unwrap()
}

#[track_caller]
fn refusal(call: &Call) -> String {
    let error = call.plan().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Refused, "{error}");
    error.to_string()
}
