//! The message loop: the protocol's life cycle, and the dispatch of messages.

use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    CodeActionKind, DidChangeTextDocumentParams, DidChangeWatchedFilesParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, MessageType, TextDocumentPositionParams,
    TextDocumentSyncKind,
};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::actions::{APPLY_EDIT, FIX_ALL};
use super::client::Client;
use super::scan::{Scan, scanner};
use super::session::Session;
use super::transport::{self, Incoming};
use super::uri::UriSpellings;
use crate::report::visible;
use crate::workspace::redact;

/// The glob for watched files. It names no extensions, because Neovim matches folders against it
/// too and would skip them.
const WATCHED: &str = "**/*";
/// The maximum number of messages handled between publishes, so that nonstop edits still get
/// diagnostics.
const MOST_UNANSWERED: usize = 2000;
/// For how long the editor must be silent before the work that waits for a pause is done.
const PAUSE: Duration = Duration::from_millis(400);
const VERSION: &str = env!("CARGO_PKG_VERSION");

enum Event {
    Editor(Incoming),
    Scanned(Scan),
    Pause,
    End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

struct Server<'a> {
    out: &'a mut dyn Write,
    phase: Phase,
    session: Session,
    uris: UriSpellings,
    scanner: Sender<BTreeSet<PathBuf>>,
    is_open_files_only: bool,
    /// The lines that the log has, so that each stands there once.
    logged: BTreeSet<String>,
    /// The number of requests that were sent. The first asks for file events.
    requests: i32,
}

/// Serves until the editor says `exit` or goes away. True if it asked for a shutdown first.
pub fn serve(input: impl Read + Send + 'static, out: &mut dyn Write) -> bool {
    let (sender, inbox) = mpsc::sync_channel(64);
    let scans = sender.clone();
    std::thread::spawn(move || {
        let mut events = transport::messages(input).map(Event::Editor).chain([Event::End]);
        events.all(|event| sender.send(event).is_ok())
    });
    let mut server = Server {
        out,
        phase: Phase::Starting,
        session: Session::default(),
        uris: UriSpellings::default(),
        scanner: scanner(move |scan| _ = scans.send(Event::Scanned(scan))),
        is_open_files_only: false,
        logged: BTreeSet::new(),
        requests: 0,
    };
    'serving: loop {
        let first = match inbox.recv_timeout(if server.session.is_stale {
            Duration::ZERO
        } else {
            PAUSE
        }) {
            Ok(event) => event,
            Err(RecvTimeoutError::Timeout) => Event::Pause,
            Err(RecvTimeoutError::Disconnected) => Event::End,
        };
        // A burst of edits is checked once, at its end.
        for event in [first].into_iter().chain(inbox.try_iter().take(MOST_UNANSWERED)) {
            if !matches!(server.handle(event), Ok(ControlFlow::Continue(()))) {
                break 'serving;
            }
        }
        if server.publish().is_err() {
            break;
        }
    }
    server.phase == Phase::ShutDown
}

impl Server<'_> {
    fn handle(&mut self, event: Event) -> io::Result<ControlFlow<()>> {
        match event {
            Event::Editor(incoming) => return self.receive(incoming),
            Event::End => return Ok(ControlFlow::Break(())),
            Event::Pause => self.session.pause(),
            Event::Scanned(_) if self.is_open_files_only => {}
            Event::Scanned(scan) => {
                // What could not be checked must not look clean, and has no file to be shown in.
                let known = std::mem::take(&mut self.session.scan.errors);
                let mut new = scan.errors.difference(&known).map(ToString::to_string).peekable();
                if let Some(first) = new.peek() {
                    self.tell(
                        "window/showMessage",
                        MessageType::WARNING,
                        &format!("candlint could not check all files: {first}"),
                    )?;
                }
                self.session.log.extend(new);
                self.session.set_scan(scan);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn receive(&mut self, incoming: Incoming) -> io::Result<ControlFlow<()>> {
        match incoming {
            Incoming::Malformed { id, code } => transport::refuse(&id, code, self.out)?,
            Incoming::Message(Message::Request(Request { id, method, mut params })) => {
                self.uris.escape(&mut params);
                // An answer must be about the text as the editor has it now.
                self.publish()?;
                if self.session.is_stale {
                    self.publish()?;
                }
                let response = match self.answer(&method, params) {
                    Ok(result) => Response::new_ok(id, self.uris.restore(result)),
                    Err((code, why)) => Response::new_err(id, code as i32, why.to_owned()),
                };
                self.send(response)?;
            }
            Incoming::Message(Message::Notification(Notification { method, mut params })) => {
                self.uris.escape(&mut params);
                match method.as_str() {
                    "exit" => return Ok(ControlFlow::Break(())),
                    "initialized" if self.session.client.watches_files => {
                        self.ask_for_file_events()?
                    }
                    "workspace/didChangeConfiguration" => self.configure(&params["settings"]),
                    _ if self.phase == Phase::Serving => {
                        self.notify(&method, params).unwrap_or_default()
                    }
                    _ => {}
                }
            }
            Incoming::Message(Message::Response(response)) => {
                self.session.client.watches_files &=
                    response.id != 1.into() || response.response_result.is_ok()
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn answer(&mut self, method: &str, params: Json) -> Result<Json, (ErrorCode, &'static str)> {
        let invalid = (ErrorCode::InvalidParams, "the parameters do not fit this method");
        match (self.phase, method) {
            (Phase::Starting, "initialize") => Ok(self.initialize(&params)),
            (Phase::Starting, _) => {
                Err((ErrorCode::ServerNotInitialized, "send `initialize` first"))
            }
            (Phase::ShutDown, _) => Err((ErrorCode::InvalidRequest, "the server is shut down")),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Json::Null)
            }
            (_, "textDocument/hover") => {
                let at: TextDocumentPositionParams = parsed(params).ok_or(invalid)?;
                Ok(json!(self.session.hover(&at.text_document.uri, at.position)))
            }
            (_, "textDocument/completion") => {
                let at: TextDocumentPositionParams = parsed(params).ok_or(invalid)?;
                Ok(json!(self.session.completions(&at.text_document.uri, at.position)))
            }
            (_, "textDocument/codeAction") => {
                Ok(self.session.actions(parsed(params).ok_or(invalid)?).into())
            }
            (_, "workspace/executeCommand") if params["command"] == APPLY_EDIT => {
                let edit = params["arguments"].get(0).ok_or(invalid)?;
                let edit = self.uris.restore(json!({"edit": edit}));
                let failed = |_| (ErrorCode::InternalError, "the edit could not be sent");
                self.request("workspace/applyEdit", edit).map(|()| Json::Null).map_err(failed)
            }
            (_, "candlint/fileStatus") => {
                let uri = parsed(params["textDocument"]["uri"].clone()).ok_or(invalid)?;
                Ok(json!(self.session.status(&uri)))
            }
            _ => Err((ErrorCode::MethodNotFound, "candlint does not handle this method")),
        }
    }

    fn initialize(&mut self, params: &Json) -> Json {
        let client = Client::new(&params["capabilities"]);
        (self.phase, self.session.client) = (Phase::Serving, client);
        self.session.log.push(format!("candlint {VERSION}"));
        self.configure(&params["initializationOptions"]);
        self.session.change_folders(&params["workspaceFolders"], &Json::Null);
        self.session.change_folders(&json!([{"uri": params["rootUri"]}]), &Json::Null);
        let mut capabilities = json!({
            "positionEncoding": "utf-16",
            "textDocumentSync": {"openClose": true, "change": TextDocumentSyncKind::FULL, "save": true},
            "hoverProvider": true,
            "completionProvider": {"triggerCharacters": ["."]},
            "codeActionProvider": {"codeActionKinds": [CodeActionKind::QUICKFIX, FIX_ALL]},
            "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
        });
        if !client.takes_literals {
            capabilities["codeActionProvider"] = true.into();
            capabilities["executeCommandProvider"] = json!({"commands": [APPLY_EDIT]});
        }
        json!({"serverInfo": {"name": "candlint", "version": VERSION}, "capabilities": capabilities})
    }

    /// Takes the settings as they are, or under the key `candlint`.
    fn configure(&mut self, settings: &Json) {
        let settings = settings.get("candlint").unwrap_or(settings);
        if let Some(is_on) =
            settings["openFilesOnly"].as_bool().filter(|it| *it != self.is_open_files_only)
        {
            (self.is_open_files_only, self.session.needs_scan) = (is_on, true);
            self.session.set_scan(Scan::default());
        }
    }

    fn ask_for_file_events(&mut self) -> io::Result<()> {
        let method = "workspace/didChangeWatchedFiles";
        let options = json!({"watchers": [{"globPattern": WATCHED}]});
        let registration = json!({"id": "files", "method": method, "registerOptions": options});
        self.request("client/registerCapability", json!({"registrations": [registration]}))
    }

    /// Handles a notification. A malformed one is dropped, since notifications have no response.
    fn notify(&mut self, method: &str, params: Json) -> Option<()> {
        let session = &mut self.session;
        match method {
            "textDocument/didOpen" => {
                let document = parsed::<DidOpenTextDocumentParams>(params)?.text_document;
                session.open(document.uri, document.version, document.text);
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, content_changes } =
                    parsed(params)?;
                session.change(&text_document.uri, text_document.version, content_changes);
            }
            "textDocument/didClose" => {
                session.close(&parsed::<DidCloseTextDocumentParams>(params)?.text_document.uri)
            }
            "textDocument/didSave" => session.saved(params["textDocument"]["uri"].as_str()?),
            "workspace/didChangeWatchedFiles" => {
                session.changed_on_disk(
                    parsed::<DidChangeWatchedFilesParams>(params)?
                        .changes
                        .iter()
                        .map(|event| &event.uri),
                );
            }
            "workspace/didChangeWorkspaceFolders" => {
                session.change_folders(&params["event"]["added"], &params["event"]["removed"])
            }
            _ => {}
        }
        // If the editor does not report changes on disk, reload whenever a file is opened or saved.
        if !session.client.watches_files
            && matches!(method, "textDocument/didOpen" | "textDocument/didSave")
        {
            session.reload();
        }
        Some(())
    }

    fn publish(&mut self) -> io::Result<()> {
        for params in self.session.changed_diagnostics() {
            let params = self.uris.restore(json!(params));
            self.send(Notification::new("textDocument/publishDiagnostics".to_owned(), params))?;
        }
        for line in std::mem::take(&mut self.session.log) {
            if self.logged.insert(line.clone()) {
                self.tell("window/logMessage", MessageType::INFO, &line)?;
            }
        }
        if std::mem::take(&mut self.session.needs_scan) && !self.is_open_files_only {
            _ = self.scanner.send(self.session.folders.keys().cloned().collect());
        }
        Ok(())
    }

    fn tell(&mut self, method: &str, level: MessageType, text: &str) -> io::Result<()> {
        let params = json!({"type": level, "message": visible(redact(text).as_str())});
        self.send(Notification::new(method.to_owned(), params))
    }

    fn request(&mut self, method: &str, params: Json) -> io::Result<()> {
        self.requests = self.requests.saturating_add(1);
        self.send(Request::new(self.requests.into(), method.to_owned(), params))
    }

    fn send(&mut self, message: impl Into<Message>) -> io::Result<()> {
        message.into().write(&mut self.out)
    }
}

fn parsed<T: DeserializeOwned>(params: Json) -> Option<T> {
    serde_json::from_value(params).ok()
}
