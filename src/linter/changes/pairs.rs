//! Pairs the records of two versions of some files.

use std::collections::{HashMap, VecDeque};

use indexmap::IndexMap;

use crate::linter::scan::document_context::DocumentContext;
use crate::linter::scan::record_context::RecordContext;
use crate::policy::{Event, KindId};

/// The prefix of the identity of a record without a key. No key starts with it.
const KEYLESS: char = '\0';

/// A record's identity across versions: its kind, and its key or else its path.
pub type Identity = (KindId, String);

/// One record that was added, changed or deleted.
pub struct Pair<'s, 'a> {
    pub identity: Identity,
    pub old: Option<RecordContext<'s, 'a>>,
    pub new: Option<RecordContext<'s, 'a>>,
    /// The type of change. `None` for a record that only moved to another file.
    pub event: Option<Event>,
}

impl<'s, 'a> Pair<'s, 'a> {
    fn new(
        identity: &Identity,
        old: Option<RecordContext<'s, 'a>>,
        new: Option<RecordContext<'s, 'a>>,
    ) -> Self {
        let event = match (old, new) {
            (None, _) => Event::Add,
            (_, None) => Event::Delete,
            _ => Event::Modify,
        };
        Self { identity: identity.clone(), old, new, event: Some(event) }
    }

    /// The new record, or the one that was deleted.
    pub fn record(&self) -> Option<RecordContext<'s, 'a>> {
        self.new.or(self.old)
    }
}

/// Pairs old and new records. Omits a record that was only reformatted, unless commits in between
/// `touched` it.
pub fn pairs<'s, 'a>(
    olds: &'s [DocumentContext<'a>],
    news: &'s [DocumentContext<'a>],
    touched: &dyn Fn(&Identity) -> bool,
) -> Vec<Pair<'s, 'a>> {
    let mut by_identity: IndexMap<Identity, [Vec<RecordContext<'_, '_>>; 2]> = IndexMap::new();
    for (age, documents) in [olds, news].into_iter().enumerate() {
        for record in documents.iter().flat_map(RecordContext::all) {
            for &kind in record.kinds() {
                by_identity.entry(identity(record, kind)).or_default()[age].push(record);
            }
        }
    }
    let mut pairs = Vec::new();
    for (identity, [mut olds, mut news]) in by_identity {
        // Match by path first, or a copy elsewhere could stand in for a rewritten record.
        let mut same = take_matching(&mut olds, &mut news, |record| {
            [record.path(), &content(record)].join("\0")
        });
        let mut matched = take_matching(&mut olds, &mut news, |record| record.path().to_owned());
        same.extend(take_matching(&mut olds, &mut news, content));
        matched.extend(take_matching(&mut olds, &mut news, |_| String::new()));
        let pair = |old, new| Pair::new(&identity, old, new);
        let event = touched(&identity).then_some(Event::Restore);
        same.retain(|(old, new)| event.is_some() || old.path() != new.path());
        pairs.extend(
            same.into_iter().map(|(old, new)| Pair { event, ..pair(Some(old), Some(new)) }),
        );
        pairs.extend(matched.into_iter().map(|(old, new)| pair(Some(old), Some(new))));
        pairs.extend(olds.into_iter().map(|old| pair(Some(old), None)));
        pairs.extend(news.into_iter().map(|new| pair(None, Some(new))));
    }
    join_newly_keyed(pairs)
}

/// Removes the pairs whose old side matches one of `versions`: the same content, or absent in both.
pub fn drop_superseded(pairs: &mut Vec<Pair<'_, '_>>, versions: &[DocumentContext<'_>]) {
    let mut contents: HashMap<Identity, Vec<String>> = HashMap::new();
    for record in versions.iter().flat_map(RecordContext::all) {
        for &kind in record.kinds() {
            contents.entry(identity(record, kind)).or_default().push(content(record));
        }
    }
    pairs.retain(|pair| {
        let known = contents.get(&pair.identity).map_or(&[][..], Vec::as_slice);
        pair.old.map_or(known.len() >= versions.len(), |old| !known.contains(&content(old)))
    });
}

pub fn identity(record: RecordContext<'_, '_>, kind: KindId) -> Identity {
    let key = record.document.key(record.index, kind);
    (kind, key.unwrap_or_else(|| format!("{KEYLESS}{}", record.path())))
}

/// Whether a record is known by a key, and so may have stood at any path.
pub fn is_keyed((_, key): &Identity) -> bool {
    !key.starts_with(KEYLESS)
}

/// A record's content for comparison: its fields in canonical form, and its prose.
pub fn content(record: RecordContext<'_, '_>) -> String {
    record.node().canonical() + &record.document.document.prose()
}

/// Pairs a deleted keyless record with an added one in the same file, since it has only gained a
/// key.
fn join_newly_keyed<'s, 'a>(mut pairs: Vec<Pair<'s, 'a>>) -> Vec<Pair<'s, 'a>> {
    let mut gone: IndexMap<Identity, Vec<RecordContext<'_, '_>>> = IndexMap::new();
    for pair in pairs.extract_if(.., |pair| pair.new.is_none() && !is_keyed(&pair.identity)) {
        gone.entry(pair.identity).or_default().extend(pair.old);
    }
    for pair in pairs.iter_mut().filter(|pair| pair.old.is_none()) {
        let by_path = pair.new.map(|new| (pair.identity.0, format!("{KEYLESS}{}", new.path())));
        *pair =
            Pair::new(&pair.identity, by_path.and_then(|it| gone.get_mut(&it)?.pop()), pair.new);
    }
    let deleted = |(identity, olds): (Identity, Vec<_>)| {
        olds.into_iter().map(move |old| Pair::new(&identity, Some(old), None))
    };
    pairs.extend(gone.into_iter().flat_map(deleted));
    pairs
}

/// Removes the items with equal `feature` from both lists, and returns them as pairs, in order.
fn take_matching<T: Copy>(
    olds: &mut Vec<T>,
    news: &mut Vec<T>,
    feature: impl Fn(T) -> String,
) -> Vec<(T, T)> {
    if olds.is_empty() || news.is_empty() {
        return Vec::new();
    }
    let mut waiting: IndexMap<String, VecDeque<T>> = IndexMap::new();
    olds.drain(..).for_each(|old| waiting.entry(feature(old)).or_default().push_back(old));
    let mut matched = Vec::new();
    news.retain(|&new| {
        let old = waiting.get_mut(&feature(new)).and_then(VecDeque::pop_front);
        matched.extend(old.map(|old| (old, new)));
        old.is_none()
    });
    olds.extend(waiting.into_values().flatten());
    matched
}
