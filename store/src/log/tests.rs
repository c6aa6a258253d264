//! Snapshots and stored sentences are caches, which must not outlive the code that made them.

use std::fs;

use ledger_domain::CATALOGUE;
use ledger_engine::campaign::Campaign;
use ledger_engine::record::Entry;
use ledger_testkit::MemoryCampaign;
use sha2::{Digest as _, Sha256};

use super::snapshots::TAG_DIGEST;
use super::stored::{WORDING_DIGEST, Words};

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
    let found = digest(|entry, after| {
        serde_json::to_vec(&Words::from(ledger_present::sentences::describe(after, entry))).unwrap()
    });
    assert!(found == WORDING_DIGEST, "sentences differ: set WORDING_DIGEST to {found}, and raise WORDING {UNLESS}");
}
