//! A cache in memory that threads share.

use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::HashMap;

type Slot<V> = Arc<OnceLock<Arc<V>>>;

/// Values that are each made once, outside the lock.
pub struct Memo<K, V>(Mutex<HashMap<K, Slot<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V> Memo<K, V> {
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let slot = Arc::clone(self.lock().entry(key).or_default());
        Arc::clone(slot.get_or_init(|| Arc::new(make())))
    }

    /// Forgets the values of other keys, and says whether there was one.
    pub fn retain(&self, keeps: impl Fn(&K) -> bool) -> bool {
        self.lock().extract_if(|key, _| !keeps(key)).count() > 0
    }

    /// Forgets the values that `is_outdated`, and says whether there was one.
    pub fn forget(&self, is_outdated: impl Fn(&K, &V) -> bool) -> bool {
        let mut all = self.lock();
        all.extract_if(|key, slot| slot.get().is_some_and(|it| is_outdated(key, it))).count() > 0
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<K, Slot<V>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
