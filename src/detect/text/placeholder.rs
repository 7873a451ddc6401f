//! Recognises placeholders: what people write where a secret would go.

use super::keywords::{holds, starts_with};
use super::randomness::{is_filler, is_random, is_word, pieces};

/// Words that mark a value as made up, wherever they stand in it.
const PLACEHOLDER_MARKS: &[&str] = &[
    "changeme",
    "change-me",
    "change_me",
    "characters",
    "dummy",
    "example",
    "placeholder",
    "redacted",
    "replace",
    "sample",
    "xxxxx",
    "your",
];

/// Words that say a value is absent, or kept elsewhere.
const ABSENT_WORDS: &[&str] = &[
    "any",
    "blank",
    "bool",
    "boolean",
    "censored",
    "change",
    "configured",
    "default",
    "disabled",
    "elided",
    "empty",
    "enabled",
    "encrypted",
    "env",
    "expired",
    "fake",
    "false",
    "fixme",
    "hashed",
    "here",
    "hidden",
    "insert",
    "invalid",
    "masked",
    "missing",
    "mock",
    "needed",
    "nil",
    "no",
    "none",
    "not",
    "null",
    "ok",
    "omitted",
    "optional",
    "present",
    "private",
    "prompt",
    "provided",
    "removed",
    "required",
    "revoked",
    "rotated",
    "scrubbed",
    "set",
    "stored",
    "str",
    "string",
    "tbd",
    "todo",
    "true",
    "undefined",
    "unknown",
    "unset",
    "valid",
    "vault",
    "withheld",
    "yes",
];

/// Words for a secret, which name one without being one.
const NOUNS: &[&str] = &[
    "access", "api", "apikey", "auth", "basic", "bearer", "client", "cookie", "db", "key", "my",
    "pass", "passwd", "password", "pwd", "secret", "the", "token", "value",
];

/// How references to a secret store, and ciphertexts, begin.
const REFERENCE_PREFIXES: &[&str] = &[
    "!ref",
    "!secret",
    "!vault",
    "$2a$",
    "$2b$",
    "$2y$",
    "$5$",
    "$6$",
    "$argon2",
    "$pbkdf2",
    "$scrypt$",
    "@microsoft.keyvault",
    "age1",
    "arn:",
    "enc(",
    "enc:",
    "enc[",
    "encrypted:",
    "env.",
    "env:",
    "file:",
    "import.meta.",
    "keychain:",
    "keyring:",
    "kms:",
    "op://",
    "os.environ",
    "pbkdf2",
    "process.env",
    "projects/",
    "ref+",
    "ref:",
    "sealed:",
    "secret:",
    "secretref:",
    "secrets.",
    "sha256:",
    "sha512:",
    "sops:",
    "ssm:",
    "vault:",
    "-----begin age",
    "-----begin pgp m",
];

/// Whether `text` stands in for a secret: it is empty, masked, a reference or a sample's blank.
pub fn is_placeholder(text: &str) -> bool {
    let text = text.trim().trim_matches(['"', '\'', '`']);
    !text.contains(char::is_alphanumeric)
        || is_masked(text)
        || is_template(text)
        || REFERENCE_PREFIXES.iter().any(|start| starts_with(text.as_bytes(), start))
        || PLACEHOLDER_MARKS.iter().any(|word| holds_word(text, word))
        || is_filler(text)
        || only_names_a_secret(text)
}

fn is_masked(text: &str) -> bool {
    ["***", "...", "…", "••", "●●", "██"].iter().any(|mask| text.contains(mask))
}

/// `<token>`, `${TOKEN}`, `{{ token }}`, `%TOKEN%` and their kin.
fn is_template(text: &str) -> bool {
    let is_name = |name: &str| {
        let plain =
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.:-".contains(&byte));
        let one_case = name == name.to_uppercase() || name == name.to_lowercase();
        let digits = name.bytes().filter(u8::is_ascii_digit).count();
        plain && (digits == 0 || (one_case && digits <= 2)) && !is_random(name)
    };
    let wrapped = [('<', '>'), ('[', ']'), ('{', '}'), ('(', ')'), ('%', '%'), ('«', '»')];
    wrapped.iter().any(|&(open, close)| text.starts_with(open) && text.ends_with(close))
        || ["${", "$(", "{{", "#{", "%(", "<%"].iter().any(|open| text.contains(open))
        || text.strip_prefix("$$$").is_some_and(is_name)
        || text.strip_prefix(['$', '%', ':', '@', '<', '{', '[', '&', '*']).is_some_and(is_name)
}

/// Random text holds a short word now and then, but hardly ever in one case.
fn holds_word(text: &str, word: &str) -> bool {
    holds(text.as_bytes(), word)
        && (text.contains(&word[1..]) || text.contains(&word.to_uppercase()))
}

/// `api_key`, `not set`, `N/A`, `TOKEN_GOES_HERE`, `DB_PASSWORD`.
fn only_names_a_secret(text: &str) -> bool {
    let words = || pieces(text.as_bytes()).filter(|piece| piece[0].is_ascii_alphanumeric());
    let among =
        |list: &[&str], word: &[u8]| list.iter().any(|it| it.as_bytes().eq_ignore_ascii_case(word));
    let is_known = |word: &[u8]| among(NOUNS, word) || among(ABSENT_WORDS, word);
    let pronounceable = words().all(|word| {
        is_known(word) || is_word(word) || (word.len() <= 3 && word[0].is_ascii_alphabetic())
    });
    let known = words().filter(|word| is_known(word)).count();
    let plain = text.bytes().all(|byte| byte.is_ascii_alphabetic() || b" _-./".contains(&byte));
    text.eq_ignore_ascii_case("n/a") || (plain && pronounceable && known * 3 >= words().count())
}
