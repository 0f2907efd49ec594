//! The `tiling` command with the stock operators.

tiling_cli::main!(tiling_ops);
tiling_core::stock_operators!(all);
