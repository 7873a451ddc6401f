//! Text detectors and redaction.

mod compare;
mod file;
mod literals;
mod redact;
mod text;

pub use self::file::{Detection, LooseText, ScanInput};
pub use self::redact::{Masked, REDACTED, Redacted, Redactor, Secrets};
pub use self::text::{DetectorSpec, Detectors, SECRETS, SetId, made_up};
