//! Findings and reports as data, and the builder that makes every finding.

mod agent_context;
mod builder;
mod finding;
mod fingerprint;
mod report;
mod review;
mod row;
mod severity;
mod subject;

pub use self::agent_context::{AgentContext, DroppedFile, LoadedFile};
pub use self::builder::FindingBuilder;
pub use self::finding::{Finding, Fix, FixKind, FixSafety, Location};
pub use self::fingerprint::Fingerprint;
pub use self::report::{Report, Summary, Suppressed, number_repeats};
pub use self::review::{QueueRow, RecordName, Signature, TakenDecision, Verb};
pub use self::row::{RecordRow, RowCommit};
pub use self::severity::{Level, Severity};
pub use self::subject::Subject;
