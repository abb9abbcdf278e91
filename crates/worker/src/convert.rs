//! Answers the jobs of the Convert tab.

use xmlproof::convert::codes::UNKNOWN_ROOT;
use xmlproof::convert::{self, Arrays, Conversion, Converter, OutputType, ToJson, ToJsonOptions, ToXml, ToXmlOptions};
use xmlproof::diagnostics::limits::EDITOR_BYTES;
use xmlproof::validate::xsd_codes::UNDECLARED_ELEMENT;
use xmlproof::{Diagnostic, Diagnostics, Schema};
use xmlproof_protocol::convert::{Convert, Converted, Direction, Null, SchemaRole, Settings};

use crate::files::unreadable;
use crate::inputs::Fit;
use crate::{DownloadWriter, Host, Run, Session, SessionFiles};

/// How much is shown of an output that is too long for an editor.
const PREVIEW_BYTES: usize = 100_000;

impl Run for Convert {
    fn run(self, session: &mut Session) -> Converted {
        let fits =
            |schema: &Schema| !convert(&self, &session.files, Some(schema)).diagnostics.iter().any(is_about_root);
        let fit = match self.settings.direction {
            Direction::ToXml => session.schema_for_json(&self.schema, &self.path, fits),
            Direction::ToJson | Direction::ToTable => session.schema_for_document(&self.schema),
        };
        let convert = |schema| convert(&self, &session.files, schema);
        let compiled = match fit {
            Fit::One(compiled) => Some(compiled),
            _ if self.settings.ignore_schema || session.schema(&self.schema).is_none() => None,
            Fit::Several => return Converted { role: SchemaRole::Undecided, ..convert(None) },
            Fit::None => return Converted { role: SchemaRole::Unfit, ..convert(None) },
        };
        let converted = match compiled.as_ref().map(|compiled| compiled.compilation.schema.as_ref()) {
            Some(Some(schema)) if self.settings.ignore_schema => check(convert(None), &self.settings, schema),
            Some(Some(schema)) => match convert(Some(schema)) {
                unfit if unfit.diagnostics.iter().any(is_about_root) => {
                    Converted { role: SchemaRole::Unfit, ..convert(None) }
                }
                followed => Converted { role: SchemaRole::Followed, ..followed },
            },
            Some(None) if !self.settings.ignore_schema => Converted { role: SchemaRole::Broken, ..convert(None) },
            _ => convert(None),
        };
        Converted { entry: compiled.map(|compiled| compiled.entries[0].clone()), ..converted }
    }
}

fn is_about_root(diagnostic: &Diagnostic) -> bool {
    let is_at_root = diagnostic.path.as_ref().is_some_and(|path| path.rfind('/') == Some(0));
    diagnostic.is(UNKNOWN_ROOT) || (diagnostic.is(UNDECLARED_ELEMENT) && is_at_root)
}

/// Adds the verdict of `schema` on an output that is whole XML.
fn check(converted: Converted, settings: &Settings, schema: &Schema) -> Converted {
    let is_xml = settings.direction == Direction::ToXml && !settings.event && !settings.file_output;
    let Some(xml) = converted.text.as_deref().filter(|_| is_xml && converted.download.is_none()) else {
        return converted;
    };
    let Diagnostics { kept, error_count, .. } = schema.validate("output", xml);
    // The output cannot be edited, so a repair would be of no use.
    let output_diagnostics = kept.into_iter().map(|found| Diagnostic { fixes: Vec::new(), ..found }).collect();
    Converted { role: SchemaRole::Checked(error_count), output_diagnostics, ..converted }
}

fn convert(Convert { path, settings, .. }: &Convert, files: &SessionFiles, schema: Option<&Schema>) -> Converted {
    let (mut output, schema) = (Output { host: files.host(), text: String::new(), all: None }, schema.cloned());
    let Conversion { output: rest, diagnostics, way_back } = match (settings.direction, files.text(path)) {
        (Direction::ToXml, _) => {
            let mut converter = ToXml::new(path, &xml_options(settings, schema));
            match files.feed_while(path, |chunk| converter.look_ahead(chunk)) {
                Ok(()) => stream(converter, files, path, &mut output),
                Err(cause) => unread(path, &cause),
            }
        }
        (_, None) => stream(ToJson::new(path, &json_options(settings, schema)), files, path, &mut output),
        (_, Some(text)) => convert::to_json(path, &*text, &json_options(settings, schema)),
    };
    let is_complete = rest.inspect(|rest| output.write(rest)).is_some();
    Converted {
        text: is_complete.then_some(output.text),
        download: output.all.filter(|_| is_complete).map(DownloadWriter::finish),
        diagnostics: diagnostics.kept,
        error_count: diagnostics.error_count,
        output_diagnostics: Vec::new(),
        entry: None,
        role: SchemaRole::Unused,
        way_back: way_back.map(|options| Settings {
            repeat_arrays: options.arrays == Arrays::Repeat,
            null: if options.null == convert::Null::Nil { Null::Nil } else { Null::Empty },
            allow_ragged: options.allow_ragged,
            direction: Direction::ToXml,
            root: String::new(),
            file_output: false,
            event: false,
            ..settings.clone()
        }),
    }
}

fn stream(mut converter: impl Converter, files: &SessionFiles, path: &str, output: &mut Output) -> Conversion {
    let read = files.feed(path, |chunk| {
        converter.feed(chunk);
        output.write(converter.output());
        converter.output().clear();
    });
    match read {
        Ok(()) => converter.finish(),
        Err(cause) => unread(path, &cause),
    }
}

fn unread(path: &str, cause: &std::io::Error) -> Conversion {
    Conversion { output: None, diagnostics: unreadable(path, cause).into(), way_back: None }
}

/// The text for the editor and, once that would be too long, all of it for download.
struct Output<'a> {
    host: &'a dyn Host,
    text: String,
    all: Option<Box<dyn DownloadWriter>>,
}

impl Output<'_> {
    fn write(&mut self, text: &str) {
        if let Some(all) = &mut self.all {
            return all.write(text.as_bytes());
        }
        self.text.push_str(text);
        if self.text.len() > EDITOR_BYTES {
            self.all.insert(self.host.download()).write(self.text.as_bytes());
            self.text.truncate(self.text.floor_char_boundary(PREVIEW_BYTES));
        }
    }
}

fn xml_options(settings: &Settings, schema: Option<Schema>) -> ToXmlOptions {
    let defaults = ToXmlOptions::default();
    ToXmlOptions {
        schema,
        output_type: if settings.file_output { OutputType::File } else { OutputType::String },
        event: settings.event,
        root: Some(settings.root.trim().to_owned()).filter(|root| !root.is_empty()),
        indent: settings.indent.map_or(defaults.indent, Into::into),
        arrays: if settings.repeat_arrays { Arrays::Repeat } else { Arrays::Wrap },
        null: match settings.null {
            Null::Empty => convert::Null::Empty,
            Null::Omit => convert::Null::Omit,
            Null::Nil => convert::Null::Nil,
        },
        allow_ragged: settings.allow_ragged,
        ..defaults
    }
}

fn json_options(settings: &Settings, schema: Option<Schema>) -> ToJsonOptions {
    let indent = settings.indent.map_or(ToJsonOptions::default().indent, Into::into);
    ToJsonOptions { schema, indent, arrays: if settings.value_items { Arrays::Wrap } else { Arrays::Repeat } }
}
