//! The stock operators, exported to CANN.

tiling_cann::export!(tiling_ops);
