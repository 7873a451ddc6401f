//! One file for each form of rule, and two for the `core` pack.

pub mod change;
pub mod core;
pub mod record;
pub mod schema;
pub mod set;
pub mod text;
