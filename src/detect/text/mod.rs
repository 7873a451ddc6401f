//! Finds secrets and other unwanted text in one string, by detectors written in YAML.
//!
//! Nearly all text is harmless, so the work is staged from cheap to costly: the classes of its
//! bytes, then one pass for the keywords, cues and shapes of all sets, then a pattern around what
//! that found, then checks or a score.
//! Nothing is built or compiled before some text needs it. Files and spans are not known here.

mod assignment;
mod byte_classes;
mod bytes;
mod decode;
mod detectors;
mod form;
mod key_lines;
mod keys;
mod keywords;
mod lexicon;
mod made_up;
mod matching;
mod mix;
mod pattern;
mod phrase;
mod placeholder;
mod prefilter;
mod randomness;
mod ranges;
mod score;
mod search;
mod shapes;
mod spec;
mod table;
#[cfg(test)]
mod tests;
mod validators;
mod weights;

pub use self::decode::{Unescaped, base64_runs, base64_text};
pub use self::detectors::{Detectors, SetId};
pub use self::made_up::made_up;
pub use self::prefilter::Places;
pub use self::search::Hit;
pub use self::spec::{DetectorSpec, POSSIBLE_SECRETS, SECRETS};
