//! Keeps the answer to a job up to date with the workspace.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use xmlproof_diagnostics::Diagnostic;
use xmlproof_protocol::Job;
use yew::prelude::*;

use super::use_store;
use crate::engine::Event;
use crate::state::{Files, Problems};

/// The output of a job, with what it was asked. Two answers are equal only if they are the same one.
pub struct Answer<J: Job> {
    /// The job.
    pub job: J,
    /// The files that it was given.
    pub files: Files,
    /// What it returned.
    pub output: J::Output,
}

impl<J: Job> PartialEq for Answer<J> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl<J: Job> Deref for Answer<J> {
    type Target = J::Output;

    fn deref(&self) -> &J::Output {
        &self.output
    }
}

/// Where a job stands.
pub struct JobState<J: Job> {
    /// The newest answer. It stays while the next one is worked out, so that nothing flickers.
    pub answer: Option<Rc<Answer<J>>>,
    /// Why the engine stopped, if it did in place of answering. The next change starts a new one.
    pub failure: Option<Rc<str>>,
    /// Whether the job or its files have changed since the answer or failure.
    pub running: bool,
    /// The share of a streamed file that has been read.
    pub progress: Option<f64>,
}

/// A job with the files that it reads.
type Question<J> = Rc<(J, Files)>;

struct LatestAnswer<J: Job> {
    asked: Option<Question<J>>,
    ended: Option<Result<Rc<Answer<J>>, Rc<str>>>,
    settled: bool,
    progress: Option<f64>,
}

/// Runs `job`, and again whenever it or a file that it [reads](Job::reads) changes. `None` cancels it.
#[hook]
pub fn use_job<J>(job: Option<J>) -> JobState<J>
where
    J: Job + Clone + PartialEq,
{
    let store = use_store();
    let redraw = use_force_update();
    let heard = use_mut_ref(|| LatestAnswer::<J> { asked: None, ended: None, settled: false, progress: None });
    let question = job.map(|job| {
        let read = store.files.filtered(|path, file| job.reads(path, file.kind));
        Rc::new((job, read))
    });
    let state = heard.borrow().state(question.as_ref());

    use_effect_with(question, move |question| {
        let typed = heard.borrow_mut().ask(question.clone());
        let ticket = Rc::new(RefCell::new(None));
        let timer = question.as_ref().map(|question| {
            let (job, ticket) = (question.0.clone(), Rc::downgrade(&ticket));
            Timeout::new(if typed { J::DEBOUNCE_MS } else { 0 }, move || {
                let (files, asked) = (store.latest().files.clone(), job.clone());
                let submitted = store.engine().submit(&files.clone(), &job, move |event| {
                    heard.borrow_mut().hear(event, &asked, &files);
                    redraw.force_update();
                });
                ticket.upgrade().map(|ticket| ticket.replace(Some(submitted)));
            })
        });
        move || drop((timer, ticket))
    });
    state
}

/// The diagnostics that `pick` takes from `answer`, tied to the files that they were found in.
#[hook]
pub fn use_problems<J>(answer: &Option<Rc<Answer<J>>>, pick: fn(&J::Output) -> &[Diagnostic]) -> Problems
where
    J: Job,
{
    let problems = use_memo(answer.clone(), |answer| {
        answer.as_ref().map(|answer| Problems::new(&answer.files, pick(answer))).unwrap_or_default()
    });
    (*problems).clone()
}

impl<J: Job + Clone + PartialEq> LatestAnswer<J> {
    /// Notes a new question, and tells whether only its files differ from the last.
    fn ask(&mut self, question: Option<Question<J>>) -> bool {
        let typed = question.as_ref().zip(self.asked.as_ref()).is_some_and(|(new, old)| new.0 == old.0);
        if question.is_none() {
            self.ended = None;
        }
        (self.asked, self.settled, self.progress) = (question, false, None);
        typed
    }

    fn hear(&mut self, event: Event<J::Output>, job: &J, files: &Files) {
        match event {
            Event::Progress(share) => self.progress = Some(share),
            Event::Ended(output) => {
                let answer = output.map(|output| Rc::new(Answer { job: job.clone(), files: files.clone(), output }));
                (self.ended, self.settled, self.progress) = (Some(answer.map_err(Rc::from)), true, None);
            }
        }
    }

    fn state(&self, question: Option<&Question<J>>) -> JobState<J> {
        let current = question == self.asked.as_ref();
        let ended = self.ended.clone().filter(|_| question.is_some());
        JobState {
            answer: ended.clone().and_then(Result::ok),
            failure: ended.and_then(Result::err),
            running: question.is_some() && !(current && self.settled),
            progress: self.progress.filter(|_| current),
        }
    }
}
