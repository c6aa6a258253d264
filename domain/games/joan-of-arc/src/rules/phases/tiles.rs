//! Phase 6: the event tiles (JA-28 to JA-31, JA-G17), and then Foreign Intervention (JA-2, JA-G13).

use std::cmp::Reverse;

use ledger_engine::prelude::*;
use ledger_engine::table::{Attributes, Rolled};

use crate::model::{CombatKind, Event, EventTiles, Happening};
use crate::rules::flow::Phase;
use crate::rules::hand::Hand;
use crate::{Board, EVENT_DECK, FOREIGN, PRESTIGE, Turn};

impl Happening {
    pub(crate) fn of(tile: &Attributes) -> Option<Happening> {
        match fold(tile.get("event")?.text()?).as_str() {
            // JA-31: the tile and the rulebook have different names for it.
            "uprising" | "insurrection" => Some(Happening::Uprising),
            "bigbattle" => Some(Happening::BigBattle),
            "navalengagement" => Some(Happening::NavalEngagement),
            "truce" => Some(Happening::Truce),
            _ => None,
        }
    }
}

/// Plays the next tile or, when there is none to play, ends the phase with the intervention.
pub(crate) fn step(turn: &mut Turn) -> Verdict {
    let (now, deck) = (&turn.state().this_turn, turn.table().cards.deck(EVENT_DECK)?);
    let may_recycle = turn.readings.event_tiles == EventTiles::Recycled && !deck.discards.is_empty();
    if now.tiles_played < turn.rules.season(now.stance).tiles && (deck.remaining > 0 || may_recycle) {
        return play_tile(turn);
    }
    intervene(turn)?;
    Phase::PlayerTurns.begin(turn);
    Ok(())
}

fn play_tile(turn: &mut Turn) -> Verdict {
    for tile in turn.draw(&EVENT_DECK.into(), Actor::Moderator, 1, true)? {
        let event = turn.table().cards.card(&tile).and_then(|tile| Happening::of(&tile.attributes));
        match turn.readings.event_tiles {
            EventTiles::Removed => {
                turn.emit(TableEvent::CardRemoved { player: Some(Actor::Moderator), card: tile.clone() })
            }
            EventTiles::Recycled => turn.discard(Actor::Moderator, &tile),
        }
        turn.emit_own(Event::TilePlayed { tile, event });
        match event {
            Some(Happening::Uprising) => uprising(turn)?,
            Some(Happening::BigBattle) => call_battle(turn, CombatKind::BigBattle)?,
            Some(Happening::NavalEngagement) => call_battle(turn, CombatKind::NavalEngagement)?,
            Some(Happening::Truce) | None => {}
        }
    }
    Ok(())
}

/// One of the players' towns rises, and is free if a die beats its walls.
fn uprising(turn: &mut Turn) -> Verdict {
    let board = Board::of(turn);
    let mut towns: Vec<AreaId> = board.table.seats.iter().flat_map(|seat| board.towns_of(seat)).cloned().collect();
    towns.sort_by_cached_key(|town| (fold(board.name(town)), town.clone()));
    let Some(town) = roll_for_town(turn, "the town that rises", "JA-G17", &towns)? else { return Ok(()) };
    let board = Board::of(turn);
    let Some(player) = board.table.owner_of(&town).cloned() else { return Ok(()) };
    let needed = board.rules.defence.of(board.walls(&town)) + 1;
    let roll = Roll::new(1, 6, format!("the uprising in {}", board.name(&town))).rule("JA-G17").needing(needed);
    let freed = turn.roll(roll)?.total >= needed;
    turn.emit_own(Event::TownRose { town: town.clone(), player, freed });
    if freed {
        turn.claim(&town, None);
    }
    Ok(())
}

/// The first two of those who hold a yellow card fight: by prestige on land, and by ports at sea.
fn call_battle(turn: &mut Turn, kind: CombatKind) -> Verdict {
    let (board, at_sea) = (Board::of(turn), kind == CombatKind::NavalEngagement);
    let mut ranked = Vec::new();
    for seat in &board.table.order {
        let rank = if at_sea { board.ports_of(seat).len() as i64 } else { board.table.track(PRESTIGE, seat) };
        if Hand::of(turn, seat)?.usual_defender().is_some() && (!at_sea || rank > 0) {
            ranked.push((rank, seat.clone()));
        }
    }
    ranked.sort_by_key(|(rank, _)| Reverse(*rank));
    let mut ranked = ranked.into_iter().map(|(_, seat)| seat);
    turn.emit_own(match (ranked.next(), ranked.next()) {
        (Some(attacker), Some(defender)) => {
            Event::CombatBegan { kind, attacker, defender, from: None, town: None, engineer: false }
        }
        _ => Event::BattleLapsed { kind },
    });
    Ok(())
}

fn intervene(turn: &mut Turn) -> Verdict {
    let towns = turn.rules.intervention_for(turn.table().seats.len());
    let Some(town) = roll_for_town(turn, "Foreign Intervention", "JA-G13", towns)? else { return Ok(()) };
    let taken = Board::of(turn).open_town(&town).is_ok();
    turn.emit_own(Event::Intervened { town: town.clone(), taken });
    if taken {
        turn.claim(&town, Some(&FOREIGN.into()));
    }
    Ok(())
}

/// A die with a side for each town. With one town or none, no die is rolled.
fn roll_for_town(turn: &mut Turn, label: &str, rule: &str, towns: &[AreaId]) -> Verdict<Option<AreaId>> {
    if towns.len() < 2 {
        return Ok(towns.first().cloned());
    }
    let (map, town) = (turn.map, |roll: &Rolled| &towns[roll.total as usize - 1]);
    let name = |roll: &Rolled| map.areas().get(town(roll))?.name.clone();
    let roll = turn.roll_and_read(Roll::new(1, towns.len() as u32, label).rule(rule), name)?;
    Ok(Some(town(&roll).clone()))
}
