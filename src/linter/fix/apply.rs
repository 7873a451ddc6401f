//! Applies findings' edits to a file, and keeps every other byte.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use crate::diagnostic::{Fix, FixKind};
use crate::formats::{Decoded, Document, Encoding, Format, Pieces};
use crate::source::{Source, Span, spliced};

pub struct EditedFile {
    pub bytes: Vec<u8>,
    /// The kind of each applied fix.
    pub kinds: Vec<FixKind>,
}

/// Applies fixes, and leaves one that overlaps an earlier fix for the next pass. `None` if none
/// applied.
pub fn apply_fixes(format: Format, bytes: &[u8], fixes: &[&Fix]) -> Option<EditedFile> {
    let Decoded { text, encoding, .. } = Decoded::new(bytes.to_vec());
    let (source, syntax_errors_before) = (Source::new(text), syntax_errors(format, bytes));
    let attempt = |fixes: &[&Fix]| {
        let (text, kinds) = edited(&source, fixes);
        let drops_mark =
            kinds.contains(&FixKind::ByteOrderMark) && encoding == Encoding::Utf8WithMark;
        let encoding = if drops_mark { Encoding::Utf8 } else { encoding };
        let bytes = encoding.encode(&text).filter(|new| new != bytes)?;
        (syntax_errors(format, &bytes) <= syntax_errors_before)
            .then_some(EditedFile { bytes, kinds })
    };
    // One fix that would break the file must not hold back the others, least of all a redaction.
    let mut fixes = fixes.to_vec();
    fixes.sort_by_key(|fix| fix.kind != FixKind::Redaction);
    attempt(&fixes).or_else(|| attempt(&working_subset(&fixes, &|fixes| attempt(fixes).is_some())))
}

/// Finds a subset of fixes that applies, by bisection, so that a few bad fixes cost few attempts.
fn working_subset<'f>(fixes: &[&'f Fix], works: &dyn Fn(&[&Fix]) -> bool) -> Vec<&'f Fix> {
    const MOST_ATTEMPTS: usize = 64;
    let (mut kept, mut waiting) = (Vec::new(), vec![fixes]);
    for _ in 0..MOST_ATTEMPTS {
        let Some(part) = waiting.pop() else { break };
        if works(&[&kept, part].concat()) {
            kept.extend(part);
        } else if part.len() > 1 {
            let (first, second) = part.split_at(part.len() / 2);
            waiting.extend([second, first]);
        }
    }
    kept
}

/// Applies each fix that overlaps no earlier one. Returns the new text and the applied fixes'
/// kinds.
fn edited(source: &Source, fixes: &[&Fix]) -> (String, Vec<FixKind>) {
    let (mut edits, mut kinds) = (BTreeMap::<Span, &str>::new(), Vec::new());
    let mut appended = IndexSet::new();
    for fix in fixes {
        // Appended lines all have the same span, so add them in order instead of as overlaps.
        if let (FixKind::Append, [line]) = (fix.kind, &fix.edits[..]) {
            kinds.extend(appended.insert(line.text.as_str()).then_some(fix.kind));
            continue;
        }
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
    let mut text = spliced(source.text(), edits);
    for line in appended {
        text += if text.ends_with('\n') { line.trim_start_matches(['\r', '\n']) } else { line };
    }
    (text, kinds)
}

/// How many syntax errors and duplicate keys a file has.
fn syntax_errors(format: Format, mut bytes: &[u8]) -> usize {
    let trees = Pieces::new(format, bytes.len() as u64, &mut bytes)
        .flatten()
        .map(|piece| Document::of_piece(format, piece).tree);
    trees.map(|tree| tree.problems.len() + tree.duplicates.len()).sum()
}
