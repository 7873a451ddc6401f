//! Reads an OpenSSH allowed-signers file, and writes the parts of it that git is asked about.

use std::collections::HashMap;

use regex::RegexSet;

pub struct AllowedSigners(Vec<SignerLine>);

struct SignerLine {
    /// Comma-separated patterns with `*` and `?`. A leading `!` excludes names.
    principals: String,
    /// One regex for each pattern, if any has a wildcard.
    wildcards: Option<RegexSet>,
    key: String,
    /// The options and the key.
    rest: String,
}

impl AllowedSigners {
    pub fn parse(text: &str) -> Self {
        let parse = |line: &str| {
            let (principals, rest) = match line.strip_prefix('"') {
                Some(quoted) => quoted.split_once('"'),
                None => line.split_once([' ', '\t']),
            }?;
            // A key starts with the length of its type's name in four bytes, the first three zero.
            let key = rest.split_whitespace().find(|word| word.starts_with("AAAA"))?;
            // A line whose patterns are too large to compile admits nobody.
            let wildcards = match principals.contains(['*', '?']) {
                true => Some(RegexSet::new(principals.split(',').map(principal_regex)).ok()?),
                false => None,
            };
            let (principals, key, rest) = (principals.into(), key.into(), rest.into());
            Some(SignerLine { principals, wildcards, key, rest })
        };
        Self(
            text.lines()
                .map(str::trim)
                .filter(|line| !line.starts_with('#'))
                .filter_map(parse)
                .collect(),
        )
    }

    /// The names and patterns that the file admits.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let all = self.0.iter().flat_map(|line| line.principals.split(','));
        all.filter(|name| !name.starts_with('!'))
    }

    /// A file with just the keys that `name` may use.
    pub fn keys_of(&self, name: &str) -> String {
        let is_literal = !name.contains(|c: char| c.is_control() || "\",*?!".contains(c));
        let lines = self.0.iter().filter(|line| line.admits(name));
        // A certificate must list the exact name. For other keys, any principal will do.
        let principal = |line: &SignerLine| match line.is_authority() {
            true => is_literal.then_some(name),
            false => Some("signer"),
        };
        lines.filter_map(|line| Some(line.written(principal(line)?))).collect()
    }

    /// Splits the file into files in which each key has one principal, because git reports only a
    /// key's first principal. Most files need no split.
    pub fn one_principal_a_key(&self) -> Vec<String> {
        let (mut files, mut uses) = (Vec::<String>::new(), HashMap::<&str, usize>::new());
        for line in &self.0 {
            let principals = line.principals.split(',');
            for principal in principals.filter(|it| !it.starts_with('!') && line.admits(it)) {
                let nth = uses.entry(&line.key).or_default();
                files.resize(files.len().max(*nth + 1), String::new());
                files[*nth] += &line.written(principal);
                *nth += 1;
            }
        }
        files
    }
}

impl SignerLine {
    fn admits(&self, name: &str) -> bool {
        let matched = self.wildcards.as_ref().map(|regexes| regexes.matches(name));
        let mut is_admitted = false;
        for (nth, pattern) in self.principals.split(',').enumerate() {
            let excluded = pattern.strip_prefix('!');
            let is_match = match &matched {
                Some(matched) => matched.matched(nth),
                None => excluded.unwrap_or(pattern) == name,
            };
            if is_match && excluded.is_some() {
                return false;
            }
            is_admitted |= is_match;
        }
        is_admitted
    }

    fn is_authority(&self) -> bool {
        let options = self.rest.split(&self.key).next().unwrap_or_default();
        options.to_ascii_lowercase().contains("cert-authority")
    }

    fn written(&self, principal: &str) -> String {
        let quote = if principal.contains([' ', '\t']) { "\"" } else { "" };
        format!("{quote}{principal}{quote} {}\n", self.rest)
    }
}

/// A principal's pattern as a regex. It is no glob: `/`, braces, brackets and `\` are plain text.
fn principal_regex(pattern: &str) -> String {
    let pattern = pattern.strip_prefix('!').unwrap_or(pattern);
    format!("(?s)^{}$", regex::escape(pattern).replace(r"\*", ".*").replace(r"\?", "."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_stars_and_question_marks_are_wildcards() {
        for (principals, admitted, refused) in [
            ("ann,bob", "bob", "bobby"),
            ("ann,bob,!bob", "ann", "bob"),
            ("*@a.org,!bot?@a.org", "ci/ann@a.org", "bot1@a.org"),
            ("*@a.org", "@a.org", "ann@a-org"),
            ("j?rg", "jörg", "jrg"),
            ("*[bot]", "ci[bot]", "cib"),
            (r"corp\*", r"corp\ann", "corp*"),
        ] {
            let signers = AllowedSigners::parse(&format!("{principals} ssh-ed25519 AAAAkey"));
            assert_eq!(signers.keys_of(admitted), "signer ssh-ed25519 AAAAkey\n", "{principals}");
            assert_eq!(signers.keys_of(refused), "", "{principals}");
        }
    }
}
