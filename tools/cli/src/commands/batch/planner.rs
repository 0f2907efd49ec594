//! Plans for a stream of cases, without the runtime.

use tiling_core::op::{Launch, Setup, Tiler};
use tiling_core::{Call, Result};

/// Keeps operators prepared, since most cases differ from an earlier one only in their tensors.
#[derive(Default)]
pub(super) struct Planner {
    tilers: foldhash::HashMap<Setup, Tiler>,
    launch: Launch,
    data: Vec<u8>,
}

impl Planner {
    /// At this many it starts afresh, so that memory stays flat.
    const MAX_TILERS: usize = 1024;

    pub(super) fn plan(&mut self, call: &Call) -> Result<(&Launch, &[u8])> {
        let Self { tilers, launch, data } = self;
        let tiler = match tilers.get(&call.setup) {
            Some(tiler) if std::ptr::eq(tiler.operator(), call.operator) => tiler,
            _ => {
                let tiler = call.operator.prepare(&call.setup)?;
                if tilers.len() == Self::MAX_TILERS {
                    tilers.clear();
                }
                &*tilers.entry(call.setup.clone()).insert_entry(tiler).into_mut()
            }
        };
        data.resize(call.operator.max_data_size(), 0);
        let strategy =
            call.with_operands(|inputs, outputs| tiler.tile(inputs, outputs, data, launch))?;
        Ok((launch, &data[..strategy.data().size]))
    }
}
