//! Pairs the versions of records, and checks what a change did to them.

pub mod check;
pub mod new_values;
pub mod pairs;
pub mod parsed_blobs;
pub mod past;
pub mod record_history;
pub mod walk_diffs;
