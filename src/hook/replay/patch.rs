//! Reads and applies the patches of Codex, which Copilot uses too. They have no line numbers.

use super::operation::{Action, Chunk, Operation};

/// Parses a patch into one operation per file. Parsing is lenient: the tool itself rejects a
/// malformed patch, and whatever parses is checked.
pub fn parse_patch(patch: &str) -> Vec<Operation> {
    let mut operations: Vec<Operation> = Vec::new();
    for line in patch.lines().skip_while(|line| line.trim() != "*** Begin Patch").skip(1) {
        let action = operations.last_mut().map(|last| &mut last.action);
        // In a chunk, a leading space starts a line of context, whatever follows.
        let is_context = line.starts_with(' ') && matches!(action, Some(Action::Update(..)));
        let marker = if is_context { None } else { line.trim().strip_prefix("*** ") };
        let (name, path) = marker.map_or(("", ""), |it| it.split_once(": ").unwrap_or((it, "")));
        let mut start = None;
        match (name, action) {
            ("End Patch", _) => break,
            ("Add File", _) => start = Some(Action::Write(String::new())),
            ("Delete File", _) => start = Some(Action::Delete),
            ("Update File", _) => start = Some(Action::Update(Vec::new(), None)),
            ("Move to", Some(Action::Update(_, destination))) => *destination = Some(path.into()),
            ("End of File", Some(Action::Update(chunks, _))) => {
                chunks.last_mut().into_iter().for_each(|it| it.is_at_end = true)
            }
            (_, Some(Action::Write(text))) => {
                text.extend(line.strip_prefix('+').into_iter().flat_map(|line| [line, "\n"]))
            }
            (_, Some(Action::Update(chunks, _))) => add_line(chunks, line),
            _ => {}
        }
        operations.extend(start.map(|action| Operation { path: path.into(), action }));
    }
    operations
}

fn add_line(chunks: &mut Vec<Chunk>, line: &str) {
    if let Some(anchor) = line.strip_prefix("@@") {
        let anchor = anchor.strip_prefix(' ').filter(|it| !it.trim().is_empty()).map(str::to_owned);
        return chunks.push(Chunk { anchor, ..Chunk::default() });
    }
    if chunks.is_empty() && !line.is_empty() {
        chunks.push(Chunk::default());
    }
    let Some(chunk) = chunks.last_mut() else { return };
    let (sign, text) = line.split_at_checked(1).unwrap_or((" ", line));
    if matches!(sign, " " | "-") {
        chunk.old.push(text.to_owned());
    }
    if matches!(sign, " " | "+") {
        chunk.new.push(text.to_owned());
    }
}

/// Applies chunks to `text`, or returns `None` if one matches nowhere. A chunk that only adds lines
/// is appended, whatever its anchor.
pub fn apply_chunks(text: &str, chunks: &[Chunk]) -> Option<String> {
    let lines: Vec<_> = text.lines().collect();
    let (mut result, mut appended) = (Vec::<&str>::new(), Vec::new());
    let (mut copied, mut from) = (0, 0);
    for chunk in chunks {
        if let Some(anchor) = &chunk.anchor {
            from = find(&lines, std::slice::from_ref(anchor), from, false)? + 1;
        }
        let (mut old, mut new) = (&chunk.old[..], &chunk.new[..]);
        if old.is_empty() {
            appended.extend(new.iter().map(String::as_str));
            continue;
        }
        let mut at = find(&lines, old, from, chunk.is_at_end);
        // A last empty line may stand for the file's final line break.
        if let (None, [rest @ .., last]) = (at, old)
            && last.is_empty()
        {
            (old, new) = (rest, new.strip_suffix(std::slice::from_ref(last)).unwrap_or(new));
            at = find(&lines, old, from, chunk.is_at_end);
        }
        result.extend(lines.get(copied..at?)?);
        result.extend(new.iter().map(String::as_str));
        from = at? + old.len();
        copied = from;
    }
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let all = result.iter().chain(lines.get(copied..)?).chain(&appended);
    Some(all.flat_map(|line| [line, ending]).collect())
}

/// The index at which `wanted` starts, at or after `from`. Each pass compares more loosely.
fn find(lines: &[&str], wanted: &[String], from: usize, is_at_end: bool) -> Option<usize> {
    let last = lines.len().checked_sub(wanted.len())?;
    let passes: [fn(&str, &str) -> bool; 4] = [
        |a, b| a == b,
        |a, b| a.trim_end() == b.trim_end(),
        |a, b| a.trim() == b.trim(),
        |a, b| a.trim().chars().map(plain).eq(b.trim().chars().map(plain)),
    ];
    passes.iter().find_map(|is_same| {
        let first = if is_at_end { last.max(from) } else { from };
        (first..=last)
            .find(|&at| lines[at..].iter().zip(wanted).all(|(line, it)| is_same(line, it)))
    })
}

/// The ASCII character for a typographic dash, quote or space.
fn plain(c: char) -> char {
    match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{2018}'..='\u{201b}' => '\'',
        '\u{201c}'..='\u{201f}' => '"',
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => ' ',
        _ => c,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

    use super::*;

    fn patched(text: &str, body: &str) -> Option<String> {
        let patch = format!(
            "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a\n{body}\n*** End Patch\nEOF\n"
        );
        let [Operation { action: Action::Update(chunks, None), .. }] = &parse_patch(&patch)[..]
        else {
            panic!()
        };
        apply_chunks(text, chunks)
    }

    #[test]
    fn chunks_land_where_codex_puts_them() {
        for (text, body, expected) in [
            ("a\nx\nb\nx", "@@ b\n-x\n+y", Some("a\nx\nb\ny\n")),
            ("a\nb\n", "@@ a\n+new", Some("a\nb\nnew\n")),
            ("x\ny\nx\n", "-x\n+z\n*** End of File", Some("x\ny\nz\n")),
            ("  it’s\r\nb\r\n", "@@\n-it's\n+c", Some("c\r\nb\r\n")),
            ("a\n", "@@\n-a\n+b\n\n", None),
            ("a\n", "@@\n-a\n+b\n", Some("b\n")),
            ("*** End Patch\na\n", "@@\n *** End Patch\n-a\n+b", Some("*** End Patch\nb\n")),
            ("a\n", "@@\n-b\n+c", None),
        ] {
            assert_eq!(patched(text, body).as_deref(), expected, "{body}");
        }
    }

    #[test]
    fn a_generated_patch_gives_the_intended_file() {
        /// A line's text, whether it is deleted, the lines inserted after it, and whether it starts
        /// a chunk.
        type Line = (String, bool, Vec<String>, bool);
        let text = "[ -+@*a-cé]{0,6}";
        let line = (text, any::<bool>(), prop::collection::vec(text, 0..3), any::<bool>());
        let config = Config { failure_persistence: None, ..Config::default() };
        let mut runner =
            TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
        let check = |(lines, ending): (Vec<Line>, &str)| {
            let (mut old, mut new, mut body, mut is_open) =
                (String::new(), String::new(), Vec::new(), false);
            for (nth, (text, goes, added, starts)) in lines.iter().enumerate() {
                let line = format!("{text}{nth}");
                old += &format!("{line}{ending}");
                new.extend(
                    (!goes)
                        .then_some(&line)
                        .into_iter()
                        .chain(added)
                        .map(|it| format!("{it}{ending}")),
                );
                if !goes && added.is_empty() && (*starts || !is_open) {
                    is_open = false;
                    continue;
                }
                if *starts || !std::mem::replace(&mut is_open, true) {
                    body.push("@@".to_owned());
                }
                body.push(format!("{}{line}", if *goes { '-' } else { ' ' }));
                body.extend(added.iter().map(|it| format!("+{it}")));
            }
            prop_assert_eq!(patched(&old, &body.join("\n")), Some(new));
            Ok(())
        };
        runner
            .run(
                &(prop::collection::vec(line, 1..10), prop::sample::select(vec!["\n", "\r\n"])),
                check,
            )
            .unwrap();
    }
}
