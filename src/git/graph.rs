//! Which commit descends from which. Dates cannot tell, since a committer chooses them.

use std::collections::{HashMap, HashSet};

use super::objects::Oid;

#[derive(Default)]
pub struct CommitGraph {
    /// A parent's position is lower than its child's.
    positions: HashMap<Oid, usize>,
    parents: Vec<Vec<usize>>,
}

impl CommitGraph {
    /// From each commit with its parents, parents before children.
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

    /// A commit counts as its own ancestor.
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
