//! Writes the rows of `candlint list`. JSON and CSV are written row by row.

use std::io::{self, Write};

use serde_json::json;

use super::escape::{json_text, visible};
use super::table::write_table;
use crate::diagnostic::{RecordRow, RowCommit};
use crate::value::{Node, Value};

/// The maximum length of a cell in the table format, which people read.
const LONGEST_CELL: usize = 200;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum RecordsFormat {
    #[default]
    #[value(alias = "human")]
    Table,
    Json,
    Csv,
}

pub struct RecordsWriter<'a> {
    format: RecordsFormat,
    out: &'a mut dyn Write,
    /// The titles and the rows of a table, which needs them all for its widths.
    table: Vec<Vec<String>>,
    /// How many columns say which record a row is about.
    own_columns: usize,
    rows: usize,
}

impl<'a> RecordsWriter<'a> {
    /// Creates a writer. `columns` are the titles of the value columns.
    pub fn new(
        format: RecordsFormat,
        columns: &[String],
        has_commits: bool,
        out: &'a mut dyn Write,
    ) -> io::Result<Self> {
        let own: &[_] =
            if format == RecordsFormat::Csv { &["path", "line", "key"] } else { &["record"] };
        let of_commit: &[&str] = if has_commits { &["commit", "time", "signer"] } else { &[] };
        let titles: Vec<_> = of_commit
            .iter()
            .chain(own)
            .map(|it| (*it).to_owned())
            .chain(columns.iter().cloned())
            .collect();
        if format == RecordsFormat::Csv {
            writeln!(
                out,
                "{}",
                titles.iter().map(|it| csv_text(it)).collect::<Vec<_>>().join(",")
            )?;
        }
        Ok(Self {
            format,
            out,
            table: vec![titles],
            own_columns: of_commit.len() + own.len(),
            rows: 0,
        })
    }

    pub fn write(&mut self, row: &RecordRow) -> io::Result<()> {
        let RecordRow { path, line, kind, key, values, commit } = row;
        let signer = |commit: &RowCommit| {
            commit.signer.as_ref().map(ToString::to_string).unwrap_or_default()
        };
        self.rows += 1;
        match self.format {
            RecordsFormat::Json => {
                let values: Vec<_> = values.iter().map(Node::to_json).collect();
                let mut fields = json!({"path": path, "line": line, "kind": kind, "key": key.to_json(), "values": values});
                if let Some(RowCommit { id, time, signer }) = commit {
                    (fields["commit"], fields["time"], fields["signer"]) =
                        (json!(id), json!(time), json!(signer));
                }
                write!(
                    self.out,
                    "{}\n{}",
                    if self.rows == 1 { '[' } else { ',' },
                    json_text(&fields.to_string())
                )
            }
            RecordsFormat::Csv => {
                let of_commit = commit
                    .iter()
                    .flat_map(|it| [it.id.clone(), it.time.clone(), csv_text(&signer(it))]);
                let cells = of_commit
                    .chain([csv_text(path.as_str()), line.to_string()])
                    .chain([key].into_iter().chain(values).map(csv_value));
                writeln!(self.out, "{}", cells.collect::<Vec<_>>().join(","))
            }
            RecordsFormat::Table => {
                let of_commit = commit.iter().flat_map(|it| {
                    [
                        it.id.chars().take(7).collect(),
                        it.time.chars().take(10).collect(),
                        signer(it),
                    ]
                });
                // Show the key for a past version, since it survives renames, and otherwise the
                // path to open.
                let record = if commit.is_some() && !key.is_null() {
                    cell(key)
                } else {
                    format!("{path}:{line}")
                };
                self.table.push(of_commit.chain([record]).chain(values.iter().map(cell)).collect());
                Ok(())
            }
        }
    }

    /// Finishes the output, and returns the number of rows.
    pub fn finish(self, width: usize) -> io::Result<usize> {
        match (self.format, self.rows) {
            (RecordsFormat::Json, 0) => writeln!(self.out, "[]")?,
            (RecordsFormat::Json, _) => writeln!(self.out, "\n]")?,
            (RecordsFormat::Table, 1..) => {
                write_table(&self.table, self.own_columns, width, self.out)?
            }
            (RecordsFormat::Table | RecordsFormat::Csv, _) => {}
        }
        Ok(self.rows)
    }
}

fn cell(value: &Node) -> String {
    let text = value.to_text();
    text.char_indices().nth(LONGEST_CELL).map(|(at, _)| format!("{}…", &text[..at])).unwrap_or(text)
}

fn csv_value(value: &Node) -> String {
    if matches!(value.value, Value::Int(_) | Value::Float(_)) {
        value.to_text()
    } else {
        csv_text(&value.to_text())
    }
}

/// Escapes a CSV cell. Prefixes `'` to text that a spreadsheet would read as a formula.
fn csv_text(text: &str) -> String {
    let text = visible(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || text.starts_with(['\t', ':']);
    let text = if is_formula { format!("'{text}") } else { text };
    if text.contains([',', '"', ';', '\t']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
