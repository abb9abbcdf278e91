//! Schema-aware editing: what the editors ask the engine, and the diagram.

mod diagram;

pub use diagram::Diagram;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use xmlproof_protocol::assist::{Complete, Cursor, Describe};
use xmlproof_protocol::rules::{CompleteQuery, RunQuery};
use xmlproof_protocol::{Job, Kind};

use crate::browser::from_js;
use crate::hooks::Store;
use crate::state::rules::is_schematron;

/// What an editor holds.
pub enum Subject {
    /// The file of this kind and path.
    File(Kind, String),
    /// The query on the shown document.
    Query,
}

/// What `www/glue/editor/assist.ts` is given for `subject`.
pub fn assistant(store: &Store, subject: Subject) -> JsValue {
    Assistant { store: store.clone(), subject }.into()
}

/// Passes an editor's questions to the engine. Offsets count UTF-16 units.
#[wasm_bindgen(skip_typescript)]
pub struct Assistant {
    store: Store,
    subject: Subject,
}

#[wasm_bindgen]
impl Assistant {
    /// What may be written at `offset`.
    pub fn complete(&self, offset: usize) -> Promise {
        let workspace = self.store.latest();
        let Subject::File(_, path) = &self.subject else {
            let path = workspace.shown(Kind::Document).unwrap_or_default().to_owned();
            return self.ask(CompleteQuery(
                RunQuery { path, expression: workspace.view.options.validate.query.clone() },
                offset,
            ));
        };
        self.ask(Complete(self.cursor(path, offset)))
    }

    /// What the text at `offset` means.
    pub fn describe(&self, offset: usize) -> Promise {
        match &self.subject {
            Subject::File(_, path) => self.ask(Describe(self.cursor(path, offset))),
            Subject::Query => Promise::resolve(&JsValue::UNDEFINED),
        }
    }

    /// Takes pasted text that belongs in another editor there, and tells whether it did.
    pub fn divert(&self, pasted: &str) -> bool {
        let is_misplaced =
            matches!(self.subject, Subject::File(Kind::Schema | Kind::Document, _)) && is_schematron(pasted);
        if is_misplaced {
            self.store.update(|workspace| workspace.add_pasted_rules(pasted));
        }
        is_misplaced
    }

    /// Goes to the declaration that `describe` gave.
    pub fn reveal(&self, declaration: JsValue) {
        if let Ok(location) = from_js(declaration) {
            self.store.update(|workspace| workspace.reveal(location));
        }
    }
}

impl Assistant {
    fn cursor(&self, path: &str, offset: usize) -> Cursor {
        Cursor { choice: self.store.latest().schema_choice(), path: path.to_owned(), offset }
    }

    /// An engine that has stopped offers nothing; the verdict says why.
    fn ask(&self, job: impl Job) -> Promise {
        let answer = self.store.engine().ask_for_glue(&self.store.latest().files, &job);
        future_to_promise(async { Ok(answer.await.unwrap_or_default()) })
    }
}
