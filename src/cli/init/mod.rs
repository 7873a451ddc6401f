//! `candlint init`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use super::console::{Console, Status};
use crate::config;
use crate::detect::Redacted;
use crate::linter::Linter;
use crate::report::json_text;
use crate::vfs::ListedFile;
use crate::words::count;
use crate::workspace::{Error, Options, PathClaims, Project};

/// The kinds that markdown.yaml has rules for.
const MARKDOWN_KINDS: [&str; 4] =
    ["memory/note", "memory/index", "instructions/file", "instructions/rule"];
const POLICY_PATH: &str = "policy/notes.yaml";
/// Each list in config.yaml that is filled in, its rule, and the expression for a record's entries.
const IN_USE: [(&str, &str, &str); 2] = [
    (
        "mcp_servers",
        "guard/mcp-server",
        "mcp_servers.map(server, !server.understood ? [server.written] \
            : [server.package != '' ? server.package : server.command] + server.urls).flatten() \
            .filter(entry, !entry.contains('*'))",
    ),
    // A pattern or a bare top-level domain would allow far more than the link.
    (
        "domains",
        "guard/link-domain",
        r"web_links.map(link, link_host(link)).filter(host, host != null && host.matches(r'^(localhost|[\w-]+(\.[\w-]+)+)$'))",
    ),
];

pub fn run(console: Console) -> Result<Status, Error> {
    let options = Options::here()?;
    let cwd = &options.cwd;
    if let Some(taken) = [config::FILE_NAME, POLICY_PATH]
        .iter()
        .find(|name| cwd.join(name).symlink_metadata().is_ok())
    {
        let help =
            "Edit it, or run `candlint init` in an empty folder to see the examples.".to_owned();
        return Err(
            Error::new(format!("{taken} already exists, so nothing was written")).help(help)
        );
    }
    let linter = Project::without_baseline(cwd, &options).ok().map(Linter::new);
    let found = linter.as_ref().map_or(0, |linter| markdown_files(&linter.project));
    let policy =
        if found == 0 { include_str!("records.yaml") } else { include_str!("markdown.yaml") };
    for (name, text) in
        [(POLICY_PATH, policy), (config::FILE_NAME, &configuration(linter.as_ref()))]
    {
        create(&cwd.join(name), text)
            .map_err(|error| Error::of_io("write", &cwd.join(name), cwd, &error))?;
    }
    console.print(|out| {
        if found > 0 {
            writeln!(
                out,
                "Found {} for agents, so the policy is for Markdown.",
                count(found, "Markdown file")
            )?;
        }
        writeln!(out, "Wrote {} and {POLICY_PATH}. Next:", config::FILE_NAME)?;
        writeln!(out, "  candlint test policy    runs the policy's examples")?;
        writeln!(out, "  candlint check          lints this project")?;
        writeln!(
            out,
            "{} also has rules for MCP servers, permissions and links, ready to turn on.",
            config::FILE_NAME
        )
    })
}

/// The text of `candlint.yaml`, with the servers and domains that the project uses.
fn configuration(linter: Option<&Linter>) -> String {
    let fill = |text: String, &(parameter, rule, expression): &(&str, &str, &str)| {
        let used = linter.iter().flat_map(|linter| {
            linter.collect(
                &linter.project.on_disk(vec![linter.project.cwd.clone()]),
                rule,
                expression,
            )
        });
        let entry = |value: Redacted| format!("\n      - {}", json_text(&json!(value).to_string()));
        match used.map(entry).collect::<String>() {
            entries if entries.is_empty() => text,
            entries => {
                text.replacen(&format!("{parameter}: []"), &format!("{parameter}:{entries}"), 1)
            }
        }
    };
    IN_USE.iter().rev().fold(include_str!("config.yaml").to_owned(), fill)
}

/// How many files below the working folder the Markdown policy would cover.
fn markdown_files(project: &Project) -> usize {
    let vfs = project.on_disk(vec![project.cwd.clone()]);
    let claims = PathClaims::new(project, &vfs);
    let wanted: Vec<_> =
        MARKDOWN_KINDS.iter().filter_map(|name| project.policy.kind_named(name)).collect();
    let is_covered = |listed: &&ListedFile| {
        claims.of(&listed.file, false).kinds.iter().any(|kind| wanted.contains(kind))
    };
    vfs.list(&claims).files.iter().filter(is_covered).count()
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::File::create_new(path)?.write_all(text.as_bytes())
}
