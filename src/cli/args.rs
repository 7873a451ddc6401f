//! The command-line arguments. The doc comments here are the `--help` text.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use chrono::NaiveDate;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};

use crate::diagnostic::Severity;
use crate::hook::{AgentHost, HOSTS};
use crate::policy::Builtins;
use crate::report::{RecordsFormat, ReportFormat};
use crate::workspace::{Error, Options};

/// A policy-as-code linter for the memory that AI agents write.
#[derive(Parser)]
#[command(name = "candlint", version, max_term_width = 100, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    pub color: ColorChoice,
}

const EXIT_STATUS: &str =
    "Exit status: 0 if nothing fails, 1 for findings, 2 if the check could not be made.";

#[derive(Subcommand)]
pub enum Command {
    /// Lint files against the policies
    Check(Box<CheckArgs>),
    /// Show what each agent loads when it starts in this folder
    Context(ContextArgs),
    /// List the records that wait for their owner, or decide on some
    Review(ReviewArgs),
    /// List the rules
    Rules {
        #[command(flatten)]
        policy: PolicyArgs,
        /// How to print the list
        #[arg(long, value_enum, default_value_t)]
        format: ListFormat,
    },
    /// Show a rule or a kind, or why a rule does or does not fire on a file
    Explain {
        /// A rule's id, such as content/secret, or a kind's, such as memory/note
        #[arg(value_name = "RULE|KIND")]
        name: String,
        /// The file to trace the rule on
        file: Option<PathBuf>,
        #[command(flatten)]
        policy: PolicyArgs,
    },
    /// Show the findings that the working tree's policy adds and removes, against a commit's
    Impact(ImpactArgs),
    /// List the records of a kind
    List(ListArgs),
    /// Run the examples in policies
    Test {
        /// Policy files or folders [default: all active policies]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        policy: PolicyArgs,
    },
    /// Print the value of a CEL expression as JSON
    Eval {
        /// The expression. Put `--` before one that starts with `-`
        #[arg(value_name = "EXPR")]
        expression: String,
        /// Evaluate once for each record of this file, as `self`
        file: Option<PathBuf>,
    },
    /// Write a candlint.yaml and a first policy
    Init,
    /// Print the JSON Schema of a policy or of candlint.yaml
    Schema {
        #[arg(value_enum)]
        of: SchemaOf,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Check a coding agent's write, from the event on standard input
    Hook(HookArgs),
    /// Run the language server on standard input and output
    Lsp {
        /// Accepted because editors pass it; there is no other transport
        #[arg(long, hide = true)]
        stdio: bool,
    },
}

impl Command {
    /// The files and folders that the command reads.
    pub fn paths(&mut self) -> Option<&mut Vec<PathBuf>> {
        match self {
            Self::Check(args) => Some(&mut args.paths),
            Self::Review(ReviewArgs { command: Some(command), .. }) => Some(match command {
                ReviewCommand::Approve(decision) => &mut decision.paths,
                ReviewCommand::Reject(args) | ReviewCommand::Withdraw(args) => {
                    &mut args.decision.paths
                }
            }),
            Self::Review(ReviewArgs { paths, .. })
            | Self::Impact(ImpactArgs { paths, .. })
            | Self::List(ListArgs { paths, .. })
            | Self::Test { paths, .. } => Some(paths),
            _ => None,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Policy")]
pub struct PolicyArgs {
    /// Use this configuration instead of the nearest candlint.yaml
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub config: Option<PathBuf>,
    /// Build on this configuration, as if candlint.yaml listed it under `extends`; can be repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub extends: Vec<PathBuf>,
    /// Also load this policy file or folder; can be repeated
    #[arg(long = "policy", value_name = "PATH")]
    pub policies: Vec<PathBuf>,
    /// Turn off all built-in packs but `core`; secrets are still never printed
    #[arg(long)]
    pub no_builtin: bool,
}

#[derive(Args)]
#[command(after_help = EXIT_STATUS, group(ArgGroup::new("git").args(["staged", "base", "history"])))]
pub struct CheckArgs {
    /// Files and folders, or `-` for standard input [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The path to check standard input under
    #[arg(long, value_name = "PATH", conflicts_with = "git")]
    pub stdin_filename: Option<PathBuf>,
    /// Check the memory, instructions and skills that agents keep under the home folder
    #[arg(long, conflicts_with_all = ["paths", "git", "stdin_filename"])]
    pub user: bool,
    /// Also check the files that git ignores
    #[arg(long, conflicts_with = "git")]
    pub no_ignore: bool,
    /// Neither read nor write what earlier runs learnt from git's history
    #[arg(long)]
    pub no_cache: bool,
    /// Pass even if there is nothing to check
    #[arg(long)]
    pub allow_empty: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    pub policy: PolicyArgs,
    /// Treat the files as this kind, such as memory/note
    #[arg(long)]
    pub kind: Option<String>,
    /// Run only these rules or packs
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub select: Vec<String>,
    /// Do not run these rules or packs
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub ignore: Vec<String>,

    /// The form of the report
    #[arg(long, value_enum, default_value_t, help_heading = "Report")]
    pub format: ReportFormat,
    /// Give counts by rule and by project, in place of the findings
    #[arg(long, conflicts_with_all = ["diff", "write_baseline"], help_heading = "Report")]
    pub statistics: bool,
    /// Write the report to this file
    #[arg(long, short, value_name = "FILE", help_heading = "Report")]
    pub output: Option<PathBuf>,
    /// The least severity that fails the run
    #[arg(long, value_enum, value_name = "SEVERITY", default_value_t, help_heading = "Report")]
    pub fail_on: FailOn,

    /// Check the index, and how it differs from HEAD
    #[arg(long, help_heading = "Git")]
    pub staged: bool,
    /// Check HEAD and its changes since it branched from REF, using REF's policy
    #[arg(long, value_name = "REF", help_heading = "Git")]
    pub base: Option<String>,
    /// Check HEAD, and every commit that led to it
    #[arg(long, help_heading = "Git")]
    pub history: bool,
    /// Report only findings that touch a changed file
    #[arg(long, requires = "git", help_heading = "Git")]
    pub changed_only: bool,
    /// Whose policy applies to a branch [default: base]
    #[arg(long, value_enum, value_name = "SIDE", help_heading = "Git")]
    #[arg(requires = "base", conflicts_with_all = ["staged", "history"])]
    pub policy_from: Option<PolicySide>,

    /// Apply the fixes that are certain, then report what is left
    #[arg(long, conflicts_with_all = ["git", "stdin_filename"], help_heading = "Changing files")]
    pub fix: bool,
    /// Print what --fix would change, and write nothing
    #[arg(long, conflicts_with_all = ["git", "format", "write_baseline"], help_heading = "Changing files")]
    pub diff: bool,
    /// Also make or show the fixes that may be wrong
    #[arg(long, help_heading = "Changing files")]
    pub unsafe_fixes: bool,
    /// Accept the present findings, so that only new ones are reported
    #[arg(long, conflicts_with_all = ["changed_only", "stdin_filename"], help_heading = "Changing files")]
    pub write_baseline: bool,
}

#[derive(Args)]
pub struct ContextArgs {
    /// Show only this agent, such as claude or codex
    #[arg(long, value_name = "NAME")]
    pub agent: Option<String>,
    /// Also count the files that agents keep under the home folder
    #[arg(long)]
    pub user: bool,
    /// How to print the files
    #[arg(long, value_enum, default_value_t)]
    pub format: ListFormat,
    #[command(flatten)]
    pub policy: PolicyArgs,
}

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct ReviewArgs {
    #[command(subcommand)]
    pub command: Option<ReviewCommand>,
    /// Files and folders [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// How to print the queue
    #[arg(long, value_enum, default_value_t)]
    pub format: ListFormat,
    #[command(flatten)]
    pub policy: PolicyArgs,
}

#[derive(Subcommand)]
pub enum ReviewCommand {
    /// Approve records, unless one would be left with an error
    Approve(DecisionArgs),
    /// Turn records down
    Reject(ReasonedDecisionArgs),
    /// Take back the approval of records
    Withdraw(ReasonedDecisionArgs),
}

#[derive(Args)]
#[command(after_help = DECISION_STATUS)]
pub struct DecisionArgs {
    /// The keys that `candlint review` lists. A record's PATH:LINE will do too
    #[arg(value_name = "KEY", required = true)]
    pub keys: Vec<String>,
    /// Who decides; with signers, a name that their file lists
    #[arg(long, value_name = "NAME", value_parser = not_blank)]
    pub by: String,
    /// Look for the keys in this file or folder; can be repeated [default: the project]
    #[arg(long = "in", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub policy: PolicyArgs,
}

const DECISION_STATUS: &str = "Exit status: 0 if every record was decided, 1 if an error stands in the way, \
    2 if a key is unknown or the decision is not possible. With 1 or 2, no file has changed.";

#[derive(Args)]
pub struct ReasonedDecisionArgs {
    /// Why; it is kept in the record
    #[arg(long, value_name = "TEXT", value_parser = not_blank, allow_hyphen_values = true)]
    pub reason: String,
    #[command(flatten)]
    pub decision: DecisionArgs,
}

fn not_blank(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("it is blank") } else { Ok(text.to_owned()) }
}

#[derive(Args)]
pub struct ImpactArgs {
    /// The commit whose policy to compare with, such as HEAD
    #[arg(value_name = "REF")]
    pub reference: String,
    /// Files and folders [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    pub format: ListFormat,
    #[command(flatten)]
    pub policy: PolicyArgs,
}

#[derive(Args)]
pub struct ListArgs {
    /// Files and folders [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The kind of the records, such as agoragentic/memory-candidate
    #[arg(long)]
    pub kind: String,
    /// List only the records for which this expression holds
    #[arg(long = "where", value_name = "EXPR")]
    pub condition: Option<String>,
    /// Add a column with the value of this expression; can be repeated
    #[arg(long, value_name = "EXPR")]
    pub show: Vec<String>,
    /// List each version that a commit added or changed, oldest first
    #[arg(long)]
    pub history: bool,
    /// Leave out the commits before this day, such as 2026-03-02
    #[arg(long, value_name = "DATE", requires = "history")]
    pub since: Option<NaiveDate>,
    /// Leave out the commits after this day
    #[arg(long, value_name = "DATE", requires = "history")]
    pub until: Option<NaiveDate>,
    /// How to print the list
    #[arg(long, value_enum, default_value_t)]
    pub format: RecordsFormat,
    #[command(flatten)]
    pub policy: PolicyArgs,
}

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct HookArgs {
    #[command(subcommand)]
    pub command: Option<HookCommand>,
    /// The agent that sent the event [default: detected from the event]
    #[arg(long, value_name = "NAME", value_parser = agents())]
    pub agent: Option<&'static AgentHost>,
}

#[derive(Subcommand)]
pub enum HookCommand {
    /// Add the hook to an agent's settings
    Install(HookSettings),
    /// Take the hook out of an agent's settings
    Uninstall(HookSettings),
}

#[derive(Args)]
pub struct HookSettings {
    /// The agent whose settings to change
    #[arg(long, value_name = "NAME", value_parser = agents())]
    pub agent: &'static AgentHost,
    /// Change the settings under the home folder, instead of the project's
    #[arg(long)]
    pub user: bool,
}

fn agents() -> impl TypedValueParser<Value = &'static AgentHost> {
    let named =
        |name: String| HOSTS.into_iter().find(|host| host.name == name).ok_or("no such agent");
    PossibleValuesParser::new(HOSTS.map(|host| host.name).into_iter().rev()).try_map(named)
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum ListFormat {
    #[default]
    Human,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SchemaOf {
    Policy,
    Config,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum FailOn {
    #[default]
    Error,
    Warning,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum PolicySide {
    Base,
    Head,
}

impl PolicyArgs {
    pub fn options(&self) -> Result<Options, Error> {
        let builtins = if self.no_builtin { Builtins::Off } else { Builtins::On };
        let (config, policies) = (self.config.clone(), self.policies.clone());
        Ok(Options {
            config,
            extends: self.extends.clone(),
            policies,
            builtins,
            ..Options::here()?
        })
    }
}

impl FailOn {
    pub fn severity(self) -> Severity {
        match self {
            Self::Error => Severity::Error,
            Self::Warning => Severity::Warning,
        }
    }
}
