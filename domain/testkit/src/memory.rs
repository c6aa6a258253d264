//! A whole campaign in memory, with a clock and seeds that follow from one number. Simulations and tests play on it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use chrono::{DateTime, TimeDelta, Utc};
use ledger_engine::campaign::{Campaign, History, Host, Request};
use ledger_engine::chance::Seeds;
use ledger_engine::decide::{Decision, NewCampaign};
use ledger_engine::record::{Digest, Entry, Reader, Sender, Signer};
use ledger_engine::ruleset::Catalogue;
use ledger_engine::{Id, Rejection, Verdict};
use ledger_present::sentences::show;
use serde_json::{Value, json};

const CHECKPOINT_EVERY: u64 = 64;

pub struct MemoryCampaign {
    campaign: Campaign,
    log: Log,
    seeds: Seeds,
    secret: Digest,
}

#[derive(Default)]
struct Log {
    /// A copy does not have the entries before it was made.
    skipped: u64,
    entries: Vec<Entry>,
    checkpoints: BTreeMap<u64, Campaign>,
}

impl History for Log {
    fn entries(&self, seqs: RangeInclusive<u64>) -> Verdict<Vec<Entry>> {
        let entry = |seq: u64| self.entries.get(seq.wrapping_sub(self.skipped + 1) as usize).cloned();
        seqs.map(|seq| entry(seq).ok_or_else(|| Rejection::damaged(format!("entry {seq} is missing")))).collect()
    }

    fn checkpoint(&self, seq: u64) -> Verdict<Campaign> {
        let nearest = self.checkpoints.range(..=seq).next_back().map(|(_, campaign)| campaign.clone());
        nearest.ok_or_else(|| Rejection::damaged("there is no first entry"))
    }
}

impl MemoryCampaign {
    pub fn create(catalogue: &Catalogue, new: &NewCampaign, seed: u64) -> Verdict<MemoryCampaign> {
        MemoryCampaign::start(catalogue, new, seed, Campaign::create)
    }

    /// A campaign whose set-up has not been played.
    pub fn bare(catalogue: &Catalogue, new: &NewCampaign, seed: u64) -> Verdict<MemoryCampaign> {
        MemoryCampaign::start(catalogue, new, seed, Campaign::first_entry)
    }

    fn start(
        catalogue: &Catalogue,
        new: &NewCampaign,
        seed: u64,
        create: fn(&Catalogue, NewCampaign, &Id, &mut Host) -> Verdict<Decision>,
    ) -> Verdict<MemoryCampaign> {
        let secret = Digest::of(format!("chronicle {seed}"));
        let (mut seeds, mut log) = (Seeds::new(secret), Log::default());
        let made = create(catalogue, new.clone(), &new.wanted_id(), &mut host(secret, 0, Some(&mut seeds), &log))?;
        log.checkpoints.insert(1, Campaign::begin(catalogue, &made.entries[0])?);
        log.entries = made.entries;
        Ok(MemoryCampaign { campaign: made.campaign, log, seeds, secret })
    }

    /// The campaign that these entries make, replayed from nothing. They may be as any reader sees them.
    pub fn replay(catalogue: &Catalogue, entries: impl IntoIterator<Item = Entry>) -> Verdict<Campaign> {
        MemoryCampaign::resume(catalogue, entries, 0).map(|game| game.campaign)
    }

    /// As [`replay`](Self::replay), to play on. Its dice follow from `seed`, and not from the entries' own chains.
    pub fn resume(
        catalogue: &Catalogue,
        entries: impl IntoIterator<Item = Entry>,
        seed: u64,
    ) -> Verdict<MemoryCampaign> {
        let mut log = Log { entries: entries.into_iter().collect(), ..Log::default() };
        let mut campaign = Campaign::begin(catalogue, &log.entry(1)?)?;
        for index in 1..log.entries.len() {
            if campaign.seq() % CHECKPOINT_EVERY == 1 {
                log.checkpoints.insert(campaign.seq(), campaign.clone());
            }
            campaign.apply(&log.entries[index], &log)?;
        }
        let secret = Digest::of(format!("chronicle {seed}"));
        Ok(MemoryCampaign { campaign, log, seeds: Seeds::new(secret), secret })
    }

    /// A copy to play on from here, with dice of its own. No ruling can reach back before it.
    pub fn fork(campaign: &Campaign, seed: u64) -> MemoryCampaign {
        let (secret, skipped) = (Digest::of(format!("chronicle {seed}")), campaign.seq());
        let log = Log { skipped, entries: Vec::new(), checkpoints: BTreeMap::from([(skipped, campaign.clone())]) };
        MemoryCampaign { campaign: campaign.clone(), log, seeds: Seeds::new(secret), secret }
    }

    pub fn campaign(&self) -> &Campaign {
        &self.campaign
    }

    pub fn history(&self) -> &dyn History {
        &self.log
    }

    /// Every entry, with nothing hidden.
    pub fn entries(&self) -> &[Entry] {
        &self.log.entries
    }

    /// Sends a command from a seat or from `moderator`.
    pub fn send(&mut self, actor: &str, command: Value) -> Verdict<Decision> {
        self.submit(&Request::new(Sender::new(actor), command))
    }

    pub fn submit(&mut self, request: &Request) -> Verdict<Decision> {
        self.keep(|campaign, host| campaign.decide(request, host))
    }

    pub fn preview(&self, request: &Request) -> Verdict<Decision> {
        self.campaign.decide(request, &mut host(self.secret, self.campaign.seq(), None, &self.log))
    }

    /// Decides a request in earnest, and keeps nothing of it.
    pub fn dry_run(&mut self, request: &Request) -> Verdict<Decision> {
        self.campaign.decide(request, &mut host(self.secret, self.campaign.seq(), Some(&mut self.seeds), &self.log))
    }

    pub(crate) fn keep(&mut self, decide: impl FnOnce(&Campaign, &mut Host) -> Verdict<Decision>) -> Verdict<Decision> {
        let before = self.campaign.seq();
        let decision = decide(&self.campaign, &mut host(self.secret, before, Some(&mut self.seeds), &self.log))?;
        self.log.entries.extend(decision.entries.iter().cloned());
        self.campaign = decision.campaign.clone();
        if before / CHECKPOINT_EVERY < self.campaign.seq() / CHECKPOINT_EVERY {
            self.log.checkpoints.insert(self.campaign.seq(), self.campaign.clone());
        }
        Ok(decision)
    }

    /// The export for one reader, signed by a key that follows from the seed.
    pub fn export(&self, reader: &Reader) -> String {
        let signer = Signer::new(&Digest::of(self.secret.0).0);
        let header = signer.export_header(&self.campaign.setup().id, self.campaign.seq(), self.campaign.hash());
        let entries = self.entries().iter().map(|entry| show(&self.campaign, entry.clone(), reader));
        let lines = entries.map(|entry| serde_json::to_string(&entry).expect("an entry is plain JSON"));
        std::iter::once(json!(header).to_string()).chain(lines).map(|line| line + "\n").collect()
    }
}

/// The clock starts on 1 January 2026, and each entry takes an hour.
fn host<'a>(secret: Digest, seq: u64, seeds: Option<&'a mut Seeds>, history: &'a Log) -> Host<'a> {
    let now = DateTime::<Utc>::UNIX_EPOCH + TimeDelta::days(20_454) + TimeDelta::hours(seq as i64);
    Host { now, entropy: Digest::of(format!("{secret} {seq}")), seeds, history }
}
