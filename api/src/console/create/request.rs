//! The request that the form for a new campaign spells, with its scenario file, decks and tables.

use ledger_engine::decide::NewCampaign;
use ledger_engine::input::{Syntax, decode_text, parse_document};
use ledger_engine::ruleset::Rulebook;
use ledger_engine::table::{read_deck, read_tables};
use ledger_engine::text::{fold, slug};

use super::seats::seats;
use crate::bots::add_bots;
use crate::console::form::FormFile;
use crate::console::prelude::*;
use crate::web::read_leniently;

/// The scenario file may be a whole request, as the API takes one. Then it gives whatever the form leaves as it was.
pub fn read(fields: &Fields, uploads: &[FormFile]) -> Verdict<NewCampaign> {
    let chosen = CATALOGUE.find(fields.text("ruleset"))?;
    let mut new = NewCampaign::new("", &chosen.about.id, &[]);
    if let Some(upload) = uploads.iter().find(|upload| upload.field == "scenario") {
        new = from_file(upload, fields, chosen, new).map_err(|error| in_file(upload, error))?;
    }
    let book = CATALOGUE.find(&new.ruleset)?;
    if let Some(name) = fields.given("name") {
        (new.id, new.name) = (None, name.into());
    }
    new.players = seats(fields, new.players)?;
    let not_a_number = |_| Rejection::malformed("invalid_parameter", "give the bots as a number, such as 2");
    add_bots(
        &mut new.players,
        fields.given("bots").map(|it| it.trim().parse().map_err(not_a_number)).transpose()?.unwrap_or(0),
    );
    (new.public, new.supplied_chance) = (fields.given("public").is_some(), fields.given("supplied_chance").is_some());
    new.moderated &= fields.given("unmoderated").is_none();

    let (readings, usual) = (fields.object(), chosen.default_options());
    let readings = readings.as_object().into_iter().flatten().filter(|_| book.about.id == chosen.about.id);
    new.options.extend(
        readings
            .filter(|(name, value)| usual.get(*name) != Some(value))
            .map(|(name, value)| (name.clone(), value.clone())),
    );

    let built_in = fields.given("built_in").filter(|_| book.about.id == chosen.about.id);
    new.scenario = scenario(book, built_in.unwrap_or(&book.about.scenarios[0].0), new.scenario)?;
    add_decks(&mut new.scenario, uploads)?;
    for upload in uploads.iter().filter(|upload| upload.field == "tables") {
        let tables = read_tables(&[(&upload.name, &upload.bytes)])?;
        json_patch::merge(part(&mut new.scenario, "tables"), &tables);
    }
    Ok(new)
}

fn in_file(upload: &FormFile, error: Rejection) -> Rejection {
    error.introduced(&format!("in `{}`", upload.name))
}

fn parse(text: &str) -> Verdict<Value> {
    parse_document(text, Syntax::of(text))
}

fn has_field(document: &Value, name: &str) -> bool {
    document.as_object().is_some_and(|fields| fields.keys().any(|key| fold(key) == name))
}

fn from_file(upload: &FormFile, fields: &Fields, chosen: &Rulebook, blank: NewCampaign) -> Verdict<NewCampaign> {
    if upload.bytes.starts_with(b"PK") {
        let detail = "create the campaign without it, and then load it on the campaign’s Set-up page";
        return Err(Rejection::malformed("invalid_scenario", detail));
    }
    let mut document = parse(&decode_text(&upload.bytes))?;
    if !has_field(&document, "ruleset") && !has_field(&document, "scenario") {
        return Ok(blank.with_scenario(document));
    }
    for (name, otherwise) in [("name", json!("")), ("ruleset", json!(chosen.about.id)), ("players", json!([]))] {
        if !has_field(&document, name) {
            document[name] = otherwise;
        }
    }
    let new: NewCampaign = read_leniently(document, "invalid_field")?;
    let book = CATALOGUE.find(&new.ruleset)?;
    let is_left_as_it_was = CATALOGUE.iter().next().is_some_and(|first| first.about.id == chosen.about.id);
    if book.about.id != chosen.about.id && !is_left_as_it_was {
        let detail = format!("it is for {}, and not {}; choose that game", book.about.name, chosen.about.name);
        return Err(Rejection::refused("invalid_scenario", detail));
    }
    // Neither can be taken back, so a file does not decide them unseen.
    for (name, is_asked, tick) in
        [("public", new.public, super::PUBLIC), ("supplied_chance", new.supplied_chance, super::SUPPLIED)]
    {
        if is_asked && fields.given(name).is_none() {
            let detail = format!("it sets `{name}`; tick “{tick}”, or take that line out");
            return Err(Rejection::refused("invalid_scenario", detail));
        }
    }
    Ok(new)
}

/// What was `given`, as a document. A file that holds only `rules` changes those of the built-in scenario.
fn scenario(book: &Rulebook, built_in: &str, mut given: Value) -> Verdict<Value> {
    match &given {
        Value::Null => parse(book.scenario(built_in)?),
        Value::String(text) => parse(book.scenario(text.trim()).unwrap_or(text)),
        Value::Object(parts) if parts.len() == 1 && has_field(&given, "rules") => {
            let mut starter = parse(book.scenario(built_in)?)?;
            json_patch::merge(part(&mut starter, "rules"), part(&mut given, "rules"));
            Ok(starter)
        }
        _ => Ok(given),
    }
}

/// The deck that a file is for. Google Sheets calls a download `Workbook - Sheet.csv`.
pub fn deck_of(file_name: &str) -> String {
    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
    slug(stem.rsplit(" - ").next().unwrap_or(stem))
}

/// Each file's cards take the place of the deck of its name.
fn add_decks(scenario: &mut Value, uploads: &[FormFile]) -> Verdict {
    let mut named = Vec::new();
    for upload in uploads.iter().filter(|upload| upload.field == "decks") {
        let (cards, name) = (cards(upload).map_err(|error| in_file(upload, error))?, deck_of(&upload.name));
        if name.is_empty() || named.contains(&name) {
            let detail = "a deck is named after its file, so give each file a name of its own";
            return Err(in_file(upload, Rejection::malformed("invalid_deck", detail)));
        }
        let deck = part(part(scenario, "decks"), &name);
        (*part(deck, "preset"), *part(deck, "jokers")) = (Value::Null, Value::Null);
        *part(deck, "cards") = cards;
        named.push(name);
    }
    Ok(())
}

/// A spreadsheet's rows, or a JSON list of cards.
fn cards(upload: &FormFile) -> Verdict<Value> {
    if !upload.name.to_lowercase().ends_with(".json") {
        return read_deck(&upload.bytes).map(|cards| json!(cards));
    }
    let mut list = parse_document(&decode_text(&upload.bytes), Syntax::Json)?;
    Ok(list.get_mut("cards").map(Value::take).unwrap_or(list))
}

/// A field of an object, in whatever letter case the scenario's author wrote it.
fn part<'a>(object: &'a mut Value, name: &str) -> &'a mut Value {
    if !object.is_object() {
        *object = json!({});
    }
    let written = object.as_object().and_then(|fields| fields.keys().find(|key| fold(key) == fold(name))).cloned();
    &mut object[written.as_deref().unwrap_or(name)]
}
