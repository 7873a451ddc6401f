//! The hook that a coding agent calls around its writes, and its entry in that agent's settings.

mod check;
mod completed;
mod event;
mod hosts;
mod install;
mod projects;
mod reason;
mod replay;
mod settings;
mod tools;
mod versions;

pub use self::check::{MOST_PAYLOAD_BYTES, answer};
pub use self::hosts::{AgentHost, HOSTS};
pub use self::install::{install, uninstall};
#[cfg(any(test, fuzzing))]
pub use self::replay::{Operation, parse_patch, replay};
