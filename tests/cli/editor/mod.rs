//! The language server.

mod actions;
mod authoring;
mod client;
mod findings;
