//! One call, sent to both tilings.

use std::io::{self, Write};

use serde::Serialize;
use tiling_core::{Call, ErrorKind};

use crate::error::Result;
use crate::library::{Fault, Library, Reply};
use crate::output::{Stdout, Style};
use crate::plan::{Difference, FullCall, Plan};

/// The most differences that are printed for people.
const SHOWN: usize = 40;

/// How the two answers relate, in the order of a summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    Same,
    BothRefuse,
    Differs,
    WeRefuse,
    LibraryRefuses,
    Crash,
    Hang,
    NotAsked,
}

impl Verdict {
    pub(super) fn agrees(self) -> bool {
        matches!(self, Self::Same | Self::BothRefuse)
    }

    /// What follows a count.
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::BothRefuse => "refused by both",
            Self::Differs => "different",
            Self::WeRefuse => "refused only by ours",
            Self::LibraryRefuses => "refused only by the library",
            Self::Crash => "crashed",
            Self::Hang => "hung",
            Self::NotAsked => "not compared",
        }
    }
}

#[derive(Serialize)]
pub(super) struct Comparison {
    pub(super) ok: bool,
    #[serde(rename = "outcome")]
    pub(super) verdict: Verdict,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) message: String,
    pub(super) differences: Vec<Difference>,
    /// What the library said, if it was asked.
    #[serde(skip)]
    pub(super) theirs: Option<Reply>,
}

impl Comparison {
    fn new(verdict: Verdict, message: impl ToString) -> Self {
        let (ok, message) = (verdict.agrees(), message.to_string());
        Self { ok, verdict, message, differences: Vec::new(), theirs: None }
    }

    pub(super) fn not_asked(cause: &tiling_core::Error) -> Self {
        Self::new(Verdict::NotAsked, cause)
    }

    pub(super) fn of(call: &Call, library: &mut Library) -> Result<Self> {
        let mut theirs = match FullCall::of(call) {
            Ok(whole) => library.tile(&whole)?,
            Err(cause) => return Ok(Self::not_asked(&cause)),
        };
        let ours = call.plan();
        let our_struct = ours.as_ref().ok().map(|planned| planned.strategy.data());
        let mut their_struct = None;
        if let Reply::Plan(plan) = &mut theirs {
            let same_key =
                ours.as_ref().is_ok_and(|it| it.launch.tiling_key == plan.launch.tiling_key);
            their_struct = plan.layout(call).filter(|_| !same_key).or(our_struct);
            their_struct.inspect(|layout| plan.clear_padding(layout));
        }
        let comparison = match (ours, &theirs) {
            (Ok(ours), Reply::Plan(theirs)) => {
                let shared = our_struct.filter(|_| our_struct == their_struct);
                let differences = Plan::from(ours).differences(theirs, shared);
                let verdict = if differences.is_empty() { Verdict::Same } else { Verdict::Differs };
                Self { differences, ..Self::new(verdict, "") }
            }
            (Ok(_), Reply::Refusal(why)) => Self::new(Verdict::LibraryRefuses, why),
            (Err(ours), Reply::Refusal(_)) if ours.kind() != ErrorKind::Bug => {
                Self::new(Verdict::BothRefuse, ours)
            }
            (Err(ours), Reply::Plan(_) | Reply::Refusal(_)) => Self::new(Verdict::WeRefuse, ours),
            (_, Reply::Fault(Fault::Unasked, why)) => Self::new(Verdict::NotAsked, why),
            (ours, Reply::Fault(fault, what)) => {
                let verdict = if *fault == Fault::Hang { Verdict::Hang } else { Verdict::Crash };
                let ours = ours.map_or_else(|it| format!("refuses: {it}"), |_| "plans it".into());
                Self::new(verdict, format_args!("{what}; ours {ours}"))
            }
        };
        Ok(Self { theirs: Some(theirs), ..comparison })
    }

    /// Ends a line that says which call this is.
    pub(super) fn print(&self, out: &mut Stdout) -> io::Result<()> {
        let label = out.paint().apply(Style::Bad, self.verdict.label());
        let colon = if self.message.is_empty() { "" } else { ": " };
        writeln!(out, "{label}{colon}{}", self.message)?;
        for Difference { name, ours, theirs } in self.differences.iter().take(SHOWN) {
            writeln!(out, "  {name}: ours {ours}, library {theirs}")?;
        }
        if self.differences.len() > SHOWN {
            writeln!(out, "  and {} more; --json has all", self.differences.len() - SHOWN)?;
        }
        Ok(())
    }
}
