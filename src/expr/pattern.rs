//! Regular expressions. CEL uses RE2's syntax, which is translated where the `regex` crate differs.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use regex::{Regex, RegexBuilder};

/// Limits on a computed pattern. They are tighter than a literal's, because a record may supply it.
const MAX_COMPUTED_LEN: usize = 4096;
const MAX_COMPUTED_SIZE: usize = 1 << 20;
const CACHE_CAPACITY: usize = 64;

/// A literal pattern, compiled when it is first matched.
#[derive(Debug, Default)]
pub struct LazyRegex(OnceLock<Arc<SharedRegex>>);

type SharedRegex = OnceLock<Option<Regex>>;

/// Compiled patterns by source, shared because a rule is compiled once for each of its kinds.
static IN_USE: Mutex<BTreeMap<String, Weak<SharedRegex>>> = Mutex::new(BTreeMap::new());

impl LazyRegex {
    pub fn get(&self, pattern: &str) -> Option<&Regex> {
        let shared = self.0.get_or_init(|| {
            let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
            in_use.retain(|_, regex| regex.strong_count() > 0);
            let shared = in_use.get(pattern).and_then(Weak::upgrade).unwrap_or_default();
            in_use.insert(pattern.to_owned(), Arc::downgrade(&shared));
            shared
        });
        shared.get_or_init(|| Regex::new(&translate(pattern)).ok()).as_ref()
    }
}

/// Compiles a pattern that is known only at run time. Most come from `params`, and so recur.
pub fn computed(pattern: &str) -> Option<Rc<Regex>> {
    thread_local!(static RECENT: RefCell<HashMap<String, Option<Rc<Regex>>>> = RefCell::default());
    if pattern.len() > MAX_COMPUTED_LEN {
        return None;
    }
    RECENT.with_borrow_mut(|recent| {
        if let Some(known) = recent.get(pattern) {
            return known.clone();
        }
        if recent.len() == CACHE_CAPACITY {
            recent.clear();
        }
        let built = RegexBuilder::new(&translate(pattern)).size_limit(MAX_COMPUTED_SIZE).build();
        recent.entry(pattern.to_owned()).or_insert(built.ok().map(Rc::new)).clone()
    })
}

/// The syntax error in a pattern, if any, found without compiling it.
pub fn syntax_error(pattern: &str) -> Option<String> {
    Some(match regex_syntax::parse(&translate(pattern)).err()? {
        regex_syntax::Error::Parse(error) => error.kind().to_string(),
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        other => other.to_string(),
    })
}

/// Translates RE2 syntax for the `regex` crate. In RE2 `\d`, `\s`, `\w` and `\b` are ASCII, `\Q…\E`
/// quotes, classes neither nest nor combine, and a brace that starts no count is literal.
fn translate(pattern: &str) -> String {
    let mut out = String::with_capacity(pattern.len());
    let mut in_class = false;
    let mut rest = pattern;
    while let Some(first) = rest.chars().next() {
        let mut taken = first.len_utf8();
        match first {
            '\\' => taken = translate_escape(rest, &mut out),
            '[' if !in_class => {
                in_class = true;
                // A `]` at the start of a class is a member of it.
                let opening = ["[^]", "[]"].into_iter().find(|start| rest.starts_with(start));
                taken = opening.map_or(1, str::len);
                out.push_str(&rest[..taken]);
            }
            '[' if rest.starts_with("[:") && rest.contains(":]") => {
                taken = rest.find(":]").map_or(1, |at| at + 2);
                out.push_str(&rest[..taken]);
            }
            '[' | '&' | '~' if in_class => out.extend(['\\', first]),
            '{' if !rest[1..].starts_with(|c: char| c.is_ascii_digit()) => out.push_str(r"\{"),
            _ => {
                in_class &= first != ']';
                out.push(first);
            }
        }
        rest = &rest[taken..];
    }
    out
}

/// Translates the escape that `text` starts with, and returns its length.
fn translate_escape(text: &str, out: &mut String) -> usize {
    let letter = text.chars().nth(1);
    let mut length = 1 + letter.map_or(0, char::len_utf8);
    match letter {
        Some('d') => out.push_str("[0-9]"),
        Some('D') => out.push_str("[^0-9]"),
        // Under `(?x)` a plain space would be dropped, even in a class.
        Some('s') => out.push_str(r"[\t\n\f\r\x20]"),
        Some('S') => out.push_str(r"[^\t\n\f\r\x20]"),
        Some('w') => out.push_str("[0-9A-Za-z_]"),
        Some('W') => out.push_str("[^0-9A-Za-z_]"),
        Some('b') => out.push_str(r"(?-u:\b)"),
        Some('B') => out.push_str(r"(?-u:\B)"),
        Some(plain @ ('<' | '>')) => out.push(plain),
        Some('Q') => {
            let quoted = text[2..].split(r"\E").next().unwrap_or_default();
            out.push_str(&regex::escape(quoted));
            length = text.len().min(quoted.len() + 4);
        }
        _ => {
            if matches!(letter, Some('p' | 'P' | 'x' | 'u' | 'U')) && text[2..].starts_with('{') {
                length += 1;
            }
            out.push_str(&text[..length]);
        }
    }
    length
}
