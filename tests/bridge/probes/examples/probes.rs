//! The `tiling` command for the probes.

tiling_cli::main!(bridge_probes);
