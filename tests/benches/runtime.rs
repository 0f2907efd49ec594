//! An uncached call, a cache hit, and a plain copy of the same bytes as the floor.

#![allow(missing_docs, reason = "criterion's macros define public functions")]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use tiling_core::DType::{Bf16, F32};
use tiling_core::op::Launch;
use tiling_core::runtime::Node;
use tiling_core::{Call, Result};
use tiling_tests as _;

/// A typical call of each operator, with its outputs given as a graph gives them.
fn calls() -> Result<[Call; 4]> {
    let call = |operator| Call::new(operator, "Ascend910B3");
    let mut calls = [
        call("OnesLike")?.tensor("x", Bf16, [512, 4096])?,
        call("GeluQuant")?.tensor("x", Bf16, [2048, 14336])?,
        call("DynamicBlockQuant")?.tensor("x", Bf16, [4096, 7168])?.attr("dst_type", 2),
        call("HcPre")?
            .tensor("x", Bf16, [1, 512, 4, 7168])?
            .tensor("hc_fn", F32, [24, 28672])?
            .tensor("hc_scale", F32, [3])?
            .tensor("hc_base", F32, [24])?,
    ];
    for call in &mut calls {
        let tiler = call.operator.prepare(&call.setup)?;
        let outputs = call.with_operands(|inputs, outputs| tiler.infer(inputs, outputs))?;
        call.outputs = outputs.into_iter().map(|output| output.tensors).collect();
    }
    Ok(calls)
}

fn runtime(criterion: &mut Criterion) {
    for call in calls().unwrap() {
        let tiler = call.operator.prepare(&call.setup).unwrap();
        let mut node = Node::new(call.operator.name(), &call.setup).unwrap();
        let bytes = call.plan().unwrap().data;
        let (mut data, mut launch) = (bytes.clone(), Launch::default());
        let mut group = criterion.benchmark_group(call.operator.name());
        call.with_operands(|inputs, outputs| {
            group.bench_function("uncached", |bencher| {
                bencher.iter(|| {
                    let (inputs, outputs) = black_box((inputs, outputs));
                    tiler.tile(inputs, outputs, black_box(&mut data), &mut launch).unwrap()
                });
            });
            group.bench_function("hit", |bencher| {
                bencher.iter(|| {
                    let (inputs, outputs) = black_box((inputs, outputs));
                    black_box(node.tile(inputs, outputs).unwrap());
                });
            });
        });
        group.bench_function("copy", |bencher| {
            bencher.iter(|| black_box(&mut data).copy_from_slice(black_box(&bytes)));
        });
    }
}

criterion_group!(benches, runtime);
criterion_main!(benches);
