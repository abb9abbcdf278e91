//! What both directions share: feeding a converter, and what comes of it.

use xmlproof_diagnostics::{Diagnostic, Diagnostics};

/// A whole text is fed in chunks of this size, so that each pass over one finds it in the processor's cache.
const CHUNK_BYTES: usize = 64 * 1024;

/// Converts an input that arrives in chunks. The result does not depend on where they are cut.
pub trait Converter {
    /// Takes the next bytes and appends what is ready to `output`. Returns whether feeding it more is of any use.
    fn feed(&mut self, bytes: &[u8], output: &mut String) -> bool;

    /// Ends the input and appends the rest to `output`.
    fn finish(self, output: &mut String) -> Outcome;
}

/// How a [`Converter`] ended.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// Whether the output is whole. It can be so in spite of errors, when those are a schema's verdict on it.
    pub is_complete: bool,
    /// Errors and warnings, placed in the input.
    pub diagnostics: Diagnostics,
}

/// The result of converting a whole text.
#[derive(Clone, Debug)]
#[must_use]
pub struct Conversion {
    /// The output, unless an error stopped it. With a schema it is given even when it is not valid.
    pub output: Option<String>,
    /// Errors and warnings, placed in the input.
    pub diagnostics: Diagnostics,
}

impl Conversion {
    pub(crate) fn run(mut converter: impl Converter, input: &[u8]) -> Self {
        let mut output = String::new();
        input.chunks(CHUNK_BYTES).all(|chunk| converter.feed(chunk, &mut output));
        let Outcome { is_complete, diagnostics } = converter.finish(&mut output);
        Self { output: is_complete.then_some(output), diagnostics }
    }

    /// The output, for callers that need neither warnings nor further errors.
    ///
    /// # Errors
    /// The first error.
    pub fn into_result(self) -> Result<String, Box<Diagnostic>> {
        match self.diagnostics.kept.into_iter().find(Diagnostic::is_error) {
            Some(error) => Err(error.into()),
            None => Ok(self.output.unwrap_or_default()),
        }
    }
}
