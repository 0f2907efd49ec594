//! What is wrong with a plan, as `verify` and `plan --json` print it.

use serde::Serialize;
use tiling_core::verify::{self, FindingKind, Report};

/// A finding of the verifier, or the reason why it had nothing to check.
#[derive(Serialize)]
pub(crate) struct Finding {
    pub(crate) kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) core: Option<i64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    culprits: Vec<String>,
    pub(crate) message: String,
}

impl Finding {
    pub(crate) fn new(kind: &'static str, message: impl ToString) -> Self {
        Self { kind, core: None, culprits: Vec::new(), message: message.to_string() }
    }

    pub(crate) fn all_of(report: &Report) -> Vec<Self> {
        let convert = |found: &verify::Finding| Self {
            core: found.core,
            ..Self::new(found.kind.name(), &found.message)
        };
        report.findings.iter().map(convert).collect()
    }

    pub(crate) fn is_warning(&self) -> bool {
        self.kind == FindingKind::Warning.name()
    }
}

impl From<tiling_core::Error> for Finding {
    fn from(error: tiling_core::Error) -> Self {
        Self { culprits: error.culprits().to_vec(), ..Self::new("refused", error) }
    }
}
