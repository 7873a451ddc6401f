//! Arguments, printing and exit status. No other module prints.

mod args;
mod check;
mod command;
mod console;
mod context;
mod eval;
mod explain;
mod fix;
mod hook;
mod impact;
mod init;
mod list;
mod progress;
mod review;
mod rules;
mod signals;
mod test;
mod wildcards;

pub use self::command::main;
