//! Finds the paths and the names of code that stand unmarked among other words.

use super::finder::{FIRST_NOT_LATIN, Finder, LONGEST_PATH};
use crate::references::names;
use crate::references::reference::{Form, Reference, Style};
use crate::source::Span;
use crate::value::Node;

/// The bytes that a name or a path must have one of, and those that say where a word stands.
const IS_NOTABLE: [bool; 256] = {
    let (mut all, mut byte) = ([false; 256], 0);
    while byte < all.len() {
        all[byte] =
            matches!(byte as u8, b'A'..=b'Z' | b'_' | b'.' | b'/' | b'`' | b':' | b'\n' | b'\r');
        byte += 1;
    }
    all
};

/// The sort of text that a word stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Prose,
    CodeSpan,
    /// A code block, or a command or a pattern in a value.
    Block,
}

impl Finder<'_> {
    /// Looks at each word of the body that is no part of another reference.
    pub fn words(&mut self) {
        let mut taken = std::mem::take(&mut self.passed_over);
        taken.extend(self.found.iter().map(|reference| reference.target.span));
        taken.sort_unstable();
        let (mut taken, mut taken_to) = (taken.iter().peekable(), 0);
        for (word, is_in_ticks) in words(self.text, self.span) {
            while let Some(span) = taken.next_if(|span| span.start() < word.end()) {
                taken_to = taken_to.max(span.end());
            }
            if self.is_full() || word.start() < taken_to {
                continue;
            }
            let context = match (self.is_in_block(word.start()), is_in_ticks) {
                (true, _) => Context::Block,
                (false, true) => Context::CodeSpan,
                (false, false) => Context::Prose,
            };
            let is_label = self.text[word.end()..].starts_with("](");
            match self.path_in(word, context) {
                Some(_) if is_label => {}
                Some(path) => self.add_loose(Form::Path, path),
                None if context == Context::Block || self.has_extension(word.of(self.text)) => {}
                None => self.names_in(word, context),
            }
        }
    }

    /// Looks for paths in the values of the keys that hold commands and patterns.
    pub fn values(&mut self, root: &Node) {
        let maps = root.descendants().into_iter().filter_map(Node::as_map);
        let members = maps.flat_map(|map| map.members());
        let named = members.filter(|member| self.settings.path_keys.contains(&*member.key));
        let texts = named.flat_map(|it| it.value.elements()).filter(|it| it.as_str().is_some());
        for (word, _) in texts.flat_map(|node| words(self.text, node.span)) {
            if let Some(path) = self.path_in(word, Context::Block).filter(|_| !self.is_full()) {
                self.add_loose(Form::Path, path);
            }
        }
    }

    /// The part of a word that is a path. Of a pattern, that is the folder before its first wildcard.
    fn path_in(&self, word: Span, context: Context) -> Option<Span> {
        let (before, after) = (&self.text[..word.start()], &self.text[word.end()..]);
        let (mut start, mut path) = (word.start(), word.of(self.text));
        let is_bold = context == Context::Prose && before.ends_with('*');
        let ends_bold =
            context == Context::Prose && after.starts_with("**") && !path.ends_with('/');
        if after.starts_with('<') && path.ends_with('/') {
            // `specs/<name>.md` says where files go, and git keeps no empty folder.
            return None;
        } else if after.starts_with(['*', '?', '{', '<', '$', '[']) && !is_bold && !ends_bold {
            path = &path[..=path.rfind('/')?];
        }
        if before.ends_with('$') || path.starts_with('/') {
            let slash = path.find('/')?;
            let variable = self.text[..start + slash].trim_end_matches(['"', '\\', '}', ')']);
            self.settings.root_variables.iter().find(|name| variable.ends_with(*name))?;
            (start, path) = (start + slash + 1, &path[slash + 1..]);
        } else if let Some(mentioned) = path.strip_prefix('@') {
            // Without an extension it is a package, as `@scope/name` is.
            (start, path) = (start + 1, Some(mentioned).filter(|it| self.has_extension(it))?);
        }
        let is_path = path.ends_with('/')
            || self.has_extension(path) && !crate::paths::file_name(path).starts_with('.')
            || path.contains('/') && (context != Context::Prose || path.starts_with('.'));
        // In a sentence, a file's name alone is as often another project's, or any of its kind.
        let is_set_apart = || {
            let near =
                &before[before.floor_char_boundary(before.len().saturating_sub(LONGEST_PATH))..];
            let lead = near.rsplit(['\n', '\r']).next().unwrap_or_default();
            is_bold || lead.ends_with('(') && after.starts_with(')') || is_bullet(lead)
        };
        (is_path
            && (context != Context::Prose || path.contains('/') || is_set_apart())
            && !before.ends_with(['\\', ':'])
            && !path.starts_with(['/', '-'])
            && path.contains(char::is_alphabetic)
            && !path.trim_start_matches("../").contains(".."))
        .then(|| Span::new(start, start + path.len()))
    }

    fn names_in(&mut self, word: Span, context: Context) {
        for range in names::find(word.of(self.text).as_bytes()) {
            let span = Span::new(word.start() + range.start, word.start() + range.end);
            let (name, after) = (span.of(self.text), &self.text[span.end()..]);
            let is_prefix =
                name.ends_with('_') || context == Context::CodeSpan && after.starts_with('*');
            if !is_prefix && (context == Context::CodeSpan || names::is_compound(name)) {
                self.add_loose(Form::Symbol, span);
            }
        }
    }

    fn add_loose(&mut self, form: Form, span: Span) {
        let target = self.node(span.start(), span.range().len());
        self.found.push(Reference { style: Style::Loose, ..Reference::new(form, target) });
    }
}

/// Each word of `span` that could be more than English, and whether it stands between backticks.
/// A web address has none.
fn words(text: &str, span: Span) -> impl Iterator<Item = (Span, bool)> {
    let (mut at, mut is_in_ticks) = (span.start(), false);
    let bytes = &text.as_bytes()[..span.end().min(text.len())];
    std::iter::from_fn(move || {
        loop {
            let done = at;
            at += bytes.get(at..)?.iter().position(|&byte| IS_NOTABLE[usize::from(byte)])?;
            let (notable, rest) = (at, text.get(at..bytes.len())?);
            at += 1;
            match rest.as_bytes() {
                [b'`', b'`', ..] => {}
                [b'`', ..] => is_in_ticks = !is_in_ticks,
                [b'\n' | b'\r', ..] => is_in_ticks = false,
                [b':', b'/', b'/', ..] => {
                    at = notable
                        + rest.find(|c: char| c.is_whitespace() || c == '`').unwrap_or(rest.len());
                }
                [b':', ..] | [b'.', b' ', ..] => {}
                _ => {
                    let start = text[done..notable].trim_end_matches(is_in_word).len() + done;
                    at = start + word_length(&text[start..bytes.len()], is_in_word);
                    let word = text[start..at].trim_end_matches(['.', '-']);
                    let is_english = word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
                    if !word.is_empty()
                        && word.len() <= LONGEST_PATH
                        && (is_in_ticks || !is_english)
                    {
                        return Some((Span::new(start, start + word.len()), is_in_ticks));
                    }
                }
            }
        }
    })
}

pub(super) fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || matches!(c, '_' | '.' | '/' | '-' | '@' | '+')
        || !c.is_ascii() && c < FIRST_NOT_LATIN && c.is_alphabetic()
}

/// The length of the word that `text` starts with. Brackets count round a folder's name, as in
/// `app/[id]/page.tsx`.
pub(super) fn word_length(text: &str, is_in_word: impl Fn(char) -> bool) -> usize {
    let (mut depth, mut last) = (0_usize, ' ');
    for (at, c) in text.char_indices() {
        match c {
            _ if is_in_word(c) => {}
            '[' | '(' if last == '/' || depth > 0 => depth += 1,
            ']' | ')' if depth > 0 => depth -= 1,
            _ => return at,
        }
        last = c;
    }
    text.len()
}

fn is_bullet(lead: &str) -> bool {
    matches!(lead.trim_start(), "- " | "* " | "+ ")
}
