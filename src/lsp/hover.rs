//! Explains the rule of a finding, or a name in a policy.

use std::collections::BTreeMap;

use lsp_types::{Hover, HoverContents, Position, Range, Uri};

use super::client::markup;
use super::session::Session;
use crate::report::{RuleInfo, visible_lines};

impl Session {
    /// A hover holds only policy text. It leaves out a rule's help, which the diagnostic has.
    pub fn hover(&self, uri: &Uri, at: Position) -> Option<Hover> {
        let (path, buffer) = self.buffer(uri)?;
        let is_here = |location| self.is_at(location, path, Range::new(at, at));
        let findings = self.findings.iter().chain(self.saved_findings(path));
        let findings = findings.filter(|finding| finding.locations().any(is_here));
        let levels: BTreeMap<_, _> = findings.map(|it| (&it.rule, it.severity)).collect();
        let rules = levels.into_iter().filter_map(|(id, severity)| {
            let mut projects =
                self.projects_of(buffer).filter_map(|it| Some(&it.linter.as_ref()?.project));
            let rule = projects.find_map(|it| Some(RuleInfo::of(it, it.policy.rule_named(id)?)))?;
            let rule = RuleInfo { level: severity.into(), ..rule };
            let detail = format!(" ({}): {}", rule.level, rule.summary);
            Some((
                rule.id.to_string(),
                detail,
                rule.reason.map(|it| it.to_string()).unwrap_or_default(),
            ))
        });
        let name = self.name_at(path, at).map(|name| {
            let detail =
                if name.detail.is_empty() { name.detail } else { format!(": {}", name.detail) };
            (name.name, detail, name.about)
        });
        let is_markdown = self.client.hovers_markdown;
        let (bold, between) = if is_markdown { ("**", "\n\n---\n\n") } else { ("", "\n\n") };
        let part = |(name, detail, about)| {
            format!("{bold}{name}{bold}{detail}\n\n{about}").trim_end().to_owned()
        };
        let text = visible_lines(&Vec::from_iter(rules.chain(name).map(part)).join(between));
        (!text.is_empty()).then(|| Hover {
            contents: HoverContents::Markup(markup(text, is_markdown)),
            range: None,
        })
    }
}
