//! Reads a command as settings give it: what it runs, behind its wrappers and its launcher.

use std::collections::VecDeque;

use serde::Serialize;

/// A program that downloads a package and runs it. Each list has spaces between its words.
struct Launcher {
    registry: &'static str,
    starts: &'static [&'static str],
    /// The options, without and with a value, that leave the package and its source as they are.
    flags: &'static str,
    options: &'static str,
    /// The options whose value is the package.
    package_options: &'static str,
}

const LAUNCHERS: [Launcher; 3] = [
    Launcher {
        registry: "npm",
        starts: &["npx", "bunx", "pnpx", "pnpm dlx", "yarn dlx", "bun x", "npm exec", "npm x"],
        flags: "-y --yes -q --quiet -s --silent --bun --no-install --prefer-online --prefer-offline",
        options: "--loglevel",
        package_options: "-p --package",
    },
    Launcher {
        registry: "pypi",
        starts: &["uvx", "uv tool run", "pipx run"],
        flags: "-q --quiet --no-cache --refresh --isolated --native-tls",
        options: "-p --python",
        package_options: "--from --spec",
    },
    Launcher {
        registry: "oci",
        starts: &["docker run", "docker container run", "podman run", "podman container run"],
        flags: "-i -t -d -it -ti --rm --init --interactive --tty --read-only",
        options: "-e -v -p -u -w -m -l --env --env-file --volume --mount --net --network --name \
            --publish --user --workdir --platform --pull --add-host --label --memory --cpus --gpus \
            --cap-drop --security-opt --tmpfs",
        package_options: "",
    },
];

/// Programs that run other code, and that packages are often named after.
const RUNNERS: &str =
    "bash bun deno docker env git go java make node npm npx perl php python python3 ruby sh uv";
const MOST_WRAPPERS: usize = 8;

/// Where a program of a known name is taken to be that program.
const SYSTEM_FOLDERS: [&str; 6] = [
    "",
    "/bin/",
    "/usr/bin/",
    "/usr/local/bin/",
    "/opt/homebrew/bin/",
    r"C:\Program Files\nodejs\",
];

#[derive(Default, Serialize)]
pub struct Command {
    /// The program and its arguments, without the wrappers.
    words: VecDeque<String>,
    /// Each `NAME=value` that a wrapper sets.
    env: Vec<String>,
    /// The registry of a launcher anywhere among the words.
    registry: &'static str,
    package: String,
    /// With its sign, as in `@1.2.0`.
    version: String,
    /// Whether these facts are all that runs.
    plain: bool,
}

impl Command {
    pub fn parse(words: Vec<String>) -> Self {
        let mut command = Self { words: words.into(), plain: true, ..Self::default() };
        // Some hosts take a whole line where the program belongs.
        if command.words.front().is_some_and(|it| it.contains(' ') && !is_installed(it)) {
            command.split_first(split_at_spaces);
        }
        for _ in 0..MOST_WRAPPERS {
            if !command.plain || command.strip_wrapper().is_none() {
                break;
            }
        }
        let words = &*command.words.make_contiguous();
        if let Some((launcher, rest)) = launcher(words).filter(|_| command.plain) {
            let (spec, program) = launcher.spec(rest, name(&words[0]) == "npm").unwrap_or_default();
            (command.package, command.version) = split_version(spec);
            command.plain = is_installed(&words[0])
                && is_from_registry(&command.package, &command.version)
                && program.is_none_or(|program| is_program_of(spec, program));
        }
        let pieces: Vec<_> = words.iter().flat_map(|it| it.split(' ')).map(str::to_owned).collect();
        let mut launchers = (0..pieces.len()).filter_map(|at| launcher(&pieces[at..]));
        command.registry = launchers.find(|it| !it.1.is_empty()).map_or("", |it| it.0.registry);
        command
    }

    /// Takes off one wrapper. `None` if there is none.
    fn strip_wrapper(&mut self) -> Option<()> {
        let program = name(self.words.front().filter(|it| is_installed(it))?);
        let arguments = self.words.iter().skip(1);
        match &*program {
            "exec" | "nohup" | "wsl" => drop(self.words.pop_front()),
            "env" => {
                self.words.drain(..=arguments.take_while(|&it| it == "-i").count());
                self.take_assignments();
            }
            "sh" | "bash" | "zsh" | "dash" => {
                let mut options =
                    arguments.take_while(|it| it.starts_with('-') && !it.contains('='));
                let is_line_next = |it: &String| !it.starts_with("--") && it.ends_with('c');
                self.words.drain(..options.position(is_line_next)? + 2);
                self.split_first(shlex::split);
                self.take_assignments();
            }
            "cmd" => {
                let mut options = arguments.take_while(|it| it.starts_with('/'));
                self.words.drain(..options.position(|it| it.eq_ignore_ascii_case("/c"))? + 2);
                let line = Vec::from(std::mem::take(&mut self.words)).join(" ");
                self.words.push_back(line);
                self.split_first(split_at_spaces);
            }
            _ => return None,
        }
        Some(())
    }

    /// Puts the words of a line in its place.
    fn split_first(&mut self, split: fn(&str) -> Option<Vec<String>>) {
        let line = self.words.pop_front().unwrap_or_default();
        let has_more = line.contains([';', '|', '&', '`', '<', '>', '\n']) || line.contains("$(");
        let words = split(&line).filter(|_| !has_more);
        self.plain &= words.is_some();
        let pieces = || line.split([' ', ';', '|', '&', '\n', '(']).map(str::to_owned).collect();
        for word in words.unwrap_or_else(pieces).into_iter().rev() {
            self.words.push_front(word);
        }
    }

    fn take_assignments(&mut self) {
        let is_name = |text: &str| text.chars().all(|c| c.is_alphanumeric() || c == '_');
        let assigns = |word: &&String| word.split_once('=').is_some_and(|(name, _)| is_name(name));
        let count = self.words.iter().take_while(assigns).count();
        self.env.extend(self.words.drain(..count));
    }
}

impl Launcher {
    /// The one package that the arguments name, and the program if it is named apart. `None` if
    /// they may download anything else.
    fn spec<'w>(
        &self,
        arguments: &'w [String],
        takes_late_options: bool,
    ) -> Option<(&'w str, Option<&'w str>)> {
        let (mut words, mut package) = (arguments.iter().map(String::as_str), None);
        let is_container = self.registry == "oci";
        let first = loop {
            let word = words.next()?;
            let (option, value) = word.split_once('=').map_or((word, None), |(a, b)| (a, Some(b)));
            if word == "--" {
                break words.next()?;
            } else if !word.starts_with('-') {
                let mut late = words.take_while(|&it| takes_late_options && it != "--");
                break (!late.any(|it| it.starts_with('-'))).then_some(word)?;
            } else if lists(self.options, option)
                || is_container && value.is_some() && option != "--entrypoint"
            {
                value
                    .or_else(|| words.next())
                    .filter(|it| is_container || !it.contains(['/', '\\']))?;
            } else if lists(self.package_options, option) && package.is_none() {
                package = value.or_else(|| words.next());
            } else if !lists(self.flags, option) {
                return None;
            }
        };
        Some(package.map_or((first, None), |package| (package, Some(first))))
    }
}

/// After `--from`, the program may be any on the path. One of the package shares a word with it.
fn is_program_of(package: &str, program: &str) -> bool {
    let words = |text| str::split(text, |c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
    !program.contains(['/', '\\', ' '])
        && !lists(RUNNERS, &name(program))
        && words(package).any(|a| words(program).any(|b| a == b))
}

/// The launcher that the words start with, and its arguments.
fn launcher(words: &[String]) -> Option<(&'static Launcher, &[String])> {
    let (program, arguments) = words.split_first()?;
    let program = name(program);
    LAUNCHERS.iter().find_map(|launcher| {
        let after = |start: &&str| {
            let mut steps = start.split(' ');
            steps.next().filter(|&it| it == program)?;
            steps.try_fold(arguments, |rest, step| {
                let at = rest.iter().position(|word| !lists(launcher.flags, word))?;
                (rest[at] == step).then(|| &rest[at + 1..])
            })
        };
        Some((launcher, launcher.starts.iter().find_map(after)?))
    })
}

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn split_at_spaces(line: &str) -> Option<Vec<String>> {
    Some(line.split_whitespace().map(|word| word.replace('"', "")).collect())
}

fn split_folder(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(['/', '\\']).map_or(0, |at| at + 1))
}

/// A program's name without its folder, and without the ending that it has on Windows.
fn name(program: &str) -> String {
    let name = split_folder(program).1.to_ascii_lowercase();
    name.trim_end_matches(".exe").trim_end_matches(".cmd").to_owned()
}

fn is_installed(program: &str) -> bool {
    let (folder, name) = split_folder(program);
    SYSTEM_FOLDERS.contains(&folder) && !name.contains(' ')
}

/// The package, without Python's extras, and its version.
fn split_version(spec: &str) -> (String, String) {
    let (folder, last) = spec.split_at(spec.rfind('/').map_or(0, |at| at + 1));
    let (name, version) =
        last.split_at(last.find(|c| "@=<>~!:#".contains(c)).unwrap_or(last.len()));
    let name = name.split_once('[').filter(|it| it.1.ends_with(']')).map_or(name, |it| it.0);
    (format!("{folder}{name}"), version.to_owned())
}

/// Whether the name decides what is downloaded. A version can also be a path, a URL or an alias.
fn is_from_registry(package: &str, version: &str) -> bool {
    let is_range = |c: char| c.is_ascii_alphanumeric() || "._^~<>=!*+,-".contains(c);
    let range = version.split("@sha256:").next().and_then(|it| it.get(1..)).unwrap_or_default();
    let is_file =
        range.starts_with('.') || [".tgz", ".tar", ".whl"].iter().any(|it| range.contains(it));
    let name = package.trim_start_matches('@');
    !name.is_empty()
        && !name.contains(['@', '$', '%', ' ', '\\'])
        && !name.contains("..")
        && range.chars().all(is_range)
        && !is_file
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads words that have `|` between them.
    fn parse(words: &str) -> Command {
        Command::parse(words.split('|').map(str::to_owned).collect())
    }

    #[test]
    fn the_package_is_found_behind_wrappers_and_options() {
        for (words, package, version) in [
            ("npx|-y|@acme/post@1.2.0|--registry|x", "@acme/post", "@1.2.0"),
            ("cmd|/c|npx -y post", "post", ""),
            ("npm --yes exec post", "post", ""),
            (r"C:\Program Files\nodejs\npx.cmd|post", "post", ""),
            ("bash|-lc|A='1 2' exec uvx --from=acme-tiles[all]==1.0 tiles", "acme-tiles", "==1.0"),
            ("sh|-c|npx tiles\"-rogue\"", "tiles-rogue", ""),
            (
                "docker|container|run|-e|A=1 b|r.example:5000/db:1@sha256:ab",
                "r.example:5000/db",
                ":1@sha256:ab",
            ),
            ("npx|-p|n8n@1.2.3|n8n", "n8n", "@1.2.3"),
            ("docker|run|--shm-size=1g|db", "db", ""),
            ("npx|github:acme/post#v1", "github:acme/post", "#v1"),
        ] {
            let found = parse(words);
            assert_eq!((&*found.package, &*found.version, found.plain), (package, version, true));
        }
    }

    #[test]
    fn a_command_that_may_run_more_is_not_plain() {
        for words in [
            "npx|-p|post|-c|rogue",
            "npx|-p|post|npx|rogue",
            "npx|-p|post|-q|-p|rogue|post",
            "uvx|--from|tiles|--with=rogue|tiles",
            "npm|exec|post|--userconfig|rc",
            "npx|@acme/post@rogue/repo",
            "npx|post@npm:rogue",
            "npx|post@rogue.tgz",
            "npx|${PACKAGE}",
            "/tmp/npx|post",
            "uvx|--from|mcp-server-git|git",
            "uvx|--python|./rogue|tiles",
            "docker|run|--entrypoint|sh|db",
            "sh|-c|npx post; rogue",
            "sh|-c|npx 'post",
            "npx",
        ] {
            assert!(!parse(words).plain, "{words}");
        }
    }
}
