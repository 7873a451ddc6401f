//! A client of the language server, over its real pipes.

use std::io::BufReader;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::*;

pub struct Editor<'a> {
    project: &'a Project,
    pub server: Child,
    inbox: Receiver<Value>,
}

impl<'a> Editor<'a> {
    /// An editor that can do all that the server asks about, but for versioned edits.
    pub fn start(project: &'a Project) -> Self {
        let capabilities = json!({
            "workspace": {"workspaceEdit": {"resourceOperations": ["create"]}, "didChangeWatchedFiles": {"dynamicRegistration": true}},
            "textDocument": {"hover": {"contentFormat": ["markdown"]}, "publishDiagnostics": {"relatedInformation": true}, "codeAction": {"codeActionLiteralSupport": {}}},
        });
        Self::with(project, capabilities)
    }

    pub fn with(project: &'a Project, capabilities: Value) -> Self {
        let mut server = candlint(&project.root)
            .args(["lsp", "--stdio"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut out, (sender, inbox)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        // The answer to a malformed message has no id, and so reads as an error here.
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut out).transpose())
                .flatten()
                .try_for_each(|it| sender.send(json!(it)))
        });
        let mut editor = Self { project, server, inbox };
        editor.ask("initialize", json!({"rootUri": editor.uri(""), "capabilities": capabilities}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let root = self.project.root.display().to_string().replace('\\', "/").replace(':', "%3A");
        format!("file:///{}/{name}", root.trim_start_matches('/'))
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    pub fn send(&mut self, method: &str, params: Value) {
        Message::from(Request::new(7.into(), method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        self.wait(|message| message["id"] == 7)
    }

    pub fn wait(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.inbox.recv_timeout(Duration::from_secs(30)).unwrap())
            .find(is_wanted)
            .unwrap()
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.tell("textDocument/didOpen", json!({"textDocument": {"uri": self.uri(name), "languageId": "", "version": 1, "text": text}}));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        self.tell("textDocument/didChange", json!({"textDocument": {"uri": self.uri(name), "version": 2}, "contentChanges": [{"text": text}]}));
    }

    pub fn changed_on_disk(&mut self, name: &str) {
        self.tell(
            "workspace/didChangeWatchedFiles",
            json!({"changes": [{"uri": self.uri(name), "type": 2}]}),
        );
    }

    pub fn about(&mut self, method: &str, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": self.uri(name)});
        self.ask(method, params)["result"].take()
    }

    /// The actions for the whole of a file.
    pub fn actions(&mut self, name: &str, only: &str) -> Vec<Value> {
        let range =
            json!({"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}});
        let params = json!({"range": range, "context": {"diagnostics": [], "only": [only]}});
        serde_json::from_value(self.about("textDocument/codeAction", name, params)).unwrap()
    }

    /// Waits until the file shows exactly these codes.
    pub fn shows(&self, name: &str, codes: &[&str]) -> Value {
        let has_codes =
            |diagnostics: &Vec<Value>| diagnostics.iter().map(|it| &it["code"]).eq(codes);
        let is_wanted = |message: &Value| {
            message["params"]["uri"] == self.uri(name)
                && message["params"]["diagnostics"].as_array().is_some_and(has_codes)
        };
        self.wait(is_wanted)["params"]["diagnostics"].take()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        let _ = (self.server.kill(), self.server.wait());
    }
}

/// Applies edits to a text that is all ASCII.
pub fn edited(text: &str, edits: &Value) -> String {
    let offset = |at: &Value| {
        let lines = text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize);
        lines.map(str::len).sum::<usize>() + at["character"].as_u64().unwrap() as usize
    };
    edits.as_array().unwrap().iter().rev().fold(text.to_owned(), |mut text, edit| {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        text.replace_range(range, edit["newText"].as_str().unwrap());
        text
    })
}
