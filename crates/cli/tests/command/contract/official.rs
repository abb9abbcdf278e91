//! `lint` gives the verdict of the official JSON Schemas. `make test-odcs` fetches them and runs this.

use std::path::Path;

use serde_json::{Map, Value, json};

/// Each kind of mapping: the way to it, its least keys, and its other keys in any version.
fn parts() -> Vec<(&'static str, Value, Value)> {
    serde_json::from_str(include_str!("odcs_parts.json")).unwrap()
}

/// A part for each kind of server that `schema` describes.
fn servers(schema: &Value) -> Vec<(&'static str, Value, Value)> {
    let part = |rule: &Value| {
        let definition = schema.pointer(&rule["then"]["$ref"].as_str().unwrap()[1..]).unwrap();
        let is_required = |key: &str| definition["required"].as_array().is_some_and(|keys| keys.contains(&key.into()));
        let (mut least, mut others) = (
            json!({"server": "s", "type": rule["if"]["properties"]["type"]["const"]}),
            json!({"host": "h", "port": 1}),
        );
        for key in definition["properties"].as_object().unwrap().keys() {
            let value = match key.as_str() {
                "port" => json!(1),
                "format" => json!("json"),
                _ => json!("sftp://host/path"),
            };
            (if is_required(key) { &mut least } else { &mut others })[key] = value;
        }
        ("servers[]", least, others)
    };
    schema["$defs"]["Server"]["allOf"].as_array().unwrap().iter().map(part).collect()
}

/// `part` at the end of `path` in a contract that is otherwise valid.
fn contract(version: &str, path: &str, part: Value) -> Value {
    let body = path.rsplit('.').filter(|step| !step.is_empty()).fold(part, |inner, step| {
        let mut outer = Map::from_iter([step
            .strip_suffix("[]")
            .map_or((step.into(), inner.clone()), |key| (key.into(), json!([inner])))]);
        let is_in_named = !path.starts_with(step) && path.starts_with("schema");
        outer.extend(is_in_named.then(|| ("name".into(), "n".into())));
        outer.into()
    });
    let mut contract =
        json!({"apiVersion": format!("v{version}"), "kind": "DataContract", "id": "i", "version": "1", "status": "s"});
    if path.is_empty() {
        contract = json!({"apiVersion": format!("v{version}")});
    }
    contract.as_object_mut().unwrap().extend(body.as_object().cloned().unwrap_or_default());
    contract
}

/// `contract`; and if its property has options but no type, the same with each type.
fn with_each_type(contract: Value) -> Vec<Value> {
    let property = &contract["schema"][0]["properties"][0];
    let lacks_type = property.get("logicalTypeOptions").is_some() && property.get("logicalType").is_none();
    let types = ["string", "date", "timestamp", "time", "integer", "number", "object", "array", "boolean"];
    let typed = types.into_iter().filter(|_| lacks_type).map(|kind| {
        let mut typed = contract.clone();
        typed["schema"][0]["properties"][0]["logicalType"] = kind.into();
        typed
    });
    typed.chain([contract.clone()]).collect()
}

/// `value`, values of every other type, and `value` with each of its own parts varied or left out.
fn variants(value: &Value) -> Vec<Value> {
    let mut all = vec![
        value.clone(),
        json!(null),
        json!(true),
        json!(0),
        json!(-1),
        json!(1.5),
        json!("a b"),
        json!([]),
        json!({}),
    ];
    if let Value::Array(items) = value {
        all.extend(items.first().into_iter().flat_map(variants).map(|first| [&[first], &items[1..]].concat().into()));
        all.push([&items[..], &items[..]].concat().into());
    }
    for (key, inner) in value.as_object().into_iter().flatten() {
        let mut without = value.as_object().unwrap().clone();
        without.remove(key);
        all.extend(
            variants(inner)
                .into_iter()
                .map(|varied| without.clone().into_iter().chain([(key.clone(), varied)]).collect::<Value>()),
        );
        all.push(without.into());
    }
    all
}

#[test]
#[ignore = "needs the official schemas: run `make test-odcs`"]
fn lint_agrees_with_the_official_json_schemas() {
    let folder = std::env::var("ODCS_SCHEMAS").unwrap();
    let read = |version| {
        serde_json::from_slice::<Value>(
            &std::fs::read(Path::new(&folder).join(format!("odcs-{version}.schema.json"))).unwrap(),
        )
        .unwrap()
    };
    let parts = [parts(), servers(&read("3.2.0"))].concat();
    let (mut disagreements, mut valid, mut total) = (Vec::new(), 0, 0);
    for version in ["3.0.2", "3.1.0", "3.2.0"] {
        let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
        compiler.add_resource("urn:odcs", read(version)).unwrap();
        let official = compiler.compile("urn:odcs", &mut schemas).unwrap();
        for (path, least, others) in &parts {
            let unknown = ("zzz".to_owned(), json!(1));
            let extended =
                others.as_object().unwrap().iter().chain([(&unknown.0, &unknown.1)]).flat_map(|(key, value)| {
                    variants(value).into_iter().map(|varied| {
                        least.as_object().unwrap().clone().into_iter().chain([(key.clone(), varied)]).collect()
                    })
                });
            for contract in variants(least)
                .into_iter()
                .chain(extended)
                .map(|part| contract(version, path, part))
                .flat_map(with_each_type)
            {
                // ODCS 3.0.2 asks for a number as the name of a DuckDB schema, which 3.1 corrects.
                let server = &contract["servers"][0];
                if version == "3.0.2" && server["type"] == "duckdb" && server.get("schema").is_some() {
                    continue;
                }
                let is_valid = schemas.validate(&contract, official).is_ok();
                (valid, total) = (valid + usize::from(is_valid), total + 1);
                if xmlproof::contract::lint("c.json", &contract.to_string()).is_valid() != is_valid {
                    disagreements.push(format!("officially valid: {is_valid}: {contract}"));
                }
            }
        }
    }
    println!("{total} contracts, of which {valid} are valid");
    assert!(disagreements.is_empty(), "{} of {total}:\n{}", disagreements.len(), disagreements.join("\n"));
    assert!(valid > total / 10 && valid < total / 2);
}
