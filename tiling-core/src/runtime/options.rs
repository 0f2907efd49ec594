//! What a host decides about a node.

use std::fmt;
use std::sync::Arc;

use super::{Argument, DumpSink};
use crate::op::{MAX_WORKSPACES, Signature};
use crate::{Result, ensure};

/// The data is padded to the original size, so a wrong one must not exhaust memory.
const MAX_ORIGINAL_SIZE: usize = 16 << 20;

/// What a host decides about a [`Node`](super::Node). The default has a cache, no limit on the data
/// and no appendix.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(super) cache_entries: usize,
    pub(super) cache_evicted: usize,
    pub(super) capacity: usize,
    pub(super) known_workspaces: Vec<i64>,
    pub(super) memcheck: bool,
    pub(super) original_size: usize,
    pub(super) dump: Option<Arc<dyn DumpSink>>,
    pub(super) arguments: Option<Vec<Argument>>,
    pub(super) late_output_shapes: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            cache_entries: 120,
            cache_evicted: 8,
            capacity: usize::MAX,
            known_workspaces: Vec::new(),
            memcheck: false,
            original_size: 0,
            dump: None,
            arguments: None,
            late_output_shapes: false,
        }
    }
}

impl Options {
    /// Keeps up to `entries` plans; one more drops the `evicted` least recent. The default is 120
    /// and 8. Dropping scans all entries, so a large cache should drop many at a time.
    pub fn cache(self, entries: usize, evicted: usize) -> Self {
        Self { cache_entries: entries, cache_evicted: evicted, ..self }
    }

    /// Runs the tiling for every call.
    pub fn no_cache(self) -> Self {
        self.cache(0, 0)
    }

    /// Limits the data, appendices included, to `bytes` rounded up to 8: CANN's `op_para_size`.
    pub fn capacity(self, bytes: usize) -> Self {
        Self { capacity: bytes.checked_next_multiple_of(8).unwrap_or(usize::MAX), ..self }
    }

    /// The workspaces known at compile time, with −1 for a size that is not. A tiling may give
    /// fewer, and these fill the remaining positions as they are, with 0 for −1.
    pub fn known_workspaces(self, sizes: impl Into<Vec<i64>>) -> Self {
        Self { known_workspaces: sizes.into(), ..self }
    }

    /// Whether to append the sizes of the arguments and workspaces: CANN's `_memcheck`.
    pub fn memcheck(self, memcheck: bool) -> Self {
        Self { memcheck, ..self }
    }

    /// Where the memcheck appendix starts, up to 16 MiB: CANN's `ori_op_para_size`. With 0, the
    /// default, it starts at the first multiple of 8 after the struct.
    pub fn original_size(self, bytes: usize) -> Self {
        Self { original_size: bytes, ..self }
    }

    /// Writes a record of each call to `sink`, and appends its index to the data.
    pub fn exception_dump(self, sink: Arc<dyn DumpSink>) -> Self {
        Self { dump: Some(sink), ..self }
    }

    /// The kernel's arguments, for the appendices. The default is each input that is present, then
    /// each output.
    pub fn arguments(self, arguments: impl Into<Vec<Argument>>) -> Self {
        Self { arguments: Some(arguments.into()), ..self }
    }

    /// Whether the outputs' shapes are known only after the kernel runs. If so, it has a last
    /// argument of 72 bytes for each output.
    pub fn late_output_shapes(self, late_output_shapes: bool) -> Self {
        Self { late_output_shapes, ..self }
    }

    pub(super) fn validate(&self, signature: &Signature) -> Result<()> {
        let &Self { cache_entries: entries, cache_evicted: evicted, original_size, .. } = self;
        ensure!(
            entries == 0 || (1..=entries).contains(&evicted),
            [cache],
            "evicts {evicted} at a time, but must evict from 1 to its {entries} entries"
        );
        let known = self.known_workspaces.len();
        ensure!(
            known <= MAX_WORKSPACES,
            [known_workspaces],
            "there are {known}, but at most {MAX_WORKSPACES} are allowed"
        );
        ensure!(
            original_size <= MAX_ORIGINAL_SIZE,
            [original_size],
            "is {original_size} bytes, but at most {MAX_ORIGINAL_SIZE} is allowed"
        );
        self.arguments.iter().flatten().try_for_each(|argument| argument.validate(signature))
    }
}

impl fmt::Debug for dyn DumpSink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("DumpSink")
    }
}
