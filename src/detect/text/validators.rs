//! The named tests that a detector can put a hit to.

use schemars::JsonSchema;
use serde::Deserialize;

use super::decode::base64_text;
use super::password::{is_password, is_sample, is_strong_password};
use super::placeholder::is_placeholder;
use super::prefilter::Precondition;
use super::randomness::is_random;

pub const BASE62: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const CHECKSUM_LENGTH: u32 = 6;

/// A built-in test of a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Validator {
    /// It is no placeholder, mask, reference or ciphertext.
    Real,
    /// It is real and looks drawn at random, unlike words, names and sequences.
    Random,
    /// It could be a password, and is no plain word, code or tutorial's sample.
    Password,
    /// It is a password that mixes letters, digits and symbols, or is random.
    StrongPassword,
    /// It is the base64 of a user's name, a colon and a real password.
    BasicAuth,
    /// It begins with the header of a JSON Web Token.
    Jwt,
    /// Its digits pass the Luhn test.
    Luhn,
    /// After its last `_`, it ends in the CRC-32 of the rest as six digits of base 62.
    Crc32,
}

impl Validator {
    pub fn passes(self, hit: &str) -> bool {
        match self {
            Self::Real => !is_placeholder(hit),
            Self::Random => is_random(hit) && !is_placeholder(hit) && !is_sample(hit),
            Self::Password => is_password(hit),
            Self::StrongPassword => is_strong_password(hit),
            Self::BasicAuth => base64_text(hit).is_some_and(|pair| is_login(&pair)),
            Self::Jwt => hit
                .split('.')
                .next()
                .and_then(base64_text)
                .is_some_and(|header| header.starts_with('{') && header.contains("\"alg\"")),
            Self::Luhn => luhn_sum(hit).is_multiple_of(10),
            Self::Crc32 => {
                let tail = hit.rsplit('_').next().unwrap_or(hit);
                let parts =
                    tail.split_at_checked(tail.len().saturating_sub(CHECKSUM_LENGTH as usize));
                parts.is_some_and(|(body, sum)| checksum(body) == sum)
            }
        }
    }

    /// What a text with a hit that passes holds, and a text without one often lacks.
    pub fn precondition(self) -> Option<Precondition> {
        match self {
            Self::Random | Self::Jwt | Self::Crc32 => Some(Precondition::Token),
            Self::Password | Self::StrongPassword | Self::BasicAuth | Self::Luhn => {
                Some(Precondition::Value)
            }
            Self::Real => None,
        }
    }
}

fn is_login(pair: &str) -> bool {
    // Some services take a key as the user's name, with no password.
    pair.split_once(':').is_some_and(|(user, password)| {
        let real = password.len() >= 4 && !is_placeholder(password) && !is_sample(password);
        real || Validator::Random.passes(user)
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
