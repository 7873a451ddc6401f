//! Adds the hook to a host's settings and takes it out, and keeps all else in the file.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Map, Value as Json, json};

use super::hosts::{Host, Layout};
use super::settings::is_own;
use super::tools::MEMORY_TOOLS;
use super::versions::on_disk;
use crate::workspace::{Error, Options, PolicyResolver, home_folder};
use crate::{atomic, git, paths};

/// Without `--agent`, since other hosts run Claude Code's hooks with their own payloads.
const COMMAND: &str = "candlint hook";
const TIMEOUT_SECONDS: u64 = 30;

type Fields = Map<String, Json>;

/// The file as it is shown, and whether it changed.
pub fn install(host: &Host, is_for_user: bool) -> Result<(String, bool), Error> {
    edit(host, is_for_user, |settings| {
        if host.layout == Layout::Flat {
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

pub fn uninstall(host: &Host, is_for_user: bool) -> Result<(String, bool), Error> {
    edit(host, is_for_user, |settings| {
        let Some(events) = settings.get_mut("hooks").and_then(Json::as_object_mut) else {
            return Some(());
        };
        // Whether the list had entries, and only candlint's.
        fn empties(list: &mut Json) -> bool {
            let Some(list) = list.as_array_mut().filter(|list| !list.is_empty()) else {
                return false;
            };
            list.retain_mut(|entry| !is_own(entry) && !entry.get_mut("hooks").is_some_and(empties));
            list.is_empty()
        }
        let had_events = !events.is_empty();
        events.retain(|_, groups| !empties(groups));
        if had_events && events.is_empty() {
            settings.shift_remove("hooks");
        }
        Some(())
    })
}

fn group(host: &Host, has_tools: bool) -> Json {
    let (key, per_second) = host.timeout;
    let hook = json!({"type": "command", "command": COMMAND, key: TIMEOUT_SECONDS * per_second});
    let mut group = if host.layout == Layout::Flat { hook } else { json!({"hooks": [hook]}) };
    if let (Some(fields), true) = (group.as_object_mut(), has_tools) {
        fields.shift_insert(
            0,
            "matcher".to_owned(),
            format!("{}|{MEMORY_TOOLS}", host.tools).into(),
        );
    }
    group
}

/// `change` gives `None` if the hooks are not in the form that the host reads.
fn edit(
    host: &Host,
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
    let written = match &bytes {
        // A file that has candlint's name is its own.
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

fn settings_file(host: &Host, is_for_user: bool, options: &Options) -> Result<PathBuf, Error> {
    if !is_for_user {
        let root = git::find_root(&options.cwd)
            .unwrap_or_else(|| PolicyResolver::default().root_of(&options.cwd, options).folder);
        return Ok(root.join(host.project_settings));
    }
    let moved = host.home_variable.and_then(env::var_os).filter(|folder| !folder.is_empty());
    match moved.zip(host.user_settings.split_once('/')) {
        Some((folder, (_, rest))) => Ok(options.cwd.join(Path::new(&folder)).join(rest)),
        None => Ok(home_folder()?.join(host.user_settings)),
    }
}

/// With the byte order mark, the indentation and the line endings of `old`.
fn formatted(settings: &Fields, old: &str) -> Vec<u8> {
    let indent = old
        .lines()
        .map(|line| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()])
        .find(|it| !it.is_empty());
    let mut json = Vec::new();
    let formatter = PrettyFormatter::with_indent(indent.unwrap_or("  ").as_bytes());
    // A map with text keys is always written.
    let _ = settings.serialize(&mut Serializer::with_formatter(&mut json, formatter));
    let mark = if old.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let text = format!("{mark}{}\n", String::from_utf8_lossy(&json));
    if old.contains("\r\n") { text.replace('\n', "\r\n") } else { text }.into_bytes()
}
