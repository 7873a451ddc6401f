//! Runs the real binary in scratch projects, as a user would.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]
// The cases that need links or file modes are left out on Windows.
#![cfg_attr(not(unix), allow(unused))]

mod agent;
mod approvals;
mod authoring;
mod baselines;
mod cache;
mod citation_fixes;
mod compatibility;
mod configuration;
mod context;
mod docs;
mod editor;
mod fixes;
mod fixtures;
mod gate;
mod git;
mod guard;
mod hook;
mod hook_install;
mod inputs;
mod layers;
mod limits;
mod loading;
mod nesting;
mod references;
mod reports;
mod review;
mod rules;
mod secret_extents;
mod secrets;
mod silent_passes;
mod stale;
mod stale_names;
mod stale_versions;
mod steering;
mod support;
mod team;
mod unmarked_paths;
mod views;
mod watch;
mod watch_sessions;
