//! Reads the shell commands that an agent runs.

mod lexer;
mod writes;

pub use writes::{shell_folders, shell_writes};
