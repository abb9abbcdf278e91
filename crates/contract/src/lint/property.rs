//! Schemas, their properties, and the relationships between them.

use super::Version::{V3_0, V3_1, V3_2};
use super::odcs::{context, custom_properties, is_id};
use super::quality::rules;
use super::walk::{Keys, Linter, Rule, any_mapping, anything, count, integer, number, scalar, text, texts, truth};
use crate::codes::CONTRACT_BAD_VALUE;
use crate::yaml::{Node, Value};

const TYPES: [&str; 11] =
    ["string", "date", "number", "integer", "object", "array", "boolean", "timestamp", "time", "map", "vector"];

pub(super) fn schema(linter: &mut Linter<'_>, node: &Node) {
    linter.mapping(node, "a schema", |keys| {
        keys.allow("name! dataGranularityDescription", text)
            .allow("logicalType", |linter, node| {
                linter.word(node, if linter.version == V3_0 { "object" } else { "object blob" })
            })
            .allow("properties", properties)
            .since(V3_1, "relationships", |linter, node| linter.list(node, schema_relationship))
            .since(V3_2, "context", context);
        element(keys);
    });
}

/// What schemas and properties have in common.
fn element(keys: &mut Keys<'_, '_>) {
    keys.allow("name physicalName physicalType description businessName", text)
        .allow("quality", rules)
        .id()
        .since(V3_2, "deprecated", truth)
        .since(V3_2, "synonyms", |linter, node| linter.list(node, synonym))
        .annotations();
}

fn synonym(linter: &mut Linter<'_>, node: &Node) {
    linter.mapping(node, "a synonym", |keys| {
        keys.allow("synonym! description locale source status", text).allow("customProperties", custom_properties).id();
    });
}

pub(super) fn properties(linter: &mut Linter<'_>, node: &Node) {
    linter.list(node, |linter, node| linter.mapping(node, "a property", |keys| property(keys.allow("name!", text))));
}

/// The items of an array, or the keys or values of a map.
fn member(linter: &mut Linter<'_>, node: &Node) {
    let is_3_0 = linter.version == V3_0;
    linter
        .mapping(node, "a property", |keys| property(if is_3_0 { keys.allow("properties", properties) } else { keys }));
}

fn types(linter: &Linter<'_>) -> &'static [&'static str] {
    &TYPES[..[7, 9, 11][linter.version as usize]]
}

fn property(keys: &mut Keys<'_, '_>) {
    let declared = keys.node.get("logicalType").map(|node| node.as_str().unwrap_or_default());
    // A type that is itself wrong is reported once, and not again at each key that depends on it.
    let kind = declared.filter(|kind| types(keys.linter).contains(kind));
    element(keys);
    keys.allow("logicalType", |linter, node| linter.word_among(node, types(linter)))
        .allow("required unique primaryKey partitioned criticalDataElement", truth)
        .allow("primaryKeyPosition partitionKeyPosition", integer)
        .allow("classification encryptedName transformLogic transformDescription", text)
        .allow("transformSourceObjects", texts)
        .allow("examples", |linter, node| linter.list(node, anything))
        .since(V3_1, "relationships", |linter, node| linter.list(node, property_relationship))
        .since(V3_2, "semanticType", |linter, node| linter.word(node, "column measure dimension"))
        .since(V3_2, "enum", |linter, node| linter.set(node, enum_value))
        .when(matches!(kind, None | Some("object")), "`logicalType: object`", |keys| {
            _ = keys.allow("properties", properties)
        })
        .when(matches!(kind, None | Some("array")), "`logicalType: array`", |keys| _ = keys.allow("items", member))
        .when(kind == Some("map"), "`logicalType: map`", |keys| _ = keys.allow("map!", map))
        .when(kind == Some("vector"), "", |keys| _ = keys.allow("logicalTypeOptions!", vector_options));
    let rule: Rule = match kind {
        Some("string") => |linter, node| options(linter, node, "string"),
        Some("date") => |linter, node| options(linter, node, "date"),
        Some("time" | "timestamp") => |linter, node| options(linter, node, "time"),
        Some("integer") => |linter, node| options(linter, node, "integer"),
        Some("number") => |linter, node| options(linter, node, "number"),
        Some("object") => |linter, node| options(linter, node, "object"),
        Some("array") => |linter, node| options(linter, node, "array"),
        None if declared.is_none() => |linter, node| options(linter, node, ""),
        _ => any_mapping,
    };
    keys.allow("logicalTypeOptions", rule);
}

fn options(linter: &mut Linter<'_>, node: &Node, kind: &str) {
    let is_numeric = matches!(kind, "integer" | "number");
    let bound: Rule = if is_numeric { number } else { text };
    let exclusive: Rule = if linter.version == V3_0 { truth } else { bound };
    let format: Rule = match kind {
        "integer" => |linter, node| linter.word(node, "i8 i16 i32 i64 i128 u8 u16 u32 u64 u128"),
        "number" => |linter, node| linter.word(node, "f32 f64"),
        _ => text,
    };
    let is_ordered = is_numeric || matches!(kind, "date" | "time");
    linter.mapping(node, "this property's options", |keys| {
        keys.when(kind == "string", "`logicalType: string`", |keys| {
            _ = keys.allow("minLength maxLength", count).allow("pattern", text)
        })
        .when(is_ordered || kind == "string", "a `logicalType` for text, numbers or dates", |keys| {
            _ = keys.allow("format", format)
        })
        .when(is_ordered, "a `logicalType` for numbers or dates", |keys| {
            keys.allow("minimum maximum", bound).allow("exclusiveMinimum exclusiveMaximum", exclusive);
        })
        .when(is_numeric, "`logicalType: integer` or `number`", |keys| _ = keys.allow("multipleOf", positive))
        .when(kind == "time", "`logicalType: timestamp` or `time`", |keys| {
            keys.allow("timezone", truth).allow("defaultTimezone", text);
        })
        .when(kind == "object", "`logicalType: object`", |keys| {
            keys.allow("minProperties maxProperties", count).allow("required", |linter, node| linter.set(node, text));
        })
        .when(kind == "array", "`logicalType: array`", |keys| {
            _ = keys.allow("minItems maxItems", count).allow("uniqueItems", truth)
        });
    });
}

fn positive(linter: &mut Linter<'_>, node: &Node) {
    linter.expect(node.as_f64().is_some_and(|number| number > 0.0), node, "a number above 0");
}

fn vector_options(linter: &mut Linter<'_>, node: &Node) {
    linter.mapping(node, "a vector's options", |keys| {
        keys.allow("dimensions!", |linter, node| {
            _ = linter.expect(node.as_count() > Some(0), node, "a whole number from 1 up")
        })
        .allow("elementType", |linter, node| linter.word(node, "bfloat16 binary float16 float32 float64 int8 uint8"))
        .allow("distanceMetric", |linter, node| linter.word(node, "cosine dotProduct euclidean hamming manhattan"))
        .allow("embeddingModel embeddingModelVersion", text)
        .allow("normalized", truth);
    });
}

fn map(linter: &mut Linter<'_>, node: &Node) {
    linter.mapping(node, "a map", |keys| _ = keys.allow("key! value!", member));
}

fn enum_value(linter: &mut Linter<'_>, node: &Node) {
    if linter.expect(matches!(node.value, Value::Map(_)), node, "items written as `- value: ...`") {
        linter.mapping(node, "an enum item", |keys| {
            keys.allow("value!", scalar).allow("label description", text).id().annotations();
        });
    }
}

fn schema_relationship(linter: &mut Linter<'_>, node: &Node) {
    linter.mapping(node, "a schema's relationship", |keys| relationship(keys.allow("from!", references)));
    if let (Some(from), Some(to)) = (node.get("from"), node.get("to"))
        && from.is_scalar() != to.is_scalar()
    {
        let message = "`from` and `to` must both be single references, or both be lists".into();
        linter.diagnostics.push(linter.error(CONTRACT_BAD_VALUE, message, to.span));
    }
}

fn property_relationship(linter: &mut Linter<'_>, node: &Node) {
    linter.mapping(node, "a property's relationship", relationship);
}

fn relationship(keys: &mut Keys<'_, '_>) {
    keys.allow("to!", references)
        .allow("type", |linter, node| linter.word(node, "foreignKey"))
        .allow("customProperties", custom_properties)
        .since(V3_2, "id", text);
}

fn references(linter: &mut Linter<'_>, node: &Node) {
    for reference in if node.items().is_empty() { std::slice::from_ref(node) } else { node.items() } {
        let written = reference.as_str().unwrap_or_default();
        let holds = is_short_reference(linter, written) || is_path_reference(linter, written);
        linter.expect(holds, reference, "references such as `orders.id`");
    }
}

fn is_identifier(word: &str, also: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && word.chars().all(|character| character.is_ascii_alphanumeric() || also.contains(character))
}

/// `orders.id`
fn is_short_reference(linter: &Linter<'_>, reference: &str) -> bool {
    let (most_parts, also) = if linter.version < V3_2 { (2, "_") } else { (usize::MAX, "_-") };
    (2..=most_parts).contains(&reference.split('.').count())
        && reference.split('.').all(|part| is_identifier(part, also))
}

/// `other.yaml#/schema/orders/properties/id`
fn is_path_reference(linter: &Linter<'_>, reference: &str) -> bool {
    let is_file = |file: &str| {
        let file = file.strip_prefix("https://").or(file.strip_prefix("http://")).unwrap_or(file);
        let stem = file.strip_suffix(".yaml").or(file.strip_suffix(".yml").filter(|_| linter.version >= V3_2));
        stem.is_some_and(|stem| {
            !stem.is_empty() && stem.chars().all(|one| one.is_ascii_alphanumeric() || "._-/".contains(one))
        })
    };
    let path = match reference.split_once('#') {
        Some((file, path)) if is_file(file) => path,
        _ => reference,
    };
    let steps: Vec<&str> = path.strip_prefix('/').unwrap_or(path).split('/').collect();
    steps.chunks(2).all(|pair| matches!(pair, [section, id] if is_identifier(section, "_") && is_id(linter, id)))
}
