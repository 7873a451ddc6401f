//! Long-lived `git cat-file --batch` processes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::process::{Child, ChildStdin, ChildStdout};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::locate::GitEnv;
use super::program::Git;
use super::{Error, Oid};

/// Requests are sent this many at a time, one lot ahead of the answers. Two lots of SHA-256 names
/// fit the smallest pipe (4 KiB), so a write never waits on a git that waits for us to read.
const LOT: usize = 30;

/// Receives an object's position in the request, its size and its content.
pub type Visit<'a> = dyn FnMut(usize, u64, &mut dyn Read) + 'a;

/// Idle processes. A reader takes one out, so no lock is held while it visits.
#[derive(Default)]
pub struct Pool(Mutex<Vec<Batch>>);

impl Pool {
    pub fn read(
        &self,
        location: &GitEnv,
        oids: &[&Oid],
        range: Range<usize>,
        visit: &mut Visit,
    ) -> Result<(), Error> {
        if range.is_empty() {
            return Ok(());
        }
        let idle = self.idle().pop();
        let mut batch = idle.map_or_else(|| Batch::start(location), Ok)?;
        let mut sent = range.start;
        for position in range.clone() {
            let missing = |_| Error::MissingObject(oids[position].clone());
            while sent < range.end && sent - position <= LOT {
                let lot = &oids[sent..range.end.min(sent + LOT)];
                batch.request(lot).map_err(missing)?;
                sent += lot.len();
            }
            batch.receive(oids[position], position, visit).map_err(missing)?;
        }
        // After an error the process is dropped instead, with the answers that it still owes.
        self.idle().push(batch);
        Ok(())
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Batch>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Batch {
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    _process: Reaped,
}

impl Batch {
    fn start(location: &GitEnv) -> Result<Self, Error> {
        let mut process = Reaped(
            Git::new(location, "cat-file").args(["--batch=%(objectname) %(objectsize)"]).spawn()?,
        );
        let pipes = process.0.stdin.take().zip(process.0.stdout.take());
        let (requests, answers) = pipes.ok_or(Error::UnexpectedOutput("cat-file"))?;
        Ok(Self {
            requests,
            answers: BufReader::with_capacity(64 << 10, answers),
            _process: process,
        })
    }

    fn request(&mut self, oids: &[&Oid]) -> io::Result<()> {
        self.requests
            .write_all(oids.iter().flat_map(|oid| [oid, "\n"]).collect::<String>().as_bytes())
    }

    fn receive(&mut self, oid: &str, position: usize, visit: &mut Visit) -> io::Result<()> {
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let size = header
            .strip_prefix(oid)
            .and_then(|size| size.trim().parse().ok())
            .ok_or(io::ErrorKind::NotFound)?;
        let mut content = (&mut self.answers).take(size);
        visit(position, size, &mut content);
        io::copy(&mut content, &mut io::sink())?;
        // The closing line feed; it is absent if git died in the middle of the content.
        self.answers.read_exact(&mut [0])
    }
}

struct Reaped(Child);

impl Drop for Reaped {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
