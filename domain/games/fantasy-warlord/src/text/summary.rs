//! An entry's outcome: what was gained and lost, and who won each battle. Leaders keep their ids, for orders.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Account, Summary};

use ledger_engine::table::Rolled;

use super::sentences;
use crate::FantasyWarlord;
use crate::model::{Event as E, EventCard, Item, MONEY, Party, Way};
use crate::rules::seasons::siege;
use crate::rules::winter::misfortunes;

type Entry<'a> = Account<'a, FantasyWarlord>;

/// More blows than this in one entry are added up for each side.
const MAX_BLOWS_TOLD: usize = 4;

pub(crate) fn of(entry: &Entry) -> Summary {
    let (mut summary, names) = (Summary::default(), entry.names);
    purchases(entry, &mut summary);
    let open_battle = entry.events.rsplit(|it| matches!(it, E::BattleEnded { .. })).next().unwrap_or_default();
    let is_melee = open_battle.iter().filter(|it| matches!(it, E::Struck { .. })).count() > MAX_BLOWS_TOLD;
    let mut jokers = entry.table_events.iter().filter_map(|event| match event {
        TableEvent::Rolled(Rolled { label: Some(label), result, .. }) if label == misfortunes::LABEL => result.as_ref(),
        _ => None,
    });
    for (index, event) in entry.events.iter().enumerate() {
        let (sentence, later) = (|| sentences::of(event, names), &entry.events[index + 1..]);
        let is_in_open_battle = || !later.iter().any(|it| matches!(it, E::BattleEnded { .. }));
        match event {
            E::Travelled { player, party, from, path, way } => {
                let goes_on = |it: &E| match it {
                    E::Travelled { player: who, from, .. } => who == player && Some(from) == path.last(),
                    _ => false,
                };
                let is_whole = party.leaders.is_empty() || matches!(way, Way::Retreat);
                let led = if is_whole { party.to_string() } else { Names::join(&party.leaders) };
                let start = start_of(&entry.events[..index], player, from);
                let to = path.last().filter(|to| *to != start && !later.iter().copied().any(goes_on));
                summary.tell(to.map(|to| {
                    let verb = if matches!(way, Way::Retreat) { "retreats with" } else { "moves" };
                    format!("{} {verb} {led} from {} to {}.", names.seat(player), names.area(start), names.area(to))
                }));
            }
            E::BattleEnded { hex, winner, loser, winner_lost, loser_lost, .. } => {
                let (winner, loser, hex) = (names.seat(winner), names.seat(loser), names.area(hex));
                summary.tell(format!(
                    "{winner} beats {loser} at {hex}, losing {} to {}.",
                    toll(winner_lost),
                    toll(loser_lost)
                ));
            }
            E::CardResolved { player, card } => {
                let result = (*card == EventCard::Misfortune).then(|| jokers.next()).flatten();
                let result = result.map(|result| format!(": {result}")).unwrap_or_default();
                summary.tell(format!("{} plays {}{result}.", names.seat(player), card.about().1))
            }
            E::HordeRaised { horde, at, .. } => {
                summary.tell(format!("A new army, {}, gathers at {}.", horde.name, names.area(at)))
            }
            E::Struck { .. } if is_melee => {}
            E::BattleBegan { .. } | E::Struck { .. } | E::SpellCast { .. } => {
                summary.tell(sentence().filter(|_| is_in_open_battle()))
            }
            E::HeldBack { .. } => summary.routine(sentence().filter(|_| is_in_open_battle())),
            E::Deployed { player, .. } if is_in_open_battle() => {
                summary.tell(format!("{}’s army is on the field.", names.seat(player)))
            }
            E::WeatherFound { storm: false, .. }
            | E::CitiesGrew { .. }
            | E::CardsDiscarded { .. }
            | E::StepBegan { .. } => summary.routine(sentence()),
            E::UnitsMoved { .. } | E::Aimed { .. } | E::PlanTookOver { .. } | E::DeploymentSealed { .. } => {
                summary.routine(sentence())
            }
            E::Bought { .. } | E::Deployed { .. } | E::Pursued { .. } | E::VikingsCounted { points: 1.., .. } => {}
            _ => summary.tell(sentence()),
        }
    }
    if is_melee {
        kills(open_battle, names, &mut summary);
    }
    for event in &entry.table_events {
        if let TableEvent::Rolled(Rolled { label: Some(label), result: Some(result), .. }) = event
            && label.starts_with(siege::LABEL)
        {
            summary.tell(format!("At {label}, {result}."));
        }
    }
    let is_attack = |it: &&TableEvent| matches!(it, TableEvent::Rolled(Rolled { label: Some(label), .. }) if label.starts_with("unit "));
    summary.routine(entry.table_events.iter().any(is_attack).then(|| "No blow lands.".to_owned()));
    let is_income = |it: &&TableEvent| matches!(it, TableEvent::Adjusted { label: Some(label), .. } if label.starts_with("income from"));
    summary.tell(
        entry
            .balances(if entry.table_events.iter().any(is_income) { "Money, with income" } else { "Money now" }, MONEY),
    );
    summary
}

/// One sentence for each side that struck.
fn kills(events: &[&E], names: &Names, summary: &mut Summary) {
    let mut sides: BTreeMap<&SeatId, (u32, u32)> = BTreeMap::new();
    for event in events {
        if let E::Struck { player, blow } = event {
            let (blows, kills) = sides.entry(player).or_default();
            (*blows, *kills) = (*blows + 1, *kills + blow.kills);
        }
    }
    for (player, (blows, kills)) in sides {
        summary.tell(format!("{} lands {}, and kills {kills}.", names.seat(player), counted(blows, "blow")));
    }
}

/// Where a journey that has reached `from` began.
fn start_of<'a>(earlier: &[&'a E], side: &SeatId, from: &'a str) -> &'a str {
    earlier.iter().rev().fold(from, |here, event| match event {
        E::Travelled { player, from, path, .. } if player == side && path.last().is_some_and(|to| to == here) => from,
        _ => here,
    })
}

/// "4 stands and hero-1".
fn toll(party: &Party) -> String {
    Names::join(
        [counted(party.force.stands(), "stand")].into_iter().chain(party.leaders.iter().map(ToString::to_string)),
    )
}

/// One sentence for each buyer.
fn purchases(entry: &Entry, summary: &mut Summary) {
    let mut bought: BTreeMap<&SeatId, BTreeMap<Item, u32>> = BTreeMap::new();
    for event in &entry.events {
        if let E::Bought { player, item, number, .. } = event {
            *bought.entry(player).or_default().entry(*item).or_default() += number;
        }
    }
    for (player, items) in bought {
        let goods = Names::join(items.into_iter().map(|(item, number)| sentences::goods(item, number)));
        summary.tell(format!("{} buys {goods}.", entry.names.seat(player)));
    }
}
