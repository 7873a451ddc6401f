//! Notes on the rules that a check is asked for, but cannot run.

use super::options::Options;
use super::project::Project;
use super::revisions::Mode;
use crate::detect::Redacted;
use crate::policy::{Form, Need};

impl Project {
    /// Notes on the requested rules that cannot run. A built-in rule that lacks signers gets a note
    /// only if it was chosen by name.
    pub fn unrun_notes(&self, options: &Options, mode: &Mode) -> Vec<Redacted> {
        let has_changes = !matches!(mode, Mode::Files | Mode::FilesByPolicyOf(_));
        let mut notes = Vec::new();
        for (_, rule) in self.policy.rules().filter(|(id, _)| self.levels.is_on_anywhere(*id)) {
            let is_selected = options.select.iter().any(|name| **name == *rule.id);
            let is_chosen = || {
                let mut configs = self.chain.configs().map(|config| &config.spec);
                rule.policy_rule().is_some_and(|written| !written.is_builtin)
                    || configs.any(|spec| {
                        spec.rules.keys().chain(&spec.locked).any(|name| **name == *rule.id)
                    })
            };
            let is_change = || self.form_of(&rule.id) == Some(Form::Change);
            let need = match rule.needs() {
                Some(Need::Agent) if is_selected => "`candlint hook`",
                _ if is_selected && !has_changes && is_change() => "--staged, --base or --history",
                Some(Need::Signers) if !has_changes => continue,
                Some(Need::Signers) if self.signers.is_none() && (is_selected || is_chosen()) => {
                    "`signers` in candlint.yaml"
                }
                Some(Need::Signers | Need::Author) if is_selected && *mode == Mode::Staged => {
                    "--base or --history"
                }
                _ => continue,
            };
            let note = format!("{} did not run: it needs {need}", rule.id);
            notes.push(self.policy.detectors.redact(&note));
        }
        notes
    }
}
