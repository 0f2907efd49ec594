//! The selection as a decision tree, which answers for many keys at once whether all are selected.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::KeyHeader;
use crate::error::Error;
use crate::limits::Budget;

/// Some values of one part, and what is left to decide for a key that has one of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Branch {
    /// The values.
    pub values: Vec<u64>,
    /// Where they lead.
    pub next: Next,
}

/// The end of a [`Branch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// Whatever the later parts are, the key is selected.
    Selected,
    /// Whatever the later parts are, it is not.
    Unselected,
    /// The node of this index decides by the next part.
    Node(usize),
}

struct Builder<'a> {
    header: &'a KeyHeader,
    budget: Budget,
    /// The values that each group selects of each part.
    groups: Vec<Vec<HashSet<u64>>>,
    nodes: Vec<Vec<Branch>>,
    known: HashMap<(usize, Vec<usize>), Next>,
}

impl KeyHeader {
    /// The nodes of the tree, and where it starts. The root decides by the first part.
    ///
    /// # Errors
    ///
    /// If the groups overlap in so many ways that the tree exceeds the [limits](crate::limits).
    pub fn selection_tree(&self) -> Result<(Vec<Vec<Branch>>, Next), Error> {
        let sets =
            |values: &[Vec<u64>]| values.iter().map(|it| it.iter().copied().collect()).collect();
        let mut builder = Builder {
            header: self,
            budget: Budget::new(),
            groups: self.selections.iter().map(|group| sets(&group.values)).collect(),
            nodes: Vec::new(),
            known: HashMap::new(),
        };
        let root = builder.decide(0, (0..self.selections.len()).collect())?;
        Ok((builder.nodes, root))
    }
}

impl Builder<'_> {
    /// `groups` are those that select the values of the parts before `part`.
    fn decide(&mut self, part: usize, groups: Vec<usize>) -> Result<Next, Error> {
        if groups.is_empty() {
            return Ok(Next::Unselected);
        }
        let Some(declared) = self.header.parts.get(part) else { return Ok(Next::Selected) };
        let state = (part, groups);
        if let Some(&next) = self.known.get(&state) {
            return Ok(next);
        }
        self.budget
            .spend(declared.values.len() * state.1.len(), &self.header.selections_location)?;
        let mut alike = BTreeMap::<Vec<usize>, Vec<u64>>::new();
        for value in &declared.values {
            let left =
                state.1.iter().copied().filter(|&group| self.groups[group][part].contains(value));
            alike.entry(left.collect()).or_default().push(*value);
        }
        let branches = alike
            .into_iter()
            .map(|(left, values)| Ok(Branch { values, next: self.decide(part + 1, left)? }));
        let branches = branches.collect::<Result<Vec<_>, Error>>()?;
        let next = if branches.iter().all(|branch| branch.next == Next::Selected) {
            Next::Selected
        } else {
            self.nodes.push(branches);
            Next::Node(self.nodes.len() - 1)
        };
        self.known.insert(state, next);
        Ok(next)
    }
}
