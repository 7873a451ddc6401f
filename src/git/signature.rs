//! Who signed a commit, by git's own check of SSH signatures.
//!
//! Git starts `ssh-keygen` for each signed commit, and checks a key's validity at the commit's own
//! date.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Command;

use tempfile::NamedTempFile;

use super::command::GitCommand;
use super::error::Error;
use super::objects::Oid;
use super::raw;
use super::repository::Repository;

impl Repository {
    /// The principals of each commit that has a good signature by a key of `allowed_signers`.
    pub fn signers(
        &self,
        commits: &[Oid],
        allowed_signers: &[u8],
    ) -> Result<HashMap<Oid, Vec<String>>, Error> {
        // Without the program, git would report every signature as bad.
        require_program("ssh-keygen")?;
        let mut signed = String::new();
        self.read_blobs(&commits.iter().collect::<Vec<_>>(), &mut |position, _, commit| {
            if has_only_ssh_signatures(commit) {
                signed.extend([&commits[position], "\n"]);
            }
        })?;
        let mut signers: HashMap<Oid, Vec<String>> = HashMap::new();
        if signed.is_empty() {
            return Ok(signers);
        }
        for file in split_by_principal(&String::from_utf8_lossy(allowed_signers)) {
            for (commit, principal) in self.verify(&signed, &file)? {
                let principals = signers.entry(commit).or_default();
                if !principals.contains(&principal) {
                    principals.push(principal);
                }
            }
        }
        Ok(signers)
    }

    fn verify(&self, commits: &str, allowed_signers: &str) -> Result<Vec<(Oid, String)>, Error> {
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

/// Splits an allowed-signers file into files in which each key has one principal, because git
/// reports only the first. Most need no split.
fn split_by_principal(allowed_signers: &str) -> Vec<String> {
    let mut files: Vec<String> = Vec::new();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for line in allowed_signers.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        let fields = match line.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"'),
            None => line.split_once([' ', '\t']),
        };
        let Some((principals, rest)) = fields else { continue };
        // A key starts with the length of its type's name in four bytes, the first three of them zero.
        let Some(key) = rest.split_whitespace().find(|word| word.starts_with("AAAA")) else {
            continue;
        };
        // A negated pattern limits the others of its list, so such a list stays whole.
        let negates = principals.contains('!');
        for principal in principals.split(|c| c == ',' && !negates) {
            let nth = uses.entry(key).or_default();
            if *nth == files.len() {
                files.push(String::new());
            }
            let quote = if principal.contains([' ', '\t']) { "\"" } else { "" };
            files[*nth].extend([quote, principal, quote, " ", rest, "\n"]);
            *nth += 1;
        }
    }
    files
}
