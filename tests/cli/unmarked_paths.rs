//! Paths in drawings, commands, patterns and plain text.

use proptest::prelude::*;
use serde_json::json;

use crate::support::{Project, seeded};

const CODE: &str = "def fetch():\n    return tiles\n";

fn citing(path: &str, text: &str) -> Project {
    let project = Project::new();
    project.write("src/tiles/cache.py", CODE).write("src/main.py", "import tiles\n");
    project.write(path, text).commit();
    project
}

fn underlined(path: &str, text: &str) -> Vec<String> {
    let project = citing(path, text);
    let findings = project.remove("src/tiles/cache.py").lint(&[]).findings;
    findings.iter().map(|finding| project.spanned(finding)).collect()
}

#[test]
fn each_sort_of_drawing_gives_one_finding_for_a_folder() {
    for drawing in [
        "```\nshop/\n├── src/\n│   ├── tiles/\n│   │   └── cache.py\n│   │\n│   └── main.py\n```",
        "```\r\n.\r\n`-- src\r\n    |-- tiles/  # the tiles\r\n    |   `-- cache.py\r\n```",
        "```text\nsrc/\n  main.py\n  tiles/\n    cache.py\n```",
        "src/\n├─ 📁 tiles/\n│  └─ 📄 cache.py",
    ] {
        assert_eq!(underlined("AGENTS.md", drawing), ["tiles/"], "{drawing}");
    }
}

#[test]
fn a_command_or_a_pattern_is_underlined_at_its_path() {
    let command =
        |text: &str| json!({"hooks": {"Stop": [{"hooks": [{"command": text}]}]}}).to_string();
    for (path, text, expected) in [
        (
            "AGENTS.md",
            "Run `pytest ./src/tiles/cache.py::test_a -q`.".to_owned(),
            "./src/tiles/cache.py",
        ),
        ("AGENTS.md", "- **cache.py**: the cache".to_owned(), "cache.py"),
        ("AGENTS.md", "Lint `src/tiles/**/*.py` first.".to_owned(), "src/tiles/"),
        ("a.mdc", "---\nglobs: *.ts,src/tiles/*.py\n---\nBe brief.".to_owned(), "src/tiles/"),
        (
            ".claude/settings.json",
            command("\"${CLAUDE_PROJECT_DIR}/src/tiles/cache.py\" -q"),
            "src/tiles/cache.py",
        ),
        (
            ".codex/config.toml",
            "[mcp_servers.a]\nargs = [\"src/tiles/cache.py\"]".to_owned(),
            "src/tiles/cache.py",
        ),
    ] {
        assert_eq!(underlined(path, &text), [expected], "{text}");
    }
}

#[test]
fn samples_outputs_and_paths_of_other_places_pass() {
    for (path, text) in [
        ("AGENTS.md", "See https://example.com/src/tiles/cache.py and ~/src/tiles/cache.py."),
        ("AGENTS.md", "Run `python $OTHER/src/tiles/cache.py`."),
        ("AGENTS.md", "For example:\n\n```sh\npython src/tiles/cache.py\n```"),
        ("AGENTS.md", "```sh\ngen -o src/tiles/cache.py\n```"),
        ("AGENTS.md", "```\n├── <app>/\n│   └── cache.py\n```"),
        ("AGENTS.md", "```sh\ngit show v1:src/tiles/cache.py\n```"),
        ("AGENTS.md", "```python\n# src/tiles/cache.py\n```"),
        ("AGENTS.md", "- ✅ Caching in src/tiles/cache.py"),
        ("AGENTS.md", "Import `@src/tiles` and run `python cache.py`."),
        ("AGENTS.md", "```sh\ncurl x > src/tiles/cache.py\n```"),
        ("AGENTS.md", "```sh\n# Run a single test\npytest src/tiles/cache.py\n```"),
        ("AGENTS.md", "## Target layout\n```\nsrc/\n└── tiles/\n```"),
        ("AGENTS.md", "Add `src/tiles/<name>.py`."),
        ("AGENTS.md", "1. **Drawing tiles/maps** takes long."),
        ("AGENTS.md", "Run `cd ../maps && python src/tiles/cache.py`."),
        ("AGENTS.md", "Each app has a cache.py of its own."),
        (".claude/commands/warm.md", "```sh\npython src/tiles/cache.py\n```"),
    ] {
        assert_eq!(underlined(path, text), [""; 0], "{text}");
    }
}

#[test]
fn a_word_that_only_looks_like_a_path_is_not_missing() {
    let project = citing("AGENTS.md", "Run `git rebase origin/main`.\n");
    let ran = project.run(&["eval", "body.references.map(it, it.status)", "AGENTS.md"]);
    assert!(ran.stdout.contains("unknown") && !ran.stdout.contains("missing"), "{ran:#?}");
}

#[test]
fn a_command_is_fixed_but_a_drawing_keeps_its_shape() {
    let text =
        "```\npython src/tiles/cache.py\n```\n\n```\nsrc/\n└── tiles/\n    └── cache.py\n```\n";
    let project = citing("AGENTS.md", text);
    let hook = r#"{"hooks": {"Stop": [{"hooks": [{"command": "python src/tiles/cache.py"}]}]}}"#;
    project.write(".claude/settings.json", hook).write("src/tiles/draw.py", "pass\n").commit();
    project.remove("src/tiles/cache.py").write("lib/cache.py", CODE).commit();
    let left = project.lint(&["--fix", "--unsafe-fixes"]);
    assert!(left.each("message")[0].starts_with("cache.py was moved to lib/cache.py"), "{left:#?}");
    assert_eq!(project.read("AGENTS.md"), text.replace("src/tiles/cache", "lib/cache"));
    assert_eq!(project.read(".claude/settings.json"), hook.replace("src/tiles", "lib"));
}

#[test]
fn a_new_name_that_a_shell_would_read_is_never_written() {
    let project = citing("AGENTS.md", "Run `python src/tiles/cache.py`.\n");
    project.remove("src/tiles/cache.py").write("src/(old)/cache.py", CODE).commit();
    assert_eq!(project.lint(&["--fix", "--unsafe-fixes"]).rules(), ["memory/stale-path"]);
}

#[test]
fn a_fix_keeps_a_script_runnable_and_is_certain_only_in_a_hook() {
    let text = "## Style\n```sh\nsrc/tiles/cache.py --all\n```\n";
    let hook = r#"{"command": "$CLAUDE_PROJECT_DIR/src/tiles/cache.py"}"#;
    let project = citing("AGENTS.md", text);
    project.write(".claude/settings.json", hook).commit();
    project.remove("src/tiles/cache.py").write("cache.py", CODE).commit();
    project.run(&["check", "--fix"]);
    assert_eq!(project.read("AGENTS.md"), text);
    assert_eq!(project.read(".claude/settings.json"), hook.replace("src/tiles/", ""));
    project.run(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(project.read("AGENTS.md"), text.replace("src/tiles/", "./"));
}

#[test]
fn a_drawing_starts_at_its_files_folder_and_may_name_anything() {
    let project = Project::new();
    project.write("web/+page.js", "a").write("web/说明.js", "b");
    project.write("web/AGENTS.md", "```\nsite/\n├── +page.js\n└── 说明.js\n```\n").commit();
    let findings = project.remove("web/+page.js").remove("web/说明.js").lint(&[]).findings;
    let found: Vec<_> = findings.iter().map(|finding| project.spanned(finding)).collect();
    assert_eq!(found, ["+page.js", "说明.js"]);
}

#[test]
fn any_text_is_searched_without_an_error() {
    let pieces = "src/tiles/cache.py|src/|é|说明|📁|├── |│  |`|```\n|\n|\r\n|\r| |*|[|(|)|:|://|@|$|/|.|-|+|\\|\
        TileCache|React |(>=|v|18|.x|Spring Boot |version|- |## |\"|_|{";
    let piece = prop::sample::select(pieces.split('|').collect::<Vec<_>>());
    let notes = prop::collection::vec(prop::collection::vec(piece, 0..60), 300);
    let check = |notes: Vec<Vec<&str>>| {
        let project = Project::new();
        for (nth, note) in notes.iter().enumerate() {
            project.write(&format!("memory-bank/n{nth}.md"), note.concat());
        }
        project
            .write("src/tiles/cache.py", "class TileCache:\n")
            .write("package.json", r#"{"react": "18"}"#)
            .commit();
        project.remove("src/tiles/cache.py").write("package.json", r#"{"react": "19"}"#);
        let linted = project.lint(&[]);
        prop_assert!(linted.rules().contains(&"memory/stale-symbol"));
        prop_assert!(!linted.rules().contains(&"core/rule-error"));
        Ok(())
    };
    seeded(2).run(&notes, check).unwrap();
}

#[test]
fn only_a_pattern_for_a_whole_folder_has_a_certain_fix() {
    let rule = "---\nglobs: src/tiles/**,src/tiles/*.py\n---\nBe brief.\n";
    let project = citing("a.mdc", rule);
    project.remove("src/tiles/cache.py").write("lib/tiles/cache.py", CODE).commit();
    project.run(&["check", "--fix"]);
    assert_eq!(project.read("a.mdc"), rule.replacen("src/", "lib/", 1));
}

#[test]
fn a_package_in_a_diagram_and_an_ignored_output_pass() {
    let project = Project::new();
    project.write("packages/@shop/core/a.js", "a").write("ui/fork/ui/dist/b.js", "b");
    let text = "```\n+-----+\n|  +--+\n|  |   @shop/core   |\n```\n\n```\n.\n└── @shop/core\n```\n\nServe `ui/dist/`.\n";
    project.write(".gitignore", "/ui/dist\n").write("AGENTS.md", text).commit();
    project.remove("packages/@shop/core/a.js").remove("ui/fork/ui/dist/b.js").commit();
    project.lint(&[]).assert_clean();
}
