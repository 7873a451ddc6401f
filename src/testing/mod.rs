//! Runs the `examples` of rules and detectors through the linter, on files made in memory.

mod decisions;
mod directives;
mod fixture;
mod runner;

pub use self::directives::DIRECTIVES;
pub use self::runner::{TestResults, test_examples};
