//! Messages with expressions in them: `{{ self.name }} is taken`.

use super::{CompileError, Env, Expect, Host, Lets, Program, Reads, Types, Variable, syntax};
use crate::value::{Node, Value};

const LONGEST_SHOWN: usize = 120;
/// A container is written this far, well past the cut, so that redaction sees what it needs.
const LONGEST_WRITTEN: usize = 4096;

#[derive(Clone, Debug)]
pub struct Template(Vec<Part>);

#[derive(Clone, Debug)]
enum Part {
    Text(String),
    /// With the offset of its expression in the template.
    Value(usize, Program),
}

impl Template {
    pub fn compile(text: &str, lets: &Lets) -> Result<Self, Vec<CompileError>> {
        let (mut parts, mut mistakes) = (Vec::new(), Vec::new());
        let mut done = 0;
        while let Some(found) = text[done..].find("{{") {
            parts.push(Part::Text(text[done..done + found].to_owned()));
            let start = done + found + 2;
            let rest = &text[start..];
            // An open quote hides the end. The parser then has the better message.
            let Some(length) = syntax::template_end(rest).or_else(|| rest.find("}}")) else {
                mistakes.push(CompileError::new(&(start - 2..start), "this `{{` has no `}}`"));
                break;
            };
            match Program::compile(&rest[..length], lets) {
                Ok(program) => parts.push(Part::Value(start, program)),
                Err(mistake) => mistakes.push(moved(mistake, start)),
            }
            done = start + length + 2;
        }
        parts.push(Part::Text(text[done..].to_owned()));
        if mistakes.is_empty() { Ok(Self(parts)) } else { Err(mistakes) }
    }

    pub fn check(&self, types: &Types) -> Vec<CompileError> {
        let check = |(start, program): (usize, &Program)| {
            program.check(types, Expect::Any).1.into_iter().map(move |it| moved(it, start))
        };
        self.programs().flat_map(check).collect()
    }

    pub fn note_reads(&self, reads: &mut Reads) {
        self.programs().for_each(|(_, program)| program.note_reads(reads));
    }

    pub fn uses(&self, variable: Variable) -> bool {
        self.programs().any(|(_, program)| program.uses(variable))
    }

    /// A part that cannot be evaluated shows as `?`: the finding matters more than its wording.
    pub fn render<'a>(&'a self, env: &Env<'a>) -> String {
        let mut out = String::new();
        for part in &self.0 {
            match part {
                Part::Text(text) => out.push_str(text),
                Part::Value(_, program) => match program.value(env) {
                    Ok(value) => show(&value, env.host, &mut out),
                    Err(_) => out.push('?'),
                },
            }
        }
        out
    }

    fn programs(&self) -> impl Iterator<Item = (usize, &Program)> {
        self.0.iter().filter_map(|part| match part {
            Part::Text(_) => None,
            Part::Value(start, program) => Some((*start, program)),
        })
    }
}

fn moved(mistake: CompileError, by: usize) -> CompileError {
    CompileError { span: mistake.span.start + by..mistake.span.end + by, ..mistake }
}

/// Redacts before it cuts, because half a secret is no longer recognised.
fn show(value: &Node, host: &dyn Host, out: &mut String) {
    let text = match value.as_str() {
        Some(text) => host.redact(text),
        None => {
            let mut written = String::new();
            write(value, host, &mut written);
            host.redact(&written)
        }
    };
    match text.char_indices().nth(LONGEST_SHOWN) {
        Some((cut, _)) => out.extend([&text[..cut], "…"]),
        None => out.push_str(&text),
    }
}

/// Each string is redacted by itself as well, because escapes could disguise a secret.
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
        if out.len() > LONGEST_WRITTEN {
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
