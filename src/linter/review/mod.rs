//! What a check learns for the owner's review: the records that wait, and the decisions of a change.

mod record;
mod select;
pub mod taken;

pub use self::select::{Order, Query, Reviewed, select, unparsed};
