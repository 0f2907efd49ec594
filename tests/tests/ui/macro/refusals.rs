use tiling_core::prelude::*;

fn check(rank: i64) -> Result<()> {
    ensure!(rank > 1, "the rank is too low");
    decline!("the rank is {}", rank)
}

fn main() {}
