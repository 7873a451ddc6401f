//! Files that users stored with a release must keep working. Add to `tests/stored`; never edit it.

use crate::support::{Linted, repository, run_in};

#[test]
fn a_policy_configuration_and_baseline_of_version_1_keep_their_meaning() {
    let project = repository().join("tests/stored/v1");
    let linted = Linted::of(run_in(&project, &["check", "--format", "json"], ""));
    assert_eq!(
        (linted.rules(), linted.each("path")),
        (vec!["acme/https-only"], vec!["notes/new.yaml"])
    );
    assert_eq!(linted.each("severity"), ["warning"]);
    assert_eq!(linted.summary["suppressed"], 9);
    assert_eq!(
        run_in(&project, &["test", "policy"], "").stdout,
        "Ran 10 examples: 10 passed, 0 failed.\n"
    );
}
