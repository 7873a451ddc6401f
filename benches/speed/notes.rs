//! Makes Markdown memory like that of real repositories, the same on every run: folders of notes
//! with front matter, lists, code, links and citations, and an index in each.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::Result;
use crate::corpus::{Prose, import_history};

const NOTES_PER_INDEX: usize = 20;
/// How many source files the repository has, and its notes cite.
const SOURCES: usize = 200;

pub fn path(nth: usize) -> String {
    format!("{}/project_{nth}.md", folder(nth / NOTES_PER_INDEX))
}

fn folder(nth: usize) -> String {
    format!(".claude/agent-memory/agent-{nth}")
}

/// Generates a note, with about 1 KB per section.
pub fn note(nth: usize, sections: usize) -> String {
    let mut prose = Prose::new(nth);
    let mut text =
        format!("---\nname: Topic {nth}\ndescription: {}\ntype: project\n---\n", prose.words(12));
    let neighbour = nth - nth % NOTES_PER_INDEX + (nth + 1) % NOTES_PER_INDEX;
    for section in 0..sections {
        let source = (nth + section) % SOURCES;
        let _ = write!(
            text,
            "\n## {}\n\n{} (2026-03-02, PR #{source}).\n\n\
            - **Why:** {} in `src/part_{source}.rs`.\n\
            - **How to apply:** {}; see [the plan](project_{neighbour}.md) and `retryAfter()`.\n\n\
            ```sh\nmake test PART={source} --jobs 4\n```\n",
            prose.words(4),
            prose.words(90),
            prose.words(30),
            prose.words(30),
        );
    }
    text
}

/// Each file's path and text. One index in five has a dead link.
fn files(count: usize) -> impl Iterator<Item = (String, String)> {
    let index = |nth: usize| {
        let notes = nth * NOTES_PER_INDEX..(nth + 1) * NOTES_PER_INDEX;
        let listed = notes.chain(nth.is_multiple_of(5).then_some(usize::MAX));
        let row = |it| format!("- [Topic {it}](project_{it}.md) - {}\n", Prose::new(it).words(8));
        (format!("{}/MEMORY.md", folder(nth)), listed.map(row).collect())
    };
    let notes = (0..count).map(|nth| (path(nth), note(nth, 1 + nth % 5)));
    notes.chain((0..count / NOTES_PER_INDEX).map(index))
}

pub fn write_files(root: &Path, count: usize) -> Result<()> {
    for (path, text) in files(count) {
        fs::create_dir_all(root.join(&path).with_file_name(""))?;
        fs::write(root.join(path), text)?;
    }
    Ok(())
}

/// A repository whose first commit has 100 notes and the files that they cite. Each later one edits
/// a file, and one in the middle renames a cited one, so that the whole history is read.
pub fn write_history(root: &Path, commits: usize) -> Result<()> {
    let source = |nth, revision| {
        (
            format!("src/part_{nth}.rs"),
            format!("// {}\n// {revision}\n", Prose::new(nth).words(200)),
        )
    };
    let changes = |nth: usize| match nth {
        0 => {
            let all = files(100).chain((0..SOURCES).map(|it| source(it, 0)));
            all.map(|(path, text)| (path, Some(text))).collect()
        }
        _ if nth == commits / 2 => {
            let (path, text) = source(0, 0);
            vec![(path, None), ("src/moved.rs".to_owned(), Some(text))]
        }
        _ => {
            let (path, text) = source(1 + nth % (SOURCES - 1), nth);
            vec![(path, Some(text))]
        }
    };
    import_history(root, (0..commits).map(changes))
}
