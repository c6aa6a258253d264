//! A named schema for every command and event, and the unions of them that requests and entries refer to.

use ledger_domain::CATALOGUE;
use ledger_engine::Id;
use ledger_engine::campaign::SCHEMAS;
use ledger_engine::schema::Schema;
use serde_json::{Value, json};

use super::{Schemas, examples, reference};

pub(super) fn add(schemas: &mut Schemas) {
    let (mut commands, mut events) = (Vec::new(), Vec::new());
    for source in [&SCHEMAS.table_command, &SCHEMAS.record_command, &SCHEMAS.remedy] {
        commands.extend(add_variants(schemas, source, "", "Command"));
    }
    for source in SCHEMAS.events() {
        events.extend(add_variants(schemas, source, "", "Event"));
    }
    // Those of chance are listed among those of the record.
    events[SCHEMAS.table_event.variants().len()..].sort_by_key(|event| event.to_string().replace("Event", ""));
    for book in CATALOGUE.iter() {
        let (game, own) = (pascal_case(&book.about.id), &*book.schemas);
        commands.extend(add_variants(schemas, &own.command, &game, "Command"));
        events.extend(add_variants(schemas, &own.event, &game, "Event"));
        for (source, name) in
            [(&own.rules, "Rules"), (&own.readings, "Options"), (&own.state, "Game"), (&own.private, "Private")]
        {
            add_definitions(schemas, source, &game);
            schemas.insert(format!("{game}{name}"), renamed(source.root().clone(), &game));
        }
    }

    let meaning = "What a reader gets in place of a secret. The digest keeps the chain checkable.";
    let hidden = json!({"type": {"type": "string", "enum": ["hidden"]}, "digest": reference("Digest")});
    schemas.insert(
        "Hidden".into(),
        json!({"type": "object", "description": meaning, "required": ["type", "digest"], "properties": hidden}),
    );
    let own = json!({"type": {"type": "string", "enum": ["create", "set_up", "import", "restore"]}});
    let meaning = "A command that the service gives itself.";
    schemas.insert(
        "LedgerCommand".into(),
        json!({"type": "object", "description": meaning, "required": ["type"], "properties": own}),
    );

    let meaning = "Any command. For a seat, its ruleset's command of a name takes the place of the table's. \
        A campaign's script may declare more, which its `/actions` describes.";
    schemas.insert("Command".into(), json!({"description": meaning, "anyOf": commands}));
    events.push(reference("Hidden"));
    let meaning = "Any event. A secret one also has `audience`, the seats that may see it, and a random `salt`.";
    schemas.insert("Event".into(), json!({"description": meaning, "anyOf": events}));

    // A proposal holds one of the remedy commands, and a generated client should have one type for each.
    let remedies = SCHEMAS.remedy.variants().keys().map(|tag| reference(&format!("{}Command", pascal_case(tag))));
    schemas.get_mut("Remedy").expect("`propose` uses this schema")["oneOf"] = remedies.collect();

    let effects = schemas["Effects"]["properties"].as_object().cloned().unwrap_or_default();
    let mut set = |schema: &str, field: &str, value: Value| {
        schemas.get_mut(schema).expect("the routes use this schema")["properties"][field] = value;
    };
    set("CommandRequest", "command", reference("Command"));
    set("Entry", "command", json!({"anyOf": [reference("Command"), reference("LedgerCommand"), reference("Hidden")]}));
    set("Entry", "events", json!({"type": "array", "items": reference("Event")}));
    let meaning = "A scenario, the name of a built-in one, or the text of a JSON or TOML file. Left out, the starter.";
    set(
        "NewCampaign",
        "scenario",
        json!({"description": meaning, "anyOf": [reference("Scenario"), {"type": "string"}]}),
    );
    effects.into_iter().for_each(|(field, schema)| set("Answer", &field, schema));
}

/// Adds a schema such as `RollCommand` for each variant, and returns references to them.
fn add_variants(schemas: &mut Schemas, source: &Schema, game: &str, suffix: &str) -> Vec<Value> {
    add_definitions(schemas, source, game);
    let add = |(tag, variant): (&String, &Value)| {
        let (name, mut schema) = (format!("{game}{}{suffix}", pascal_case(tag)), renamed(variant.clone(), game));
        schema["examples"] = json!([examples::of(source, variant)]);
        if schema["additionalProperties"] == false {
            // An entry's secret command or event has these two as well. A request never does.
            schema["properties"]["audience"] = json!({"type": "array", "items": reference("Id"), "readOnly": true});
            schema["properties"]["salt"] = json!({"type": "string", "readOnly": true});
        }
        schemas.insert(name.clone(), schema);
        reference(&name)
    };
    source.variants().iter().map(add).collect()
}

fn add_definitions(schemas: &mut Schemas, source: &Schema, game: &str) {
    for (name, schema) in source.definitions() {
        schemas.entry(own_name(name, game)).or_insert_with(|| renamed(schema.clone(), game));
    }
}

/// Games use the same words for different things, so a game's own schemas carry its name.
fn own_name(name: &str, game: &str) -> String {
    if game.is_empty() || Id::SCHEMAS.contains(&name) { name.into() } else { format!("{game}_{name}") }
}

fn renamed(mut schema: Value, game: &str) -> Value {
    if let Some(name) = schema["$ref"].as_str().and_then(|target| target.rsplit('/').next()) {
        schema["$ref"] = reference(&own_name(name, game))["$ref"].take();
    }
    match &mut schema {
        Value::Object(fields) => fields.values_mut().for_each(|child| *child = renamed(child.take(), game)),
        Value::Array(items) => items.iter_mut().for_each(|child| *child = renamed(child.take(), game)),
        _ => {}
    }
    schema
}

fn pascal_case(words: &str) -> String {
    words.split(['-', '_']).map(ledger_engine::text::capitalised).collect()
}
