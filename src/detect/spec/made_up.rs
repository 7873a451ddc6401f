//! Fills examples with values that look like secrets, so that none has to be written down.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};

use crate::detect::classify::validators::{BASE62, checksum, luhn_sum};

const LONGEST: usize = 100_000;
const HEX: &str = "0123456789abcdef";
const DIGITS: &str = "123456789";

/// Expands each mark such as `<<hex 32>>`, the same way every time. Unknown marks stay.
///
/// A value depends on its mark and on how many marks precede it, not on the text round it.
pub fn made_up(template: &str) -> String {
    made_up_from(0, template)
}

/// Like [`made_up`], but numbers the marks as if `earlier` marks came first.
pub fn made_up_from(earlier: usize, template: &str) -> String {
    let mut parts = template.split("<<");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for (nth, part) in (earlier..).zip(parts) {
        let expanded = part.split_once(">>").and_then(|(mark, rest)| {
            Some(Generator { seed: format!("{nth} {mark}"), draws: 0 }.expand(mark)? + rest)
        });
        text += &expanded.unwrap_or_else(|| format!("<<{part}"));
    }
    text
}

struct Generator {
    seed: String,
    draws: u64,
}

impl Generator {
    fn expand(&mut self, mark: &str) -> Option<String> {
        let (kind, argument) = mark.split_once(' ').unwrap_or((mark, ""));
        let length = argument.parse().ok().filter(|&length| length <= LONGEST);
        Some(match (kind, argument) {
            ("password", "") => self.password(),
            ("basic", "") => STANDARD.encode(format!("ops:{}", self.password())),
            ("uuid", "") => [8, 4, 4, 4, 12].map(|length| self.draw(length, HEX)).join("-"),
            ("jwt", "") => {
                let claims = format!(r#"{{"sub":"{}"}}"#, self.draw(9, DIGITS));
                let [header, claims] = [r#"{"alg":"HS256","typ":"JWT"}"#, &claims]
                    .map(|it| URL_SAFE_NO_PAD.encode(it));
                format!("{header}.{claims}.{}", self.draw(43, BASE62))
            }
            ("checksummed", prefix) => {
                let body = self.draw(30, BASE62);
                format!("{prefix}{body}{}", checksum(&body))
            }
            ("card", "") => {
                let number = format!("4{}", self.draw(14, DIGITS));
                format!("{number}{}", (10 - luhn_sum(&format!("{number}0"))) % 10)
            }
            ("words", _) => {
                let list = bip39::Language::English.word_list();
                (0..length?).map(|_| list[self.below(list.len())]).collect::<Vec<_>>().join(" ")
            }
            ("alnum", _) => self.draw(length?, BASE62),
            ("letters", _) => self.draw(length?, &BASE62[10..]),
            ("lower", _) => self.draw(length?, &BASE62[..36]).to_lowercase(),
            ("upper", _) => self.draw(length?, &BASE62[..36]),
            ("base32", _) => self.draw(length?, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"),
            ("base58", _) => self.draw(length?, &BASE62.replace(['0', 'I', 'O', 'l'], "")),
            ("base64", _) => self.with_symbols(length?, "+/"),
            ("urlsafe", _) => self.with_symbols(length?, "-_"),
            ("hex", _) => self.draw(length?, HEX),
            ("digits", _) => self.draw(length?, DIGITS),
            _ => return None,
        })
    }

    fn below(&mut self, bound: usize) -> usize {
        self.draws += 1;
        let hash = Sha256::digest(format!("{} {}", self.seed, self.draws));
        usize::from(u16::from_be_bytes([hash[0], hash[1]])) % bound
    }

    fn draw(&mut self, length: usize, alphabet: &str) -> String {
        (0..length).map(|_| char::from(alphabet.as_bytes()[self.below(alphabet.len())])).collect()
    }

    /// Draws a value that holds symbols. Its ends are letters or digits, so it is clear where it
    /// stops.
    fn with_symbols(&mut self, length: usize, symbols: &str) -> String {
        let inner = format!("{BASE62}{symbols}");
        let alphabet = |at| if at == 0 || at + 1 == length { BASE62 } else { &inner };
        (0..length).map(|at| self.draw(1, alphabet(at))).collect()
    }

    fn password(&mut self) -> String {
        let words = ["Cedar", "lantern", "Orchid", "pebble"];
        let word = words[self.below(words.len())];
        format!("{word}{}!{}", self.draw(3, "13579"), self.draw(4, BASE62))
    }
}
