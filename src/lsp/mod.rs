//! The language server: an adapter between an editor's messages and the linter.

mod actions;
mod allow;
mod authoring;
mod client;
mod convert;
mod cursor;
mod diagnostics;
mod fixes;
mod hover;
mod open_project;
mod scan;
mod server;
mod session;
mod status;
#[cfg(test)]
mod tests;
mod transport;
mod uri;
mod vocabulary;

pub use self::server::serve;
