//! The actions that correct a file: one finding's fix or suggestion, or all certain fixes.

use std::path::Path;
use std::sync::Arc;

use lsp_types::TextEdit;
use similar::{Algorithm, DiffTag};

use super::actions::Action;
use super::convert;
use super::session::{Buffer, Session};
use crate::diagnostic::{Finding, Fix, FixKind, FixSafety};
use crate::formats::{Decoded, Format};
use crate::linter::{Job, Progress, Run, apply_fixes};
use crate::report::visible;
use crate::source::{Edit, Source, Span};
use crate::workspace::{PathClaims, redact};
use crate::{paths, suggest};

const UNSAFE: &str = "Unsafe: ";
/// The most characters of a value that a title quotes.
const LONGEST_QUOTE: usize = 80;

impl Session {
    pub(super) fn quick_fix(&self, finding: &Finding, jobs: &[Job]) -> Option<Action> {
        let job = jobs.iter().find(|job| job.owns(&finding.location.file));
        let (fix, title) = match &finding.fix {
            Some(fix) => (fix.clone(), title(fix)),
            None => self.suggestion(finding, job)?,
        };
        let path = fix.file.on_disk();
        let text = self.text(&path);
        if fix.file == finding.location.file {
            let claimed = |job: &Job| {
                PathClaims::new(&job.linter.project, &job.request.vfs).format_of(&fix.file)
            };
            // Do not offer a fix that `--fix` would refuse.
            apply_fixes(job.map_or(Format::of_path(&path), claimed), text, &[&fix])?;
        }
        let edits = fix.edits.iter().map(|edit| {
            let mut range = convert::range(edit.place, text);
            if fix.kind == FixKind::ByteOrderMark {
                range.start.character = 0;
            }
            TextEdit::new(range, edit.text.clone())
        });
        let is_preferred = fix.safety == FixSafety::Certain;
        Some(Action { is_preferred, ..Action::new(visible(&title), path.clone(), edits.collect()) })
    }

    /// The fix for a "Did you mean". It is a guess, so only a person can choose it.
    fn suggestion(&self, finding: &Finding, job: Option<&Job>) -> Option<(Fix, String)> {
        let meant = suggest::suggested_in(finding.help.as_ref()?.as_str())?;
        let mut kinds = job.iter().flat_map(|job| job.linter.project.policy.kinds());
        if kinds.any(|(_, kind)| kind.grants_by(meant)) {
            return None;
        }
        let file = &finding.location.file;
        let source = Source::new(Decoded::new(self.text(&file.on_disk()).to_vec()).text);
        let span = source.span(finding.location.region)?;
        let written = span.of(source.text());
        let word = written.trim_matches(['"', '\'']);
        if word.is_empty() || word.contains(['\n', '{', '[']) || word.contains(": ") {
            return None;
        }
        let start = span.start() + written.find(word)?;
        let edits =
            vec![Edit { place: Span::new(start, start + word.len()), text: meant.to_owned() }];
        let fix = Fix::new(FixKind::Spelling, FixSafety::Unsafe, Arc::clone(file), edits, &source);
        // In a checked file, a guess may change what the record says.
        Some((fix, format!("{}Change to `{meant}`", if job.is_some() { UNSAFE } else { "" })))
    }

    pub(super) fn certain_fixes(&self, path: &Path) -> usize {
        let fixes = self.findings.iter().filter_map(|it| it.fix_within(FixSafety::Certain));
        fixes.filter(|fix| fix.file.on_disk() == path).count()
    }

    /// What `check --fix` would make of this file alone.
    pub(super) fn fix_all(&self, path: &Path, buffer: &Buffer) -> Option<Action> {
        if self.certain_fixes(path) == 0 {
            return None;
        }
        let mut jobs = self.jobs_of(path, buffer);
        jobs.sort_by_key(|job| Arc::clone(&job.linter.project.root));
        jobs.iter_mut().for_each(|job| job.request.vfs.targets = vec![path.to_owned()]);
        let (mut run, progress) = (Run::of_jobs(jobs), Progress::default());
        let outcome = run.check(&progress);
        let fixed = run.fix(outcome, FixSafety::Certain, &progress).ok()?.files.remove(path)?;
        let [old, new] = [self.text(path), &fixed.new].map(String::from_utf8_lossy);
        Some(Action::new(
            "Apply candlint's certain fixes".to_owned(),
            path.to_owned(),
            edits_between(&old, &new),
        ))
    }
}

fn title(fix: &Fix) -> String {
    let value =
        fix.writes.clone().map(|it| it.shortened(LONGEST_QUOTE).to_string()).unwrap_or_default();
    let action = match fix.kind {
        FixKind::Redaction => {
            "Replace the secret with [redacted] (it must still be rotated)".to_owned()
        }
        FixKind::Quotes => "Put the value in quotes".to_owned(),
        FixKind::ByteOrderMark => "Remove the byte order mark".to_owned(),
        FixKind::Spelling | FixKind::Rule if value.is_empty() => "Remove this text".to_owned(),
        FixKind::Spelling | FixKind::Rule => format!("Change to `{value}`"),
        FixKind::Append => format!("Add `{value}` to {}", redact(paths::file_name(&fix.file.path))),
    };
    match fix.safety {
        FixSafety::Certain => action,
        FixSafety::Unsafe => format!("{UNSAFE}{action}"),
    }
}

/// Edits word by word, so that none repeats a secret that stays.
fn edits_between(old: &str, new: &str) -> Vec<TextEdit> {
    let (old_words, new_words) = (words(old), words(new));
    let ends = old_words.iter().scan(0, |end, word| {
        *end += word.len();
        Some(*end)
    });
    let starts: Vec<_> = [0].into_iter().chain(ends).collect();
    let (source, changes) = (
        Source::new(old.to_owned()),
        similar::capture_diff_slices(Algorithm::Myers, &old_words, &new_words),
    );
    let edits = changes
        .iter()
        .map(|change| change.as_tag_tuple())
        .filter(|(tag, ..)| *tag != DiffTag::Equal);
    edits
        .map(|(_, old, new)| {
            let region = source.region(Span::new(starts[old.start], starts[old.end]));
            TextEdit::new(convert::range(region, &[]), new_words[new].concat())
        })
        .collect()
}

/// Each run of letters and digits, each line end, and each other character.
fn words(text: &str) -> Vec<&str> {
    let (mut words, mut start, mut last) = (Vec::new(), 0, None::<char>);
    for (at, c) in text.char_indices() {
        let goes_on =
            |last: char| last.is_alphanumeric() && c.is_alphanumeric() || (last, c) == ('\r', '\n');
        if !last.replace(c).is_none_or(goes_on) {
            words.push(&text[std::mem::replace(&mut start, at)..at]);
        }
    }
    words.push(&text[start..]);
    words
}
