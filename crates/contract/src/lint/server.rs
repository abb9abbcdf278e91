//! Servers. Only local files are tested, but a contract may name any kind.

use super::Version::{self, V3_0, V3_1, V3_2};
use super::odcs::{custom_properties, roles};
use super::walk::{Keys, Linter, Rule, integer, text};
use crate::yaml::Node;

/// Kinds of server, the version that brought them, and their keys. A trailing `!` marks a required key.
const KINDS: &[(&str, Version, &str)] = &[
    ("local", V3_0, "path! format! encoding"),
    ("api", V3_0, "location!"),
    ("athena", V3_0, "schema! stagingDir catalog regionName workgroup"),
    ("azure", V3_0, "location! format! encoding delimiter"),
    ("bigquery", V3_0, "project! dataset!"),
    ("clickhouse mysql synapse", V3_0, "host! port! database!"),
    ("cloudsql postgres postgresql vertica", V3_0, "host! port! database! schema!"),
    ("databricks", V3_0, "catalog! schema! host"),
    ("db2", V3_0, "host! port! database! schema"),
    ("denodo", V3_0, "host! port! database"),
    ("dremio", V3_0, "host! port! schema"),
    ("duckdb", V3_0, "database! schema"),
    ("glue", V3_0, "account! database! location format encoding"),
    ("informix", V3_0, "host! database! port"),
    ("kafka", V3_0, "host! format encoding"),
    ("kinesis", V3_0, "region format encoding"),
    ("oracle", V3_0, "host! port! serviceName!"),
    ("presto", V3_0, "host! catalog schema"),
    ("pubsub", V3_0, "project!"),
    ("redshift", V3_0, "database! schema! host region account"),
    ("s3", V3_0, "location! endpointUrl format encoding delimiter"),
    ("sftp", V3_0, "location! format encoding delimiter"),
    ("snowflake", V3_0, "account! database! schema! host port warehouse"),
    ("sqlserver", V3_0, "host! database! schema! port"),
    ("trino", V3_0, "host! port! catalog! schema!"),
    ("hive impala zen", V3_1, "host! database! port"),
    ("btrieve ingres vectorwise", V3_2, "host! database! port"),
    ("exasol", V3_2, "host! port schema"),
    ("fastobjects poet versant", V3_2, "database! host port"),
    ("hana", V3_2, "host! port database schema"),
    ("iceberg", V3_2, "catalog! catalogUrl! namespace warehouse"),
    ("teradata", V3_2, "host! port database"),
    (
        "custom",
        V3_0,
        "account catalog database dataset delimiter encoding endpointUrl format host location path port project \
         region regionName schema serviceName stagingDir stream warehouse",
    ),
];

/// Each kind of server that `version` has, with its keys.
fn kinds(version: Version) -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = KINDS.iter().filter(move |(_, since, _)| *since <= version);
    rows.flat_map(|(names, _, keys)| names.split(' ').map(move |name| (name, *keys)))
}

pub(super) fn server(linter: &mut Linter<'_>, node: &Node) {
    let kind = kinds(linter.version).find(|(name, _)| node.text_of("type") == Some(name));
    linter.mapping(node, "this server", |keys| {
        keys.allow("server! description environment", text)
            .allow("type!", |linter, node| {
                linter.word_among(node, &kinds(linter.version).map(|(name, _)| name).collect::<Vec<_>>())
            })
            .allow("roles", roles)
            .allow("customProperties", custom_properties)
            .id()
            .open_in_3_0();
        match kind {
            Some((kind, settings)) => settings.split(' ').for_each(|key| setting(keys, kind, key)),
            None => _ = keys.open(),
        }
    });
}

fn setting(keys: &mut Keys<'_, '_>, kind: &str, key: &'static str) {
    let version = keys.linter.version;
    let has_fixed_formats = version == V3_0 && matches!(kind, "azure" | "s3" | "sftp");
    let rule: Rule = match key.trim_end_matches('!') {
        "port" => port,
        "location" if kind == "sftp" => sftp_location,
        "format" if has_fixed_formats => |linter, node| linter.word(node, "parquet delta json csv"),
        "delimiter" if has_fixed_formats => |linter, node| linter.word(node, "new_line array"),
        _ => text,
    };
    match key {
        "encoding" | "workgroup" => keys.since(V3_2, key, rule),
        "stream" => keys.since(V3_1, key, rule),
        "stagingDir" if kind == "athena" && version < V3_2 => keys.allow("stagingDir!", rule),
        _ => keys.allow(key, rule),
    };
}

fn port(linter: &mut Linter<'_>, node: &Node) {
    // From 3.2 a port may be text, so that it can name a variable.
    if linter.version < V3_2 || !node.is_text() {
        integer(linter, node);
    }
}

fn sftp_location(linter: &mut Linter<'_>, node: &Node) {
    linter.expect(
        node.as_str().is_some_and(|url| url.starts_with("sftp://")),
        node,
        "an address that starts with `sftp://`",
    );
}
