//! Order text, at any moment of a game of each ruleset. An order that is read prints as a line that reads back as the
//! same command, and the rules accept or refuse it.
//!
//! An input is a byte for the game, two for the moment, one for the sender and the mode, and then the text.

#![no_main]

use std::collections::BTreeMap;

use chrono::DateTime;
use ledger_engine::Actor;
use ledger_engine::campaign::{Host, Request};
use ledger_engine::chance::Seeds;
use ledger_engine::input::decode_text;
use ledger_engine::record::{Digest, Reader, Sender};
use ledger_fuzz::{GAMES, case, readers, start};
use ledger_present::orders::{Ask, Language, Mode, Order, language};
use ledger_present::sentences::show;
use serde_json::Value;

const SEEDS_FOR_EACH_VERB: u32 = 2;
/// Printing costs many readings, so only the first orders of a text are followed up.
const MAX_FOLLOWED: usize = 3;
/// The shapes of text that no printed order has.
const PASSAGES: [&str; 4] = [
    "Hello,\ncheck\n- roll 2d6+1 # siege\nhelp move\nstatus\nThanks",
    "seal 1425:\na1 holds\nend\nsay \"at\ndawn\"",
    "as red: roll 1d6\n{\"type\": \"say\", \"text\": \"hi\"}",
    "end winners:\n* red\n* blue\n\nend winners red,\nblue",
];

libfuzzer_sys::fuzz_target!(init: start(seeds), |data: &[u8]| case(data, check));

/// What was played and what was offered in each game, as its sender would write it.
fn seeds() -> Vec<Vec<u8>> {
    let (mut seeds, mut counts) = (Vec::new(), BTreeMap::new());
    for (game, record) in GAMES.iter().enumerate() {
        for (moment, (campaign, next)) in record.campaigns.iter().zip(&record.entries[1..]).enumerate() {
            let readers = readers(campaign);
            let sender =
                readers.iter().position(|it| it.seat().is_some() && it.seat() == next.actor.seat()).unwrap_or(0);
            let mut add = |sender: usize, text: &str| {
                let head = [game as u8, moment as u8, (moment >> 8) as u8, (sender * 2 + seeds.len() % 2) as u8];
                seeds.push([&head, text.as_bytes()].concat());
            };
            let mut commands = vec![(sender, next.command.body())];
            for sender in [0, sender].into_iter().filter(|_| moment % 32 == 2) {
                commands.extend(campaign.actions(&readers[sender], record).into_iter().map(|it| (sender, it.example)));
            }
            for (sender, command) in commands {
                let count = counts.entry((game, command["type"].to_string())).or_insert(0);
                *count += 1;
                if *count <= SEEDS_FOR_EACH_VERB {
                    add(sender, &language(campaign, &readers[sender]).write(&command));
                }
            }
            if moment == 2 {
                let usages = language(campaign, &Reader::Moderator).help(None);
                usages.lines().chain(PASSAGES).for_each(|text| add(0, text));
            }
        }
    }
    seeds
}

fn check(data: &[u8]) {
    let [game, low, high, who, text @ ..] = data else { return };
    let record = &GAMES[usize::from(*game) % GAMES.len()];
    let campaign = &record.campaigns[usize::from(u16::from_le_bytes([*low, *high])) % record.campaigns.len()];
    let readers = readers(campaign);
    let reader = &readers[usize::from(who / 2) % readers.len()];
    let mode = if who % 2 == 0 { Mode::Strict } else { Mode::Mail };
    let (language, text) = (language(campaign, reader), decode_text(text));
    let script = match language.read(&text, mode) {
        Ok(script) => script,
        Err(refusal) => return assert_eq!(refusal.code, "too_long"),
    };

    let remarks = script.problems.iter().chain(&script.doubts).chain(&script.ignored);
    let mut lines: Vec<usize> = remarks.map(|it| it.line).chain(script.orders.iter().map(|it| it.line)).collect();
    lines.sort_unstable();
    let last = text.split(['\n', '\r', '\u{2028}']).count();
    assert!(lines.iter().all(|line| (1..=last).contains(line)), "a line is not in the text: {script:?}");
    assert!(lines.is_sorted_by(|one, next| one < next), "a line is read twice: {script:?}");
    assert!(mode == Mode::Mail || script.doubts.len() + script.ignored.len() == 0, "a line is passed over");

    for order in script.orders.iter().take(MAX_FOLLOWED) {
        match &order.ask {
            Ask::Status | Ask::Map | Ask::Look { .. } | Ask::Table { .. } | Ask::Discards => {}
            Ask::Help { topic } => assert!(!language.help(topic.as_deref()).is_empty()),
            Ask::Command { command, for_seat, .. } => {
                check_reads_back(&language, command, for_seat.as_ref().map(|_| campaign.seats()[0].id.as_str()));
                let actor = match reader {
                    Reader::Moderator => Actor::Moderator,
                    Reader::Seat(seat) => seat.into(),
                    Reader::Observer => continue,
                };
                let request = Request::new(Sender { actor, for_seat: for_seat.clone() }, command.clone());
                let mut chains = Seeds::new(Digest::ZERO);
                let seeds = Some(&mut chains);
                let mut host = Host { now: DateTime::UNIX_EPOCH, entropy: Digest::ZERO, seeds, history: record };
                match campaign.decide(&request, &mut host) {
                    Ok(decision) => _ = show(&decision.campaign, decision.entries[0].clone(), reader),
                    Err(refusal) => assert!(!refusal.detail.is_empty()),
                }
            }
        }
    }
}

fn check_reads_back(language: &Language, command: &Value, for_seat: Option<&str>) {
    let write = |command| match for_seat {
        Some(seat) => format!("as {seat} {}", language.write_for_seat(command)),
        None => language.write(command),
    };
    let line = write(command);
    let script = language.read(&line, Mode::Strict).unwrap();
    let ([Order { ask: Ask::Command { command: read, .. }, .. }], []) = (&script.orders[..], &script.problems[..])
    else {
        panic!("{command} prints as {line:?}, which is not one order: {script:?}");
    };
    assert!(is_short_for(read, command), "{command} prints as {line:?}, which reads as {read}");
}

/// Whether two values differ only in fields that `short` leaves out, and that could be defaults.
fn is_short_for(short: &Value, full: &Value) -> bool {
    match (short, full) {
        (Value::Array(short), Value::Array(full)) => {
            short.len() == full.len() && short.iter().zip(full).all(|(short, full)| is_short_for(short, full))
        }
        (Value::Object(short), Value::Object(full)) => {
            let is_default =
                |value: &Value| ["null", "false", "0", "1", "\"\"", "[]", "{}"].contains(&&*value.to_string());
            short.keys().all(|key| full.contains_key(key))
                && full
                    .iter()
                    .all(|(key, value)| short.get(key).map_or(is_default(value), |it| is_short_for(it, value)))
        }
        _ => short == full,
    }
}
