//! What the detectors find in one document. Each set scans it at most once, when first asked.

use std::cell::OnceCell;
use std::sync::Arc;

use super::file::{Detection, LooseText, ScanInput};
use super::redact::{Redactor, Secrets};
use super::text::{Detectors, SECRETS, SetId};
use crate::formats::Document;

pub struct DocumentScan<'a> {
    detectors: &'a Detectors,
    document: &'a Document,
    by_set: Vec<OnceCell<Vec<Detection<'a>>>>,
    secrets: OnceCell<Option<Arc<Secrets>>>,
}

impl<'a> DocumentScan<'a> {
    pub fn new(detectors: &'a Detectors, document: &'a Document) -> Self {
        let by_set = detectors.set_names().map(|_| OnceCell::new()).collect();
        Self { detectors, document, by_set, secrets: OnceCell::new() }
    }

    /// In the order of the source.
    pub fn detections(&self, set: SetId) -> &[Detection<'a>] {
        self.by_set[set.index()].get_or_init(|| self.detectors.scan_file(set, &self.input()))
    }

    /// `None` if the document has none.
    pub fn secrets(&self) -> Option<&Arc<Secrets>> {
        let find = || {
            let found = self.detections(self.detectors.set(SECRETS)?);
            (!found.is_empty()).then(|| Arc::new(Secrets::new(found, self.document.text())))
        };
        self.secrets.get_or_init(find).as_ref()
    }

    /// The secrets, if something has already asked for them. It starts no scan.
    pub fn known_secrets(&self) -> Option<Arc<Secrets>> {
        self.secrets.get()?.clone()
    }

    pub fn redactor(&self) -> Redactor<'_> {
        self.detectors.redactor(self.secrets().map(Arc::as_ref))
    }

    fn input(&self) -> ScanInput<'a> {
        let (document, tree) = (self.document, &self.document.tree);
        let loose = match (tree.has_unparsed_text, tree.has_loose_text) {
            (true, _) => LooseText::Unparsed,
            (false, true) => LooseText::Prose,
            (false, false) => LooseText::Nothing,
        };
        let lost = document.lost_members().collect();
        ScanInput { source: document.text(), values: &tree.values, lost, loose }
    }
}

impl Detectors {
    /// The secrets of a document that no rule runs on.
    pub fn secrets_of(&self, document: &Document) -> Arc<Secrets> {
        DocumentScan::new(self, document).secrets().cloned().unwrap_or_default()
    }
}
