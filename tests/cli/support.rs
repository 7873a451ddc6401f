//! A scratch project, and the records that most tests start from.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const ROUTER: &str = "agoragentic/router-needs-approval";
/// The variable that names the home folder.
pub const HOME: &str = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
pub const FORMATS: [&str; 8] =
    ["markdown", "human", "short", "json", "sarif", "github", "gitlab", "junit"];

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A valid memory candidate with these fields changed.
pub fn memory(changes: Value) -> Value {
    let pack = fs::read_to_string(repository().join("rules/agoragentic/kinds.yaml")).unwrap();
    let mut record =
        serde_yaml::from_str::<Value>(&pack).unwrap()["kinds"]["memory-candidate"]["sample"].take();
    record.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    record
}

pub fn good(id: &str) -> Value {
    memory(json!({"candidate_id": id}))
}

/// A candidate that breaks [`ROUTER`], and no other rule.
pub fn bad(id: &str) -> Value {
    memory(json!({"candidate_id": id, "can_influence_router": true, "owner_approved": false}))
}

/// An AWS key id, put together here so that the repository holds none.
pub fn token(nth: u8) -> String {
    format!("{}{}Q7ZP4WM2XK6RT3B{}", "AK", "IA", char::from(b'A' + nth))
}

pub fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}

pub fn yaml(value: &Value) -> String {
    serde_yaml::to_string(value).unwrap()
}

/// A property test runner that generates the same cases on every run.
pub fn seeded(cases: u32) -> TestRunner {
    let config =
        Config { cases, failure_persistence: None, max_shrink_iters: 64, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

/// A command that is isolated from this machine's git settings, with colour off.
pub fn command(program: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_"))
    {
        command.env_remove(name);
    }
    command
        .current_dir(folder)
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
        .env_remove("CLAUDE_PROJECT_DIR")
        .env("NO_COLOR", "1");
    command
}

pub fn candlint(folder: &Path) -> Command {
    command(env!("CARGO_BIN_EXE_candlint"), folder)
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run_in(folder: &Path, args: &[&str], stdin: &str) -> Ran {
    let piped = Stdio::piped;
    let mut child =
        candlint(folder).args(args).stdin(piped()).stdout(piped()).stderr(piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
    Ran::of(child.wait_with_output().unwrap())
}

impl Ran {
    pub fn of(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

#[derive(Debug)]
pub struct Linted {
    pub findings: Vec<Value>,
    pub summary: Value,
    pub stderr: String,
}

impl Linted {
    pub fn of(ran: Ran) -> Self {
        assert!(ran.status < 2, "{ran:#?}");
        let mut report: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!(ran.status, i32::from(report["summary"]["errors"] != 0));
        Self {
            findings: report["findings"].as_array().unwrap().clone(),
            summary: report["summary"].take(),
            stderr: ran.stderr,
        }
    }

    /// One field of each finding.
    pub fn each(&self, field: &str) -> Vec<&str> {
        self.findings.iter().map(|finding| finding[field].as_str().unwrap()).collect()
    }

    pub fn rules(&self) -> Vec<&str> {
        self.each("rule")
    }

    #[track_caller]
    pub fn assert_clean(&self) {
        assert_eq!(self.each("message"), [""; 0]);
    }
}

pub struct Project {
    pub root: PathBuf,
    _folder: TempDir,
}

impl Project {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { root: dunce::canonicalize(folder.path()).unwrap(), _folder: folder }
    }

    /// A project with a pack `t`, whose kind `item` claims the folder `data` and has these rules.
    pub fn with_rules(rules: &[Value]) -> Self {
        let rule = |(nth, fields): (usize, &Value)| {
            let mut rule = json!({"id": format!("r{nth}"), "kind": "item", "message": "refused"});
            rule.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
            rule
        };
        let rules: Vec<_> = rules.iter().enumerate().map(rule).collect();
        let project = Self::new();
        project.write(
            "policy/t.yaml",
            yaml(&json!({"pack": "t", "kinds": {"item": {"files": ["data/**"]}}, "rules": rules})),
        );
        project.write("candlint.yaml", "policies: [policy]\n");
        project
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn json(&self, name: &str, value: &Value) -> &Self {
        self.write(name, pretty(value))
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, target: impl AsRef<Path>) -> &Self {
        std::os::unix::fs::symlink(target, self.root.join(name)).unwrap();
        self
    }

    pub fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.root.join(name)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap()
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        run_in(&self.root, args, "")
    }

    pub fn lint(&self, args: &[&str]) -> Linted {
        self.lint_in(".", args)
    }

    pub fn lint_in(&self, folder: &str, args: &[&str]) -> Linted {
        Linted::of(run_in(
            &self.root.join(folder),
            &[&["check", "--format", "json"], args].concat(),
            "",
        ))
    }

    /// Asserts exit status 2, and returns standard error.
    #[track_caller]
    pub fn refuses(&self, args: &[&str], saying: &str) -> String {
        let ran = self.run(args);
        assert!(ran.status == 2 && ran.stderr.contains(saying), "expected {saying:?} in {ran:#?}");
        ran.stderr
    }

    /// The text under a finding that lies on one line.
    pub fn spanned(&self, finding: &Value) -> String {
        let number = |end: &str, part: &str| finding[end][part].as_u64().unwrap() as usize - 1;
        let text = self.read(finding["path"].as_str().unwrap());
        let line = text.lines().nth(number("start", "line")).unwrap();
        line.chars().take(number("end", "column")).skip(number("start", "column")).collect()
    }

    pub fn git(&self, args: &[&str]) -> String {
        let identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"];
        let output = command("git", &self.root)
            .args(identity)
            .args(args)
            .output()
            .expect("cannot run `git`");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub fn stage(&self) -> &Self {
        if !self.root.join(".git").exists() {
            self.git(&["init", "-b", "main"]);
        }
        self.git(&["add", "-A"]);
        self
    }

    /// Makes a key, and lists it for these principals in a signers file that candlint.yaml names.
    pub fn trust_key(&self, principals: &str) -> &Self {
        self.stage().keygen(&["-t", "ed25519", "-N", "", "-f", ".git/key"]);
        self.write("signers", format!("{principals} {}", self.read(".git/key.pub")));
        self.write("candlint.yaml", "signers: signers\n")
    }

    pub fn keygen(&self, args: &[&str]) {
        let status = command("ssh-keygen", &self.root).arg("-q").args(args).status();
        assert!(status.expect("cannot run `ssh-keygen`").success());
    }

    /// Commits with a signature by the key or certificate at this path.
    pub fn commit_signed(&self, key: impl AsRef<Path>) -> String {
        let key = format!("user.signingkey={}", self.root.join(key).display());
        self.stage().git(&[
            "-c",
            "gpg.format=ssh",
            "-c",
            &key,
            "commit",
            "-S",
            "--allow-empty",
            "-m",
            "signed",
        ]);
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn commit(&self) -> String {
        self.stage().git(&["commit", "--allow-empty", "-m", "change"]);
        self.git(&["rev-parse", "HEAD"])
    }
}
