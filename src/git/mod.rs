//! The `git` program.
