//! Finds the values in a text that may be secrets, and decodes what is encoded.

pub mod assignment;
pub mod decode;
pub mod key_lines;
pub mod phrase;
pub mod shapes;
pub mod table;
