//! Converts between file URIs and paths.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde_json::Value as Json;

use crate::report::NOT_IN_A_URI;

/// Characters that some editors leave unescaped in a URI, and that the protocol's types reject.
const REFUSED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'[')
    .add(b']')
    .add(b'{')
    .add(b'}')
    .add(b'|')
    .add(b'^')
    .add(b'`')
    .add(b'"')
    .add(b'<')
    .add(b'>');

/// The path of a file URI. `None` for any other URI.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    path_text(uri, cfg!(windows)).map(PathBuf::from).filter(|path| path.is_absolute())
}

pub fn uri_of(path: &Path) -> Option<Uri> {
    uri_text(path.to_str()?, cfg!(windows)).parse().ok()
}

fn path_text(uri: &str, is_windows: bool) -> Option<String> {
    let rest = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let (host, path) =
        rest.strip_prefix("//").and_then(|it| it.split_once('/')).unwrap_or(("", &rest));
    let (is_local, path) = (matches!(host, "" | "localhost"), path.trim_start_matches('/'));
    match (is_windows, is_local) {
        (false, _) => is_local.then(|| format!("/{path}")),
        (true, false) => Some(format!(r"\\{host}\{}", path.replace('/', r"\"))),
        // Some editors write the drive in lower case, and a resolved path has it in upper case.
        (true, true) => {
            let (drive, rest) = path.split_at_checked(1)?;
            Some(drive.to_ascii_uppercase() + &rest.replace('/', r"\"))
        }
    }
}

fn uri_text(path: &str, is_windows: bool) -> String {
    let path = if is_windows { path.replace('\\', "/") } else { path.to_owned() };
    let start = if is_windows && path.starts_with("//") { "file://" } else { "file:///" };
    format!("{start}{}", utf8_percent_encode(path.trim_start_matches('/'), NOT_IN_A_URI))
}

/// The URIs that had to be escaped, each with the editor's own spelling.
#[derive(Default)]
pub struct UriSpellings(HashMap<String, String>);

impl UriSpellings {
    /// Escapes the URIs in the parameters of a message from the editor.
    pub fn escape(&mut self, params: &mut Json) {
        match params {
            Json::Array(items) => items.iter_mut().for_each(|item| self.escape(item)),
            Json::Object(members) => {
                if let Some(Json::String(uri)) = members.get_mut("uri") {
                    let escaped = utf8_percent_encode(uri, REFUSED).to_string();
                    if escaped != *uri {
                        self.0.insert(escaped.clone(), std::mem::replace(uri, escaped));
                    }
                }
                members.values_mut().for_each(|value| self.escape(value));
            }
            _ => {}
        }
    }

    /// Restores the editor's own spelling of the URIs in an outgoing message.
    pub fn restore(&self, json: Json) -> Json {
        let text = |text: String| self.0.get(&text).cloned().unwrap_or(text);
        match json {
            _ if self.0.is_empty() => json,
            Json::String(string) => text(string).into(),
            Json::Array(items) => items.into_iter().map(|item| self.restore(item)).collect(),
            Json::Object(all) => {
                all.into_iter().map(|(key, it)| (text(key), self.restore(it))).collect()
            }
            other => other,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn drives_and_shares_convert_both_ways_on_windows() {
        for (uri, path) in [
            ("file:///C%3A/a%20b/c.md", r"C:\a b\c.md"),
            ("file://nas/team/c.md", r"\\nas\team\c.md"),
        ] {
            assert_eq!(
                (path_text(uri, true).unwrap(), uri_text(path, true)),
                (path.into(), uri.into())
            );
        }
        assert_eq!(path_text("file:///c:/a", true).unwrap(), r"C:\a");
        assert_eq!(path_text("file://localhost/a", false).unwrap(), "/a");
        assert_eq!(path_text("file://nas/a", false), None);
    }

    #[test]
    fn a_uri_with_raw_brackets_is_taken_and_given_back_as_it_came() {
        let (sent, mut spellings) =
            (json!({"textDocument": {"uri": "file:///[id]/a.md"}}), UriSpellings::default());
        let mut params = sent.clone();
        spellings.escape(&mut params);
        let uri: Uri = params["textDocument"]["uri"].as_str().unwrap().parse().unwrap();
        assert_eq!(path_text(uri.as_str(), false).unwrap(), "/[id]/a.md");
        assert_eq!(spellings.restore(params), sent);
    }
}
