//! The page's side of the module: carries requests to the jobs of `xmlproof-worker`, and their answers back.

mod host;

use std::rc::Rc;

use js_sys::Function;
use serde_wasm_bindgen::{Error, from_value, to_value};
use wasm_bindgen::prelude::*;
use xmlproof_protocol::{Reply, Request, edit, survey, validate};
use xmlproof_worker::{Content, Run, Session};

use self::host::{BlobStream, Browser};

/// The jobs on the way to a first verdict, which the starter engine has too.
const FIRST_HANDLERS: &[Handler] = &[
    Handler::of::<edit::Open>(),
    Handler::of::<validate::FindSchemaArguments>(),
    Handler::of::<validate::Check>(),
    Handler::of::<validate::FindSchemaInView>(),
    Handler::of::<survey::Survey>(),
    Handler::of::<survey::FindUndeclared>(),
];

#[cfg(feature = "starter")]
const OTHER_HANDLERS: &[Handler] = &[];

#[cfg(not(feature = "starter"))]
const OTHER_HANDLERS: &[Handler] = {
    use xmlproof_protocol::{assist, contract, convert, rows, rules, table};
    &[
        Handler::of::<assist::Complete>(),
        Handler::of::<assist::Describe>(),
        Handler::of::<assist::Draw>(),
        Handler::of::<contract::Import>(),
        Handler::of::<contract::Test>(),
        Handler::of::<contract::AllRecords>(),
        Handler::of::<convert::Convert>(),
        Handler::of::<edit::Format>(),
        Handler::of::<edit::Sample>(),
        Handler::of::<edit::Infer>(),
        Handler::of::<rows::Route>(),
        Handler::of::<rows::List>(),
        Handler::of::<rows::Inspect>(),
        Handler::of::<rules::FindRuleSets>(),
        Handler::of::<rules::RunQuery>(),
        Handler::of::<rules::CompleteQuery>(),
        Handler::of::<rules::FindPath>(),
        Handler::of::<table::Tabulate>(),
        Handler::of::<validate::CheckStream>(),
        Handler::of::<survey::SurveyStreams>(),
        Handler::of::<survey::WriteReport>(),
        Handler::of::<survey::ListSchemas>(),
    ]
};

/// Runs one type of job, from and to JavaScript values.
struct Handler {
    name: &'static str,
    run: fn(&mut Session, JsValue) -> Result<JsValue, Error>,
}

impl Handler {
    const fn of<J: Run>() -> Self {
        Self { name: J::NAME, run: |session, job| to_value(&from_value::<J>(job)?.run(session)) }
    }
}

/// What `www/glue/worker.ts` hands its messages to. It is no part of the npm package's API.
#[wasm_bindgen(skip_typescript)]
pub struct PageWorker {
    session: Session,
    post: Function,
}

#[wasm_bindgen]
impl PageWorker {
    /// A worker with no files, which replies by calling `post(reply, payload)`.
    #[wasm_bindgen(constructor, skip_typescript)]
    pub fn new(post: Function) -> Self {
        std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
        Self { session: Session::new(Browser { post: post.clone() }), post }
    }

    /// Handles one message of the page.
    #[wasm_bindgen(skip_typescript)]
    pub fn receive(&mut self, request: JsValue, payload: JsValue) -> Result<(), JsValue> {
        match from_value(request)? {
            Request::Put(path, kind) => {
                let text = payload.as_string().map(|text| Content::Text(text.into()));
                let stream = || Content::Stream(Rc::new(BlobStream(payload.unchecked_into())));
                self.session.files.put(path, kind, text.unwrap_or_else(stream));
            }
            Request::Remove(path) => self.session.files.remove(&path),
            Request::Run(name) => {
                let handler = FIRST_HANDLERS.iter().chain(OTHER_HANDLERS).find(|handler| handler.name == name);
                let handler = handler.ok_or_else(|| JsError::new(&format!("there is no job named {name}")))?;
                reply(&self.post, &Reply::Done, &(handler.run)(&mut self.session, payload)?)?;
            }
        }
        Ok(())
    }
}

fn reply(post: &Function, reply: &Reply, payload: &JsValue) -> Result<(), JsValue> {
    post.call2(&JsValue::UNDEFINED, &to_value(reply)?, payload).map(drop)
}
