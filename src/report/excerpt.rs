//! The few lines that a diagnostic shows: short, cleaned and masked, with their true numbers.
//!
//! miette never sees a whole file. It would print long lines and control characters as they are,
//! and count columns in bytes.

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::escape::visible;
use crate::detect::Masked;
use crate::source::{Position, Region, Span};

/// Labels this many lines apart, or fewer, share a block.
const MAX_LINE_GAP: u32 = 4;
/// The fewest bytes shown for one label and its context.
const MIN_WINDOW: usize = 20;

#[derive(Clone)]
pub struct ExcerptLabel {
    pub region: Region,
    pub text: Option<String>,
    pub is_primary: bool,
}

/// The source lines and labels of one diagnostic.
#[derive(Default)]
pub struct Excerpt {
    text: String,
    blocks: Vec<Block>,
    pub labels: Vec<LabeledSpan>,
    /// The position of each label in its file, by its offset in `text`.
    positions: Vec<(usize, Position)>,
}

/// Lines that follow one another in one file.
struct Block {
    name: String,
    span: Span,
    first_line: u32,
    lines: usize,
}

impl Excerpt {
    /// Adds the labels that lie in `source`, and removes them from `labels`.
    pub fn add(
        &mut self,
        name: &str,
        source: &Masked,
        labels: &mut Vec<ExcerptLabel>,
        width: usize,
    ) {
        let mut inside: Vec<_> = labels
            .extract_if(.., |label| source.layout().offset(label.region.start).is_some())
            .collect();
        inside.sort_by_key(|label| label.region);
        let mut near: Vec<_> = inside
            .chunk_by(|a, b| b.region.start.line - a.region.start.line <= MAX_LINE_GAP)
            .collect();
        near.sort_by_key(|labels| !labels.iter().any(|label| label.is_primary));
        near.into_iter().for_each(|labels| self.add_block(name, source, labels, width));
    }

    fn add_block(&mut self, name: &str, source: &Masked, labels: &[ExcerptLabel], width: usize) {
        let (Some(first), Some(last)) = (labels.first(), labels.last()) else { return };
        let numbers =
            first.region.start.line.saturating_sub(1)..=last.region.start.line.saturating_add(1);
        let mut lines: Vec<_> =
            numbers.filter_map(|number| Some((number, source.layout().line(number)?))).collect();
        lines.pop_if(|(number, line)| line.range().is_empty() && *number > last.region.start.line);
        let start = self.text.len();
        for &(number, line) in &lines {
            let on_line: Vec<_> =
                labels.iter().filter(|label| label.region.start.line == number).collect();
            self.add_line(source, line, &on_line, width);
        }
        let first_line = lines.first().map_or(1, |&(number, _)| number);
        self.blocks.push(Block {
            name: name.to_owned(),
            span: Span::new(start, self.text.len()),
            first_line,
            lines: lines.len(),
        });
    }

    /// Adds one line and its labels. A value of several lines is underlined on its first.
    fn add_line(&mut self, source: &Masked, line: Span, labels: &[&ExcerptLabel], width: usize) {
        let layout = source.layout();
        let offset = |position| {
            layout.offset(position).unwrap_or(line.end()).clamp(line.start(), line.end())
        };
        let spans: Vec<_> = labels
            .iter()
            .map(|label| Span::new(offset(label.region.start), offset(label.region.end)))
            .collect();
        let mut windows = windows(line, &spans, width);
        windows.iter_mut().for_each(|window| {
            *window = Span::new(layout.char_start(window.start()), layout.char_start(window.end()))
        });

        // Pairs of an offset in the source and the matching offset in the excerpt.
        let mut offset_map = Vec::new();
        let (mut shown_to, line_start) = (line.start(), self.text.len());
        for window in windows {
            self.text.push_str(if window.start() > shown_to { "…" } else { "" });
            let edges = spans
                .iter()
                .flat_map(|span| [span.start(), span.end()])
                .filter(|edge| window.range().contains(edge));
            let mut edges: Vec<_> = edges.chain([window.start(), window.end()]).collect();
            edges.sort_unstable();
            for pair in edges.windows(2) {
                offset_map.push((pair[0], self.text.len()));
                let room =
                    width.saturating_sub(self.text[line_start..].chars().count()).max(MIN_WINDOW);
                self.text.push_str(&shortened(
                    visible(source.cut(Span::new(pair[0], pair[1])).as_str()),
                    room,
                ));
            }
            offset_map.push((window.end(), self.text.len()));
            shown_to = window.end();
        }
        let line_end = self.text.len();
        // The space gives a label at the very end of a line something to point at.
        let ending = if shown_to < line.end() && !self.text.ends_with('…') {
            "…\n"
        } else if spans.iter().any(|span| span.start() == line.end()) {
            " \n"
        } else {
            "\n"
        };
        self.text.push_str(ending);

        let to_excerpt =
            |at| offset_map.iter().rfind(|&&(cut, _)| cut <= at).map_or(line_end, |&(_, to)| to);
        for (label, span) in labels.iter().zip(spans) {
            let (start, end) = (to_excerpt(span.start()), to_excerpt(span.end()));
            let new_span = if label.is_primary {
                LabeledSpan::new_primary_with_span
            } else {
                LabeledSpan::new_with_span
            };
            self.labels.push(new_span(label.text.clone(), SourceSpan::from(start..end)));
            self.positions.push((start, label.region.start));
        }
    }
}

/// The parts of a line to show: all of it if it fits, else each span with what leads up to it.
fn windows(line: Span, spans: &[Span], width: usize) -> Vec<Span> {
    if line.range().len() <= width || spans.is_empty() {
        return vec![Span::new(line.start(), line.end().min(line.start() + width))];
    }
    let room = (width / spans.len()).max(MIN_WINDOW);
    let window = |span: &Span| {
        let lead = room - span.range().len().min(room / 2) - room / 8;
        let start = span.start().saturating_sub(lead).max(line.start());
        Span::new(start, (start + room).min(line.end()))
    };
    crate::source::merged(spans.iter().map(window).collect())
}

/// Truncates `text` to `width` characters. Escaping can make a short text long.
fn shortened(mut text: String, width: usize) -> String {
    if let Some((end, _)) = text.char_indices().nth(width) {
        text.replace_range(end.., "…");
    }
    text
}

impl SourceCode for Excerpt {
    /// The block that contains `span`. miette passes no context when it wants a header's position.
    /// A span across blocks is an error, which keeps miette from joining them.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let wanted = Span::new(span.offset(), span.offset() + span.len());
        let block = self
            .blocks
            .iter()
            .find(|block| block.span.contains(wanted) && wanted.start() < block.span.end());
        let block = block.ok_or(MietteError::OutOfBounds)?;
        let place =
            self.positions.iter().find(|&&(offset, _)| before == 0 && offset == wanted.start());
        let (line, column) =
            place.map_or((block.first_line, 1), |(_, place)| (place.line, place.column));
        let (data, span) = (block.span.of(&self.text).as_bytes(), block.span.range().into());
        Ok(Box::new(MietteSpanContents::new_named(
            block.name.clone(),
            data,
            span,
            line as usize - 1,
            column as usize - 1,
            block.lines,
        )))
    }
}
