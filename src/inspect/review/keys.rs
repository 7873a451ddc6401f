//! Finds the records that the keys of an order mean.

use std::collections::{BTreeSet, HashMap};

use crate::linter::review::Reviewed;
use crate::suggest;
use crate::words::{count, listed};
use crate::workspace::Error;

const MOST_LISTED: usize = 5;

/// The positions of the records that the keys mean. A key's letter case counts only if it has to.
pub fn positions(keys: &[String], records: &[Reviewed]) -> Result<BTreeSet<usize>, Error> {
    let mut by_name: HashMap<String, BTreeSet<usize>> = HashMap::new();
    for (nth, record) in records.iter().enumerate().filter(|(_, record)| record.update.is_some()) {
        for name in &record.names {
            by_name.entry(name.to_lowercase()).or_default().insert(nth);
        }
    }
    let position = |key: &String| {
        let alike = Vec::from_iter(by_name.get(&key.to_lowercase()).into_iter().flatten().copied());
        let exact =
            Vec::from_iter(alike.iter().copied().filter(|&nth| records[nth].names.contains(key)));
        match &(if exact.is_empty() { alike } else { exact })[..] {
            [] => Err(unknown(key, records)),
            [only] => Ok(*only),
            several => Err(ambiguous(key, several.iter().map(|&nth| &records[nth]))),
        }
    };
    keys.iter().map(position).collect()
}

fn unknown(key: &str, records: &[Reviewed]) -> Error {
    let keys = || records.iter().map(|record| record.row.name.key.as_str());
    let nearest =
        keys().find(|known| known.starts_with(key)).or_else(|| suggest::nearest(key, keys()));
    Error::new(format!("no record has the key `{key}`")).help(match nearest {
        Some(meant) => suggest::did_you_mean(meant),
        None => "`candlint review` lists the records that wait.".to_owned(),
    })
}

fn ambiguous<'a>(key: &str, records: impl ExactSizeIterator<Item = &'a Reviewed>) -> Error {
    let message = format!("`{key}` means {}", count(records.len(), "record"));
    let places = records
        .take(MOST_LISTED)
        .map(|record| format!("`{}:{}`", record.row.name.place(), record.row.name.start.column));
    Error::new(message).help(format!("Name one by its place: {}.", listed(places, "or")))
}
