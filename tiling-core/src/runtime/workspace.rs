//! From the workspaces that a tiling asks for to those that a host allocates.

use crate::op::Launch;
use crate::{Result, ensure};

const ALIGN: u64 = 512;

/// Rounds each size up, then fills the remaining positions from `known`, if that has any.
pub(super) fn settle(launch: &mut Launch, known: &[i64]) -> Result<()> {
    const MAX: u64 = i64::MAX.cast_unsigned() / ALIGN * ALIGN;
    let tiled = launch.workspace_count;
    for size in &mut launch.workspace_sizes[..tiled] {
        let bytes = *size;
        ensure!(bytes <= MAX, [workspaces], "one has {bytes} bytes, but at most {MAX} is allowed");
        *size = bytes.next_multiple_of(ALIGN);
    }
    if known.is_empty() { Ok(()) } else { append(launch, known) }
}

fn append(launch: &mut Launch, known: &[i64]) -> Result<()> {
    let (tiled, count) = (launch.workspace_count, known.len());
    ensure!(tiled <= count, [workspaces], "the tiling gives {tiled}, but the node has {count}");
    for (index, (size, &bytes)) in
        launch.workspace_sizes.iter_mut().zip(known).enumerate().skip(tiled)
    {
        ensure!(bytes >= -1, [known_workspaces], "item {index} is {bytes}, but must be -1 or more");
        *size = bytes.max(0).cast_unsigned();
    }
    launch.workspace_count = count;
    Ok(())
}
