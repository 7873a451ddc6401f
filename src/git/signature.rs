//! Finds the signers of a commit, using git's own verification of SSH signatures.
//!
//! Git starts `ssh-keygen` for each signed commit, and checks a key's validity at the commit's own
//! date.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use super::allowed_signers::AllowedSigners;
use super::command::GitCommand;
use super::error::Error;
use super::objects::Oid;
use super::raw;
use super::repository::Repository;

/// The signatures of some commits. Each is verified when something first asks about it.
pub struct Signatures {
    /// The repository and the trusted keys. `None` if the signers were given in advance.
    source: Option<(Arc<Repository>, AllowedSigners)>,
    known: Mutex<Verified>,
}

#[derive(Default)]
struct Verified {
    /// The commits that have an SSH signature, one a line.
    signed: String,
    /// The principals of each commit's signing key.
    signers: Option<HashMap<Oid, Vec<String>>>,
    /// The commits that each name signed.
    by_name: HashMap<String, Vec<Oid>>,
}

impl Signatures {
    pub fn new(repository: &Arc<Repository>, allowed: AllowedSigners) -> Result<Self, Error> {
        // Without the program, git would call every signature bad, as if the commits were at fault.
        require_program("ssh-keygen")?;
        require_version(&String::from_utf8_lossy(&repository.git("version").run()?))?;
        Ok(Self { source: Some((Arc::clone(repository), allowed)), known: Mutex::default() })
    }

    /// Uses fixed signers, for the made-up commits of a rule's example.
    pub fn given(signers: HashMap<Oid, Vec<String>>) -> Self {
        Self {
            source: None,
            known: Mutex::new(Verified { signers: Some(signers), ..Verified::default() }),
        }
    }

    /// Registers the commits that will be queried, so that one git process can verify them all.
    pub fn add_commits<'a>(&self, commits: impl Iterator<Item = &'a Oid>) -> Result<(), Error> {
        let Some((repository, _)) = &self.source else { return Ok(()) };
        let (commits, mut signed) = (commits.collect::<Vec<_>>(), String::new());
        repository.read_blobs(&commits, &mut |position, _, commit| {
            if has_only_ssh_signatures(commit) {
                signed.extend([commits[position], "\n"]);
            }
        })?;
        let mut known = self.lock();
        *known = Verified { signed: signed + &known.signed, ..Verified::default() };
        Ok(())
    }

    /// The principals, as the file writes them, of the key that made a good signature on `commit`.
    pub fn signers_of(&self, commit: &str) -> Result<Vec<String>, Error> {
        let mut known = self.lock();
        if let (Some((repository, allowed)), None) = (&self.source, &known.signers) {
            let mut signers: HashMap<Oid, Vec<String>> = HashMap::new();
            for file in allowed.one_principal_a_key() {
                for (commit, principal) in repository.verify(&known.signed, &file)? {
                    let names = signers.entry(commit).or_default();
                    names.extend((!names.contains(&principal)).then_some(principal));
                }
            }
            known.signers = Some(signers);
        }
        Ok(known.signers.as_ref().and_then(|all| all.get(commit)).cloned().unwrap_or_default())
    }

    /// Whether some key may sign under this name.
    pub fn lists(&self, name: &str) -> bool {
        match &self.source {
            Some((_, allowed)) => !allowed.keys_of(name).is_empty(),
            None => {
                self.lock().signers.iter().flat_map(HashMap::values).flatten().any(|it| it == name)
            }
        }
    }

    /// Whether `ssh-keygen -Y verify -I NAME` accepts the signature on `commit`.
    pub fn is_signed_by(&self, commit: &str, name: &str) -> Result<bool, Error> {
        let Some((repository, allowed)) = &self.source else {
            return Ok(self.signers_of(commit)?.iter().any(|signer| signer == name));
        };
        let mut known = self.lock();
        if !known.by_name.contains_key(name) {
            let good = repository.verify(&known.signed, &allowed.keys_of(name))?;
            known.by_name.insert(name.to_owned(), good.into_iter().map(|(id, _)| id).collect());
        }
        Ok(known.by_name.get(name).is_some_and(|all| all.iter().any(|id| **id == *commit)))
    }

    fn lock(&self) -> MutexGuard<'_, Verified> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Refuses a git before 2.35, given what `git version` printed.
pub(super) fn require_version(printed: &str) -> Result<(), Error> {
    let version = printed.split_whitespace().nth(2).unwrap_or_default();
    let numbers: Vec<u32> = version.split('.').map_while(|number| number.parse().ok()).collect();
    if numbers[..] >= [2, 35][..] {
        Ok(())
    } else {
        Err(Error::TooOldForSignatures(version.to_owned()))
    }
}

impl Repository {
    /// Each of `commits` that a key of `allowed_signers` signed, with that key's first principal.
    fn verify(&self, commits: &str, allowed_signers: &str) -> Result<Vec<(Oid, String)>, Error> {
        if commits.is_empty() || allowed_signers.is_empty() {
            return Ok(Vec::new());
        }
        let mut file = NamedTempFile::new().map_err(Error::SignersFile)?;
        file.write_all(allowed_signers.as_bytes()).map_err(Error::SignersFile)?;
        let mut allowed = OsString::from("gpg.ssh.allowedSignersFile=");
        allowed.push(file.path());
        // No commit with another kind of signature gets here, so the other `gpg.*.program` never run.
        let config = [&*allowed, "gpg.ssh.program=ssh-keygen".as_ref()];
        let output = GitCommand::configured(&self.git_env, &config, "log")
            .args([
                "--no-walk=unsorted",
                "--stdin",
                "-z",
                "--no-show-signature",
                "--encoding=UTF-8",
            ])
            .args(["--format=%G? %H %GS"])
            .run_with_input(commits.as_bytes())?;
        let good = |line: &str| {
            let (commit, principal) = line.strip_prefix("G ")?.split_once(' ')?;
            Some((raw::oid(commit.as_bytes())?, principal.to_owned()))
        };
        Ok(String::from_utf8_lossy(&output).split('\0').filter_map(good).collect())
    }
}

/// Fails if `program` cannot be started.
pub(super) fn require_program(program: &'static str) -> Result<(), Error> {
    // These arguments only print a usage error. With none, `ssh-keygen` would generate a key.
    let called = Command::new(program).args(["-Y", "verify"]).output();
    called.map(drop).map_err(|cause| Error::CannotRun { program, cause })
}

/// Whether a commit is signed, and only with SSH. Git would start gpg for another kind of
/// signature, and fails the whole list on a malformed one.
fn has_only_ssh_signatures(commit: &mut dyn Read) -> bool {
    let headers = BufReader::new(commit)
        .split(b'\n')
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty());
    let mut signatures = headers.filter(|line| line.starts_with(b"gpgsig")).peekable();
    signatures.peek().is_some()
        && signatures.all(|line| {
            line.splitn(2, |&byte| byte == b' ').nth(1) == Some(b"-----BEGIN SSH SIGNATURE-----")
        })
}
