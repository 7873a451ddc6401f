//! The named tests that a detector can put a hit to.

use schemars::JsonSchema;
use serde::Deserialize;

use super::lexicon::{Lexicon, List};
use super::randomness::pieces;
use crate::detect::extract::decode::base64_text;
use crate::detect::scan::byte_classes::Precondition;
use crate::detect::spec::weights::{Feature, SECRET_FORMS};

pub const BASE62: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const CHECKSUM_LENGTH: u32 = 6;

/// A built-in test of a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Validator {
    /// The hit is no placeholder, mask, reference or ciphertext.
    Real,
    /// The hit is real and looks drawn at random, unlike words, names and sequences.
    Random,
    /// The hit could be a password, and is no plain word, code or tutorial's sample.
    Password,
    /// The hit is a password that mixes letters, digits and symbols, or is random.
    StrongPassword,
    /// The hit is the base64 of a user's name, a colon and a real password.
    BasicAuth,
    /// The hit begins with the header of a JSON Web Token.
    Jwt,
    /// The hit is the e-mail address of a person, not of a role, a machine, a test or an example.
    Personal,
    /// The hit is a person's home folder, not that of a service, a board or a container.
    PersonalFolder,
    /// The hit's digits pass the Luhn test.
    Luhn,
    /// The part after the hit's last `_` ends in its own CRC-32, as six digits of base 62.
    Crc32,
}

impl Validator {
    pub fn passes(self, hit: &str, lexicon: &Lexicon) -> bool {
        match self {
            Self::Real => !lexicon.is_placeholder(hit),
            Self::Random => {
                lexicon.is_random(hit) && !lexicon.is_placeholder(hit) && !lexicon.is_sample(hit)
            }
            Self::Password => is_password(hit, lexicon),
            Self::StrongPassword => is_strong_password(hit, lexicon),
            Self::BasicAuth => base64_text(hit).is_some_and(|pair| is_login(&pair, lexicon)),
            Self::Jwt => hit
                .split('.')
                .next()
                .and_then(base64_text)
                .is_some_and(|header| header.starts_with('{') && header.contains("\"alg\"")),
            Self::Personal => is_personal(hit, lexicon),
            Self::PersonalFolder => !is_service_home(hit, lexicon),
            Self::Luhn => luhn_sum(hit).is_multiple_of(10),
            Self::Crc32 => {
                let tail = hit.rsplit('_').next().unwrap_or(hit);
                let parts =
                    tail.split_at_checked(tail.len().saturating_sub(CHECKSUM_LENGTH as usize));
                parts.is_some_and(|(body, sum)| checksum(body) == sum)
            }
        }
    }

    /// A cheap precondition for this validator. Texts that fail it are not searched.
    pub fn precondition(self) -> Option<Precondition> {
        match self {
            Self::Random | Self::Jwt | Self::Crc32 => Some(Precondition::Token),
            Self::Password
            | Self::StrongPassword
            | Self::BasicAuth
            | Self::Personal
            | Self::PersonalFolder
            | Self::Luhn => Some(Precondition::Value),
            Self::Real => None,
        }
    }
}

fn is_password(hit: &str, lexicon: &Lexicon) -> bool {
    let form = lexicon.form(hit);
    let is_plain = form.has_any(&[Feature::Word, Feature::Phrase]);
    hit.len() >= 6 && form.has_any(&SECRET_FORMS) && !is_plain && !lexicon.is_made_up(hit)
}

fn is_strong_password(hit: &str, lexicon: &Lexicon) -> bool {
    use Feature::*;
    let form = lexicon.form(hit);
    let has_two_words = form.has(WordNumber) && form.has(MixedCase) && pieces(hit).count() > 2;
    (form.has_any(&[Symbols, Random, Scrambled, Groups]) || has_two_words)
        && !form.has(NameLike)
        && (8..=64).contains(&hit.len())
        && !lexicon.is_made_up(hit)
}

fn is_personal(address: &str, lexicon: &Lexicon) -> bool {
    let Some((name, domain)) = address.split_once('@') else { return false };
    let name = name.split('+').next().unwrap_or(name);
    let words = || pieces(name).filter(|it| it.len() > 1 && it.starts_with(char::is_alphabetic));
    let is_role = words().any(|it| lexicon.word(it).is(List::Mailbox))
        || words().all(|it| lexicon.compound(it).is_known());
    let is_sample = pieces(domain).any(|it| lexicon.word(it).is(List::SampleDomain));
    !is_role
        && !is_sample
        && !is_generated(name, lexicon)
        && !lexicon.is_placeholder(address)
        && !name.contains('%')
}

/// Whether the name of a mailbox holds a Unix time after a word, a date with its time, or a long
/// random id. A phone number or a birthday is none of these.
fn is_generated(name: &str, lexicon: &Lexicon) -> bool {
    let is_time = |number: &str| match number.len() {
        10 | 13 => ("15".."20").contains(&number),
        12 | 14 => ("202".."204").contains(&number),
        _ => false,
    };
    let is_id = |part: &str| {
        part.len() >= 12
            && part.bytes().all(|byte| byte.is_ascii_hexdigit())
            && lexicon.is_random(part)
    };
    pieces(name).skip(1).any(is_time) || name.split(['-', '_', '.']).any(is_id)
}

/// Whether a folder under `/home` is named by a service's account and technical words alone.
fn is_service_home(folder: &str, lexicon: &Lexicon) -> bool {
    let Some(name) = folder.strip_prefix("/home/") else { return false };
    let words = || pieces(name).filter(|piece| piece.starts_with(char::is_alphabetic));
    let is_account =
        |word: &str| lexicon.texts(List::ServiceAccount).any(|account| account == word);
    let is_technical = |word: &str| lexicon.word(word).is_any(&[List::Technical, List::Mailbox]);
    words().any(is_account) && words().all(|word| is_account(word) || is_technical(word))
}

fn is_login(pair: &str, lexicon: &Lexicon) -> bool {
    // Some services take a key as the user's name, with no password.
    pair.split_once(':').is_some_and(|(user, password)| {
        let real = password.len() >= 4
            && !lexicon.is_placeholder(password)
            && !lexicon.is_sample(password);
        real || Validator::Random.passes(user, lexicon)
    })
}

pub fn luhn_sum(number: &str) -> u32 {
    let digits = number.chars().rev().filter_map(|c| c.to_digit(10));
    let doubled = |digit: u32| digit * 2 % 10 + digit / 5;
    digits
        .zip([false, true].into_iter().cycle())
        .fold(0, |sum, (digit, double)| (sum + if double { doubled(digit) } else { digit }) % 10)
}

/// The ending that GitHub and npm give the body of a token.
pub fn checksum(body: &str) -> String {
    let crc = crc32fast::hash(body.as_bytes());
    let digit = |place| char::from(BASE62.as_bytes()[(crc / 62_u32.pow(place) % 62) as usize]);
    (0..CHECKSUM_LENGTH).rev().map(digit).collect()
}
