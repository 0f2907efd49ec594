tiling_cli::main!(my_crate);
