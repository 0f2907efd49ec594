use serde_json::json;

use crate::*;

#[test]
fn unknown_dims_and_ranks_need_no_soc() {
    let outputs = json!([
        {"name": "y", "shape": [3, -1, 96], "dtype": "int8"},
        {"name": "out_scale", "shape": [3, -1], "dtype": "float32"},
    ]);
    assert_eq!(
        tiling("infer GeluQuant x=half:[3,-1,96] --json").replies(),
        [json!({"outputs": outputs})]
    );
    let text =
        tiling("infer GeluQuant x=half:-2 input_scale=half:-1 quant_mode=static dst_type=hif8")
            .ok();
    assert_eq!(text, "y          hifloat8[-2]\nout_scale  float32[-2] (not written)\n");
}

#[test]
fn a_call_that_breaks_a_rule_is_refused() {
    tiling("infer GeluQuant x=int8:-1x4").fails(1, "x: dtype is int8, but must be");
    tiling("infer DynamicBlockQuant x=half:-1")
        .fails(1, "x: rank of [-1] is 1, but must be 2 or 3");
    tiling("infer OnesLike x=half:4 y=half:4").fails(2, "`y` is an output");
}
