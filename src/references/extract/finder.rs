//! Runs each search, and finds what a text marks as a reference: a link, an import or a path in backticks.

use memchr::{memchr_iter, memmem};

use crate::formats::{Body, ParseTree};
use crate::loading::{self, Import};
use crate::policy::Surrounding;
use crate::references::reference::{DASHES, Form, Reference};
use crate::references::settings::Settings;
use crate::source::Span;
use crate::value::{Node, Value};

/// With so many references, the search for unmarked ones stops.
pub const MOST_FOUND: usize = 50_000;
pub(super) const LONGEST_PATH: usize = 400;
const LONGEST_EXTENSION: usize = 7;
const MOST_DIGITS: usize = 6;
pub(super) const FIRST_NOT_LATIN: char = '\u{250}';

/// In the order of the text. `path` is the file's own, from the root.
pub fn references(
    text: &str,
    tree: &ParseTree,
    path: &str,
    settings: &Settings,
    is_marked_only: bool,
) -> Vec<Reference> {
    let is_marked_only = is_marked_only || settings.procedure_files.covers(path);
    let span = tree.body.as_ref().map(|body| body.span(text)).unwrap_or_default();
    let mut finder =
        Finder { text, span, settings, blocks: &[], passed_over: Vec::new(), found: Vec::new() };
    if let Some(body) = &tree.body {
        finder.links(body);
        finder.wiki_links(body);
        finder.code_words(path);
        finder.lines();
        if finder.holds("@") && settings.importing_files.covers(path) {
            finder.imports(body);
        }
    }
    if let Some(body) = tree.body.as_ref().filter(|_| !is_marked_only) {
        if finder.holds("```") || finder.holds("~~~") {
            finder.blocks = body.structure(text).fenced_blocks();
        }
        finder.drawings(body);
        finder.words();
        finder.versions();
    }
    tree.values.iter().filter(|_| !is_marked_only).for_each(|value| finder.values(value));
    finder.found.sort_by_key(|reference| (reference.target.span.start(), reference.form));
    // An alias repeats a value, and a TOML file's values are its body too.
    finder.found.dedup_by_key(|reference| (reference.target.span, reference.form));
    finder.found
}

pub(super) struct Finder<'a> {
    pub text: &'a str,
    /// The body.
    pub span: Span,
    pub settings: &'a Settings,
    blocks: &'a [Span],
    /// Words that are known to be no reference.
    pub passed_over: Vec<Span>,
    pub found: Vec<Reference>,
}

impl<'a> Finder<'a> {
    pub fn is_in_block(&self, offset: usize) -> bool {
        Span::holding(self.blocks, offset).is_some()
    }

    pub fn is_full(&self) -> bool {
        self.found.len() >= MOST_FOUND
    }

    fn links(&mut self, body: &Body) {
        if !self.holds("](") && !self.holds("]:") {
            return;
        }
        for target in body.structure(self.text).links(self.text) {
            self.found.push(Reference::new(Form::Link, target));
        }
        // With a bare space it is no link to Markdown, but an agent follows it all the same.
        for at in memmem::find_iter(self.span.of(self.text).as_bytes(), "](") {
            let start = self.span.start() + at + 2;
            let rest = self.ahead(start);
            let Some(end) = rest.find(['(', ')', '"', '<', ':', '\n', '\r']) else { continue };
            let target = &rest[..end];
            if rest[end..].starts_with(')')
                && target.contains(' ')
                && target == target.trim()
                && self.has_extension(target)
                && !body.is_code(self.text, start)
            {
                self.add(Form::Link, start, target.len());
            }
        }
    }

    fn wiki_links(&mut self, body: &Body) {
        if self.holds("[[") {
            let targets = body.structure(self.text).wiki_links(self.text, self.span);
            self.found.extend(targets.into_iter().map(|target| Reference::new(Form::Wiki, target)));
        }
    }

    /// One word in backticks that is a path, perhaps with a line or an anchor, or the name of a note.
    /// Most notes have nothing else, so this spares them the Markdown parser.
    fn code_words(&mut self, path: &str) {
        let schemes = self.settings.note_schemes.iter();
        let scheme =
            schemes.filter(|(_, folder)| path.contains(folder)).map(|(prefix, _)| prefix).next();
        let (text, span) = (self.text, self.span);
        let mut ticks = memchr_iter(b'`', span.of(text).as_bytes()).map(|at| span.start() + at);
        while let Some(tick) = ticks.next() {
            let Some(code) = code_word(text, tick) else { continue };
            ticks.next();
            if !code.bytes().any(|byte| b"./:".contains(&byte)) {
                continue;
            }
            let (before_place, place) = code.split_at(code.find([':', '#']).unwrap_or(code.len()));
            if scheme.is_some_and(|prefix| code.len() > prefix.len() && code.starts_with(prefix)) {
                self.add(Form::Wiki, tick + 1, code.len());
            } else if (self.is_path(before_place) || self.is_windows_path(before_place))
                && !place.starts_with("://")
            {
                self.add(Form::Path, tick + 1, before_place.len());
            }
        }
    }

    /// `a.py:7`, `a.py:7-9`, `a.py#L7` and `a.py` lines 7-9, in code or not.
    fn lines(&mut self) {
        let (bytes, mut done) = (self.text.as_bytes(), self.span.start());
        for dot in memchr_iter(b'.', &bytes[self.span.range()]).map(|at| self.span.start() + at) {
            if dot < done || !bytes.get(dot + 1).is_some_and(u8::is_ascii_alphabetic) {
                continue;
            }
            let extension = bytes[dot + 1..].iter().take(LONGEST_EXTENSION);
            let path_end = dot + 1 + extension.take_while(|it| it.is_ascii_alphanumeric()).count();
            let Some(length) = line_numbers(&bytes[path_end..]) else { continue };
            let earliest = self.text.ceil_char_boundary(done.max(dot.saturating_sub(LONGEST_PATH)));
            let before = &self.text[earliest..dot];
            let windows_start = dot - path_before(&before.replace('\\', "/")).len();
            let start = match self.is_windows_path(&self.text[windows_start..path_end]) {
                true => windows_start,
                false => dot - path_before(before).len(),
            };
            done = path_end + length;
            // A web address, a drive, the home folder or a Windows variable.
            let is_outside = bytes[start] == b'/' && self.text[..start].ends_with([':', '~', '%']);
            if start < dot && !is_outside {
                let target = self.node(start, done - start);
                self.found.push(Reference {
                    name_length: path_end - start,
                    ..Reference::new(Form::Line, target)
                });
            }
        }
    }

    /// `@docs/guide.md`, outside code.
    fn imports(&mut self, body: &Body) {
        for Import { span, surroundings } in loading::imports(self.text, self.span) {
            let is_apart = surroundings.iter().all(|around| *around == Surrounding::Punctuation);
            if is_apart
                && self.has_extension(span.of(self.text))
                && !body.is_code(self.text, span.start())
            {
                self.add(Form::Import, span.start(), span.range().len());
            }
        }
    }

    fn is_path(&self, text: &str) -> bool {
        let name = crate::paths::file_name(text);
        (text.ends_with('/')
            || name.len() < text.len() && (name.contains('.') || text.starts_with('.'))
            || self.has_extension(text))
            && !text.starts_with(['/', '-'])
            && !text.ends_with(')')
            && !text.bytes().any(|byte| b"*<{$=~\\".contains(&byte))
            && !text.trim_start_matches("../").contains("..")
    }

    /// Whether `text` is a relative path to a file, with backslashes. Any other sign may make it a
    /// pattern or an escape.
    fn is_windows_path(&self, text: &str) -> bool {
        let is_name = |step: &str| {
            !step.is_empty() && step.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
        };
        text.split('\\').all(is_name)
            && self.has_extension(text)
            && self.is_path(&text.replace('\\', "/"))
    }

    pub fn has_extension(&self, text: &str) -> bool {
        text.rsplit_once('.')
            .is_some_and(|(_, extension)| self.settings.extensions.contains(extension))
    }

    /// The text from `start`, as far as a path could reach.
    fn ahead(&self, start: usize) -> &'a str {
        &self.text[start..self.text.floor_char_boundary(start + LONGEST_PATH)]
    }

    fn holds(&self, text: &str) -> bool {
        memmem::find(self.span.of(self.text).as_bytes(), text.as_bytes()).is_some()
    }

    pub fn node(&self, start: usize, length: usize) -> Node {
        let span = Span::new(start, start + length);
        Node::new(Value::String(span.of(self.text).into()), span)
    }

    fn add(&mut self, form: Form, start: usize, length: usize) {
        self.found.push(Reference::new(form, self.node(start, length)));
    }
}

/// The path that `text` ends in, which is all before an extension. Brackets count where they close
/// a name, as in `app/[id]/page`. Scripts without spaces count in backticks or at the end of a name.
fn path_before(text: &str) -> &str {
    let is_in_code = text
        .rsplit_once(['`', ' ', '\n'])
        .is_some_and(|(before, _)| text[before.len()..].starts_with('`'));
    let (mut start, mut depth, mut next) = (text.len(), 0_usize, '/');
    for (at, c) in text.char_indices().rev() {
        match c {
            ']' | ')' if next == '/' || depth > 0 => depth += 1,
            '[' | '(' if depth > 0 => depth -= 1,
            '_' | '.' | '@' | '+' | '-' => {}
            '/' if depth == 0 => {}
            _ if !c.is_alphanumeric() => break,
            _ if c < FIRST_NOT_LATIN || is_in_code || next == '/' || next >= FIRST_NOT_LATIN => {}
            _ => break,
        }
        (start, next) = (if depth == 0 { at } else { start }, c);
    }
    &text[start..]
}

/// The word that the backtick at `tick` opens. One that follows a letter or a digit closes a span.
fn code_word(text: &str, tick: usize) -> Option<&str> {
    if text.as_bytes()[..tick].last().is_some_and(u8::is_ascii_alphanumeric) {
        return None;
    }
    let rest = &text[tick + 1..];
    let length = rest.bytes().take(LONGEST_PATH).position(|byte| byte == b'`' || byte <= b' ')?;
    (length > 0 && rest.as_bytes()[length] == b'`').then(|| &rest[..length])
}

/// The length of the line numbers that `text` starts with, with what leads to them.
fn line_numbers(text: &[u8]) -> Option<usize> {
    fn skip<'t>(text: &'t [u8], optional: &[u8]) -> &'t [u8] {
        text.strip_prefix(optional).unwrap_or(text)
    }
    fn number(text: &[u8]) -> Option<&[u8]> {
        let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let is_whole = !text.get(digits).is_some_and(|it| it.is_ascii_alphabetic() || *it == b'_');
        ((1..=MOST_DIGITS).contains(&digits) && is_whole).then(|| &text[digits..])
    }
    let is_prose = text.starts_with(b"`");
    let first = match text {
        [b':', rest @ ..] => skip(rest, b"L"),
        [b'#', b'L', rest @ ..] => rest,
        [b'`', rest @ ..] => {
            let rest = skip(skip(rest, b",").strip_prefix(b" ")?, b"(").strip_prefix(b"line")?;
            skip(skip(rest, b"s").strip_prefix(b" ")?, b"~")
        }
        _ => return None,
    };
    let mut rest = number(first).filter(|_| !first.starts_with(b"0"))?;
    let separators = DASHES.into_iter().chain([","]).chain(is_prose.then_some(", "));
    let next = |rest| {
        let mut rests =
            separators.clone().filter_map(|sign| <[u8]>::strip_prefix(rest, sign.as_bytes()));
        rests.find_map(|rest| number(skip(rest, b"L")))
    };
    while let Some(after) = next(rest) {
        rest = after;
    }
    Some(text.len() - rest.len())
}
