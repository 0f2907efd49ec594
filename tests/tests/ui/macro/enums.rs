use tiling_core::prelude::*;

#[tiling_enum]
#[repr(usize)]
enum Wide {
    Only,
}

#[tiling_enum]
enum Payload {
    Tile(u32),
}

#[tiling_enum]
enum Namesakes {
    PerToken,
    #[tiling(name = "per_token")]
    PerRow,
}

#[tiling_enum]
struct NoEnum;

fn main() {}
