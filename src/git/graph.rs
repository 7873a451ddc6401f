//! The ancestry graph of commits. Dates cannot give ancestry, since a committer chooses them.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::objects::Oid;

#[derive(Default)]
pub struct CommitGraph {
    /// Each commit's position. A parent's position is lower than its child's.
    positions: HashMap<Oid, usize>,
    parents: Vec<Vec<usize>>,
}

impl CommitGraph {
    /// Builds the graph from commits and their parents. Parents must come before children.
    pub fn new<'a>(commits: impl Iterator<Item = (&'a Oid, &'a [Oid])>) -> Self {
        let mut graph = Self::default();
        for (id, parents) in commits {
            graph.positions.insert(id.clone(), graph.parents.len());
            graph
                .parents
                .push(parents.iter().filter_map(|it| graph.positions.get(it)).copied().collect());
        }
        graph
    }

    /// The positions of `commit` and its ancestors, without `other` and its ancestors.
    pub fn ancestors_without(&self, commit: &str, other: &str) -> Vec<usize> {
        // Children are popped first, so by a commit's turn it is known whether `other` reaches it.
        let mut waiting = BTreeMap::new();
        for (start, is_left_out) in [(commit, false), (other, true)] {
            waiting.extend(self.positions.get(start).map(|&position| (position, is_left_out)));
        }
        let mut found = Vec::new();
        while waiting.values().any(|is_left_out| !is_left_out)
            && let Some((position, is_left_out)) = waiting.pop_last()
        {
            if !is_left_out {
                found.push(position);
            }
            for &parent in &self.parents[position] {
                *waiting.entry(parent).or_default() |= is_left_out;
            }
        }
        found
    }

    /// Whether `ancestor` is an ancestor of `commit`. A commit counts as its own ancestor.
    pub fn is_ancestor(&self, ancestor: &str, commit: &str) -> bool {
        let (Some(&goal), Some(&start)) =
            (self.positions.get(ancestor), self.positions.get(commit))
        else {
            return false;
        };
        let (mut waiting, mut seen) = (vec![start], HashSet::new());
        while let Some(at) = waiting.pop() {
            if at == goal {
                return true;
            }
            waiting.extend(
                self.parents[at].iter().filter(|&&parent| parent >= goal && seen.insert(parent)),
            );
        }
        false
    }
}
