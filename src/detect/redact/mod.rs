//! Takes secrets out of text that is shown or compared.

pub mod compare;
pub mod literals;
pub mod redactor;
