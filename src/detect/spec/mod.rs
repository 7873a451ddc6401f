//! Detectors as a policy writes them.

pub mod detector;
pub mod keys;
pub mod made_up;
pub mod pattern;
pub mod weights;
