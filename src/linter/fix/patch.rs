//! A fixed file as a unified diff.

use std::time::Duration;

use similar::TextDiff;

use super::passes::FixedFile;
use crate::detect::{Masked, Secrets};
use crate::formats::{Decoded, Document, Encoding};
use crate::workspace::Project;

/// The time limit for finding a minimal diff, which is quadratic when most lines change. After it,
/// a longer diff is accepted.
const LONGEST_DIFFING: Duration = Duration::from_millis(500);

pub struct Patch {
    /// The file that is written, as the patch names it.
    pub name: String,
    pub text: String,
    /// Whether the patch can be applied. False if it masks a secret, or the file is not UTF-8.
    pub is_exact: bool,
}

impl FixedFile {
    /// Builds the diff. Masks the secrets of either version, and those found `elsewhere`.
    pub fn patch(&self, project: &Project, elsewhere: &Secrets) -> Patch {
        let detectors = &project.policy.detectors;
        let versions = [&self.old[..], &self.new];
        let [old, new] = versions.map(|bytes| Document::read(self.format, bytes.to_vec()));
        let (old_secrets, new_secrets) = (detectors.secrets_of(&old), detectors.secrets_of(&new));
        let masked = [
            (versions[0], Masked::new(old.source, &old_secrets)),
            (versions[1], Masked::new(new.source, &new_secrets).and(&old_secrets)),
        ];
        let [old, new] = masked.map(|(bytes, text)| {
            let has_mark = Decoded::new(bytes.to_vec()).encoding == Encoding::Utf8WithMark;
            format!("{}{}", if has_mark { "\u{feff}" } else { "" }, text.and(elsewhere).whole())
        });
        let real_name = project.shown(&self.file.on_disk());
        let name = detectors.redactor(Some(elsewhere)).path(&real_name).to_string();
        let text = unified_diff(&name.replace('\n', "\\n"), &old, &new);
        let is_exact = match versions.map(str::from_utf8) {
            [Ok(old), Ok(new)] => text == unified_diff(&real_name, old, new),
            _ => false,
        };
        Patch { name, text, is_exact }
    }
}

fn unified_diff(name: &str, old: &str, new: &str) -> String {
    TextDiff::configure()
        .timeout(LONGEST_DIFFING)
        .diff_lines(old, new)
        .unified_diff()
        .context_radius(1)
        .header(name, name)
        .to_string()
}
