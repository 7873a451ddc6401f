//! What the editor says that it can do.

use lsp_types::{MarkupContent, MarkupKind};
use serde_json::Value as Json;

#[derive(Clone, Copy, Default)]
pub struct Client {
    pub watches_files: bool,
    pub shows_related: bool,
    pub hovers_markdown: bool,
    pub completes_markdown: bool,
    /// Whether a code action may hold its edit. If not, it must be a command.
    pub takes_literals: bool,
    pub applies_edits: bool,
    /// Whether an edit may name the version that it is for.
    pub takes_versions: bool,
    pub creates_files: bool,
}

impl Client {
    /// Reads only the fields that it needs, so that an unusual capability cannot fail it.
    pub fn new(capabilities: &Json) -> Self {
        let (document, workspace) = (&capabilities["textDocument"], &capabilities["workspace"]);
        let lists =
            |list: &Json, name: &str| list.as_array().into_iter().flatten().any(|it| it == name);
        let edit = &workspace["workspaceEdit"];
        Self {
            watches_files: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            shows_related: document["publishDiagnostics"]["relatedInformation"] == true,
            hovers_markdown: lists(&document["hover"]["contentFormat"], "markdown"),
            completes_markdown: lists(
                &document["completion"]["completionItem"]["documentationFormat"],
                "markdown",
            ),
            takes_literals: document["codeAction"]["codeActionLiteralSupport"].is_object(),
            applies_edits: workspace["applyEdit"] == true,
            takes_versions: edit["documentChanges"] == true,
            creates_files: lists(&edit["resourceOperations"], "create"),
        }
    }
}

pub fn markup(value: String, is_markdown: bool) -> MarkupContent {
    MarkupContent {
        kind: if is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText },
        value,
    }
}
