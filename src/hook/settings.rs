//! Finds candlint's entries in an agent's settings, so that the agent cannot take them out.

use std::path::Path;

use serde_json::Value as Json;

use super::hosts::HOSTS;
use crate::formats::Decoded;
use crate::linter::{Content, FileWrite};
use crate::paths;

/// The keys beside `hooks` that can turn hooks off.
const SWITCHES: [&str; 4] =
    ["/disableAllHooks", "/hooksConfig/enabled", "/hooksConfig/disabled", "/hooks/disabled"];

pub fn may_hold_hook(path: &Path) -> bool {
    let is_named = |name: &&str| match name.strip_suffix("/*.json") {
        Some(folder) => {
            path.parent().is_some_and(|it| it.ends_with(folder))
                && path.extension().is_some_and(|it| it == "json")
        }
        None => path.ends_with(name),
    };
    HOSTS.iter().any(|host| {
        [host.project_settings, host.user_settings].iter().chain(host.other_settings).any(is_named)
    })
}

/// Whether a write to a settings file takes out or changes an entry that runs candlint, or turns hooks off.
pub fn changes_hook(write: &FileWrite) -> bool {
    let [(old_text, old), (new_text, new)] = [&write.before, &write.after].map(read);
    let switches = |settings: &Option<Json>| {
        let turns_off = |key: &&str| {
            settings
                .as_ref()?
                .pointer(key)
                .filter(|it| it.as_bool() != Some(key.ends_with("enabled")))
                .cloned()
        };
        SWITCHES.iter().map(turns_off).collect::<Vec<_>>()
    };
    let is_turned_off = switches(&new)
        .into_iter()
        .zip(switches(&old))
        .any(|(new, old)| new.is_some() && new != old);
    is_turned_off
        || match &old {
            Some(old) => {
                entries(old).any(|entry| !new.iter().flat_map(entries).any(|kept| kept == entry))
            }
            // Compare by line if the text does not parse: TOML, JSON with comments, or an edit's
            // text.
            None => old_text
                .lines()
                .filter(|line| runs_hook(line))
                .any(|line| !new_text.lines().any(|it| it.trim() == line.trim())),
        }
}

/// Whether this settings entry runs candlint's hook.
pub fn is_own(hook: &Json) -> bool {
    commands(hook).any(runs_hook)
}

/// Whether this settings entry runs candlint's hook and no other program.
pub fn is_only_own(hook: &Json) -> bool {
    is_own(hook) && commands(hook).all(|command| !command.contains([';', '&', '|', '\n']))
}

fn commands(hook: &Json) -> impl Iterator<Item = &str> {
    ["command", "bash", "powershell"].into_iter().filter_map(|key| hook.get(key)?.as_str())
}

fn runs_hook(command: &str) -> bool {
    let words: Vec<_> = command.split([' ', '"', '\'', '\\']).filter(|it| !it.is_empty()).collect();
    words.array_windows().any(|[program, next]| {
        paths::file_name(program).trim_end_matches(".exe") == "candlint" && *next == "hook"
    })
}

fn read(content: &Content) -> (String, Option<Json>) {
    let text = Decoded::new(content.as_deref().unwrap_or_default().to_vec()).text;
    let settings = serde_json::from_str(&text).ok();
    (text, settings)
}

/// Each of candlint's hooks, with its event and its matcher.
fn entries(settings: &Json) -> impl Iterator<Item = (&str, &Json, &Json)> {
    let events = settings["hooks"].as_object().into_iter().flatten();
    events.flat_map(|(event, groups)| {
        groups.as_array().into_iter().flatten().flat_map(move |group| {
            let hooks = group["hooks"].as_array().into_iter().flatten().chain([group]);
            hooks
                .filter(|hook| is_own(hook))
                .map(move |hook| (event.as_str(), &group["matcher"], hook))
        })
    })
}
