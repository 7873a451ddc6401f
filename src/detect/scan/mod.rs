//! Runs the detectors on a string, and on each text of a document.

pub mod byte_classes;
pub mod bytes;
pub mod detection;
pub mod detectors;
pub mod document;
pub mod exhibits;
pub mod keywords;
pub mod matching;
pub mod prefilter;
pub mod ranges;
pub mod search;
pub mod walk;
