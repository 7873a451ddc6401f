//! SSH signatures, with keys made for the test.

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
            .unwrap()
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
    let repository = scratch.open();
    assert_eq!(
        repository.signers(&commits, allowed.as_bytes()).unwrap(),
        [(good, vec!["owner".into()])].into()
    );
    assert!(repository.signers(&commits, b"").unwrap().is_empty());
    assert!(repository.signers(&[], allowed.as_bytes()).unwrap().is_empty());
}

#[test]
fn every_principal_of_a_key_is_named() {
    for format in ["sha1", "sha256"] {
        let scratch = Scratch::empty();
        scratch.git(&format!("init --object-format={format}"));
        let (key, commit) = sign(&scratch, "key");
        let allowed =
            format!("a@example.com,a {key}mail namespaces=\"email\" {key}\"Ann Lee,a\" {key}");
        let signers =
            scratch.open().signers(std::slice::from_ref(&commit), allowed.as_bytes()).unwrap();
        assert_eq!(signers[&commit], ["a@example.com", "a", "Ann Lee"]);
    }
}

#[test]
fn missing_program_is_an_error() {
    let error = require_program("no-such-ssh-keygen").unwrap_err();
    assert!(error.to_string().starts_with("cannot run `no-such-ssh-keygen`"));
}
