//! A record whose kind has a `review`.

use crate::detect::Redacted;
use crate::diagnostic::RecordName;
use crate::expr::{Env, Program, Template};
use crate::linter::rules::message::{EnvSecrets, with_redacted_env};
use crate::linter::scan::record_context::RecordContext;
use crate::policy::{KindId, Review};

#[derive(Clone, Copy)]
pub struct ReviewRecord<'d, 'a> {
    pub record: RecordContext<'d, 'a>,
    /// The record before a change.
    pub old: Option<RecordContext<'d, 'a>>,
    pub kind: KindId,
    pub review: &'a Review,
}

impl<'d, 'a> ReviewRecord<'d, 'a> {
    /// If two of its kinds have a review, the owner's counts.
    pub fn of(record: RecordContext<'d, 'a>) -> Option<Self> {
        let policy = record.document.policy;
        let of_kind =
            |&kind| Some(Self { record, old: None, kind, review: policy.kind(kind).review()? });
        record.kinds().iter().filter_map(of_kind).min_by_key(|own| policy.kind(own.kind).is_builtin)
    }

    pub fn env(self) -> Env<'d> {
        let document = self.record.document;
        let old = self.old.map(RecordContext::node);
        Env { old, ..document.env(self.record.index, document.policy.params_of(self.kind)) }
    }

    /// The value of an expression as text. Empty if it is null or fails.
    pub fn text(self, program: &Program) -> String {
        program.value(&self.env()).map(|value| value.to_text()).unwrap_or_default()
    }

    /// The file's path from the working folder.
    pub fn path(self) -> String {
        let document = self.record.document;
        document.host.context.project.shown(&document.input.file.absolute())
    }

    pub fn key(self) -> Option<&'a Program> {
        self.record.document.policy.kind(self.kind).key()
    }

    pub fn name(self) -> RecordName {
        let document = self.record.document;
        let path = document.scan.redactor().path(&self.path());
        let key = self.key().map(|key| self.shown(key)).filter(|key| !key.as_str().is_empty());
        RecordName {
            file: document.input.file.clone(),
            start: document.document.source.position(self.record.node().span.start()),
            key: key.unwrap_or_else(|| path.clone()),
            path,
        }
    }

    /// Like [`Self::text`], without secrets.
    pub fn shown(self, program: &Program) -> Redacted {
        self.redacted(|env| program.value(&env).map(|value| value.to_text()).unwrap_or_default())
    }

    pub fn rendered(self, template: &Template) -> Redacted {
        self.redacted(|env| template.render(&env))
    }

    fn redacted(self, work: impl FnOnce(Env<'_>) -> String) -> Redacted {
        let document = self.record.document;
        let old = self.old.and_then(|old| old.document.env_secrets().record);
        let secrets = EnvSecrets { old, ..document.env_secrets() };
        let text = with_redacted_env(&self.env(), &document.host, secrets, work);
        document.scan.redactor().text(&text)
    }
}
