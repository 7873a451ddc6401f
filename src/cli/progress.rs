//! A progress bar on standard error, for a terminal only and once a run has taken a while.

use std::io::{self, IsTerminal};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::linter::Progress;

const DELAY: Duration = Duration::from_secs(1);
const FRAME: Duration = Duration::from_millis(100);

pub fn shown_during<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !io::stderr().is_terminal() {
        return work(progress);
    }
    thread::scope(|scope| {
        let (working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let is_still_running =
                |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if is_still_running(DELAY) {
                let style = ProgressStyle::with_template(
                    "Checking {wide_bar} {human_pos}/{human_len} {elapsed}",
                );
                let bar = ProgressBar::new(0)
                    .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
                while is_still_running(FRAME) {
                    bar.set_length(progress.total.load(Ordering::Relaxed) as u64);
                    bar.set_position(progress.done.load(Ordering::Relaxed) as u64);
                    bar.tick();
                }
                bar.finish_and_clear();
            }
        });
        let result = work(progress);
        drop(working);
        result
    })
}
