//! Applies findings' edits to a file, and keeps every other byte.

use std::collections::BTreeMap;
use std::time::Duration;

use similar::TextDiff;

use crate::detect::{Detectors, Masked, Redacted, Secrets};
use crate::diagnostic::{Fix, FixKind};
use crate::formats::{Decoded, Document, Format, Pieces};
use crate::linter::secrets_of;
use crate::source::{Source, Span, spliced};

/// The shortest diff takes quadratic time when most lines change. After this a longer one will do.
const LONGEST_DIFFING: Duration = Duration::from_millis(500);

pub struct FixedFile {
    pub bytes: Vec<u8>,
    /// What each fix that was applied did.
    pub kinds: Vec<FixKind>,
}

/// A fix that overlaps an earlier one is left for the next pass. `None` if none could be applied.
pub fn apply(format: Format, bytes: &[u8], fixes: &[&Fix]) -> Option<FixedFile> {
    let Decoded { text, encoding, .. } = Decoded::new(bytes.to_vec());
    let (source, faults_before) = (Source::new(text), faults(format, bytes));
    let attempt = |fixes: &[&Fix]| {
        let (text, kinds) = edited(&source, fixes);
        let bytes = encoding.encode(&text).filter(|new| new != bytes)?;
        (faults(format, &bytes) <= faults_before).then_some(FixedFile { bytes, kinds })
    };
    // One fix that would break the file must not hold back the others, least of all a redaction.
    let mut fixes = fixes.to_vec();
    fixes.sort_by_key(|fix| fix.kind != FixKind::Redaction);
    attempt(&fixes).or_else(|| attempt(&sound_ones(&fixes, &|fixes| attempt(fixes).is_some())))
}

/// Halves the list until each part can be applied, so that a few bad fixes cost few attempts.
fn sound_ones<'f>(fixes: &[&'f Fix], is_sound: &dyn Fn(&[&Fix]) -> bool) -> Vec<&'f Fix> {
    const MOST_ATTEMPTS: usize = 64;
    let (mut kept, mut waiting) = (Vec::new(), vec![fixes]);
    for _ in 0..MOST_ATTEMPTS {
        let Some(part) = waiting.pop() else { break };
        if is_sound(&[&kept, part].concat()) {
            kept.extend(part);
        } else if part.len() > 1 {
            let (first, second) = part.split_at(part.len() / 2);
            waiting.extend([second, first]);
        }
    }
    kept
}

fn edited(source: &Source, fixes: &[&Fix]) -> (String, Vec<FixKind>) {
    let (mut edits, mut kinds) = (BTreeMap::<Span, &str>::new(), Vec::new());
    for fix in fixes {
        let placed =
            fix.edits.iter().map(|edit| Some((source.span(edit.place)?, edit.text.as_str())));
        let Some(placed) = placed.collect::<Option<Vec<_>>>() else { continue };
        let collides = |span: &Span| {
            let before = edits
                .range(..*span)
                .next_back()
                .is_some_and(|(other, _)| other.end() >= span.start());
            before
                || edits.range(*span..).next().is_some_and(|(other, _)| other.start() <= span.end())
        };
        if !placed.iter().any(|(span, _)| collides(span)) {
            edits.extend(placed);
            kinds.push(fix.kind);
        }
    }
    (spliced(source.text(), edits), kinds)
}

/// How many syntax errors and duplicate keys a file has.
fn faults(format: Format, mut bytes: &[u8]) -> usize {
    let trees = Pieces::new(format, bytes.len() as u64, &mut bytes)
        .flatten()
        .map(|piece| Document::of_piece(format, piece).tree);
    trees.map(|tree| tree.problems.len() + tree.duplicates.len()).sum()
}

/// A unified diff with every secret masked, also one that only the old text gives away.
pub fn diff(
    detectors: &Detectors,
    elsewhere: &Secrets,
    format: Format,
    name: &Redacted,
    old: &[u8],
    new: &[u8],
) -> String {
    let [old, new] = [old, new].map(|bytes| Document::read(format, bytes.to_vec()));
    let old_secrets = secrets_of(detectors, &old);
    let new_secrets = secrets_of(detectors, &new).and_those_of(&old_secrets);
    let [old, new] = [Masked::new(old.source, &old_secrets), Masked::new(new.source, &new_secrets)]
        .map(|text| text.and(elsewhere).whole());
    TextDiff::configure()
        .timeout(LONGEST_DIFFING)
        .diff_lines(old.as_str(), new.as_str())
        .unified_diff()
        .context_radius(1)
        .header(name.as_str(), name.as_str())
        .to_string()
}
