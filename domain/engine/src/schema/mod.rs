//! Checks a value against the schema of the type that it must become.
//!
//! serde stops at its first error and loses the place inside a tagged enum. Walking the schema finds every fault,
//! each with its pointer and a cure, and the same schema is what the OpenAPI document publishes.

mod faults;
pub mod node;

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use crate::text::{fold, listed, nearest, no_such, shortened};
use crate::{Grounds, Id, Rejection, Verdict};
pub use faults::{Faults, escape_pointer};
use node::{allows_null, choices, not_null, referred_name, tag_of, tidy, type_of, values_of};

/// The largest magnitude that every JSON reader holds exactly.
pub const MAX_NUMBER: i64 = 1 << 53;

/// For `skip_serializing_if`: a field at its default is left out.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Rewrites what a person wrote for one named type, before it is checked.
type Normalizer = (&'static str, fn(&mut Value));

/// How closely a value must follow its schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    /// As programs write.
    Exact,
    /// As people write: any letter case in keys and choices, `"10"` for 10, `"yes"` for true, one item for a list of
    /// one, and a bare name for an object that needs only its `id`. The value is rewritten in the exact form.
    Lenient,
}

/// The JSON Schema of a type, with the schemas that it refers to.
#[derive(Debug)]
pub struct Schema {
    root: Value,
    definitions: BTreeMap<String, Value>,
    variants: BTreeMap<String, Value>,
    normalizers: &'static [Normalizer],
}

impl Schema {
    pub fn of<T: ToSchema>() -> Schema {
        let mut referred = Vec::new();
        T::schemas(&mut referred);
        let raw: BTreeMap<String, Value> = referred.into_iter().map(|(name, node)| (name, json!(node))).collect();
        let root = tidy(json!(T::schema()), &raw);
        let variants = choices(&root).iter().filter_map(|choice| Some((tag_of(choice)?.into(), choice.clone())));
        Schema {
            variants: variants.collect(),
            definitions: raw.iter().map(|(name, node)| (name.clone(), tidy(node.clone(), &raw))).collect(),
            root,
            normalizers: &[],
        }
    }

    pub(crate) fn normalizing(self, normalizers: &'static [Normalizer]) -> Schema {
        Schema { normalizers, ..self }
    }

    /// Of an enum with these variants, which may refer to the same types as this one.
    pub(crate) fn with_variants(&self, all: Vec<Value>) -> Schema {
        let variants = all.iter().filter_map(|variant| Some((tag_of(variant)?.into(), variant.clone()))).collect();
        let names = Id::SCHEMAS.iter().filter(|_| !all.is_empty());
        let definitions =
            names.filter_map(|name| Some(((*name).into(), self.definitions.get(*name)?.clone()))).collect();
        Schema { root: json!({"oneOf": all}), definitions, variants, normalizers: &[] }
    }

    pub fn root(&self) -> &Value {
        &self.root
    }

    pub fn definitions(&self) -> &BTreeMap<String, Value> {
        &self.definitions
    }

    /// For an enum tagged by `type`: each variant's schema by its tag.
    pub fn variants(&self) -> &BTreeMap<String, Value> {
        &self.variants
    }

    pub fn has(&self, tag: &str) -> bool {
        self.variants.contains_key(tag)
    }

    /// Follows references, and looks through "or null".
    pub fn resolve<'a>(&'a self, node: &'a Value) -> &'a Value {
        if let Some(target) = referred_name(node).and_then(|name| self.definitions.get(name)) {
            return self.resolve(target);
        }
        match not_null(choices(node))[..] {
            [only] => self.resolve(only),
            _ => node,
        }
    }

    /// Reads a value as a program wrote it.
    pub fn read<T: DeserializeOwned>(&self, value: &Value) -> Verdict<T> {
        let mut faults = Faults::default();
        self.check(&mut value.clone(), "", Strictness::Exact, &mut faults);
        Rejection::for_faults(Grounds::Malformed, "invalid_field", faults.into_vec())?;
        T::deserialize(value).map_err(|error| Rejection::malformed("invalid_field", error.to_string()))
    }

    /// Reads a value as a person wrote it. Faulty parts are noted and stood in for, so that the caller can go on to
    /// check the rest; the result is fit for use only if no fault was noted.
    pub fn read_leniently<T: DeserializeOwned>(&self, value: &mut Value, at: &str, faults: &mut Faults) -> Option<T> {
        self.check(value, at, Strictness::Lenient, faults);
        T::deserialize(&*value).inspect_err(|error| faults.require(!faults.is_empty(), at, error.to_string())).ok()
    }

    /// Notes every fault of `value`, whose own pointer is `at`.
    pub fn check(&self, value: &mut Value, at: &str, strictness: Strictness, faults: &mut Faults) {
        let variant = value["type"].as_str().and_then(|tag| self.variants.get(tag));
        let mut walk = Walk { schema: self, lenient: strictness == Strictness::Lenient, faults };
        walk.value(variant.unwrap_or(&self.root), value, Pointer::Root(at));
    }
}

/// A JSON Pointer, which is written out only for a fault.
#[derive(Clone, Copy, derive_more::Display)]
enum Pointer<'a> {
    Root(&'a str),
    #[display("{_0}/{}", escape_pointer(_1))]
    Key(&'a Pointer<'a>, &'a str),
    #[display("{_0}/{_1}")]
    Index(&'a Pointer<'a>, usize),
}

struct Walk<'a> {
    schema: &'a Schema,
    lenient: bool,
    faults: &'a mut Faults,
}

impl<'a> Walk<'a> {
    fn value(&mut self, node: &'a Value, value: &mut Value, at: Pointer) {
        let referred = || referred_name(node).and_then(|name| self.schema.definitions.get(name));
        if self.faults.is_full() || value.is_null() && (allows_null(node) || referred().is_some_and(allows_null)) {
            return;
        }
        if let Err(detail) = self.fit(node, value, at) {
            self.faults.add(at.to_string(), detail);
            *value = self.stand_in(node);
        }
    }

    fn fit(&mut self, node: &'a Value, value: &mut Value, at: Pointer) -> Result<(), String> {
        if let Some(name) = referred_name(node) {
            if let Some((_, normalize)) = self.schema.normalizers.iter().find(|(of, _)| self.lenient && *of == name) {
                normalize(value);
            }
            self.fit(self.schema.resolve(node), value, at)?;
            return if Id::SCHEMAS.contains(&name) {
                Id::parse(value.as_str().unwrap_or_default()).map(drop)
            } else {
                Ok(())
            };
        }
        match (&not_null(choices(node))[..], type_of(node)) {
            ([only], _) => self.fit(only, value, at),
            (many @ [_, ..], _) => self.one_of(many, value, at),
            (_, "object") => self.object(node, value, at),
            (_, "array") => self.list(node, value, at),
            (_, "string") => self.text(node, value),
            (_, "integer") => self.integer(node, value),
            (_, "boolean") => self.truth(value),
            _ => Ok(()),
        }
    }

    fn one_of(&mut self, choices: &[&'a Value], value: &mut Value, at: Pointer) -> Result<(), String> {
        let tags: Vec<&str> = choices.iter().filter_map(|choice| tag_of(choice)).collect();
        if tags.len() == choices.len() {
            let tag = value["type"].as_str().ok_or_else(|| format!("give a `type`: one of {}", listed(&tags)))?;
            let Some(index) = self.find(tag, &tags) else {
                self.faults.add(format!("{at}/type"), no_such("type", tag, &tags));
                return Ok(());
            };
            return self.fit(choices[index], value, at);
        }
        // An exact match comes first, so that the text "10" stays text where text is allowed.
        for lenient in [false, self.lenient] {
            for choice in choices {
                let (mut trial, mut faults) = (value.clone(), Faults::default());
                Walk { schema: self.schema, lenient, faults: &mut faults }.value(choice, &mut trial, at);
                if faults.is_empty() {
                    *value = trial;
                    return Ok(());
                }
            }
        }
        let wanted: Vec<String> = choices.iter().map(|choice| describe(self.schema.resolve(choice))).collect();
        Err(mismatch(&wanted.join(" or "), value))
    }

    fn object(&mut self, node: &'a Value, value: &mut Value, at: Pointer) -> Result<(), String> {
        if self.lenient && node["required"] == json!(["id"]) && (value.is_string() || value.is_number()) {
            *value = json!({"id": value.take()});
        }
        let Value::Object(given) = value else { return Err(mismatch("an object", value)) };
        let (properties, others) = (&node["properties"], &node["additionalProperties"]);
        let fields: Vec<&str> = properties.as_object().into_iter().flat_map(Map::keys).map(|k| &**k).collect();
        let required = || node["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        for (key, mut item) in std::mem::take(given) {
            let place = Pointer::Key(&at, &key);
            let (name, item_node) = match self.find(&key, &fields) {
                Some(index) => (fields[index].to_owned(), &properties[fields[index]]),
                None if others.is_object() => {
                    let mut name = Value::from(&*key);
                    self.value(&node["propertyNames"], &mut name, place);
                    match Id::parse(name.as_str().unwrap_or_default()) {
                        Ok(name) => (name.to_string(), others),
                        Err(detail) => {
                            self.faults.add(place.to_string(), detail);
                            continue;
                        }
                    }
                }
                None if *others != false && fields.is_empty() => (key.clone(), &Value::Null),
                None => {
                    self.faults.add(place.to_string(), self.unknown_field(&key, &fields));
                    continue;
                }
            };
            if self.lenient && item.is_null() && !required().any(|field| field == name) {
                continue;
            }
            self.value(item_node, &mut item, Pointer::Key(&at, &name));
            if given.insert(name.clone(), item).is_some() {
                self.faults.add(place.to_string(), format!("`{name}` is given twice, spelled in two ways; keep one"));
            }
        }
        for field in required() {
            if !given.contains_key(field) {
                let wanted = &properties[field];
                let detail = format!("`{field}` is missing; give {}", describe(self.schema.resolve(wanted)));
                self.faults.add(format!("{at}/{field}"), detail);
                given.insert(field.into(), self.stand_in(wanted));
            }
        }
        Ok(())
    }

    /// In TOML, a line at the end of a file falls under its last heading.
    fn unknown_field(&self, key: &str, fields: &[&str]) -> String {
        let detail = no_such("field", key, fields.iter().filter(|field| **field != "type"));
        match self.schema.root["properties"][key].is_object() && nearest(key, fields).is_none() {
            true => {
                format!("{detail}. If it belongs to the whole, move it up: in TOML, above the headings of the parts")
            }
            false => detail,
        }
    }

    fn list(&mut self, node: &'a Value, value: &mut Value, at: Pointer) -> Result<(), String> {
        if self.lenient && !value.is_array() && !value.is_null() {
            *value = json!([value.take()]);
        }
        let Value::Array(items) = value else { return Err(mismatch("a list", value)) };
        for (index, item) in items.iter_mut().enumerate() {
            let item_node = node["prefixItems"].get(index).unwrap_or(&node["items"]);
            self.value(item_node, item, Pointer::Index(&at, index));
        }
        Ok(())
    }

    fn text(&self, node: &Value, value: &mut Value) -> Result<(), String> {
        if self.lenient && (value.is_number() || value.is_boolean()) {
            *value = value.to_string().into();
        }
        let Some(text) = value.as_str() else { return Err(mismatch(&describe(node), value)) };
        let allowed = values_of(node);
        if !allowed.is_empty() {
            let index = self.find(text, &allowed).ok_or_else(|| no_such("choice", text, &allowed))?;
            *value = allowed[index].into();
        }
        Ok(())
    }

    fn integer(&self, node: &Value, value: &mut Value) -> Result<(), String> {
        if self.lenient
            && let Some(number) = spelled_integer(value)
        {
            *value = number.into();
        }
        let widest = if node["format"] == "int32" { i64::from(i32::MAX) } else { MAX_NUMBER };
        let least = node["minimum"].as_i64().unwrap_or(-widest);
        let most = node["maximum"].as_i64().unwrap_or(widest);
        match value.as_i64() {
            Some(number) if (least..=most).contains(&number) => Ok(()),
            None if !value.is_u64() => Err(mismatch("a whole number", value)),
            _ => Err(format!("{value} is out of range; give a whole number from {least} to {most}")),
        }
    }

    fn truth(&self, value: &mut Value) -> Result<(), String> {
        if self.lenient && !value.is_boolean() {
            match fold(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)).as_str() {
                "true" | "yes" | "y" | "on" | "1" => *value = true.into(),
                "false" | "no" | "n" | "off" | "0" => *value = false.into(),
                _ => {}
            }
        }
        if value.is_boolean() { Ok(()) } else { Err(mismatch("true or false", value)) }
    }

    fn find(&self, given: &str, names: &[&str]) -> Option<usize> {
        let loosely = || {
            let folded = (self.lenient && !names.is_empty()).then(|| fold(given))?;
            names.iter().position(|name| fold(name) == folded)
        };
        names.iter().position(|name| *name == given).or_else(loosely)
    }

    /// A value of the right shape to put where a faulty one was.
    fn stand_in(&self, node: &Value) -> Value {
        if allows_null(node) {
            return Value::Null;
        }
        let node = self.schema.resolve(node);
        match (choices(node).first(), type_of(node)) {
            (Some(first), _) => self.stand_in(first),
            (_, "string") => values_of(node).first().copied().unwrap_or("?").into(),
            (_, "integer") => node["minimum"].as_i64().unwrap_or(0).max(1).into(),
            (_, "boolean") => false.into(),
            (_, "array") => json!([]),
            (_, "object") => {
                let required = node["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
                required.map(|field| (field, self.stand_in(&node["properties"][field]))).collect()
            }
            _ => Value::Null,
        }
    }
}

/// `"10"`, `"+10"`, `"−10"` and `10.0` are whole numbers. `"1,000"` and `"1.000"` are ambiguous, and are not.
fn spelled_integer(value: &Value) -> Option<i64> {
    match value {
        Value::String(text) => text.trim().replace(['−', '–'], "-").parse().ok(),
        _ if value.is_f64() => value.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < 1e15).map(|n| n as i64),
        _ => None,
    }
}

fn describe(node: &Value) -> String {
    match type_of(node) {
        "string" if !values_of(node).is_empty() => format!("one of {}", listed(values_of(node))),
        "string" => "text".into(),
        "integer" => "a whole number".into(),
        "boolean" => "true or false".into(),
        "array" => "a list".into(),
        "object" => "an object".into(),
        _ => "a value".into(),
    }
}

fn mismatch(wanted: &str, found: &Value) -> String {
    match found {
        Value::Array(_) => format!("expected {wanted}, but found a list"),
        Value::Object(_) => format!("expected {wanted}, but found an object"),
        _ => format!("expected {wanted}, but found {}", shortened(&found.to_string())),
    }
}
