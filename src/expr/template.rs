//! Messages with expressions in them: `{{ self.name }} is taken`.

use super::check::{Expect, Types};
use super::error::CompileError;
use super::eval::Env;
use super::host::Host;
use super::program::{Lets, Program};
use super::reads::Reads;
use super::syntax;
use super::variable::Variable;
use crate::value::{Node, Value};

const MAX_SHOWN_CHARS: usize = 120;
/// The limit on serializing a container. It is far more than is shown, so that redaction sees whole
/// secrets.
const MAX_WRITTEN_BYTES: usize = 4096;

#[derive(Clone, Debug)]
pub struct Template(Vec<Segment>);

#[derive(Clone, Debug)]
enum Segment {
    Text(String),
    /// An expression, with its offset in the template.
    Value(usize, Program),
}

impl Template {
    pub fn compile(text: &str, lets: &Lets) -> Result<Self, Vec<CompileError>> {
        let (mut segments, mut errors) = (Vec::new(), Vec::new());
        let mut done = 0;
        while let Some(found) = text[done..].find("{{") {
            segments.push(Segment::Text(text[done..done + found].to_owned()));
            let start = done + found + 2;
            let rest = &text[start..];
            // An unclosed quote hides the `}}`. Take the first one, and let the parser report the
            // quote.
            let Some(length) = syntax::template_end(rest).or_else(|| rest.find("}}")) else {
                errors.push(CompileError::new(&(start - 2..start), "this `{{` has no `}}`"));
                break;
            };
            match Program::compile(&rest[..length], lets) {
                Ok(program) => segments.push(Segment::Value(start, program)),
                Err(error) => errors.push(shifted(error, start)),
            }
            done = start + length + 2;
        }
        segments.push(Segment::Text(text[done..].to_owned()));
        if errors.is_empty() { Ok(Self(segments)) } else { Err(errors) }
    }

    pub fn check(&self, types: &Types) -> Vec<CompileError> {
        let check = |(start, program): (usize, &Program)| {
            program.check(types, Expect::Any).1.into_iter().map(move |it| shifted(it, start))
        };
        self.programs().flat_map(check).collect()
    }

    /// Adds the record fields that this can read to `reads`.
    pub fn note_reads(&self, reads: &mut Reads) {
        self.programs().for_each(|(_, program)| program.note_reads(reads));
    }

    pub fn uses(&self, variable: Variable) -> bool {
        self.programs().any(|(_, program)| program.uses(variable))
    }

    /// Fills in the template. An expression that fails shows as `?`, so that the finding is still
    /// reported.
    pub fn render<'a>(&'a self, env: &Env<'a>) -> String {
        let mut out = String::new();
        for segment in &self.0 {
            match segment {
                Segment::Text(text) => out.push_str(text),
                Segment::Value(_, program) => match program.value(env) {
                    Ok(value) => show(&value, env.host, &mut out),
                    Err(_) => out.push('?'),
                },
            }
        }
        out
    }

    fn programs(&self) -> impl Iterator<Item = (usize, &Program)> {
        self.0.iter().filter_map(|segment| match segment {
            Segment::Text(_) => None,
            Segment::Value(start, program) => Some((*start, program)),
        })
    }
}

fn shifted(error: CompileError, by: usize) -> CompileError {
    CompileError { span: error.span.start + by..error.span.end + by, ..error }
}

/// Appends `value`, redacted and then truncated: half a secret would not be recognised.
fn show(value: &Node, host: &dyn Host, out: &mut String) {
    let text = match value.as_str() {
        Some(text) => host.redact(text),
        None => {
            let mut written = String::new();
            write(value, host, &mut written);
            host.redact(&written)
        }
    };
    match text.char_indices().nth(MAX_SHOWN_CHARS) {
        Some((cut, _)) => out.extend([&text[..cut], "…"]),
        None => out.push_str(&text),
    }
}

/// Appends `value` as JSON. Each string is redacted first, because escapes could disguise a secret.
fn write(value: &Node, host: &dyn Host, out: &mut String) {
    let quoted = |text: &str| serde_json::Value::from(host.redact(text)).to_string();
    let brackets = match &value.value {
        Value::List(_) => ['[', ']'],
        Value::Map(_) => ['{', '}'],
        Value::String(text) => return out.push_str(&quoted(text)),
        Value::Float(number) if !number.is_finite() => return out.push_str(&number.to_string()),
        _ => return out.push_str(&value.to_json().to_string()),
    };
    out.push(brackets[0]);
    for (nth, child) in value.children().enumerate() {
        if out.len() > MAX_WRITTEN_BYTES {
            out.push('…');
            break;
        }
        out.push_str(if nth == 0 { "" } else { ", " });
        if let Some(map) = value.as_map() {
            out.extend([&quoted(&map.members()[nth].key), ": "]);
        }
        write(child, host, out);
    }
    out.push(brackets[1]);
}
