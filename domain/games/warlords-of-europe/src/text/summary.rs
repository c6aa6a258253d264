//! An entry's outcome: who took what, and who lost what.

use std::collections::{BTreeMap, BTreeSet};

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Account, Summary};

use super::sentences;
use crate::WarlordsOfEurope;
use crate::model::{Command, Die, Event as E, Levy, March, Outcome, Phase};
use crate::rules::board::GOLD;
use crate::rules::cards::{MERCHANT, POPE};
use crate::rules::economy::income;

type Entry<'a> = Account<'a, WarlordsOfEurope>;

pub(crate) fn of(entry: &Entry) -> Summary {
    let mut summary = Summary::default();
    war(entry, &mut summary);
    // Income comes before what is bought with it.
    let spending = entry.events.iter().position(|it| matches!(it, E::Purchased { .. }));
    for (index, event) in entry.events.iter().enumerate() {
        if Some(index) == spending {
            economy(entry, &mut summary);
        }
        let sentence = || sentences::of(event, entry.names);
        match event {
            E::Asked(_) | E::FiledOrderDue { .. } => summary.lead_with(sentence()),
            E::LapseNoted(_) | E::GameDecided { .. } => summary.tell(sentence()),
            E::VictoryClaimed { .. } | E::ClaimLapsed { .. } | E::PlayerLeft { .. } => summary.tell(sentence()),
            E::StandingSet { .. } | E::OrderFiled { .. } | E::Clashed { .. } => summary.routine(sentence()),
            E::DieChosen { player, die } => {
                let chosen = format!("{} chose a {die} for initiative.", entry.names.seat(player));
                if *die == Die::D8 { summary.routine(chosen) } else { summary.tell(chosen) }
            }
            _ => summary.tell(deed(entry, event)),
        }
    }
    if let (Some(Command::SkipMerchant {}), Some(seat)) = (&entry.command, &entry.sender)
        && entry.events.iter().any(|event| matches!(event, E::StepBegan { .. }))
    {
        summary.tell(format!("{} bought no Merchant card.", entry.names.seat(seat)));
    }
    if let (Some(Command::Give { player, gold }), Some(seat)) = (&entry.command, &entry.sender) {
        summary.tell(format!("{} gave {} {gold} gold.", entry.names.seat(seat), entry.names.seat(player)));
    }
    summary.tell(abandoned(entry));
    if spending.is_none() {
        economy(entry, &mut summary);
    }
    summary.tell(entry.balances("Gold now", GOLD));
    summary.tell(entry.new_order());
    summary.tell(new_round(entry));
    for event in entry.events.iter().filter(|event| matches!(event, E::OrderAwaited { .. } | E::StepBegan { .. })) {
        summary.routine(sentences::of(event, entry.names));
    }
    summary
}

/// Income, Merchant cards, and the cards that no event of the game's own tells.
fn economy(entry: &Entry, summary: &mut Summary) {
    let (names, mut paid, mut buyers) = (entry.names, Vec::new(), Vec::new());
    let events: Vec<_> = entry.table_events.iter().filter(|it| !matches!(it, TableEvent::Dealt { .. })).collect();
    for (index, event) in events.iter().enumerate() {
        match event {
            TableEvent::Adjusted { player: Some(player), label: Some(label), .. } if label == income::LABEL => {
                paid.push(player.as_str())
            }
            TableEvent::Drew { deck, player, .. } if deck == MERCHANT => buyers.push(&**player),
            TableEvent::Played { player, card, on: None, .. } => {
                let (who, card) = (names.seat(player), names.card(card));
                let is_from_the_pope = matches!(events[..index].last(),
                    Some(TableEvent::Drew { deck, player: drawer, .. }) if deck == POPE && drawer == player);
                summary.tell(match events.get(index + 1) {
                    _ if !is_from_the_pope => format!("{who} played {card}."),
                    Some(TableEvent::Adjusted { by, label: Some(label), .. }) if label == card => {
                        format!("The Pope dealt {who} {card}: {by:+} gold.")
                    }
                    _ => format!("The Pope dealt {who} {card}, which changed no gold."),
                });
            }
            _ => {}
        }
    }
    summary.tell((!paid.is_empty()).then(|| format!("{} took income.", names.seats(&paid))));
    for event in &entry.events {
        if let E::KingdomHeld { player, kingdom, spearmen } = event {
            summary.tell(format!("{kingdom} yields {} {spearmen} spearmen.", names.seat(player)));
        }
    }
    summary.tell((!buyers.is_empty()).then(|| format!("{} bought a Merchant card.", names.seats(&buyers))));
}

/// The phase that opens a round also opens each later turn of it, straight after the turn before.
fn new_round(entry: &Entry) -> Option<String> {
    let has = |test: fn(&E) -> bool| entry.events.iter().copied().any(test);
    let is_new = !has(|it| matches!(it, E::TurnEnded { .. })) || has(|it| matches!(it, E::Ranked { .. }));
    entry.table_events.iter().rev().filter(|_| is_new).find_map(|event| match event {
        TableEvent::PhaseBegan { phase, turn } if **phase == Phase::Attacks.name() => {
            Some(format!("Round {turn} began."))
        }
        _ => None,
    })
}

/// Each battle's outcome, and then the losses and the prisoners of them all.
fn war(entry: &Entry, summary: &mut Summary) {
    let names = entry.names;
    let (mut defender, mut losses) = (None, BTreeMap::<&SeatId, u32>::new());
    let mut prisoners = BTreeMap::<_, u32>::new();
    for event in &entry.events {
        match event {
            E::WarlordImprisoned { player, fief: Some(fief), .. } => *prisoners.entry((player, fief)).or_default() += 1,
            E::BattleBegan { defender: seat, .. } => defender = seat.as_ref(),
            E::CasualtiesTaken { player, units, .. } => {
                let lost = losses.entry(player).or_default();
                *lost = lost.saturating_add(units.total());
            }
            E::BattleEnded { fief, attacker, outcome, .. } => {
                let has_castle =
                    entry.events.iter().any(|it| matches!(it, E::CastleTaken { fief: at, .. } if at == fief));
                summary.tell(battle(names, fief, attacker, defender, *outcome, has_castle));
            }
            _ => {}
        }
    }
    let losses = losses.iter().map(|(seat, lost)| format!("{} lost {}", names.seat(seat), counted(*lost, "unit")));
    summary.tell(Some(Names::join(losses)).filter(|it| !it.is_empty()).map(|it| it + "."));
    for ((player, fief), count) in prisoners {
        let (who, fief) = (names.seat(player), names.area(fief));
        summary.tell(match count {
            1 => format!("{who}’s warlord is a prisoner in {fief}."),
            _ => format!("{count} of {who}’s warlords are prisoners in {fief}."),
        });
    }
}

fn battle(
    names: &Names,
    fief: &AreaId,
    attacker: &SeatId,
    defender: Option<&SeatId>,
    outcome: Outcome,
    has_castle: bool,
) -> String {
    let (who, fief, defender) = (names.seat(attacker), names.area(fief), defender.map(|seat| names.seat(seat)));
    match outcome {
        Outcome::Conquered => {
            let from = defender.map(|name| format!(" from {name}")).unwrap_or_default();
            format!("{who} took {fief}{}{from}.", if has_castle { " and its castle" } else { "" })
        }
        Outcome::Repulsed | Outcome::CastleHeld => match defender {
            Some(defender) => format!("{defender} held {fief} against {who}."),
            None => format!("{who}’s attack on {fief} failed."),
        },
        Outcome::Retreated => format!("{who} broke off the attack on {fief}."),
        Outcome::BothDestroyed => format!("{who}’s attack on {fief} destroyed both sides."),
    }
}

fn deed(entry: &Entry, event: &E) -> Option<String> {
    let names = entry.names;
    let (who, at) = (|seat: &SeatId| names.seat(seat).to_owned(), |fief: &AreaId| names.area(fief).to_owned());
    let is_placed =
        |seat: &SeatId| entry.events.iter().any(|it| matches!(it, E::RecruitsPlaced { player, .. } if player == seat));
    Some(match event {
        E::KingdomChosen { player, kingdom } => format!("{} chose the kingdom of {kingdom}.", who(player)),
        E::StartPlaced { player, castle, warlord } => {
            format!("{} put a castle in {} and a warlord in {}.", who(player), at(castle), at(warlord))
        }
        E::Deployed { player, units } => format!("{} deployed {}.", who(player), spread(units, names)),
        E::Censured { player, target, card, .. } => {
            format!("{} played {} on {}.", who(player), names.card(card), who(target))
        }
        E::CensureAnswered { player, obeyed: true } => format!("{} paid the Pope.", who(player)),
        E::CensureAnswered { player, .. } => format!("{} did not pay the Pope, and keeps the Disfavour.", who(player)),
        E::Attacked { player, march } => format!("{} sent {}.", who(player), marching(march, "against", names)),
        E::ReservesMoved { player, march } => format!("{} moved {}.", who(player), marching(march, "to", names)),
        E::WarlordRescued { player, .. } | E::WarlordFreed { player, .. } => {
            format!("{}’s warlord is free.", who(player))
        }
        E::WarlordReturned { player, fief: Some(fief) } => {
            format!("{}’s warlord went home to {}.", who(player), at(fief))
        }
        E::WarlordReturned { player, .. } => format!("{}’s warlord left the map.", who(player)),
        E::VassalsTaken { player, loser, .. } => format!("{} took {}’s fiefs and army.", who(player), who(loser)),
        E::Overcrowded { player, fief, units } => format!("{} lost {units}, as {} is full.", who(player), at(fief)),
        E::MercenariesLeft { player, units } => format!("{} lost {}, unpaid.", who(player), Levy::total(units)),
        E::TurnEnded { player } => format!("{}’s turn ended.", who(player)),
        E::Purchased { player, units, castles_started, castles_finished } if !is_placed(player) => {
            format!("{} bought {}.", who(player), sentences::purchases(*units, *castles_started, *castles_finished))
        }
        E::CastleStarted { player, fief } => format!("{} started a castle in {}.", who(player), at(fief)),
        E::CastleFinished { player, fief } => format!("{} finished the castle in {}.", who(player), at(fief)),
        E::RecruitsPlaced { player, units } | E::Reinforced { player, units } if !units.is_empty() => {
            format!("{} raised {}.", who(player), spread(units, names))
        }
        _ => return None,
    })
}

fn marching(march: &March, towards: &str, names: &Names) -> String {
    let joined = (march.collect.total() > 0).then(|| format!(", joined on the way by {}", march.collect));
    let (from, to) = (names.area(&march.from), names.area(&march.to));
    format!("{} from {from} {towards} {to}{}", march.units, joined.unwrap_or_default())
}

/// "6 units in A1 and A2".
fn spread(levies: &[Levy], names: &Names) -> String {
    let (fiefs, force) = (levies.iter().flat_map(|levy| &levy.fief).collect::<BTreeSet<_>>(), Levy::total(levies));
    let units = if force.iter().count() == 1 { force.to_string() } else { counted(force.total(), "unit") };
    format!("{units} in {}", names.areas(fiefs))
}

fn abandoned(entry: &Entry) -> Option<String> {
    let fiefs = entry.table_events.iter().filter_map(|event| match event {
        TableEvent::Claimed { area, owner: None } => Some(area),
        _ => None,
    });
    Some(entry.names.areas(fiefs))
        .filter(|fiefs| !fiefs.is_empty())
        .map(|fiefs| format!("{fiefs} went back to the peasants."))
}
