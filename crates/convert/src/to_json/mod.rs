//! XML to JSON: the inverse of [`crate::to_xml`].

mod builder;
mod outline;
mod typing;

use xmlproof_diagnostics::Diagnostic;
use xmlproof_xml::{Reader, Source};
use xmlproof_xsd::{ValidateOptions, Validator};

use self::builder::Builder;
use crate::codes::CODES;
use crate::{Conversion, Converter, Outcome, ToJsonOptions};

/// Converts a whole document. Bytes obey its encoding declaration, and text ignores it.
///
/// ```
/// use xmlproof_convert::{ToJsonOptions, to_json};
///
/// let options = ToJsonOptions { indent: 0, ..Default::default() };
/// let json = to_json("price.xml", r#"<price currency="EUR">4.50</price>"#, &options).into_result()?;
/// assert_eq!(json.trim_end(), r##"{"price":{"@currency":"EUR","#text":"4.50"}}"##);
/// # Ok::<(), Box<xmlproof_diagnostics::Diagnostic>>(())
/// ```
pub fn to_json<'a>(file: &str, xml: impl Into<Source<'a>>, options: &ToJsonOptions) -> Conversion {
    let mut converter = ToJson::new(file, options);
    match xml.into() {
        Source::Bytes(bytes) => Conversion::run(converter, &bytes),
        Source::Text(text) => {
            converter.feed_text(&text);
            Conversion::run(converter, &[])
        }
    }
}

/// Converts a document that arrives in chunks. All the JSON comes at the end, as only then is it known what repeats.
pub struct ToJson {
    reader: Reader,
    builder: Builder,
    validator: Option<Validator>,
    indent: usize,
}

impl ToJson {
    /// A converter for the document that diagnostics will call `file`.
    pub fn new(file: &str, options: &ToJsonOptions) -> Self {
        let validator = options.schema.as_ref().map(|schema| schema.validator(file, &ValidateOptions::default()));
        Self { reader: Reader::new(file), builder: Builder::new(options), validator, indent: options.indent }
    }

    /// Like [`Converter::feed`], for a document that is already decoded. The encoding that it declares is ignored.
    pub fn feed_text(&mut self, text: &str) {
        self.reader.feed_text(text, &mut self.builder);
        self.validator.iter_mut().for_each(|validator| validator.feed_text(text));
    }
}

impl Converter for ToJson {
    fn feed(&mut self, bytes: &[u8], _: &mut String) -> bool {
        self.reader.feed(bytes, &mut self.builder);
        self.validator.iter_mut().for_each(|validator| validator.feed(bytes));
        !self.reader.is_done()
    }

    fn finish(mut self, output: &mut String) -> Outcome {
        self.reader.finish(&mut self.builder);
        let is_complete = self.builder.diagnostics.is_valid();
        if is_complete {
            self.builder.write(self.indent, output);
        }
        let Some(mut validator) = self.validator else {
            return Outcome { is_complete, diagnostics: self.builder.diagnostics };
        };
        // The validator has read the same text, so it has the reader's diagnostics too.
        let mut diagnostics = validator.finish();
        let is_own = |diagnostic: &Diagnostic| CODES.iter().any(|&code| diagnostic.is(code));
        self.builder.diagnostics.kept.into_iter().filter(is_own).for_each(|warning| diagnostics.push(warning));
        Outcome { is_complete, diagnostics }
    }
}
