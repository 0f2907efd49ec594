//! Seeded calls with ragged shapes. Few cores and a small UB let small tensors reach the paths
//! that only large ones take on a real SoC.

use fastrand::Rng;
use tiling_core::Call;
use tiling_core::DType::{self, *};

pub(crate) const A2: Chip = Chip::real("Ascend910B3");
pub(crate) const A2_LARGE: Chip = Chip::real("Ascend910B1");
pub(crate) const A5: Chip = Chip::real("Ascend950PR_9589");
pub(crate) const A5_SMALL: Chip = Chip::real("Ascend950DT_950x");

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
    pub(crate) fn cores(self, cores: i64) -> Self {
        Self { cores: Some(cores), ..self }
    }

    pub(crate) fn ub(self, bytes: i64) -> Self {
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

pub(crate) fn block_quant(chip: Chip, x: DType, shape: &[i64], y: DType, block: [i64; 2]) -> Call {
    chip.call("DynamicBlockQuant", x, shape)
        .attr("round_mode", if y == HiF8 { "round" } else { "rint" })
        .attr("dst_type", y.code())
        .attr("row_block_size", block[0])
        .attr("col_block_size", block[1])
}

pub(crate) fn dynamic_block_quant() -> Vec<Call> {
    let rng = &mut Rng::with_seed(3);
    let mut calls = Vec::new();
    for x in [F16, Bf16] {
        let int8_calls: [(Chip, &[i64]); 6] = [
            (A2, &[size(rng, 100), size(rng, 700)]),
            (A2, &[43, rng.i64(130..=500)]),
            (A2_LARGE, &[3, 19, rng.i64(700..=900)]),
            (A2.cores(2), &[rng.i64(270..=300), size(rng, 127)]),
            (A2.cores(2), &[3, rng.i64(33_000..=34_000)]),
            (A2.cores(5), &[2, size(rng, 20), size(rng, 1000)]),
        ];
        for (chip, shape) in int8_calls {
            let call = block_quant(chip, x, shape, I8, [1, 128]);
            calls.push(call.attr("min_scale", pick(rng, &[0.0, 25.0])));
        }
    }
    for x in [F16, Bf16, F32] {
        for y in [F8E5M2, F8E4M3, HiF8, I8] {
            let few = A5.cores(rng.i64(1..=6));
            let mut block = |rows| [rows, pick(rng, &[64, 128, 192, 256])];
            let grid_calls = [
                (A5, block(1), 60, 900),
                (few.ub(9000), block(1), 30, 1500),
                (A5_SMALL, block(64), 200, 500),
                (few.ub(110_000), [64, 64], 250, 300),
                (few.ub(20_000), block(128), 300, 400),
            ];
            for (chip, block, rows, columns) in grid_calls {
                let shape = [rng.i64(1..=2), rng.i64(1..=rows), rng.i64(1..=columns)];
                let shape = if shape[0] == 1 { &shape[1..] } else { &shape[..] };
                let largest = if y == HiF8 { pick(rng, &[0.0, 15.0, 224.0]) } else { 0.0 };
                let call = block_quant(chip, x, shape, y, block).attr("dst_type_max", largest);
                calls.push(call.attr("min_scale", pick(rng, &[0.0, 0.0, 15.0])));
            }
        }
    }
    calls.push(block_quant(A5, Bf16, &[700, 300], F8E4M3, [512, 256]));
    calls
}

/// `tokens` of four streams that are each `d` wide.
pub(crate) fn hc(chip: Chip, tokens: &[i64], d: i64) -> Call {
    chip.call("HcPre", Bf16, &[tokens, &[4, d]].concat())
        .tensor("hc_fn", F32, [24, 4 * d])
        .unwrap()
        .tensor("hc_scale", F32, [3])
        .unwrap()
        .tensor("hc_base", F32, [24])
        .unwrap()
        .attr("hc_sinkhorn_iters", 3)
}

pub(crate) fn hc_pre() -> Vec<Call> {
    let rng = &mut Rng::with_seed(4);
    let mut calls = Vec::new();
    for soc in [A2, A2_LARGE, A5, A5_SMALL] {
        calls.push(hc(soc, &[size(rng, 100)], size(rng, 400)));
        calls.push(hc(soc, &[3, rng.i64(86..=120)], size(rng, 100)));
    }
    for soc in [A2, A5] {
        calls.push(hc(soc, &[3], 4096).attr("hc_sinkhorn_iters", 20));
        calls.push(hc(soc.cores(4), &[5], rng.i64(13_000..=15_000)));
        calls.push(hc(soc.cores(4), &[rng.i64(40..=70)], rng.i64(600..=700)));
        calls.push(hc(soc.cores(4), &[rng.i64(1030..=1270)], size(rng, 20)));
        calls.push(hc(soc.cores(6), &[rng.i64(257..=400)], 128).attr("hc_sinkhorn_iters", 1));
    }
    calls.push(hc(A5.cores(2), &[3], 14_336));
    calls
}
