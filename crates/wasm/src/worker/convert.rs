//! Answers the jobs of the Convert tab.

use std::io::{self, BufRead};

use xmlproof::convert::{self, Arrays, Conversion, Converter, OutputType, ToJson, ToJsonOptions, ToXml, ToXmlOptions};
use xmlproof::diagnostics::limits::EDITOR_BYTES;
use xmlproof::diagnostics::{Location, Range, UNREADABLE_FILE};
use xmlproof::{Diagnostic, Diagnostics};
use xmlproof_protocol::convert::{Convert, Converted, Direction, Null, SchemaRole, Settings};

use super::download::DownloadWriter;
use super::{Files, Handler, Run, Session};

pub(super) const HANDLERS: &[Handler] = &[Handler::of::<Convert>()];

/// How much is shown of an output that is too long for an editor.
const PREVIEW_BYTES: usize = 100_000;

impl Run for Convert {
    fn run(self, session: &mut Session) -> Converted {
        convert(&self, &session.files)
    }
}

fn convert(Convert { path, settings, .. }: &Convert, files: &Files) -> Converted {
    let mut output = Output::default();
    let ended = match (settings.direction, files.text(path)) {
        (Direction::ToXml, _) => stream(ToXml::new(path, &xml_options(settings)), files, path, &mut output),
        (Direction::ToJson, None) => stream(ToJson::new(path, &json_options(settings)), files, path, &mut output),
        (Direction::ToJson, Some(text)) => {
            let Conversion { output: json, diagnostics } = convert::to_json(path, &*text, &json_options(settings));
            Ok((json.map(|json| output.write(&json)).is_some(), diagnostics))
        }
    };
    let (is_complete, diagnostics) = ended.unwrap_or_else(|error| {
        let mut diagnostics = Diagnostics::default();
        let location = Location::new(path.as_str(), Range::default());
        diagnostics.push(Diagnostic::error(UNREADABLE_FILE, format!("cannot read {path}: {error}"), location));
        (false, diagnostics)
    });
    Converted {
        text: is_complete.then_some(output.text),
        download: output.all.filter(|_| is_complete).map(DownloadWriter::finish),
        diagnostics: diagnostics.kept,
        error_count: diagnostics.error_count,
        output_diagnostics: Vec::new(),
        entry: None,
        role: SchemaRole::Unused,
    }
}

fn stream(
    mut converter: impl Converter,
    files: &Files,
    path: &str,
    output: &mut Output,
) -> io::Result<(bool, Diagnostics)> {
    let (mut reader, mut ready) = (files.open(path)?, String::new());
    while let chunk @ [_, ..] = reader.fill_buf()?
        && converter.feed(chunk, &mut ready)
    {
        let length = chunk.len();
        reader.consume(length);
        output.write(&ready);
        ready.clear();
    }
    let outcome = converter.finish(&mut ready);
    output.write(&ready);
    Ok((outcome.is_complete, outcome.diagnostics))
}

/// The text for the editor and, once that would be too long, all of it for download.
#[derive(Default)]
struct Output {
    text: String,
    all: Option<DownloadWriter>,
}

impl Output {
    fn write(&mut self, text: &str) {
        if let Some(all) = &mut self.all {
            return all.write(text.as_bytes());
        }
        self.text.push_str(text);
        if self.text.len() > EDITOR_BYTES {
            self.all.insert(DownloadWriter::default()).write(self.text.as_bytes());
            self.text.truncate(self.text.floor_char_boundary(PREVIEW_BYTES));
        }
    }
}

fn xml_options(settings: &Settings) -> ToXmlOptions {
    let defaults = ToXmlOptions::default();
    ToXmlOptions {
        output_type: if settings.file_output { OutputType::File } else { OutputType::String },
        event: settings.event,
        root: Some(settings.root.trim().to_owned()).filter(|root| !root.is_empty()),
        indent: settings.indent.map_or(defaults.indent, Into::into),
        arrays: arrays(settings),
        null: match settings.null {
            Null::Empty => convert::Null::Empty,
            Null::Omit => convert::Null::Omit,
            Null::Nil => convert::Null::Nil,
        },
        allow_ragged: settings.allow_ragged,
        ..defaults
    }
}

fn json_options(settings: &Settings) -> ToJsonOptions {
    let indent = settings.indent.map_or(ToJsonOptions::default().indent, Into::into);
    ToJsonOptions { indent, arrays: arrays(settings) }
}

fn arrays(settings: &Settings) -> Arrays {
    if settings.repeat_arrays { Arrays::Repeat } else { Arrays::Wrap }
}
