//! The files of `fixtures/`, and its finished campaigns as they stood after every entry.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ledger_domain::CATALOGUE;
use ledger_engine::campaign::{Campaign, History};
use ledger_engine::record::Entry;
use ledger_engine::{Rejection, Verdict};

/// One finished campaign of each ruleset.
pub static GAMES: LazyLock<Vec<Record>> = LazyLock::new(|| {
    let exports = CATALOGUE.iter().map(|book| fixture(&format!("campaigns/{}.jsonl", book.about.id)));
    exports.map(|export| Record::of(&String::from_utf8(export).unwrap())).collect()
});

fn path_of(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(path_of(name)).unwrap_or_else(|error| panic!("fixtures/{name}: {error}"))
}

/// Every file in a folder that has one of these extensions.
pub fn fixtures(folder: &str, extensions: &[&str]) -> Vec<Vec<u8>> {
    let paths = std::fs::read_dir(path_of(folder)).unwrap().map(|file| file.unwrap().path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|found| extensions.iter().any(|it| found == *it)));
    wanted.map(|path| std::fs::read(path).unwrap()).collect()
}

/// Entries, and the campaign just after each.
#[derive(Default)]
pub struct Record {
    pub entries: Vec<Entry>,
    pub campaigns: Vec<Campaign>,
    /// Another record, and how many of its entries come before these.
    start: Option<(&'static Record, u64)>,
}

impl Record {
    fn of(export: &str) -> Record {
        let mut record = Record::default();
        for entry in export.lines().skip(1).map(|line| Entry::from_export(line).unwrap()) {
            let campaign = match record.campaigns.last().cloned() {
                Some(mut campaign) => campaign.apply(&entry, &record).map(|()| campaign),
                None => Campaign::begin(&CATALOGUE, &entry),
            };
            record.push(entry, campaign.unwrap());
        }
        record
    }

    /// A record that shares this one's entries up to `seq`.
    pub fn branch(&'static self, seq: u64) -> Record {
        Record { start: Some((self, seq)), ..Record::default() }
    }

    pub fn push(&mut self, entry: Entry, campaign: Campaign) {
        self.entries.push(entry);
        self.campaigns.push(campaign);
    }

    fn find(&self, seq: u64) -> Verdict<(&Entry, &Campaign)> {
        let index = match self.start {
            Some((other, shared)) if seq <= shared => return other.find(seq),
            Some((_, shared)) => seq - shared - 1,
            None => seq.wrapping_sub(1),
        } as usize;
        let found = self.entries.get(index).zip(self.campaigns.get(index));
        found.ok_or_else(|| Rejection::damaged(format!("entry {seq} is missing")))
    }
}

impl History for Record {
    fn entries(&self, seqs: RangeInclusive<u64>) -> Verdict<Vec<Entry>> {
        seqs.map(|seq| Ok(self.find(seq)?.0.clone())).collect()
    }

    fn checkpoint(&self, seq: u64) -> Verdict<Campaign> {
        Ok(self.find(seq)?.1.clone())
    }
}
