//! Each kind of break is caught, and additions pass.

use serde_json::{Value, json};

use crate::breaks::breaks;
use crate::survey::survey;

const POST: &str = "/paths/~1orders/post";
const ORDER: &str = "/components/schemas/Order";
const ANSWER: &str = "/components/schemas/Answer";

fn schema(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

fn released() -> Value {
    let tagged = |tag| json!({"type": "object", "required": ["type"], "properties": {"type": {"enum": [tag]}}});
    json!({
        "paths": {"/orders": {
            "get": {"operationId": "list"},
            "post": {
                "operationId": "send",
                "security": [{"token": []}, {}],
                "parameters": [{"name": "limit", "in": "query", "schema": {"type": "integer", "maximum": 100}}],
                "requestBody": {"content": {"application/json": {"schema": schema("Order")}}},
                "responses": {
                    "201": {"content": {"application/json": {"schema": schema("Answer")}}},
                    "409": {"$ref": "#/components/responses/Conflict"},
                },
            },
        }},
        "components": {
            "responses": {"Conflict": {"headers": {"Retry-After": {"schema": {"type": "integer"}}}}},
            "schemas": {
                "Order": {"type": "object", "required": ["pace"], "properties": {
                    "pace": {"type": "string", "enum": ["walk", "run"]},
                    "label": {"type": ["string", "null"]},
                    "act": {"oneOf": [tagged("hold"), tagged("move")]},
                }},
                "Answer": {"type": "object", "required": ["seq"], "properties": {
                    "seq": {"type": "integer", "format": "int32"},
                    "status": {"type": "string", "enum": ["active", "ended"]},
                    "events": {"type": "array", "items": {"anyOf": [schema("Moved"), schema("Held")]}},
                }},
                "Moved": tagged("moved"),
                "Held": tagged("held"),
                "Header": {"type": "object", "properties": {"format": {"type": "integer"}}},
            },
        },
    })
}

/// What breaks when `value` is put at `step` within `base`. `null` removes what is there, and `-` adds to a list.
fn after(base: &str, step: &str, value: Value) -> Vec<String> {
    let (mut document, pointer) = (released(), format!("{base}/{step}"));
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match (document.pointer_mut(parent).unwrap(), value) {
        (Value::Array(items), Value::Null) => _ = items.remove(key.parse().unwrap()),
        (Value::Array(items), value) => items.push(value),
        (Value::Object(fields), Value::Null) => _ = fields.remove(&key.replace("~1", "/")).unwrap(),
        (parent, value) => parent[key.replace("~1", "/")] = value,
    }
    breaks(&survey(&released()), &survey(&document))
}

#[test]
fn each_kind_of_break_is_caught() {
    let (gone, required) = (Value::Null, json!({"name": "luck", "in": "query", "required": true}));
    #[rustfmt::skip]
    let cases = [
        ("/paths", "~1orders", &gone, "POST /orders: is gone"),
        ("/paths", "~1orders/get", &gone, "GET /orders: is gone"),
        ("/paths", "~1orders/get/security", &json!([{"token": []}]), "GET /orders security: no longer takes \"none\""),
        (POST, "security/1", &gone, "POST /orders security: no longer takes \"none\""),
        (POST, "operationId", &json!("submit"), "POST /orders: no longer takes \"send\""),
        (POST, "parameters/0", &gone, "POST /orders query:limit: is gone"),
        (POST, "parameters/-", &required, "POST /orders query:luck: is new and required"),
        (POST, "parameters/0/required", &json!(true), "POST /orders query:limit: is now required"),
        (POST, "parameters/0/schema/type", &json!("boolean"), "POST /orders query:limit: no longer takes integer"),
        (POST, "parameters/0/schema/maximum", &json!(99), "POST /orders query:limit: has a stricter maximum"),
        (POST, "parameters/0/schema/minimum", &json!(1), "POST /orders query:limit: has a stricter minimum"),
        (POST, "requestBody/required", &json!(true), "POST /orders body: is now required"),
        (POST, "requestBody/content/application~1json", &gone, "POST /orders body application/json: is gone"),
        (POST, "responses/409", &gone, "POST /orders 409: is gone"),
        ("/components/responses", "Conflict/headers", &gone, "response:Conflict header:Retry-After: is gone"),
        (ORDER, "properties/label", &gone, "Order .label: is gone"),
        (ORDER, "properties/label/readOnly", &json!(true), "Order .label: is gone"),
        (ORDER, "properties/label/type", &json!("string"), "Order .label: no longer takes null"),
        (ORDER, "properties/label/enum", &json!(["siege", null]), "Order .label: no longer takes string"),
        (ORDER, "required/-", &json!("label"), "Order .label: is now required"),
        (ORDER, "properties/pace/enum/1", &gone, "Order .pace: no longer takes \"run\""),
        (ORDER, "properties/act/oneOf/0", &gone, "Order .act |hold: is gone"),
        (ORDER, "properties/act/oneOf/1", &gone, "Order .act |move: is gone"),
        (ANSWER, "properties/status", &gone, "Answer .status: is gone"),
        (ANSWER, "required/0", &gone, "Answer .seq: may now be left out"),
        (ANSWER, "properties/seq/type", &json!("string"), "Answer .seq: may now be string"),
        (ANSWER, "properties/seq/type", &json!(["integer", "null"]), "Answer .seq: may now be null"),
        (ANSWER, "properties/seq/format", &json!("int64"), "Answer .seq: has another format"),
        (ANSWER, "properties/status/enum/1", &gone, "Answer .status: no longer gives \"ended\""),
        (ANSWER, "properties/events/items/anyOf/1", &gone, "Answer .events []: no longer gives #Held"),
        ("/components/schemas", "Header/properties/format", &gone, "Header .format: is gone"),
    ];
    for (base, step, value, expected) in cases {
        let found = after(base, step, value.clone());
        assert!(found.iter().any(|fault| fault == expected), "{step} should give `{expected}`, not {found:?}");
    }
}

#[test]
fn a_new_required_field_breaks_a_request_and_not_an_answer() {
    let with_field = |name: &str| {
        let mut schema = released()["components"]["schemas"][name].take();
        schema["properties"]["luck"] = json!({"type": "string"});
        schema["required"].as_array_mut().unwrap().push("luck".into());
        after("/components/schemas", name, schema)
    };
    assert_eq!(with_field("Order"), ["Order .luck: is new and required"]);
    assert_eq!(with_field("Answer"), [""; 0]);
}

#[test]
fn additions_and_looser_demands_pass() {
    let needing = json!({"type": "object", "required": ["to"], "properties": {"to": {"type": "string"}}});
    let route = json!({"parameters": [{"name": "id", "in": "query", "required": true}]});
    let cases = [
        ("/paths", "~1rulings", json!({"get": route})),
        ("/paths", "~1orders/delete", route),
        (POST, "summary", json!("Other words.")),
        (POST, "parameters/-", json!({"name": "luck", "in": "query", "schema": {"type": "string"}})),
        (POST, "parameters/0/schema/maximum", json!(1000)),
        (POST, "parameters/0/schema/maximum", Value::Null),
        (POST, "parameters/0/schema/type", json!("number")),
        (POST, "requestBody/content/text~1plain", json!({"schema": {"type": "string"}})),
        (POST, "responses/408", json!({"description": "Too slow"})),
        (ORDER, "properties/route", needing.clone()),
        (ORDER, "required/0", Value::Null),
        (ORDER, "properties/pace/enum/-", json!("gallop")),
        (ORDER, "properties/pace/enum", Value::Null),
        (ORDER, "properties/act/oneOf/-", needing),
        (ANSWER, "required/-", json!("status")),
        (ANSWER, "properties/status/enum/-", json!("paused")),
        (ANSWER, "properties/events/items/anyOf/-", schema("Header")),
    ];
    for (base, step, value) in cases {
        assert_eq!(after(base, step, value), [""; 0], "{step}");
    }
}
