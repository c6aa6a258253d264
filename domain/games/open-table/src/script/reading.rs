//! The functions by which a script reads the table. Each says whose secrets it reads before it looks.

use std::collections::{BTreeSet, VecDeque};

use ledger_engine::prelude::*;
use ledger_engine::record::only;
use ledger_engine::table::Attributes;
use serde_json::{Value, json};

use super::library::{Call, Function, function};
use crate::phases::order;
use crate::state::moderator;

pub const FUNCTIONS: &[Function] = &[
    function("players()", "The seats that have not resigned, in turn order", |call| {
        let table = call.turn.table();
        Ok(json!(Vec::from_iter(order(table).iter().filter(|seat| !table.resigned.contains(*seat)))))
    }),
    function("awaited()", "The seats whose move it is", |call| Ok(json!(call.turn.table().awaiting))),
    function("turn()", "The turn's number, from 1", |call| Ok(call.turn.table().turn.into())),
    function("phase()", "The phase, or `()`", |call| Ok(json!(call.turn.table().phase))),
    function("side_of(seat)", "The seat's side, or else the seat", |call| {
        Ok(call.turn.table().sides.side_of(&call.seat()?).into())
    }),
    function("track(seat, track)", "That seat's value on a track", track),
    function("track(track)", "The value of a shared track", track),
    function("areas()", "Every place", |call| Ok(json!(Vec::from_iter(call.turn.map.ids())))),
    function("areas_of(seat)", "The places that the seat holds openly", |call| {
        let (seat, marks) = (Some(call.seat()?), call.turn.table().marks.iter());
        Ok(json!(Vec::from_iter(marks.filter(|(_, mark)| mark.owner == seat).map(|(id, _)| id))))
    }),
    function("area(area)", "A map of its `id`, `name`, `terrain`, `region`, `owner` and attributes", area),
    function("neighbours(area)", "The places next to it", |call| {
        Ok(json!(call.turn.map.neighbours(&call.area("area")?)))
    }),
    function("distance(from, to)", "The fewest steps between two places, or `()` if there is no way", |call| {
        Ok(json!(path(call)?.map(|path| path.len())))
    }),
    function("path(from, to, avoid)", "A shortest way that enters none of the list `avoid`, or `()`", |call| {
        Ok(json!(path(call)?))
    }),
    function(
        "reach(from, steps, avoid)",
        "Every place within so many steps of any in the list `from`, by ways that enter none of `avoid`: a supply net",
        |call| {
            let (found, ids) = (search(call, call.get("steps")?, None)?, &call.turn.map.graph().ids);
            Ok(json!(Vec::from_iter(ids.iter().zip(found).filter_map(|(id, by)| by.map(|_| id)))))
        },
    ),
    function(
        "piece(piece)",
        "A map of its `id`, `kind`, `owner`, `at`, `count` and attributes, or `()` if it is not on the table",
        |call| Ok(find_piece(call)?.map_or(Value::Null, |id| described(&id, &call.turn.table().pieces[&id]))),
    ),
    function("pieces()", "The map of every piece. Without fog or held orders, secret pieces are left out.", |call| {
        pieces(call, None, None)
    }),
    function("pieces_of(seat)", "Those of one seat", |call| pieces(call, Some(call.seat()?), None)),
    function("pieces_at(area)", "Those in one place", |call| pieces(call, None, Some(call.area("area")?))),
    function("secret_pieces_of(seat)", "The seat's secret pieces", |call| {
        let seat = call.seat()?;
        learn_pieces_of(call, Some(&seat))?;
        let own = call.turn.table().pieces_of(&seat).filter(|(_, piece)| piece.secret);
        Ok(own.map(|(id, piece)| described(id, piece)).collect())
    }),
    function("secrets_of(piece)", "A map of its secret attributes", |call| {
        let id = piece(call)?;
        let owner = call.turn.table().pieces[&id].owner.clone();
        learn_pieces_of(call, owner.as_ref()).map(|()| json!(call.turn.table().pieces[&id].secrets))
    }),
    function(
        "contacts()",
        "In `on_resolve`: a map for each meeting of enemies, of its `places` and its `pieces`",
        |call| {
            call.learn(&only([Actor::Moderator]))?;
            let resolution = call.turn.private(&moderator())?.resolution.unwrap_or_default();
            let contacts = resolution.contacts.iter();
            Ok(contacts.map(|it| json!({"places": it.places, "pieces": Vec::from_iter(it.pieces.keys())})).collect())
        },
    ),
    function("hand(seat)", "The cards in the seat's hand", |call| {
        let seat = call.seat()?;
        call.learn(&only([&seat])).map(|()| json!(call.turn.table().cards.hand(&seat).cards))
    }),
    function(
        "cards_of(seat)",
        "What all can see: a map of how many are `in_hand` and `face_down`, and the list `face_up`",
        |call| {
            let hand = call.turn.table().cards.hand(&call.seat()?);
            Ok(json!({"in_hand": hand.size, "face_down": hand.face_down.len(), "face_up": hand.face_up}))
        },
    ),
    function(
        "card(card)",
        "A map of its `id`, `name`, `text`, `deck`, attributes, and the `kind` that its copies share",
        |call| {
            let (id, cards) = (call.id::<CardId>("card")?, &call.turn.table().cards);
            let unknown = || Rejection::unknown("unknown_card", "card", &id, cards.kinds().keys());
            let card = cards.kinds().get(cards.kind(&id)).ok_or_else(unknown)?;
            let own = json!({"id": id, "kind": card.kind, "name": card.name, "text": card.text, "deck": card.deck});
            Ok(with_attributes(own, [&card.attributes]))
        },
    ),
    function("deck(deck)", "A map of how many cards are `remaining`, and the lists `discards` and `removed`", |call| {
        let deck = call.turn.table().cards.deck(&call.get::<Id>("deck")?)?;
        Ok(json!({"remaining": deck.remaining, "discards": deck.discards, "removed": deck.removed}))
    }),
    function("recall(key)", "What was remembered in public, or `()`", |call| {
        Ok(call.turn.state().memory.get(&call.get::<String>("key")?).cloned().unwrap_or_default())
    }),
    function("recall(seat, key)", "What was remembered for that seat, or for `\"moderator\"`, or `()`", |call| {
        let seat = if call.value("seat") == Actor::Moderator.as_str() { moderator() } else { call.seat()? };
        call.learn(&only([Actor::from(seat.as_str())]))?;
        Ok(call.turn.private(&seat)?.memory.get(&call.get::<String>("key")?).cloned().unwrap_or_default())
    }),
];

fn track(call: &mut Call) -> Verdict<Value> {
    let (track, tracks) = (call.get::<Id>("track")?, &call.turn.table().tracks);
    let spec = tracks.get(&track).ok_or_else(|| Rejection::unknown("unknown_track", "track", &track, tracks.keys()))?;
    let seat = (!spec.shared).then(|| call.seat()).transpose()?;
    call.learn(&call.turn.table().track_audience(&track, seat.as_ref()))?;
    Ok(call.turn.table().track(&track, seat.as_deref().unwrap_or_default()).into())
}

fn area(call: &mut Call) -> Verdict<Value> {
    let (id, map, table) = (call.area("area")?, call.turn.map, call.turn.table());
    let (terrain, owner) = (map.terrain(table, &id), table.owner_of(&id));
    let own = json!({"id": id, "name": map.name(&id), "terrain": terrain, "region": map.region(&id), "owner": owner});
    let layers = [table.marks.get(&id).map(|it| &it.attributes), map.areas().get(&id).map(|it| &it.attributes)];
    Ok(with_attributes(own, layers.into_iter().flatten()))
}

/// The first of a name stands.
fn with_attributes<'a>(mut map: Value, layers: impl IntoIterator<Item = &'a Attributes>) -> Value {
    for (name, value) in layers.into_iter().flatten() {
        if map.get(name.as_str()).is_none() {
            map[name.as_str()] = json!(value);
        }
    }
    map
}

fn described(id: &PieceId, piece: &Piece) -> Value {
    let own = json!({"id": id, "kind": piece.kind, "owner": piece.owner, "at": piece.at, "count": piece.count});
    with_attributes(own, [&*piece.attributes])
}

/// Where an umpire keeps the pieces, their owner knows only what was last published.
fn learn_pieces_of(call: &mut Call, owner: Option<&SeatId>) -> Verdict {
    let is_withheld = call.turn.table().sides.is_screened && crate::umpire::is_withheld(&call.turn);
    call.learn(&call.turn.table().sides.audience(owner.filter(|_| !is_withheld)))
}

fn pieces(call: &mut Call, of: Option<SeatId>, at: Option<AreaId>) -> Verdict<Value> {
    let is_screened = call.turn.table().sides.is_screened;
    if is_screened {
        learn_pieces_of(call, of.as_ref())?;
    }
    let is_meant = |piece: &Piece| {
        (is_screened || !piece.secret)
            && (of.is_none() || piece.owner == of)
            && at.as_ref().is_none_or(|at| piece.at == *at)
    };
    let found = call.turn.table().pieces.iter().filter(|(_, piece)| is_meant(piece));
    Ok(found.map(|(id, piece)| described(id, piece)).collect())
}

/// A secret piece of the order's sender is also found by its short name.
fn find_piece(call: &mut Call) -> Verdict<Option<PieceId>> {
    let (name, table) = (call.id::<PieceId>("piece")?, call.turn.table());
    let own = call.turn.sender.seat().map(|seat| Table::secret_id(Some(seat), &name));
    let found = [Some(name.clone()), own].into_iter().flatten().find(|id| table.pieces.contains_key(id));
    match found.as_ref().map(|id| &table.pieces[id]) {
        Some(piece) if piece.secret || table.sides.is_screened => learn_pieces_of(call, piece.owner.clone().as_ref())?,
        None if table.sides.is_screened || name.contains(':') => learn_pieces_of(call, None)?,
        _ => {}
    }
    Ok(found)
}

/// The argument `piece`, which must be on the table.
pub fn piece(call: &mut Call) -> Verdict<PieceId> {
    let name = call.id::<PieceId>("piece")?;
    let found = find_piece(call)?;
    found.ok_or_else(|| {
        Rejection::unknown("unknown_piece", "piece", &name, call.turn.table().open_pieces().map(|it| it.0))
    })
}

/// For each place within `steps` of the argument `from`, by its number: the place from which it is entered.
fn search(call: &Call, steps: u32, goal: Option<usize>) -> Verdict<Vec<Option<usize>>> {
    let (map, graph) = (call.turn.map, call.turn.map.graph());
    let numbers = |name: &str| -> Verdict<BTreeSet<usize>> {
        let each = call.ids::<AreaId>(name)?.into_iter();
        each.map(|id| map.area(&id).map(|_| graph.number(&id).unwrap_or_default())).collect()
    };
    let (avoided, mut entered_from) = (numbers("avoid")?, vec![None; graph.ids.len()]);
    let mut queue: VecDeque<(usize, u32)> = numbers("from")?.into_iter().map(|start| (start, 0)).collect();
    queue.iter().for_each(|(start, _)| entered_from[*start] = Some(*start));
    while let Some((here, taken)) = queue.pop_front().filter(|(here, taken)| *taken < steps && Some(*here) != goal) {
        for (next, _) in &graph.links[here] {
            if entered_from[*next].is_none() && !avoided.contains(next) {
                entered_from[*next] = Some(here);
                queue.push_back((*next, taken + 1));
            }
        }
    }
    Ok(entered_from)
}

/// The places that are entered.
fn path(call: &Call) -> Verdict<Option<Vec<AreaId>>> {
    let graph = call.turn.map.graph();
    let Some(mut here) = graph.number(&call.area("to")?) else { return Ok(None) };
    let (entered_from, mut path) = (search(call, u32::MAX, Some(here))?, Vec::new());
    while let Some(before) = entered_from[here] {
        if before == here {
            return Ok(Some(path.into_iter().rev().collect()));
        }
        path.push(graph.ids[here].clone());
        here = before;
    }
    Ok(None)
}
