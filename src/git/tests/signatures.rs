//! SSH signatures, with keys made for the test.

use std::collections::HashMap;

use crate::git::signature::{Signatures, require_version};
use std::fs;
use std::process::Command;

use super::Scratch;
use crate::git::Oid;
use crate::git::signature::require_program;

/// Makes a key and a commit signed by it. Returns the public key and the commit.
fn sign(scratch: &Scratch, name: &str) -> (String, Oid) {
    let key = scratch.root.join(".git").join(name);
    assert!(
        Command::new("ssh-keygen")
            .args(["-q", "-t", "ed25519", "-N", "", "-f"])
            .arg(&key)
            .status()
            .expect("cannot run `ssh-keygen`")
            .success()
    );
    scratch.git(&format!(
        "-c gpg.format=ssh -c user.signingkey={} commit -S --allow-empty -m {name}",
        key.display()
    ));
    (fs::read_to_string(key.with_extension("pub")).unwrap(), scratch.head())
}

fn altered(scratch: &Scratch, commit: &Oid, from: &str, to: &str) -> Oid {
    scratch.write(
        ".git/altered",
        scratch.git(&format!("cat-file commit {commit}")).replace(from, to) + "\n",
    );
    scratch.git("hash-object -w -t commit .git/altered").into()
}

fn signatures(scratch: &Scratch, commits: &[Oid], allowed: &[u8]) -> Signatures {
    let signatures = Signatures::new(
        &scratch.open().into(),
        crate::git::AllowedSigners::parse(&String::from_utf8_lossy(allowed)),
    )
    .unwrap();
    signatures.add_commits(commits.iter()).unwrap();
    signatures
}

/// The principals of each commit that has some.
fn signers(scratch: &Scratch, commits: &[Oid], allowed: &[u8]) -> HashMap<Oid, Vec<String>> {
    let signatures = signatures(scratch, commits, allowed);
    let all = commits.iter().map(|id| (id.clone(), signatures.signers_of(id).unwrap()));
    all.filter(|(_, names)| !names.is_empty()).collect()
}

#[test]
fn only_a_good_signature_by_a_valid_listed_key_counts() {
    let scratch = Scratch::new();
    let [(owner, good), (_, unknown), (old, expired), (lost, revoked)] =
        ["owner", "unknown", "old", "lost"].map(|name| sign(&scratch, name));
    let commits = [
        good.clone(),
        unknown,
        expired,
        revoked,
        scratch.commit(),
        altered(&scratch, &good, "owner", "another message"),
        altered(&scratch, &good, "SSH SIGNATURE", "PGP SIGNATURE"),
        altered(&scratch, &good, "SSH SIGNATURE", "NONSENSE"),
    ];
    scratch.git(&format!("config gpg.ssh.revocationFile {}/.git/lost.pub", scratch.root.display()));
    for setting in
        ["gpg.ssh.program false", "gpg.ssh.allowedSignersFile nowhere", "log.showSignature true"]
    {
        scratch.git(&format!("config {setting}"));
    }
    let allowed = format!("# keys\n\nowner {owner}old valid-before=\"20200101\" {old}lost {lost}");
    assert_eq!(
        signers(&scratch, &commits, allowed.as_bytes()),
        [(good, vec!["owner".into()])].into()
    );
    assert!(signers(&scratch, &commits, b"").is_empty());
    assert!(signers(&scratch, &[], allowed.as_bytes()).is_empty());
}

#[test]
fn every_principal_of_a_key_is_named() {
    for format in ["sha1", "sha256"] {
        let scratch = Scratch::empty();
        scratch.git(&format!("init --object-format={format}"));
        let (key, commit) = sign(&scratch, "key");
        let allowed =
            format!("a@example.com,a {key}mail namespaces=\"email\" {key}\"Ann Lee,a\" {key}");
        let signers = signers(&scratch, std::slice::from_ref(&commit), allowed.as_bytes());
        assert_eq!(signers[&commit], ["a@example.com", "a", "Ann Lee"]);
    }
}

#[test]
fn missing_program_is_an_error() {
    let error = require_program("no-such-ssh-keygen").unwrap_err();
    assert!(error.to_string().starts_with("cannot run `no-such-ssh-keygen`"));
}

#[test]
fn a_name_is_matched_against_patterns_and_negations() {
    let scratch = Scratch::empty();
    scratch.git("init");
    let (key, commit) = sign(&scratch, "key");
    let allowed = format!("*@example.com,!bob@example.com,an? {key}");
    let signatures = signatures(&scratch, std::slice::from_ref(&commit), allowed.as_bytes());
    let names =
        ["maya@example.com", "ann", "bob@example.com", "anna", "maya@example.org", "signer"];
    let signed = names.map(|name| signatures.is_signed_by(&commit, name).unwrap());
    assert_eq!(signed, [true, true, false, false, false, false]);
}

#[test]
fn a_git_that_reads_key_dates_by_the_clock_is_refused() {
    assert!(require_version("git version 2.34.1\n").is_err());
    assert!(require_version("git version 2.35.0\n").is_ok());
    assert!(require_version("git version 3.0.1.windows.1\n").is_ok());
}
