//! Runs one example of a decision, the way that `candlint review` takes it.

use std::sync::Arc;

use serde_json::Value as Json;

use crate::diagnostic::Verb;
use crate::formats::{Document, Format};
use crate::inspect::Decided;
use crate::linter::review::{Order, Query};
use crate::linter::{Job, Linter, Progress, Request, Role, Run};
use crate::value::Node;

const OWNER: &str = "owner";
const REASON: &str = "A reason";

/// The record of an example that must pass, and the fields that it must have afterwards.
pub fn sides(example: &Json) -> Result<(&Json, &Json), String> {
    let sides = example.get("old").zip(example.get("new").filter(|new| new.is_object()));
    sides.ok_or_else(|| "an example of a decision that passes has `old` and `new`".to_owned())
}

/// Takes the decision on the request's record. `expected` is `None` if it must be refused.
pub fn test(
    linter: Linter,
    request: Request,
    verb: Verb,
    expected: Option<&Json>,
) -> Result<(), String> {
    let keys: Vec<_> = request.vfs.targets.iter().map(|path| linter.project.shown(path)).collect();
    let order = Arc::new(Order::new(verb, &keys, OWNER.to_owned(), REASON.to_owned()));
    let review = Some(Arc::new(Query::Decide(Arc::clone(&order))));
    let job = Job::new(linter.into(), Request { review, ..request }, Role::Nested);
    let mut run = Run::of_jobs(vec![job]);
    let outcome =
        run.decide(&order, &Progress::default()).map_err(|error| error.message.to_string());
    let outcome = outcome.and_then(|decided| match decided.errors.first() {
        Some(error) => Err(format!("it would break `{}`: {}", error.rule, error.message)),
        None => Ok(decided),
    });
    match (outcome, expected) {
        (Err(_), None) => Ok(()),
        (Ok(_), None) => {
            Err(format!("miss: an example that should be refused is {}", verb.participle()))
        }
        (Err(why), Some(_)) => Err(format!("the decision is refused: {why}")),
        (Ok(decided), Some(fields)) => compare(&decided, verb, &fields.into()),
    }
}

fn compare(decided: &Decided, verb: Verb, fields: &Node) -> Result<(), String> {
    for write in &decided.writes {
        let bytes = write.after.as_deref().unwrap_or_default().to_vec();
        let document = Document::read(Format::of_path(&write.path), bytes);
        for field in fields.as_map().iter().flat_map(|map| map.members()) {
            let found = document.entries().next().and_then(|record| record.get(&field.key));
            if found.map_or(!field.value.is_null(), |found| *found != field.value) {
                let found = found.map_or("absent".to_owned(), |found| found.to_json().to_string());
                return Err(format!("after the decision, `{}` is {found}", field.key));
            }
        }
    }
    match &decided.report.decisions[..] {
        [only] if only.verb == verb && only.by.as_ref().is_some_and(|by| by.as_str() == OWNER) => {
            Ok(())
        }
        _ => Err(format!(
            "`taken` and `by` do not show just that it was {} by `{OWNER}`",
            verb.participle()
        )),
    }
}
