//! Figures about a campaign, for charts. They are worked out from the entries as one reader sees them, so they tell
//! that reader nothing new.

mod dice;
mod responses;
mod scores;
mod series;
mod symbols;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use ledger_engine::campaign::History;
use ledger_engine::prelude::*;
use ledger_engine::table::TableEventKind;

pub use dice::DiceTally;
use dice::Rolls;
pub use responses::ResponseTimes;
use responses::Waits;
use scores::Scorer;
use series::Chart;
pub use series::{Point, Series};
pub use symbols::{SymbolCount, SymbolTally};

/// A longer campaign is cut into at most this many stretches, and a series keeps its last point in each.
const MAX_STRETCHES: u64 = 1000;

/// A campaign in figures, from what the reader may see.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Stats {
    /// The last entry counted.
    pub seq: u64,
    /// The figure that decides the game, such as `castles`, over the play that is in effect: a series for each player.
    pub scores: Vec<Series>,
    /// Each track over the play that is in effect: a series for each player, or one for a shared track.
    pub tracks: Vec<Series>,
    /// Each side's `areas`, `cards` and `pieces` over the play that is in effect.
    pub holdings: Vec<Series>,
    pub in_effect: Tally,
    /// The play that rulings have voided.
    pub voided: Tally,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Tally {
    /// How many entries each actor has. One sent for a seat counts as the seat's.
    pub entries: BTreeMap<Actor, u64>,
    /// By player, then by size of die. A symbol die counts by the numbers of its faces.
    pub dice: Vec<DiceTally>,
    /// As `dice`, without the symbol dice.
    pub numbered_dice: Vec<DiceTally>,
    /// By player, then by the die's name.
    pub symbol_dice: Vec<SymbolTally>,
    pub responses: BTreeMap<SeatId, ResponseTimes>,
}

/// One of a kind for the play in effect, and one for the void play.
#[derive(Default)]
struct Apart<T> {
    in_effect: T,
    voided: T,
}

impl<T> Apart<T> {
    fn side(&mut self, is_void: bool) -> &mut T {
        if is_void { &mut self.voided } else { &mut self.in_effect }
    }
}

/// Reads the whole history once.
pub fn stats(campaign: &Campaign, reader: &Reader, history: &dyn History) -> Verdict<Stats> {
    Ok(StatsProjection::updated(None, campaign, reader, history)?.stats(campaign))
}

/// One reader's figures as far as they have been counted, from which counting can go on.
pub struct StatsProjection {
    seq: u64,
    basis: Basis,
    chart: Chart,
    scorer: Option<Scorer>,
    counts: Apart<BTreeMap<Actor, u64>>,
    rolls: Apart<Rolls>,
    waits: Waits,
}

/// What decides how an entry counts, besides the entry itself.
#[derive(PartialEq)]
struct Basis {
    last_ruling: Option<u64>,
    is_opened: bool,
    stretch: u64,
}

impl StatsProjection {
    /// Counts the entries that are new to `earlier`, which is of this campaign and reader. After a ruling or the game's
    /// end, and each time that the campaign has doubled, that is all of them.
    pub fn updated(
        earlier: Option<StatsProjection>,
        campaign: &Campaign,
        reader: &Reader,
        history: &dyn History,
    ) -> Verdict<StatsProjection> {
        let last = campaign.seq();
        let stretch = last.div_ceil(MAX_STRETCHES).next_power_of_two();
        let basis = Basis { last_ruling: campaign.rulings().next_back(), is_opened: campaign.is_opened(last), stretch };
        let mut this = match earlier.filter(|it| it.basis == basis && it.seq <= last) {
            Some(earlier) => earlier,
            None => {
                let chart = Chart::new(&history.entry(1)?, stretch, campaign.effective_reader(reader, last))?;
                let (counts, rolls, waits) = Default::default();
                StatsProjection { seq: 0, basis, chart, scorer: Scorer::new(campaign), counts, rolls, waits }
            }
        };
        history.each(this.seq + 1..=last, &mut |entry| this.count(campaign, &campaign.filter(entry, reader)))?;
        Ok(this)
    }

    fn count(&mut self, campaign: &Campaign, entry: &Entry) -> Verdict {
        let (events, is_void) = (table_events(entry)?, campaign.voided_by(entry.seq).is_some());
        self.seq = entry.seq;
        *self.counts.side(is_void).entry(entry.sender().author()).or_default() += 1;
        self.rolls.side(is_void).count(entry, &events)?;
        // An answer that a ruling has played again was still given, and still stands.
        self.waits.follow(entry, &events, campaign.in_effect(entry.seq).is_none())?;
        let at = campaign.first_played(entry.seq).unwrap_or(&entry.at);
        if is_void { Ok(()) } else { self.chart.follow(entry, at, &events, self.scorer.as_mut()) }
    }

    pub fn stats(&self, campaign: &Campaign) -> Stats {
        let scores = self.scorer.as_ref().map(|scorer| self.chart.scores(&scorer.name)).unwrap_or_default();
        let ((tracks, holdings), responses) = (self.chart.series(), self.waits.times());
        let tally = |entries: &BTreeMap<Actor, u64>, rolls: &Rolls, responses| Tally {
            entries: entries.clone(),
            dice: rolls.all.tallies(),
            numbered_dice: rolls.numbered.tallies(),
            symbol_dice: rolls.symbols.tallies(&campaign.setting().scenario),
            responses,
        };
        Stats {
            seq: self.seq,
            scores,
            tracks,
            holdings,
            in_effect: tally(&self.counts.in_effect, &self.rolls.in_effect, responses.in_effect),
            voided: tally(&self.counts.voided, &self.rolls.voided, responses.voided),
        }
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        self.chart.bytes() + self.waits.bytes()
    }
}

fn table_events(entry: &Entry) -> Verdict<Vec<TableEvent>> {
    entry.events.iter().filter_map(|event| event.read::<TableEventKind>().transpose()).collect()
}
