//! `candlint rules` and `candlint explain`.

use serde_json::json;

use super::args::ListFormat;
use super::console::{Console, Status};
use crate::policy::{Builtins, RuleId};
use crate::report::{self, RuleInfo, json_text, visible};
use crate::workspace::{Error, Options, Project, rule_advice};

pub fn rule_info(project: &Project, id: RuleId) -> RuleInfo {
    RuleInfo::new(&project.policy, id, project.levels.general(id))
}

pub fn list(options: &Options, format: ListFormat, console: Console) -> Result<Status, Error> {
    let project = load(options)?;
    let active = project.policy.rules().filter(|(_, rule)| rule.is_active);
    let mut rules: Vec<_> = active.map(|(id, _)| rule_info(&project, id)).collect();
    let packs: Vec<_> = project.policy.pack_names().collect();
    rules.sort_by_key(|rule| {
        packs.iter().position(|pack| rule.id.as_str().split('/').next() == Some(pack))
    });
    let width = rules.iter().map(|rule| rule.id.as_str().chars().count()).max().unwrap_or_default();
    console.print(|out| match format {
        ListFormat::Json => writeln!(out, "{}", json_text(&format!("{:#}", json!(rules)))),
        ListFormat::Human => {
            rules.iter().try_for_each(|RuleInfo { id, level, summary, .. }| {
                writeln!(out, "{:width$}  {level:7}  {}", id.as_str(), visible(summary.as_str()))
            })
        }
    })
}

pub fn explain(options: &Options, name: &str, console: Console) -> Result<Status, Error> {
    let project = load(&Options { builtins: Builtins::WithExamples, ..options.clone() })
        .or_else(|_| load(options))?;
    let policy = &project.policy;
    let mut by_bare_name = policy
        .rules()
        .filter(|(_, rule)| rule.id.split_once('/').is_some_and(|(_, bare)| bare == name));
    let only = by_bare_name.next().filter(|_| by_bare_name.next().is_none()).map(|(id, _)| id);
    let id = policy.rule_named(name).or(only).ok_or_else(|| {
        Error::new(format!("there is no rule named `{name}`")).help(rule_advice(policy, name))
    })?;
    let text =
        report::explanation(policy, id, &rule_info(&project, id), console.stdout_style().width);
    console.print(|out| out.write_all(text.as_bytes()))
}

fn load(options: &Options) -> Result<Project, Error> {
    Project::without_baseline(&options.cwd, options)
}
