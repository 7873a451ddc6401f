//! A regular expression that is compiled when it is first used.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Pattern {
    source: String,
    #[serde(skip)]
    compiled: OnceLock<Box<Result<Regex, String>>>,
}

impl Pattern {
    pub fn regex(&self) -> Result<&Regex, &str> {
        let compiled = self.compiled.get_or_init(|| Box::new(compile(&self.source)));
        compiled.as_ref().as_ref().map_err(String::as_str)
    }

    pub fn is_match(&self, text: &[u8]) -> bool {
        self.regex().is_ok_and(|regex| regex.is_match(text))
    }

    #[cfg(test)]
    pub fn is_compiled(&self) -> bool {
        self.compiled.get().is_some()
    }
}

/// ASCII classes compile many times faster, so only a pattern that cannot do without gets Unicode.
fn compile(source: &str) -> Result<Regex, String> {
    // Listing each casing of a pattern's first words costs the regex crate more than it saves in a
    // small window. A first alternative that has no literal and never matches turns that off.
    let guard = if source.starts_with(r"(?i)\b") { r".\A|" } else { "" };
    let ascii = RegexBuilder::new(&format!("{guard}{source}")).unicode(false).build();
    ascii.or_else(|_| Regex::new(source)).map_err(|error| {
        // The lines before the last draw the pattern, which the diagnostic shows anyway.
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        format!("this is no valid regular expression: {cause}")
    })
}
