//! Installs and uninstalls the hook in a host's settings, and preserves the rest of the file.

use std::fs;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Map, Value as Json, json};

use super::hosts::{AgentHost, SettingsLayout};
use super::settings::{is_only_own, is_own};
use super::tools::MEMORY_TOOLS;
use super::versions::on_disk;
use crate::formats::{Document, Format};
use crate::value::{Node, Value};
use crate::workspace::{Error, MovedFolders, Options, PolicyResolver, Project, home_folder};
use crate::{atomic, git, paths};

/// The hook's command. It has no `--agent`, since other hosts run Claude Code's hooks with their
/// own payloads.
const COMMAND: &str = "candlint hook";
const TIMEOUT_SECONDS: u64 = 30;

type Fields = Map<String, Json>;

/// Adds the hook. Returns the settings file's display path, and whether the file changed.
pub fn install(host: &AgentHost, is_for_user: bool) -> Result<(String, bool), Error> {
    edit(host, is_for_user, |settings| {
        if host.layout == SettingsLayout::Flat {
            settings.entry("version").or_insert(1.into());
        }
        let events = settings.entry("hooks").or_insert_with(|| json!({})).as_object_mut()?;
        for (event, has_tools) in host.events.into_iter().zip([true, true, false]) {
            let groups = events.entry(event).or_insert_with(|| json!([])).as_array_mut()?;
            if !groups
                .iter()
                .flat_map(|it| it["hooks"].as_array().into_iter().flatten().chain([it]))
                .any(is_own)
            {
                groups.push(group(host, has_tools));
            }
        }
        Some(())
    })
}

pub fn uninstall(host: &AgentHost, is_for_user: bool) -> Result<(String, bool), Error> {
    edit(host, is_for_user, |settings| {
        let Some(events) = settings.get_mut("hooks").and_then(Json::as_object_mut) else {
            return Some(());
        };
        let had_events = !events.is_empty();
        events.retain(|_, groups| !remove_own_hooks(groups));
        if had_events && events.is_empty() {
            settings.shift_remove("hooks");
        }
        Some(())
    })
}

/// Removes candlint's hooks, and returns whether that emptied the list. A command that also runs
/// something else is the user's, and is kept.
fn remove_own_hooks(list: &mut Json) -> bool {
    let Some(list) = list.as_array_mut().filter(|list| !list.is_empty()) else { return false };
    list.retain_mut(|entry| {
        !is_only_own(entry) && !entry.get_mut("hooks").is_some_and(remove_own_hooks)
    });
    list.is_empty()
}

fn group(host: &AgentHost, has_tools: bool) -> Json {
    let (key, per_second) = host.timeout;
    let hook = json!({"type": "command", "command": COMMAND, key: TIMEOUT_SECONDS * per_second});
    let mut group =
        if host.layout == SettingsLayout::Flat { hook } else { json!({"hooks": [hook]}) };
    if let (Some(fields), true) = (group.as_object_mut(), has_tools) {
        fields.shift_insert(
            0,
            "matcher".to_owned(),
            format!("{}|{MEMORY_TOOLS}", host.tools).into(),
        );
    }
    group
}

/// Applies `change` to the settings file. `change` returns `None` if the hooks are not in the
/// host's format.
fn edit(
    host: &AgentHost,
    is_for_user: bool,
    change: impl FnOnce(&mut Fields) -> Option<()>,
) -> Result<(String, bool), Error> {
    let options = Options::here()?;
    let path = settings_file(host, is_for_user, &options)?;
    let shown = paths::shown_from(&options.cwd, &path);
    let refuse = |why: String| {
        let help =
            format!("Correct the file, or edit its hooks by hand: the command is `{COMMAND}`.");
        Error::new(format!("{shown} was left as it is, because {why}")).help(help)
    };
    let bytes = on_disk(&path, &options.cwd)?;
    let text = str::from_utf8(bytes.as_deref().unwrap_or_default())
        .map_err(|_| refuse("it is not UTF-8".to_owned()))?;
    let body = text.trim_start_matches('\u{feff}');
    let old: Fields = match body.trim() {
        "" => Fields::new(),
        _ => serde_json::from_str(body).map_err(|it| {
            refuse(format!("it is no JSON object: see line {}, column {}", it.line(), it.column()))
        })?,
    };
    let mut new = old.clone();
    change(&mut new).ok_or_else(|| refuse("its `hooks` is no map of lists".to_owned()))?;
    if new == old {
        return Ok((shown, false));
    }
    if let Some(why) = lossy_part(body) {
        return Err(refuse(why.to_owned()));
    }
    let written = match &bytes {
        // `candlint.json` belongs to candlint, so delete it once it holds no settings.
        Some(_) if path.ends_with("candlint.json") && new.keys().all(|key| key == "version") => {
            fs::remove_file(&path)
        }
        Some(bytes) => atomic::replace(&path, bytes, &formatted(&new, text)),
        None => atomic::write(&path, &formatted(&new, text)),
    };
    written
        .map(|()| (shown, true))
        .map_err(|error| Error::of_io("write", &path, &options.cwd, &error))
}

fn settings_file(host: &AgentHost, is_for_user: bool, options: &Options) -> Result<PathBuf, Error> {
    let resolver = PolicyResolver::default();
    let root = resolver.root_of(&options.cwd, options);
    if !is_for_user {
        return Ok(git::find_root(&options.cwd).unwrap_or(root.folder).join(host.project_settings));
    }
    let (home, project) = (home_folder()?, Project::fallback(&root, options, &resolver)?);
    Ok(MovedFolders::new(&home, &project.policy).actual(&home.join(host.user_settings)))
}

/// The reason why parsing and rewriting this JSON would lose data, if it would.
fn lossy_part(text: &str) -> Option<&'static str> {
    let document = Document::read(Format::Json, text.into());
    let is_rounded = |node: &Node| {
        matches!(node.value, Value::Float(_)) && node.span.of(document.text()).len() > 17
    };
    if !document.tree.duplicates.is_empty() {
        Some("it has a key twice")
    } else if document.tree.values.iter().flat_map(Node::descendants).any(is_rounded) {
        Some("it has a number that would be rounded")
    } else {
        None
    }
}

/// Serializes `settings` with the byte order mark, indentation and line endings of `old`.
fn formatted(settings: &Fields, old: &str) -> Vec<u8> {
    let indent = old
        .lines()
        .map(|line| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()])
        .find(|it| !it.is_empty());
    let mut json = Vec::new();
    let formatter = PrettyFormatter::with_indent(indent.unwrap_or("  ").as_bytes());
    // Serializing a map with string keys cannot fail.
    let _ = settings.serialize(&mut Serializer::with_formatter(&mut json, formatter));
    let mark = if old.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let text = format!("{mark}{}\n", String::from_utf8_lossy(&json));
    if old.contains("\r\n") { text.replace('\n', "\r\n") } else { text }.into_bytes()
}
