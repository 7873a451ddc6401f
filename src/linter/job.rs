//! The part of a run that one project checks.

use std::sync::Arc;

use super::pipeline::{Linter, Request};
use crate::vfs::File;

pub struct Job {
    pub linter: Arc<Linter>,
    pub request: Request,
    pub role: Role,
    /// The position of its repository among those of the run.
    pub(super) repository: usize,
}

/// Why a project takes part in a run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The targets lie in it.
    Named,
    /// It lies above that project, and applies only its locked rules.
    Locking,
    /// It lies below a target.
    Nested,
}

impl Job {
    pub fn owns(&self, file: &File) -> bool {
        Arc::ptr_eq(&self.linter.project.root, &file.root)
    }
}
