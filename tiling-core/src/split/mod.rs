//! Ways to split work among cores and through UB, so that an operator holds policy only.
//!
//! | to | use |
//! |---|---|
//! | cut into tiles of one size, with a tail | [`Tiles::new`] |
//! | deal work to cores, the same amount to all but the last | [`Tiles::deal`], [`Tiles::deal_aligned`] |
//! | cut into parts that differ by one at most | [`Even`] |
//! | lay cores over a matrix | [`Grid`] |
//! | see what fits UB | [`Ub`], [`Buffer`] |
//! | find the largest size that fits | [`largest`], [`smallest`] |
//! | broadcast, and merge axes | [`broadcast`], [`Broadcast`] |
//!
//! Nothing here allocates, or takes time that grows with a tensor.

mod broadcast;
mod even;
mod grid;
mod search;
mod tiles;
mod ub;

pub use broadcast::{Broadcast, broadcast};
pub use even::Even;
pub use grid::Grid;
pub use search::{largest, smallest};
pub use tiles::Tiles;
pub use ub::{Buffer, UB_ALIGN, Ub};
