//! A plan from anywhere: a tiling here, a case file or a C++ library.

mod call;
mod defined;
mod difference;
mod expect;

use serde::Deserialize;
use serde_json::Value;
use tiling_core::Call;
use tiling_core::layout::{StructLayout, Type};
use tiling_core::op::{Launch, Planned};
use tiling_core::verify::FindingKind;

use crate::dump;
use crate::error::message_of;
use crate::finding::Finding;
use crate::reply::LaunchOptions;
pub(crate) use call::{FullCall, Slot};
pub(crate) use difference::Difference;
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
    pub(crate) fn from_json(json: &str) -> Result<Self, Finding> {
        let plan: JsonPlan =
            serde_json::from_str(json).map_err(|error| Finding::new("plan", message_of(&error)))?;
        let mut launch = Launch::new(plan.tiling_key, plan.block_dim, &plan.workspaces)
            .map_err(|error| Finding::new(FindingKind::Workspace.name(), error))?;
        plan.options.apply(&mut launch);
        let data = dump::unhex(&plan.tiling_data)
            .map_err(|cause| Finding::new(FindingKind::Data.name(), cause))?;
        Ok(Self { launch, data })
    }

    /// The same plan, with the results that have the host's default left to the host.
    pub(crate) fn without_defaults(mut self) -> Self {
        LaunchOptions::from(&self.launch).without_defaults().apply(&mut self.launch);
        self
    }

    /// The struct that the key selects, if the operator has that key.
    pub(crate) fn layout(&self, call: &Call) -> Option<&'static StructLayout> {
        let platform = Some(&call.setup.platform);
        Some(call.operator.strategy_for(self.launch.tiling_key, platform).ok()?.data())
    }

    /// Zeroes the struct's padding, and adds any that is missing at its end. C++ leaves anything
    /// there, and rounds the size of a plain struct to less than 8.
    pub(crate) fn clear_padding(&mut self, layout: &StructLayout) {
        if (layout.gap_before(layout.fields.len()).start..layout.size).contains(&self.data.len()) {
            self.data.resize(layout.size, 0);
        }
        if let Some(bytes) = self.data.get_mut(..layout.size) {
            clear_gaps(layout, bytes);
        }
    }

    /// Where the kernel would get something else from `theirs`. `layout` is the struct of both.
    pub(crate) fn differences(
        &self,
        theirs: &Self,
        layout: Option<&'static StructLayout>,
    ) -> Vec<Difference> {
        let results = self.results().zip(theirs.results()).filter(|(ours, theirs)| ours != theirs);
        // No kernel sees this one, and no C++ tiling can set it.
        let results = results.filter(|((name, _), _)| *name != "skip_launch");
        let results =
            results.map(|((name, ours), (_, theirs))| Difference::new(name, ours, theirs));
        results.chain(difference::in_data(layout, &self.data, &theirs.data)).collect()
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

fn clear_gaps(layout: &StructLayout, bytes: &mut [u8]) {
    (0..=layout.fields.len()).for_each(|index| bytes[layout.gap_before(index)].fill(0));
    for field in layout.fields {
        if let Type::Struct(nested) = *field.ty.innermost() {
            let items = bytes[field.offset..field.end()].chunks_exact_mut(nested.size.max(1));
            items.for_each(|item| clear_gaps(nested, item));
        }
    }
}
