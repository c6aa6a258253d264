//! Checks an export, one entry at a time, trusting nothing in it.
//!
//! A broken chain, signature or die makes an export unsound. An entry that today's rules would decide differently does
//! not: rules get corrected, and the record keeps what was decided then. Those are reported apart.

mod chance;
mod findings;
mod rerun;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::campaign::{Campaign, History, RecordEvent, RecordEventKind, RemedyKind, Ruling, SCHEMAS, is_play};
use crate::chance::ChanceEventKind;
use crate::input::check_recorded_bulk;
use crate::record::{Digest, EXPORT_FORMAT, Entry, ExportHeader, PublicKey, Receipt, canonical};
use crate::ruleset::Catalogue;
use crate::schema::Faults;
use crate::table::{TableCommandKind, TableEventKind};
use crate::{Actor, Rejection, Verdict};
use chance::ChanceEvents;
pub use findings::{Broken, Difference, Findings};

const CHECKPOINT_EVERY: u64 = 32;

/// Finds an entry that has been checked already.
pub type Earlier<'a> = &'a dyn Fn(u64) -> Verdict<Entry>;

/// What the reader knows from elsewhere, and holds the export to.
#[derive(Debug, Clone, Default)]
pub struct Expected {
    pub key: Option<PublicKey>,
    pub receipts: Vec<Receipt>,
}

/// An entry with the hash that its content gives and its events of chance, or why the line is none. It needs no other
/// line, so any thread can make it.
pub struct ParsedLine(Result<(Entry, Digest, Verdict<ChanceEvents>), String>);

impl ParsedLine {
    pub fn of(line: &str) -> ParsedLine {
        let parse = || {
            check_recorded_bulk(line).map_err(|error| error.to_string())?;
            let entry = Entry::from_export(line).map_err(|error| format!("it is cut short or garbled ({error})"))?;
            let (hash, chance) = (entry.computed_hash(), chance::events_of(&entry));
            Ok((entry, hash, chance))
        };
        ParsedLine(parse())
    }
}

#[derive(Clone)]
pub struct Audit {
    catalogue: Catalogue,
    header: ExportHeader,
    expected: Expected,
    /// Kept receipts that name another hash. They prove a rewrite if a host signed them, which is known at the end.
    at_odds: Vec<Receipt>,
    campaign: Option<Campaign>,
    checkpoints: BTreeMap<u64, Campaign>,
    /// Whether something hidden may have moved a card or spent a secret seed.
    blind: bool,
    runs_rules: bool,
    last_hidden: u64,
    /// For each entry with dice, its rolls and its dice.
    dice_in: Vec<(u64, u64, u64)>,
    findings: Findings,
}

struct Checked<'a> {
    earlier: Earlier<'a>,
    checkpoints: &'a BTreeMap<u64, Campaign>,
}

impl History for Checked<'_> {
    fn entries(&self, seqs: RangeInclusive<u64>) -> Verdict<Vec<Entry>> {
        seqs.map(self.earlier).collect()
    }

    fn checkpoint(&self, seq: u64) -> Verdict<Campaign> {
        let nearest = self.checkpoints.range(..=seq).next_back().map(|(_, campaign)| campaign.clone());
        nearest.ok_or_else(|| Rejection::damaged("there is no entry so early"))
    }
}

/// Checkpoints thin out with age. Their number grows as the logarithm of the export's length, and going back costs at
/// most an eighth more than it would with all of them.
fn is_worth_keeping(checkpoint: u64, latest: u64) -> bool {
    checkpoint.is_multiple_of(((latest - checkpoint) / 16).next_power_of_two())
}

/// Why an entry is bad.
type Check = Result<(), String>;

fn require(holds: bool, otherwise: &str) -> Check {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

impl Audit {
    /// Starts from an export's first line.
    pub fn begin(catalogue: &Catalogue, line: &str, expected: Expected) -> Result<Audit, Broken> {
        let whole = |why: String| Broken { seq: None, why };
        check_recorded_bulk(line).map_err(|error| whole(error.to_string()))?;
        let format = serde_json::from_str::<serde_json::Value>(line).ok().and_then(|header| header["format"].as_u64());
        if let Some(format) = format.filter(|format| *format > EXPORT_FORMAT.into()) {
            return Err(whole(format!(
                "this export is of format {format}, from a newer Campaign Ledger; upgrade to read it"
            )));
        }
        let header: ExportHeader = serde_json::from_str(line).map_err(|error| {
            whole(format!(
                "this is not an export: its first line must hold `format`, `public_key` and `receipt` ({error})"
            ))
        })?;
        if !header.receipt.is_signed_by(&header.public_key) {
            return Err(Broken { seq: Some(header.receipt.seq), why: "the signature on its receipt is wrong".into() });
        }
        let findings = Findings { key: header.public_key, key_pinned: expected.key.is_some(), ..Findings::default() };
        let (checkpoints, dice_in, at_odds) = Default::default();
        Ok(Audit {
            catalogue: catalogue.clone(),
            header,
            expected,
            at_odds,
            campaign: None,
            checkpoints,
            blind: false,
            runs_rules: true,
            last_hidden: 0,
            dice_in,
            findings,
        })
    }

    /// For a caller who asks only whether the export is sound, on which today's rules have no bearing.
    pub fn skip_rules(&mut self) {
        self.runs_rules = false;
    }

    pub fn header(&self) -> &ExportHeader {
        &self.header
    }

    /// The campaign after the entries checked so far.
    pub fn campaign(&self) -> Option<&Campaign> {
        self.campaign.as_ref()
    }

    /// Checks the next line, and returns its entry.
    pub fn next(&mut self, line: ParsedLine, earlier: Earlier) -> Result<Entry, Broken> {
        let seq = self.findings.entries + 1;
        let broken = |why| Broken { seq: Some(seq), why };
        let (entry, hash, chance) = line.0.map_err(broken)?;
        self.check_chain(seq, &entry, hash).map_err(broken)?;
        let chance = chance.map_err(|error| broken(error.to_string()))?;
        self.check_content(&entry, chance, earlier).map_err(broken)?;
        self.findings.entries = seq;
        let is_at_odds = |kept: &&Receipt| kept.seq == seq && kept.hash != entry.hash;
        self.at_odds.extend(self.expected.receipts.iter().filter(is_at_odds).cloned());
        Ok(entry)
    }

    fn check_chain(&self, seq: u64, entry: &Entry, computed_hash: Digest) -> Check {
        let prev = self.campaign.as_ref().map_or(Digest::ZERO, Campaign::hash);
        require(entry.seq == seq, &format!("it is missing or out of order: entry {} stands in its place", entry.seq))?;
        require(entry.hash == computed_hash, "it has been changed: its content does not give its hash")?;
        require(entry.prev == prev, "it does not follow from the entry before it")?;
        let receipt = &self.header.receipt;
        require(entry.campaign == receipt.campaign, "it belongs to another campaign")?;
        require(seq <= receipt.seq, "it comes after the last entry that the host signed")?;
        require(seq < receipt.seq || entry.hash == receipt.hash, "it is not the entry that the host signed")
    }

    fn check_content(&mut self, entry: &Entry, chance: ChanceEvents, earlier: Earlier) -> Check {
        self.note_hidden(entry)?;
        check_sizes(entry)?;
        let history = Checked { earlier, checkpoints: &self.checkpoints };
        let before = self.campaign.as_ref();
        let ruling =
            before.and_then(|before| before.record.rulings.values().next_back()).filter(|it| entry.seq <= it.end());
        let original = check_replay(entry, before, ruling.map(|ruling| &**ruling), &history)?;
        chance::check_seeds(entry, &chance, before, self.blind)?;
        if let Some(before) = before {
            self.findings.former_keys.extend(check_import(entry, before)?);
            check_shown_rolls(entry, &history)?;
            let kept = original.as_ref().filter(|_| ruling.is_some_and(|ruling| ruling.ruled.chance.keeps()));
            let (rolls, dice) = chance::check_results(entry, chance, before, kept, self.blind, &mut self.findings)?;
            self.dice_in.extend((rolls > 0).then_some((entry.seq, rolls, dice)));
            if self.runs_rules && !self.blind && entry.items().all(|item| !item.is_hidden()) {
                self.findings
                    .differences
                    .extend(rerun::differs(entry, before, &history).map(|how| Difference { seq: entry.seq, how }));
            }
        }
        let applied = match &mut self.campaign {
            Some(campaign) => campaign.apply(entry, &history),
            None => Campaign::begin(&self.catalogue, entry).map(|campaign| self.campaign = Some(campaign)),
        };
        applied.map_err(|error| error.to_string())?;
        if entry.seq % CHECKPOINT_EVERY == 1 {
            self.checkpoints.extend(self.campaign.clone().map(|campaign| (entry.seq, campaign)));
            self.checkpoints.retain(|seq, _| is_worth_keeping(seq / CHECKPOINT_EVERY, entry.seq / CHECKPOINT_EVERY));
        }
        self.count(entry);
        Ok(())
    }

    fn note_hidden(&mut self, entry: &Entry) -> Check {
        let hidden: Vec<_> = entry.items().filter(|item| item.is_hidden()).collect();
        // The chain covers a hidden item's digest alone, so nothing else may ride on one.
        require(hidden.iter().all(|item| **item == item.hidden()), "a hidden item holds more than its digest")?;
        if !hidden.is_empty() {
            self.last_hidden = entry.seq;
            self.findings.hidden += hidden.len() as u64;
            // A private message has this form, and a word in a private dispute that. Neither moves a card or spends a seed.
            use RecordEventKind::{AppealWithdrawn, Appealed, Disputed, Settled, Testified};
            let is_a_word = entry.events.len() == 2
                && entry.events[0].is_any(&[Disputed, Testified, Settled, Appealed, AppealWithdrawn]);
            self.blind |= !(hidden.len() == 2 && entry.events.len() == 1 || is_a_word);
        }
        Ok(())
    }

    fn count(&mut self, entry: &Entry) {
        use TableCommandKind as C;
        let (findings, command) = (&mut self.findings, &entry.command);
        let is_own = self.campaign.as_ref().is_some_and(|it| it.setup.rulebook.schemas.command.has(command.kind()))
            && entry.for_seat.is_some();
        let is_open = self.campaign.as_ref().is_some_and(|it| it.setup.rulebook.about.is_freeform);
        let is_routine = is_own
            || is_open && command.is_any(&[C::AddTrack, C::AddCards, C::End])
            || command.is_any(&[C::Roll, C::Consult, C::TimeOut, C::Unseal, C::NextPhase, C::SetOrder, C::Await]);
        let is_first_time = entry.replays.is_none() && is_play(entry) && !entry.has_event(RecordEventKind::Ruled);
        let by_moderator = matches!(entry.actor, Actor::Moderator | Actor::Admin);
        findings.overrides += u64::from(by_moderator && is_first_time && !is_routine);
        findings.by_bots += u64::from(is_first_time && entry.sender().is_bot());
        findings.for_seats += u64::from(is_first_time && entry.for_seat.is_some() && !entry.sender().is_bot());
        findings.rulings += u64::from(entry.has_event(RecordEventKind::Ruled));
        findings.commitments +=
            entry.events.iter().filter(|event| entry.seq > 1 && event.is(ChanceEventKind::Committed)).count() as u64;
    }

    /// Checks that the export has reached the entry that was signed, and that each kept receipt was honoured.
    pub fn finish(mut self) -> Result<(Findings, Campaign), Broken> {
        let (entries, signed) = (self.findings.entries, self.header.receipt.seq);
        let missing = |why: String| Broken { seq: Some(entries + 1), why };
        let campaign = self.campaign.filter(|_| entries == signed);
        let campaign = campaign.ok_or_else(|| {
            missing(format!("it is missing: the export is cut short, and should run to entry {signed}"))
        })?;
        if campaign.record.rulings.values().any(|ruling| ruling.end() > entries) {
            return Err(missing("it is missing: the export stops in the middle of a ruling".into()));
        }
        let keys = [&self.findings.former_keys[..], &[self.header.public_key]].concat();
        let mut unchecked = Vec::new();
        match self.expected.key.filter(|key| *key != self.header.public_key) {
            Some(key) if keys.contains(&key) => unchecked.push(format!(
                "the campaign has moved from the host with your key; ask whether the new host's is {}, and check again with that",
                self.header.public_key
            )),
            Some(key) => {
                let why = format!("the export is signed by the key {}, not by {key}", self.header.public_key);
                return Err(Broken { seq: None, why });
            }
            None => {}
        }
        for kept in &self.expected.receipts {
            let why = if kept.campaign != campaign.setup.id {
                format!("is for the campaign `{}`, and this export is of `{}`", kept.campaign, campaign.setup.id)
            } else if !keys.iter().any(|key| kept.is_signed_by(key)) {
                "is damaged, or is not signed by this export's key, nor by a former host's".into()
            } else if kept.seq > entries {
                format!(
                    "is newer than this export, which ends at entry {entries}; if a new export does too, history has been cut"
                )
            } else if self.at_odds.contains(kept) {
                let why = "history has been rewritten: your receipt is for another entry at this place, so this entry or an earlier one was replaced";
                return Err(Broken { seq: Some(kept.seq), why: why.into() });
            } else {
                self.findings.receipts.push(kept.seq);
                continue;
            };
            unchecked.push(format!("your receipt for entry {} {why}", kept.seq));
        }
        self.findings.unchecked = unchecked;
        let findings = &mut self.findings;
        findings.name.clone_from(&campaign.setup.name);
        // The end opens all but private messages, so what is still hidden before it had no part in the game.
        findings.rules_run = self.runs_rules && !self.blind && campaign.is_opened(self.last_hidden);
        findings.differences.retain(|_| findings.rules_run);
        let (void, standing): (Vec<_>, Vec<_>) =
            self.dice_in.iter().partition(|(seq, ..)| campaign.voided_by(*seq).is_some());
        findings.void_rolls = void.iter().map(|(_, rolls, _)| rolls).sum();
        findings.void_dice =
            (findings.dice + findings.supplied_dice).saturating_sub(standing.iter().map(|(_, _, dice)| dice).sum());
        Ok((self.findings, campaign))
    }
}

/// Audits an export that is held in memory.
pub fn audit_text(catalogue: &Catalogue, export: &str, expected: Expected) -> Result<Findings, Broken> {
    let lines: Vec<&str> = export.lines().filter(|line| !line.trim().is_empty()).collect();
    let mut audit = Audit::begin(catalogue, lines.first().unwrap_or(&""), expected)?;
    let earlier = |seq: u64| Entry::from_export(lines.get(seq as usize).unwrap_or(&"")).map_err(Rejection::damaged);
    lines[1..].iter().try_for_each(|line| audit.next(ParsedLine::of(line), &earlier).map(drop))?;
    audit.finish().map(|(findings, _)| findings)
}

/// Refuses what replay would spend all its memory on.
fn check_sizes(entry: &Entry) -> Check {
    for item in
        entry.events.iter().filter(|item| item.is(RecordEventKind::Created) || item.is(TableEventKind::CardsAdded))
    {
        require(item.is(RecordEventKind::Created) == (entry.seq == 1), "only entry 1 creates a campaign")?;
        let schema = if entry.seq == 1 { &SCHEMAS.record_event } else { &SCHEMAS.table_event };
        let event: serde_json::Value = schema.read(&item.body()).map_err(|error| error.to_string())?;
        if let Ok(RecordEvent::Created(created)) = serde_json::from_value(event) {
            require(created.scenario.check(&[], &mut Faults::default()), "its scenario is over the limits")?;
        }
    }
    Ok(())
}

/// Checks that an entry is played again just when a ruling says so, and unchanged. Returns its original.
fn check_replay(
    entry: &Entry,
    before: Option<&Campaign>,
    ruling: Option<&Ruling>,
    history: &dyn History,
) -> Result<Option<Entry>, String> {
    let (replayed, before, ruling) = match (entry.replays, before, ruling) {
        (None, _, None) => return Ok(None),
        (Some(replayed), Some(before), Some(ruling)) => (replayed, before, ruling),
        (Some(_), ..) => return Err("it is played again with no ruling".into()),
        (None, ..) => return Err("it interrupts the entries that a ruling plays again".into()),
    };
    require(
        (2..ruling.seq).contains(&replayed) && before.record.in_effect(replayed).is_none(),
        "it stands in for an entry that is not void",
    )?;
    require(!entry.has_event(RecordEventKind::Ruled), "a ruling cannot be played again")?;
    let original = history.entry(replayed).map_err(|error| error.to_string())?;
    require(entry.sender() == original.sender(), "it is played again in another's name")?;
    let is_amended = ruling.ruled.remedy == RemedyKind::Amend && entry.seq == ruling.seq + 1;
    let is_same =
        entry.command.is_hidden() || original.command.is_hidden() || entry.command.body() == original.command.body();
    require(is_amended || is_same, "its command is not the one that it claims to play again").map(|()| Some(original))
}

/// A secret roll that is shown later is the very event that its entry's hash has covered since.
fn check_shown_rolls(entry: &Entry, history: &dyn History) -> Check {
    for event in entry.events_of(&[RecordEventKind::RollShown]).map_err(|error| error.to_string())? {
        let RecordEvent::RollShown { seq, rolls } = event else { continue };
        require((1..entry.seq).contains(&seq), "it shows a roll of no earlier entry")?;
        let earlier = history.entry(seq).map_err(|error| error.to_string())?;
        let is_there =
            |roll| canonical(roll).is_ok_and(|text| earlier.events.iter().any(|it| it.digest() == Digest::of(&text)));
        require(rolls.iter().all(is_there), "it shows a roll that is not the one that was made")?;
    }
    Ok(())
}

/// Checks a former host's receipt, and returns that host's key.
fn check_import(entry: &Entry, before: &Campaign) -> Result<Option<PublicKey>, String> {
    let imported = entry.events_of(&[RecordEventKind::Imported]).map_err(|error| error.to_string())?.pop();
    let Some(RecordEvent::Imported { public_key, receipt }) = imported else { return Ok(None) };
    let fits = (&receipt.campaign, receipt.seq, receipt.hash) == (&entry.campaign, before.seq(), before.hash());
    require(fits && receipt.is_signed_by(&public_key), "the former host did not sign the entries before it")
        .map(|()| Some(public_key))
}
