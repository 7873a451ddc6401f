//! Finds the values near a cue that could be secrets, and scores each by its form and its context.

mod candidates;
mod context;
mod extent;
mod label;
mod layout;
mod model;
mod scorer;
mod user;

pub use self::model::Model;
pub use self::scorer::{Scored, Scorer};
