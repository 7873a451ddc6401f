//! The index, trees and blobs.

use std::fs;
use std::thread;

use super::{Scratch, paths, text};
use crate::git::{Error, Oid};

#[test]
fn index_is_read_before_the_first_commit_in_both_object_formats() {
    for (format, digits) in [("sha1", 40), ("sha256", 64)] {
        let scratch = Scratch::empty();
        scratch.git(&format!("init --object-format={format}"));
        assert!(scratch.open().index().unwrap().files.is_empty());
        scratch.write("a/b.json", "staged").git("add -A");
        let repository = scratch.write("a/b.json", "later").open();
        let index = repository.index().unwrap().files;
        assert_eq!(repository.head().unwrap(), None);
        assert_eq!((paths(&index), index[0].blob.oid.len()), (vec!["a/b.json"], digits));
        assert_eq!(text(&repository, &index[0].blob.oid), "staged");

        let head = scratch.commit();
        scratch.git("gc");
        assert_eq!(text(&repository, &repository.tree(&head).unwrap().files[0].blob.oid), "later");
        assert_eq!(repository.log(None, &head).unwrap()[0].changes[0].path, "a/b.json");
    }
}

#[test]
fn submodules_and_intended_files_are_left_out_but_an_empty_file_stays() {
    let scratch = Scratch::new();
    let first = scratch.write("empty", "").commit();
    scratch.write("later", "{}").git("add -N later");
    scratch.git(&format!("update-index --add --cacheinfo 160000,{first},module"));
    let repository = scratch.open();
    assert_eq!(paths(&repository.index().unwrap().files), ["empty"]);
    scratch.git("commit -m module");
    assert_eq!(paths(&repository.tree(&scratch.head()).unwrap().files), ["empty"]);
    assert!(repository.log(Some(&first), &scratch.head()).unwrap()[0].changes.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn odd_names_and_links_survive() {
    use std::os::unix::ffi::OsStrExt;

    let scratch = Scratch::new();
    for name in [&b"-a \"b\"\t\n"[..], b":c", "\u{e9}".as_bytes(), b"\xff"] {
        scratch.write(std::ffi::OsStr::from_bytes(name), "x");
    }
    std::os::unix::fs::symlink(":c", scratch.root.join("link")).unwrap();
    let head = scratch.commit();
    let repository = scratch.open();
    for entries in [repository.index().unwrap().files, repository.tree(&head).unwrap().files] {
        assert_eq!(paths(&entries), ["-a \"b\"\t\n", ":c", "link", "\u{e9}", "\\xFF"]);
        assert_eq!(
            entries.iter().map(|entry| entry.blob.is_link).collect::<Vec<_>>(),
            [false, false, true, false, false]
        );
    }
}

#[test]
fn unmerged_index_is_an_error() {
    let scratch = Scratch::new();
    scratch.write("a", "base").commit();
    scratch.git("branch side");
    scratch.write("a", "ours").commit();
    scratch.git("checkout side");
    scratch.write("a", "theirs").commit();
    assert!(!scratch.command("merge main").output().unwrap().status.success());
    assert!(matches!(scratch.open().index(), Err(Error::Unmerged(path)) if path == "a"));
}

#[test]
fn sparse_index_is_expanded() {
    let scratch = Scratch::new();
    scratch.write("in/a", "1").write("out/deep/b", "2").commit();
    scratch.git("sparse-checkout init --cone --sparse-index");
    scratch.git("sparse-checkout set in");
    assert_eq!(scratch.git("ls-files --sparse"), "in/a\nout/");
    assert_eq!(paths(&scratch.open().index().unwrap().files), ["in/a", "out/deep/b"]);
}

#[test]
fn blobs_come_in_order_to_nested_readers_on_several_threads() {
    let scratch = Scratch::new();
    // Every tenth blob is too large for a pipe, and the last is too large for the fast path.
    let content = |n: usize| {
        format!("{n:02}").repeat(if n == 39 {
            600_000
        } else if n.is_multiple_of(10) {
            40_000
        } else {
            9
        })
    };
    (0..40).filter(|n| n % 3 != 0).for_each(|n| _ = scratch.write(format!("{n:02}"), content(n)));
    scratch.commit();
    scratch.git("gc");
    (0..40).step_by(3).for_each(|n| _ = scratch.write(format!("{n:02}"), content(n)));
    scratch.git("add -A");
    let repository = scratch.open();
    let index = repository.index().unwrap().files;
    let read_all = || {
        let oids: Vec<_> = index.iter().map(|entry| &entry.blob.oid).collect();
        let mut next = 0;
        let mut visit = |position: usize, size, blob: &mut dyn std::io::Read| {
            assert_eq!(text(&repository, oids[1]), content(1));
            let mut start = [0; 2];
            blob.read_exact(&mut start).unwrap();
            let expected = content(next);
            assert_eq!(
                (position, size, &start[..]),
                (next, expected.len() as u64, &expected.as_bytes()[..2])
            );
            next += 1;
        };
        repository.read_blobs(&oids, &mut visit).unwrap();
        assert_eq!(next, 40);
    };
    thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(read_all)));

    let mut seen = 0;
    repository.read_blobs(&vec![&index[1].blob.oid; 5000], &mut |_, _, _| seen += 1).unwrap();
    assert_eq!(seen, 5000);
}

#[test]
fn missing_or_damaged_object_is_an_error_and_spoils_no_later_read() {
    let scratch = Scratch::new();
    scratch.write("a", "packed").commit();
    scratch.git("gc");
    scratch.write("b", (0..999).map(|n| n.to_string()).collect::<String>()).git("add b");
    let repository = scratch.open();
    let index = repository.index().unwrap().files;
    let (good, damaged) = (&index[0].blob.oid, &index[1].blob.oid);
    let file = scratch.root.join(".git/objects").join(&damaged[..2]).join(&damaged[2..]);
    let stored = fs::read(&file).unwrap();
    fs::remove_file(&file).unwrap();
    fs::write(&file, &stored[..stored.len() / 2]).unwrap();
    for bad in [&Oid::from("1".repeat(40)), damaged] {
        let result = repository.read_blobs(&[good, bad, good], &mut |_, _, _| ());
        assert!(matches!(result, Err(Error::MissingObject(oid)) if oid == *bad));
        assert_eq!(text(&repository, good), "packed");
    }
}
