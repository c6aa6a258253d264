//! The game's own events in plain words. Dice, draws and tracks are told by the table's events.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{self};

use crate::model::{CombatKind, Command, Event, Happening, Leaning, Pledge, Shown, Side, Stance, Totals};
use crate::rules::flow::{NEW_TURN, Phase};
use crate::{EVENT_DECK, FOREIGN};

pub(crate) fn of(event: &Event, names: &Names) -> Option<String> {
    let words = Words(names);
    words.of_turn(event).or_else(|| words.of_combat(event)).or_else(|| words.of_secret(event))
}

/// Leaves out what the game's own sentences cover, and the steps that are the same in every turn.
pub(crate) fn is_worth_telling(event: &TableEvent) -> bool {
    use TableEvent as E;
    match event {
        E::Claimed { .. } | E::Placed { .. } | E::Removed { .. } => false,
        E::Played { .. } | E::Retrieved { .. } | E::CardRemoved { .. } => false,
        E::Drew { deck, .. } | E::Dealt { deck, .. } => deck != EVENT_DECK,
        E::Discarded { player, .. } => *player != Actor::Moderator,
        E::Adjusted { label, .. } => label.as_deref() != Some(NEW_TURN),
        E::PhaseBegan { phase, .. } => phase != Phase::Deal.id() && phase != Phase::PlayerOrder.id(),
        // The draw of the player order cites no rule, and the order itself is told.
        E::Rolled(roll) => roll.rule.is_some(),
        _ => true,
    }
}

struct Words<'a>(&'a Names<'a>);

impl Words<'_> {
    fn of_turn(&self, event: &Event) -> Option<String> {
        let names = self.0;
        Some(match event {
            Event::FactionTaken { player, name, towns, .. } => {
                let faction = if names.seat(player) == name { String::new() } else { format!(" as {name}") };
                format!("{} starts{faction} in {}.", names.seat(player), self.towns(towns))
            }
            Event::TownsClosed { towns } => format!("Out of the game: {}.", self.towns(towns)),
            Event::LapseNoted(lapse) => lapse.sentence("turn", names),
            Event::Voted { player } => format!("{} voted.", names.seat(player)),
            Event::VotesCounted { war, peace, stance } => {
                let voters = |seats: &[SeatId]| if seats.is_empty() { "nobody".into() } else { names.seats(seats) };
                format!("It is {}. For war: {}. For peace: {}.", stance_name(*stance), voters(war), voters(peace))
            }
            Event::TruceKept {} => "The truce held: it is peace, without a vote.".into(),
            Event::Bought { player, cards, castle, fortresses } => {
                let cards = (*cards > 0).then(|| ruleset::cards(*cards as usize));
                let castle = castle.iter().map(|town| format!("a castle at {}", names.area(town)));
                let fortresses = fortresses.iter().map(|town| format!("a fortress at {}", names.area(town)));
                format!(
                    "{} bought {}.",
                    names.seat(player),
                    or(cards.into_iter().chain(castle).chain(fortresses), "nothing")
                )
            }
            Event::ProtectionChanged { players: Some(players) } if !players.is_empty() => {
                format!("With no yellow card left, {} cannot be attacked this turn.", names.seats(players))
            }
            Event::TilePlayed { tile, event } => {
                let truce = if *event == Some(Happening::Truce) { ", so the next turn is peace" } else { "" };
                format!("The event tile was {}{truce}.", names.card(tile))
            }
            Event::BattleLapsed { kind } => format!("Fewer than two players could fight the {}.", kind.name()),
            Event::TownRose { town, player, freed: true } => {
                format!("{} rose and threw out the garrison of {}.", names.area(town), names.seat(player))
            }
            Event::TownRose { town, player, freed: false } => {
                format!("{} put down the uprising in {}.", names.seat(player), names.area(town))
            }
            Event::Intervened { town, taken: true } => format!("Foreign troops marched into {}.", names.area(town)),
            Event::Intervened { town, taken: false } => {
                format!("{} is out of the game, so no foreign troops came.", names.area(town))
            }
            Event::Expanded { player, towns, from } => {
                let route = from.as_ref().map(|port| format!(" by sea from {}", names.area(port))).unwrap_or_default();
                format!("{} expanded{route} to {}.", names.seat(player), self.towns(towns))
            }
            Event::TurnEnded { player } => format!("{} ended their turn.", names.seat(player)),
            _ => return None,
        })
    }

    fn of_combat(&self, event: &Event) -> Option<String> {
        let names = self.0;
        Some(match event {
            Event::CombatBegan { attacker, defender, from: Some(from), town: Some(town), engineer, .. } => {
                let (from, town, holder) = (names.area(from), names.area(town), self.party(defender));
                let engineer = if *engineer { ", showing an Engineer" } else { "" };
                format!("{} attacked {holder} in {town} from {from}{engineer}.", names.seat(attacker))
            }
            Event::CombatBegan { kind, attacker, defender, .. } => {
                format!("{} met {} in a {}.", names.seat(attacker), names.seat(defender), kind.name())
            }
            Event::AlliesCalled { player, text } => format!("{} called for allies: “{text}”", names.seat(player)),
            Event::PilesShown { attack, defence } => {
                format!("The piles were shown. Attack: {}. Defence: {}.", self.pile(attack), self.pile(defence))
            }
            Event::TotalsCompared { totals: Totals { attack, defence, .. } } => {
                format!("The attack had {attack}, and the defence {defence}.")
            }
            Event::SignOfGodPlayed { player } => {
                format!("{} played Sign of God, so both dice were rolled again.", names.seat(player))
            }
            Event::Retreated { player, card } => {
                format!("{} played Retreat, saving the {}.", names.seat(player), names.card(card))
            }
            Event::CombatEnded { kind, winner, town, conquered } => {
                self.outcome(*kind, winner.as_ref(), town.as_ref(), *conquered)
            }
            _ => return None,
        })
    }

    fn outcome(&self, kind: CombatKind, winner: Option<&SeatId>, town: Option<&AreaId>, conquered: bool) -> String {
        let names = self.0;
        match (winner, town) {
            (Some(winner), Some(town)) if conquered => {
                format!("{} conquered {}.", names.seat(winner), names.area(town))
            }
            (Some(winner), Some(town)) => format!("{} held out for {}.", names.area(town), self.party(winner)),
            (Some(winner), None) => format!("{} won the {}.", names.seat(winner), kind.name()),
            (None, _) => format!("The {} was a draw.", kind.name()),
        }
    }

    fn of_secret(&self, event: &Event) -> Option<String> {
        let (player, deed) = match event {
            Event::VoteSealed { player, stance } => (player, format!("chose {}", stance_name(*stance))),
            Event::DefenceChosen { player, cards } => {
                (player, format!("kept {} as the defence hand", or(self.cards(cards), "no card")))
            }
            Event::PileSealed { player, pile } => (
                player,
                format!("sealed {}", or(self.cards(&pile.cards).chain(points(pile.influence)), "an empty pile")),
            ),
            Event::AidSealed { player, aid: None } => (player, "stayed out of the combat".into()),
            Event::AidSealed { player, aid: Some(aid) } => {
                let side = if aid.side == Side::Attack { "attack" } else { "defence" };
                (player, format!("sealed {} influence for the {side}", aid.influence))
            }
            Event::StandingSet { player, town, against, .. } => {
                let town = town.as_ref().map(|town| format!(" for {}", self.0.area(town)));
                let scope = town.or_else(|| against.as_ref().map(|rival| format!(" against {}", self.party(rival))));
                (player, format!("set standing orders{}", scope.unwrap_or_default()))
            }
            Event::Pledged { player, pledges } => {
                (player, format!("now pledges {}", or(pledges.iter().map(|it| self.pledge(it)), "nothing")))
            }
            Event::OrdersFiled { player, orders } => (player, format!("now has on file {}", filed(orders, self.0))),
            Event::FiledOrdersRead { player, refusals, .. } if !refusals.is_empty() => {
                (player, format!("could not make the filed {}", refusals.join(". Nor the ")))
            }
            _ => return None,
        };
        Some(format!("{} {deed}.", self.0.seat(player)))
    }

    fn pledge(&self, pledge: &Pledge) -> String {
        let leaning = if pledge.leaning == Leaning::For { "for" } else { "against" };
        let town = pledge.town.as_ref().map(|town| format!(" at {}", self.0.area(town))).unwrap_or_default();
        format!("{} influence {leaning} {}{town}", pledge.influence, self.party(&pledge.player))
    }

    fn pile(&self, shown: &Shown) -> String {
        let allies = shown.allies.iter().map(|(ally, given)| format!("{given} influence from {}", self.0.seat(ally)));
        or(self.cards(&shown.cards).chain(points(shown.influence)).chain(allies), "no cards")
    }

    fn cards(&self, cards: &[CardId]) -> impl Iterator<Item = String> {
        cards.iter().map(|card| self.0.card(card).to_owned())
    }

    fn towns(&self, towns: &[AreaId]) -> String {
        self.0.areas(towns)
    }

    fn party<'b>(&'b self, party: &'b SeatId) -> &'b str {
        if party == FOREIGN { "the foreigners" } else { self.0.seat(party) }
    }
}

fn stance_name(stance: Stance) -> &'static str {
    if stance == Stance::War { "war" } else { "peace" }
}

fn points(influence: u32) -> Option<String> {
    (influence > 0).then(|| format!("{influence} influence"))
}

/// The things joined up, or `none` if there are none.
fn or(things: impl Iterator<Item = String>, none: &str) -> String {
    Some(Names::join(things)).filter(|joined| !joined.is_empty()).unwrap_or_else(|| none.into())
}

/// "a purchase of 2 cards and a castle in Paris; an attack on Arras".
pub(super) fn filed(orders: &[Command], names: &Names) -> String {
    let told = |order: &Command| match order {
        Command::Buy { cards, castle, fortresses } => {
            let castle = castle.iter().map(|town| format!("a castle in {}", names.area(town)));
            let fortresses = fortresses.iter().map(|town| format!("a fortress in {}", names.area(town)));
            format!(
                "a purchase of {}",
                Names::join([counted(*cards, "card")].into_iter().chain(castle).chain(fortresses))
            )
        }
        Command::Expand { towns, .. } => format!("an expansion to {}", names.areas(towns)),
        Command::Attack { to, .. } => format!("an attack on {}", names.area(to)),
        _ => "the end of the turn".into(),
    };
    if orders.is_empty() { "nothing".into() } else { orders.iter().map(told).collect::<Vec<_>>().join("; ") }
}
