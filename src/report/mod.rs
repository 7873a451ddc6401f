//! Writes a report in each format. All of its input is already redacted.

mod agent_context;
mod context;
mod escape;
mod excerpt;
mod fold;
mod format;
mod human;
mod json;
mod junit;
mod kind_info;
mod lines;
mod markdown;
mod records;
mod review;
mod rule_info;
mod sarif;
mod statistics;
mod table;

pub use self::agent_context::write_contexts;
pub use self::context::{ReportContext, Style};
pub use self::escape::{json_text, visible, visible_lines, visible_patch};
pub use self::format::{ReportFormat, write};
pub use self::human::write_diagnostics;
pub use self::json::{impact_json, write_list};
pub use self::kind_info::kind_explanation;
pub use self::lines::{impact_lines, short_line};
pub use self::records::{RecordsFormat, RecordsWriter};
pub use self::review::{queue_json, write_decisions, write_queue, write_records};
pub use self::rule_info::{RuleInfo, Selection, explanation};
pub use self::sarif::NOT_IN_A_URI;
pub use self::table::write_table;
