//! Text detectors and redaction.

mod compare;
mod detection;
mod document;
mod literals;
mod redact;
mod text;
mod walk;

pub use self::detection::Detection;
pub use self::document::DocumentScan;
pub use self::redact::{Masked, REDACTED, Redacted, Redactor, Secrets};
pub use self::text::{DetectorSpec, Detectors, SECRETS, SetId, made_up};
