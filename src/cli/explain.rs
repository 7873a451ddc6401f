//! `candlint explain`.

use std::path::Path;

use super::console::{Console, Status};
use crate::inspect::Explanation;
use crate::linter::{Linter, Request};
use crate::policy::{Builtins, Policy, RuleId};
use crate::report::{self, RuleInfo, short_line, visible};
use crate::suggest;
use crate::workspace::{Error, Options, Project, rule_advice};

pub fn run(
    options: &Options,
    name: &str,
    file: Option<&Path>,
    console: Console,
) -> Result<Status, Error> {
    if let Some(file) = file {
        return on_file(options, name, &options.locate(file), console);
    }
    let load = |options: &Options| Project::without_baseline(&options.cwd, options);
    let project = load(&Options { builtins: Builtins::WithExamples, ..options.clone() })
        .or_else(|_| load(options))?;
    let (policy, width) = (&project.policy, console.table_width());
    let of_rule = rule_named(policy, name)
        .map(|id| report::explanation(policy, id, &RuleInfo::of(&project, id), width));
    let of_kind = policy.kind_named(name).map(|id| report::kind_explanation(policy, id, width));
    let text = match (of_rule, of_kind) {
        (Ok(rule), Some(kind)) => format!("{rule}\n{kind}"),
        (of_rule, of_kind) => of_kind.map_or(of_rule, Ok)?,
    };
    console.print(|out| out.write_all(text.as_bytes()))
}

fn on_file(options: &Options, name: &str, path: &Path, console: Console) -> Result<Status, Error> {
    let project = Project::find(path, options)?;
    let id = rule_named(&project.policy, name)?;
    let about = RuleInfo::of(&project, id);
    let targets =
        vec![if project.has_own_root { project.root.to_path_buf() } else { path.to_owned() }];
    let request = Request::new(project.on_disk(targets));
    let Explanation { lines, mut findings } = Linter::new(project).explain(&request, id, path)?;
    crate::linter::show_paths_from(&options.cwd, &mut findings);
    let width = console.table_width().max(40);
    console.print(|out| {
        writeln!(out, "{}\n", visible(&about.title()))?;
        for (depth, text) in &lines {
            let (first, rest) = ("  ".repeat(*depth), "  ".repeat(depth + 2));
            let options = textwrap::Options::new(width)
                .initial_indent(&first)
                .subsequent_indent(&rest)
                .break_words(false)
                .word_splitter(textwrap::WordSplitter::NoHyphenation)
                .word_separator(textwrap::WordSeparator::AsciiSpace);
            out.write_all(
                report::visible_lines(&textwrap::fill(&visible(text.as_str()), options)).as_bytes(),
            )?;
        }
        let has_fired = findings.iter().any(|finding| *finding.rule == *about.id.as_str());
        writeln!(
            out,
            "\n`check` reports {}",
            if has_fired {
                "this:"
            } else if findings.is_empty() {
                "nothing for it."
            } else {
                "nothing for it, but:"
            }
        )?;
        findings.iter().try_for_each(|finding| writeln!(out, "{}", short_line(finding)))
    })
}

/// Looks up a rule by id. The pack may be omitted if only one rule has the name.
fn rule_named(policy: &Policy, name: &str) -> Result<RuleId, Error> {
    let mut by_bare_name = policy
        .rules()
        .filter(|(_, rule)| rule.id.split_once('/').is_some_and(|(_, bare)| bare == name));
    let only = match (by_bare_name.next(), by_bare_name.next()) {
        (Some((id, _)), None) => Some(id),
        _ => None,
    };
    policy.rule_named(name).or(only).ok_or_else(|| {
        let kind = suggest::misspelt(name, policy.kinds().map(|(_, kind)| kind.id.as_str()));
        let help = kind.map_or_else(
            || rule_advice(policy, name),
            |kind| format!("Did you mean the kind `{kind}`?"),
        );
        Error::new(format!("there is no rule named `{name}`")).help(help)
    })
}
