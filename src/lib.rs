//! A policy-as-code linter for the memory that AI agents propose.

mod detect;
mod expr;
mod git;
mod source;
mod suggest;
mod value;
