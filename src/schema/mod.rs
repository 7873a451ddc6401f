//! JSON Schema over the spanned tree. A `$ref` reaches the files it was given, and nothing else.

mod adapter;
mod collect;
mod error;
mod files;
mod keywords;
mod messages;
mod validator;

pub use self::collect::name_misspellings;
pub use self::error::{SchemaError, SchemaErrorKind};
pub use self::files::{SchemaFiles, referenced_files};
pub use self::keywords::misspelt_keywords;
pub use self::validator::Schema;
