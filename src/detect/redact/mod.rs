//! Takes secrets out of whatever is shown or compared.

pub mod compare;
pub mod literals;
pub mod redactor;
