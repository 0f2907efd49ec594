use tiling_core::prelude::*;

#[tiling_enum]
#[repr(u8)]
enum Side {
    Left = 1,
}

#[tiling_data]
struct Sides<const N: usize> {
    sides: [Side; N],
}

#[tiling_data(max_size = 16)]
struct Values<T, const N: usize> {
    values: [T; N],
}

#[tiling_data]
type TooLarge = Values<u64, 3>;

#[tiling_data(size = 4, dense)]
type Padded = Values<u32, 1>;

fn main() {
    let _: Values<Side, 1> = tiling_core::bytemuck::Zeroable::zeroed();
}
