//! The results of a tiling, besides the struct's bytes.

use crate::{Result, ensure};

/// The most workspaces that a kernel can have.
pub const MAX_WORKSPACES: usize = 16;

/// How to launch the kernel. An option is `None` where the tiling left it to the host.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Launch {
    /// The kernel variant.
    pub tiling_key: u64,
    /// The number of blocks.
    pub block_dim: u32,
    /// Whether outputs must be cleared for atomic adds. The graph engine's default is `true`.
    pub atomic_clean: Option<bool>,
    /// The branch that a graph takes next. The graph engine's default is −1.
    pub tiling_cond: Option<i32>,
    /// 1 if all blocks must run at the same time; the default is 0.
    pub schedule_mode: Option<u32>,
    /// The bytes of dynamic UB; the default is 0.
    pub local_memory_size: Option<u32>,
    /// The number of blocks on the AI CPU; the default is 0.
    pub aicpu_block_dim: Option<u32>,
    /// The threads of a SIMT block.
    pub simt_block_dim: Option<[u32; 3]>,
    /// The blocks of a SIMT grid.
    pub simt_grid_dim: Option<[u32; 3]>,
    /// Whether the kernel would do nothing, so that the host need not launch it.
    pub skip_launch: Option<bool>,
    pub(crate) workspace_count: usize,
    /// Those past the count are left over from earlier calls.
    pub(crate) workspace_sizes: [u64; MAX_WORKSPACES],
}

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
    #[inline]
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

impl PartialEq for Launch {
    fn eq(&self, other: &Self) -> bool {
        let scalars = |launch: &Self| {
            let Self {
                tiling_key,
                block_dim,
                atomic_clean,
                tiling_cond,
                schedule_mode,
                local_memory_size,
                aicpu_block_dim,
                simt_block_dim,
                simt_grid_dim,
                skip_launch,
                workspace_count: _,
                workspace_sizes: _,
            } = *launch;
            let sizes = [schedule_mode, local_memory_size, aicpu_block_dim];
            let flags = [atomic_clean, skip_launch];
            (tiling_key, block_dim, flags, tiling_cond, sizes, simt_block_dim, simt_grid_dim)
        };
        scalars(self) == scalars(other) && self.workspaces() == other.workspaces()
    }
}

impl Eq for Launch {}
