//! What the runner reports. `runner/events.h` is the other side.

use serde::Deserialize;

use crate::build::Frame;

/// A call stack, from the innermost frame.
pub(super) type Site = Vec<Frame>;

/// Who did something, and where.
#[derive(Deserialize)]
pub(super) struct At {
    pub(super) core: i64,
    /// Whether it is the cube core beside that vector core.
    pub(super) cube: bool,
    pub(super) site: Site,
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub(super) enum Event {
    /// `{}` in the message stands for `other`.
    Finding {
        at: At,
        weight: Weight,
        kind: String,
        other: Site,
        message: String,
    },
    /// A use of bytes that are not all within their tensor.
    Outside {
        at: At,
        tensor: usize,
        write: bool,
        start: i64,
        end: i64,
    },
    /// The first integer, or the first float, that was made up.
    Guess {
        at: At,
        integer: bool,
    },
    Writes(Writes),
    /// The buffers that were in UB together, each as bytes, copies and where it was made, and
    /// the end of what was used.
    Stage {
        at: At,
        reach: i64,
        buffers: Vec<(i64, i64, Site)>,
    },
    /// The first wait for all blocks.
    Barrier {
        at: At,
    },
    /// A core has ended.
    Core {
        at: At,
        barriers: u32,
        workspace: i64,
    },
    /// Whether every core ran to its end.
    End {
        complete: bool,
    },
}

/// What one line of one core wrote to a tensor, after `phase` barriers.
#[derive(Deserialize)]
pub(super) struct Writes {
    pub(super) at: At,
    pub(super) tensor: usize,
    pub(super) phase: u32,
    pub(super) atomic: bool,
    /// In bytes: the start, the length of a run, the count of runs, and their pitch.
    pub(super) extents: Vec<[i64; 4]>,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Weight {
    Fault,
    /// A correct kernel may do it, but it is the likely cause of any fault.
    Suspect,
    Warning,
}

impl Event {
    pub(super) fn sites(&self) -> Vec<&Site> {
        match self {
            Self::Finding { at, other, .. } => vec![&at.site, other],
            Self::Barrier { at }
            | Self::Outside { at, .. }
            | Self::Guess { at, .. }
            | Self::Writes(Writes { at, .. }) => {
                vec![&at.site]
            }
            Self::Stage { buffers, .. } => buffers.iter().map(|(.., site)| site).collect(),
            Self::Core { .. } | Self::End { .. } => Vec::new(),
        }
    }
}
