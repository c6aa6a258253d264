//! Unknown hexes and the cards that reveal them (FW-35, FW-36).

use ledger_engine::prelude::*;

use super::{quests, vikings};
use crate::model::{Cause, Event, Feature, Find, MONEY, Party, WILDERNESS};
use crate::rules::board::{MINE, RICH_SOIL, RUINS};
use crate::rules::pieces;
use crate::rules::winter::cards::{JOKER, rank, return_hidden_discards};
use crate::{Board, Turn};

/// Draws wilderness cards. The hidden discards are shuffled in with the others when the deck runs out.
pub(crate) fn draw(turn: &mut Turn, seat: &SeatId, count: u32, face_up: bool) -> Verdict<Vec<CardId>> {
    if turn.table().cards.deck(WILDERNESS)?.remaining < count {
        return_hidden_discards(turn, WILDERNESS)?;
    }
    turn.draw(&WILDERNESS.into(), seat, count, face_up)
}

/// Fixes a hex by a card that the player holds, drawing on after a Joker. Returns the find, and whether it has ruins.
pub(crate) fn reveal(turn: &mut Turn, seat: &SeatId, hex: &AreaId, card: Option<CardId>) -> Verdict<(Find, bool)> {
    let (mut cards, mut next) = (Vec::new(), card);
    let mut find = Find::default();
    while let Some(card) = next.take() {
        match rank(turn.table(), &card) {
            JOKER => next = draw(turn, seat, 1, true)?.pop(),
            rank => find = turn.rules.wilderness.get(rank).copied().unwrap_or_default(),
        }
        cards.push(card);
    }
    let has_ruins = cards.iter().any(|card| rank(turn.table(), card) == JOKER);
    cards.iter().for_each(|card| turn.discard(seat, card));
    let found = [
        (Feature::Mine, Some(MINE), find.mine),
        (Feature::RichSoil, Some(RICH_SOIL), find.rich_soil),
        (Feature::City, None, find.buildings > 0 && !Board::of(turn).is_settled(hex)),
        (Feature::Ruins, Some(RUINS), has_ruins),
    ];
    let found = found.iter().filter(|(.., is_there)| *is_there);
    let features: Vec<Feature> = found.clone().map(|(feature, ..)| *feature).collect();
    let attributes = found.filter_map(|(_, name, _)| Some(((*name)?.into(), Some(true.into())))).collect();
    let has_city = features.contains(&Feature::City);
    turn.emit_own(Event::Explored { player: seat.clone(), hex: hex.clone(), terrain: find.terrain, features });
    turn.emit(TableEvent::Marked { area: hex.clone(), terrain: Some(find.terrain.name().into()), attributes });
    if has_city {
        pieces::found_city(turn, hex, find.buildings, None);
    }
    Ok((find, has_ruins))
}

/// What a card would make of a hex, such as "Ace of spades: mountain, with a mine".
pub(crate) fn foretold(board: &Board, card: &CardId) -> String {
    let (name, rank) = (board.table.cards.card(card).map_or("", |card| &card.name), rank(&board.table, card));
    let find = board.rules.wilderness.get(rank).copied().unwrap_or_default();
    let features =
        [(find.mine, ", with a mine"), (find.rich_soil, ", with rich soil"), (find.buildings > 0, ", with a city")];
    match rank {
        JOKER => format!("{name}: ruins, on the land of the next card drawn."),
        _ => {
            format!("{name}: {}{}.", find.terrain.name(), features.map(|(has, it)| if has { it } else { "" }).concat())
        }
    }
}

/// A group has entered an unknown hex. Returns what is left of the group.
pub(crate) fn discover(
    turn: &mut Turn,
    seat: &SeatId,
    mut party: Party,
    from: &AreaId,
    hex: &AreaId,
) -> Verdict<Party> {
    let card = draw(turn, seat, 1, true)?.pop();
    let (find, has_ruins) = reveal(turn, seat, hex, card)?;
    pieces::note_way_out(turn, &party.leaders, from, hex);
    if find.loss_dice > 0 {
        let killed = pieces::roll(turn, find.loss_dice, "stands killed by hostile natives", Some(seat), "FW-35")?;
        party.force = pieces::lose_stands(turn, seat, hex, &party.force, killed, Cause::Natives)?;
        vikings::count_losses(turn)?;
        party = party.within(Board::of(turn).party(seat, hex));
    }
    if find.gift_dice > 0 {
        let gift = pieces::roll(turn, find.gift_dice, "the natives' gift", Some(seat), "FW-35")?;
        turn.adjust(MONEY, seat, gift.into(), "the natives' gift");
    }
    let board = Board::of(turn);
    if let Some(hero) = party.leaders.iter().find(|leader| has_ruins && board.is_hero(leader)) {
        quests::roll(turn, seat, hero)?;
        party = party.within(Board::of(turn).party(seat, hex));
    }
    Ok(party)
}
