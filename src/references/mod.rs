//! Answers `git.find`, `git.ignores` and `git.trace`. Git is started only when a rule asks.

mod cache;
mod checkout;
mod citation;
mod line_commits;
mod line_numbers;
mod trace;

pub use self::cache::GitCache;
pub use self::checkout::Checkout;
pub use self::citation::Citation;
