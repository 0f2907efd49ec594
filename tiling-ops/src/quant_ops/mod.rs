//! The quant operators that LLM serving calls. The feature `quant` turns them on.

pub mod ascend_quant_v2;
pub mod dynamic_mx_quant;
pub mod dynamic_quant;

#[cfg(feature = "host")]
tiling_core::stock_operators!(if cfg!(feature = "quant"));
