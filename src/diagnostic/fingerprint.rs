//! The stable identity of a finding.

use std::fmt;

use sha2::{Digest, Sha256};

/// Identifies a finding by its subject, never by its line, so that it survives reformatting.
///
/// Baselines and `allow` entries store these: the recipe must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub const FORM: &str = "a fingerprint is 16 hexadecimal digits";

    pub(super) fn new(rule: &str, record: &str, pointer: &str, content: &str) -> Self {
        let mut hasher = Sha256::new();
        for part in [rule, record, pointer, content] {
            hasher.update((part.len() as u64).to_be_bytes());
            hasher.update(part);
        }
        Self(hasher.finalize().iter().take(8).fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    /// The hash of one value, such as a rule's `baseline_key`.
    pub fn digest(value: &str) -> Self {
        Self::new("", "", "", value)
    }

    /// The fingerprint of the `nth` repeat of a finding.
    #[must_use]
    pub fn repeat(self, nth: usize) -> Self {
        Self::new("", &self.to_string(), "", &nth.to_string())
    }

    pub fn parse(text: &str) -> Option<Self> {
        let is_hex = text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_hex { u64::from_str_radix(text, 16).ok().map(Self) } else { None }
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
