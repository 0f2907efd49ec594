//! One call through the C ABI, declared here as any foreign host would declare it.

#![allow(unsafe_code, missing_docs, reason = "a host of the C ABI")]

use std::ffi::{CStr, c_char, c_void};
use std::hint::black_box;
use std::ptr::null_mut;

use bridge_tests as _;
use criterion::{Criterion, criterion_group, criterion_main};
use tiling_core::DType::{self, Bf16, F8E5M2, F16, F32, I8};
use tiling_core::Format;

const REVISION: u32 = 1;

/// Room for a `tiling_platform` or a `tiling_plan`, which are only passed along.
type Opaque = [u64; 64];

#[repr(C)]
#[derive(Default)]
struct Setup {
    platform: *const Opaque,
    attrs: *const c_void,
    attr_count: usize,
    compile_json: *const c_char,
    deterministic: bool,
    deterministic_level: u8,
}

#[repr(C)]
struct Tensor {
    slot: u32,
    dtype: i32,
    formats: [u32; 2],
    dims: *const i64,
    rank: usize,
    origin_and_value: [usize; 4],
}

#[repr(C)]
struct Call {
    inputs: *const Tensor,
    input_count: usize,
    outputs: *const Tensor,
    output_count: usize,
    data: *mut u8,
    capacity: usize,
}

unsafe extern "C" {
    fn tiling_v1_platform(
        revision: u32,
        soc: *const c_char,
        platform: *mut Opaque,
        error: *mut c_void,
    ) -> bool;
    fn tiling_v1_prepare(
        revision: u32,
        op: *const c_char,
        setup: &Setup,
        error: *mut c_void,
    ) -> *mut c_void;
    fn tiling_v1_tile(
        node: *const c_void,
        call: &Call,
        plan: &mut Opaque,
        error: *mut c_void,
    ) -> bool;
    fn tiling_v1_release(node: *mut c_void);
}

type Side<'a> = &'a [(DType, &'a [i64])];

fn tensors(side: Side<'_>) -> Vec<Tensor> {
    let tensor = |(&(dtype, dims), slot): (&(DType, &[i64]), u32)| Tensor {
        slot,
        dtype: dtype.code() as i32,
        formats: [Format::ND.code(); 2],
        dims: dims.as_ptr(),
        rank: dims.len(),
        origin_and_value: [0; 4],
    };
    side.iter().zip(0..).map(tensor).collect()
}

fn bench(criterion: &mut Criterion, op: &CStr, soc: &CStr, inputs: Side<'_>, outputs: Side<'_>) {
    let (inputs, outputs) = (tensors(inputs), tensors(outputs));
    let (mut platform, mut plan, mut data) = ([0; 64], [0; 64], [0; 2048]);
    let call = Call {
        inputs: inputs.as_ptr(),
        input_count: inputs.len(),
        outputs: outputs.as_ptr(),
        output_count: outputs.len(),
        data: data.as_mut_ptr(),
        capacity: data.len(),
    };
    // SAFETY: every pointer is null or to a local that outlives the node.
    unsafe {
        assert!(tiling_v1_platform(REVISION, soc.as_ptr(), &raw mut platform, null_mut()));
        let setup = Setup { platform: &raw const platform, ..Setup::default() };
        let node = tiling_v1_prepare(REVISION, op.as_ptr(), &setup, null_mut());
        criterion.bench_function(&format!("c_abi/{}", op.to_string_lossy()), |bencher| {
            bencher.iter(|| {
                assert!(tiling_v1_tile(black_box(node), black_box(&call), &mut plan, null_mut()))
            });
        });
        tiling_v1_release(node);
    }
}

fn c_abi(criterion: &mut Criterion) {
    let (b3, regbase) = (c"Ascend910B3", c"Ascend950PR_9599");
    let x: &[i64] = &[2048, 7168];
    bench(criterion, c"OnesLike", b3, &[(F16, x)], &[(F16, x)]);
    bench(criterion, c"GeluQuant", b3, &[(Bf16, x)], &[(I8, x), (F32, &[2048])]);
    bench(
        criterion,
        c"DynamicBlockQuant",
        regbase,
        &[(F16, x)],
        &[(F8E5M2, x), (F32, &[2048, 56])],
    );
    let inputs: Side<'_> =
        &[(Bf16, &[2048, 4, 7168]), (F32, &[24, 28672]), (F32, &[3]), (F32, &[24])];
    bench(criterion, c"HcPre", b3, inputs, &[(Bf16, x), (F32, &[2048, 4]), (F32, &[2048, 4, 4])]);
}

criterion_group!(benches, c_abi);
criterion_main!(benches);
