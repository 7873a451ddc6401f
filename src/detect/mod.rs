//! Text detectors and redaction.

mod text;

pub use text::{DetectorSpec, Detectors, Hit, SECRETS, SetId, is_placeholder, made_up};
