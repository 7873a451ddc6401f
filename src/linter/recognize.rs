//! Finds the records in a document, and decides whether a file is our business at all.

use super::Engine;
use crate::diagnostic::File;
use crate::formats::{Document, Format};
use crate::paths;
use crate::policy::Kinds;
use crate::value::{Member, Node};

const EXPECTED_FOLDERS: [&str; 2] = ["candidates", "proposals"];
/// Members of a JSON Schema whose keys are the fields of what it describes.
const SCHEMA_KEYWORDS: [&str; 5] =
    ["properties", "patternProperties", "dependentSchemas", "definitions", "$defs"];
/// Members that show a record without being one, when they stand beside `properties`.
const SCHEMA_SAMPLES: [&str; 3] = ["examples", "example", "default"];

/// What a file's path says about it.
pub struct Claim {
    pub format: Format,
    pub kinds: Kinds,
    /// It was named, or lies where records are expected.
    pub is_expected: bool,
}

impl Claim {
    pub fn makes_it_ours(&self) -> bool {
        self.is_expected || !self.kinds.is_empty()
    }
}

pub struct Record<'d> {
    pub node: &'d Node,
    pub kinds: Kinds,
}

impl Engine<'_> {
    pub fn claims_path(&self, file: &File) -> bool {
        self.claim(file, false).makes_it_ours()
    }

    pub(super) fn claim(&self, file: &File, is_named: bool) -> Claim {
        let format = Format::of(&file.path);
        let full = (!self.scope.has_own_root).then(|| file.full_path());
        let mut kinds = self.policy.claims_by_path(&file.path, full.as_deref());
        if let Some(chosen) = self.scope.kind {
            let fits = if self.policy.kind(chosen).is_markdown() {
                format == Format::Markdown
            } else {
                format.is_data()
            };
            if is_named || fits {
                self.policy.force_claim(chosen, &mut kinds);
            }
        }
        let is_expected = match &self.scope.expect {
            Some(globs) => format != Format::Unknown && globs.covers(&file.path),
            None => {
                let folder = paths::file_name(paths::parent(full.as_deref().unwrap_or(&file.path)));
                format.is_data() && EXPECTED_FOLDERS.contains(&folder)
            }
        };
        Claim { format, kinds, is_expected: is_named || is_expected }
    }

    /// In the order in which they are written.
    pub(super) fn records<'d>(&self, document: &'d Document, claim: &Claim) -> Vec<Record<'d>> {
        let mut records = Vec::new();
        for node in document.entries() {
            let mut kinds = claim.kinds.clone();
            self.policy.claim_by_content(node, &mut kinds);
            let is_marked = kinds.len() > claim.kinds.len()
                || kinds.iter().any(|&kind| self.policy.kind(kind).marks(node));
            let inner = if is_marked || document.tree.body.is_some() {
                Vec::new()
            } else {
                self.enveloped(node)
            };
            if !kinds.is_empty() {
                records.push(Record { node, kinds });
            }
            records.extend(inner);
        }
        records
    }

    fn enveloped<'d>(&self, envelope: &'d Node) -> Vec<Record<'d>> {
        let is_schema =
            envelope.get("properties").is_some_and(|properties| properties.as_map().is_some());
        let describes = |Member { key, value, .. }: &Member| {
            SCHEMA_KEYWORDS.contains(&key.as_str()) && value.as_map().is_some()
                || is_schema && SCHEMA_SAMPLES.contains(&key.as_str())
        };
        let members = envelope.as_map().into_iter().flat_map(|map| map.members());
        let values = members.filter(|member| !describes(member)).map(|member| &member.value);
        let record = |node| {
            let mut kinds = Kinds::new();
            self.policy.claim_by_content(node, &mut kinds);
            (!kinds.is_empty()).then_some(Record { node, kinds })
        };
        values.flat_map(Node::elements).filter_map(record).collect()
    }

    /// The kinds of a file as a whole: those of its path, and those whose markers its unparsed text has.
    pub(super) fn file_kinds(
        &self,
        document: &Document,
        claim: &Claim,
        has_records: bool,
    ) -> Kinds {
        let mut kinds = claim.kinds.clone();
        if !has_records && document.tree.has_unparsed_text {
            self.policy.claim_by_text(document.text(), &mut kinds);
        }
        // A record can also hide under a key that a later one replaces.
        let lost = document.lost_members().filter(|_| !has_records);
        for value in lost.flat_map(|member| member.value.elements()) {
            self.policy.claim_by_content(value, &mut kinds);
        }
        kinds
    }
}
