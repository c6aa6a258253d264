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
    let mut chart = Chart::new(&history.entry(1)?, campaign.seq(), campaign.effective_reader(reader, campaign.seq()))?;
    let (mut counts, mut rolls, mut waits) =
        (Apart::<BTreeMap<Actor, u64>>::default(), Apart::<Rolls>::default(), Waits::default());
    let mut scorer = Scorer::new(campaign);
    history.each(1..=campaign.seq(), &mut |entry| {
        let entry = campaign.filter(entry, reader);
        let (events, is_void) = (table_events(&entry)?, campaign.voided_by(entry.seq).is_some());
        *counts.side(is_void).entry(entry.sender().author()).or_default() += 1;
        rolls.side(is_void).count(&entry, &events)?;
        // An answer that a ruling has played again was still given, and still stands.
        waits.follow(&entry, &events, campaign.in_effect(entry.seq).is_none())?;
        chart.follow(&entry, &events, is_void, scorer.as_mut())
    })?;
    let scores = scorer.map(|scorer| chart.take_scores(&scorer.name)).unwrap_or_default();
    let ((tracks, holdings), responses) = (chart.finish(), waits.finish());
    let tally = |entries, rolls: Rolls, responses| Tally {
        entries,
        dice: rolls.all.finish(),
        numbered_dice: rolls.numbered.finish(),
        symbol_dice: rolls.symbols.finish(&campaign.setting().scenario),
        responses,
    };
    Ok(Stats {
        seq: campaign.seq(),
        scores,
        tracks,
        holdings,
        in_effect: tally(counts.in_effect, rolls.in_effect, responses.in_effect),
        voided: tally(counts.voided, rolls.voided, responses.voided),
    })
}

fn table_events(entry: &Entry) -> Verdict<Vec<TableEvent>> {
    entry.events.iter().filter_map(|event| event.read::<TableEventKind>().transpose()).collect()
}
