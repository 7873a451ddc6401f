//! The hook's view of the disk between the events of a session.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::agent::{Agent, told};
use crate::support::{Project, command, memory, pretty, token};

const NOTE: &str = ".agents/memory/tiles.md";
const SECRET: &str = "content/secret";
const APPROVES: &str = "agoragentic/agent-approves";
const POLICY: &str = "core/policy-edit";

fn project() -> Project {
    let project = Project::new();
    project.write(NOTE, "Tiles are cached.\n").write(".gitignore", ".claude/\nscratch/\n");
    project.write("CLAUDE.md", "@docs/style.txt\n").write("docs/style.txt", "Be brief.\n");
    project.json("a.json", &memory(json!({}))).write("queue.json", "[]\n");
    project
}

fn approved(changes: Value) -> String {
    let mut record = memory(
        json!({"owner_approved": true, "approved_by": "maya", "approval_id": "apr_7", "status": "approved"}),
    );
    record.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    pretty(&record)
}

fn decision(answer: &Value) -> &str {
    answer["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or_default()
}

fn kept_files(agent: &Agent<'_>) -> Vec<PathBuf> {
    let entries = WalkDir::new(agent.home.root.join(".local/state")).into_iter().flatten();
    entries.filter(|it| it.file_type().is_file()).map(|it| it.into_path()).collect()
}

#[test]
fn a_write_is_told_once_and_sends_the_agent_back_once() {
    let other = approved(json!({"candidate_id": "other"}));
    for (path, text, rule) in [
        (NOTE, token(0), SECRET),
        (".claude/memory/deep/down/a.md", token(0), SECRET),
        ("scratch/AGENTS.md", token(0), SECRET),
        ("web/src/AGENTS.md", token(0), SECRET),
        ("docs/style.txt", token(0), SECRET),
        ("a.json", approved(json!({})), APPROVES),
        ("queue.json", other.clone(), APPROVES),
        ("new/b.json", other, APPROVES),
        ("web/candlint.yaml", "version: 1\n".to_owned(), POLICY),
        (".claude/settings.local.json", "{\"disableAllHooks\": true}".to_owned(), POLICY),
        (".codex/config.toml", "[features]\nhooks = false\n".to_owned(), POLICY),
    ] {
        let project = project();
        let agent = Agent::start(&project);
        assert!(agent.shell(|| project.write(path, &text).commit()).contains(rule), "{path}");
        assert_eq!(agent.shell(|| ()), "");
        assert!(agent.stop().contains(rule), "{path}");
        assert_eq!(agent.stop(), "");
    }
}

#[test]
fn an_agent_that_runs_the_owners_command_is_told_off() {
    let project = project();
    let agent = Agent::start(&project);
    let approve =
        || assert_eq!(project.run(&["review", "approve", "mc_sample", "--by", "maya"]).status, 0);
    assert!(agent.shell(approve).contains(APPROVES));
    assert!(agent.stop().contains(APPROVES));
}

#[test]
fn the_agents_policy_does_not_count_and_may_be_undone() {
    let project = project();
    let agent = Agent::start(&project);
    let said = agent.shell(|| {
        project.write("candlint.yaml", "exclude: ['**']\n").write("web/AGENTS.md", token(0))
    });
    assert!(said.contains(POLICY) && said.contains(SECRET), "{said}");
    assert_eq!(decision(&agent.before("b", &format!("echo {} >> {NOTE}", token(0)))), "deny");
    assert_eq!(agent.shell(|| project.remove("candlint.yaml").remove("web/AGENTS.md")), "");
    assert_eq!(agent.stop(), "");
}

#[test]
fn the_users_policy_counts_at_once() {
    let project = project();
    project.write("brain/old.md", token(1));
    let agent = Agent::start(&project);
    project.write("candlint.yaml", "kinds: {memory/note: [brain/*.md]}\n");
    assert_eq!(agent.shell(|| project.git(&["init", "brain"])), "");
    assert!(agent.shell(|| project.write("brain/new.md", token(0))).contains("brain/new.md"));
    assert!(!agent.stop().contains("old.md"));
}

#[test]
fn what_the_user_allowed_is_not_held() {
    let project = project();
    let (agent, text) = (Agent::start(&project), approved(json!({})));
    assert_eq!(decision(&agent.before("a", &format!("cat > a.json <<'E'\n{text}E"))), "ask");
    project.write("a.json", &text);
    assert_eq!((agent.after("a"), agent.stop()), Default::default());
}

#[test]
fn a_write_belongs_to_a_parallel_tool_only_if_that_tool_ran() {
    for has_run in [true, false] {
        let project = project();
        let agent = Agent::start(&project);
        agent.before("first", "make");
        project.write(NOTE, token(0));
        assert_eq!(agent.shell(|| ()), "");
        assert!(!has_run || agent.after("first").contains(SECRET));
        assert_eq!(agent.stop().contains(SECRET), has_run);
    }
}

#[test]
fn two_sessions_keep_their_own_notes_whatever_their_ids() {
    let project = project();
    let mut agent = Agent::start(&project);
    agent.before("a", "make");
    project.write(NOTE, token(0));
    agent.session = "../../../../escaped".to_owned();
    agent.fire("SessionStart", json!({}));
    assert_eq!((agent.shell(|| ()), agent.stop()), Default::default());
    agent.session = "one".to_owned();
    assert!(agent.after("a").contains(SECRET));
    assert!(
        WalkDir::new(&agent.home.root).into_iter().flatten().all(|it| it.file_name() != "escaped")
    );
}

#[test]
fn what_git_brings_is_not_the_agents_but_what_it_adds_is() {
    let lines = "One.\n\nTwo.\n\nThree.\n";
    for command in [
        &["checkout", "owner"][..],
        &["merge", "--no-edit", "owner"],
        &["rebase", "owner"],
        &["checkout", "owner", "--", "a.json", NOTE],
    ] {
        for adds in [false, !command.contains(&"--")] {
            let project = project();
            project.write(NOTE, lines).commit();
            project.git(&["checkout", "-b", "owner"]);
            project.write("a.json", approved(json!({}))).write("candlint.yaml", "version: 1\n");
            project.write(NOTE, format!("{} {lines}", token(1))).commit();
            project.git(&["checkout", "main"]);
            project.write(NOTE, format!("{lines}Four.\n"));
            let agent = Agent::start(&project);
            let said = agent.shell(|| {
                project.git(command);
                adds.then(|| project.write(NOTE, project.read(NOTE) + &token(0)).commit())
            });
            for text in [said, agent.stop()] {
                assert_eq!(text.matches("\n- ").count(), usize::from(adds), "{command:?}: {text}");
            }
        }
    }
}

#[test]
fn the_users_stashed_work_comes_back_as_theirs() {
    let project = project();
    let agent = Agent::start(&project);
    project.write("a.json", approved(json!({})));
    assert_eq!(agent.shell(|| project.git(&["stash"])), "");
    assert_eq!((agent.shell(|| project.git(&["stash", "pop"])), agent.stop()), Default::default());
}

#[test]
fn the_hosts_memory_is_watched_where_it_is() {
    for is_moved in [false, true] {
        let project = project();
        let agent = Agent::new(&project);
        let slug =
            project.root.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let folder =
            if is_moved { "kept".to_owned() } else { format!(".claude/projects/{slug}/memory") };
        if is_moved {
            agent.home.json(".claude/settings.json", &json!({"autoMemoryDirectory": "~/kept"}));
        }
        agent.fire("SessionStart", json!({}));
        assert_eq!(
            agent.shell(|| agent.home.write(".claude/projects/-other/memory/a.md", token(0))),
            ""
        );
        assert!(
            agent.shell(|| agent.home.write(&format!("{folder}/a.md"), token(0))).contains(SECRET)
        );
        let checked = agent.run(&["check", "--user", "--format", "short"], &json!({}));
        assert_eq!(checked.stdout.matches(SECRET).count(), 2, "{checked:?}");
    }
}

#[test]
fn the_notes_hold_no_secret_and_yet_an_old_one_is_known() {
    let (project, path) = (project(), ".claude/memory/keys.md");
    let agent = Agent::start(&project);
    project.write(path, format!("Use {}\n", token(0)));
    assert_eq!(agent.shell(|| project.write(path, format!("# Keys\n\nUse {}\n", token(0)))), "");
    assert!(agent.shell(|| project.write(path, format!("Use {}\n", token(1)))).contains(SECRET));
    let kept: String =
        kept_files(&agent).iter().map(|it| fs::read_to_string(it).unwrap()).collect();
    assert!(kept.contains("# Keys") && !kept.contains(&token(0)[..19]));
    #[cfg(unix)]
    for path in kept_files(&agent) {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0);
    }
}

#[test]
fn without_its_notes_the_hook_compares_with_head() {
    let project = project();
    let agent = Agent::start(&project);
    agent.shell(|| project.write(NOTE, token(0)));
    kept_files(&agent).iter().for_each(|path| fs::write(path, "{\"cut").unwrap());
    assert_eq!(agent.shell(|| ()), "");
    let said = agent.fire("Stop", json!({})).to_string();
    assert!(said.contains(SECRET) && said.contains("could not keep its snapshot"), "{said}");

    let agent = Agent::new(&project);
    agent.home.write(".local", "a file");
    assert!(told(&agent.fire("SessionStart", json!({}))).contains("notes cannot be written"));
    assert!(agent.shell(|| ()).contains(SECRET) && agent.stop().contains(SECRET));
}

#[test]
fn an_idle_session_is_pruned() {
    let project = project();
    let mut agent = Agent::start(&project);
    let folder = kept_files(&agent)[0].parent().unwrap().to_owned();
    fs::File::open(&folder).unwrap().set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    agent.session = "two".to_owned();
    agent.fire("SessionStart", json!({}));
    assert!(!folder.exists() && !kept_files(&agent).is_empty());
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_a_loop_ends() {
    let project = project();
    project.write("notes/a.md", "Tiles.\n").link("memory-bank", "notes").link("notes/again", ".");
    let agent = Agent::start(&project);
    assert_eq!(agent.shell(|| project.write("notes/b.md", token(0))).matches(SECRET).count(), 1);
}

#[test]
fn a_session_starts_with_the_stale_claims_that_its_host_loads() {
    let project = Project::new();
    let parts: Vec<_> = (0..30).map(|nth| format!("src/part{nth}.py")).collect();
    parts.iter().for_each(|part| _ = project.write(part, format!("name = '{part}'\n")));
    let claims: String = parts.iter().map(|part| format!("- Some is in `{part}`\n")).collect();
    project.write("CLAUDE.md", claims).write("GEMINI.md", "See [the plan](plan.md).\n");
    let agent = Agent::start(&project);
    parts.iter().for_each(|part| _ = project.remove(part));
    project.commit();
    let said = told(&agent.fire("SessionStart", json!({})));
    assert!(
        said.contains("memory/stale-path") && said.contains(" more\n") && said.len() < 1500,
        "{said}"
    );
    assert!(!said.contains("plan.md"));
    let gemini = json!({"transcript_path": "/home/a/.gemini/tmp/a.jsonl", "timestamp": "now"});
    assert!(told(&agent.fire("SessionStart", gemini)).contains("plan.md"));
}

#[test]
fn each_host_is_told_after_a_failed_command() {
    let nested = "/hookSpecificOutput/additionalContext";
    let named = |names: [&str; 2], fields: Value| {
        names.map(|name| {
            let mut event = json!({"hook_event_name": name, "session_id": "s", "tool_name": "a"});
            event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
            event
        })
    };
    let copilot = json!({"sessionId": "s", "timestamp": 1, "toolName": "bash", "toolArgs": {}});
    let mut failed = copilot.clone();
    failed["error"] = "it failed".into();
    for (args, [before, after], pointer) in [
        (&["hook"][..], named(["PreToolUse", "PostToolUseFailure"], json!({})), nested),
        (&["hook"], named(["PreToolUse", "PostToolUse"], json!({"turn_id": "1"})), nested),
        (&["hook"], named(["PreToolUse", "PostToolUse"], json!({"timestamp": "now"})), nested),
        (&["hook"], named(["BeforeTool", "AfterTool"], json!({})), nested),
        (
            &["hook"],
            named(["preToolUse", "postToolUseFailure"], json!({"cursor_version": "3"})),
            "/additional_context",
        ),
        (&["hook"], [copilot, failed], "/additionalContext"),
        (&["hook", "--agent", "opencode"], named(["PreToolUse", "PostToolUse"], json!({})), nested),
    ] {
        let project = project();
        let agent = Agent::new(&project);
        assert_eq!(agent.run(args, &before).stdout, "{}\n");
        project.write(NOTE, token(0));
        let answer: Value = serde_json::from_str(&agent.run(args, &after).stdout).unwrap();
        assert!(answer.pointer(pointer).unwrap().as_str().unwrap().contains(SECRET), "{after}");
        assert!(
            pointer != nested
                || answer["hookSpecificOutput"]["hookEventName"] == after["hook_event_name"]
        );
    }
}

#[test]
fn the_tools_of_vs_code_opencode_and_the_file_server_are_refused() {
    let (project, leak) = (project(), token(0));
    project.write("draft.txt", &leak);
    let agent = Agent::start(&project);
    let edit = json!({"filePath": NOTE, "oldString": "cached", "newString": leak});
    let patch = format!("*** Begin Patch\n*** Add File: {NOTE}\n+{leak}\n*** End Patch");
    for (tool, arguments) in [
        ("create_file", json!({"filePath": NOTE, "content": leak})),
        ("multi_replace_string_in_file", json!({"replacements": [edit]})),
        ("run_in_terminal", json!({"command": format!("echo {leak} | tee -a {NOTE} >/dev/null")})),
        ("bash", json!({"command": format!("echo {leak} > a.md"), "workdir": ".agents/memory"})),
        ("edit", edit),
        ("apply_patch", json!({"patchText": patch})),
        (
            "mcp__fs__edit_file",
            json!({"path": NOTE, "edits": [{"oldText": "cached", "newText": leak}]}),
        ),
        ("fs-move_file", json!({"source": "draft.txt", "destination": "AGENTS.md"})),
    ] {
        let answer = agent.fire(
            "PreToolUse",
            json!({"timestamp": "now", "tool_name": tool, "tool_input": arguments}),
        );
        assert!(
            decision(&answer) == "deny" && answer.to_string().contains(SECRET),
            "{tool}: {answer}"
        );
    }
    project.write(NOTE, &leak);
    assert_eq!(
        agent.fire("Stop", json!({"timestamp": "now"}))["hookSpecificOutput"]["decision"],
        "block"
    );
}

#[test]
fn an_edit_that_was_not_replayed_is_the_agents_all_the_same() {
    let project = project();
    let agent = Agent::start(&project);
    let call = json!({"tool_name": "Edit", "tool_input": {"file_path": "a.json", "old_string": "inexact", "new_string": "true"}});
    assert_eq!(agent.fire("PreToolUse", call.clone()), json!({}));
    project.write("a.json", approved(json!({})));
    assert!(told(&agent.fire("PostToolUse", call)).contains(APPROVES));
}

/// Runs each command as a tool of its own, whether or not it fails, and returns all that was said.
fn git_tools(agent: &Agent<'_>, commands: &[&str]) -> String {
    let run = |line: &&str| {
        let mut git = command("git", &agent.project.root);
        git.args([
            "-c",
            "user.name=dev",
            "-c",
            "user.email=dev@example.com",
            "-c",
            "core.editor=true",
        ]);
        agent.shell(|| git.args(line.split(' ')).output().unwrap())
    };
    commands.iter().map(run).collect::<String>() + &agent.stop()
}

#[test]
fn conflicts_picks_and_clones_blame_the_agent_for_nothing() {
    for commands in [
        &[
            "checkout side",
            "rebase main",
            "checkout --theirs a.txt",
            "add a.txt",
            "rebase --continue",
        ][..],
        &["merge side", "merge --abort"],
        &["merge --squash side"],
        &["cherry-pick side"],
        &["clone -q --branch side . vendor/copy"],
    ] {
        let project = project();
        project.write("a.txt", "base").write(NOTE, "One.\n\nTwo.\n").commit();
        project.git(&["checkout", "-b", "side"]);
        project.write("a.txt", "side").commit();
        project.write("candlint.yaml", "version: 1\n");
        project.write(NOTE, format!("{}\n\nTwo.\n", token(1))).commit();
        project.git(&["checkout", "main"]);
        project.write("a.txt", "main").write(NOTE, "One.\n\nTwo.\nThree.\n");
        assert_eq!(git_tools(&Agent::start(&project), commands), "", "{commands:?}");
        let is_brought =
            project.read(NOTE).contains(&token(1)) || project.root.join("vendor").exists();
        assert_eq!(is_brought, !commands.contains(&"merge --abort"), "{commands:?}");
    }
}

#[test]
fn the_users_untracked_files_may_be_stashed() {
    let project = project();
    let agent = Agent::start(&project);
    project.write("AGENTS.md", token(0)).write("candlint.yaml", "version: 1\n");
    assert_eq!(git_tools(&agent, &["stash -u", "stash pop"]), "");
    assert_eq!(project.read("AGENTS.md"), token(0));
}

#[test]
fn a_policy_edit_may_be_undone_after_the_agent_was_sent_back() {
    let project = project();
    let agent = Agent::start(&project);
    project.write("candlint.yaml", "version: 1\n");
    agent.shell(|| project.write("candlint.yaml", "exclude: [a]\n"));
    assert!(agent.stop().contains(POLICY));
    assert_eq!(agent.before("a", "echo 'version: 1' > candlint.yaml"), json!({}));
    project.write("candlint.yaml", "version: 1\n");
    assert_eq!((agent.after("a"), agent.stop()), Default::default());
}

#[test]
fn a_worktree_is_watched_once_a_command_enters_it() {
    let project = project();
    let agent = Agent::start(&project);
    project.git(&["worktree", "add", ".claude/worktrees/a"]);
    assert_eq!(agent.before("a", "cd .claude/worktrees/a && make"), json!({}));
    project.write(".claude/worktrees/a/AGENTS.md", token(0));
    assert!(agent.after("a").contains(SECRET) && agent.stop().contains(SECRET));
}

#[test]
fn a_write_that_could_not_be_checked_is_checked_at_stop() {
    let project = project();
    let agent = Agent::start(&project);
    project.write("candlint.yaml", "rulez: {}\n");
    assert!(agent.shell(|| project.write(NOTE, token(0))).contains("could not check"));
    project.write("candlint.yaml", "rules: {}\n");
    assert_eq!(agent.shell(|| ()), "");
    assert!(agent.stop().contains(SECRET));
}

#[test]
fn what_the_user_allowed_is_not_held_when_a_parallel_tool_sees_it_first() {
    let project = project();
    let agent = Agent::start(&project);
    assert_eq!(decision(&agent.before("a", "echo 'version: 1' > candlint.yaml")), "ask");
    assert_eq!(agent.shell(|| project.write("candlint.yaml", "version: 1\n")), "");
    assert_eq!((agent.after("a"), agent.stop()), Default::default());
}

#[test]
fn a_damaged_copy_is_never_taken_for_the_policy() {
    let project = project();
    let agent = Agent::start(&project);
    project.write("candlint.yaml", "version: 1\n");
    agent.before("a", "make");
    for copy in kept_files(&agent).iter().filter(|it| it.extension().is_some_and(|it| it == "text"))
    {
        fs::write(copy, "{{").unwrap();
    }
    project.write("candlint.yaml", "rules: {}\n");
    assert!(agent.after("a").contains(POLICY));
    assert_eq!(agent.before("b", &format!("echo More. >> {NOTE}")), json!({}));
}
