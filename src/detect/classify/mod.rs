//! Tells words, placeholders and random values apart.

pub mod form;
pub mod lexicon;
pub mod mix;
pub mod placeholder;
pub mod randomness;
pub mod validators;
