//! Table-driven tests of expressions, through the module's public API.

mod blame;
mod check;
mod language;
mod limits;
mod messages;

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use chrono::{DateTime, Utc};
use serde_json::{Value as Json, json};

use super::*;
use crate::source::Source;
use crate::value::{Node, Pointers};

/// A host to which `hunter2` is the only secret.
struct TestHost;

impl Host for TestHost {
    fn now(&self) -> DateTime<Utc> {
        "2026-03-01T12:00:00Z".parse().unwrap()
    }

    fn path(&self) -> Result<&str, String> {
        Ok("notes/a.b.json")
    }

    fn folder(&self) -> Result<&str, String> {
        Ok("notes")
    }

    fn records(&self) -> Result<usize, String> {
        Ok(2)
    }

    fn read(&self, path: &str) -> Result<Option<Arc<Node>>, String> {
        match path {
            "m.json" => Ok(Some(Arc::new(node(json!({"n": 1, "hosts": [{"name": "a"}, "b"]}))))),
            "broken.json" => Err("it does not parse".to_owned()),
            _ => Ok(None),
        }
    }

    fn exists(&self, path: &str) -> Result<bool, String> {
        Ok(path == "m.json")
    }

    fn source(&self, field: &Node) -> Result<&str, String> {
        Ok(if field.as_str().is_some() { "text # cut" } else { "other" })
    }

    fn file_source(&self) -> Result<&Source, String> {
        static SOURCE: LazyLock<Source> = LazyLock::new(|| Source::new(String::new()));
        Ok(&SOURCE)
    }

    fn full_path(&self) -> Result<&str, String> {
        Ok("/notes/a.b.json")
    }

    fn is_personal(&self) -> bool {
        false
    }

    fn body(&self, _: Option<&str>) -> Result<&Node, String> {
        Err("only a Markdown or text file has a `body`".to_owned())
    }

    fn references(&self) -> Result<&dyn References, String> {
        Err("only a Markdown or text file has a `body`".to_owned())
    }

    fn matches(&self, globs: &[&str]) -> Result<bool, String> {
        Ok(globs.contains(&"notes/*"))
    }

    fn role(&self) -> Result<&str, String> {
        Ok("claim")
    }

    fn hosts(&self) -> Result<Arc<Node>, String> {
        self.history()
    }

    fn file_fact(&self, _: FileFact) -> Result<Node, String> {
        Err("there is no file here".to_owned())
    }

    fn is_installed(&self) -> Result<bool, String> {
        Ok(false)
    }

    fn is_mentioned_in(&self, _: &str, _: Option<&str>) -> Result<bool, String> {
        Ok(false)
    }

    fn substrings(&self, _: &Node, _: &[Range<usize>]) -> Option<&[Node]> {
        None
    }

    fn is_code(&self, _: &Node) -> Result<bool, String> {
        Ok(false)
    }

    fn text(&self, _: &str) -> Result<Option<Arc<Node>>, String> {
        Ok(None)
    }

    fn list(&self, _: &str) -> Result<Arc<Node>, String> {
        Ok(Arc::new(node(json!([]))))
    }

    fn versions(&self) -> Result<Arc<Node>, String> {
        let versions = json!([{"record": {"s": "[redacted]"}, "signer": "ann"}, {"record": {}, "signer": null}]);
        Ok(Arc::new(node(versions)))
    }

    fn history(&self) -> Result<Arc<Node>, String> {
        Err("there is no history".to_owned())
    }

    fn commit(&self) -> Result<Option<&str>, String> {
        Ok(None)
    }

    fn is_ancestor(&self, _: &str, _: &str) -> Result<bool, String> {
        Ok(false)
    }

    fn signed_by(&self, _: &str, name: &str) -> Result<bool, String> {
        Ok(name == "ann")
    }

    fn signers_of(&self, _: &str) -> Result<Node, String> {
        Ok(Node::from(&serde_json::json!(["ann"])))
    }

    fn is_signer(&self, name: &str) -> Result<bool, String> {
        Ok(name == "ann")
    }

    fn prose(&self, _: super::RecordVersion<'_>) -> Result<String, String> {
        Ok(String::new())
    }

    fn git_find(&self, _: &str) -> Result<Node, String> {
        Err("no git".to_owned())
    }

    fn git_ignores(&self, _: &str) -> Result<bool, String> {
        Ok(false)
    }

    fn git_trace(&self, _: &Node, _: &str, _: Option<usize>) -> Result<Option<Node>, String> {
        Ok(None)
    }

    fn take_saw_change(&self) -> bool {
        false
    }

    fn redact(&self, text: &str) -> String {
        text.replace("hunter2", "[redacted]")
    }

    fn same_except_secrets(&self, old: &Node, new: &Node) -> bool {
        self.redact(&old.canonical()) == new.canonical()
    }
}

fn node(json: Json) -> Node {
    Node::from(&json)
}

fn lets(definitions: &[(&str, &str)]) -> Lets {
    let mut lets = Lets::default();
    for (name, text) in definitions {
        lets.define(name, Program::compile(text, &lets).unwrap()).unwrap();
    }
    lets
}

fn compile(text: &str) -> Program {
    Program::compile(text, &Lets::default()).unwrap_or_else(|error| panic!("{text}: {error:?}"))
}

fn on(record: &Node) -> Env<'_> {
    Env { record: Some(record), ..Env::new(&TestHost) }
}

fn pointers<'a>(root: &'a Node, nodes: impl IntoIterator<Item = &'a Node>) -> Vec<String> {
    let all = Pointers::of(root);
    nodes.into_iter().map(|node| all.to(node).unwrap().to_string()).collect()
}
