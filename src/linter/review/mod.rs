//! Collects the records that wait for their owner, and the decisions of a change, during a check.

mod record;
mod select;
pub mod taken;

pub use self::select::{Order, Query, Reviewed, select, unparsed};
