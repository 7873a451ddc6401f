//! Renders a rule's message and help, from a copy of its variables that holds no secret.
//!
//! A template can cut or change a value until no detector knows it, so redacting the rendered text
//! would not be enough.

use std::collections::{HashMap, HashSet};

use crate::detect::{REDACTED, Secrets};
use crate::diagnostic::FindingBuilder;
use crate::expr::{Env, Item, Program, SharedBudget, Variable};
use crate::linter::host::eval_host::EvalHost;
use crate::policy::CompiledRule;
use crate::value::Node;

/// For each variable of an [`Env`], the secrets of the file that it comes from.
#[derive(Clone, Copy, Default)]
pub struct EnvSecrets<'a> {
    /// The secrets of the record's file, which is also the host's file.
    pub record: Option<&'a Secrets>,
    pub old: Option<&'a Secrets>,
    /// The secrets for each element of `group`.
    pub group: &'a [Option<&'a Secrets>],
}

/// Calls `work` with a copy of `env` in which no variable and no function gives a secret.
pub fn with_redacted_env<T>(
    env: &Env<'_>,
    host: &EvalHost<'_>,
    secrets: EnvSecrets<'_>,
    work: impl FnOnce(Env<'_>) -> T,
) -> T {
    let safe = |(node, secrets)| host.context.policy.detectors.redactor(secrets).safe(node);
    let [record, old] = [(env.record, secrets.record), (env.old, secrets.old)]
        .map(|(node, secrets)| node.map(|node| safe((node, secrets))));
    let group = env.group.iter().copied().zip(secrets.group.iter().copied());
    let group: Vec<_> = group.map(safe).collect();
    work(Env {
        record: record.as_deref(),
        old: old.as_deref(),
        group: &group.iter().map(AsRef::as_ref).collect::<Vec<&Node>>(),
        budget: Some(&SharedBudget::default()),
        params: env.params,
        ..Env::new(&host.redacting(secrets.record))
    })
}

pub struct MessageRenderer<'e> {
    rule: &'e CompiledRule,
    env: Env<'e>,
    /// The redacted elements of `each`, if a template reads `item`.
    items: Option<SafeItems<'e>>,
}

/// The elements of `each` on a redacted record. Redaction may add or drop some, so a position among
/// the real ones does not always name the same element here.
pub struct SafeItems<'e> {
    items: Vec<Item<'e>>,
    /// For each real element, its position in `items`.
    positions: Vec<Option<usize>>,
    unknown: Item<'e>,
}

impl<'e> SafeItems<'e> {
    pub fn new<'r>(each: &'r Program, real: &Env<'r>, safe: &Env<'e>) -> Self
    where
        'r: 'e,
    {
        let (reals, items) =
            (each.items(real).unwrap_or_default(), each.items(safe).unwrap_or_default());
        let [real_texts, texts] =
            [&reals, &items].map(|all| all.iter().map(Item::canonical).collect::<Vec<_>>());
        let by_text: HashMap<_, _> = texts.iter().zip(0..).collect();
        let unredacted: HashSet<_> = real_texts.iter().collect();
        let position = |(nth, text): (usize, &Option<String>)| match texts.get(nth) {
            Some(same) if same == text => Some(nth),
            _ if text.is_some() && by_text.contains_key(text) => by_text.get(text).copied(),
            Some(redacted) if texts.len() == reals.len() && !unredacted.contains(redacted) => {
                Some(nth)
            }
            _ => None,
        };
        let positions = real_texts.iter().enumerate().map(position).collect();
        Self { items, positions, unknown: Item::of_text(REDACTED) }
    }

    /// The stand-in for the `nth` real element.
    pub fn get(&self, nth: usize) -> &Item<'e> {
        let position = self.positions.get(nth).copied().flatten();
        position.and_then(|position| self.items.get(position)).unwrap_or(&self.unknown)
    }
}

impl MessageRenderer<'_> {
    /// Calls `work` with a renderer for the findings of `rule` on `env`.
    pub fn with<T>(
        rule: &CompiledRule,
        env: &Env<'_>,
        host: &EvalHost<'_>,
        secrets: EnvSecrets<'_>,
        work: impl FnOnce(&MessageRenderer<'_>) -> T,
    ) -> T {
        with_redacted_env(env, host, secrets, |safe| {
            let reads_item = rule.templates().any(|template| template.uses(Variable::Item));
            let real = Env { budget: None, ..*env };
            let items =
                rule.each().filter(|_| reads_item).map(|each| SafeItems::new(each, &real, &safe));
            work(&MessageRenderer { rule, env: safe, items })
        })
    }

    /// Renders the message and help for the `nth` element of `each`, or for the text a detector
    /// `found`.
    pub fn render<'b>(
        &self,
        mut finding: FindingBuilder<'b>,
        nth: usize,
        found: &str,
    ) -> FindingBuilder<'b> {
        let env = Env { item: self.items.as_ref().map(|items| items.get(nth)), found, ..self.env };
        finding.baseline_key = key_value(self.rule.baseline_key.as_ref(), &env);
        finding.former_baseline_key = key_value(self.rule.former_baseline_key.as_ref(), &env);
        let help = self.rule.help.as_ref().map(|help| help.render(&env));
        finding.message(self.rule.message.render(&env)).help(help)
    }
}

/// The value of a rule's `baseline_key`. With a redacted `env`, taking out a secret does not change it.
pub fn key_value<'e>(key: Option<&'e Program>, env: &Env<'e>) -> Option<String> {
    Some(key?.value(env).ok()?.canonical())
}
