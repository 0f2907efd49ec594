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

macro_rules! options {
    ($($(#[$doc:meta])* $name:ident: $ty:ty $(= $default:expr)?,)*) => {
        $(options!(@one $(#[$doc])* $name: $ty $(= $default)?);)*
    };
    (@one $(#[$doc:meta])* $name:ident: $ty:ty = $default:expr) => {
        $(#[$doc])*
        #[doc = concat!("It is `", stringify!($default), "` by default.")]
        pub fn $name(self) -> $ty {
            self.results.launch.$name.unwrap_or($default)
        }
    };
    (@one $(#[$doc:meta])* $name:ident: $ty:ty) => {
        $(#[$doc])*
        pub fn $name(self) -> Option<$ty> {
            self.results.launch.$name
        }
    };
}

impl<'a> Tiled<'a> {
    /// What the cache did.
    pub fn cache(self) -> CacheStatus {
        self.cache
    }

    /// The bytes for the kernel: the struct, then any appendices.
    pub fn data(self) -> &'a [u8] {
        &self.results.data
    }

    /// The bytes of each workspace: the tiling's rounded up to 512, then the remaining known ones.
    pub fn workspaces(self) -> &'a [u64] {
        self.results.launch.workspaces()
    }

    /// The kernel variant.
    pub fn tiling_key(self) -> u64 {
        self.results.launch.tiling_key
    }

    /// The number of blocks.
    pub fn block_dim(self) -> u32 {
        self.results.launch.block_dim
    }

    crate::__with_launch_options!(options);

    /// The same results without the defaults, as [`verify`](crate::verify::verify) takes them.
    pub fn launch(self) -> &'a Launch {
        &self.results.launch
    }

    /// The strategy that made the plan.
    pub fn strategy(self) -> Strategy {
        self.results.strategy
    }
}
