//! The parts of a finding that its fingerprint is made from.

use super::fingerprint::Fingerprint;

/// The record, field and content that a finding is about. It survives reformatting, and is hashed
/// into the fingerprint.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subject {
    /// The record's key, or else its path.
    pub record: String,
    pub pointer: String,
    /// The value or text that breaks the rule.
    pub content: String,
}

impl Subject {
    pub(super) fn fingerprint(&self, rule: &str) -> Fingerprint {
        Fingerprint::new(rule, &self.record, &self.pointer, &self.content)
    }

    /// The subject before its files were renamed. `paths` has each one's present and former path.
    pub(super) fn before_renames(&self, paths: &[(Box<str>, String)]) -> Self {
        let former = |text: &str| paths.iter().find(|(now, _)| **now == *text).map(|it| &*it.1);
        // A record without a key is known by its path, and a group by the sorted paths of its files.
        let mut files: Option<Vec<_>> = self.content.split('\0').map(former).collect();
        if let Some(files) = &mut files {
            files.sort_unstable();
        }
        Self {
            record: former(&self.record).unwrap_or(&self.record).to_owned(),
            pointer: self.pointer.clone(),
            content: files.map_or_else(|| self.content.clone(), |files| files.join("\0")),
        }
    }
}
