//! The game's own events in plain words. What a table event tells as well, such as gold, is left to that event.

use ledger_engine::prelude::*;

use crate::model::{
    Clash, Command, Departure, Die, Event, Force, Levy, Liberation, March, Muster, Outcome, Phase, Question, Topic,
    Victory,
};

pub(crate) fn of(event: &Event, names: &Names) -> Option<String> {
    use Event as E;
    let who = |seat: &SeatId| names.seat(seat).to_owned();
    let at = |fief: &AreaId| names.area(fief).to_owned();
    Some(match event {
        E::StepBegan { phase: Phase::Attacks, player } => format!("It is {}’s turn.", who(player)),
        E::OrderAwaited { phase, player } => format!("{} is to {}.", who(player), task(*phase)),
        E::LapseNoted(lapse) => lapse.sentence("round", names),
        E::Asked(question) => asked(question, names),
        E::KingdomChosen { player, kingdom } => format!("{} starts in the kingdom of {kingdom}.", who(player)),
        E::StartPlaced { player, castle, warlord } => {
            format!("{} puts a castle in {} and a warlord in {}.", who(player), at(castle), at(warlord))
        }
        E::Deployed { player, units } => format!("{} deploys {}.", who(player), levies(units, names)),
        E::Censured { player, target, card, gold } => {
            format!("{} plays {} on {}: the Pope demands {gold} gold.", who(player), names.card(card), who(target))
        }
        E::CensureAnswered { player, obeyed: true } => format!("{} obeys the Pope.", who(player)),
        E::CensureAnswered { player, .. } => format!("{} ignores the Pope, and keeps the Disfavour.", who(player)),
        E::Attacked { player, march } => {
            let (from, to) = (at(&march.from), at(&march.to));
            format!("{} attacks {to} with {} from {from}{}.", who(player), march.units, way(march, names))
        }
        E::ReservesMoved { player, march } => {
            let (from, to) = (at(&march.from), at(&march.to));
            format!("{} moves {} from {from} to {to}{}.", who(player), march.units, way(march, names))
        }
        E::BattleBegan { fief, attacker, attackers, defender, defenders, peasants: count, .. } => {
            let defence =
                defender.as_ref().map_or(counted(*count, "peasant"), |seat| format!("{}’s {defenders}", who(seat)));
            format!("Battle for {}: {}’s {attackers} against {defence}.", at(fief), who(attacker))
        }
        E::DiceSet { attack_die, defence_die, .. } => {
            format!("The attackers roll {attack_die}, and the defenders {defence_die}.")
        }
        E::Clashed { round, step, attacker_hits, defender_hits, .. } => {
            let step = if *step == Clash::Archers { "archers" } else { "melee" };
            let hits = counted(*attacker_hits, "hit");
            format!("Round {round}, {step}: the attackers score {hits}, the defenders {defender_hits}.")
        }
        E::CasualtiesTaken { player, units, .. } => format!("{} loses {units}.", who(player)),
        E::PeasantsFell { count, .. } => {
            format!("{} {}.", counted(*count, "peasant"), if *count == 1 { "falls" } else { "fall" })
        }
        E::Retreated { player, units, to, .. } => format!("{} retreats to {} with {units}.", who(player), at(to)),
        E::BattleEnded { fief, attacker, outcome, survivors } => match outcome {
            Outcome::Conquered => format!("{} conquers {} with {survivors} left.", who(attacker), at(fief)),
            Outcome::Repulsed => format!("{}’s attack on {} is destroyed.", who(attacker), at(fief)),
            Outcome::BothDestroyed => format!("Both sides are destroyed, and {} is left to the peasants.", at(fief)),
            Outcome::CastleHeld => format!("Both sides are destroyed, and a free spearman holds {}.", at(fief)),
            Outcome::Retreated => return None,
        },
        E::WarlordImprisoned { player, captor, fief } => match fief {
            Some(fief) => format!("{} imprisons {}’s warlord in {}.", who(captor), who(player), at(fief)),
            None => format!("{} has no castle to hold {}’s warlord.", who(captor), who(player)),
        },
        E::WarlordFreed { player, fief, by } => {
            let verb = match by {
                Liberation::Release => "is released from",
                Liberation::Escape => "escapes from",
                Liberation::Abandonment => "walks out of unguarded",
            };
            format!("{}’s warlord {verb} {}.", who(player), at(fief))
        }
        E::WarlordRescued { player, fief } => format!("{} rescues a warlord in {}.", who(player), at(fief)),
        E::WarlordReturned { player, fief } => match fief {
            Some(fief) => format!("{}’s warlord returns to {}.", who(player), at(fief)),
            None => format!("{}’s warlord has no castle to return to, and leaves the map.", who(player)),
        },
        E::CastleTaken { fief, player, loser } => {
            let whose = loser.as_ref().map_or("the abandoned".into(), |loser| format!("{}’s", who(loser)));
            format!("{} takes {whose} castle in {}, which is left unfinished.", who(player), at(fief))
        }
        E::VassalsTaken { player, loser, units } => {
            format!("{} takes {}’s fiefs, with {units} as vassals.", who(player), who(loser))
        }
        E::Reinforced { player, units } if !units.is_empty() => {
            format!("{} reinforces with {}.", who(player), levies(units, names))
        }
        E::Overcrowded { player, fief, units } => {
            format!("{} cannot hold so many, and {} loses {units}.", at(fief), who(player))
        }
        E::TurnEnded { player } => format!("{}’s turn ends.", who(player)),
        E::KingdomHeld { player, kingdom, spearmen } => {
            format!("{} holds all of the kingdom of {kingdom}, which yields {spearmen} spearmen.", who(player))
        }
        E::MercenariesLeft { player, units } => {
            format!("{} does not pay, and loses {}.", who(player), levies(units, names))
        }
        E::Purchased { player, units, castles_started, castles_finished } => {
            format!("{} buys {}.", who(player), purchases(*units, *castles_started, *castles_finished))
        }
        E::CastleStarted { player, fief } => format!("{} starts a castle in {}.", who(player), at(fief)),
        E::CastleFinished { player, fief } => format!("{} finishes the castle in {}.", who(player), at(fief)),
        E::RecruitsPlaced { player, units } if !units.is_empty() => {
            format!("{} places {}.", who(player), levies(units, names))
        }
        E::DieChosen { player, die } if *die != Die::D8 => format!("{} will roll a {die} for initiative.", who(player)),
        E::VictoryClaimed { player } => {
            format!("{} has the castles to win, once every rival has had a turn to answer.", who(player))
        }
        E::ClaimLapsed { player } => format!("{} no longer has the castles to win.", who(player)),
        E::GameDecided { winners, by } => match by {
            Victory::Castles => format!("Nobody has broken {}’s hold on the castles.", names.seats(winners)),
            Victory::LastPlayer => format!("Only {} is left.", names.seats(winners)),
            Victory::NobodyLeft => "Nobody is left.".into(),
            Victory::LastRound => "The last round is over: most castles wins, then most fiefs, then most gold.".into(),
        },
        E::PlayerLeft { player, by } => match by {
            Departure::Resignation => format!("{} resigns.", who(player)),
            Departure::Vassalage => format!("{} is a vassal, and is out.", who(player)),
            Departure::Destruction => format!("{} has no units and no fiefs, and is out.", who(player)),
        },
        E::StandingSet { player, fief, .. } => {
            let scope = fief.as_ref().map(|fief| format!(" for {}", at(fief))).unwrap_or_default();
            format!("{} changes their standing orders{scope}.", who(player))
        }
        E::OrderFiled { player, order } => {
            let replaces = matches!(order, Command::Muster(_)).then_some(", in place of any earlier one");
            format!("{} files an order to {}{}.", who(player), filed(order, names)?, replaces.unwrap_or_default())
        }
        E::FiledOrderDue { player, phase, refusal: Some(refusal) } => {
            format!(
                "{}’s order to {} cannot be carried out: {}.",
                who(player),
                task(*phase),
                names.with_places(refusal)
            )
        }
        _ => return None,
    })
}

/// The game's own sentences tell of every unit, castle, conquest and Disfavour, but not of a fief that is left empty.
/// Of the phases, only the one that opens a turn is told: the others show in what happens.
pub(crate) fn is_worth_telling(event: &TableEvent) -> bool {
    use TableEvent as E;
    match event {
        E::Placed { .. } | E::Moved { .. } | E::Changed { .. } | E::Removed { .. } => false,
        E::Played { on, .. } => on.is_none(),
        E::Claimed { owner, .. } => owner.is_none(),
        E::PhaseBegan { phase, .. } => **phase == Phase::Attacks.name(),
        _ => true,
    }
}

/// What an order on file will do.
pub(super) fn filed(order: &Command, names: &Names) -> Option<String> {
    Some(match order {
        Command::Muster(Muster { units, start, finish, .. }) => {
            let works = [("start", start), ("finish", finish)].into_iter().filter(|(_, fiefs)| !fiefs.is_empty());
            let works: String =
                works.map(|(verb, fiefs)| format!(", and {verb} a castle in {}", names.areas(fiefs))).collect();
            let units = units.iter().map(|levy| {
                let fief = levy.fief.as_deref().map_or("the home castle", |fief| names.area(fief));
                format!("{} in {fief}", levy.force())
            });
            let units = Some(Names::join(units)).filter(|it| !it.is_empty());
            format!("muster {}{works}", units.as_deref().unwrap_or("no units"))
        }
        Command::Initiative { die, .. } => format!("roll a {die} for initiative"),
        Command::BuyMerchant {} => "buy a Merchant card".into(),
        Command::SkipMerchant {} => "buy no Merchant card".into(),
        _ => task(order.filed_for()?).into(),
    })
}

/// What an order for this phase is for.
fn task(phase: Phase) -> &'static str {
    match phase {
        Phase::Kingdoms => "choose a kingdom",
        Phase::Castles => "place a castle and a warlord",
        Phase::Deployment => "deploy",
        Phase::Income => "collect taxes",
        Phase::Buying => "muster",
        Phase::Initiative => "choose an initiative die",
        Phase::Merchant => "buy or skip a Merchant card",
        _ => "reinforce",
    }
}

pub(crate) fn asked(Question { player, about, fief, amount }: &Question, names: &Names) -> String {
    let fief = fief.as_deref().map_or("", |fief| names.area(fief));
    let choice = match about {
        Topic::Casualties => format!("which units to lose in {fief}, {amount} in all"),
        Topic::Retreat => format!("whether to retreat from {fief}"),
        Topic::DefendCards => format!("whether to play a card in defence of {fief}"),
        Topic::Home => "to which castle a warlord returns".into(),
        Topic::Prison => format!("which castle holds the warlord taken in {fief}"),
        Topic::Disfavour => format!("whether to pay the Pope {amount} gold"),
        Topic::Vassalise => format!("whether to take vassals for {amount} gold"),
        Topic::Reinforce => format!("what to buy on taking {fief}"),
        Topic::Position => "which place to take in the initiative order".into(),
    };
    format!("{} is asked {choice}.", names.seat(player))
}

/// " by way of A3, collecting 1 swordsman".
fn way(March { via, collect, .. }: &March, names: &Names) -> String {
    let mut words = String::new();
    if !via.is_empty() {
        words += &format!(" by way of {}", Names::join(via.iter().map(|fief| names.area(fief))));
    }
    if !collect.is_empty() {
        words += &format!(", collecting {collect}");
    }
    words
}

/// "1 knight and 2 spearmen in A1; 1 archer in A2".
fn levies(levies: &[Levy], names: &Names) -> String {
    let in_fief = |levies: &[Levy]| {
        format!("{} in {}", Levy::total(levies), levies[0].fief.as_deref().map_or("stock", |fief| names.area(fief)))
    };
    levies.chunk_by(|one, other| one.fief == other.fief).map(in_fief).collect::<Vec<_>>().join("; ")
}

pub(super) fn purchases(units: Force, started: u32, finished: u32) -> String {
    let mut parts: Vec<String> = units.iter().rev().map(|(unit, count)| unit.counted(count)).collect();
    parts.extend((started > 0).then(|| format!("the start of {}", counted(started, "castle"))));
    parts.extend((finished > 0).then(|| format!("the finishing of {}", counted(finished, "castle"))));
    if parts.is_empty() { "nothing".into() } else { Names::join(parts) }
}
