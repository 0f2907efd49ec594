//! Seeded calls with ragged shapes. Few cores and a small UB let small tensors reach the paths
//! that only large ones take on a real SoC.

use fastrand::Rng;
use tiling_core::Call;
use tiling_core::DType::{self, *};

pub(crate) const A2: Chip = Chip::real("Ascend910B3");
const A5: Chip = Chip::real("Ascend950PR_9589");

/// A SoC, with overrides.
#[derive(Clone, Copy)]
pub(crate) struct Chip {
    soc: &'static str,
    cores: Option<i64>,
    ub: Option<i64>,
}

impl Chip {
    const fn real(soc: &'static str) -> Self {
        Self { soc, cores: None, ub: None }
    }

    /// This many vector cores, and a cube core for each two.
    fn cores(self, cores: i64) -> Self {
        Self { cores: Some(cores), ..self }
    }

    fn ub(self, bytes: i64) -> Self {
        Self { ub: Some(bytes), ..self }
    }

    pub(crate) fn call(self, operator: &str, x: DType, shape: &[i64]) -> Call {
        let mut call = Call::new(operator, self.soc).unwrap();
        let platform = &mut call.setup.platform;
        if let Some(cores) = self.cores {
            (platform.aiv_cores, platform.aic_cores) = (cores, (cores / 2).max(1));
        }
        platform.ub_size = self.ub.unwrap_or(platform.ub_size);
        call.tensor("x", x, shape).unwrap()
    }
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

/// A size up to `most`, of which small ones are as likely as large ones.
fn size(rng: &mut Rng, most: i64) -> i64 {
    let bits = rng.u32(..=most.ilog2());
    rng.i64(1 << bits..=most.min(2 << bits))
}

pub(crate) fn ones_like() -> Vec<Call> {
    let rng = &mut Rng::with_seed(1);
    let mut calls = Vec::new();
    for dtype in [F32, F16, Bf16, I32, I8, U8, Bool] {
        for chip in [A2, A5, A2.cores(1).ub(1000), A2.cores(7).ub(4098)] {
            let shape = [size(rng, 300), size(rng, 700)];
            calls.push(chip.call("OnesLike", dtype, &shape));
        }
        calls.push(A2.call("OnesLike", dtype, &[]));
    }
    calls.push(A2.cores(3).call("OnesLike", F32, &[251, 613]));
    calls
}

pub(crate) fn gelu_quant() -> Vec<Call> {
    const PAIRS: [(DType, DType); 5] =
        [(F16, F16), (F16, F32), (F32, F32), (Bf16, Bf16), (Bf16, F32)];
    const OUTPUTS: [(i64, &str); 5] =
        [(2, "rint"), (34, "round"), (34, "hybrid"), (35, "rint"), (36, "rint")];
    let rng = &mut Rng::with_seed(2);
    let mut calls = Vec::new();
    for (soc, outputs) in [(A2, &OUTPUTS[..1]), (A5, &OUTPUTS[..])] {
        for (x, operand) in PAIRS {
            let small = soc.cores(rng.i64(2..=7)).ub(rng.i64(14_000..=18_000));
            let (short, long) = (size(rng, 40), rng.i64(450..=1000));
            // The mode, whether the scale is per column, the chip and the shape.
            let calls_of_pair: [(&str, bool, Chip, &[i64]); 10] = [
                ("static", false, small, &[size(rng, 9), 3, long]),
                ("static", false, soc, &[size(rng, 20_000)]),
                ("static", true, small, &[rng.i64(7..=20), long]),
                ("static", true, small, &[rng.i64(30..=300), short + 1]),
                ("static", true, small, &[1, 5 * long]),
                ("static", true, soc, &[size(rng, 200), size(rng, 300) + 1]),
                ("dynamic", rng.bool(), small, &[2, size(rng, 150), short]),
                ("dynamic", rng.bool(), soc, &[size(rng, 100), size(rng, 500)]),
                ("dynamic", rng.bool(), small, &[size(rng, 20), long]),
                ("dynamic", rng.bool(), soc, &[size(rng, 3), rng.i64(7841..=17_000)]),
            ];
            for (mode, per_column, chip, shape) in calls_of_pair {
                let operand_shape = [if per_column { shape[shape.len() - 1] } else { 1 }];
                let (dst_type, round_mode) = pick(rng, outputs);
                let mut call = chip
                    .call("GeluQuant", x, shape)
                    .attr("approximate", pick(rng, &["none", "tanh"]))
                    .attr("quant_mode", mode)
                    .attr("dst_type", dst_type)
                    .attr("round_mode", round_mode);
                // A missing scale takes the key of a float32 one.
                if mode == "static" || operand != F32 || rng.bool() {
                    call = call.tensor("input_scale", operand, operand_shape).unwrap();
                    if rng.bool() {
                        call = call.tensor("input_offset", operand, operand_shape).unwrap();
                    }
                }
                calls.push(call);
            }
        }
    }
    calls
}
