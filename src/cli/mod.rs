//! Arguments, printing and exit status. No other module prints.

mod args;
mod check;
mod command;
mod console;
mod eval;
mod fix;
mod hook;
mod init;
mod progress;
mod rules;
mod signals;
mod test;

pub use self::command::main;
