//! Compiled policies, shared by the projects of one run that load the same files.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::config::ConfigError;
use crate::policy::Policy;

/// Compiled policies by key. A clone shares the cache.
#[derive(Clone, Default)]
pub struct PolicyCache(Arc<Mutex<HashMap<String, Arc<Policy>>>>);

impl PolicyCache {
    /// Returns the cached policy, or compiles it. A policy with errors or without a key is not
    /// cached.
    pub fn get_or_compile(
        &self,
        key: Option<String>,
        compile: impl FnOnce() -> (Policy, Vec<ConfigError>),
    ) -> (Arc<Policy>, Vec<ConfigError>) {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(policy) = key.as_ref().and_then(|key| known.get(key)) {
            return (Arc::clone(policy), Vec::new());
        }
        let (policy, errors) = compile();
        let policy = Arc::new(policy);
        if let (Some(key), []) = (key, &errors[..]) {
            known.insert(key, Arc::clone(&policy));
        }
        (policy, errors)
    }
}
