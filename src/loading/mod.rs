//! Works out which files each host loads, from the descriptions in the policy.

mod faults;
mod files;
mod import_graph;
mod imports;
mod limits;
mod named;
mod session;

pub use self::faults::Rejection;
pub use self::files::HostFiles;
pub use self::import_graph::ImportGraph;
pub use self::imports::{Import, imports};
pub use self::named::Named;
pub use self::session::{Home, Session, Via};
