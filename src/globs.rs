//! Lists of path patterns, as kinds and the configuration write them.

use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobMatcher};

/// Matches a path that some pattern matches and no pattern with a leading `!` does.
#[derive(Debug, Default)]
pub struct Globs(Vec<GlobPattern>);

#[derive(Debug)]
struct GlobPattern {
    text: String,
    excludes: bool,
    /// A substring of every match. The pattern is tried only once a path contains it.
    needle: String,
    /// The last bytes of every match, as [`tail`] gives them, and which of their bits count.
    tail: u64,
    tail_mask: u64,
    /// Without braces, brackets or escapes, it is matched as it is: compiling costs more than
    /// checking a small file.
    is_plain: bool,
    matcher: OnceLock<Option<GlobMatcher>>,
}

/// A file's path, as the three sorts of pattern see it.
#[derive(Clone, Copy)]
pub struct GlobPath<'a> {
    pub from_root: &'a str,
    /// For a pattern that starts with `**/`. It is absolute if nothing marks the project's root.
    pub floating: &'a str,
    /// For one that starts with a hidden folder, as `**/.agents/**` does: the root may lie in that.
    pub full: &'a str,
}

impl Globs {
    pub fn new<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Self {
        let mut globs = Self::default();
        globs.extend(patterns);
        globs
    }

    pub fn extend<'a>(&mut self, patterns: impl IntoIterator<Item = &'a str>) {
        self.0.extend(patterns.into_iter().map(GlobPattern::new));
    }

    /// As they were written.
    pub fn patterns(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|it| format!("{}{}", if it.excludes { "!" } else { "" }, it.text))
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
        self.0.iter().filter(|pattern| !pattern.excludes).flat_map(
            |GlobPattern { text, .. }| {
                let ends = text.match_indices('/').map(|(end, _)| end);
                let ends = ends.chain(text.ends_with("**").then_some(text.len()));
                ends.map(|end| &text[..end]).filter(|start| start.contains(|c| !"*/".contains(c)))
            },
        )
    }

    /// Whether the path itself matches. With `needs_name`, a pattern that ends in `*` only excludes.
    pub fn claims(&self, path: GlobPath<'_>, needs_name: bool) -> bool {
        let tail = tail(path.from_root);
        self.matches_by(|pattern| {
            if tail & pattern.tail_mask != pattern.tail {
                return false;
            }
            let seen = match pattern.text.as_bytes() {
                [b'*', b'*', b'/', b'.', ..] => path.full,
                [b'*', b'*', b'/', ..] => path.floating,
                _ => path.from_root,
            };
            (pattern.excludes || !needs_name || !pattern.text.ends_with('*'))
                && pattern.is_match(seen)
        })
    }

    /// Whether the path or a folder above it matches, so that `archive` covers all that it holds.
    pub fn covers(&self, path: &str) -> bool {
        let ends = || path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        self.matches_by(|pattern| ends().any(|end| pattern.is_match(&path[..end])))
    }

    /// Whether every path below `folder` is covered, so that a walk need not enter it.
    pub fn covers_all_below(&self, folder: &str) -> bool {
        let inside = format!("{folder}/");
        let takes_all =
            |pattern: &GlobPattern| pattern.text.ends_with("/**") && pattern.is_match(&inside);
        !self.0.iter().any(|pattern| pattern.excludes)
            && (self.covers(folder) || self.0.iter().any(takes_all))
    }

    fn matches_by(&self, matches: impl Fn(&GlobPattern) -> bool) -> bool {
        let any = |excludes| {
            self.0.iter().any(|pattern| pattern.excludes == excludes && matches(pattern))
        };
        any(false) && !any(true)
    }
}

impl GlobPattern {
    fn new(written: &str) -> Self {
        let (excludes, text) =
            written.strip_prefix('!').map_or((false, written), |text| (true, text));
        let text = text.trim_start_matches("./").trim_start_matches('/');
        let text = if text.ends_with('/') { format!("{text}**") } else { text.to_owned() };
        let literal_start = text.split(['{', '[', '\\']).next().unwrap_or_default();
        let runs = literal_start.split(['*', '?']).map(|run| run.trim_start_matches('/'));
        let needle = runs.max_by_key(|run| run.len()).unwrap_or_default().to_owned();
        let suffix = text.rsplit(['*', '?', '}', ']', '\\', '/']).next().unwrap_or_default();
        let tail_mask =
            u64::MAX.checked_shr(64_usize.saturating_sub(8 * suffix.len()) as u32).unwrap_or(0);
        let is_plain = !text.contains(['{', '}', '[', '\\'])
            && text.split('/').all(|it| !it.is_empty() && (it == "**" || !it.contains("**")));
        Self {
            tail: tail(suffix),
            tail_mask,
            is_plain,
            text,
            excludes,
            needle,
            matcher: OnceLock::new(),
        }
    }

    /// Whether `path` matches, as it is or with its extension in lower case.
    fn is_match(&self, path: &str) -> bool {
        if tail(path) & self.tail_mask != self.tail {
            return false;
        }
        let extension = path.rfind(['.', '/']).map_or("", |at| &path[at..]);
        self.matches_exact_case(path)
            || extension.starts_with('.')
                && extension.contains(|c: char| c.is_ascii_uppercase())
                && self.matches_exact_case(
                    &(path[..path.len() - extension.len()].to_owned() + &extension.to_lowercase()),
                )
    }

    fn matches_exact_case(&self, path: &str) -> bool {
        let compile = || parse(&self.text).ok().map(|glob| glob.compile_matcher());
        path.contains(&self.needle)
            && if self.is_plain {
                matches_plain(&self.text, path)
            } else {
                self.matcher.get_or_init(compile).as_ref().is_some_and(|glob| glob.is_match(path))
            }
    }
}

/// The last eight bytes, in one case.
fn tail(text: &str) -> u64 {
    text.bytes().rev().take(8).rev().fold(0, |tail, byte| tail << 8 | u64::from(byte | 0x20))
}

/// Matches as `globset` does. A closing `**` stands for at least one name.
fn matches_plain(pattern: &str, path: &str) -> bool {
    let steps = pattern.split('/').chain(pattern.ends_with("**").then_some("*"));
    let is_name = |step: &str, name: &str| {
        wildcards(step.bytes(), name.bytes(), b'*', |wanted, byte| wanted == b'?' || wanted == byte)
    };
    wildcards(steps, path.split('/'), "**", is_name)
}

/// Whether the items fit the pattern, in which `any` stands for any number of them.
fn wildcards<T: Copy + PartialEq>(
    mut pattern: impl Iterator<Item = T> + Clone,
    mut items: impl Iterator<Item = T> + Clone,
    any: T,
    fits: impl Fn(T, T) -> bool,
) -> bool {
    // Where to go on if the last `any` has to take one more item.
    let mut retry = None;
    loop {
        match pattern.next() {
            Some(wanted) if wanted == any => retry = Some((pattern.clone(), items.clone())),
            wanted => match (wanted, items.next(), &mut retry) {
                (None, None, _) => return true,
                (Some(wanted), Some(item), _) if fits(wanted, item) => {}
                (_, Some(_), Some((rest, taken))) => {
                    taken.next();
                    (pattern, items) = (rest.clone(), taken.clone());
                }
                _ => return false,
            },
        }
    }
}

/// Whether the glob's regex is over a limit, which would make `compile_matcher` panic.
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
        let claims =
            |path| globs.claims(GlobPath { from_root: path, floating: path, full: path }, false);
        assert!(claims("notes/a.MD") && claims("x/notes/a.json"));
        assert!(!claims("notes/deep/a.md") && !claims("notes/README.md"));
    }

    #[test]
    fn a_plain_pattern_matches_what_globset_does() {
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
        for text in joined(&["**", "*", "a", "*a", "a*", "??"]) {
            let (pattern, glob) =
                (GlobPattern::new(&text), parse(&text).unwrap().compile_matcher());
            paths.iter().for_each(|path| {
                assert_eq!(pattern.is_match(path), glob.is_match(path), "{text} on {path}")
            });
        }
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
        for pattern in ["archive", "./archive/", "archive/**"] {
            let globs = Globs::new([pattern]);
            assert!(
                globs.covers("archive/2025/a.json") && globs.covers_all_below("archive"),
                "{pattern}"
            );
            assert!(!globs.covers("archived/a.json"), "{pattern}");
        }
        assert!(!Globs::new(["archive/**", "!archive/live.json"]).covers_all_below("archive"));
        assert!(!Globs::new(["archive/*.json"]).covers_all_below("archive"));
    }
}
