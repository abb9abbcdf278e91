//! `xmlproof lsp`: the Language Server Protocol over `workspace` and `assist`.
//!
//! One thread answers in order. Files are checked again once no message waits, so fast typing is checked once.

mod check;
mod editing;
mod files;
mod wire;

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};
use xmlproof::Diagnostic;
use xmlproof::workspace::{Cache, Workspace};

use self::files::{EditorFiles, Role};
use crate::exit::{Exit, Failure};

/// How often the disk is looked at. Not every editor can watch files, and none watches outside its project.
const DISK_INTERVAL: Duration = Duration::from_millis(500);

/// Runs `xmlproof lsp`.
pub fn run() -> Result<Exit, Failure> {
    let (connection, threads) = Connection::stdio();
    serve(connection).map_err(|error| Failure::new(format!("the language server stopped: {error}")))?;
    threads.join()?;
    Ok(Exit::Fine)
}

fn serve(connection: Connection) -> Result<(), Box<dyn Error>> {
    let client = connection.initialize(json!({
        "textDocumentSync": { "openClose": true, "change": 1 },
        "completionProvider": { "triggerCharacters": ["<", "/", " ", "\"", "'", ":"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "declarationProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
    }))?;
    let has_snippets = client["capabilities"]["textDocument"]["completion"]["completionItem"]["snippetSupport"] == true;
    let mut server = Server { has_snippets, ..Server::default() };
    loop {
        match connection.receiver.recv_timeout(DISK_INTERVAL) {
            Ok(Message::Request(request)) if connection.handle_shutdown(&request)? => return Ok(()),
            Ok(Message::Request(request)) => connection.sender.send(server.answer(request).into())?,
            Ok(Message::Notification(notification)) if notification.method == "exit" => return Ok(()),
            Ok(Message::Notification(notification)) => _ = server.hear(&notification),
            Ok(Message::Response(_)) => {}
            Err(error) if error.is_disconnected() => return Ok(()),
            Err(_) => {}
        }
        if connection.receiver.is_empty() {
            server.files.changed_on_disk(DISK_INTERVAL).iter().for_each(|path| server.forget(path, false));
            server.publish().into_iter().try_for_each(|notification| connection.sender.send(notification.into()))?;
        }
    }
}

#[derive(Default)]
struct Server {
    files: EditorFiles,
    cache: Cache,
    /// What the check of each open file found, in it and in other files. It lacks those that must be checked again.
    found: BTreeMap<String, Vec<Diagnostic>>,
    /// What the editor has been told of each file.
    published: BTreeMap<String, Vec<Diagnostic>>,
    has_snippets: bool,
}

impl Server {
    fn workspace(&self) -> Workspace<'_> {
        Workspace::new(&self.files, &self.cache)
    }

    fn answer(&self, Request { id, method, params }: Request) -> Response {
        let path = self.files.path_of(params["textDocument"]["uri"].as_str().unwrap_or_default());
        let answer = match method.as_str() {
            "textDocument/completion" => Ok(self.complete(&path, &params["position"])),
            "textDocument/hover" => Ok(self.hover(&path, &params["position"])),
            "textDocument/definition" | "textDocument/declaration" => Ok(self.declaration(&path, &params["position"])),
            "textDocument/codeAction" => Ok(self.fixes(&path, &params["range"])),
            "textDocument/formatting" => self.format(&path, &params["options"]),
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("{method} is not served")),
        };
        match answer {
            Ok(result) => Response::new_ok(id, result),
            Err(reason) => Response::new_err(id, ErrorCode::RequestFailed as i32, reason.to_string()),
        }
    }

    fn hear(&mut self, Notification { method, params }: &Notification) -> Option<()> {
        let uri = params["textDocument"]["uri"].as_str()?;
        let text = match method.as_str() {
            "textDocument/didOpen" => Some(params["textDocument"]["text"].as_str()?),
            "textDocument/didChange" => Some(params["contentChanges"].as_array()?.last()?["text"].as_str()?),
            "textDocument/didClose" => None,
            _ => return None,
        };
        let path = self.files.set(uri, text);
        self.forget(&path, text.is_some() && self.files.role(&path) == Role::Document);
        Some(())
    }

    /// Drops what rests on the file at `path`. Nothing rests on a document but its own check.
    fn forget(&mut self, path: &str, is_document: bool) {
        self.cache.forget(path, !is_document);
        self.found.retain(|checked, _| is_document && checked != path);
    }

    /// Checks what is out of date, and gives a notification for each file whose diagnostics have changed.
    fn publish(&mut self) -> Vec<Notification> {
        let stale: Vec<String> =
            self.files.open().filter(|path| !self.found.contains_key(*path)).map(Into::into).collect();
        if stale.is_empty() && !self.found.is_empty() {
            return Vec::new();
        }
        for path in &stale {
            self.found.insert(path.clone(), self.check(path));
        }
        let mut current: BTreeMap<_, Vec<_>> = self.files.open().map(|path| (path.to_owned(), Vec::new())).collect();
        for diagnostic in self.found.values().flatten() {
            let known = current.entry(diagnostic.location.file.to_string()).or_default();
            // Each document of a broken schema finds its errors.
            if !known.contains(diagnostic) {
                known.push(diagnostic.clone());
            }
        }
        let cleared = self.published.keys().filter(|path| !current.contains_key(*path));
        let changed =
            current.keys().filter(|path| stale.contains(path) || self.published.get(*path) != current.get(*path));
        let notify = |path: &String| {
            let diagnostics: Vec<Value> = self.diagnostics(path, current.get(path).map_or(&[], Vec::as_slice));
            let params = json!({ "uri": self.files.uri_of(path), "diagnostics": diagnostics });
            Notification::new("textDocument/publishDiagnostics".into(), params)
        };
        let notifications = cleared.chain(changed).map(notify).collect();
        self.published = current;
        notifications
    }
}
