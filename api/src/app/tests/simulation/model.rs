//! What must be true, worked out from the operations and their answers, and from nothing that the service computes.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, TimeDelta, Utc};
use ledger_domain::CATALOGUE;
use ledger_engine::audit::{Audit, Expected, ParsedLine};
use ledger_engine::campaign::RecordEventKind;
use ledger_engine::record::{Digest, Entry, Reader};
use ledger_store::{CampaignHandle, Ledger};
use ledger_testkit::MemoryCampaign;
use mail_parser::MessageParser;
use serde_json::{Value, json};

use super::operations::{Answer, GAME, Operation, SEATS, TABLE};

/// The table's deadline for each step.
pub const STEP: TimeDelta = TimeDelta::hours(6);

#[derive(Default)]
pub struct Model {
    /// The hash of each entry that anyone has been answered with or shown.
    known: BTreeMap<(String, u64), Digest>,
    /// The operations that have had their answer.
    pub settled: Vec<(Operation, Answer)>,
    /// The texts of rolls whose senders hung up, so that only their first may be on record.
    pub cut_short: BTreeSet<u64>,
}

impl Model {
    pub fn saw(&mut self, campaign: &str, seq: u64, hash: Digest) {
        let first = *self.known.entry((campaign.into(), seq)).or_insert(hash);
        assert_eq!(first, hash, "entry {seq} of {campaign} has been shown in two forms");
    }

    pub fn answered(&mut self, operation: Operation, answer: Answer) {
        if let Answer::Entries { entries, .. } = &answer {
            entries.iter().for_each(|entry| self.saw(&entry.campaign, entry.seq, entry.hash));
        }
        self.settled.push((operation, answer));
    }

    /// All that was acknowledged or shown is still there. Returns the campaign's entries.
    pub fn check_nothing_lost(&self, handle: &CampaignHandle) -> Vec<Entry> {
        let head = handle.head();
        let entries = handle.history().entries(1..=head.seq()).unwrap();
        for ((id, seq), hash) in self.known.iter().filter(|((id, _), _)| head.setup().id == id.as_str()) {
            assert_eq!(
                entries.get(*seq as usize - 1).map(|entry| entry.hash),
                Some(*hash),
                "entry {seq} of {id} is lost"
            );
        }
        entries
    }

    /// Once every operation has its answer: each one that was accepted is on record once, and nothing else is.
    pub fn check_once_each(&self, id: &str, entries: &[Entry]) {
        let mut expected = Vec::new();
        for (operation, answer) in &self.settled {
            match (operation, answer) {
                (_, Answer::Refused(_)) => {}
                (Operation::Command { campaign, command, .. }, _) if *campaign == id => {
                    expected.push(command.to_string())
                }
                (Operation::Mail { amount, .. }, _) if id == TABLE => expected.extend(
                    [*amount, -amount - 1].map(|by| json!({"type": "adjust", "track": "gold", "by": by}).to_string()),
                ),
                (Operation::Rolls { number, .. }, _) if id == TABLE => {
                    expected.extend([(); 3].map(|()| {
                        json!({"type": "roll", "dice": "2d6", "label": format!("text {number}")}).to_string()
                    }))
                }
                _ => {}
            }
        }
        let sent =
            entries.iter().filter(|entry| entry.replays.is_none() && !["admin", "ledger"].contains(&&*entry.actor));
        let sent = sent.filter(|entry| text_of(entry).is_none_or(|number| !self.cut_short.contains(&number)));
        let mut found: Vec<String> = sent.map(|entry| entry.command.body().to_string()).collect();
        found.sort();
        expected.sort();
        assert!(found == expected, "{id} has {} commands on record for {} accepted", found.len(), expected.len());
    }

    pub fn check_others(&self, ledger: &Ledger) {
        let mut expected = BTreeSet::from([TABLE.to_owned(), GAME.to_owned()]);
        for (operation, _) in &self.settled {
            match operation {
                Operation::Create(id) => expected.insert(id.clone()),
                Operation::Erase(id) => expected.remove(id),
                _ => false,
            };
        }
        assert!(ledger.campaign_ids(None, usize::MAX, |_| true).iter().map(|id| id.as_str()).eq(&expected));
    }

    /// Each message has had one receipt. A letter that is sent twice has one name in the Maildir.
    pub fn check_receipts(&self, letters: &[Vec<u8>]) {
        let replied_to =
            |raw: &Vec<u8>| Some(MessageParser::new().parse_headers(raw)?.in_reply_to().as_text()?.to_owned());
        let mut answered: Vec<String> = letters.iter().filter_map(replied_to).collect();
        let mut sent = Vec::new();
        for (operation, _) in &self.settled {
            if let Operation::Mail { amount, .. } = operation {
                sent.push(format!("{amount}@example.org"));
            }
        }
        answered.sort();
        sent.sort();
        assert_eq!(answered, sent);
    }
}

/// The number of the text of rolls that made an entry.
pub fn text_of(entry: &Entry) -> Option<u64> {
    entry.command.body()["label"].as_str()?.strip_prefix("text ")?.parse().ok()
}

/// No player has spoken as the moderator, and no time-out that was played again has found another player or round.
pub fn check_powers(entries: &[Entry]) {
    assert!(entries.iter().all(|entry| !["end", "unseal"].contains(&entry.command.kind())), "nobody may send these");
    let targets = |entry: &Entry| -> BTreeSet<String> {
        let events = entry.events.iter().filter(|event| ["timed_out", "unsealed"].contains(&event.kind()));
        let named = |body: Value| body["players"].as_array().cloned().unwrap_or(vec![body["round"].clone()]);
        events.flat_map(|event| named(event.body())).map(|name| name.to_string()).collect()
    };
    for (entry, original) in entries.iter().filter_map(|it| Some((it, &entries[it.replays? as usize - 1]))) {
        if original.actor == "ledger" {
            assert_eq!(entry.command.kind(), "time_out", "entry {} speaks for the ledger", entry.seq);
            assert!(targets(entry).is_subset(&targets(original)), "entry {} has a new target", entry.seq);
        }
    }
}

/// The chain and the dice are sound, no ruling is torn, and the state is what replay from nothing gives.
pub fn check_record(ledger: &Ledger, handle: &CampaignHandle, entries: &[Entry]) {
    let head = handle.head();
    let header = ledger.signer().export_header(&head.setup().id, head.seq(), head.hash());
    let mut audit = Audit::begin(&CATALOGUE, &json!(header).to_string(), Expected::default()).unwrap();
    for entry in entries {
        audit
            .next(ParsedLine::of(&serde_json::to_string(entry).unwrap()), &|seq| Ok(entries[seq as usize - 1].clone()))
            .unwrap();
    }
    audit.finish().unwrap();
    assert!(
        MemoryCampaign::replay(&CATALOGUE, entries.to_vec()).unwrap().snapshot() == head.snapshot(),
        "the state is not the record's"
    );
}

/// The feed holds each of a campaign's entries once, in order.
pub fn check_feed(ledger: &Ledger, id: &str, last_seq: u64) {
    let runs = ledger.feed(1..=u64::MAX).unwrap().into_iter().filter(|run| run.campaign == id);
    assert!(runs.flat_map(|run| run.seqs).eq(1..=last_seq), "the feed of {id} is not its entries");
}

/// Follows the gold through the commands that people sent. A strike takes an adjustment out, or puts back what an
/// earlier ruling took; a rewind goes back to the adjustments of its time.
pub fn check_gold(handle: &CampaignHandle, entries: &[Entry]) {
    let origin = |seq: u64| std::iter::successors(Some(seq), |seq| entries[*seq as usize - 1].replays).last().unwrap();
    let in_effect = |entry: &&Entry| handle.head().voided_by(entry.seq).is_none();
    let mut after: Vec<BTreeSet<u64>> = vec![BTreeSet::new()];
    let mut is_plain = true;
    for entry in entries {
        let (command, mut counted) = (entry.command.body(), after[after.len() - 1].clone());
        match (entry.replays, entry.command.kind()) {
            (None, "adjust") => _ = counted.insert(entry.seq),
            (None, "rewind") => {
                let to = command["to"].as_u64().unwrap() as usize;
                counted = after[to].clone();
                // In the middle of a ruling, the rest had yet to be played again.
                entries[to..].iter().map_while(|later| later.replays).for_each(|seq| _ = counted.remove(&origin(seq)));
            }
            (None, "agree") => is_plain &= !entry.has_event(RecordEventKind::Ruled),
            (None, "strike") => {
                let struck = origin(command["seq"].as_u64().unwrap());
                is_plain &= !entries[struck as usize - 1].has_event(RecordEventKind::Ruled);
                counted.remove(&struck);
            }
            _ => {}
        }
        after.push(counted);
    }
    // What striking a ruling puts back is for the rulings' own tests. Here the record's word is taken for it.
    let standing = entries.iter().filter(in_effect).filter(|entry| entry.command.kind() == "adjust");
    let counted = if is_plain { after.pop().unwrap() } else { standing.map(|entry| origin(entry.seq)).collect() };
    let state = json!(handle.head().view(&Reader::Moderator));
    for seat in SEATS {
        let own = counted.iter().map(|seq| &entries[*seq as usize - 1]).filter(|entry| entry.actor == seat);
        let gold: i64 = own.map(|entry| entry.command.body()["by"].as_i64().unwrap()).sum();
        assert_eq!(state["players"][seat]["tracks"]["gold"], gold, "the gold of {seat}");
    }
}

/// Time never ran out twice within one step's allowance, and no sealed round has been left waiting.
pub fn check_deadlines(handle: &CampaignHandle, entries: &[Entry]) {
    let time_outs = entries.iter().filter(|entry| entry.command.kind() == "time_out" && entry.replays.is_none());
    let times: Vec<DateTime<Utc>> = time_outs.map(|entry| entry.at.parse().unwrap()).collect();
    assert!(times.windows(2).all(|pair| pair[1] - pair[0] >= STEP), "time ran out early: {times:?}");
    let rounds: Value = json!(handle.head().view(&Reader::Observer))["rounds"].take();
    assert!(!handle.head().has_sealed_round(), "a deadline was not kept: {rounds}");
}
