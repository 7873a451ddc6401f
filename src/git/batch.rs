//! Long-lived `git cat-file --batch` processes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::process::{Child, ChildStdin, ChildStdout};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::command::GitCommand;
use super::error::Error;
use super::locate::GitEnv;
use super::objects::Oid;

/// How many requests are sent at once. At most two chunks are pending, and they fit the smallest
/// pipe (4 KiB) even with SHA-256, so a write cannot deadlock with git.
const CHUNK_SIZE: usize = 30;

/// Receives an object's position in the request, its size and its content.
pub type BlobVisitor<'a> = dyn FnMut(usize, u64, &mut dyn Read) + 'a;

/// Idle processes. A reader takes one out, so no lock is held while it visits.
#[derive(Default)]
pub struct CatFilePool(Mutex<Vec<CatFile>>);

impl CatFilePool {
    /// Calls `visit` for each object of `oids[range]`, in order.
    pub fn read(
        &self,
        git_env: &GitEnv,
        oids: &[&Oid],
        range: Range<usize>,
        visit: &mut BlobVisitor,
    ) -> Result<(), Error> {
        if range.is_empty() {
            return Ok(());
        }
        let idle = self.idle().pop();
        let mut cat_file = idle.map_or_else(|| CatFile::start(git_env), Ok)?;
        let mut sent = range.start;
        for position in range.clone() {
            let missing = |_| Error::MissingObject(oids[position].clone());
            while sent < range.end && sent - position <= CHUNK_SIZE {
                let chunk = &oids[sent..range.end.min(sent + CHUNK_SIZE)];
                cat_file.request(chunk).map_err(missing)?;
                sent += chunk.len();
            }
            cat_file.receive(oids[position], position, visit).map_err(missing)?;
        }
        // Reuse the process. After an error it is dropped instead, since it has unread responses.
        self.idle().push(cat_file);
        Ok(())
    }

    fn idle(&self) -> MutexGuard<'_, Vec<CatFile>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct CatFile {
    requests: ChildStdin,
    responses: BufReader<ChildStdout>,
    _process: KillOnDrop,
}

impl CatFile {
    fn start(git_env: &GitEnv) -> Result<Self, Error> {
        let mut process = KillOnDrop(
            GitCommand::new(git_env, "cat-file")
                .args(["--batch=%(objectname) %(objectsize)"])
                .spawn()?,
        );
        let pipes = process.0.stdin.take().zip(process.0.stdout.take());
        let (requests, responses) = pipes.ok_or(Error::UnexpectedOutput("cat-file"))?;
        Ok(Self {
            requests,
            responses: BufReader::with_capacity(64 << 10, responses),
            _process: process,
        })
    }

    fn request(&mut self, oids: &[&Oid]) -> io::Result<()> {
        self.requests
            .write_all(oids.iter().flat_map(|oid| [oid, "\n"]).collect::<String>().as_bytes())
    }

    fn receive(&mut self, oid: &str, position: usize, visit: &mut BlobVisitor) -> io::Result<()> {
        let mut header = String::new();
        self.responses.read_line(&mut header)?;
        let size = header
            .strip_prefix(oid)
            .and_then(|size| size.trim().parse().ok())
            .ok_or(io::ErrorKind::NotFound)?;
        let mut content = (&mut self.responses).take(size);
        visit(position, size, &mut content);
        io::copy(&mut content, &mut io::sink())?;
        // The closing line feed; it is absent if git died in the middle of the content.
        self.responses.read_exact(&mut [0])
    }
}

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
