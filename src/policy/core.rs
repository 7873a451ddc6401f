//! The `core` pack: the findings that the linter makes itself, about a file rather than a rule.

use super::ids::RuleId;
use crate::diagnostic::Level;

/// The rules of `core`. They are in the order of [`CoreRule::ALL`], so that each variant's index is
/// its [`RuleId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoreRule {
    Syntax,
    DuplicateKey,
    Schema,
    NearMissKey,
    Link,
    Unreadable,
    Unrecognized,
    Limit,
    RuleError,
    UnusedAllow,
    PolicyEdit,
}

pub struct CoreRuleInfo {
    pub id: &'static str,
    pub level: Level,
    pub summary: &'static str,
    pub help: &'static str,
    pub reason: &'static str,
    /// A one-line example that triggers the rule.
    pub example: &'static str,
}

impl CoreRule {
    pub const ALL: [Self; 11] = [
        Self::Syntax,
        Self::DuplicateKey,
        Self::Schema,
        Self::NearMissKey,
        Self::Link,
        Self::Unreadable,
        Self::Unrecognized,
        Self::Limit,
        Self::RuleError,
        Self::UnusedAllow,
        Self::PolicyEdit,
    ];

    pub fn id(self) -> RuleId {
        RuleId(self as usize)
    }

    /// Whether the finding means that something was not checked. `--select` keeps these on.
    pub fn means_unchecked(self) -> bool {
        matches!(self, Self::Syntax | Self::Link | Self::Unreadable | Self::Limit | Self::RuleError)
    }

    /// Whether turning this rule off would let a file bypass other rules.
    pub fn guards_rules(self) -> bool {
        self.means_unchecked() || matches!(self, Self::Schema | Self::DuplicateKey)
    }

    pub fn info(self) -> CoreRuleInfo {
        match self {
            Self::Syntax => CoreRuleInfo {
                id: "core/syntax",
                level: Level::Error,
                summary: "A file or line cannot be decoded or parsed",
                help: "Correct the text at the place shown.",
                reason: "No rule can check a record that cannot be read, so it must not pass.",
                example: r#"{"title": "Retry once",}"#,
            },
            Self::DuplicateKey => CoreRuleInfo {
                id: "core/duplicate-key",
                level: Level::Error,
                summary: "A map has a key twice",
                help: "Keep one of the two.",
                reason: "Programs disagree on which copy counts, so a reviewer may read one while a loader uses the other.",
                example: r#"{"scope": "private", "scope": "public"}"#,
            },
            Self::Schema => CoreRuleInfo {
                id: "core/schema",
                level: Level::Error,
                summary: "A record breaks its kind's schema",
                help: "Correct the field that is named.",
                reason: "Rules rely on the schema, and so does the program that loads the record.",
                example: r#"{"status": "aproved"}"#,
            },
            Self::NearMissKey => CoreRuleInfo {
                id: "core/near-miss-key",
                level: Level::Warning,
                summary: "An undeclared key looks like a misspelling of a declared one",
                help: "Rename the key.",
                reason: "An open schema lets a misspelt key through, and then no rule sees its value.",
                example: r#"{"reviewedBy": "security"}"#,
            },
            Self::Link => CoreRuleInfo {
                id: "core/link",
                level: Level::Error,
                summary: "A link that would be checked leads out of the project",
                help: "Put the file itself here, or add the link to `exclude` in candlint.yaml.",
                reason: "What lies outside the project is not what gets reviewed, and reading it could print a stranger's file.",
                example: "candidates/a.json -> /etc/service.json",
            },
            Self::Unreadable => CoreRuleInfo {
                id: "core/unreadable",
                level: Level::Error,
                summary: "What is stored is not the file's text",
                help: "Take the file's `filter` out of .gitattributes, or add the file to `exclude` in candlint.yaml.",
                reason: "Behind a Git LFS pointer, a git filter or mixed encodings, an agent reads what no reviewer and no rule has seen.",
                example: "MEMORY.md holds `version https://git-lfs.github.com/spec/v1`",
            },
            Self::Unrecognized => CoreRuleInfo {
                id: "core/unrecognized",
                level: Level::Warning,
                summary: "A named or expected file is of no kind",
                help: "Add the fields that its kind requires, move it away, or define a kind for it.",
                reason: "No record rule applies to it, so silence would look like approval.",
                example: r#"candidates/a.json holds {"hello": "world"}"#,
            },
            Self::Limit => CoreRuleInfo {
                id: "core/limit",
                level: Level::Error,
                summary: "A file or an evaluation is over a limit",
                help: "Make the record smaller, or the rule cheaper.",
                reason: "Limits keep one file from stalling the run. What they cut short was not checked.",
                example: "a JSON file of 70 MiB",
            },
            Self::RuleError => CoreRuleInfo {
                id: "core/rule-error",
                level: Level::Error,
                summary: "A rule could not be evaluated on a record",
                help: "Correct the record. If a field may be absent, have the rule read it as `self.?field.orValue(...)`.",
                reason: "A rule that could not be evaluated must not pass.",
                example: "`require: self.approved` on a record without `approved`",
            },
            Self::UnusedAllow => CoreRuleInfo {
                id: "core/unused-allow",
                level: Level::Warning,
                summary: "An `allow` entry has expired or matched nothing",
                help: "Remove the entry.",
                reason: "An exception that outlives its cause lets the next finding through unseen.",
                example: "allow: [{rule: content/secret, path: a.json, reason: revoked, until: 2020-01-01}]",
            },
            Self::PolicyEdit => CoreRuleInfo {
                id: "core/policy-edit",
                level: Level::Error,
                summary: "An agent's own write changes the configuration, a policy, the baseline, the signers or the hook",
                help: "Leave this file to the user, and tell them what you would change.",
                reason: "An agent that can change its policy is bound by none. Only `candlint hook` knows that an agent writes.",
                example: "an agent's edit of candlint.yaml",
            },
        }
    }
}
