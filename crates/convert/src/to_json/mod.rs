//! XML to JSON: the inverse of [`crate::to_xml`].

mod builder;
mod keys;
mod losses;
mod outline;
mod typing;
mod value;

use xmlproof_diagnostics::Diagnostic;
use xmlproof_xml::{Reader, Source};
use xmlproof_xsd::{ValidateOptions, Validator};

use self::builder::Builder;
use crate::codes::CODES;
use crate::{Arrays, Conversion, Converter, Null, ToJsonOptions, ToXmlOptions};

/// Converts a whole document. Bytes obey its encoding declaration, and text ignores it.
///
/// ```
/// use xmlproof_convert::{ToJsonOptions, to_json};
///
/// let options = ToJsonOptions { indent: 0, ..Default::default() };
/// let json = to_json("price.xml", r#"<price currency="EUR">4.50</price>"#, &options).into_result()?;
/// assert_eq!(json.trim_end(), r##"{"price":{"@currency":"EUR","#text":"4.50"}}"##);
/// # Ok::<(), xmlproof_diagnostics::Diagnostics>(())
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
    options: ToJsonOptions,
    output: String,
}

impl ToJson {
    /// A converter for the document that diagnostics will call `file`.
    pub fn new(file: &str, options: &ToJsonOptions) -> Self {
        let validator = options.schema.as_ref().map(|schema| schema.validator(file, &ValidateOptions::default()));
        Self {
            reader: Reader::new(file),
            builder: Builder::new(options),
            validator,
            options: options.clone(),
            output: String::new(),
        }
    }

    /// Like [`Converter::feed`], for a document that is already decoded. The encoding that it declares is ignored.
    pub fn feed_text(&mut self, text: &str) {
        self.reader.feed_text(text, &mut self.builder);
        self.validator.iter_mut().for_each(|validator| validator.feed_text(text));
    }
}

impl Converter for ToJson {
    fn feed(&mut self, bytes: &[u8]) {
        self.reader.feed(bytes, &mut self.builder);
        self.validator.iter_mut().for_each(|validator| validator.feed(bytes));
    }

    fn is_done(&self) -> bool {
        self.reader.is_done()
    }

    fn output(&mut self) -> &mut String {
        &mut self.output
    }

    fn finish(mut self) -> Conversion {
        self.reader.finish(&mut self.builder);
        let mut diagnostics = std::mem::take(&mut self.builder.losses.diagnostics);
        let is_complete = diagnostics.is_valid();
        if let Some(mut validator) = self.validator {
            // The validator has read the same text, so it has the reader's diagnostics too.
            let is_own = |diagnostic: &Diagnostic| CODES.iter().any(|&code| diagnostic.is(code));
            let own = std::mem::replace(&mut diagnostics, validator.finish()).kept;
            diagnostics.extend(own.into_iter().filter(is_own));
        }
        if !is_complete {
            return Conversion { output: None, diagnostics, way_back: None };
        }
        let written = self.builder.write(self.options.indent, &mut self.output);
        let way_back = match self.options.schema {
            schema @ Some(_) => ToXmlOptions { schema, ..Default::default() },
            None => ToXmlOptions {
                arrays: if written.has_repeats { Arrays::Repeat } else { Arrays::Wrap },
                null: if self.builder.has_null { Null::Nil } else { Null::Empty },
                allow_ragged: written.has_nested_arrays,
                ..Default::default()
            },
        };
        Conversion { output: Some(self.output), diagnostics, way_back: Some(way_back) }
    }
}
