//! The part of a run that one project checks.

use std::sync::Arc;

use super::pipeline::{Linter, Request};
use crate::vfs::File;

pub struct Job {
    pub linter: Arc<Linter>,
    pub request: Request,
    pub role: Role,
    /// The index of the job's repository among the run's repositories.
    pub(super) repository: usize,
}

/// Why a project takes part in a run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The project contains the targets.
    Named,
    /// The project encloses the named one, and applies only its locked rules.
    Locking,
    /// The project is below a target.
    Nested,
}

impl Job {
    /// A job outside the git modes.
    pub fn new(linter: Arc<Linter>, request: Request, role: Role) -> Self {
        Self { linter, request, role, repository: 0 }
    }

    pub fn owns(&self, file: &File) -> bool {
        Arc::ptr_eq(&self.linter.project.root, &file.root)
    }
}
