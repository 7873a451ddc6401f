//! Tables that fit a width. A cell that is too wide wraps.

use std::io::{self, Write};

use textwrap::core::display_width;
use textwrap::{WordSeparator, WordSplitter, WrapAlgorithm};

use super::escape::{escape_command, visible};

const GAP: &str = "  ";
const NARROWEST: usize = 12;
const LONGEST_KEY: usize = 64;

/// Writes rows of equal length as a table. The widest columns are narrowed first. The first `whole`
/// columns are never wrapped, so that a key or a path can be copied.
pub fn write_table(
    rows: &[Vec<String>],
    whole: usize,
    width: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let shown = |cell: &String| visible(cell).replace('\t', " ");
    let rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(shown).collect()).collect();
    let columns = 0..rows.first().map_or(0, Vec::len);
    let cells = |nth| rows.iter().filter_map(move |row: &Vec<String>| row.get(nth));
    let widest: Vec<_> = columns
        .clone()
        .map(|nth| cells(nth).map(|it| display_width(it)).max().unwrap_or(0))
        .collect();
    let longest_word = |nth, counts: fn(&&str) -> bool| match nth < whole {
        true => widest[nth],
        false => cells(nth)
            .flat_map(|it| it.split(' '))
            .filter(counts)
            .map(display_width)
            .max()
            .unwrap_or(0),
    };
    let room = width.saturating_sub(GAP.len() * widest.len().saturating_sub(1));
    // No word is cut while there is room for all of them, and one that may be a key never is.
    let mut least: Vec<_> = columns.clone().map(|nth| longest_word(nth, |_| true)).collect();
    if least.iter().sum::<usize>() > room {
        let may_be_key = |word: &&str| word.is_ascii() && word.len() <= LONGEST_KEY;
        least = columns.map(|nth| longest_word(nth, may_be_key)).collect();
    }
    let within = |most: usize| -> Vec<_> {
        widest.iter().zip(&least).map(|(&widest, &least)| widest.min(most.max(least))).collect()
    };
    let widths = (NARROWEST..=room)
        .rev()
        .map(within)
        .find(|it| it.iter().sum::<usize>() <= room)
        .unwrap_or_else(|| within(NARROWEST));
    for row in &rows {
        let wrap = |(cell, &width): (&String, &usize)| -> Vec<String> {
            let options = textwrap::Options::new(width.max(1))
                .wrap_algorithm(WrapAlgorithm::FirstFit)
                .word_separator(WordSeparator::AsciiSpace)
                .word_splitter(WordSplitter::NoHyphenation);
            textwrap::wrap(cell, options).into_iter().map(Into::into).collect()
        };
        let cells: Vec<_> = row.iter().zip(&widths).map(wrap).collect();
        for nth in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let padded = |(lines, width): (&Vec<String>, &usize)| {
                let text = lines.get(nth).map_or("", String::as_str);
                format!("{text}{}", " ".repeat(width.saturating_sub(display_width(text))))
            };
            let line = cells.iter().zip(&widths).map(padded).collect::<Vec<_>>().join(GAP);
            writeln!(out, "{}", escape_command(line.trim_end()))?;
        }
    }
    Ok(())
}
