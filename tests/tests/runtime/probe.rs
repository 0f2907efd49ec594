//! Operators for the tests, and short ways to call them.

use std::cell::Cell;
use std::sync::Mutex;

use tiling_core::op::Setup;
use tiling_core::prelude::*;
use tiling_core::runtime::{DumpSink, Node, Options};
use tiling_core::{Operand, TensorRef};

/// A first dim that `Probe` refuses.
pub(crate) const REFUSED: i64 = 7;
/// A first dim at which `Probe` panics.
pub(crate) const PANICS: i64 = 13;
/// A first dim for which `Probe` sets every result.
pub(crate) const SETS_ALL: i64 = 3;

thread_local! {
    /// How often `Probe` has run on this thread.
    pub(crate) static RUNS: Cell<u32> = const { Cell::new(0) };
}

/// Its 12 bytes leave a gap before an aligned appendix.
#[tiling_data(layout = "c", size = 12)]
struct ProbeData {
    elements: u32,
    dtype: u32,
    sum: u32,
}

#[op_tiling(Probe)]
fn probe(
    #[input] x: Tensor,
    #[input] bias: Option<Tensor>,
    #[input] sizes: Option<HostTensor>,
    #[input] rest: TensorList,
    #[output(shape = x, dtype = F32)] y: Tensor,
    #[attr] workspaces: &[i64],
) -> Result<Plan<ProbeData>> {
    RUNS.set(RUNS.get() + 1);
    ensure!(x.dim(0) != REFUSED, [x], "is unlucky");
    assert!(x.dim(0) != PANICS, "very unlucky");
    let values = sizes.and_then(|sizes| sizes.value().ok()).unwrap_or_default();
    let sum = values.iter().map(|&byte| u32::from(byte)).sum();
    let data = ProbeData { elements: y.elements().fit()?, dtype: x.dtype().code().fit()?, sum };
    let plan = Plan::new(1 + i64::from(bias.is_some()) + rest.len() as i64, data);
    let plan = workspaces.iter().fold(plan, |plan, &bytes| plan.workspace(bytes));
    if x.dim(0) != SETS_ALL {
        return Ok(plan);
    }
    let plan = plan.atomic_clean(false).tiling_cond(2).schedule_mode(1).local_memory_size(64);
    Ok(plan.aicpu_block_dim(5).simt_block_dim([1, 2, 3]).simt_grid_dim([4, 5, 6]))
}

#[tiling_data]
struct StandInData {
    cores: i64,
}

#[op_tiling(DefaultImpl)]
fn stand_in(platform: &Platform) -> Result<Plan<StandInData>> {
    Ok(Plan::new(1, StandInData { cores: platform.aiv_cores }))
}

pub(crate) fn setup(soc: &str, workspaces: &[i64]) -> Setup {
    Setup::new(Platform::named(soc).unwrap()).attr("workspaces", workspaces.to_vec())
}

/// A `Probe` on a SoC that pads each tensor by 32 bytes.
pub(crate) fn node(workspaces: &[i64], options: Options) -> Node {
    Node::with_options("Probe", &setup("Ascend910B3", workspaces), options).unwrap()
}

pub(crate) fn half(shape: &[i64]) -> Operand<'_> {
    TensorRef::new(F16, shape).into()
}

/// The error of a call that must fail.
pub(crate) fn refusal<T: std::fmt::Debug>(result: Result<T>) -> String {
    result.unwrap_err().to_string()
}

/// A sink whose indices count up from `0xa0`.
#[derive(Default)]
pub(crate) struct Records(pub(crate) Mutex<Vec<Vec<u64>>>);

impl DumpSink for Records {
    fn record(&self, record: &[u64]) -> u64 {
        let mut records = self.0.lock().unwrap();
        records.push(record.to_vec());
        0x9f + records.len() as u64
    }
}
