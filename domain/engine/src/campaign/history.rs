//! Replay: a campaign as it stood after any entry. Replay applies events, and never runs a rule.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Campaign, Created, RecordEventKind, RecordState, Setup};
use crate::chance::ChanceEventKind;
use crate::record::Entry;
use crate::ruleset::Catalogue;
use crate::table::{Game, Setting, TableEventKind};
use crate::{Rejection, Verdict};

/// How many entries are read at a time.
const PAGE: u64 = 256;

/// One campaign's entries, wherever they are kept.
pub trait History {
    /// Every entry in the range, whole and in order.
    fn entries(&self, seqs: RangeInclusive<u64>) -> Verdict<Vec<Entry>>;

    /// The campaign just after `seq`, or after any earlier entry. The nearer it is, the less there is to replay.
    fn checkpoint(&self, seq: u64) -> Verdict<Campaign>;

    /// As [`checkpoint`](Self::checkpoint), for the game alone.
    fn game_checkpoint(&self, seq: u64) -> Verdict<GameCheckpoint> {
        self.checkpoint(seq).map(GameCheckpoint::from)
    }

    fn entry(&self, seq: u64) -> Verdict<Entry> {
        self.entries(seq..=seq)?.pop().ok_or_else(|| Rejection::damaged(format!("entry {seq} is missing")))
    }

    /// Visits a range of entries without holding them all.
    fn each(&self, seqs: RangeInclusive<u64>, visit: &mut dyn FnMut(Entry) -> Verdict) -> Verdict {
        let (mut pages, last) = (seqs.clone().step_by(PAGE as usize), *seqs.end());
        pages.try_for_each(|first| {
            self.entries(first..=last.min(first + PAGE - 1))?.into_iter().try_for_each(&mut *visit)
        })
    }
}

/// The history of a campaign that is being created.
pub struct NoHistory;

impl History for NoHistory {
    fn entries(&self, _: RangeInclusive<u64>) -> Verdict<Vec<Entry>> {
        Ok(Vec::new())
    }

    fn checkpoint(&self, _: u64) -> Verdict<Campaign> {
        Err(Rejection::damaged("the campaign has no entries yet"))
    }
}

/// The game just after one entry, without the state of the record, which grows with every ruling.
pub struct GameCheckpoint {
    pub(super) seq: u64,
    pub(super) game: Game,
}

impl GameCheckpoint {
    pub fn seq(&self) -> u64 {
        self.seq
    }
}

impl From<Campaign> for GameCheckpoint {
    fn from(campaign: Campaign) -> GameCheckpoint {
        GameCheckpoint { seq: campaign.seq(), game: campaign.game }
    }
}

impl Campaign {
    /// The campaign just after its first entry.
    pub fn begin(catalogue: &Catalogue, first: &Entry) -> Verdict<Campaign> {
        let created = Created::read(first)?;
        let record = RecordState::begin(&created);
        let rulebook = catalogue.find(&created.ruleset)?.clone();
        let (table, rules) = (created.table(), rulebook.rules.read_rules(&created.scenario)?);
        let game = Game { setting: Setting::shared(created.scenario, rules), table, own: rulebook.rules.begin() };
        let setup = Setup {
            id: first.campaign.clone(),
            name: created.name,
            created_at: first.at.clone(),
            rulebook,
            setting: game.setting.clone(),
            public: created.public,
            supplied_chance: created.supplied_chance,
        };
        let mut campaign = Campaign { setup: Arc::new(setup), record, game };
        campaign.game.apply(&campaign.setup, first)?;
        campaign.record.apply(first)?;
        Ok(campaign)
    }

    /// The campaign just after entry `seq`.
    pub fn replay(history: &dyn History, seq: u64) -> Verdict<Campaign> {
        let mut campaign = history.checkpoint(seq)?;
        history.each(campaign.seq() + 1..=seq, &mut |entry| campaign.apply(&entry, history))?;
        Ok(campaign)
    }

    /// As [`replay`](Self::replay), for a `seq` that came from outside. Its secrets are as open as they are now.
    pub fn at(&self, seq: u64, history: &dyn History) -> Verdict<Campaign> {
        self.check_seq(seq)?;
        let mut then = if seq == self.seq() { self.clone() } else { Campaign::replay(history, seq)? };
        then.record.opened_through = self.record.opened_through;
        Ok(then)
    }

    /// Visits each entry after `seq`, with the campaign just before it and just after it.
    pub fn retrace(
        &self,
        seq: u64,
        history: &dyn History,
        visit: &mut dyn FnMut(&Campaign, &Entry, &Campaign),
    ) -> Verdict {
        let mut after = self.at(seq.clamp(1, self.seq()), history)?;
        history.each(after.seq() + 1..=self.seq(), &mut |entry| {
            let before = after.clone();
            after.apply(&entry, history)?;
            visit(&before, &entry, &after);
            Ok(())
        })
    }

    pub fn check_seq(&self, seq: u64) -> Verdict {
        if (1..=self.seq()).contains(&seq) {
            return Ok(());
        }
        Err(Rejection::missing(
            "unknown_entry",
            format!("there is no entry {seq}; the entries run from 1 to {}", self.seq()),
        ))
    }

    /// Applies the next entry. `history` is read only if the entry is a ruling or a stand-in.
    pub fn apply(&mut self, entry: &Entry, history: &dyn History) -> Verdict {
        let mut apply = || {
            if let Some(origin) = entry.replays.map(|replayed| self.origin(replayed))
                && (1..entry.seq).contains(&origin)
                && self.first_played(origin).is_none()
            {
                self.record.calendar.date(origin, history.entry(origin)?.at);
            }
            self.record.apply(entry)?;
            if let Some(ruling) = self.record.rulings.get(&entry.seq) {
                self.game = self.game_at(ruling.ruled.base, history)?;
            }
            self.game.apply(&self.setup, entry)
        };
        apply().map_err(|error| match &*error.code {
            Rejection::UNREADABLE => error,
            _ => Rejection::damaged(format!("entry {} cannot be replayed: {error}", entry.seq)),
        })?;
        self.settle();
        Ok(())
    }

    /// Brings the game and the record into step after an entry.
    pub(crate) fn settle(&mut self) {
        self.record.opened_through = if self.game.table.has_ended() { self.seq() } else { 0 };
        if self.game.table.seats.len() != self.seats().len() {
            self.game.table.seats = self.record.seats_at(self.seq());
        }
    }

    /// The game as it was just after entry `seq`, with today's seats.
    ///
    /// It follows each ruling back to its base until it meets a checkpoint, so it never replays void play.
    pub(crate) fn game_at(&self, seq: u64, history: &dyn History) -> Verdict<Game> {
        let (mut stretches, mut last) = (Vec::new(), seq);
        let mut game = loop {
            let checkpoint = history.game_checkpoint(last)?;
            match self.record.rulings.range(..=last).next_back().filter(|(ruling, _)| **ruling > checkpoint.seq) {
                Some((ruling, made)) if (1..*ruling).contains(&made.ruled.base) => {
                    stretches.push(*ruling..=last);
                    last = made.ruled.base;
                }
                Some((ruling, _)) => {
                    return Err(Rejection::damaged(format!("ruling {ruling} goes back to no earlier entry")));
                }
                None => {
                    stretches.push(checkpoint.seq + 1..=last);
                    break checkpoint.game;
                }
            }
        };
        for stretch in stretches.into_iter().rev() {
            history.each(stretch, &mut |entry| game.apply(&self.setup, &entry))?;
        }
        game.table.seats = self.record.seats_at(self.seq());
        Ok(game)
    }
}

impl Game {
    pub(crate) fn apply(&mut self, setup: &Setup, entry: &Entry) -> Verdict {
        // Dice change nothing themselves, and are most of what there is to read.
        for item in entry.events.iter().filter(|item| !item.is_hidden() && !item.is(TableEventKind::Rolled)) {
            if let Some(event) = item.read::<TableEventKind>()? {
                self.apply_event(&event)?;
            } else if setup.rulebook.schemas.event.has(item.kind()) {
                setup.rulebook.rules.apply(&mut self.own, item)?;
            } else if item.kind_of::<ChanceEventKind>().is_none() && item.kind_of::<RecordEventKind>().is_none() {
                return Err(Rejection::damaged(format!("this version knows no event `{}`", item.kind())));
            }
        }
        self.table.complete_entry(entry.seq);
        Ok(())
    }
}
