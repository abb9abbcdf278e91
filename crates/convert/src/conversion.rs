//! What both directions share: feeding a converter, and what comes of it.

use xmlproof_diagnostics::Diagnostics;

use crate::ToXmlOptions;

/// A whole text is fed in chunks of this size, so that each pass over one finds it in the processor's cache.
pub(crate) const CHUNK_BYTES: usize = 64 * 1024;

/// Converts an input that arrives in chunks. The result does not depend on where they are cut.
pub trait Converter {
    /// Takes the next bytes.
    fn feed(&mut self, bytes: &[u8]);

    /// Whether an error has stopped it, so that feeding it more is of no use.
    fn is_done(&self) -> bool;

    /// The output that is ready. A caller that passes it on clears it.
    fn output(&mut self) -> &mut String;

    /// Ends the input. The result has the output that was not cleared.
    fn finish(self) -> Conversion;
}

/// The result of converting.
#[derive(Clone, Debug)]
#[must_use]
pub struct Conversion {
    /// The output, unless an error stopped it. With a schema it is given even when it is not valid.
    pub output: Option<String>,
    /// Errors and warnings, placed in the input.
    pub diagnostics: Diagnostics,
    /// For JSON made from XML: the options that bring the document back, but for what the warnings name.
    pub way_back: Option<ToXmlOptions>,
}

impl Conversion {
    pub(crate) fn run(mut converter: impl Converter, input: &[u8]) -> Self {
        input.chunks(CHUNK_BYTES).for_each(|chunk| converter.feed(chunk));
        converter.finish()
    }

    /// The output, for callers that need no warnings.
    ///
    /// # Errors
    /// The input has errors.
    pub fn into_result(self) -> Result<String, Diagnostics> {
        self.output.filter(|_| self.diagnostics.is_valid()).ok_or(self.diagnostics)
    }
}
