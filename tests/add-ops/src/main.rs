tiling_cli::main!(add_ops);
