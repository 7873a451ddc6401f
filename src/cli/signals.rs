//! Holds back the signals that end a process while files are written, so that no temporary file stays.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::signal::*;
use signal_hook::{flag, low_level};

#[cfg(unix)]
const SIGNALS: &[i32] = &[SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ];
#[cfg(not(unix))]
const SIGNALS: &[i32] = &[SIGINT, SIGTERM];

/// Runs `work`, which can ask whether a signal has come. That signal takes effect afterwards.
pub fn deferred_during<T>(work: impl FnOnce(&dyn Fn() -> bool) -> T) -> T {
    let (caught, is_over) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
    for &signal in SIGNALS {
        // A signal that cannot be caught just keeps its usual effect.
        let _ = flag::register_conditional_default(signal, Arc::clone(&is_over));
        let _ = flag::register_usize(signal, Arc::clone(&caught), signal as usize);
    }
    let result = work(&|| caught.load(Ordering::SeqCst) != 0);
    is_over.store(true, Ordering::SeqCst);
    if let signal @ 1.. = caught.load(Ordering::SeqCst) {
        let _ = low_level::emulate_default_handler(signal as i32);
    }
    result
}
