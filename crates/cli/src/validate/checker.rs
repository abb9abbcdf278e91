//! Checks one document by the rules that the arguments chose.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use indicatif::ProgressBar;
use xmlproof::Diagnostics;
use xmlproof::validate::{DocumentReport, HintReader, HintedSchemas, Schema, ValidateOptions, Validator};
use xmlproof::xml::{Reader, WellFormed};

use crate::files::Input;
use crate::report::Head;

pub enum Rules<'a> {
    Syntax,
    Schema(Schema),
    /// Each document's `xsi:schemaLocation` adds to the schema, or gives it.
    Hinted(HintedSchemas<'a>),
    /// The schema has errors, which have been reported.
    Unusable,
}

pub struct Checker<'a> {
    pub rules: Rules<'a>,
    pub options: ValidateOptions,
    pub progress: &'a ProgressBar,
}

impl Checker<'_> {
    pub fn check(&self, input: &Input, head: &mut Head) -> io::Result<DocumentReport> {
        let file = input.name();
        match &self.rules {
            Rules::Unusable => Ok(DocumentReport::unchecked(file, Vec::new())),
            Rules::Syntax => {
                let (mut reader, mut found) =
                    (Reader::new(file), WellFormed(Diagnostics::keeping(self.options.max_errors)));
                self.stream(input, head, |chunk| {
                    reader.feed(chunk, &mut found);
                    reader.is_done()
                })?;
                reader.finish(&mut found);
                Ok(DocumentReport::new(file, found.0))
            }
            Rules::Schema(schema) => {
                let mut validator = schema.validator(file, &self.options);
                self.stream(input, head, |chunk| feed(&mut validator, chunk))?;
                Ok(DocumentReport::new(file, validator.finish()))
            }
            Rules::Hinted(schemas) => self.check_by_hints(input, head, schemas),
        }
    }

    /// Reads the document twice, because a hint may come after the elements that it is for.
    fn check_by_hints(&self, input: &Input, head: &mut Head, schemas: &HintedSchemas) -> io::Result<DocumentReport> {
        let file = input.name();
        let mut copy = if input.path().is_some_and(|path| path.is_file()) { None } else { Some(tempfile::tempfile()?) };
        let (mut hints, mut chunks) = (HintReader::new(file, &self.options), input.chunks()?);
        while let Some(chunk) = chunks.next_chunk()? {
            head.keep(chunk);
            hints.feed(chunk);
            copy.as_mut().map_or(Ok(()), |copy| copy.write_all(chunk))?;
        }
        let (schema, warnings) = match schemas.schema_for(hints) {
            Ok(found) => found,
            Err(report) => return Ok(report),
        };
        let mut validator = schema.validator(file, &self.options);
        match copy {
            Some(copy) => replay(copy, &mut validator)?,
            None => self.stream(input, head, |chunk| feed(&mut validator, chunk))?,
        }
        let mut report = DocumentReport::new(file, validator.finish());
        report.diagnostics.splice(..0, warnings);
        Ok(report)
    }

    /// Hands each chunk to `feed`, until that says that it wants no more.
    fn stream(&self, input: &Input, head: &mut Head, mut feed: impl FnMut(&[u8]) -> bool) -> io::Result<()> {
        let mut chunks = input.chunks()?;
        while let Some(chunk) = chunks.next_chunk()? {
            head.keep(chunk);
            self.progress.inc(chunk.len() as u64);
            if feed(chunk) {
                break;
            }
        }
        Ok(())
    }
}

fn feed(validator: &mut Validator, chunk: &[u8]) -> bool {
    validator.feed(chunk);
    validator.is_done()
}

fn replay(mut copy: File, validator: &mut Validator) -> io::Result<()> {
    copy.rewind()?;
    let mut buffer = vec![0; 64 * 1024];
    loop {
        match copy.read(&mut buffer)? {
            0 => return Ok(()),
            length => validator.feed(&buffer[..length]),
        }
    }
}
