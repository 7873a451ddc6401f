//! The message loop: the protocol's life cycle, and the dispatch of messages.

use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::sync::mpsc;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::{
    CodeActionParams, DidChangeTextDocumentParams, DidChangeWatchedFilesParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, HoverParams, TextDocumentSyncKind,
};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::session::Session;
use super::transport::{self, Incoming};
use super::uri::UriSpellings;

/// The glob for watched files. It names no extensions, because Neovim matches folders against it
/// too and would skip them.
const WATCHED: &str = "**/*";
/// The maximum number of messages handled between publishes, so that nonstop edits still get
/// diagnostics.
const MOST_UNANSWERED: usize = 2000;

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
    /// Whether the editor tells us of changes on disk.
    is_watching: bool,
}

/// Serves until the editor says `exit` or goes away. True if it asked for a shutdown first.
pub fn serve(input: impl Read + Send + 'static, out: &mut dyn Write) -> bool {
    let (sender, inbox) = mpsc::sync_channel(64);
    std::thread::spawn(move || {
        transport::messages(input).all(|message| sender.send(message).is_ok())
    });
    let mut server = Server {
        out,
        phase: Phase::Starting,
        session: Session::default(),
        uris: UriSpellings::default(),
        is_watching: false,
    };
    'serving: while let Ok(first) = inbox.recv() {
        // A burst of edits is checked once, at its end.
        for message in [first].into_iter().chain(inbox.try_iter().take(MOST_UNANSWERED)) {
            if !matches!(server.handle(message), Ok(ControlFlow::Continue(()))) {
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
    fn handle(&mut self, incoming: Incoming) -> io::Result<ControlFlow<()>> {
        match incoming {
            Incoming::Malformed { id, code } => transport::refuse(&id, code, self.out)?,
            Incoming::Message(Message::Request(Request { id, method, mut params })) => {
                self.uris.escape(&mut params);
                // An answer must be about the text as the editor has it now.
                self.publish()?;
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
                    "initialized" if self.is_watching => self.ask_for_file_events()?,
                    _ if self.phase == Phase::Serving => {
                        self.notify(&method, params).unwrap_or_default()
                    }
                    _ => {}
                }
            }
            Incoming::Message(Message::Response(response)) => {
                self.is_watching &= response.response_result.is_ok()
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
                let at =
                    parsed::<HoverParams>(params).ok_or(invalid)?.text_document_position_params;
                Ok(json!(self.session.hover(&at.text_document.uri, at.position)))
            }
            (_, "textDocument/codeAction") => {
                let CodeActionParams { text_document, range, .. } =
                    parsed(params).ok_or(invalid)?;
                Ok(json!(self.session.quick_fixes(&text_document.uri, range)))
            }
            _ => Err((ErrorCode::MethodNotFound, "candlint does not handle this method")),
        }
    }

    /// Handles `initialize`. Reads only the fields it needs, so that an unusual capability cannot
    /// fail it.
    fn initialize(&mut self, params: &Json) -> Json {
        self.phase = Phase::Serving;
        let watching = &params["capabilities"]["workspace"]["didChangeWatchedFiles"];
        self.is_watching = watching["dynamicRegistration"] == true;
        let sync = json!({"openClose": true, "change": TextDocumentSyncKind::FULL, "save": true});
        self.session.change_folders(&params["workspaceFolders"], &Json::Null);
        self.session.change_folders(&json!([{"uri": params["rootUri"]}]), &Json::Null);
        json!({
            "serverInfo": {"name": "candlint", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": sync,
                "hoverProvider": true,
                "codeActionProvider": {"codeActionKinds": [lsp_types::CodeActionKind::QUICKFIX]},
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            },
        })
    }

    fn ask_for_file_events(&mut self) -> io::Result<()> {
        let method = "workspace/didChangeWatchedFiles";
        let options = json!({"watchers": [{"globPattern": WATCHED}]});
        let registration = json!({"id": "files", "method": method, "registerOptions": options});
        self.send(Request::new(
            RequestId::from(1),
            "client/registerCapability".to_owned(),
            json!({"registrations": [registration]}),
        ))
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
        if !self.is_watching && matches!(method, "textDocument/didOpen" | "textDocument/didSave") {
            session.reload();
        }
        Some(())
    }

    fn publish(&mut self) -> io::Result<()> {
        for params in self.session.changed_diagnostics() {
            let params = self.uris.restore(json!(params));
            self.send(Notification::new("textDocument/publishDiagnostics".to_owned(), params))?;
        }
        Ok(())
    }

    fn send(&mut self, message: impl Into<Message>) -> io::Result<()> {
        message.into().write(&mut self.out)
    }
}

fn parsed<T: DeserializeOwned>(params: Json) -> Option<T> {
    serde_json::from_value(params).ok()
}
