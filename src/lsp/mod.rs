//! The language server: an adapter between an editor's messages and the linter.

mod convert;
mod diagnostics;
mod requests;
mod server;
mod session;
#[cfg(test)]
mod tests;
mod transport;
mod uri;

pub use self::server::serve;
