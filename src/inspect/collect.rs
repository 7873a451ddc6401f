//! Collects the texts that an expression gives on a project's records, for `candlint init`.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, PoisonError};

use crate::detect::{REDACTED, Redacted};
use crate::expr::Expect;
use crate::linter::Linter;
use crate::linter::rules::message::with_redacted_env;
use crate::linter::scan::document_context::DocumentContext;
use crate::linter::scan::record_context::RecordContext;
use crate::value::Node;
use crate::vfs::Vfs;
use crate::workspace::PathClaims;

impl Linter {
    /// The texts in the lists that `expression` gives on the records of a rule's kinds. One that
    /// holds a secret is left out.
    pub fn collect(&self, vfs: &Vfs, rule: &str, expression: &str) -> BTreeSet<Redacted> {
        let policy = &self.project.policy;
        let rule = policy.rule_named(rule).and_then(|id| policy.rule(id).policy_rule());
        let compile =
            |kind| Some((kind, policy.expression(kind, expression, Expect::List, false).ok()?));
        let programs: HashMap<_, _> =
            rule.iter().flat_map(|rule| rule.kinds()).filter_map(compile).collect();
        let all = Mutex::new(BTreeSet::new());
        let visit = |document: &DocumentContext<'_>| {
            for record in RecordContext::all(document) {
                let Some((&kind, program)) =
                    record.kinds().iter().find_map(|kind| programs.get_key_value(kind))
                else {
                    continue;
                };
                let env = document.env(record.index, policy.params_of(kind));
                let list = with_redacted_env(&env, &document.host, document.env_secrets(), |env| {
                    program.value(&env).ok()
                });
                let texts = list.iter().flat_map(Node::children).filter_map(Node::as_str);
                let texts: Vec<_> = texts.map(|text| document.scan.redactor().text(text)).collect();
                all.lock().unwrap_or_else(PoisonError::into_inner).extend(texts);
            }
        };
        self.visit(vfs, &PathClaims::new(&self.project, vfs).list().files, &visit);
        let mut all = all.into_inner().unwrap_or_default();
        // An expression may have cut or escaped the brackets.
        let mark = REDACTED.trim_matches(['[', ']']);
        all.retain(|text| !text.as_str().is_empty() && !text.as_str().contains(mark));
        all
    }
}
