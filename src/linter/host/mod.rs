//! Answers what an expression asks about other files and about history.

pub mod derived_nodes;
pub mod eval_host;
mod hosts;
pub mod neighbour_cache;
mod references;
mod sessions;
pub mod view;
