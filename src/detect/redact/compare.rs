//! Tells the removal of a secret from any other edit, so that cleaning up is never a forbidden change.

use crate::detect::scan::detectors::Detectors;
use crate::detect::scan::walk::keyed_items;
use crate::source::Span;
use crate::value::{Map, Node, Value};

/// The longest placeholder, in bytes. The bound keeps the search linear.
const LONGEST_PLACEHOLDER: usize = 64;

impl Detectors {
    /// Whether `new` is `old`, but for secrets that were taken out or replaced by a placeholder.
    pub fn same_except_secrets(&self, old: &Node, new: &Node) -> bool {
        self.same(old, new, None)
    }

    fn same(&self, old: &Node, new: &Node, key: Option<&str>) -> bool {
        match (&old.value, &new.value) {
            _ if old == new => true,
            (Value::List(old), Value::List(new)) => self.same_lists(old, new, key),
            (Value::Map(old), Value::Map(new)) => self.same_maps(old, new),
            (Value::List(_) | Value::Map(_), _) => false,
            (_, Value::Null) => self.is_only_a_secret(old, key),
            (Value::String(old), Value::String(new)) => self.same_text(old, new, key),
            (_, Value::String(new)) => self.same_text(&old.canonical(), new, key),
            _ => old.canonical() == new.canonical(),
        }
    }

    fn same_lists(&self, old: &[Node], new: &[Node], key: Option<&str>) -> bool {
        let mut new = new.iter().peekable();
        let accounted_for = |(old, key)| {
            new.next_if(|new| self.same(old, new, key)).is_some() || self.is_only_a_secret(old, key)
        };
        keyed_items(old, key).all(accounted_for) && new.next().is_none()
    }

    fn same_maps(&self, old: &Map, new: &Map) -> bool {
        let mut added =
            new.members().iter().filter(|member| old.get(&member.key).is_none()).peekable();
        let all_kept = old.members().iter().all(|member| {
            let (key, value) = (member.key.as_str(), &member.value);
            let same_value = |new: &Node| self.same(value, new, Some(key));
            match new.get(key) {
                Some(new) => same_value(new),
                None => {
                    added
                        .next_if(|new| {
                            self.same_text(key, &new.key, None) && same_value(&new.value)
                        })
                        .is_some()
                        || self.is_only_a_secret(value, Some(key))
                        || self.same_text(key, "", None)
                }
            }
        });
        all_kept && added.next().is_none()
    }

    fn is_only_a_secret(&self, node: &Node, key: Option<&str>) -> bool {
        match &node.value {
            Value::String(text) => !text.trim().is_empty() && self.same_text(text, "", key),
            Value::Int(_) | Value::UInt(_) => self.same_text(&node.canonical(), "", key),
            _ => false,
        }
    }

    /// Whether `new` is `old` without its secrets. The words around each secret must stay, but the
    /// white space next to it may go.
    fn same_text(&self, old: &str, new: &str, key: Option<&str>) -> bool {
        let secrets = self.secrets_in(old, key);
        let Some(first) = secrets.first() else { return false };
        let Some(mut rest) = new.strip_prefix(old[..first.start].trim_end()) else { return false };
        for (nth, secret) in secrets.iter().enumerate() {
            let next = secrets.get(nth + 1);
            let kept =
                Span::new(secret.end, next.map_or(old.len(), |next| next.start)).of(old).trim();
            let secret = &old[secret.clone()];
            rest = rest.trim_start();
            let after_kept = |length: usize| {
                let (replacement, after) = rest.split_at_checked(length)?;
                let after = after.trim_start().strip_prefix(kept)?;
                let is_allowed = replacement.is_empty()
                    || replacement == secret
                    || (is_short(replacement)
                        && self.is_placeholder(replacement)
                        && self.says_nothing(replacement));
                (is_allowed && (next.is_some() || after.trim().is_empty())).then_some(after)
            };
            // Longest first: with nothing kept between two secrets, the empty replacement always fits.
            let lengths =
                [secret.len()].into_iter().chain((0..=LONGEST_PLACEHOLDER.min(rest.len())).rev());
            match lengths
                .filter(|&length| ends_a_word(rest, length) || !kept.is_empty())
                .find_map(after_kept)
            {
                Some(after) => rest = after,
                None => return false,
            }
        }
        true
    }
}

fn ends_a_word(text: &str, length: usize) -> bool {
    length == 0
        || text
            .get(length..)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
}

/// Whether `text` has few enough words for a placeholder. A sentence is an edit, even
/// in brackets or with the word "example" in it.
fn is_short(text: &str) -> bool {
    let opens_once = text.matches(['[', '<']).count() <= 1;
    let most_words =
        if text.starts_with(['[', '<', '(', '{']) && text.ends_with([']', '>', ')', '}']) {
            3
        } else {
            1
        };
    opens_once && text.split_whitespace().count() <= most_words
}
