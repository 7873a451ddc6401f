//! Times edits in the language server, and watches its memory.

use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::{CANDLINT, Result, corpus, middle};

const EDITS: usize = 10_000;

pub fn measure(workspace: &Path) -> Result<()> {
    let mut server =
        Command::new(CANDLINT).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, mut output) = (
        server.stdin.take().ok_or("no pipe")?,
        BufReader::new(server.stdout.take().ok_or("no pipe")?),
    );
    let mut exchange = |message: Message| -> Result<f64> {
        let start = Instant::now();
        message.write(&mut input)?;
        while is_aside(&Message::read(&mut output)?.ok_or("the server ended")?) {}
        Ok(start.elapsed().as_secs_f64() * 1e3)
    };
    let tell = |method: &str, params: Value| Notification::new(method.into(), params).into();
    let root = format!("file://{}", workspace.display());
    let uri = format!("{root}/{}", corpus::path(1));
    exchange(
        Request::new(1.into(), "initialize".into(), json!({"rootUri": root, "capabilities": {}}))
            .into(),
    )?;
    let document = json!({"uri": uri, "languageId": "json", "version": 0, "text": corpus::record(1).to_string()});
    let opening = exchange(tell("textDocument/didOpen", json!({"textDocument": document})))?;

    let (mut times, mut memory) = (Vec::new(), Vec::new());
    for version in 1..=EDITS {
        let mut record = corpus::record(1);
        (record["title"], record["can_influence_router"]) =
            (json!(format!("Edit {version}")), json!(version % 2 == 0));
        let change = json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": format!("{record:#}")}]});
        times.push(exchange(tell("textDocument/didChange", change))?);
        if version == 100 || version == EDITS {
            let status = std::fs::read_to_string(format!("/proc/{}/status", server.id()))
                .unwrap_or_default();
            memory.extend(
                status
                    .lines()
                    .filter_map(|line| Some(line.strip_prefix("VmRSS:")?.trim().to_owned())),
            );
        }
    }
    println!("editor, 10,000 files: opening {opening:.1} ms, an edit {:.2} ms", middle(&mut times));
    println!("editor, memory after 100 and after 10,000 edits: {}", memory.join(" and "));
    drop(input);
    server.wait()?;
    Ok(())
}

/// Whether a message answers nothing: a line for the log, or the findings of a closed file.
fn is_aside(message: &Message) -> bool {
    matches!(message, Message::Notification(it) if it.params["version"].is_null())
}
