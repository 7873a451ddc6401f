//! Reads an OpenSSH allowed-signers file, and writes the parts of it that git is asked about.

use std::collections::HashMap;

pub struct AllowedSigners(Vec<SignerLine>);

struct SignerLine {
    /// Patterns with `*` and `?`, between commas. One that starts with `!` rules names out.
    principals: String,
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
            Some(SignerLine { principals: principals.into(), key: key.into(), rest: rest.into() })
        };
        Self(
            text.lines()
                .map(str::trim)
                .filter(|line| !line.starts_with('#'))
                .filter_map(parse)
                .collect(),
        )
    }

    /// A file with just the keys that `name` may use.
    pub fn keys_of(&self, name: &str) -> String {
        let is_literal = !name.contains(|c: char| c.is_control() || "\",*?!".contains(c));
        let lines = self.0.iter().filter(|line| line.admits(name));
        // A certificate must list the very name. Any other key is only asked whether it signed.
        let principal = |line: &SignerLine| match line.is_authority() {
            true => is_literal.then_some(name),
            false => Some("signer"),
        };
        lines.filter_map(|line| Some(line.written(principal(line)?))).collect()
    }

    /// Git names only the first principal of a key. This splits the file into files in which each key
    /// has one, so that git can be asked about them all. Most files stay one.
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
        let patterns = || self.principals.split(',');
        let matches = |pattern: &str| wildmatch::WildMatch::new(pattern).matches(name);
        patterns().any(|pattern| !pattern.starts_with('!') && matches(pattern))
            && !patterns().filter_map(|pattern| pattern.strip_prefix('!')).any(matches)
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
