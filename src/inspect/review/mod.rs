//! The owner's review: the queue of records that wait, and decisions on them.

mod decide;
mod keys;
mod queue;

pub use self::decide::Decided;
