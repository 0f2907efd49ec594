//! Our rules as CANN's `InferShape` and `InferDataType`.

use serde_json::{Value, json};
use tiling_core::DType::{self, Bf16, F16, F32, I8, I32, Undefined};

use crate::call::{Call, Tensor};
use crate::probes::{probe, unary, vector};
use crate::rig::CHECKED;

fn call(x: Tensor, size: Tensor, copies: usize) -> Call {
    let many = [Tensor::new(I8, &[7, -1]), Tensor::new(I32, &[-2])];
    let call = probe("Inferred").input([x]).input([]).input(many).input([size]);
    call.output([vector(0)]).output(vec![vector(0); copies]).output([vector(0)])
}

fn infer<const N: usize>(calls: [Call; N]) -> [Value; N] {
    CHECKED.tile(2, &calls.map(|call| call.with("infer", 1))).try_into().unwrap()
}

fn codes(dtypes: &[DType]) -> Value {
    dtypes.iter().map(|dtype| dtype.code()).collect()
}

#[test]
fn unknown_dims_ranks_and_values_are_carried_through() {
    let size = Tensor::constant(&[4, 5]);
    let [known, unknown] = infer([
        call(Tensor::new(F16, &[3, -1, 96]), size.clone(), 2).with("int", Bf16.code()),
        call(Tensor::new(F32, &[-2]), Tensor { on_host: false, ..size }, 2),
    ]);
    assert_eq!(known["value_mask"], 1 << 3);
    assert_eq!(known["shapes"], json!([[-1, 96], [7, -1], [-2], [9]]), "{known}");
    assert_eq!(
        known["dtypes"].as_array().unwrap()[..3],
        codes(&[Bf16, I8, I32]).as_array().unwrap()[..]
    );
    assert_eq!(unknown["shapes"], json!([[-2], [7, -1], [-2], [-1]]), "{unknown}");
    assert_eq!(unknown["dtypes"][0], I8.code());
}

#[test]
fn a_refusal_names_its_culprit_in_the_log() {
    let size = || Tensor::constant(&[1]);
    let [dtype, count] =
        infer([call(Tensor::new(Undefined, &[3]), size(), 2), call(vector(3), size(), 3)]);
    assert_eq!(dtype["dtypes"], Value::Null);
    assert!(dtype["log"].as_str().unwrap().starts_with("Inferred (node_1): x: "), "{dtype}");
    assert_eq!(count["shapes"], Value::Null);
    assert_eq!(count["log"], "Inferred (node_1): copies: has 3 tensors, but its rule gives 2");
}

#[test]
fn it_is_registered_only_on_request_and_only_with_rules() {
    for reply in infer([unary("OnesLike").with("library", 0), unary("Soc")]) {
        assert_eq!(reply, json!({"value_mask": 0, "dtypes": null, "shapes": null, "log": ""}));
    }
}
