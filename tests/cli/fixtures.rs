//! Tests of the output that users see on the fixtures.

use crate::support::{repository, run_in};

fn shown(args: &[&str], status: i32) -> String {
    let ran = run_in(repository(), args, "");
    assert_eq!((ran.status, ran.stderr.as_str()), (status, ""));
    ran.stdout
}

#[test]
fn clean_files_draw_one_line() {
    assert_eq!(shown(&["check", "fixtures/clean"], 0), "Checked 18 files: 0 errors, 0 warnings.\n");
}

#[test]
fn faulty() {
    insta::assert_snapshot!(shown(&["check", "fixtures/faulty"], 1));
}

#[test]
fn own_policy() {
    insta::assert_snapshot!(shown(&["check", "fixtures/own-policy"], 1));
}

#[test]
fn own_policy_as_json() {
    insta::assert_snapshot!(shown(&["check", "fixtures/own-policy", "--format", "json"], 1));
}

#[test]
fn diff() {
    insta::assert_snapshot!(
        run_in(repository(), &["check", "fixtures/faulty", "--diff", "--unsafe-fixes"], "").stdout
    );
}

#[test]
fn explanation() {
    insta::assert_snapshot!(shown(&["explain", "agoragentic/router-needs-approval"], 0));
}
