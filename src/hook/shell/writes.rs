//! Finds the writes that a shell command spells out: an `echo`, a `printf` or a here-document that
//! goes into a file. All others are seen on disk afterwards.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::lexer::{Token, tokenize};
use crate::hook::replay::{Action, Operation};
use crate::paths;

const LONGEST_LINE: usize = 1 << 20;
const PLAIN_COMMANDS: [&str; 9] =
    ["", "cat", "cd", "echo", "ls", "mkdir", "printf", "tee", "touch"];
const KEYWORDS: [&str; 6] = ["{", "!", "if", "then", "else", "do"];

/// A word or a text, without its quotes.
#[derive(Clone, Default)]
struct Text {
    value: String,
    /// Whether the shell would expand or decode a part of it.
    is_inexact: bool,
}

#[derive(Default)]
struct Command {
    words: Vec<Text>,
    input: Option<Text>,
    /// The files that its output goes to, each with whether it is appended.
    outputs: Vec<(Text, bool)>,
    /// The operator that ends it.
    end: String,
}

pub fn shell_writes(line: &str, start: &Path) -> Vec<Operation> {
    let commands = commands(line);
    let has_others = commands.iter().any(|it| !PLAIN_COMMANDS.contains(&it.name()));
    let has_branches = commands.iter().any(Command::branches);
    let obscured: HashSet<_> = commands.iter().flat_map(Command::obscured_files).collect();
    let (mut piped, mut operations) = (None, Vec::new());
    for (command, folder) in commands.iter().zip(folders(&commands, start)) {
        let output = command.output(command.input.clone().or(piped.take()));
        for (name, appends) in command.files() {
            let (Some(text), Some(path)) = (&output, locate(name, folder.as_deref())) else {
                continue;
            };
            let is_known = !text.is_inexact && !has_branches && !obscured.contains(&*name.value);
            let action = match (is_known, appends) {
                (true, false) => Action::Write,
                // Another command may have made the file that this one adds to.
                (true, true) if !has_others => Action::Append,
                _ => Action::Mention,
            };
            operations.push(Operation { path, action: action(text.value.clone()) });
        }
        let pipes = matches!(&*command.end, "|" | "|&") && command.outputs.is_empty();
        piped = output.filter(|_| pipes);
    }
    operations
}

/// The folders that the commands of a line run in, as far as they are known.
pub fn shell_folders(line: &str, start: &Path) -> Vec<PathBuf> {
    let mut all: Vec<_> = folders(&commands(line), start).flatten().collect();
    all.insert(0, start.to_owned());
    all.dedup();
    all
}

/// The folder of each command.
fn folders(commands: &[Command], start: &Path) -> impl Iterator<Item = Option<PathBuf>> {
    let (mut folder, mut outer) = (Some(start.to_owned()), Vec::new());
    commands.iter().map(move |command| {
        let own = folder.clone();
        if matches!(command.name(), "cd" | "pushd" | "popd") {
            folder = command.words.get(1).and_then(|name| locate(name, own.as_deref()));
        }
        match command.end.as_str() {
            "(" => outer.push(folder.clone()),
            // A pattern of `case` ends with one that was never opened.
            ")" if !outer.is_empty() => folder = outer.pop().flatten(),
            _ => {}
        }
        own
    })
}

fn commands(line: &str) -> Vec<Command> {
    if line.len() > LONGEST_LINE {
        return Vec::new();
    }
    let mut tokens = tokenize(line).into_iter();
    let (mut all, mut command, mut stream) = (Vec::new(), Command::default(), None);
    while let Some(token) = tokens.next() {
        let mut operand = || match tokens.next() {
            Some(Token::Word(word) | Token::Stream(word)) => Text::of_word(word),
            _ => Text::default(),
        };
        let redirected = stream.take();
        match token {
            Token::Stream(number) => stream = Some(number),
            Token::Word(word) if command.words.is_empty() && KEYWORDS.contains(&word) => {}
            Token::Word(word) => command.words.push(Text::of_word(word)),
            Token::HereDocument { tag, body } => {
                let is_inexact =
                    !tag.contains(['\'', '"', '\\']) && body.contains(['$', '`', '\\']);
                command.input = Some(Text { value: body, is_inexact });
            }
            Token::Operator(operator @ (">" | ">|" | ">>" | "&>" | "&>>")) => {
                let output = (operand(), operator.ends_with(">>"));
                command.outputs.extend(redirected.is_none_or(|it| it == "1").then_some(output));
            }
            Token::Operator("<<<") => command.input = Some(Text::joined(&[operand()], "\n")),
            Token::Operator("<" | "<>" | "<&" | ">&") => drop(operand()),
            // A pipeline may go on in the next line.
            Token::Operator("\n") if command.is_empty() => {}
            Token::Operator(end) => {
                all.push(Command { end: end.to_owned(), ..std::mem::take(&mut command) });
            }
        }
    }
    all.push(command);
    all
}

impl Command {
    fn is_empty(&self) -> bool {
        self.words.is_empty() && self.outputs.is_empty() && self.input.is_none()
    }

    fn name(&self) -> &str {
        self.words.first().map_or("", |word| paths::file_name(&word.value))
    }

    /// Its leading options, and the words after them.
    fn arguments(&self) -> (&[Text], &[Text]) {
        let all = self.words.get(1..).unwrap_or_default();
        let is_option = |word: &&Text| match self.name() {
            "echo" => matches!(&*word.value, "-n" | "-e" | "-E" | "-ne" | "-en"),
            _ => word.value.starts_with('-') && !word.value.contains(char::is_whitespace),
        };
        all.split_at(all.iter().take_while(is_option).count())
    }

    fn has_option(&self, letter: char) -> bool {
        self.arguments().0.iter().any(|option| option.value.contains(letter))
    }

    /// What it prints, if its words and its input show that.
    fn output(&self, input: Option<Text>) -> Option<Text> {
        match (self.name(), self.arguments().1) {
            ("echo", words) => {
                let text = Text::joined(words, if self.has_option('n') { "" } else { "\n" });
                Some(if self.has_option('e') { text.decoded() } else { text })
            }
            ("printf", [format, values @ ..]) => Some(format.clone().decoded().filled(values)),
            ("cat", []) | ("tee", _) => input,
            _ => None,
        }
    }

    /// The files that it writes, each with whether it appends.
    fn files(&self) -> impl Iterator<Item = (&Text, bool)> {
        let teed = self.arguments().1.iter().filter(|_| self.name() == "tee");
        let redirected = self.outputs.iter().map(|(name, appends)| (name, *appends));
        teed.map(|name| (name, self.has_option('a'))).chain(redirected)
    }

    /// Whether it shows that some commands may run never, or more than once.
    fn branches(&self) -> bool {
        self.end == "||" || matches!(self.name(), "fi" | "done" | "esac")
    }

    /// The files whose final text cannot be worked out after this command.
    fn obscured_files(&self) -> HashSet<&str> {
        let written: HashSet<_> = self.files().map(|(name, _)| &*name.value).collect();
        let named: HashSet<_> = match self.name() {
            "tee" => return HashSet::new(),
            "cat" | "git" => HashSet::new(),
            _ => self.words.iter().map(|word| &*word.value).collect(),
        };
        let is_exact = self.output(self.input.clone()).is_some_and(|it| !it.is_inexact);
        if is_exact { &named - &written } else { &named | &written }
    }
}

impl Text {
    fn of_word(word: &str) -> Self {
        let is_literal =
            word.starts_with('\'') && word[1..].find('\'') == word.len().checked_sub(2);
        let value = shlex::split(word).map(|parts| parts.join(" "));
        let is_inexact = value.is_none() || !is_literal && word.contains(['$', '`']);
        Self { value: value.unwrap_or_else(|| word.to_owned()), is_inexact }
    }

    fn joined(words: &[Self], end: &str) -> Self {
        let values: Vec<_> = words.iter().map(|word| word.value.as_str()).collect();
        Self { value: values.join(" ") + end, is_inexact: words.iter().any(|it| it.is_inexact) }
    }

    /// With the common escapes decoded.
    fn decoded(self) -> Self {
        let value = self.value.replace("\\n", "\n").replace("\\t", "\t");
        Self { is_inexact: self.is_inexact || value.contains('\\'), value }
    }

    /// This format of `printf`, with a value for each `%s`. Values left over get a line each.
    fn filled(self, values: &[Self]) -> Self {
        let is_inexact = self.is_inexact
            || values.iter().any(|it| it.is_inexact)
            || self.value.matches('%').count() != values.len()
            || self.value.matches("%s").count() != values.len();
        let (mut parts, mut values) = (self.value.split("%s"), values.iter().map(|it| &*it.value));
        let mut value = parts.next().unwrap_or_default().to_owned();
        parts.for_each(|part| value.extend([values.next().unwrap_or_default(), part]));
        value.extend(values.flat_map(|rest| [rest, "\n"]));
        Self { value, is_inexact }
    }
}

/// The path that a word names. `None` if that depends on a variable or an unknown folder.
fn locate(word: &Text, folder: Option<&Path>) -> Option<PathBuf> {
    let in_home = ["~/", "$HOME/", "${HOME}/"].iter().find_map(|it| word.value.strip_prefix(it));
    let name = in_home.unwrap_or(&word.value);
    let start = match in_home {
        Some(_) => std::env::home_dir()?,
        None if Path::new(name).is_absolute() => PathBuf::new(),
        None => folder?.to_owned(),
    };
    (!name.contains(['$', '`', '*']) && !["", "-"].contains(&name)).then(|| start.join(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn writes(line: &str) -> Vec<String> {
        let shown = |Operation { path, action }| {
            let path = paths::relative(Path::new("/p"), &paths::normalize(&path));
            match action {
                Action::Write(text) => format!("{path} = {text}"),
                Action::Append(text) => format!("{path} + {text}"),
                Action::Mention(text) => format!("{path} ~ {text}"),
                _ => String::new(),
            }
        };
        shell_writes(line, Path::new("/p")).into_iter().map(shown).collect()
    }

    #[test]
    fn plain_writes_are_worked_out() {
        for (line, expected) in [
            ("echo 'a  $b' c >> x.md", &["x.md + a  $b c\n"][..]),
            ("echo -n \"a\\\"b\">x 2>err", &["x = a\"b"]),
            ("echo '- a' 1>x; echo -e 'b\\nc' >>x", &["x = - a\n", "x + b\nc\n"]),
            ("printf '%s: %s\\n' a b > x", &["x = a: b\n"]),
            ("mkdir d && cd d && cat > x <<'EOF'\n$a\nEOF", &["d/x = $a\n"]),
            (
                "(cd d; cat <<-E | tee -a x y >/dev/null\n\ta\nE\n); echo b > z",
                &["d/x + a\n", "d/y + a\n", "../dev/null = a\n", "z = b\n"],
            ),
            ("tee x <<< a", &["x = a\n"]),
            ("echo a |\n  tee x; echo b |& tee y", &["x = a\n", "y = b\n"]),
            ("v=$((2*((1+2)*3))); [[ a =~ ^a+(b(c))$ ]]; echo a > x; echo \\", &["x = a\n"]),
            ("echo a > x\necho 'b > y", &["x = a\n"]),
            ("cat > x <<'' ", &["x = "]),
            ("cat > x <<E\na", &["x = a\n"]),
            ("cat 0<<E > x\na\nE", &["x = a\n"]),
        ] {
            assert_eq!(writes(line), expected, "{line}");
        }
    }

    #[test]
    fn a_text_that_may_not_be_the_whole_file_is_only_mentioned() {
        for (line, text) in [
            ("echo \"a $b\" > x", "a $b\n"),
            ("cat > x <<E\n$(date)\nE", "$(date)\n"),
            ("printf '%s\\n' a b > x", "a\nb\n"),
            ("echo '[' > x; jq . y >> x", "[\n"),
            ("echo a > x; sed -i s/a/b/ x", "a\n"),
            ("cp y/x . && echo a >> x", "a\n"),
            ("case b in b) echo a > x;; esac", "a\n"),
            ("test -f y || echo a > x", "a\n"),
        ] {
            assert_eq!(writes(line), [format!("x ~ {text}")], "{line}");
        }
    }

    #[test]
    fn other_commands_show_no_write() {
        let deep = format!("echo {} > x", "$(".repeat(100_000));
        for line in [
            "echo 'a > x'",
            "echo a 2> x",
            "echo a > $X",
            "cd $D; echo a > x",
            "cat y > x",
            "echo a | sha1sum > x",
            "echo 'a > x",
            "# echo a > x",
            "echo a >&2",
            &deep,
        ] {
            assert_eq!(writes(line), [""; 0], "{line}");
        }
    }
}
