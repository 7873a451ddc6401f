//! Lists of path patterns, as kinds and the configuration write them.
//!
//! `globset` decides every match. Compiling all the built-in patterns would cost more than checking
//! a file, so a pattern is compiled only once a path has its ending and its literal parts.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobSet};

/// Matches a path that some pattern matches and no pattern with a leading `!` does.
#[derive(Debug, Default)]
pub struct Globs {
    all: Vec<GlobPattern>,
    /// The `tail` and `tail_mask` of each pattern that can take in a path with no hidden step.
    plain_tails: Vec<(u64, u64)>,
}

#[derive(Debug)]
struct GlobPattern {
    text: String,
    excludes: bool,
    /// The last bytes of every match, as [`tail`] gives them, and which of their bits count.
    tail: u64,
    tail_mask: u64,
    /// Every match has a substring from each of these lists.
    needles: OnceLock<Vec<Vec<String>>>,
    /// For each of those substrings, its [`pairs`].
    pairs: OnceLock<Vec<Vec<u128>>>,
    /// A set of this one glob, because a set needs no regex for `**/name` or `**/*.ext`.
    matcher: OnceLock<GlobSet>,
}

/// A file's path, as the three sorts of pattern see it.
#[derive(Clone, Copy)]
pub struct GlobPath<'a> {
    pub from_root: &'a str,
    /// For a pattern that starts with `**/`. It is absolute if nothing marks the project's root.
    pub floating: &'a str,
    /// For one that starts with a hidden folder, as `**/.agents/**` does: the root may lie in that.
    pub full: &'a str,
    /// Whether a step of `full` starts with a dot. Few do, which rules out most patterns at once.
    pub has_hidden_step: bool,
    tail: u64,
    /// The [`pairs`] of all three.
    pairs: u128,
}

impl<'a> GlobPath<'a> {
    pub fn new(from_root: &'a str, floating: &'a str, full: &'a str) -> Self {
        let starts_step = |at: usize| at == 0 || full.as_bytes()[at - 1] == b'/';
        let has_hidden_step = memchr::memchr_iter(b'.', full.as_bytes()).any(starts_step);
        let others = [from_root, floating].into_iter().filter(|other| !full.ends_with(other));
        let pairs = others.fold(pairs(full), |all, other| all | pairs(other));
        Self { from_root, floating, full, has_hidden_step, tail: tail(from_root), pairs }
    }
}

impl FromIterator<String> for Globs {
    fn from_iter<Patterns: IntoIterator<Item = String>>(patterns: Patterns) -> Self {
        let mut globs = Self::default();
        patterns.into_iter().for_each(|pattern| globs.extend([pattern.as_str()]));
        globs
    }
}

impl Globs {
    pub fn new<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Self {
        let mut globs = Self::default();
        globs.extend(patterns);
        globs
    }

    pub fn extend<'a>(&mut self, patterns: impl IntoIterator<Item = &'a str>) {
        for pattern in patterns.into_iter().map(GlobPattern::new) {
            if !pattern.excludes && !pattern.text.starts_with("**/.") {
                self.plain_tails.push((pattern.tail, pattern.tail_mask));
            }
            self.all.push(pattern);
        }
    }

    /// As they were written.
    pub fn patterns(&self) -> impl Iterator<Item = String> {
        self.all.iter().map(|it| format!("{}{}", if it.excludes { "!" } else { "" }, it.text))
    }

    /// The patterns that do not exclude.
    pub fn included(&self) -> impl Iterator<Item = &str> {
        self.all.iter().filter(|pattern| !pattern.excludes).map(|pattern| &*pattern.text)
    }

    /// The error message for `pattern`, if it is not a valid glob.
    pub fn error(pattern: &str) -> Option<String> {
        let text = GlobPattern::new(pattern).text;
        if text.is_empty() {
            return Some("this pattern names no file".to_owned());
        }
        match parse(&text) {
            Ok(glob) if is_too_complex(&glob) => {
                Some("this glob is too long or nested too deeply".to_owned())
            }
            Ok(_) => None,
            Err(error) => Some(format!("this is not a valid glob: {}", error.kind())),
        }
    }

    /// Patterns for the folders that these name on the way to their files: `**/.a/b/*.md` gives
    /// `**/.a` and `**/.a/b`.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.included().flat_map(|text| {
            let ends = text.match_indices('/').map(|(end, _)| end);
            let ends = ends.chain(text.ends_with("**").then_some(text.len()));
            ends.map(|end| &text[..end]).filter(|start| start.contains(|c| !"*/".contains(c)))
        })
    }

    /// A quick test. False only if no pattern ends as `path` does.
    pub fn may_claim(&self, path: &str) -> bool {
        let tail = tail(path);
        self.all.iter().any(|pattern| !pattern.excludes && pattern.fits(tail))
    }

    /// Whether the path itself matches. With `needs_name`, a pattern that ends in `*` only excludes.
    pub fn claims(&self, path: GlobPath<'_>, needs_name: bool) -> bool {
        let tail = path.tail;
        if !path.has_hidden_step && self.plain_tails.iter().all(|(own, mask)| tail & mask != *own) {
            return false;
        }
        self.matches_by(|pattern| {
            if !pattern.fits(tail) {
                return false;
            }
            let seen = match pattern.text.as_bytes() {
                [b'*', b'*', b'/', b'.', ..] if !path.has_hidden_step => return false,
                [b'*', b'*', b'/', b'.', ..] => path.full,
                [b'*', b'*', b'/', ..] => path.floating,
                _ => path.from_root,
            };
            (pattern.excludes || !needs_name || !pattern.text.ends_with('*'))
                && pattern.may_match(path.pairs)
                && pattern.is_match(seen)
        })
    }

    /// Whether the path or a folder above it matches, so that `archive` covers all that it holds.
    pub fn covers(&self, path: &str) -> bool {
        if self.all.is_empty() {
            return false;
        }
        let ends = memchr::memchr_iter(b'/', path.as_bytes()).chain([path.len()]);
        let starts: Vec<_> = ends.map(|end| (tail(&path[..end]), &path[..end])).collect();
        let has_capitals = path.bytes().any(|byte| byte.is_ascii_uppercase());
        self.matches_by(|pattern| {
            let mut fitting = starts.iter().filter(|(tail, _)| pattern.fits(*tail)).peekable();
            // One search of the whole path rules out all its starts, unless an extension's case may differ.
            fitting.peek().is_some()
                && (has_capitals || pattern.has_needles(path))
                && fitting.any(|(_, start)| pattern.is_match(start))
        })
    }

    /// Whether every path below `folder` is covered, so that a walk need not enter it.
    pub fn covers_all_below(&self, folder: &str) -> bool {
        let inside = format!("{folder}/");
        let takes_all =
            |pattern: &GlobPattern| pattern.text.ends_with("/**") && pattern.is_match(&inside);
        !self.all.iter().any(|pattern| pattern.excludes)
            && (self.covers(folder) || self.all.iter().any(takes_all))
    }

    fn matches_by(&self, matches: impl Fn(&GlobPattern) -> bool) -> bool {
        let any = |excludes| {
            self.all.iter().any(|pattern| pattern.excludes == excludes && matches(pattern))
        };
        any(false) && !any(true)
    }
}

impl GlobPattern {
    fn new(written: &str) -> Self {
        let (excludes, text) =
            written.strip_prefix('!').map_or((false, written), |text| (true, text));
        let text = with_slashes(text);
        let text = text.trim_start_matches("./").trim_start_matches('/');
        let text = if text.ends_with('/') { format!("{text}**") } else { text.to_owned() };
        let is_literal = |byte: &u8| !matches!(byte, b'*' | b'?' | b'}' | b']' | b'\\' | b'/');
        let literal_bytes = text.bytes().rev().take(8).take_while(is_literal).count() as u32;
        let tail_mask = u64::MAX.checked_shr(64 - 8 * literal_bytes).unwrap_or(0);
        let (needles, pairs, matcher) = Default::default();
        Self { tail: tail(&text) & tail_mask, tail_mask, text, excludes, needles, pairs, matcher }
    }

    /// Whether `path` matches, as it is or with its extension in lower case.
    fn is_match(&self, path: &str) -> bool {
        self.fits(tail(path))
            && (self.matches_exact_case(path)
                || with_lowered_extension(path).is_some_and(|path| self.matches_exact_case(&path)))
    }

    fn matches_exact_case(&self, path: &str) -> bool {
        let matcher = || self.matcher.get_or_init(|| compile(&self.text));
        self.text == "**" || self.has_needles(path) && matcher().is_match(path)
    }

    fn fits(&self, tail: u64) -> bool {
        tail & self.tail_mask == self.tail
    }

    /// A quick test of a path's [`pairs`]. False only if the path lacks a needle.
    fn may_match(&self, of_path: u128) -> bool {
        let of_choice = |choice: &Vec<String>| choice.iter().map(|needle| pairs(needle)).collect();
        let wanted = self.pairs.get_or_init(|| self.needles().iter().map(of_choice).collect());
        wanted.iter().all(|choice| choice.iter().any(|needle| needle & !of_path == 0))
    }

    fn has_needles(&self, path: &str) -> bool {
        self.needles().iter().all(|choice| choice.iter().any(|needle| path.contains(needle)))
    }

    fn needles(&self) -> &[Vec<String>] {
        self.needles.get_or_init(|| {
            let literals = needles(&self.text).into_iter().map(|needle| vec![needle]);
            literals.chain(first_choice(&self.text)).collect()
        })
    }
}

/// An invalid pattern gives a set that matches nothing.
fn compile(pattern: &str) -> GlobSet {
    // A set's shortcuts by name and extension miss the folder `..`. An empty group turns them off.
    let group = if pattern.ends_with('.') { "{}" } else { "" };
    parse(&[pattern, group].concat()).and_then(|glob| GlobSet::new([glob])).unwrap_or_default()
}

/// The literal parts of a pattern, the longest first. Braces, classes and all after an escape are
/// left out, and so is a leading `/`, which `**/` may skip.
fn needles(pattern: &str) -> Vec<String> {
    let (mut needles, mut depth) = (vec![String::new()], 0_usize);
    let mut chars = pattern.chars().take_while(|&c| c != '\\');
    while let Some(c) = chars.next() {
        match (c, needles.last_mut()) {
            ('{', _) => depth += 1,
            ('}', _) => depth = depth.saturating_sub(1),
            // A class has at least one member, which may be `]`.
            ('[', _) => {
                chars.find(|first| !matches!(first, '!' | '^'));
                chars.find(|&last| last == ']');
            }
            ('*' | '?', _) => {}
            (_, Some(needle)) if depth == 0 => {
                needle.extend(Some(c).filter(|&c| c != '/' || !needle.is_empty()));
                continue;
            }
            _ => {}
        }
        needles.push(String::new());
    }
    needles.retain(|needle| !needle.is_empty());
    needles.sort_by_key(|needle| Reverse(needle.len()));
    needles
}

/// The words of a pattern's first group, if it is as plain as `{agents,hooks}`.
fn first_choice(pattern: &str) -> Option<Vec<String>> {
    let (before, rest) = pattern.split_once('{')?;
    let (group, _) = rest.split_once('}')?;
    let is_plain = !before.contains(['[', '\\']) && !group.contains(['*', '?', '[', '{', '\\']);
    is_plain.then(|| group.split(',').map(|word| word.trim_matches('/').to_owned()).collect())
}

/// `path` with its extension in lower case, if that has an ASCII capital.
fn with_lowered_extension(path: &str) -> Option<String> {
    let start = path.bytes().rposition(|byte| matches!(byte, b'.' | b'/'))?;
    let (stem, extension) = path.split_at(start);
    (extension.starts_with('.') && extension.bytes().any(|byte| byte.is_ascii_uppercase()))
        .then(|| stem.to_owned() + &extension.to_lowercase())
}

/// A bit set of the hashes of neighbouring ASCII bytes, in one case. A text has all the bits of its
/// substrings.
fn pairs(text: &str) -> u128 {
    let hash = |a: u8, b: u8| (a | 0x20).wrapping_mul(37).wrapping_add(b | 0x20) & 127;
    let pairs = text.as_bytes().array_windows().filter(|[a, b]| (a | b).is_ascii());
    pairs.fold(0, |bits, &[a, b]| bits | 1 << hash(a, b))
}

/// Gives `/` for each `\` of a pattern that is written as a Windows path: one with no `/`, in which a
/// `\` follows a name and stands before a letter, a digit or a `*`. In any other pattern `\` is an escape.
fn with_slashes(pattern: &str) -> Cow<'_, str> {
    let starts_name = |rest: &str| rest.starts_with(|c: char| c.is_alphanumeric() || c == '*');
    let is_windows = pattern.split('\\').skip(1).any(starts_name)
        && !pattern.starts_with('\\')
        && !pattern.contains('/')
        && !pattern.contains(r"\\");
    if is_windows { pattern.replace('\\', "/").into() } else { pattern.into() }
}

/// The last eight bytes, in one case.
fn tail(text: &str) -> u64 {
    match text.as_bytes().last_chunk() {
        Some(&last) => u64::from_be_bytes(last) | u64::from_be_bytes([0x20; 8]),
        None => text.bytes().fold(0, |tail, byte| tail << 8 | u64::from(byte | 0x20)),
    }
}

/// Whether the glob's regex is over a limit, so that it might not compile.
fn is_too_complex(glob: &Glob) -> bool {
    glob.glob().len() > 128
        && regex::bytes::RegexBuilder::new(glob.regex()).size_limit(1 << 20).build().is_err()
}

/// The start of `pattern` that every match starts with, up to a `/` or to its extension, whose case
/// may differ.
pub fn literal_prefix(pattern: &str) -> &str {
    let text = pattern.trim_start_matches("./").trim_start_matches('/');
    let literal = text.split(['*', '?', '{', '[', '\\', '!']).next().unwrap_or_default();
    match literal.rfind(['/', '.']) {
        Some(end) if literal.len() < text.len() || literal[end..].starts_with('.') => {
            &literal[..end]
        }
        None if literal.len() < text.len() => "",
        _ => literal.trim_end_matches('/'),
    }
}

pub fn has_wildcard(pattern: &str) -> bool {
    pattern.contains(['*', '?', '{', '['])
}

/// Splits a pattern into the path that its first steps spell out, and the rest.
pub fn split_at_wildcard(pattern: &str) -> (&str, &str) {
    let Some(wild) = pattern.find(['*', '?', '{', '[', '\\']) else { return (pattern, "") };
    pattern[..wild].rfind('/').map_or(("", pattern), |end| (&pattern[..end], &pattern[end + 1..]))
}

fn parse(text: &str) -> Result<Glob, globset::Error> {
    GlobBuilder::new(text)
        .literal_separator(true)
        .backslash_escape(true)
        .empty_alternates(true)
        .build()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stars_stop_at_folders_and_extensions_ignore_case() {
        let globs = Globs::new(["**/notes/*.{md,json}", "!**/README.md"]);
        let claims = |path| globs.claims(GlobPath::new(path, path, path), false);
        assert!(claims("notes/a.MD") && claims("x/notes/a.json"));
        assert!(!claims("notes/deep/a.md") && !claims("notes/README.md"));
    }

    #[test]
    fn the_filters_refuse_no_match() {
        let joined = |names: &[&str]| -> Vec<String> {
            let longer = |paths: &Vec<String>| {
                Some(
                    paths
                        .iter()
                        .flat_map(|path| names.iter().map(move |name| format!("{path}/{name}")))
                        .collect(),
                )
            };
            std::iter::successors(Some(names.iter().map(|&it| it.to_owned()).collect()), longer)
                .take(3)
                .flatten()
                .collect()
        };
        let paths = joined(&["a", "ab", "ba", "é", ""]);
        for text in
            joined(&["**", "*", "a", "*a", "a*", "??", "{a,b}a", "{a/,}", "a[!a]", "[]a]b", r"\a"])
        {
            let (pattern, glob) =
                (GlobPattern::new(&text), parse(&text).unwrap().compile_matcher());
            paths.iter().for_each(|path| {
                let is_match = pattern.may_match(pairs(path)) && pattern.is_match(path);
                assert_eq!(is_match, glob.is_match(path), "{text} on {path}")
            });
        }
    }

    #[test]
    fn a_pattern_is_compiled_only_for_a_path_with_its_literal_parts() {
        let globs = Globs::new(["**/.{claude,codex}/skills/*.md"]);
        let is_compiled = || globs.all[0].matcher.get().is_some();
        assert!(!globs.covers(".claude/memory/a.md") && !globs.covers(".claude/skills/a.txt"));
        assert!(!is_compiled());
        assert!(globs.covers(".claude/skills/a.md") && is_compiled());
    }

    #[test]
    fn a_glob_that_cannot_be_compiled_is_a_mistake() {
        let nested = |depth| "{a,b".repeat(depth) + &"}".repeat(depth);
        for pattern in [nested(100), "?*".repeat(100_000)] {
            assert_eq!(
                Globs::error(&pattern).unwrap(),
                "this glob is too long or nested too deeply"
            );
        }
        assert_eq!(Globs::error(&nested(64)), None);
        assert!(Globs::new([nested(64).as_str()]).covers("bba"));
    }

    #[test]
    fn a_folder_covers_what_it_holds() {
        for pattern in ["archive", "./archive/", "archive/**", r".\archive\", r"archive\**"] {
            let globs = Globs::new([pattern]);
            assert!(
                globs.covers("archive/2025/a.json") && globs.covers_all_below("archive"),
                "{pattern}"
            );
            assert!(!globs.covers("archived/a.json"), "{pattern}");
        }
        assert!(!Globs::new(["archive/**", "!archive/live.json"]).covers_all_below("archive"));
        assert!(!Globs::new(["archive/*.json"]).covers_all_below("archive"));
        assert!(Globs::new([r"archive\old"]).covers("archive/old/a.json"));
        assert!(Globs::new([r"\[id\]\.md", r"a/\*"]).covers("[id].md"));
        assert!(Globs::new([r"my\_notes"]).covers("my_notes"));
        assert!(!Globs::new([r"a/\*", r"\*"]).covers("a/b"));
        assert!(Globs::new(["**/.."]).covers("../a.json"));
    }
}
