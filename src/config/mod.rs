//! Reads configuration files with spans and errors, and defines `candlint.yaml` and the baseline.

mod baseline;
mod expected;
mod file;
mod new_allow;
mod parse;
mod selector;
mod spec;
mod types;

pub use self::baseline::{Accepted, Baseline, BaselineEntry};
pub use self::expected::Expected;
pub use self::file::{ConfigError, ConfigFile, Place};
pub use self::new_allow::adding_allow;
pub use self::selector::Selector;
pub use self::spec::{Allow, Config, ConfigSpec, FILE_NAME};
pub use self::types::{OneOrMany, Version, json_schema};
