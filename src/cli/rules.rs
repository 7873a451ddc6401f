//! `candlint rules` and `candlint explain`.

use serde_json::json;

use super::args::ListFormat;
use super::{Console, Status};
use crate::policy::{Builtins, RuleId};
use crate::report::{self, About, json_text, visible};
use crate::run::{Failure, Owner, Project, Setup};
use crate::suggest;

pub fn about(project: &Project, id: RuleId) -> About {
    About::new(&project.policy, id, project.scope.levels.general(id))
}

pub fn list(setup: &Setup, format: ListFormat, console: Console) -> Result<Status, Failure> {
    let project = load(setup)?;
    let active = project.policy.rules().filter(|(_, rule)| rule.is_active);
    let mut rules: Vec<_> = active.map(|(id, _)| about(&project, id)).collect();
    let packs: Vec<_> = project.policy.pack_names().collect();
    rules.sort_by_key(|about| {
        packs.iter().position(|pack| about.id.as_str().split('/').next() == Some(pack))
    });
    console.print(|out| match format {
        ListFormat::Json => {
            let entry = |about: &About| {
                json!({"id": about.id, "severity": about.level, "summary": about.summary, "reason": about.reason, "form": about.form, "kinds": about.kinds, "basis": about.basis})
            };
            writeln!(out, "{}", json_text(&format!("{:#}", rules.iter().map(entry).collect::<serde_json::Value>())))
        }
        ListFormat::Human => {
            let width = rules.iter().map(|about| about.id.as_str().chars().count()).max().unwrap_or_default();
            rules.iter().try_for_each(|about| writeln!(out, "{:width$}  {:7}  {}", about.id.as_str(), about.level, visible(about.summary.as_str())))
        }
    })
}

pub fn explain(setup: &Setup, name: &str, console: Console) -> Result<Status, Failure> {
    let project = load(&Setup { builtins: Builtins::WithExamples, ..setup.clone() })
        .or_else(|_| load(setup))?;
    let policy = &project.policy;
    let mut by_bare_name = policy
        .rules()
        .filter(|(_, rule)| rule.id.split_once('/').is_some_and(|(_, bare)| bare == name));
    let only = by_bare_name.next().filter(|_| by_bare_name.next().is_none()).map(|(id, _)| id);
    let id = policy.rule_named(name).or(only).ok_or_else(|| {
        let help = suggest::advice(name, policy.rules().map(|(_, rule)| &*rule.id));
        Failure::new(format!("there is no rule named `{name}`"))
            .help(help.unwrap_or_else(|| "`candlint rules` lists them.".to_owned()))
    })?;
    let text = report::explanation(policy, id, &about(&project, id), console.stdout_style().width);
    console.print(|out| out.write_all(text.as_bytes()))
}

fn load(setup: &Setup) -> Result<Project, Failure> {
    let owner = Owner::default();
    Project::load(
        &owner.home_of(&setup.cwd, setup),
        &Setup { skips_baseline: true, ..setup.clone() },
        &owner,
    )
}
