//! Which undecided conditional a token depends on.

use crate::error::{Error, Location};

/// One arm of a conditional that could not be decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Branch(u32);

impl Branch {
    /// Text outside every undecided conditional.
    pub(crate) const CERTAIN: Self = Self(0);
}

/// The tree of branches. They are numbered as they open, so each one's descendants form a range.
#[derive(Default)]
pub(crate) struct Branches {
    arms: Vec<Arm>,
    open: Vec<Branch>,
}

struct Arm {
    doubt: Error,
    last_descendant: u32,
}

impl Branches {
    pub(crate) fn current(&self) -> Branch {
        self.open.last().copied().unwrap_or(Branch::CERTAIN)
    }

    pub(crate) fn open(&mut self, doubt: Error) {
        self.arms.push(Arm { doubt, last_descendant: u32::MAX });
        self.open.push(Branch(self.arms.len() as u32));
    }

    pub(crate) fn close(&mut self) {
        if let Some(Branch(number)) = self.open.pop() {
            self.arms[number as usize - 1].last_descendant = self.arms.len() as u32;
        }
    }

    fn arm(&self, branch: Branch) -> Option<&Arm> {
        self.arms.get((branch.0 as usize).checked_sub(1)?)
    }

    /// Whether text in `branch` is sure to be compiled whenever text in `from` is.
    pub(crate) fn holds(&self, branch: Branch, from: Branch) -> bool {
        self.arm(branch).is_none_or(|arm| (branch.0..=arm.last_descendant).contains(&from.0))
    }

    /// The refusal of `what`, which depends on `branch`.
    pub(crate) fn refusal(&self, branch: Branch, what: &str, at: &Location) -> Error {
        let cause = format!("{what} depends on an undecided conditional");
        match self.arm(branch) {
            Some(arm) => arm.doubt.seen_from(at, cause),
            None => at.error(cause),
        }
    }
}
