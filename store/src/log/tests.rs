//! Snapshots and stored sentences are caches, which must not outlive the code that made them.

use std::fs;

use itertools::Itertools;
use ledger_domain::CATALOGUE;
use ledger_engine::campaign::{Campaign, Describe};
use ledger_engine::record::{Entry, Item, Notes, Reader};
use ledger_engine::ruleset::BotRng;
use ledger_present::sentences::describe;
use ledger_testkit::{MemoryCampaign, Simulation};
use serde_json::json;
use sha2::{Digest as _, Sha256};

use super::snapshots::TAG_DIGEST;
use super::stored::{StoredEntry, WORDING_DIGEST, Words, pack};
use crate::kv::keys;

const UNLESS: &str = "beside it in store/src/log, unless only fixtures/campaigns has changed";

/// Replays the example campaigns, and digests what `bytes` makes of each entry and the campaign after it.
fn digest(bytes: impl Fn(&Entry, &Campaign) -> Vec<u8>) -> String {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/campaigns")).unwrap();
    let (mut paths, mut hash): (Vec<_>, _) = (folder.map(|file| file.unwrap().path()).collect(), Sha256::new());
    paths.sort();
    for path in paths.iter().filter(|path| path.extension().is_some_and(|it| it == "jsonl")) {
        let export = fs::read_to_string(path).unwrap();
        let game =
            MemoryCampaign::resume(&CATALOGUE, export.lines().skip(1).map(|line| Entry::from_export(line).unwrap()), 0)
                .unwrap();
        game.campaign().retrace(1, game.history(), &mut |_, entry, after| hash.update(bytes(entry, after))).unwrap();
    }
    hex::encode(&hash.finalize()[..8])
}

#[test]
fn snapshots_are_those_that_their_tag_stands_for() {
    let snapshot = |after: &Campaign| [after.game_snapshot(), after.record_snapshot()].concat();
    let found = digest(|entry, after| if entry.seq % 8 == 0 { snapshot(after) } else { Vec::new() });
    assert!(found == TAG_DIGEST, "snapshots differ: set TAG_DIGEST to {found}, and raise TAG {UNLESS}");
}

#[test]
fn sentences_are_those_that_their_wording_stands_for() {
    let found = digest(|entry, after| serde_json::to_vec(&Words::from(describe(after, entry))).unwrap());
    assert!(found == WORDING_DIGEST, "sentences differ: set WORDING_DIGEST to {found}, and raise WORDING {UNLESS}");
}

#[test]
fn a_spliced_entry_is_what_its_reader_would_be_shown() {
    let mut spliced_secrets = 0;
    for book in CATALOGUE.iter() {
        let mut game =
            Simulation::new(&CATALOGUE, &book.about.id, 3.min(*book.about.players.end()), 1).begin().unwrap();
        let (seats, mut rng) = (game.campaign().seats().to_vec(), BotRng::new(1));
        game.send(&seats[0].id, json!({"type": "say", "to": [seats[1].id], "text": "At dawn"})).unwrap();
        game.send(&seats[1].id, json!({"type": "roll", "dice": "d6", "secret": true})).unwrap();
        for _ in 0..30 {
            let Some(seat) = game.campaign().awaiting().first().cloned() else { break };
            let Some(command) = game.campaign().bot_order(&seat, &mut rng) else { break };
            game.send(&seat, command).unwrap();
        }
        let running = game.campaign().clone();
        game.send("moderator", json!({"type": "end", "winners": []})).unwrap();
        let readers =
            seats.iter().map(|seat| Reader::Seat(seat.id.clone())).chain([Reader::Moderator, Reader::Observer]);
        for entry in game.history().entries(1..=running.seq()).unwrap() {
            let key = keys::entry(1, entry.seq);
            let bytes = pack(&key, &entry, &running, describe);
            for (reader, now) in readers.clone().cartesian_product([&running, game.campaign()]) {
                // With no words but those that are stored.
                let (mut shown, no_words): (_, Describe) = (Vec::new(), |_, _| Notes::default());
                let period = now.periods_from(1).nth(entry.seq as usize - 1).unwrap();
                StoredEntry::unpack(&key, &bytes).unwrap().show(now, period, &reader, no_words, &mut shown).unwrap();
                let shown: Entry = serde_json::from_slice(&shown).unwrap();
                let is_spliced = !shown.notes.as_ref().unwrap().text.is_empty();
                assert_eq!(shown, now.annotate(entry.clone(), &reader, if is_spliced { describe } else { no_words }));
                spliced_secrets += usize::from(is_spliced && shown.items().any(Item::is_hidden));
            }
        }
    }
    assert!(spliced_secrets > 100, "{spliced_secrets}");
}
