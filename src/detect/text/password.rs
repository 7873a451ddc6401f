//! Tells a password from the words, code and samples that also follow the word "password".

use super::decode::base64_text;
use super::placeholder::is_placeholder;
use super::randomness::{is_filler, is_random, is_word, pieces};

/// What the passwords of tutorials and tests are made of.
const SAMPLE_WORDS: &[&str] = &[
    "admin", "change", "default", "demo", "dev", "fake", "foo", "guest", "hash", "hello", "hunter",
    "invalid", "letmein", "local", "login", "mock", "mongo", "mysql", "neo", "pass", "postgres",
    "pwd", "qwerty", "rabbit", "redis", "root", "secret", "secure", "short", "strong", "temp",
    "test", "token", "user", "valid", "weak", "welcome", "wrong",
];

/// Terms of the trade that mix letters and digits.
const TERMS: &[&str] = &[
    "1password",
    "2fa",
    "aes",
    "argon2",
    "auth0",
    "base32",
    "base58",
    "base64",
    "bcrypt",
    "bip39",
    "blake",
    "chacha",
    "cve-",
    "cwe-",
    "ed25519",
    "fido2",
    "hmac",
    "hs256",
    "http",
    "i18n",
    "iso",
    "k8s",
    "md5",
    "nist",
    "oauth",
    "pbkdf",
    "pkcs",
    "rfc",
    "rs256",
    "rsa",
    "scram",
    "sha-",
    "sha1",
    "sha2",
    "sha3",
    "sha5",
    "tls",
    "utf",
    "varchar",
    "x509",
];

/// Short words that join a hint or a resource's name, and that a drawn passphrase seldom has.
const FUNCTION_WORDS: &[&str] = &[
    "and", "api", "app", "ask", "aws", "dev", "env", "for", "gcp", "get", "its", "key", "max",
    "min", "new", "not", "old", "our", "own", "per", "put", "pwd", "rds", "see", "set", "sql",
    "the", "uat", "use", "var", "via", "you",
];

/// Symbols that passwords have and names do not.
const SYMBOLS: &[char] = &['!', '@', '#', '$', '%', '^', '&', '*', '?', '+', '~'];

/// Whether `text` is a believable password, given that it stands where one would.
pub fn is_password(text: &str) -> bool {
    let foreign = text.chars().filter(|c| !c.is_ascii()).count();
    if foreign > 2 || text.len() < 6 + 2 * foreign || text.contains(char::is_whitespace) {
        return false;
    }
    if is_scrambled(text) {
        return true;
    }
    let inner =
        text.trim_end_matches(['!', '?', '*', '@']).trim_start_matches(['*', '#', '@', '&', '!']);
    let unlike_a_word = text.contains(|c: char| c.is_ascii_digit())
        || inner.contains(SYMBOLS)
        || is_random(text)
        || is_passphrase(text);
    unlike_a_word
        && !text.starts_with("\\$")
        && !is_placeholder(text)
        && !is_sample(text)
        && !is_something_else(text)
}

/// A long draw from letters, digits and symbols, as Django makes. It holds `()` or `$(` by chance.
fn is_scrambled(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_switch = |pair: &&[u8]| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic();
    bytes.len() >= 32
        && text.contains('(')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "!@#$%^&*()-_=+".contains(c))
        && SYMBOLS.iter().filter(|&&symbol| text.contains(symbol)).count() >= 3
        && bytes.windows(2).filter(is_switch).count() >= 2
        && is_random(text)
}

/// Whether `text` can hardly be anything but a password.
pub fn is_strong_password(text: &str) -> bool {
    let has = |is: fn(&u8) -> bool| text.as_bytes().iter().any(is);
    let both_cases = has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
    let drawn =
        both_cases && text.bytes().all(|byte| byte.is_ascii_alphanumeric()) && is_random(text);
    (8..=64).contains(&text.len())
        && (has(u8::is_ascii_digit) || (both_cases && is_random(text)))
        && has(u8::is_ascii_lowercase)
        && (drawn
            || is_words_and_number(text)
            || is_two_words_and_number(text)
            || is_three_groups(text)
            || text.trim_matches(['*', '?', '~', '&']).contains(SYMBOLS))
        && !text.contains(['/', '=', '(', '[', '{', '<', '|', '\\', ','])
        && is_password(text)
}

/// `Granite-summer-8341`, as password managers make them. A year is more likely part of a title.
fn is_words_and_number(text: &str) -> bool {
    let is_number =
        |part: &str| part.parse().is_ok_and(|n: u16| n > 9 && !(1990..2100).contains(&n));
    let is_plain = |word: &str| word.len() >= 4 && word.bytes().all(|b| b.is_ascii_alphabetic());
    text.rsplit_once('-').is_some_and(|(words, number)| {
        let capitalised = words.contains(|c: char| c.is_ascii_uppercase());
        is_number(number) && capitalised && words.contains('-') && words.split('-').all(is_plain)
    })
}

/// Three groups of six with one capital and one digit, as Apple's keychain makes them.
fn is_three_groups(text: &str) -> bool {
    let count = |is: fn(&u8) -> bool| text.bytes().filter(is).count();
    text.split('-').map(str::len).eq([6; 3])
        && [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit].map(count)
            == [16, 1, 1]
        && is_random(text)
}

/// `GraniteSummer83`. In a name from code, the number is a width or a status.
fn is_two_words_and_number(text: &str) -> bool {
    let words = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &text[words.len()..];
    let is_technical = |n: u16| n.is_power_of_two() || matches!(n, 0..=20 | 200 | 365 | 400..=504);
    let is_plain = |word: &[u8]| word.len() >= 4 && word[1].is_ascii_lowercase();
    number.parse().is_ok_and(|number| !is_technical(number))
        && pieces(words.as_bytes()).map(is_plain).eq([true, true])
}

/// Whether `text` is a tutorial's password, such as `SecurePass123!`, or the base64 of one.
pub fn is_sample(text: &str) -> bool {
    let decoded = base64_text(text).filter(|plain| plain.len() >= 4 && plain.is_ascii());
    is_plain_sample(text)
        || decoded.is_some_and(|it| is_placeholder(&it) || is_plain_sample(it.trim()))
}

fn is_plain_sample(text: &str) -> bool {
    let spelt = without_leet(text);
    let lower = spelt.to_ascii_lowercase();
    let parts = || pieces(spelt.as_bytes()).filter(|piece| piece[0].is_ascii_alphanumeric());
    // Tutorials count, as in 123. A lucky number such as 888 is someone's own choice.
    let is_lucky = |piece: &[u8]| matches!(piece, [a @ b'2'..=b'8', b, ..] if a == b);
    let is_counting = |piece: &[u8]| !is_lucky(piece) && str::from_utf8(piece).is_ok_and(is_filler);
    let is_stock =
        |piece: &[u8]| SAMPLE_WORDS.iter().any(|word| super::keywords::holds(piece, word));
    let is_idle = |piece: &[u8]| match piece {
        [b'0'..=b'9'] | b"12" | b"99" | b"32" | b"64" | b"256" => true,
        [b'0'..=b'9', ..] => is_counting(piece),
        _ => piece.len() <= 3 || is_word(piece) || is_stock(piece),
    };
    let fragments = parts().filter(|piece| piece.len() <= 2 && !piece.eq_ignore_ascii_case(b"my"));
    // The words of a passphrase are whole, so "device" is no "dev".
    let whole = text.contains('-') && is_passphrase(text) && !lower.contains("passw");
    let has = |word: &&str| {
        if whole { lower.split('-').any(|it| it == *word) } else { lower.contains(word) }
    };
    let has_sample_word = SAMPLE_WORDS.iter().any(has)
        || parts().last().is_some_and(|piece| piece.starts_with(b"123"));
    has_sample_word && parts().all(is_idle) && fragments.count() <= 2
}

/// Reads `P@ssw0rd` as `Password`.
fn without_leet(text: &str) -> String {
    let bytes = text.as_bytes();
    let is_letter = |at: Option<usize>| {
        at.and_then(|at| bytes.get(at))
            .is_some_and(|&byte| byte.is_ascii_alphabetic() || byte == b'$')
    };
    let read = |(at, c): (usize, char)| {
        let inside = is_letter(at.checked_sub(1)) && is_letter(Some(at + 1));
        match c {
            '@' | '4' if inside => 'a',
            '3' if inside => 'e',
            '1' if inside => 'i',
            '0' if inside => 'o',
            '$' | '5' if inside => 's',
            _ => c,
        }
    };
    text.char_indices().map(read).collect()
}

/// `correct-horse-battery-staple`, with or without its hyphens.
fn is_passphrase(text: &str) -> bool {
    let is_drawn = |word: &str| {
        word.len() >= 3
            && word.bytes().all(|b| b.is_ascii_lowercase())
            && !FUNCTION_WORDS.contains(&word)
    };
    let words = text.split('-');
    words.clone().all(is_drawn) && matches!((words.count(), text.len()), (4.., _) | (1, 18..))
}

/// Code, a path, an address, a measure or a term.
fn is_something_else(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let is_term = |word: &str| TERMS.iter().any(|term| word.starts_with(term));
    is_code(text)
        || is_control_name(text)
        || is_location(&lower)
        || is_measure(&lower)
        || is_status(&lower)
        || (!text.contains(SYMBOLS) && !is_random(text) && lower.split(['-', '_']).any(is_term))
        || (is_term(&lower)
            && !text.contains(|c| c != '+' && SYMBOLS.contains(&c))
            && text.len() < 20)
}

/// `ctl00$Main$txtPassword`, as ASP.NET names a form's fields. Its ids have `_` for `$`.
fn is_control_name(text: &str) -> bool {
    let is_control = |part: &str| match part.split_at_checked(3) {
        Some(("ctl", number)) => number.len() >= 2 && number.bytes().all(|b| b.is_ascii_digit()),
        Some(("btn" | "chk" | "ddl" | "lbl" | "txt", name)) => pieces(name.as_bytes())
            .next()
            .is_some_and(|it| it[0].is_ascii_uppercase() && is_word(it)),
        _ => false,
    };
    if text.contains("%24") {
        return is_control_name(&text.replace("%24", "$"));
    }
    text.contains(['$', '_'])
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"$_".contains(&byte))
        && text.split(['$', '_']).any(is_control)
}

/// `error401`.
fn is_status(lower: &str) -> bool {
    let word = lower.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '-' | '_'));
    ["code", "err", "error", "status", "step"].contains(&word)
}

fn is_code(text: &str) -> bool {
    let text = text.trim_start_matches(['&', '*', '!', '$', '@', '(', '[', '{']);
    let is_name_char = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | ':');
    let (name, rest) = text.split_at(text.find(|c| !is_name_char(c)).unwrap_or(text.len()));
    let digits = name.bytes().filter(u8::is_ascii_digit).count();
    let pronounceable = pieces(name.as_bytes()).any(is_word) && !is_random(name);
    let called =
        ["(", "[", "<", "?.", "!(", "!.", "->", "={", "{"].iter().any(|it| rest.starts_with(it));
    let qualified = name.contains("::") || name.contains(['.', '_']) && digits <= 1;
    let constant = name.contains('_') && name == name.to_ascii_uppercase();
    let is_regex =
        ["(?", "a-z", "A-Z", "0-9]", "[0-9", "[:", "\\x", "\\d", "\\w", "\\s", "\\S", ".*"]
            .iter()
            .any(|it| text.contains(it));
    is_regex
        || text.contains("()")
        || (pronounceable
            && (called || ((qualified || constant) && matches!(rest, "" | "!" | "?"))))
}

/// A URL, a path, a file name, an e-mail address, a package's version or an issue's number.
fn is_location(lower: &str) -> bool {
    let has_ending = |name: &str| {
        name.rsplit_once('.').is_some_and(|(_, ending)| {
            (2..=8).contains(&ending.len()) && ending.bytes().all(|byte| byte.is_ascii_lowercase())
        })
    };
    let plain = |c: char| c.is_ascii_alphanumeric() || "._-+@/:".contains(c);
    let pronounceable =
        lower.split(['/', '.', '@']).any(|part| part.len() > 3 && is_word(part.as_bytes()));
    let versioned = lower.split_once('@').is_some_and(|(_, version)| {
        version.contains('.') && is_measure(version.trim_start_matches(['^', '~']))
    });
    lower.contains("://")
        || lower.contains("}}")
        || lower.starts_with('@') && lower.contains(':')
        || ["./", "../", "~/", "--", "#"]
            .iter()
            .any(|start| lower.starts_with(start) && !lower[1..].contains(SYMBOLS))
        || versioned
        || lower.starts_with("+@")
        || lower.contains("@sha256")
        || is_selector(lower)
        || (lower.chars().all(plain)
            && pronounceable
            && (lower.contains('/')
                || has_ending(lower.trim_end_matches(|c: char| c == ':' || c.is_ascii_digit()))))
}

/// `button#submit2`.
fn is_selector(lower: &str) -> bool {
    let tags = ["a", "button", "div", "form", "iframe", "input", "label", "select", "span"];
    lower.split_once('#').is_some_and(|(tag, _)| tags.contains(&tag))
}

/// `12-character`, `v2.4.1`, `2026-01-31`, `90days`. A bare number is none.
fn is_measure(lower: &str) -> bool {
    let text = lower.trim_start_matches(['v', '<', '>', '=', '~', '(', '$']);
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || ".,:/+-%_".contains(c));
    let number = &text[..text.len() - unit.len()];
    let is_unit = unit.split(['-', '/']).all(|word| {
        word.bytes().all(|byte| byte.is_ascii_lowercase())
            && (word.len() <= 3 || is_word(word.as_bytes()))
    });
    let is_time = number.len() == 10 && unit.starts_with('t') && unit.contains(':');
    lower.starts_with(['≤', '≥', '€', '£'])
        || (number.starts_with(|c: char| c.is_ascii_digit())
            && (is_unit || is_time)
            && !lower.bytes().all(|byte| byte.is_ascii_digit()))
}
