//! What the engines do beyond the recorded cases of the stock operators.

mod assertions;
mod descriptions;
mod operators;
mod options;

use tiling_core::{Call, DType, TensorDesc};
use tiling_ops as _;

/// A call on 64 cores with 248 KiB of UB. The inputs are in order.
fn call<const N: usize>(operator: &str, inputs: [TensorDesc; N]) -> Call {
    let mut call = Call::new(operator, "Ascend950PR_9589").unwrap();
    call.inputs = Vec::from(inputs.map(|input| vec![input]));
    call
}

fn tensor(dtype: DType, shape: &[i64]) -> TensorDesc {
    TensorDesc::new(dtype, shape)
}

fn view(dtype: DType, shape: &[i64], strides: &[i64]) -> TensorDesc {
    let mut view = tensor(dtype, shape);
    view.strides = Some(strides.to_vec());
    view
}

#[track_caller]
fn refusal(call: &Call) -> String {
    call.plan().unwrap_err().to_string()
}
