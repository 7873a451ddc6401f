//! Finds secrets and other unwanted text in one string, by detectors written in YAML.
//!
//! Nearly all text is harmless, so the work is staged from cheap to costly: the classes of its
//! bytes, then keywords or a shape, then a pattern around what those found, then checks of the match.
//! Nothing is built or compiled before some text needs it. Files and spans are not known here.

mod assignment;
mod decode;
mod detectors;
mod keys;
mod keywords;
mod made_up;
mod matching;
mod password;
mod pattern;
mod phrase;
mod placeholder;
mod prefilter;
mod randomness;
mod set;
mod shapes;
mod spec;
mod table;
#[cfg(test)]
mod tests;
mod validators;

pub use self::decode::{Unescaped, base64_runs, base64_text};
pub use self::detectors::{Detectors, Hit, SECRETS, SetId};
pub use self::made_up::made_up;
pub use self::placeholder::is_placeholder;
pub use self::spec::DetectorSpec;
