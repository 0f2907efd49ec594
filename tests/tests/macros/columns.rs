//! `#[combinations]`, names in CANN, and the columns of an `OpDef`.

use tiling_core::prelude::*;
use tiling_core::{Call, TensorDesc};

use crate::{Seen, call, refusal, report, seen};

fn columns(operator: &str, family: Family) -> Result<Vec<String>> {
    let cell = |(dtype, format): (&DType, &Format)| match *format {
        Format::ND => dtype.to_string(),
        other => format!("{dtype}:{other}"),
    };
    let columns = call(operator).operator.columns(family)?;
    Ok(columns
        .iter()
        .map(|it| Vec::from_iter(it.dtypes.iter().zip(&it.formats).map(cell)).join(" "))
        .collect())
}

const PRODUCTS: [[DType; 3]; 3] = [[F16, F16, F16], [I8, I8, I32], [Bf16, F32, F32]];

#[op_tiling(Product, soc = [Ascend910B, Ascend950], kernel_file = "product_apt")]
#[combinations(of = [x, w, y], dtypes = PRODUCTS, formats = [[ND; 3], [ND, FRACTAL_NZ, FRACTAL_NZ], [ND; 3]])]
#[combinations(of = [x], dtypes = [[F16], [I8]], soc = [Ascend910B])]
fn product(
    #[input] x: Tensor,
    #[input] w: Option<Tensor>,
    #[output(shape = x)] y: Tensor,
) -> Result<Plan<Seen>> {
    report([y.dtype().code(), y.format().code().into()])
}

#[test]
fn a_table_decides_an_output_and_refuses_the_first_tensor_that_fits_no_row() -> Result<()> {
    let of = |x| call("Product").tensor("x", x, [4]);
    assert_eq!(seen(&of(F16)?), [F16.code(), 2]);
    assert_eq!(seen(&of(I8)?), [I32.code(), 29]);
    assert_eq!(
        seen(&Call::new("Product", "Ascend950PR_9589")?.tensor("x", Bf16, [4])?),
        [F32.code()]
    );
    for (call, expected) in [
        (of(U8)?, "x: dtype is uint8, but must be float16, int8 or bfloat16"),
        (of(Bf16)?, "x: dtype is bfloat16, but must be float16 or int8 on Ascend910B"),
        (
            of(F16)?.tensor("w", F32, [4])?,
            "w, x: dtype is float32, but must be float16 to agree with x",
        ),
        (
            of(I8)?.tensor("w", I8, [4])?,
            "w, x: format is ND, but for int8 must be FRACTAL_NZ to agree with x",
        ),
        (
            of(F16)?.tensor("y", I32, [4])?,
            "y, x: dtype is int32, but must be float16 to agree with x and w",
        ),
    ] {
        assert_eq!(refusal(&call), expected);
    }
    assert_eq!(call("Product").operator.infer_dtypes(&[], &[vec![Bf16]])?, [[F32]]);
    Ok(())
}

#[test]
fn each_family_has_its_own_columns() -> Result<()> {
    let common = ["float16 float16 float16", "int8 int8:FRACTAL_NZ int32:FRACTAL_NZ"];
    assert_eq!(columns("Product", Family::Ascend910B)?, common);
    assert_eq!(
        columns("Product", Family::Ascend950)?,
        [&common[..], &["bfloat16 float32 float32"]].concat()
    );
    let operator = call("Product").operator;
    assert_eq!(operator.families(), [Family::Ascend910B, Family::Ascend950]);
    assert_eq!(operator.kernel_file(Family::Ascend950), Some("product_apt"));
    let refusal = columns("Product", Family::Ascend310P).unwrap_err();
    assert_eq!(refusal.to_string(), "platform: Product has no tiling for Ascend310P");
    Ok(())
}

#[op_tiling(Ruled)]
fn ruled(
    platform: &Platform,
    #[input(dtype = if platform.is_regbase() { &[F16, Bf16][..] } else { &[F16] }, format = [NCHW, NHWC])]
    x: Tensor,
    #[input(dtype = x, read = scaled)] scale: Option<Tensor>,
    #[output(dtype = if scaled { dst_type } else { x.dtype() })] ys: TensorList,
    #[attr(default = I8, one_of = [I8])] dst_type: DType,
    #[attr(default = true)] scaled: bool,
) -> Result<Plan<Seen>> {
    report([])
}

#[test]
fn columns_cover_every_value_of_the_attrs_that_rules_read() -> Result<()> {
    let expected = [
        "float16:NCHW float16 float16",
        "float16:NCHW float16 int8",
        "float16:NHWC float16 float16",
        "float16:NHWC float16 int8",
    ];
    assert_eq!(columns("Ruled", Family::Ascend910B)?, expected);
    assert_eq!(columns("Ruled", Family::Ascend950)?.len(), 8);
    Ok(())
}

#[test]
fn an_input_that_is_not_read_is_not_checked() -> Result<()> {
    let mut x = TensorDesc::new(F16, [4]);
    x.format = Format::NCHW;
    let call = call("Ruled").operand("x", x)?.tensor("scale", I8, [1])?;
    assert_eq!(refusal(&call), "scale, x: dtype is int8, but must be float16 to agree with x");
    call.attr("scaled", false).plan().map(drop)
}

#[op_tiling(AnyDestination)]
fn any_destination(#[output(dtype = to)] y: Tensor, #[attr] to: DType) -> Result<Plan<Seen>> {
    report([])
}

#[op_tiling(ByCode)]
fn by_code(
    #[output(dtype = DType::from_code(code))] y: Tensor,
    #[attr] code: i64,
) -> Result<Plan<Seen>> {
    report([])
}

#[op_tiling(ByRank)]
fn by_rank(
    #[input(dtype = F16)] x: Tensor,
    #[output(dtype = if x.rank() > 1 { F16 } else { F32 })] y: Tensor,
) -> Result<Plan<Seen>> {
    report([])
}

#[test]
fn what_cannot_be_listed_is_named() {
    for (operator, expected) in [
        ("Inputs", "x: may have any dtype"),
        ("AnyDestination", "y: may have any dtype, but an OpDef must list them; give `to` a list"),
        ("ByCode", "code: decides a dtype, so an OpDef needs its values listed"),
        ("ByRank", "y: its dtype rule reads a shape"),
    ] {
        let refusal = columns(operator, Family::Ascend910B).unwrap_err().to_string();
        assert!(refusal.starts_with(expected), "{refusal}");
    }
}

#[op_tiling(Renamed, cores = Vector)]
fn renamed(
    platform: &Platform,
    #[input(name = "Var", dtype = [F32])] var: Tensor,
    #[output(in_place = var)] updated: Tensor,
    #[attr(name = "stepSize", default = 1)] step_size: i64,
) -> Result<Plan<Seen>> {
    ensure!(step_size <= var.elements(), [step_size, var], "is too long");
    report([updated.elements(), step_size, platform.aic_cores])
}

#[test]
fn callers_see_canns_names() -> Result<()> {
    let call = call("Renamed").tensor("Var", F32, [4])?;
    assert_eq!(seen(&call.clone().attr("stepSize", 2)), [4, 2]);
    assert_eq!(refusal(&call.clone().attr("stepSize", 5)), "stepSize, Var: is too long");
    let output = &call.operator.signature().outputs[0];
    assert_eq!((output.name, output.def_name(), output.in_place), ("updated", "Var", Some("Var")));
    assert_eq!(
        refusal(&call.tensor("updated", F32, [5])?),
        "updated, Var: shape is [5], but must be [4] to agree with Var"
    );
    Ok(())
}

#[test]
fn a_vector_operator_sees_no_cube_core() -> Result<()> {
    assert_eq!(seen::<3>(&call("Renamed").tensor("Var", F32, [4])?)[2], 0);
    Ok(())
}
