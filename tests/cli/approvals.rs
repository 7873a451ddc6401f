//! The invariant of approvals in docs/git.md, over whole life cycles.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::support::{Linted, Project, memory, seeded};

const KEY: &str = ".git/key";
const STALE: &str = "agoragentic/approval-is-stale";
const UNSIGNED: &str = "agoragentic/approval-unsigned";
const DROPPED: &str = "agoragentic/requirement-dropped";
const TRANSITION: &str = "agoragentic/status-transition";
const PENDING: &str = "pending_owner_review";
const INVALID: &str = "unblocked";

#[derive(Clone, Copy, Debug, PartialEq)]
struct State {
    status: &'static str,
    content: &'static str,
    approval: Option<&'static str>,
    asks: bool,
}

const START: State = State { status: PENDING, content: "a", approval: None, asks: true };
const LIVE: State = State { status: "approved", approval: Some("apr_1"), ..START };

impl State {
    fn json(self) -> Value {
        let mut fields = json!({"status": self.status, "content": self.content, "policy": {}});
        if self.asks {
            fields["policy"]["requires_owner_approval"] = true.into();
        }
        if let Some(id) = self.approval {
            (fields["owner_approved"], fields["approved_by"]) = (true.into(), "maya".into());
            fields["approval_id"] = id.into();
        }
        memory(fields)
    }

    fn is_live(self) -> bool {
        self.status == "approved"
    }

    fn covered(self) -> (&'static str, bool) {
        (self.content, self.asks)
    }
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Approve(&'static str),
    Withdraw,
    Edit,
    ToggleRequirement,
    SetStatus(&'static str),
}

/// The rules that the change from version `old` to version `new` breaks. Each version comes with
/// whether the owner signed its commit.
fn model(versions: &[(State, bool)], old: usize, new: usize) -> BTreeSet<&'static str> {
    let state = |nth: usize| versions[nth].0;
    let (before, now, mut broken) = (state(old), state(new), BTreeSet::new());
    if now.approval.is_some() {
        let carries = |nth: usize| state(nth).approval == now.approval;
        let first = state((0..).find(|&nth| carries(nth)).unwrap()).covered();
        let is_touched = !carries(old) || before.covered() != now.covered();
        let is_undone =
            (new + 1..versions.len()).any(|nth| carries(nth) && state(nth).covered() == first);
        if is_touched && now.covered() != first && !is_undone {
            broken.insert(STALE);
        }
        let goes_live = |nth: usize| state(nth).is_live() && !state(nth - 1).is_live();
        let grants = |nth: usize| carries(nth) && (!carries(nth - 1) || goes_live(nth));
        let withdraws = |nth: usize| {
            let (was, is) = (state(nth - 1), state(nth));
            let ends = was.is_live() || ["rejected", "blocked_by_policy"].contains(&is.status);
            let is_taken_out = versions[nth].1 && is.status != was.status && !is.is_live() && ends;
            carries(nth - 1) && (!carries(nth) || now.is_live() && is_taken_out)
        };
        let counts = |nth: usize| {
            nth <= old && carries(old) || versions[nth].1 && state(nth).covered() == first
        };
        let withdrawn = (1..=new).rev().find(|&nth| withdraws(nth)).unwrap_or(0);
        if !(withdrawn + 1..versions.len()).any(|nth| grants(nth) && counts(nth)) {
            broken.insert(UNSIGNED);
        }
    } else if !now.asks {
        // Every life cycle starts by waiting for the owner.
        let goes_live = now.is_live() && !(before.is_live() && before.approval.is_none());
        if before.asks || goes_live {
            broken.insert(DROPPED);
        }
    }
    let last_valid =
        (0..=old).rev().map(|nth| state(nth).status).find(|it| *it != INVALID).unwrap();
    let is_barred = last_valid == "rejected" || last_valid == "blocked_by_policy" && now.is_live();
    if is_barred && ![before.status, last_valid].contains(&now.status) {
        broken.insert(TRANSITION);
    }
    broken
}

fn modelled(linted: &Linted) -> BTreeSet<&str> {
    assert!(!linted.rules().contains(&"core/rule-error"), "{linted:#?}");
    linted
        .rules()
        .into_iter()
        .filter(|it| [STALE, UNSIGNED, DROPPED, TRANSITION].contains(it))
        .collect()
}

fn commit(project: &Project, state: State, is_signed: bool) -> String {
    project.json("a.json", &state.json());
    if is_signed { project.commit_signed(KEY) } else { project.commit() }
}

fn started() -> (Project, String) {
    let project = Project::new();
    let base = commit(project.trust_key("maya"), START, false);
    (project, base)
}

#[test]
fn base_and_history_agree_with_a_model_on_random_life_cycles() {
    use Action::*;
    let actions = vec![
        Approve("apr_1"),
        Approve("apr_1"),
        Approve("apr_2"),
        Withdraw,
        Withdraw,
        Edit,
        Edit,
        ToggleRequirement,
        SetStatus("approved"),
        SetStatus("blocked_by_policy"),
        SetStatus("rejected"),
        SetStatus(INVALID),
    ];
    let life_cycles = (vec((select(actions), proptest::bool::ANY), 2..7), 0..6_usize);
    let result = seeded(48).run(&life_cycles, |(steps, base)| {
        let (project, first) = started();
        let (mut versions, mut commits) = (vec![(START, false)], vec![first]);
        for (action, is_signed) in steps {
            let last = versions[versions.len() - 1].0;
            let next = match action {
                Approve(id) => State { approval: Some(id), status: "approved", ..last },
                Withdraw => State { approval: None, status: PENDING, ..last },
                Edit => State { content: if last.content == "a" { "b" } else { "a" }, ..last },
                ToggleRequirement => State { asks: !last.asks, ..last },
                SetStatus(status) => State { status, ..last },
            };
            if next != last {
                versions.push((next, is_signed));
                commits.push(commit(&project, next, is_signed));
            }
        }
        let (base, head) = (base % versions.len(), versions.len() - 1);
        assert_eq!(
            modelled(&project.lint(&["--base", &commits[base]])),
            model(&versions, base, head)
        );
        let each_commit = (1..=head).flat_map(|nth| model(&versions, nth - 1, nth));
        assert_eq!(modelled(&project.lint(&["--history"])), each_commit.collect());
        Ok(())
    });
    result.unwrap();
}

#[test]
fn a_step_through_an_invalid_status_is_seen() {
    let (project, _) = started();
    commit(&project, State { status: "blocked_by_policy", ..START }, false);
    commit(&project, State { status: INVALID, ..START }, false);
    commit(&project, LIVE, true);
    assert_eq!(project.lint(&["--history"]).rules(), [TRANSITION]);
}

#[test]
fn the_index_cannot_restore_an_approval_over_other_words() {
    let (project, _) = started();
    commit(&project, LIVE, true);
    commit(&project, State { content: "b", ..START }, false);
    project.json("a.json", &State { content: "b", ..LIVE }.json()).stage();
    let linted = project.lint(&["--staged"]);
    assert_eq!((linted.rules(), linted.each("pointer")), (vec![STALE], vec!["/content"]));
}

#[test]
fn a_signed_approval_survives_a_merge_and_a_merge_cannot_undo_a_withdrawal() {
    let (project, base) = started();
    project.git(&["switch", "-c", "topic"]);
    let approved = commit(&project, LIVE, true);
    project.git(&["switch", "main"]);
    project.write("other.txt", "").commit();
    project.git(&["merge", "--no-edit", "topic"]);
    project.lint(&["--base", &base]).assert_clean();
    project.lint(&["--history"]).assert_clean();

    let withdrawn = commit(&project, START, true);
    let tree = format!("{approved}^{{tree}}");
    for parents in [[&approved, &withdrawn], [&withdrawn, &approved]] {
        let merge =
            project.git(&["commit-tree", &tree, "-p", parents[0], "-p", parents[1], "-m", "merge"]);
        project.git(&["reset", "--hard", &merge]);
        for base in [&base, &withdrawn] {
            assert_eq!(project.lint(&["--base", base]).rules(), [UNSIGNED]);
        }
    }
}

#[test]
fn a_squashed_approval_cannot_be_merged_again_after_its_withdrawal() {
    let (project, _) = started();
    project.git(&["switch", "-c", "topic"]);
    commit(&project, LIVE, true);
    project.git(&["switch", "main"]);
    commit(&project, LIVE, false);
    project.git(&["mv", "a.json", "b.json"]);
    project.commit();
    project.json("b.json", &START.json()).commit_signed(KEY);
    project.git(&["switch", "topic"]);
    assert_eq!(project.lint(&["--base", "main"]).rules(), [UNSIGNED]);
}

#[test]
fn a_signed_approval_survives_renames_and_a_signed_merge_approves_nothing() {
    let (project, base) = started();
    commit(&project, LIVE, true);
    for [from, to] in [["a.json", "b.json"], ["b.json", "c.json"]] {
        project.git(&["mv", from, to]);
        project.commit();
    }
    project.lint(&["--base", &base]).assert_clean();

    project.git(&["switch", "-c", "forged", &base]);
    commit(&project, LIVE, false);
    project.git(&["switch", "-c", "topic", &base]);
    project.git(&["merge", "--no-ff", "--no-commit", "forged"]);
    project.commit_signed(KEY);
    assert_eq!(project.lint(&["--base", &base]).rules(), [UNSIGNED]);
}

#[test]
fn a_certificate_signs_for_each_of_its_principals_and_no_other() {
    let (project, _) = started();
    project.keygen(&["-t", "ed25519", "-N", "", "-f", ".git/user"]);
    project.write("signers", format!("*,!bob cert-authority {}", project.read(".git/key.pub")));
    let base = project.commit();
    for (principals, rules) in [("ines,maya", &[][..]), ("ines", &[UNSIGNED])] {
        project.git(&["reset", "--hard", &base]);
        project.keygen(&["-s", KEY, "-I", "id", "-n", principals, ".git/user.pub"]);
        project.json("a.json", &LIVE.json()).commit_signed(".git/user-cert.pub");
        assert_eq!(project.lint(&["--base", &base]).rules(), rules);
    }
}

#[test]
fn a_baseline_entry_ends_when_its_record_is_rewritten() {
    let (project, unapproved) = (Project::new(), State { status: "approved", ..START });
    project.json("a.json", &unapproved.json()).write("candlint.yaml", "baseline: known.json\n");
    project.run(&["check", "--write-baseline"]);
    project.lint(&[]).assert_clean();
    let (with_digest, rewritten) =
        (project.read("known.json"), State { content: "b", ..unapproved }.json());
    let mut first_format: Value = serde_json::from_str(&with_digest).unwrap();
    first_format["findings"][0].as_object_mut().unwrap().remove("digest").unwrap();
    let base = project.json("known.json", &first_format).commit();

    project.json("a.json", &rewritten).commit();
    assert_eq!(project.lint(&["--base", &base]).rules(), ["agoragentic/approval-required"]);
    assert_eq!(
        project.write("known.json", with_digest).lint(&[]).rules(),
        ["agoragentic/approval-required"]
    );
}
