//! Every command of every game prints as an order that reads back as itself.

use ledger_domain::CATALOGUE;
use ledger_engine::campaign::Campaign;
use ledger_engine::record::Reader;
use ledger_engine::ruleset::{BotRng, Rulebook};
use ledger_testkit::Simulation;
use proptest::prelude::*;
use serde_json::{Map, Value, json};

use super::{commands, reader, table};
use crate::orders::forms::{Form, Part, SHARED, flattened};
use crate::orders::grammar::{Object, Source, Type};
use crate::orders::{Grammar, Language, Mode, in_words, language};

const PLAIN: [&str; 4] = ["zig", "zag-2", "Zog", "z9"];
const AWKWARD: [&str; 14] =
    ["two words", "to", "none", "12", "yes", "a, b", "#1", "“so”", "d'Arc", "x:", "a\\n\"b", "(", "end.", "because"];

fn simulation(book: &Rulebook) -> Simulation {
    let players = (*book.about.players.start()).max(2);
    Simulation::new(&CATALOGUE, &book.about.id, players, 1)
}

/// The order for a command, once it is known to read back with the same meaning.
#[track_caller]
fn written(language: &Language, command: &Value) -> String {
    let line = language.write(command);
    let script = language.read(&line, Mode::Strict).unwrap();
    let verbs = language.grammar.verbs_for(!language.moderates);
    let verb = verbs.iter().find(|verb| command["type"] == *verb.tag).unwrap();
    let meanings: Vec<_> = commands(&script).iter().map(|read| language.meaning(verb, read)).collect();
    assert_eq!(meanings, [language.meaning(verb, command)], "{line}: {:?}", script.problems);
    let shown = in_words(language.book, !language.moderates, command);
    assert!(line.starts_with('{') || !shown.starts_with('{'), "{line} is shown as {shown}");
    line
}

fn made_up(language: &Language, takes: &Type, words: &[&str], rng: &mut BotRng) -> Value {
    let some = |takes: &Type, rng: &mut BotRng| made_up(language, takes, words, rng);
    match takes {
        Type::Name(_) | Type::Prose => json!(rng.among(words)),
        Type::Dice => json!(rng.among(&["2d6+1", "(d6 + 1) * 2", "6d6>=5"])),
        Type::Date => json!(rng.among(&["2027-03-01", "March 1, 2027", "Monday"])),
        Type::Choice(choices) => json!(rng.among(choices)),
        Type::Integer => json!(1 + rng.below(3)),
        Type::Flag => json!(rng.one_in(2)),
        Type::Null => Value::Null,
        Type::List(item) if matches!(**item, Type::Name(_)) && rng.one_in(2) => json!(["red", "blue"]),
        Type::List(item) => (0..rng.below(3)).map(|_| some(item, rng)).collect(),
        Type::Tuple(items) => items.iter().map(|item| some(item, rng)).collect(),
        Type::Map(keys, values) => {
            let entries = (0..rng.below(3)).map(|_| (some(keys, rng).as_str().unwrap().to_owned(), some(values, rng)));
            entries.collect::<Map<_, _>>().into()
        }
        Type::Object(object) => made_up_object(language, object, words, rng),
        Type::Either(types) => rng.among(types).map_or(Value::Null, |takes| some(takes, rng)),
        Type::Order(sources) => {
            let verbs = language.grammar.verbs_for(true).into_iter().filter(|verb| sources.contains(&verb.source));
            let verb = *rng.among(&verbs.collect::<Vec<_>>()).unwrap();
            let mut command = made_up_object(language, &verb.object, words, rng);
            command["type"] = verb.tag.as_str().into();
            command
        }
    }
}

fn made_up_object(language: &Language, object: &Object, words: &[&str], rng: &mut BotRng) -> Value {
    let given: Vec<_> = object.fields.iter().filter(|field| field.required || rng.one_in(2)).collect();
    let fields = given.into_iter().map(|field| (field.name.clone(), made_up(language, &field.takes, words, rng)));
    fields.collect::<Map<_, _>>().into()
}

#[test]
fn every_command_that_a_schema_allows_reads_back() {
    for book in CATALOGUE.iter() {
        let game = simulation(book).begin().unwrap();
        let language = language(game.campaign(), &reader("red"));
        let is_tested = |source| source == Source::Ruleset || book.about.id == "open-table";
        for verb in language.grammar.verbs.iter().filter(|verb| is_tested(verb.source)) {
            for seed in 0..12 {
                let words = if seed % 2 == 0 { &PLAIN[..] } else { &AWKWARD };
                let mut command = made_up_object(&language, &verb.object, words, &mut BotRng::new(seed));
                command["type"] = verb.tag.as_str().into();
                if language.meaning(verb, &command).is_some() {
                    written(&language, &command);
                }
            }
        }
    }
}

#[test]
fn what_is_played_and_offered_reads_back_and_needs_no_json() {
    let is_words = |campaign: &Campaign, reader: &Reader, commands: Vec<Value>| {
        let language = language(campaign, reader);
        for command in commands {
            assert!(!written(&language, &command).starts_with('{'), "{}: {command}", campaign.setup().id);
        }
    };
    for book in CATALOGUE.iter() {
        let (mut game, mut rng) = (simulation(book).begin().unwrap(), BotRng::new(1));
        for step in 0..80 {
            let campaign = game.campaign();
            let seat = campaign.awaiting().first().unwrap_or(&campaign.seats()[step % 2].id).clone();
            let Some(command) = campaign.bot_order(&seat, &mut rng) else { break };
            let reader = Reader::Seat(seat.clone());
            let offered = if step % 8 == 0 { campaign.actions(&reader, game.history()) } else { Vec::new() };
            is_words(
                campaign,
                &reader,
                offered.into_iter().map(|action| action.example).chain([command.clone()]).collect(),
            );
            game.send(&seat, command).unwrap();
        }
        let offered = game.campaign().actions(&Reader::Moderator, game.history());
        is_words(game.campaign(), &Reader::Moderator, offered.into_iter().map(|action| action.example).collect());
    }
}

#[test]
fn every_form_is_for_a_command_and_its_fields() {
    fn forms_in(takes: &Type, templates: &mut Vec<String>) {
        match takes {
            Type::List(inner) | Type::Map(_, inner) => forms_in(inner, templates),
            Type::Either(types) | Type::Tuple(types) => types.iter().for_each(|takes| forms_in(takes, templates)),
            Type::Object(object) => forms_of(object, templates),
            _ => {}
        }
    }
    fn forms_of(object: &Object, templates: &mut Vec<String>) {
        object.fields.iter().for_each(|field| forms_in(&field.takes, templates));
        for form in &object.forms {
            templates.push(format!("{form:?}"));
            for part in flattened(&form.parts) {
                if let Part::Slot(field) | Part::Fixed(field, _) = part {
                    assert!(object.field(field).is_some(), "`{}` has no field `{field}`", form.head);
                }
            }
        }
    }
    for book in CATALOGUE.iter() {
        let mut used = Vec::new();
        Grammar::of(book).verbs.iter().for_each(|verb| forms_of(&verb.object, &mut used));
        for template in book.rules.order_forms().iter().chain(SHARED) {
            let form = Form::parse(template.split_once(": ").map_or(template, |(_, form)| form));
            assert!(used.contains(&format!("{form:?}")), "{}: nothing has the form `{template}`", book.about.id);
        }
    }
}

#[test]
fn commands_print_in_their_natural_form() {
    let game = table();
    let language = language(game.campaign(), &Reader::Moderator);
    let orders = [
        "roll 2d6+1 # siege",
        "move \"Old Guard\" to stm",
        "draw 2 from events face up",
        "adjust gold by -3 for bo # bribe",
        "say to bo, cy: at dawn",
        "seal 1425 text \"a1 holds\\na2 too\"",
        "propose amend 7 to (move a1 to stm) because a slip",
        "reinterpret movement as adjacent from 4 because agreed",
        "end winners none",
    ];
    for order in orders {
        assert_eq!(language.write(&commands(&language.read(order, Mode::Strict).unwrap())[0]), order);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn any_text_is_read_without_a_panic(
        lines in prop::collection::vec(
            "(roll|say|seal|amend 1|as|place|add cards|propose|check|show|é)( ?(to|a1|bo|1|#|\"|“|”|«|'|\\(|\\)|,|;|:|-|>|=|\\.|\\\\|é|because|\\PC)){0,9}",
            1..30,
        ),
        text in any::<String>(),
    ) {
        let game = table();
        let language = language(game.campaign(), &Reader::Moderator);
        for mode in [Mode::Strict, Mode::Mail] {
            let script = language.read(&lines.join("\n"), mode).unwrap();
            prop_assert!(script.problems.iter().all(|problem| (1..=lines.len()).contains(&problem.line)));
        }
        written(&language, &json!({"type": "say", "text": text}));
    }
}
