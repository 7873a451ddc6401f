//! `candlint rules`.

use serde_json::json;

use super::args::ListFormat;
use super::console::{Console, Status};
use crate::report::{RuleInfo, json_text, write_table};
use crate::workspace::{Error, Options, Project};

pub fn run(options: &Options, format: ListFormat, console: Console) -> Result<Status, Error> {
    let project = Project::without_baseline(&options.cwd, options)?;
    let active = project.policy.rules().filter(|(_, rule)| rule.is_active);
    let mut rules: Vec<_> = active.map(|(id, _)| RuleInfo::of(&project, id)).collect();
    let packs: Vec<_> = project.policy.pack_names().collect();
    rules.sort_by_key(|rule| {
        packs.iter().position(|pack| rule.id.as_str().split('/').next() == Some(pack))
    });
    let row = |rule: &RuleInfo| {
        let origin = rule.origin().map(|origin| format!(" ({origin})")).unwrap_or_default();
        vec![rule.id.to_string(), rule.level.to_string(), format!("{}{origin}", rule.summary)]
    };
    console.print(|out| match format {
        ListFormat::Json => writeln!(out, "{}", json_text(&format!("{:#}", json!(rules)))),
        ListFormat::Human => {
            write_table(&rules.iter().map(row).collect::<Vec<_>>(), 1, console.table_width(), out)
        }
    })
}
