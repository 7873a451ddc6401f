//! Over random histories, a certain fix points at the text that the note cited.

use std::cell::Cell;

use proptest::prelude::*;

use crate::support::{Project, seeded};

const NOTE: &str = ".serena/memories/layout.md";
const FILES: usize = 3;
const LINES: usize = 40;

#[derive(Clone, Debug)]
enum Change {
    Rename,
    Delete,
    Copy,
    Insert(usize),
    Remove(usize),
    Rewrite,
    MoveToEnd(usize),
    /// Changes a word on each line of the note.
    Reword,
}

struct Source {
    path: Option<String>,
    lines: Vec<String>,
}

/// A file, and the first and the last line of it. Without lines the path alone is cited.
type Citation = (usize, Option<(usize, usize)>);

/// Generates a source file. Every fourth line is a bare `}`, and every tenth is a repeated line.
fn source(file: usize) -> Source {
    let line = |nth: usize| match nth {
        _ if nth % 4 == 3 => "}".to_owned(),
        _ if nth.is_multiple_of(10) => "return cached;".to_owned(),
        _ => format!("let v{file}x{nth} = load({file}, {nth});"),
    };
    Source { path: Some(format!("src/part{file}.rs")), lines: (0..LINES).map(line).collect() }
}

fn note(citations: &[Citation], word: &str) -> String {
    let line = |(nth, &(file, lines)): (usize, &Citation)| {
        let place = match lines {
            None => String::new(),
            Some((first, last)) if first == last => format!(":{first}"),
            Some((first, last)) => format!(":{first}-{last}"),
        };
        format!("- Step {nth} {word} `src/part{file}.rs{place}`\n")
    };
    citations.iter().enumerate().map(line).collect()
}

fn apply(project: &Project, source: &mut Source, change: &Change, at: usize, step: usize) {
    let Some(old) = source.path.take() else { return };
    let (lines, new) = (&mut source.lines, format!("lib/step{step}.rs"));
    let at = at % lines.len();
    let stretch = |count: usize| at..(at + count).min(lines.len() - 1).max(at);
    project.remove(&old);
    match *change {
        Change::Delete => return,
        Change::Copy => _ = project.write(&new, lines.join("\n")),
        Change::Insert(count) => {
            drop(lines.splice(at..at, (0..count).map(|nth| format!("import m{step}n{nth};"))));
        }
        Change::Remove(count) => drop(lines.drain(stretch(count))),
        Change::Rewrite => lines[at] = format!("panic_with_code_{step}();"),
        Change::MoveToEnd(count) => {
            let moved: Vec<_> = lines.drain(stretch(count)).collect();
            lines.extend(moved);
        }
        Change::Rename | Change::Reword => {}
    }
    let path = if matches!(change, Change::Rename) { new } else { old };
    project.write(&path, lines.join("\n") + "\n");
    source.path = Some(path);
}

/// The lines that a rewritten citation points at today, or its whole file.
fn cited_now(project: &Project, line: &str) -> Vec<String> {
    let citation = line.split('`').nth(1).unwrap();
    let (path, place) = citation.split_once(':').unwrap_or((citation, "1-999"));
    let (first, last) = place.split_once('-').unwrap_or((place, place));
    let [first, last] = [first, last].map(|it| it.parse::<usize>().unwrap());
    project.read(path).lines().take(last).skip(first - 1).map(str::to_owned).collect()
}

/// A change, the file and the line that it is made at, and whether it is committed.
type Step = (Change, usize, usize, bool);

#[test]
fn a_certain_fix_keeps_the_cited_text_and_a_second_one_changes_nothing() {
    let lines = (2..LINES - 4, 0..4_usize).prop_map(|(first, more)| (first, first + more));
    let citation = (0..FILES, prop::option::weighted(0.8, lines));
    let change = prop_oneof![
        3 => Just(Change::Rename),
        1 => Just(Change::Delete),
        1 => Just(Change::Copy),
        5 => (1..15_usize).prop_map(Change::Insert),
        2 => (1..9_usize).prop_map(Change::Remove),
        1 => Just(Change::Rewrite),
        2 => (1..9_usize).prop_map(Change::MoveToEnd),
        1 => Just(Change::Reword),
    ];
    let history =
        prop::collection::vec((change, 0..FILES, 0..LINES, prop::bool::weighted(0.7)), 1..8);
    let fixed = Cell::new(0);
    let check = |(citations, history): (Vec<Citation>, Vec<Step>)| {
        let (project, mut sources) = (Project::new(), Vec::from_iter((0..FILES).map(source)));
        for Source { path, lines } in &sources {
            project.write(path.as_ref().unwrap(), lines.join("\n") + "\n");
        }
        project.write(NOTE, note(&citations, "is at")).commit();
        for (step, (change, file, at, is_committed)) in history.iter().enumerate() {
            match change {
                Change::Reword => _ = project.write(NOTE, note(&citations, "lies at")),
                _ => apply(&project, &mut sources[*file], change, *at, step),
            }
            if *is_committed {
                project.commit();
            }
        }
        let before = project.stage().read(NOTE);
        project.run(&["check", "--fix"]);
        let after = project.read(NOTE);
        let pairs = before.lines().zip(after.lines()).zip(&citations);
        for ((_, new), &(file, lines)) in pairs.filter(|((old, new), _)| old != new) {
            let cited = match lines {
                Some((first, last)) => source(file).lines[first - 1..last].to_vec(),
                None => sources[file].lines.clone(),
            };
            prop_assert_eq!(cited_now(&project, new), cited, "{}", new);
            fixed.set(fixed.get() + 1);
        }
        project.run(&["check", "--fix"]);
        prop_assert_eq!(project.read(NOTE), after);
        Ok(())
    };
    seeded(20).run(&(prop::collection::vec(citation, 24), history), check).unwrap();
    assert!(fixed.get() >= 40, "only {} citations were fixed", fixed.get());
}

#[test]
fn lines_of_a_path_with_backslashes_are_fixed_as_those_with_slashes() {
    let note = "Tiles are cached in `src/a.py` lines 2-3.\n\nThe size is at `src/a.py:2`.\n\nSee src/a.py:3 for the age.\n";
    let source =
        "def tiles():\n    size = measure()\n    age = count_hours()\n    return size, age\n";
    let fixed = |note: &str, added: &str| {
        let project = Project::new();
        project.write("CLAUDE.md", note).write("src/a.py", source).commit();
        project.git(&["mv", "src", "lib"]);
        project.git(&["mv", "lib/a.py", "lib/b.py"]);
        project.write("lib/b.py", format!("{added}{source}")).commit();
        project.run(&["check", "--fix"]);
        project.read("CLAUDE.md")
    };
    let renamed = note.replace("src/a.py", "lib/b.py");
    let shifted = renamed.replace("y:3", "y:4").replace("y:2", "y:3").replace("2-3", "3-4");
    for (added, expected) in [("", renamed), ("import os\n", shifted)] {
        for slash in ["/", "\\"] {
            assert_eq!(fixed(&note.replace('/', slash), added), expected.replace('/', slash));
        }
    }
}

#[test]
fn an_escaped_path_or_one_outside_the_project_has_no_certain_fix() {
    let source = "def tiles():\n    size = measure()\n    age = count_hours()\n";
    let cited = [r"%APPDATA%\src\a.py", r"D:\src\a.py", r"src\\a.py", "~/src/a.py", "C:/src/a.py"];
    let note = cited.map(|path| format!("The size is at {path}:2 today.\n\n")).concat();
    for added in ["", "import os\n"] {
        let project = Project::new();
        project.write("CLAUDE.md", &note).write("src/a.py", source).commit();
        project.git(&["mv", "src", "lib"]);
        project.git(&["mv", "lib/a.py", "lib/b.py"]);
        project.write("lib/b.py", format!("{added}{source}")).commit();
        project.run(&["check", "--fix"]);
        assert_eq!(project.read("CLAUDE.md"), note);
    }
}

#[test]
fn a_path_with_backslashes_keeps_them() {
    let project = Project::new();
    project
        .write("CLAUDE.md", r"See `src\a.py`.")
        .write("src/a.py", "def tiles(): pass\n")
        .commit();
    project.git(&["mv", "src", "lib"]);
    project.commit();
    project.run(&["check", "--fix"]);
    assert_eq!(project.read("CLAUDE.md"), r"See `lib\a.py`.");
}
