//! The owner's queue, and the decisions of a change.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde::Serialize;

use super::escape::{escape_command, visible};
use super::json::{JsonFinding, write_list};
use super::table::write_table;
use crate::detect::Redacted;
use crate::diagnostic::{QueueRow, TakenDecision, Verb};
use crate::words::{count, grouped};

/// The most characters of one value that the queue shows.
const LONGEST_VALUE: usize = 4000;
/// The most faulty records that the end of the queue names.
const MOST_NAMED: usize = 20;
const MIN_WIDTH: usize = 40;

#[derive(Serialize)]
struct JsonRow<'a> {
    path: &'a Redacted,
    line: u32,
    kind: &'a str,
    key: &'a Redacted,
    values: indexmap::IndexMap<&'a str, &'a Redacted>,
    findings: Vec<JsonFinding<'a>>,
}

pub fn queue_json(rows: &[&QueueRow], out: &mut dyn Write) -> io::Result<()> {
    let json = rows.iter().map(|QueueRow { name, kind, values, findings, .. }| JsonRow {
        path: &name.path,
        line: name.start.line,
        kind,
        key: &name.key,
        values: values.iter().map(|(title, value)| (title.as_str(), value)).collect(),
        findings: findings.iter().map(|finding| (&**finding).into()).collect(),
    });
    write_list(json, out)?;
    writeln!(out)
}

/// Writes each record, and then what the owner can do.
pub fn write_queue(rows: &[&QueueRow], width: usize, out: &mut dyn Write) -> io::Result<()> {
    write_records(rows, width, out)?;
    match rows.len() {
        0 => writeln!(out, "No record waits for a decision.")?,
        1 => writeln!(out, "1 record waits for a decision.")?,
        all => writeln!(out, "{} wait for a decision.", count(all, "record"))?,
    }
    let faulty: Vec<_> =
        rows.iter().filter(|row| row.has_error()).map(|row| row.name.key.as_str()).collect();
    if !faulty.is_empty() {
        let more = if faulty.len() > MOST_NAMED { ", …" } else { "" };
        let keys = faulty[..faulty.len().min(MOST_NAMED)].join(", ") + more;
        write_item(&format!("{} with an error", grouped(faulty.len())), &keys, width, out)?;
    }
    let verbs: BTreeSet<_> = rows.iter().flat_map(|row| &row.verbs).collect();
    if verbs.contains(&Verb::Approve) {
        writeln!(out, "  candlint review approve KEY... --by NAME")?;
    }
    if verbs.contains(&Verb::Reject) {
        writeln!(out, "  candlint review reject KEY... --by NAME --reason TEXT")?;
    }
    Ok(())
}

/// Writes each record's key and place on a line that is never wrapped, and the rest below it.
pub fn write_records(rows: &[&QueueRow], width: usize, out: &mut dyn Write) -> io::Result<()> {
    for QueueRow { name, values, findings, .. } in rows {
        let key = if name.key == name.path { String::new() } else { format!("{}  ", name.key) };
        writeln!(out, "{}", escape_command(&visible(&(key + &name.place()))))?;
        for (title, value) in values.iter().filter(|(_, value)| !value.as_str().is_empty()) {
            let shown = value.clone().shortened(LONGEST_VALUE);
            write_item(title, shown.as_str(), width, out)?;
            if shown != *value {
                writeln!(out, "  The rest of that is not shown: read it in the file.")?;
            }
        }
        for finding in findings {
            let title = format!("{}[{}]", finding.severity, finding.rule);
            write_item(&title, finding.message.as_str(), width, out)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Writes `title: text`. Further lines are indented more, so that none passes for another item.
fn write_item(title: &str, text: &str, width: usize, out: &mut dyn Write) -> io::Result<()> {
    const FURTHER: &str = "    ";
    let mut indent = "  ";
    for line in format!("{title}: {}", text.trim()).lines().filter(|line| !line.trim().is_empty()) {
        let line = visible(line);
        if indent.len() + line.len() <= width {
            writeln!(out, "{indent}{}", escape_command(&line))?;
        } else {
            let options = textwrap::Options::new(width.max(MIN_WIDTH))
                .initial_indent(indent)
                .subsequent_indent(FURTHER)
                .word_separator(textwrap::WordSeparator::AsciiSpace)
                .word_splitter(textwrap::WordSplitter::NoHyphenation)
                .break_words(false);
            for part in textwrap::wrap(&line, options) {
                writeln!(out, "{}", escape_command(&part))?;
            }
        }
        indent = FURTHER;
    }
    Ok(())
}

/// The decisions in the order that reports list them: approvals first.
pub fn in_order(decisions: &[TakenDecision]) -> Vec<&TakenDecision> {
    let mut sorted = Vec::from_iter(decisions);
    sorted.sort_by_key(|TakenDecision { verb, name, .. }| (*verb, &name.path, name.start));
    sorted
}

pub fn write_decisions(
    decisions: &[TakenDecision],
    width: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    if decisions.is_empty() {
        return Ok(());
    }
    let row = |TakenDecision { verb, name, by, signature, effect }: &TakenDecision| {
        let by = by.as_ref().map_or("nobody", Redacted::as_str);
        let effect = effect.as_ref().map(ToString::to_string).unwrap_or_default();
        let (verb, signature) = (verb.participle().into(), signature.words().into());
        vec![verb, name.key.to_string(), name.place(), by.into(), signature, effect]
    };
    let titles =
        ["decision", "key", "record", "by", "signature", "effect"].map(String::from).into();
    let rows = [titles].into_iter().chain(in_order(decisions).into_iter().map(row));
    let up_to_record = 3;
    write_table(&Vec::from_iter(rows), up_to_record, width, out)?;
    writeln!(out)
}
