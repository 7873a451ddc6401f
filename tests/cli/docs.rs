//! The docs say what the product does: examples run, links lead somewhere, and the reference is current.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use serde_json::Value;

use crate::support::*;

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([repository().join("README.md")]);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// Each fenced block with its info string.
fn blocks(page: &str) -> Vec<(String, String)> {
    let (mut blocks, mut is_inside) = (Vec::<(String, String)>::new(), false);
    for event in Parser::new(page) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                blocks.push((info.to_string(), String::new()));
                is_inside = true;
            }
            Event::Text(text) if is_inside => blocks.last_mut().unwrap().1.push_str(&text),
            _ => is_inside = false,
        }
    }
    blocks
}

/// A block marked `title="PATH"` is written to a scratch project, and a `console` block is run
/// there, or in the repository if it names the fixtures. The blocks are for a POSIX shell.
#[cfg(unix)]
#[test]
fn the_examples_print_what_the_docs_show() {
    let mut commands = 0;
    for (path, page) in pages() {
        let (project, home) = (Project::new(), Project::new());
        for (info, text) in blocks(&page) {
            if let Some(name) = info.split('"').nth(1) {
                project.write(name, &text);
            }
            for session in format!("\n{text}").split("\n$ ").skip(1).filter(|_| info == "console") {
                let (line, expected) = session.split_once('\n').unwrap_or((session, ""));
                let folder = if line.contains("fixtures") { repository() } else { &project.root };
                let ran = match line.strip_prefix("candlint ") {
                    Some(rest) => Ran::of(
                        candlint(folder).args(shlex::split(rest).unwrap()).output().unwrap(),
                    ),
                    None => {
                        let mut shell = command("sh", folder);
                        let output =
                            shell.env("HOME", &home.root).args(["-c", line]).output().unwrap();
                        assert!(output.status.success(), "{line}: {output:?}");
                        Ran::of(output)
                    }
                };
                assert_eq!(
                    (ran.stdout + &ran.stderr).trim_end(),
                    expected.trim_end(),
                    "{}: {line}",
                    path.display()
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 10);
}

#[test]
fn every_local_link_leads_to_a_file_and_a_heading() {
    let slug = |heading: &str| {
        heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-")
            .replace(['`', ',', '.', ':'], "")
    };
    for (path, page) in pages() {
        for event in Parser::new(&page) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(
                file.contains("://") || target.exists() && (anchor.is_empty() || has_anchor()),
                "{}: {dest_url}",
                path.display()
            );
        }
    }
}

#[test]
fn the_command_line_page_names_every_flag() {
    let (page, help) = (
        fs::read_to_string(repository().join("docs/cli.md")).unwrap(),
        Project::new().run(&["check", "-h"]).stdout,
    );
    let flags = help.split_whitespace().filter(|word| word.starts_with("--") && *word != "--help");
    assert_eq!(
        flags.filter(|flag| !page.contains(&format!("`{flag}"))).collect::<Vec<_>>(),
        [""; 0]
    );
}

/// Asserts that a generated file is current. Rewrites it when `UPDATE_DOCS` is set.
#[track_caller]
fn assert_generated(name: &str, expected: &str) {
    let path = repository().join(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, expected).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == expected,
        "{name} is stale: run `UPDATE_DOCS=1 cargo test docs`"
    );
}

#[test]
fn the_rule_reference_is_current() {
    let mut page = "# Rules\n\nGenerated from `rules/` by `UPDATE_DOCS=1 cargo test docs`. `candlint explain RULE` also shows a rule's logic and\n\
        examples, and [the built-in packs](packs.md) says which files each pack checks.\n\n\
        The basis is *spec* where the format's owner states the rule, and *inferred* where it is our reading of the format.\n\
        A *change* rule runs only in the [git modes](git.md) and the hook.\n".to_owned();
    let rules: Vec<Value> =
        serde_json::from_str(&Project::new().run(&["rules", "--format", "json"]).stdout).unwrap();
    let pack = |rule: &Value| rule["id"].as_str().unwrap().split('/').next().unwrap().to_owned();
    for rules in rules.chunk_by(|a, b| pack(a) == pack(b)) {
        write!(
            page,
            "\n## {}\n\n| rule | level | form, basis | what and why |\n| --- | --- | --- | --- |\n",
            pack(&rules[0])
        )
        .unwrap();
        for rule in rules {
            let [id, level, form, basis, summary, reason] =
                ["id", "severity", "form", "basis", "summary", "reason"]
                    .map(|key| rule[key].as_str().unwrap_or("file").replace('|', "\\|"));
            writeln!(page, "| `{id}` | {level} | {form}, {basis} | **{summary}.** {reason} |")
                .unwrap();
        }
    }
    assert_generated("docs/rules.md", &page);
}

#[test]
fn the_picture_is_of_real_output() {
    let args = ["check", "prefer-fast-provider.json", "--color", "always"];
    let output =
        run_in(&repository().join("fixtures/faulty/agoragentic/candidates"), &args, "").stdout;
    let text = format!("$ candlint check {}\n{output}", args[1]);
    assert_generated(
        "docs/diagnostic.svg",
        &anstyle_svg::Term::new().min_width_px(760).render_svg(&text),
    );
}

#[test]
fn the_chart_is_of_real_output() {
    let project = Project::new();
    for (info, text) in blocks(&fs::read_to_string(repository().join("docs/hosts.md")).unwrap()) {
        info.split('"').skip(1).take(1).for_each(|name| _ = project.write(name, &text));
    }
    let output = project.run(&["context", "--agent", "claude", "--color", "always"]).stdout;
    let text = format!("$ candlint context --agent claude\n{output}");
    let picture = anstyle_svg::Term::new().min_width_px(760).render_svg(&text);
    assert_generated("docs/context.svg", &picture);
}
