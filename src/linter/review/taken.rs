//! Finds the decisions that a change takes, and whether the people whom they name signed them.

use std::collections::{HashMap, HashSet};

use super::record::ReviewRecord;
use crate::diagnostic::{Fingerprint, Signature, TakenDecision};
use crate::git::{self, Oid};
use crate::linter::changes::pairs::{Identity, Pair, content};
use crate::policy::Event;
use crate::workspace::{ChangeSet, TreeDiff};

/// A decision in one diff.
pub struct Taken {
    identity: Identity,
    /// `None` for the net change.
    commit: Option<Oid>,
    /// The name as the record has it.
    by: String,
    content: Fingerprint,
    decision: TakenDecision,
}

/// The decisions that a diff takes on one record, if the report of `changes` lists any.
pub fn in_pair(changes: &ChangeSet, diff: &TreeDiff, pair: &Pair<'_, '_>) -> Vec<Taken> {
    // A merge only repeats another commit's decision.
    let counts = !(changes.is_whole_history || changes.is_write || diff.is_of_merged_side)
        && diff.commit.as_ref().is_none_or(|commit| commit.is_in_range && !commit.is_merge)
        && matches!(pair.event, Some(Event::Add | Event::Modify));
    let own = pair.new.filter(|_| counts).and_then(ReviewRecord::of);
    let Some(own) = own.filter(|own| own.kind == pair.identity.0) else { return Vec::new() };
    let own = ReviewRecord { old: pair.old, ..own };
    let env = own.env();
    let mut taken = Vec::new();
    for (&verb, decision) in &own.review.decisions {
        let effect = match decision.taken.holds(&env) {
            Ok(false) => continue,
            Ok(true) => decision.effect.as_ref().map(|effect| own.rendered(effect)),
            Err(error) => {
                let doubt = format!("or not: `taken` could not be evaluated: {}", error.message);
                Some(own.record.document.scan.redactor().text(&doubt))
            }
        };
        let by = own.text(&decision.by);
        taken.push(Taken {
            identity: pair.identity.clone(),
            commit: diff.commit_id().cloned(),
            content: Fingerprint::digest(&content(own.record)),
            decision: TakenDecision {
                verb,
                name: own.name(),
                by: (!by.trim().is_empty()).then(|| own.shown(&decision.by)),
                signature: Signature::Unchecked,
                effect,
            },
            by,
        });
    }
    taken
}

/// The decisions of the net change, each with the signature of the last commit that took it.
pub fn of_change(changes: &ChangeSet, all: Vec<Taken>) -> Result<Vec<TakenDecision>, git::Error> {
    let (in_commits, net): (Vec<_>, Vec<_>) = all.into_iter().partition(|one| one.commit.is_some());
    let last: HashMap<_, _> =
        in_commits.iter().map(|one| ((&one.identity, one.decision.verb), one)).collect();
    let signatures = changes.signatures.as_ref();
    if let Some(signatures) = signatures.filter(|_| !net.is_empty()) {
        let commits: HashSet<_> = last.values().flat_map(|one| &one.commit).collect();
        signatures.add_commits(commits.into_iter())?;
    }
    let is_committed = changes.diffs.iter().any(|diff| diff.commit.is_some());
    let signed = |taken: Taken| {
        let last =
            last.get(&(&taken.identity, taken.decision.verb)).filter(|one| one.by == taken.by);
        let signature = match (signatures, last) {
            _ if !is_committed => Signature::Uncommitted,
            (None, _) => Signature::Unchecked,
            (Some(signatures), Some(Taken { commit: Some(commit), by, content, .. }))
                if signatures.lists(by) && signatures.is_signed_by(commit, by)? =>
            {
                if *content == taken.content { Signature::Signed } else { Signature::Outdated }
            }
            _ => Signature::Unsigned,
        };
        Ok(TakenDecision { signature, ..taken.decision })
    };
    net.into_iter().map(signed).collect()
}
