//! How a command ends: its exit code, and the message when it could not do its job.

use std::io::{self, Write};
use std::process::ExitCode;

use xmlproof::validate::Verdict;
use xmlproof::{Diagnostic, Diagnostics};

use crate::report;

/// The exit code. The worst of several is their `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// The job is done and the data is right.
    Fine = 0,
    /// The data is at fault.
    DataAtFault = 1,
    /// Wrong usage, an unreadable file, a failed write, or a broken or incomplete schema.
    CouldNotCheck = 2,
}

impl Exit {
    /// [`Self::Fine`] if the data is right, else [`Self::DataAtFault`].
    pub fn from_verdict(is_right: bool) -> Self {
        if is_right { Self::Fine } else { Self::DataAtFault }
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Valid => Self::Fine,
            Verdict::Invalid => Self::DataAtFault,
            Verdict::CouldNotCheck => Self::CouldNotCheck,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Why a command could not do its job. It always ends in [`Exit::CouldNotCheck`].
#[derive(Debug)]
pub enum Failure {
    /// One plain sentence for the user, in lower case and without a full stop.
    Message(String),
    /// A mistake that has a place in a file.
    Diagnostic(Box<Diagnostic>),
    /// There is nothing to add: the diagnostics are printed already, or the reader of a pipe has gone.
    Silent,
}

impl Failure {
    /// A failure that says `message`.
    pub fn new(message: impl Into<String>) -> Self {
        Self::Message(message.into())
    }

    /// Tells the user.
    pub fn report(self) -> Exit {
        match self {
            Self::Message(message) => note(&format!("error: {message}")),
            Self::Diagnostic(diagnostic) => report::print(&[*diagnostic]),
            Self::Silent => {}
        }
        Exit::CouldNotCheck
    }
}

impl From<Box<Diagnostic>> for Failure {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        Self::Diagnostic(diagnostic)
    }
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Self {
        diagnostics.first_error().map_or(Self::Silent, |error| Self::Diagnostic(error.clone().into()))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::Silent } else { Self::new(error.to_string()) }
    }
}

/// Writes one line to standard error. Control characters, which a file name may hold, cannot drive the terminal.
pub fn note(line: &str) {
    let line = report::inert(&line.replace('\n', " ")) + "\n";
    // When standard error is closed there is nobody left to tell.
    let _ = io::stderr().write_all(line.as_bytes());
}
