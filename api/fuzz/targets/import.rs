//! Exports, as `verify` and import check them. Anyone can sign an export with a key of their own, so the entries are
//! chained and signed anew after each change. What the audit then accepts can be replayed and read.
//!
//! An input is a byte for the game, two for how many of that game's entries come first, and then entries, one a line.
//! The audit of those first entries is kept, so a late moment of a game costs no more than an early one. With none,
//! the lines are a whole export but for its header.

#![no_main]

use std::collections::BTreeSet;
use std::sync::LazyLock;

use ledger_domain::CATALOGUE;
use ledger_engine::Id;
use ledger_engine::audit::{Audit, Expected, ParsedLine, audit_text};
use ledger_engine::campaign::History;
use ledger_engine::record::{Digest, Entry, Reader, Signer};
use ledger_fuzz::{GAMES, Record, case, check_playable, check_readable, mutate_json, readers, rewrite, start};
use ledger_present::sentences::show;
use ledger_testkit::MemoryCampaign;
use serde_json::{Value, json};

const ENTRIES_IN_A_SEED: usize = 3;

/// For each game, its audit after each entry. The header promises more entries than any input has.
static AUDITS: LazyLock<Vec<Vec<Audit>>> = LazyLock::new(|| {
    let audits = |record: &Record| {
        let header = header(&record.entries[0].campaign, u32::MAX.into(), Digest::ZERO);
        let mut audit = Audit::begin(&CATALOGUE, &header, Expected::default()).unwrap();
        let after = |entry| audit.next(ParsedLine::of(&line(entry)), &|seq| record.entry(seq)).map(|_| audit.clone()).unwrap();
        record.entries.iter().map(after).collect()
    };
    GAMES.iter().map(audits).collect()
});

libfuzzer_sys::fuzz_target!(
    init: {
        LazyLock::force(&AUDITS);
        start(seeds);
    },
    |data: &[u8]| case(data, check)
);

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    rewrite((data, size, max_size, seed), 3, |text, rng| {
        let mut entries: Value =
            text.lines().map(|line| serde_json::from_str::<Value>(line).ok()).collect::<Option<_>>()?;
        mutate_json(&mut entries, rng)?;
        Some(entries.as_array()?.iter().map(|entry| format!("{entry}\n")).collect())
    })
});

fn header(campaign: &Id, seq: u64, hash: Digest) -> String {
    json!(Signer::new(&[7; 32]).export_header(campaign, seq, hash)).to_string()
}

fn line(entry: &Entry) -> String {
    serde_json::to_string(entry).unwrap()
}

/// A few entries from wherever a kind of command or event first appears, whole and as an observer has them.
fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (game, record) in GAMES.iter().enumerate() {
        let mut kinds = BTreeSet::new();
        for (before, entry) in record.entries.iter().enumerate() {
            if entry.items().filter(|item| kinds.insert(item.kind())).count() == 0 {
                continue;
            }
            let played_again = record.entries[before + 1..].iter().take_while(|it| it.replays.is_some()).count();
            for reader in [Reader::Moderator, Reader::Observer] {
                let entries = record.entries[before..].iter().take(ENTRIES_IN_A_SEED + played_again);
                let shown =
                    entries.map(|entry| show(&record.campaigns[entry.seq as usize - 1], entry.clone(), &reader));
                let lines: String = shown
                    .map(|mut entry| {
                        entry.notes = None;
                        line(&entry) + "\n"
                    })
                    .collect();
                seeds.push([&[game as u8, before as u8, (before >> 8) as u8], lines.as_bytes()].concat());
            }
        }
    }
    seeds
}

fn check(data: &[u8]) {
    let [game, low, high, text @ ..] = data else { return };
    let game = usize::from(*game) % GAMES.len();
    let before = usize::from(u16::from_le_bytes([*low, *high])) % GAMES[game].entries.len();
    let text = String::from_utf8_lossy(text);
    assert!(audit_text(&CATALOGUE, &text, Expected::default()).is_err(), "an export that nobody signed is sound");

    let mut record = GAMES[game].branch(before as u64);
    let entries = chained(&text, before.checked_sub(1).map(|last| &GAMES[game].entries[last]));
    let Some(last) = entries.last() else { return };
    let mut audit = match before {
        0 => Audit::begin(&CATALOGUE, &header(&last.campaign, last.seq, last.hash), Expected::default()).unwrap(),
        _ => AUDITS[game][before - 1].clone(),
    };
    for entry in &entries {
        match audit.next(ParsedLine::of(&line(entry)), &|seq| record.entry(seq)) {
            Ok(checked) => record.push(checked, audit.campaign().unwrap().clone()),
            Err(broken) => {
                assert_eq!(broken.seq, Some(entry.seq), "the wrong entry is blamed");
                break;
            }
        }
    }
    if let Ok((findings, campaign)) = audit.finish() {
        assert_eq!(findings.entries, entries.len() as u64);
        let replayed = MemoryCampaign::replay(&CATALOGUE, entries).expect("a sound export can be replayed");
        assert!(replayed.snapshot() == campaign.snapshot(), "replay differs from the audit");
    }
    // Import takes no export that has a secret hidden.
    let is_whole = record.entries.iter().flat_map(Entry::items).all(|item| !item.is_hidden());
    let Some(campaign) = record.campaigns.last().filter(|_| is_whole) else { return };
    let readers = readers(campaign);
    let reader = &readers[usize::from(campaign.hash().0[0]) % readers.len()];
    check_readable(campaign, reader, before as u64 + 1, &record);
    check_playable(campaign, reader, &record);
}

/// The lines as far as they are entries, each numbered and hashed to follow the one before.
fn chained(text: &str, after: Option<&Entry>) -> Vec<Entry> {
    let (mut seq, mut prev) = after.map_or((0, Digest::ZERO), |entry| (entry.seq, entry.hash));
    let chain = |mut entry: Entry| {
        (entry.seq, entry.prev) = (seq + 1, prev);
        entry.hash = entry.computed_hash();
        (seq, prev) = (entry.seq, entry.hash);
        entry
    };
    text.lines().map_while(|line| Entry::from_export(line).ok()).map(chain).collect()
}
