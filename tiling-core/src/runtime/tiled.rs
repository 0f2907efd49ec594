//! The results of a call.

use std::fmt;

use crate::op::{Launch, Strategy};

/// What the cache did for a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CacheStatus {
    /// It had the plan.
    Hit,
    /// The tiling ran, and the plan was stored.
    Missed,
    /// The tiling ran, and nothing was stored: there is no cache, the key is invalid, or the call
    /// failed.
    Disabled,
}

impl CacheStatus {
    /// `hit`, `missed` or `disabled`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Hit => "hit",
            Self::Missed => "missed",
            Self::Disabled => "disabled",
        }
    }
}

impl fmt::Display for CacheStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// All that a call leaves, in the node or in its cache.
#[derive(Clone, Debug)]
pub(super) struct Results {
    pub(super) strategy: Strategy,
    /// With the final workspaces.
    pub(super) launch: Launch,
    /// How many of those the tiling gave.
    pub(super) tiled_workspaces: usize,
    /// With the appendices.
    pub(super) data: Vec<u8>,
    /// The sizes of the arguments and then of the workspaces, if there is an appendix.
    pub(super) sizes: Vec<u64>,
}

/// The results of a call, borrowed from its node. Those that the tiling left unset have the graph
/// engine's defaults.
#[derive(Clone, Copy, Debug)]
pub struct Tiled<'a> {
    pub(super) results: &'a Results,
    pub(super) cache: CacheStatus,
}

macro_rules! results {
    ($($(#[$doc:meta])* $name:ident: $ty:ty $(= $default:expr)?,)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(self) -> $ty {
            self.results.launch.$name $(.unwrap_or($default))?
        }
    )*};
}

impl<'a> Tiled<'a> {
    /// What the cache did.
    #[inline]
    pub fn cache(self) -> CacheStatus {
        self.cache
    }

    /// The bytes for the kernel: the struct, then any appendices.
    #[inline]
    pub fn data(self) -> &'a [u8] {
        &self.results.data
    }

    /// The bytes of each workspace: the tiling's rounded up to 512, then the remaining known ones.
    #[inline]
    pub fn workspaces(self) -> &'a [u64] {
        self.results.launch.workspaces()
    }

    results! {
        /// The kernel variant.
        tiling_key: u64,
        /// The number of blocks.
        block_dim: u32,
        /// Whether outputs must be cleared for atomic adds; `true` by default.
        atomic_clean: bool = true,
        /// The branch that a graph takes next; −1 by default.
        tiling_cond: i32 = -1,
        /// 1 if all blocks must run at the same time; 0 by default.
        schedule_mode: u32 = 0,
        /// The bytes of dynamic UB; 0 by default.
        local_memory_size: u32 = 0,
        /// The number of blocks on the AI CPU; 0 by default.
        aicpu_block_dim: u32 = 0,
        /// The threads of a SIMT block.
        simt_block_dim: Option<[u32; 3]>,
        /// The blocks of a SIMT grid.
        simt_grid_dim: Option<[u32; 3]>,
        /// Whether the host need not launch the kernel; `false` by default.
        skip_launch: bool = false,
    }

    /// The same results without the defaults, as [`verify`](crate::verify::verify) takes them.
    #[inline]
    pub fn launch(self) -> &'a Launch {
        &self.results.launch
    }

    /// The strategy that made the plan.
    #[inline]
    pub fn strategy(self) -> Strategy {
        self.results.strategy
    }
}
