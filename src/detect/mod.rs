//! Text detectors and redaction.
