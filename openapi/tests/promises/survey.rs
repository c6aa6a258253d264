//! The promises that an OpenAPI document makes. Words and examples make none.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::promise::{Promise, Promises};

#[rustfmt::skip]
const LIMITS: [&str; 14] = [
    "format", "pattern", "multipleOf", "uniqueItems", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
    "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    Sent,
    Received,
}

struct Survey<'a> {
    document: &'a Value,
    promises: Promises,
    visited: BTreeSet<(&'a str, Way)>,
}

pub fn survey(document: &Value) -> Promises {
    let mut survey = Survey { document, promises: Promises::new(), visited: BTreeSet::new() };
    for (path, item) in fields(&document["paths"]) {
        for (method, operation) in fields(item) {
            survey.operation(&format!("{} {path}", method.to_uppercase()), operation);
        }
    }
    // A schema that no route refers to describes what is given out some other way, as a line of an export is.
    for (name, _) in fields(&document["components"]["schemas"]) {
        if !survey.promises.contains_key(name) {
            survey.named(name, Way::Received);
        }
    }
    survey.promises
}

fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl<'a> Survey<'a> {
    fn at(&mut self, place: &str, way: Way) -> &mut Promise {
        let promise = self.promises.entry(place.into()).or_default();
        *(if way == Way::Sent { &mut promise.sent } else { &mut promise.received }) = true;
        promise
    }

    fn resolved(&self, value: &'a Value) -> &'a Value {
        value["$ref"].as_str().and_then(|target| self.document.pointer(&target[1..])).unwrap_or(value)
    }

    fn operation(&mut self, route: &str, operation: &'a Value) {
        // A generated client names its function after this.
        self.at(route, Way::Sent).kinds.insert(operation["operationId"].to_string());
        let schemes = items(&operation["security"]).map(|way| fields(way).next().map_or("none", |(name, _)| name));
        let mut schemes: BTreeSet<String> = schemes.map(|name| format!("\"{name}\"")).collect();
        if schemes.is_empty() {
            schemes.insert("\"none\"".into());
        }
        self.at(&format!("{route} security"), Way::Sent).kinds = schemes;

        for parameter in items(&operation["parameters"]) {
            let parameter = self.resolved(parameter);
            let place = format!("{route} {}:{}", text(&parameter["in"]), text(&parameter["name"]));
            self.schema(&place, &parameter["schema"], Way::Sent);
            self.at(&place, Way::Sent).required = parameter["required"] == true;
        }
        if let Some(body) = operation.get("requestBody") {
            let (place, body) = (format!("{route} body"), self.resolved(body));
            self.at(&place, Way::Sent).required = body["required"] == true;
            self.message(&place, body, Way::Sent);
        }
        for (status, response) in fields(&operation["responses"]) {
            let place = format!("{route} {status}");
            self.at(&place, Way::Received);
            match response["$ref"].as_str().and_then(|target| target.rsplit('/').next()) {
                Some(name) => {
                    self.at(&place, Way::Received).kinds.insert(format!("#response:{name}"));
                    self.message(&format!("response:{name}"), self.resolved(response), Way::Received);
                }
                None => self.message(&place, response, Way::Received),
            }
        }
    }

    fn message(&mut self, place: &str, message: &'a Value, way: Way) {
        for (media_type, content) in fields(&message["content"]) {
            self.schema(&format!("{place} {media_type}"), &content["schema"], way);
        }
        for (name, header) in fields(&message["headers"]) {
            self.schema(&format!("{place} header:{name}"), &header["schema"], way);
        }
    }

    fn named(&mut self, name: &'a str, way: Way) {
        if self.visited.insert((name, way)) {
            self.schema(name, &self.document["components"]["schemas"][name], way);
        }
    }

    fn schema(&mut self, place: &str, schema: &'a Value, way: Way) {
        assert!(schema.get("allOf").or(schema.get("not")).is_none(), "{place}: `allOf` and `not` are not surveyed");
        let choices: Vec<&Value> = items(&schema["oneOf"]).chain(items(&schema["anyOf"])).collect();
        let kinds: Vec<String> = if let Some(name) = schema["$ref"].as_str().and_then(|it| it.rsplit('/').next()) {
            self.named(name, way);
            vec![format!("#{name}")]
        } else if let Some(values) = schema["enum"].as_array() {
            values.iter().map(Value::to_string).collect()
        } else if let Some(kind) = schema["type"].as_str() {
            vec![kind.into()]
        } else if schema["type"].is_null() && choices.is_empty() {
            vec!["any".into()]
        } else {
            items(&schema["type"]).map(|kind| text(kind).into()).collect()
        };
        let promise = self.at(place, way);
        promise.kinds.extend(kinds);
        let limit = |keyword: &str| Some((keyword.into(), schema.get(keyword)?.to_string().trim_matches('"').into()));
        promise.limits.extend(LIMITS.into_iter().filter_map(limit));
        for choice in choices {
            self.choice(place, choice, way);
        }
        self.parts(place, schema, way);
    }

    /// An object among the choices of a union gets a place of its own, named by its tag or else its first field.
    fn choice(&mut self, place: &str, choice: &'a Value, way: Way) {
        let tag = fields(&choice["properties"]).find_map(|(_, field)| match field["enum"].as_array()?.as_slice() {
            [Value::String(tag)] => Some(tag.as_str()),
            _ => None,
        });
        match tag.or_else(|| choice["required"][0].as_str()) {
            Some(tag) => {
                self.at(place, way).kinds.insert("object".into());
                self.schema(&format!("{place} |{tag}"), choice, way);
            }
            None => self.schema(place, choice, way),
        }
    }

    fn parts(&mut self, place: &str, schema: &'a Value, way: Way) {
        for (name, field) in fields(&schema["properties"]) {
            if way == Way::Received || field["readOnly"] != true {
                let place = format!("{place} .{name}");
                self.schema(&place, field, way);
                self.at(&place, way).required = items(&schema["required"]).any(|required| required == name);
            }
        }
        for (keyword, step) in [("items", "[]"), ("additionalProperties", "{}"), ("propertyNames", "{key}")] {
            if schema[keyword].is_object() {
                self.schema(&format!("{place} {step}"), &schema[keyword], way);
            }
        }
        for (index, item) in items(&schema["prefixItems"]).enumerate() {
            self.schema(&format!("{place} [{index}]"), item, way);
        }
    }
}
