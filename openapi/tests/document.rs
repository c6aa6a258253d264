//! The committed document is the one that the code generates, and is whole.

use campaign_ledger::openapi_document;
use serde_json::Value;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi.json");

/// Every object in a value, at any depth.
fn objects(value: &Value) -> Vec<&Value> {
    match value {
        Value::Object(fields) => fields.values().flat_map(objects).chain([value]).collect(),
        Value::Array(items) => items.iter().flat_map(objects).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn the_committed_document_is_the_generated_one() {
    let generated = format!("{:#}\n", openapi_document());
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        std::fs::write(PATH, &generated).unwrap();
    }
    let committed = std::fs::read_to_string(PATH).unwrap_or_default().replace("\r\n", "\n");
    assert!(committed == generated, "openapi.json is out of date; run `UPDATE_OPENAPI=1 cargo test --test document`");
}

#[test]
fn every_reference_leads_somewhere() {
    let document = openapi_document();
    for target in objects(document).iter().filter_map(|object| object["$ref"].as_str()) {
        assert!(document.pointer(&target[1..]).is_some(), "{target}");
    }
}

#[test]
fn every_route_is_described_with_its_parameters() {
    for (path, item) in openapi_document()["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap() {
            assert!(operation["summary"].is_string() && operation["tags"].is_array(), "{method} {path}");
            let declared = operation["parameters"].as_array().into_iter().flatten().filter(|it| it["in"] == "path");
            let mut declared: Vec<&str> = declared.filter_map(|it| it["name"].as_str()).collect();
            let mut named: Vec<&str> = path.split('{').skip(1).filter_map(|rest| rest.split('}').next()).collect();
            declared.sort_unstable();
            named.sort_unstable();
            assert_eq!(declared, named, "{method} {path}");
        }
    }
}

#[test]
fn every_command_and_event_is_described_and_has_an_example() {
    let document = openapi_document();
    for union in ["Command", "Event"] {
        let members = document["components"]["schemas"][union]["anyOf"].as_array().unwrap();
        assert!(members.len() > 40);
        for target in members.iter().map(|member| member["$ref"].as_str().unwrap()).filter(|it| !it.ends_with("Hidden"))
        {
            let schema = document.pointer(&target[1..]).unwrap();
            assert!(schema["description"].is_string(), "{target}");
            assert_eq!(schema["examples"][0]["type"], schema["properties"]["type"]["enum"][0], "{target}");
        }
    }
}
