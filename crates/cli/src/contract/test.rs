//! `xmlproof test`

use std::io;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use xmlproof::contract::{self, Category, Contract, DIMENSIONS, Report, Stamp, Step, Test, TestOptions};
use xmlproof::diagnostics::Diagnostics;

use super::results::ResultArgs;
use super::{ContractArgs, duckdb, json_schema};
use crate::exit::{Exit, Failure};
use crate::files::{Input, RunFiles};
use crate::report::help::option;

/// The arguments of `xmlproof test`.
#[derive(clap::Args)]
pub struct TestArgs {
    #[command(flatten)]
    contract: ContractArgs,
    /// Test these documents in place of the server's path
    #[arg(long, value_name = "GLOB", num_args = 1.., action = clap::ArgAction::Append)]
    data: Vec<PathBuf>,
    /// The server to test [default: the first]
    #[arg(long, value_name = "NAME")]
    server: Option<String>,
    /// Test only this schema of the contract
    #[arg(long, value_name = "NAME")]
    schema_name: Option<String>,
    #[command(flatten)]
    results: ResultArgs,
    /// Run only these kinds of check: properties, quality, slaProperties, custom
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = category)]
    checks: Vec<Category>,
    /// Run only the checks that measure these dimensions
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = PossibleValuesParser::new(DIMENSIONS), ignore_case = true)]
    dimension: Vec<String>,
    /// Run only the quality rules with these ids
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    quality_id: Vec<String>,
    /// Run only the quality rules with one of these tags
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    tag: Vec<String>,
    /// Check only the records that meet this SQL predicate. Quality SQL still sees them all
    #[arg(long, value_name = "SQL")]
    filter: Option<String>,
    /// A filter for each schema, as in '{"order": "version > 1"}'
    #[arg(long, value_name = "JSON", conflicts_with = "filter", value_parser = filters)]
    filters: Option<Filters>,
    /// Check only which elements exist, and their types
    #[arg(long)]
    metadata_only: bool,
    /// List the checks without reading any data
    #[arg(long)]
    dry_run: bool,
    /// Put the first records that break each check in the report
    #[arg(long)]
    include_failed_samples: bool,
    /// Print what the run did
    #[arg(long)]
    logs: bool,
    /// Check the contract against this JSON Schema instead of the rules of ODCS
    #[arg(long, value_name = "FILE")]
    json_schema: Option<PathBuf>,
}

type Filters = std::collections::BTreeMap<String, String>;

fn category(name: &str) -> Result<Category, &'static str> {
    Category::from_name(name).ok_or("choose among properties, quality, slaProperties and custom")
}

fn filters(json: &str) -> Result<Filters, String> {
    serde_json::from_str(json)
        .map_err(|error| format!("expected an object that maps schemas to SQL predicates: {error}"))
}

impl TestArgs {
    fn options(&self) -> TestOptions {
        let words = |list: &[String]| list.iter().map(|word| word.trim().to_owned()).collect();
        let variables =
            std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        TestOptions {
            server: self.server.clone(),
            schema_name: self.schema_name.clone(),
            brings_documents: !self.data.is_empty(),
            categories: self.checks.clone(),
            dimensions: self.dimension.iter().map(|name| name.to_lowercase()).collect(),
            quality_ids: words(&self.quality_id),
            tags: words(&self.tag),
            filter: self.filter.clone(),
            filters: self
                .filters
                .iter()
                .flatten()
                .map(|(schema, predicate)| (schema.clone(), predicate.clone()))
                .collect(),
            metadata_only: self.metadata_only,
            dry_run: self.dry_run,
            include_failed_samples: self.include_failed_samples,
            variables: variables.collect(),
            ..TestOptions::default()
        }
    }

    /// The contract, or its mistakes, which have then been shown.
    fn load(&self, files: &RunFiles) -> Result<Result<Contract, Diagnostics>, Failure> {
        let source = match self.contract.read(files) {
            Ok(source) => source,
            Err(error) => return Ok(Err(error.into())),
        };
        let contract = match &self.json_schema {
            Some(path) => Contract::read_with(&source.name, &source.text, json_schema::load(path, files)?),
            None => Contract::read(&source.name, &source.text),
        };
        source.show(contract.as_ref().map_or_else(|errors| &errors.kept[..], Contract::warnings));
        Ok(contract)
    }
}

/// Runs `xmlproof test`.
pub fn test(args: TestArgs, files: &RunFiles) -> Result<Exit, Failure> {
    let (started, options, mut results) = (Stamp::now(), args.options(), args.results.open(files)?);
    if (args.filter.is_some() || args.filters.is_some()) && args.data.contains(&"-".into()) {
        return Err(Failure::new("a filter reads the documents twice, so they cannot come from standard input"));
    }
    results.say([format!("Testing {}", args.contract.contract.display())])?;
    let contract = match args.load(files)? {
        Ok(contract) => contract,
        Err(errors) => return results.deliver(&Report::refusing(&errors.kept, started)),
    };
    let mut test = Test::new(&contract, &options, started);
    results.say(test.server().map(|server| format!("Server: {server}")))?;
    loop {
        match test.step() {
            Step::Read(inputs) => inputs.iter().for_each(|input| read_input(&mut test, input, &args.data, files)),
            Step::Query(job) => test.answer(duckdb::run(&job)),
            Step::Done => break,
        }
    }
    let mut report = test.finish(Stamp::now());
    for check in &mut report.checks {
        if let (Some(reason), Some(setting)) = (&mut check.reason, check.setting) {
            *reason += &format!(" ({})", option(setting));
        }
    }
    results.say(report.filters.iter().map(|(schema, predicate)| format!("Row filter: {schema} WHERE {predicate}")))?;
    results.say(
        report.logs.iter().filter(|_| args.logs).map(|log| format!("{} {} {}", log.timestamp, log.level, log.message)),
    )?;
    results.deliver(&report)
}

/// Feeds `test` the documents of `input`; or those of `data`, if the user named any.
fn read_input(test: &mut Test, input: &contract::Input, data: &[PathBuf], files: &RunFiles) {
    let documents = input.path.as_ref().map_or_else(|| files.inputs(data), |path| files.all_referenced(path));
    match documents {
        Ok(documents) => {
            for document in &documents {
                read_document(test, input, document).unwrap_or_else(|error| test.unreadable(error.to_string()));
            }
        }
        Err(error) => test.unreadable(error.to_string()),
    }
}

fn read_document(test: &mut Test, input: &contract::Input, file: &Input) -> io::Result<()> {
    let mut chunks = file.chunks()?;
    let mut document = test.document(input, file.name());
    while let Some(chunk) = chunks.next_chunk()? {
        document.feed(chunk);
    }
    document.finish();
    Ok(())
}
