//! Walks diffs in windows, so that each version is parsed once and dropped after its last use.

use std::collections::HashMap;

use super::pairs::{Identity, Pair, drop_superseded, pairs};
use super::parsed_blobs::ParsedBlobs;
use crate::linter::context::LintContext;
use crate::linter::scan::document_context::DocumentContext;
use crate::linter::scan::input_file::InputFile;
use crate::vfs::File;
use crate::workspace::TreeDiff;

/// The target size of the parsed text held at once, not counting files that later diffs still need.
const WINDOW_BYTES: usize = 8 << 20;
const LARGEST_WINDOW: usize = 4096;

/// Calls `visit` with each window of `diffs` in order, once `parsed` holds its files.
pub fn walk<'a>(
    context: &LintContext<'_>,
    diffs: &'a [TreeDiff],
    parsed: &mut ParsedBlobs<'a>,
    mut visit: impl FnMut(&'a [TreeDiff], &ParsedBlobs<'a>),
) {
    context.progress.expect(diffs.len());
    let mut last_use = HashMap::new();
    for (nth, diff) in diffs.iter().enumerate() {
        last_use.extend(diff.files().map(|file| (file, nth)));
    }
    let (mut done, mut size) = (0, 8);
    while done < diffs.len() {
        let window = &diffs[done..diffs.len().min(done + size)];
        let bytes = parsed.load(context, window.iter().flat_map(TreeDiff::files));
        size = (size * WINDOW_BYTES / bytes.max(1)).clamp(1, (4 * size).min(LARGEST_WINDOW));
        done += window.len();
        visit(window, parsed);
        parsed.retain(|file| last_use.get(file).is_some_and(|&last| last >= done));
        context.progress.advance(window.len());
    }
}

/// Calls `work` with the records that a diff adds, changes and deletes, and those that it
/// leaves as they were although they were `touched`.
pub fn with_pairs<T>(
    context: &LintContext<'_>,
    diff: &TreeDiff,
    parsed: &ParsedBlobs<'_>,
    touched: &dyn Fn(&Identity) -> bool,
    work: impl FnOnce(&[Pair<'_, '_>]) -> T,
) -> T {
    let inputs = [&diff.olds, &diff.news, &diff.superseded].map(|files| {
        let claimed = files.iter().filter(|file| !parsed.documents(file).is_empty());
        claimed.map(|it| (input_in(context, diff, it), parsed.documents(it))).collect::<Vec<_>>()
    });
    let [olds, news, superseded] = inputs.each_ref().map(|inputs| {
        let mut all = Vec::new();
        for (input, documents) in inputs {
            all.extend(documents.iter().map(|it| DocumentContext::new(context, input, it)));
        }
        all
    });
    let mut pairs = pairs(&olds, &news, touched);
    if !superseded.is_empty() {
        drop_superseded(&mut pairs, &superseded);
    }
    work(&pairs)
}

/// A version whose findings name the commit of `diff`.
pub fn input_in(context: &LintContext<'_>, diff: &TreeDiff, file: &File) -> InputFile {
    InputFile::version(context, File { commit: diff.commit_id().cloned(), ..file.clone() })
}
