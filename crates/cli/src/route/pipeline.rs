//! Runs the three stages of routing on several threads.
//!
//! Every thread does the same: it takes the next batch from the input, checks it, and writes it when its turn comes.
//! The outputs are handed from turn to turn, which keeps the order, and stops every thread when a write fails.

use std::io::Write;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::thread;

use xmlproof::rows::{Batch, Checked, Checker, Joiner, Routed, Splitter, Summary};

use crate::exit::Failure;
use crate::files::{Chunks, Finished, Output};

/// Routes all of `chunks` into `sink`, and puts its outputs in place.
pub fn run(
    chunks: Chunks,
    splitter: Splitter,
    new_checker: &(dyn Fn() -> Checker + Sync),
    sink: Sink,
    threads: usize,
) -> Result<Summary, Failure> {
    let (first_turn, turn) = channel();
    let _ = first_turn.send(sink);
    let source = Mutex::new(Source { chunks: Some(chunks), splitter, turn });
    let work = || work(&source, new_checker());
    thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        let own = work();
        others.into_iter().map(|other| other.join().unwrap_or(Err(Failure::Silent))).fold(own, Result::and)
    })?;
    let last_turn = source.into_inner().unwrap_or_else(PoisonError::into_inner).turn;
    last_turn.recv().map_err(|_| Failure::Silent)?.commit()
}

fn work(source: &Mutex<Source>, mut checker: Checker) -> Result<(), Failure> {
    loop {
        let next = source.lock().map_err(|_| Failure::Silent)?.next()?;
        let Some(Share { batch, turn, next_turn }) = next else { return Ok(()) };
        let checked = checker.check(batch);
        // The thread before has failed, and says why.
        let Ok(mut sink) = turn.recv() else { return Ok(()) };
        sink.write(checked)?;
        let _ = next_turn.send(sink);
    }
}

/// One thread's share of the work.
struct Share {
    batch: Batch,
    /// Gives the outputs once the batch before is written.
    turn: Receiver<Sink>,
    next_turn: Sender<Sink>,
}

struct Source<'a> {
    /// `None` after the end or an error.
    chunks: Option<Chunks<'a>>,
    splitter: Splitter,
    /// Gives the outputs once every batch so far is written.
    turn: Receiver<Sink>,
}

impl Source<'_> {
    fn next(&mut self) -> Result<Option<Share>, Failure> {
        while let Some(mut chunks) = self.chunks.take() {
            let chunk = chunks.next_chunk()?;
            let batch = self.splitter.split(chunk.unwrap_or_default(), chunk.is_none())?;
            self.chunks = chunk.is_some().then_some(chunks);
            if let Some(batch) = batch {
                let (next_turn, receiver) = channel();
                return Ok(Some(Share { batch, turn: std::mem::replace(&mut self.turn, receiver), next_turn }));
            }
        }
        Ok(None)
    }
}

/// The last stage, and the outputs that it writes.
pub struct Sink {
    pub joiner: Joiner,
    pub routed: Routed,
    pub valid: Output,
    pub errors: Output,
}

impl Sink {
    fn write(&mut self, checked: Checked) -> Result<(), Failure> {
        self.joiner.push(checked, &mut self.routed)?;
        for (output, bytes) in [(&mut self.valid, &mut self.routed.valid), (&mut self.errors, &mut self.routed.errors)]
        {
            output.write_all(bytes)?;
            output.flush()?;
            bytes.clear();
        }
        Ok(())
    }

    fn commit(self) -> Result<Summary, Failure> {
        let summary = self.joiner.finish()?;
        [self.errors.finish()?, self.valid.finish()?].into_iter().try_for_each(Finished::commit)?;
        Ok(summary)
    }
}
