//! Runs each form of rule, and renders its messages.

pub mod change;
pub mod core;
pub mod evaluate_rule;
pub mod group_entry;
pub mod invalid_fields;
pub mod message;
pub mod record;
pub mod schema;
pub mod set;
pub mod text;
