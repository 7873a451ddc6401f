//! Tables that fit a width. A cell that is too wide goes on in the lines below.

use std::io::{self, Write};

use textwrap::core::display_width;

use super::escape::{escape_command, visible};

const GAP: &str = "  ";
const NARROWEST: usize = 4;

/// Writes rows of equal length. The widest columns give way first.
pub fn write_table(rows: &[Vec<String>], width: usize, out: &mut dyn Write) -> io::Result<()> {
    let shown = |cell: &String| visible(cell).replace('\t', " ");
    let rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(shown).collect()).collect();
    let widest = |nth| {
        rows.iter()
            .filter_map(|row| row.get(nth))
            .map(|it: &String| display_width(it))
            .max()
            .unwrap_or(0)
    };
    let mut widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(widest).collect();
    let room = width.saturating_sub(GAP.len() * widths.len().saturating_sub(1));
    let fits = |most: &usize| widths.iter().map(|it| it.min(most)).sum::<usize>() <= room;
    let most = (NARROWEST..=room).rev().find(fits).unwrap_or(NARROWEST);
    widths.iter_mut().for_each(|width| *width = most.min(*width));
    for row in &rows {
        let wrap = |(cell, &width): (&String, &usize)| -> Vec<String> {
            let options = textwrap::Options::new(width.max(1))
                .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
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
