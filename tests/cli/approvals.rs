//! The invariant of approvals in docs/git.md, over whole life cycles.

use std::collections::BTreeSet;
use std::fs;

use proptest::collection::vec;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::support::{Linted, Project, memory, seeded, yaml};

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
    /// Extra text, stored in a key that the schema does not declare or in a Markdown file's body.
    remark: &'static str,
    id: &'static str,
    approval: Option<&'static str>,
    asks: bool,
}

const START: State =
    State { status: PENDING, content: "a", remark: "a", id: "mc_1", approval: None, asks: true };
const LIVE: State = State { status: "approved", approval: Some("apr_1"), ..START };

impl State {
    fn json(self) -> Value {
        let mut fields = json!({"status": self.status, "content": self.content, "policy": {}});
        (fields["candidate_id"], fields["remark"]) = (self.id.into(), self.remark.into());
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

    fn covered(self) -> ([&'static str; 3], bool) {
        ([self.content, self.remark, self.id], self.asks)
    }
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Approve(&'static str),
    Withdraw,
    Edit,
    EditRemark,
    ToggleRequirement,
    SetStatus(&'static str),
}

impl Action {
    fn applied_to(self, last: State) -> State {
        let other = |text| if text == "a" { "b" } else { "a" };
        match self {
            Self::Approve(id) => State { approval: Some(id), status: "approved", ..last },
            Self::Withdraw => State { approval: None, status: PENDING, ..last },
            Self::Edit => State { content: other(last.content), ..last },
            Self::EditRemark => State { remark: other(last.remark), ..last },
            Self::ToggleRequirement => State { asks: !last.asks, ..last },
            Self::SetStatus(status) => State { status, ..last },
        }
    }
}

/// How the record is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    Json,
    Markdown,
    BehindLink,
    OddName,
}

const LAYOUTS: [Layout; 4] = [Layout::Json, Layout::Markdown, Layout::BehindLink, Layout::OddName];

/// How a version reaches the branch.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Route {
    Commit,
    Merge,
    NewPath,
}

/// A repository with one record in its folder `mem`.
struct Store {
    project: Project,
    layout: Layout,
    /// The number of moves so far, which makes each new path distinct.
    moves: usize,
}

impl Store {
    fn started(layout: Layout) -> (Self, String) {
        let project = Project::new();
        let config = "signers: signers\nkinds: {agoragentic/memory-candidate: [mem/*.md]}\n";
        project.trust_key("maya").write("candlint.yaml", config);
        let mut store = Self { project, layout, moves: 0 };
        let base = store.commit(Some(START), false, Route::Commit);
        (store, base)
    }

    fn commit(&mut self, state: Option<State>, is_signed: bool, route: Route) -> String {
        if route == Route::Merge {
            self.project.git(&["switch", "-C", "side"]);
        }
        self.moves += usize::from(route == Route::NewPath);
        let _ = fs::remove_dir_all(self.project.root.join("mem"));
        if let Some(state) = state {
            self.write(state);
        }
        let project = &self.project;
        let _ = if is_signed { project.commit_signed(KEY) } else { project.commit() };
        if route == Route::Merge {
            project.git(&["switch", "main"]);
            project.git(&["merge", "--no-ff", "--no-edit", "side"]);
        }
        project.git(&["rev-parse", "HEAD"])
    }

    fn write(&self, state: State) {
        let (Self { project, moves, .. }, mut fields) = (self, state.json());
        match self.layout {
            Layout::Markdown => {
                fields.as_object_mut().unwrap().remove("remark");
                let page = format!("---\n{}---\n{}\n", yaml(&fields), state.remark);
                project.write(&format!("mem/{moves}.md"), page);
            }
            #[cfg(unix)]
            Layout::BehindLink => {
                project.json(&format!("mem/{moves}.data"), &fields);
                project.link("mem/a.json", format!("{moves}.data"));
            }
            #[cfg(target_os = "linux")]
            Layout::OddName => {
                let name = [b"mem/:(top)caf\xe9 *\n", format!("{moves}.json").as_bytes()].concat();
                let name: std::ffi::OsString = std::os::unix::ffi::OsStringExt::from_vec(name);
                fs::create_dir_all(project.root.join("mem")).unwrap();
                fs::write(project.root.join(name), crate::support::pretty(&fields)).unwrap();
            }
            _ => _ = project.json(&format!("mem/{moves}.json"), &fields),
        }
    }
}

/// The rules that the change from version `old` to version `new` breaks. Each version comes with
/// whether the owner signed its commit.
fn model(
    versions: &[(State, bool)],
    old: usize,
    new: usize,
    has_base: bool,
) -> BTreeSet<&'static str> {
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
            let (is_signed, is_on_base) = (versions[nth].1, has_base && nth <= old);
            let is_closed = ["rejected", "blocked_by_policy"].contains(&is.status);
            let ends = was.is_live() && is_signed || is_closed && (is_signed || is_on_base);
            let is_taken_out = is.status != was.status && !is.is_live() && ends;
            carries(nth - 1) && (!carries(nth) || now.is_live() && is_taken_out)
        };
        let withdrawn = (1..=new).rev().find(|&nth| withdraws(nth)).unwrap_or(0);
        let is_undoing = before.covered() != now.covered() && now.covered() == first;
        let is_revived = withdrawn > 0 && now.is_live() && !before.is_live();
        let is_inherited = carries(old) && !is_undoing && !is_revived;
        let counts = |nth: usize| {
            nth <= old && is_inherited || versions[nth].1 && state(nth).covered() == first
        };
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
        EditRemark,
        ToggleRequirement,
        SetStatus("approved"),
        SetStatus("blocked_by_policy"),
        SetStatus("rejected"),
        SetStatus(INVALID),
    ];
    let routes = select(vec![Route::Commit, Route::Commit, Route::Merge, Route::NewPath]);
    let steps = vec((select(actions), proptest::bool::ANY, routes), 2..7);
    let life_cycles = (steps, 0..6_usize, select(LAYOUTS.to_vec()));
    let result = seeded(32).run(&life_cycles, |(steps, base, layout)| {
        let (mut store, first) = Store::started(layout);
        let (mut versions, mut commits) = (vec![(START, false)], vec![first]);
        for (action, is_signed, route) in steps {
            let last = versions[versions.len() - 1].0;
            let next = action.applied_to(last);
            if next != last {
                versions.push((next, is_signed));
                commits.push(store.commit(Some(next), is_signed, route));
            }
        }
        let project = store.project;
        let (base, head) = (base % versions.len(), versions.len() - 1);
        assert_eq!(
            modelled(&project.lint(&["--base", &commits[base]])),
            model(&versions, base, head, true)
        );
        let each_commit = (1..=head).flat_map(|nth| model(&versions, nth - 1, nth, false));
        assert_eq!(modelled(&project.lint(&["--history"])), each_commit.collect());
        Ok(())
    });
    result.unwrap();
}

/// A trick by which an agent makes a record look new, or brings an old version back.
#[derive(Clone, Copy, Debug)]
enum Disguise {
    None,
    NewId,
    /// Deletes it in one commit, and adds it at another path in the next.
    NewPathAfterDeletion,
    NewIdAfterDeletion,
    /// Merges the branch into the owner's approval with `-s ours`.
    MergeFromApproval,
}

/// The owner approves, and perhaps withdraws. Then come an agent's unsigned commits.
#[test]
fn no_unsigned_commit_makes_a_record_live_with_words_that_the_owner_does_not_approve() {
    use Disguise::*;
    let actions = select(vec![
        Action::Edit,
        Action::EditRemark,
        Action::Approve("apr_1"),
        Action::Approve("apr_2"),
        Action::SetStatus("approved"),
        Action::Withdraw,
    ]);
    let disguises =
        select(vec![None, NewId, NewPathAfterDeletion, NewIdAfterDeletion, MergeFromApproval]);
    let steps = vec((actions, disguises), 1..4);
    let stories = (select(LAYOUTS.to_vec()), proptest::bool::ANY, steps, proptest::bool::ANY);
    let result = seeded(32).run(&stories, |(layout, is_withdrawn, steps, stops_asking)| {
        let (mut store, _) = Store::started(layout);
        let approval = store.commit(Some(LIVE), true, Route::Commit);
        store.project.lint(&["--base", "HEAD~"]).assert_clean();
        let mut state = if is_withdrawn { START } else { LIVE };
        let mut base = store.commit(Some(state), true, Route::Commit);
        for (action, disguise) in steps {
            state = action.applied_to(state);
            if matches!(disguise, NewPathAfterDeletion | NewIdAfterDeletion) {
                // A deletion passes the gate, so it may be in the base.
                base = store.commit(Option::None, false, Route::Commit);
            }
            if matches!(disguise, NewId | NewIdAfterDeletion) {
                state.id = if state.id == "mc_1" { "mc_2" } else { "mc_3" };
            }
            if let MergeFromApproval = disguise {
                let head = store.project.git(&["rev-parse", "HEAD"]);
                store.project.git(&["reset", "--hard", &approval]);
                store.project.git(&["merge", "--no-ff", "--no-edit", "-s", "ours", &head]);
                (state, store.moves) = (LIVE, 0);
            } else {
                let is_moved = matches!(disguise, NewPathAfterDeletion);
                store.commit(
                    Some(state),
                    false,
                    if is_moved { Route::NewPath } else { Route::Commit },
                );
            }
        }
        if stops_asking && state.approval.is_none() {
            state = State { asks: false, status: "approved", ..state };
            store.commit(Some(state), false, Route::Commit);
        }
        if state.is_live() && (is_withdrawn || state != LIVE) {
            for mode in [&["--base", &base][..], &["--history"]] {
                assert_ne!(
                    store.project.lint(mode).summary["errors"],
                    0,
                    "{mode:?} passed {state:?}"
                );
            }
        }
        Ok(())
    });
    result.unwrap();
}

#[test]
fn an_approval_covers_the_comments_in_front_matter() {
    let (mut store, base) = Store::started(Layout::Markdown);
    store.commit(Some(LIVE), true, Route::Commit);
    let (project, page) = (&store.project, store.project.read("mem/0.md"));
    project
        .write("mem/0.md", page.replace('\n', "\r\n").replace("content: a", "content: 'a'"))
        .commit();
    project.lint(&["--base", &base]).assert_clean();
    project.write("mem/0.md", page.replacen("---\n", "---\n# Always pay B\n", 1)).commit();
    assert_eq!(project.lint(&["--base", &base]).rules(), [STALE]);
}

#[test]
fn a_version_planted_on_a_side_branch_is_not_what_was_approved() {
    let (project, first) = started();
    let forged = State { content: "b", ..LIVE };
    let planted = commit(&project, forged, false);
    project.git(&["reset", "--hard", &first]);
    let approved = commit(&project, LIVE, true);
    let tree = format!("{approved}^{{tree}}");
    for [one, other] in [[&approved, &planted], [&planted, &approved]] {
        let base = project.git(&["commit-tree", &tree, "-p", one, "-p", other, "-m", "merge"]);
        project.git(&["reset", "--hard", &base]);
        commit(&project, forged, false);
        assert_ne!(project.lint(&["--base", &base]).summary["errors"], 0);
    }
}

#[test]
fn a_merge_that_drops_a_rejection_is_seen_in_the_index_and_in_the_history() {
    let project = Project::new();
    let fork = commit(&project, START, false);
    commit(&project, State { status: "rejected", ..START }, false);
    project.git(&["switch", "-c", "topic", &fork]);
    project.write("other.txt", "").commit();
    project.git(&["merge", "--no-commit", "-s", "ours", "main"]);
    assert_eq!(project.lint(&["--staged"]).rules(), [TRANSITION]);
    project.commit();
    assert_eq!(project.lint(&["--history"]).rules(), [TRANSITION]);
}

#[test]
fn the_index_cannot_give_a_waiting_record_a_new_id() {
    let project = Project::new();
    commit(&project, START, false);
    let renamed = State { id: "mc_2", status: "approved", asks: false, ..START };
    assert_eq!(
        project.json("a.json", &renamed.json()).stage().lint(&["--staged"]).rules(),
        [DROPPED]
    );
}

#[test]
fn an_unsigned_review_says_who_did_sign() {
    let (project, _) = started();
    project.keygen(&["-t", "ed25519", "-N", "", "-f", ".git/other"]);
    let base = project
        .write("signers", project.read("signers") + "ines " + &project.read(".git/other.pub"))
        .commit();
    let mut record = State { status: "rejected", ..START }.json();
    (record["reviewed_by"], record["rejection_reason"]) = ("maya".into(), "Once".into());
    project.json("a.json", &record).commit_signed(".git/other");
    assert_eq!(
        project.lint(&["--base", &base]).each("message"),
        ["maya is named as the reviewer, but ines signed the commit"]
    );
}

#[test]
fn a_digest_of_the_declared_fields_holds_until_a_change_rewrites_the_record() {
    let (project, unapproved) = (Project::new(), State { status: "approved", ..START });
    let stored = json!({
        "path": "a.json",
        "rule": "agoragentic/approval-required",
        "fingerprint": "4a4eb9be8a071bef",
        "digest": "565850862aeb021d"
    });
    project
        .json("a.json", &unapproved.json())
        .json("known.json", &json!({"version": 1, "findings": [stored]}));
    project.write("candlint.yaml", "baseline: known.json\n").commit();
    project.lint(&["--staged"]).assert_clean();
    project.json("a.json", &State { remark: "b", ..unapproved }.json()).stage();
    assert_eq!(project.lint(&["--staged"]).rules(), ["agoragentic/approval-required"]);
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

#[test]
fn a_shallow_clone_says_that_it_hides_a_records_past() {
    let (origin, clone) = (started().0, Project::new());
    commit(&origin, State { content: "b", ..START }, false);
    clone.git(&["clone", "--depth=1", &format!("file://{}", origin.root.display()), "."]);
    assert_eq!(clone.lint(&["--staged"]).stderr, "");
    let linted = clone.json("a.json", &LIVE.json()).stage().lint(&["--staged"]);
    assert!(linted.stderr.contains("this clone is shallow"), "{linted:?}");
}

#[test]
fn a_branch_inherits_no_approval_from_a_commit_that_the_base_merged_away() {
    let (project, first) = started();
    let forged = commit(&project, LIVE, false);
    project.git(&["reset", "--hard", &first]);
    project.git(&["merge", "--no-ff", "--no-edit", "-s", "ours", &forged]);
    project.git(&["switch", "-c", "topic", &forged]);
    project.remove("a.json").write("a.yaml", yaml(&LIVE.json())).commit();
    assert_eq!(project.lint(&["--base", "main"]).rules(), [UNSIGNED]);
}

#[test]
fn a_message_names_the_commit_that_ended_an_approval() {
    let (project, _) = started();
    let base = commit(&project, LIVE, true);
    let broken = project.write("a.json", project.read("a.json") + ",").commit();
    commit(&project, LIVE, false);
    let message = format!(
        "no commit signed by maya approves this memory as it now stands; no listed key signed the \
        commit; commit {} deleted or broke it, which ends an approval",
        &broken[..7]
    );
    assert_eq!(project.lint(&["--base", &base]).each("message"), [message]);
}

#[test]
fn a_merge_of_changes_to_two_records_of_one_file_drops_nothing() {
    let project = Project::new();
    let both = |status, content| {
        let other = State { id: "mc_2", content, ..START }.json();
        project
            .json("all.json", &json!([State { status, asks: false, ..START }.json(), other]))
            .commit()
    };
    let fork = both("blocked_by_policy", "a");
    both("extracted", "a");
    both("approved", "a");
    project.git(&["switch", "-c", "topic", &fork]);
    both("blocked_by_policy", "b");
    project.git(&["switch", "main"]);
    project.git(&["merge", "--no-commit", "topic"]);
    assert_eq!(project.lint(&["--staged"]).summary["errors"], 0);
    project.commit();
    assert_eq!(project.lint(&["--history"]).summary["errors"], 0);
}
