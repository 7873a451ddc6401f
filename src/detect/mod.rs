//! Text detectors and redaction.

mod compare;
mod document;
mod file;
mod literals;
mod redact;
mod text;

pub use self::document::DocumentScan;
pub use self::file::Detection;
pub use self::redact::{Masked, REDACTED, Redacted, Redactor, Secrets};
pub use self::text::{DetectorSpec, Detectors, SECRETS, SetId, made_up};
