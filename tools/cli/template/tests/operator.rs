use my_crate as _;

#[test]
fn every_call_is_planned_or_refused() -> tiling_core::Result<()> {
    tiling_core::sweep::check("MyOp")
}
