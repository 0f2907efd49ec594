//! A plan from anywhere: a tiling here, a case file or a C++ library.

#[allow(dead_code)]
mod call;
mod difference;
mod expect;
mod words;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tiling_core::Call;
use tiling_core::layout::StructLayout;
use tiling_core::op::{Launch, Planned};
use tiling_core::verify::FindingKind;

use crate::finding::Finding;
use crate::reply::LaunchOptions;
use crate::{cases, dump};
#[allow(unused_imports)]
pub(crate) use call::{FullCall, Slot};
pub(crate) use expect::Expect;

/// What a kernel is launched with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    pub(crate) launch: Launch,
    pub(crate) data: Vec<u8>,
}

impl From<Planned> for Plan {
    fn from(planned: Planned) -> Self {
        Self { launch: planned.launch, data: planned.data }
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct JsonPlan {
    tiling_key: u64,
    block_dim: u32,
    #[serde(default)]
    workspaces: Vec<u64>,
    tiling_data: String,
    #[serde(flatten)]
    options: LaunchOptions,
}

impl Plan {
    /// Reads the form that `tiling batch` prints.
    pub(crate) fn from_json(json: &RawValue) -> Result<Self, Finding> {
        let plan: JsonPlan = serde_json::from_str(json.get())
            .map_err(|error| Finding::new("plan", cases::message_of(&error)))?;
        let mut launch = Launch::new(plan.tiling_key, plan.block_dim, &plan.workspaces)
            .map_err(|error| Finding::new(FindingKind::Workspace.name(), error))?;
        plan.options.apply(&mut launch);
        let data = dump::unhex(&plan.tiling_data)
            .map_err(|cause| Finding::new(FindingKind::Data.name(), cause))?;
        Ok(Self { launch, data })
    }

    /// The struct that the key selects, if the operator has that key.
    fn layout(&self, call: &Call) -> Option<&'static StructLayout> {
        let platform = Some(&call.setup.platform);
        Some(call.operator.strategy_for(self.launch.tiling_key, platform).ok()?.data())
    }

    /// Every result but the data, by its name in JSON, as the kernel is launched with it.
    fn results(&self) -> impl Iterator<Item = (&'static str, Value)> {
        let launch = &self.launch;
        let always = [
            ("tiling_key", launch.tiling_key.into()),
            ("block_dim", launch.block_dim.into()),
            ("workspaces", launch.workspaces().into()),
        ];
        always.into_iter().chain(LaunchOptions::from(launch).or_defaults())
    }
}
