//! What is kept between runs.

use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;

use crate::support::{Project, Ran, candlint, seeded, token};

const NOTE: &str = "Ask `TileCache` in `a.py`, on React 18.\n";

fn report(project: &Project, cache: &Project, args: &[&str]) -> String {
    let mut command = candlint(&project.root);
    command.env("XDG_CACHE_HOME", &cache.root).args(["check", "--format", "short"]).args(args);
    Ran::of(command.output().unwrap()).stdout
}

fn stored(cache: &Project) -> Vec<PathBuf> {
    let entries = fs::read_dir(cache.root.join("candlint/repositories")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn start() -> Project {
    let project = Project::new();
    project.write("a.py", "class TileCache:\n").write("package.json", r#"{"react": "18"}"#);
    project.write("AGENTS.md", NOTE).commit();
    project
}

#[test]
fn it_changes_no_result_whatever_happens_between_runs() {
    let check = |steps: Vec<u8>| {
        let (project, cache) = (start(), Project::new());
        for step in steps {
            match step {
                0 => _ = project.write("a.py", "class TileStore:\n"),
                1 => _ = project.write("a.py", "class TileCache:\n"),
                2 => _ = project.write("package.json", r#"{"react": "19"}"#),
                3 => _ = project.write("AGENTS.md", format!("# Tiles\n\n{NOTE}")),
                4 => _ = project.git(&["rm", "-f", "--ignore-unmatch", "a.py"]),
                5 => _ = project.git(&["reset", "--hard"]),
                _ => _ = project.commit(),
            }
            prop_assert_eq!(
                report(&project, &cache, &[]),
                report(&project, &cache, &["--no-cache"])
            );
        }
        Ok(())
    };
    seeded(6).run(&prop::collection::vec(0..8_u8, 8), check).unwrap();
}

#[test]
fn it_holds_no_token_survives_damage_and_can_be_turned_off() {
    let (project, cache) = (start(), Project::new());
    let name = format!("{}.py", token(1));
    project.write(&name, format!("key = '{}'\n", token(2))).commit();
    project.remove(&name).remove("a.py").commit();
    let expected = report(&project, &cache, &["--no-cache"]);
    assert!(expected.contains("stale-symbol") && stored(&cache).is_empty(), "{expected}");
    assert_eq!(report(&project, &cache, &[]), expected);
    assert!(!stored(&cache).is_empty());
    for path in stored(&cache) {
        let bytes = fs::read(&path).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains(&token(0)[4..19]));
        fs::write(path, &bytes[..bytes.len() / 2]).unwrap();
    }
    assert_eq!(report(&project, &cache, &[]), expected);
}

#[cfg(unix)]
#[test]
fn what_git_failed_to_tell_is_not_kept() {
    use std::os::unix::fs::PermissionsExt;

    let (project, cache, tools) = (start(), Project::new(), Project::new());
    let failing =
        "#!/bin/sh\ncase \"$*\" in *diff-index*) exit 1 ;; esac\nPATH=${PATH#*:} exec git \"$@\"\n";
    tools.write("git", failing);
    fs::set_permissions(tools.root.join("git"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", tools.root.display(), std::env::var("PATH").unwrap());
    let mut command = candlint(&project.write("a.py", "pass\n").root);
    command.env("XDG_CACHE_HOME", &cache.root).env("PATH", path).arg("check");
    let ran = Ran::of(command.output().unwrap());
    assert!(ran.stderr.contains("`git diff-index` failed"), "{ran:#?}");
    assert!(report(&project, &cache, &[]).contains("stale-symbol"));
}
