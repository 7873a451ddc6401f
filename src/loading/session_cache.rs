//! The sessions that one check has worked out.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::session::Session;
use crate::policy::Host;

type Slot = Arc<OnceLock<Arc<Session>>>;

#[derive(Default)]
pub struct SessionCache(Mutex<HashMap<(String, PathBuf), Slot>>);

impl SessionCache {
    /// The session of a host in a working folder. `make` runs once, whichever threads ask.
    pub fn get(&self, host: &Host, folder: &Path, make: impl FnOnce() -> Session) -> Arc<Session> {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(slots.entry((host.name.clone(), folder.to_owned())).or_default());
        drop(slots);
        Arc::clone(slot.get_or_init(|| make().into()))
    }
}
