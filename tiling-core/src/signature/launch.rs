//! The results of a tiling, besides the struct's bytes.

use crate::{Result, ensure};

/// The most workspaces that a kernel can have.
pub const MAX_WORKSPACES: usize = 16;

/// The one list of the results that a tiling may leave to the host. It calls the macro `$define`
/// with each one's doc, name and type, and the graph engine's default where that has one.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_launch_options {
    ($define:ident) => {
        $define! {
            /// Whether outputs must be cleared for atomic adds.
            atomic_clean: bool = true,
            /// The branch that a graph takes next.
            tiling_cond: i32 = -1,
            /// The schedule mode: 1 if all blocks must run at the same time.
            schedule_mode: u32 = 0,
            /// The bytes of dynamic UB.
            local_memory_size: u32 = 0,
            /// The number of blocks on the AI CPU.
            aicpu_block_dim: u32 = 0,
            /// The threads of a SIMT block.
            simt_block_dim: [u32; 3],
            /// The blocks of a SIMT grid.
            simt_grid_dim: [u32; 3],
            /// Whether the kernel would do nothing, so that the host need not launch it. CANN
            /// cannot be told so, and the rest of the plan must therefore still suit the kernel.
            skip_launch: bool = false,
        }
    };
}

macro_rules! launch {
    ($($(#[$doc:meta])* $name:ident: $ty:ty $(= $default:expr)?,)*) => {
        /// How to launch the kernel. An option is `None` where the tiling left it to the host.
        #[derive(Clone, Debug, Default)]
        #[non_exhaustive]
        pub struct Launch {
            /// The kernel variant.
            pub tiling_key: u64,
            /// The number of blocks.
            pub block_dim: u32,
            $(
                $(#[$doc])*
                $(#[doc = concat!("The graph engine's default is `", stringify!($default), "`.")])?
                pub $name: Option<$ty>,
            )*
            pub(crate) workspace_count: usize,
            /// Those past the count are left over from earlier calls.
            pub(crate) workspace_sizes: [u64; MAX_WORKSPACES],
        }

        impl Launch {
            #[inline]
            pub(crate) fn copy_options_from(&mut self, other: &Self) {
                $(self.$name = other.$name;)*
            }
        }

        impl PartialEq for Launch {
            fn eq(&self, other: &Self) -> bool {
                (self.tiling_key, self.block_dim) == (other.tiling_key, other.block_dim)
                    && self.workspaces() == other.workspaces()
                    $(&& self.$name == other.$name)*
            }
        }
    };
}

__with_launch_options!(launch);

impl Eq for Launch {}

impl Launch {
    /// A launch that no tiling here made, such as one from a log.
    ///
    /// # Errors
    ///
    /// If there are more than [`MAX_WORKSPACES`].
    pub fn new(tiling_key: u64, block_dim: u32, workspaces: &[u64]) -> Result<Self> {
        let mut launch = Self { tiling_key, block_dim, ..Self::default() };
        launch.set_workspaces(workspaces)?;
        Ok(launch)
    }

    /// The bytes of each workspace.
    pub fn workspaces(&self) -> &[u64] {
        &self.workspace_sizes[..self.workspace_count]
    }

    pub(crate) fn set_workspaces(&mut self, sizes: &[u64]) -> Result<()> {
        let count = sizes.len();
        ensure!(
            count <= MAX_WORKSPACES,
            [workspaces],
            "there are {count}, but at most {MAX_WORKSPACES} are allowed"
        );
        self.workspace_count = count;
        self.workspace_sizes[..count].copy_from_slice(sizes);
        Ok(())
    }
}
