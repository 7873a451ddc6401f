//! Ways in which a check could pass what it has not seen, or a fix could lose text.

use std::fs;

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::{Project, ROUTER, bad, command, good, memory, repository, token};

const SECRET: &str = "content/secret";

#[test]
fn a_tag_cannot_stand_in_for_the_base() {
    let project = Project::new();
    let base = project.json("a.json", &good("a")).commit();
    project.git(&["tag", "origin/main"]);
    project.refuses(&["check", "--base", "origin/main"], "refs/tags/origin/main");
    project.git(&["update-ref", "refs/remotes/origin/main", &base]);
    project.refuses(&["check", "--base", "origin/main~0"], "refs/remotes/origin/main");
    project.lint(&["--base", "refs/remotes/origin/main"]).assert_clean();
}

#[test]
fn a_named_folder_that_was_renamed_is_no_pass() {
    let project = Project::new();
    let base = project.json("mem/a.json", &good("a")).commit();
    project.remove("mem/a.json").json("memory/a.json", &bad("a")).commit();
    project.refuses(&["check", "--history", "mem"], "mem");
    assert_ne!(project.run(&["check", "--base", &base, "mem"]).status, 0);
}

#[test]
fn records_are_found_at_any_depth_and_behind_escapes_in_a_large_file() {
    let wrapped =
        json!({"pad": "x".repeat(20_000), "data": [{"by_id": {"a": bad("a")}}]}).to_string();
    let project = Project::new();
    assert_eq!(project.write("a.json", &wrapped).lint(&[]).rules(), [ROUTER]);
    let escaped = wrapped.replace('_', r"\u005f").replace("agoragentic.", r"agoragentic\u002e");
    assert_eq!(project.write("a.json", escaped).lint(&[]).rules(), [ROUTER]);
}

#[test]
fn a_record_cannot_hide_in_another_or_under_the_name_of_a_configuration() {
    let project = Project::new();
    project.json("a.json", &memory(json!({"candidate_id": "a", "more": [bad("b")]})));
    project.json("candidates/candlint.yaml", &bad("c"));
    assert_eq!(project.lint(&[]).rules(), [ROUTER; 2]);
}

#[test]
fn a_word_list_is_no_record_but_a_draft_with_two_faults_is() {
    let project = Project::new();
    let entry = json!({"rank": 1});
    project.json(
        "words.json",
        &json!({"kind": entry, "claim": entry, "evidence": entry, "apple": entry}),
    );
    let labels = json!({"kind": "Art", "claim": "Anspruch", "evidence": "Beleg", "save": "Sichern", "open": "Auf", "close": "Zu"});
    project.json("de.json", &json!({"form": labels}));
    project.json(
        "draft.json",
        &json!({"kind": "beter", "claim": "It has a print view", "evidence": "Seen twice"}),
    );
    let linted = project.lint(&[]);
    assert_eq!(linted.each("path"), ["draft.json"; 2]);
    assert!(linted.each("message")[0].contains("webcmd/draft"), "{linted:#?}");
}

#[cfg(unix)]
#[test]
fn a_file_is_claimed_through_links_to_folders_and_reported_once() {
    let project = Project::new();
    let base =
        project.write("shared/x", "").link(".claude", "shared").link("shared/loop", "..").commit();
    project
        .write("notes/a.md", token(0))
        .link("shared/memory", "../notes")
        .link("memory-bank", "notes");
    for args in [&[][..], &[".claude/memory"], &[".claude/memory/a.md"]] {
        assert_eq!(project.lint(args).rules(), [SECRET], "{args:?}");
    }
    assert_eq!(project.stage().lint(&["--staged"]).rules(), [SECRET]);
    project.commit();
    project.write("notes/a.md", "Gone.").commit();
    assert_eq!(project.lint(&["--base", &base]).rules(), [SECRET]);
}

#[test]
fn a_root_inside_a_hidden_folder_counts_only_for_patterns_that_name_it() {
    let project = Project::new();
    project.write(".claude/memory/a.md", token(0)).git(&["init", ".claude/memory"]);
    assert_eq!(project.lint_in(".claude/memory", &[]).rules(), [SECRET]);
    project.write(".cache/memory-bank/a.md", token(0)).git(&["init", ".cache/memory-bank"]);
    project.lint_in(".cache/memory-bank", &["--allow-empty"]).assert_clean();
}

#[test]
fn pointers_filtered_blobs_and_mixed_encodings_are_errors() {
    let project = Project::new();
    project.write("MEMORY.md", "version https://git-lfs.github.com/spec/v1\nsize 9\n");
    assert_eq!(project.lint(&[]).rules(), ["core/unreadable"]);

    let appended = format!("Use {}\r\n", token(0)).bytes().flat_map(|byte| [byte, 0]).collect();
    project.write("MEMORY.md", [b"# Notes\r\n".to_vec(), appended].concat());
    assert_eq!(project.lint(&[]).rules(), ["core/unreadable", SECRET]);

    project
        .write("MEMORY.md", "U2FsdGVk\n")
        .write(".gitattributes", "*.md filter=crypt\n")
        .write("README.md", "");
    assert_eq!(project.stage().lint(&["--staged"]).rules(), ["core/unreadable"]);
}

#[test]
fn a_configuration_kept_elsewhere_has_its_own_files_and_the_projects_globs() {
    let project = Project::with_rules(&[json!({"require": "self.ok"})]);
    fs::create_dir(project.root.join("org")).unwrap();
    for name in ["policy", "candlint.yaml"] {
        fs::rename(project.root.join(name), project.root.join("org").join(name)).unwrap();
    }
    project.write("app/data/a.yaml", "ok: false").git(&["init", "app"]);
    assert_eq!(project.lint_in("app", &["--config", "../org/candlint.yaml"]).rules(), ["t/r0"]);
}

#[cfg(unix)]
#[test]
fn a_policy_that_two_paths_lead_to_is_loaded_once() {
    let project = Project::with_rules(&[json!({"require": "self.ok"})]);
    project.link("policy/again.yaml", "t.yaml").write("data/a.yaml", "ok: false");
    assert_eq!(project.lint(&[]).rules(), ["t/r0"]);
}

#[test]
fn yaml_may_close_a_bracket_at_its_keys_margin() {
    let project = Project::new();
    project.write("a.yaml", "tools: [\n  Read\n]\nmode: {\n  a: 1\n}\n");
    assert_eq!(
        project.run(&["eval", "self", "a.yaml"]).stdout,
        "{\"tools\":[\"Read\"],\"mode\":{\"a\":1}}\n"
    );
}

#[test]
fn international_formats_are_asserted() {
    let project = Project::new();
    let schema = json!({"properties": {"host": {"format": "idn-hostname"}, "mail": {"format": "idn-email"}}});
    project.json(
        "t.yaml",
        &json!({"pack": "t", "kinds": {"item": {"files": ["data/*"], "schema": schema}}}),
    );
    project.write("data/a.yaml", "{host: bücher.example, mail: jörg@example.com}");
    project.write("data/b.yaml", "{host: no host, mail: nobody}");
    assert_eq!(project.lint(&["--policy", "t.yaml"]).each("path"), ["data/b.yaml"; 2]);
}

#[test]
fn the_elements_of_each_share_one_budget() {
    let project = Project::with_rules(&[
        json!({"each": "self.v", "require": "self.text.lowerAscii() != ''"}),
    ]);
    project.json("data/a.json", &json!({"v": vec![0; 4000], "text": "a".repeat(1 << 17)}));
    assert_eq!(project.lint(&["--no-builtin"]).rules(), ["core/limit"]);
}

#[test]
fn the_colon_fix_swallows_no_key() {
    let (project, text) = (Project::new(), "title: Note: split\n can_influence_router: true\n");
    project.write("candidates/a.yaml", text).run(&["check", "--fix"]);
    assert_eq!(project.read("candidates/a.yaml"), text);
}

#[test]
fn a_copy_of_a_fixed_secret_stays_masked() {
    let word = "Zq7hT2mVx9LpK4";
    for flag in ["--fix", "--diff"] {
        let project = Project::new();
        project.json(&format!("{word}.json"), &memory(json!({"password": word})));
        let ran = project
            .json("b.json", &memory(json!({"candidate_id": "b", "status": word})))
            .run(&["check", flag]);
        assert!(ran.status == 1 && !(ran.stdout + &ran.stderr).contains(word), "{flag}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_during_a_write_leaves_the_file_and_nothing_beside_it() {
    let project = Project::new();
    let text = format!("{}\n{}", token(0), "words\n".repeat(2000));
    let limited = ["-c", "ulimit -f 1; exec \"$0\" check --fix", env!("CARGO_BIN_EXE_candlint")];
    let output =
        command("sh", &project.write("MEMORY.md", &text).root).args(limited).output().unwrap();
    assert_eq!(output.status.code(), None);
    assert_eq!(
        (project.read("MEMORY.md"), fs::read_dir(&project.root).unwrap().count()),
        (text, 1)
    );
}

#[test]
fn sarif_says_when_the_run_failed_and_doubles_braces() {
    let project = Project::with_rules(&[json!({"require": "false", "message": "{{ self.a }}"})]);
    let ran = project
        .write("data/a.yaml", "a: '{0}'")
        .run(&["check", "--format", "sarif", "data", "missing"]);
    let run = &serde_json::from_str::<Value>(&ran.stdout).unwrap()["runs"][0];
    assert_eq!((ran.status, &run["invocations"][0]["executionSuccessful"]), (2, &json!(false)));
    assert_eq!(run["results"][0]["message"]["text"], "{{0}}");
}

#[test]
fn the_same_finding_in_two_projects_is_in_both_baselines() {
    let project = Project::new();
    for name in ["a", "b"] {
        project
            .json(&format!("{name}/x.json"), &bad("x"))
            .write(&format!("{name}/candlint.yaml"), "baseline: k.json");
    }
    project.run(&["check", "--write-baseline", "a", "b"]);
    project.lint(&["a", "b"]).assert_clean();
}

#[test]
fn cargo_finds_one_package_to_install_from_a_git_url() {
    let (project, home) = (Project::new(), Project::new());
    let is_source = |entry: &walkdir::DirEntry| {
        !["target", "node_modules", ".git"].contains(&entry.file_name().to_str().unwrap())
    };
    for entry in WalkDir::new(repository()).into_iter().filter_entry(is_source).flatten() {
        let name = entry.path().strip_prefix(repository()).unwrap().to_str().unwrap();
        if name.ends_with("Cargo.toml") || name.ends_with(".rs") {
            project.write(name, fs::read(entry.path()).unwrap());
        }
    }
    project.commit();
    // With an empty registry, cargo stops after it has chosen the package, and before it builds.
    home.write(
        "config.toml",
        "[source.crates-io]\nreplace-with = 'none'\n[source.none]\ndirectory = 'none'\n",
    );
    let url = format!("file://{}", project.root.display());
    let mut cargo = command(env!("CARGO"), &home.root);
    let said = cargo
        .env("CARGO_HOME", &home.root)
        .args(["install", "--git", &url])
        .output()
        .unwrap()
        .stderr;
    let said = String::from_utf8(said).unwrap();
    assert!(said.contains("Installing candlint v"), "{said}");
}
