//! The stock operators' descriptions notice a field that is spoiled.

use tiling_core::DType::*;
use tiling_core::verify::FindingKind::*;
use tiling_core::verify::{Report, verify};
use tiling_core::{Call, Result, TilingData};
use tiling_ops::dynamic_block_quant::DynamicBlockQuantTilingData;
use tiling_ops::gelu_quant::{Approximate, GeluQuantTilingData};
use tiling_ops::hc_pre::HcPreTilingData;

use crate::assert_fault;

fn spoiled<D: TilingData>(call: &Call, spoil: impl FnOnce(&mut D)) -> Result<Report> {
    assert!(call.verify()?.is_ok(), "{call}");
    let plan = call.plan()?;
    let mut data = plan.read::<D>()?;
    spoil(&mut data);
    verify(call, &plan.launch, data.to_bytes().as_ref())
}

#[test]
fn gelu_quant() -> Result<()> {
    let call = Call::new("GeluQuant", "Ascend950PR_9589")?.tensor("x", F16, [64, 1024])?;
    let with = |spoil: fn(&mut GeluQuantTilingData)| spoiled(&call, spoil);
    assert_fault(&with(|it| it.approximate = Approximate::Tanh)?, Field, "approximate is \"tanh\"");
    assert_fault(&with(|it| it.round_mode = 99)?, Field, "roundMode is 99");
    assert_fault(&with(|it| it.dst_type = 35)?, Field, "but the attr dst_type is int8 (2)");
    Ok(())
}

#[test]
fn dynamic_block_quant() -> Result<()> {
    let call =
        Call::new("DynamicBlockQuant", "Ascend950PR_9589")?.tensor("x", F16, [4, 64, 1024])?;
    let with = |spoil: fn(&mut DynamicBlockQuantTilingData)| spoiled(&call, spoil);
    let clamped = with(|it| it.batch_num = 1)?;
    assert_fault(&clamped, Kernel, "core 16: has no rows");
    assert!(clamped.to_string().contains("gap: no core writes rows 64..256"), "{clamped}");
    assert_fault(&with(|it| it.col_ub_factor /= 2)?, Buffer, "of the buffer `x`");
    assert!(with(|it| it.col_ub_factor += 128)?.is_ok());
    assert_fault(&with(|it| it.min_scale = 1.0)?, Field, "minScale is 1.0");
    assert_fault(&with(|it| it.dst_type_max = 15.0)?, Field, "dstTypeMax is 15.0");
    Ok(())
}

#[test]
fn dynamic_block_quant_minds_a_block_too_many() -> Result<()> {
    for (soc, kind) in [("Ascend910B3", Bounds), ("Ascend950PR_9589", Kernel)] {
        let call =
            Call::new("DynamicBlockQuant", soc)?.tensor("x", F16, [640, 128])?.attr("dst_type", I8);
        let mut plan = call.plan()?;
        plan.launch.block_dim += 1;
        let core = format!("core {}: ", plan.launch.block_dim - 1);
        assert_fault(&verify(&call, &plan.launch, &plan.data)?, kind, &core);
    }
    Ok(())
}

#[test]
fn hc_pre() -> Result<()> {
    let call = Call::new("HcPre", "Ascend910B3")?
        .tensor("x", Bf16, [64, 4, 4096])?
        .tensor("hc_fn", F32, [24, 16384])?
        .tensor("hc_scale", F32, [3])?
        .tensor("hc_base", F32, [24])?;
    let with = |spoil: fn(&mut HcPreTilingData)| spoiled(&call, spoil);
    assert_fault(&with(|it| it.bs += 1)?, Field, "bs is 65");
    assert!(with(|it| it.cube_block_dim_m = 0)?.is_ok(), "the classic kernel does not read it");
    assert_fault(&with(|it| it.mult_core_split_k_size *= 2)?, Kernel, "the last slice");
    assert_fault(&with(|it| it.iter_times = 1)?, Field, "iterTimes is 1");
    assert_fault(&with(|it| it.hc_eps = f32::NAN)?, Field, "hcEps is NaN");
    assert_fault(&with(|it| it.norm_eps = 0.0)?, Field, "normEps is 0.0");

    let long = with(|it| (it.d, it.k, it.d_loop) = (4 * it.d, 4 * it.k, 4))?;
    assert_fault(&long, Wrap, "k is 65536, which wraps in the kernel's u16");

    let mut plan = call.plan()?;
    assert!(call.verify()?.to_string().contains("warning: the cores meet at a barrier"));
    plan.launch.block_dim += 1;
    assert_fault(&verify(&call, &plan.launch, &plan.data)?, BlockDim, "the 20 cube cores");
    Ok(())
}
