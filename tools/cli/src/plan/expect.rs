//! The answer that a case expects of a tiling.

use serde_json::value::RawValue;
use serde_json::{Map, Value};
use tiling_core::ErrorKind;
use tiling_core::layout::StructLayout;
use tiling_core::op::Launch;

use super::difference::{self, Difference};
use super::{FullCall, Plan};
use crate::dump;
use crate::error::message_of;
use crate::finding::Finding;

const DATA: &str = "tiling_data";
/// The most differences that a finding lists.
const SHOWN: usize = 12;

/// A case's `expect`. The default is that of a case without one: any plan.
#[derive(Default)]
pub(crate) struct Expect {
    /// The refusal that is a right answer, if one is.
    refusal: Option<Blame>,
    /// Whether a plan is a wrong answer.
    must_refuse: bool,
    /// Whether the plan must be one block for a call with nothing to do.
    empty: bool,
    /// By their names in [`Plan::results`].
    results: Map<String, Value>,
    data: Option<String>,
}

enum Blame {
    Anything,
    Name(String),
}

impl Expect {
    /// Reads a case's `expect`. A key that is not understood is a fault, since it would check nothing.
    pub(crate) fn from_json(json: Option<&RawValue>) -> Result<Self, Finding> {
        json.map_or(Ok(Self::default()), |json| Self::read(json).map_err(fault))
    }

    fn read(json: &RawValue) -> Result<Self, String> {
        let entries = match serde_json::from_str(json.get()) {
            Ok(Value::Object(entries)) => entries,
            Ok(other) => return Err(format!("is {other}, but must be an object")),
            Err(error) => return Err(message_of(&error)),
        };
        let blank = Plan { launch: Launch::default(), data: Vec::new() };
        let results: Vec<&str> = blank.results().map(|(name, _)| name).collect();
        let (mut expect, count) = (Self::default(), entries.len());
        for (key, value) in entries {
            match (key.as_str(), value) {
                ("error", _) if count > 1 => {
                    return Err("has `error` beside other keys; `or_error` allows both".into());
                }
                (name @ ("error" | "or_error"), value) => {
                    expect.must_refuse = name == "error";
                    expect.refusal = Some(match value {
                        Value::Bool(true) => Blame::Anything,
                        Value::String(culprit) => Blame::Name(culprit),
                        _ => return Err(format!("`{key}` is {value}, but must be a name or true")),
                    });
                }
                // Every plan is verified.
                ("valid", Value::Bool(true)) => {}
                ("empty", Value::Bool(true)) => expect.empty = true,
                ("valid" | "empty", value) => {
                    return Err(format!("`{key}` is {value}, but must be true"));
                }
                (DATA, Value::String(text)) => expect.data = Some(text),
                (DATA, Value::Array(words)) => {
                    expect.data = Some(words.iter().map(|word| format!("{word} ")).collect());
                }
                (DATA, value) => {
                    return Err(format!("`{key}` is {value}, but must be a string or an array"));
                }
                (name, value) if results.contains(&name) => _ = expect.results.insert(key, value),
                _ => {
                    let results = results.join(", ");
                    return Err(format!(
                        "has the key {key:?}, but takes only error, or_error, valid, empty, \
                         {DATA}, {results}"
                    ));
                }
            }
        }
        Ok(expect)
    }

    /// What is wrong with a case that names something unknown, and so reaches no tiling.
    pub(crate) fn judge_unreadable(&self, error: &tiling_core::Error) -> Option<Finding> {
        match self.refusal {
            Some(Blame::Name(_)) => self.judge_refusal(error),
            // Otherwise such a case would pass although its operator is misspelt, or not linked.
            _ => Some(error.clone().into()),
        }
    }

    /// What is wrong with this refusal as the answer.
    pub(crate) fn judge_refusal(&self, error: &tiling_core::Error) -> Option<Finding> {
        match &self.refusal {
            // A panic is no refusal, whatever it blames.
            Some(_) if error.kind() == ErrorKind::Bug => Some(error.clone().into()),
            None => Some(error.clone().into()),
            Some(Blame::Name(name)) if !error.culprits().contains(name) => {
                Some(fault(format!("the refusal should blame `{name}`, but is: {error}")))
            }
            Some(_) => None,
        }
    }

    /// Whether a refusal that blames nobody, as that of a C++ tiling, is a right answer.
    pub(crate) fn allows_refusal(&self) -> bool {
        self.refusal.is_some()
    }

    /// Whether only a refusal is a right answer.
    pub(crate) fn needs_refusal(&self) -> bool {
        self.must_refuse
    }

    /// What is wrong with this plan as the answer, apart from what verifying it would find.
    pub(crate) fn judge_plan(
        &self,
        call: Option<&FullCall>,
        plan: &Plan,
        layout: Option<&'static StructLayout>,
    ) -> Option<Finding> {
        self.check_plan(call, plan, layout).err().map(fault)
    }

    fn check_plan(
        &self,
        call: Option<&FullCall>,
        plan: &Plan,
        layout: Option<&'static StructLayout>,
    ) -> Result<(), String> {
        match &self.refusal {
            Some(Blame::Name(name)) if self.must_refuse => {
                return Err(format!("the call is planned, but a refusal should blame `{name}`"));
            }
            Some(Blame::Anything) if self.must_refuse => {
                return Err("the call is planned, but should be refused".into());
            }
            _ => {}
        }
        let mut differences = Vec::new();
        if self.empty {
            let slots = call.into_iter().flat_map(|call| call.inputs.iter().chain(&call.outputs));
            if !slots.flat_map(|slot| &slot.tensors).any(|tensor| tensor.shape.contains(&0)) {
                return Err("the plan should have nothing to do, but no tensor is empty".into());
            }
            let blocks = plan.launch.block_dim;
            differences.extend((blocks != 1).then(|| Difference::new("block_dim", blocks, 1)));
        }
        differences.extend(plan.results().filter_map(|(name, ours)| {
            let expected = self.results.get(name).filter(|expected| **expected != ours)?;
            Some(Difference::new(name, ours, expected))
        }));
        if let Some(text) = &self.data {
            // The padding that ends our struct may be no part of a plain C++ one.
            let end = layout.map(|layout| layout.gap_before(layout.fields.len()).start);
            let unpadded = end.and_then(|end| plan.data.get(..end)).unwrap_or(&plan.data);
            let mut data = dump::expected_data(text, &plan.data)
                .or_else(|cause| dump::expected_data(text, unpadded).map_err(|_| cause))
                .map_err(|cause| format!("`{DATA}` {cause}"))?;
            if data.len() >= unpadded.len() {
                data.extend(plan.data.get(data.len()..).unwrap_or_default());
            }
            differences.extend(difference::in_data(layout, &plan.data, &data));
        }
        if differences.is_empty() { Ok(()) } else { Err(listed(&differences)) }
    }
}

fn listed(differences: &[Difference]) -> String {
    let shown = differences.iter().take(SHOWN);
    let shown = shown.map(|it| format!("{} is {}, not {}", it.name, it.ours, it.theirs));
    let more =
        (differences.len() > SHOWN).then(|| format!("and {} more", differences.len() - SHOWN));
    Vec::from_iter(shown.chain(more)).join("; ")
}

fn fault(message: String) -> Finding {
    Finding::new("expect", message)
}
