//! Taking held orders, and working out which stand.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::rulings::written;
use ledger_engine::table::OnContact;

use super::routes::{Column, Land};
use super::screen::with_the_umpire;
use super::{check_holds_orders, is_withheld};
use crate::{Event, Order, Private, Stage, Turn};

const MAX_VIA: usize = 50;
const MAX_PROSE_BYTES: usize = 64 << 10;

/// What a `move` asks for.
pub struct March {
    pub pieces: Vec<PieceId>,
    pub to: AreaId,
    pub via: Vec<AreaId>,
    pub on_contact: OnContact,
}

/// Until the deadline, and after it from the moderator.
pub fn check_open(turn: &mut Turn) -> Verdict {
    turn.keep_secret([]);
    check_holds_orders(turn)?;
    let is_late = turn.state().stage == Stage::Closed && !turn.sender.moderates();
    if is_withheld(turn) || is_late { Err(with_the_umpire(turn)) } else { Ok(()) }
}

fn own_pieces(turn: &Turn, names: &[PieceId]) -> Verdict<Vec<PieceId>> {
    let (mut ids, seat) = (Vec::new(), turn.sender.seat());
    for id in names.iter().map(|name| turn.own_piece(name)) {
        let id = id?;
        if !seat.is_some_and(|seat| turn.table().sides.commands(seat, turn.table().pieces[&id].owner.as_ref())) {
            return Err(Rejection::forbidden("not_yours", format!("`{id}` is not that player's to order")).at("piece"));
        }
        ids.extend((!ids.contains(&id)).then_some(id));
    }
    if ids.is_empty() { Err(Rejection::malformed("invalid_field", "name a piece").at("pieces")) } else { Ok(ids) }
}

pub fn hold_march(turn: &mut Turn, seat: &SeatId, March { pieces, to, via, on_contact }: March) -> Verdict {
    check_open(turn)?;
    let (ids, table) = (own_pieces(turn, &pieces)?, turn.table());
    turn.map.area(&to).map_err(|error| error.at("to"))?;
    via.iter().try_for_each(|place| turn.map.area(place).map(drop)).map_err(|error| error.at("via"))?;
    if via.len() > MAX_VIA {
        return Err(Rejection::refused("too_long", format!("a route names at most {MAX_VIA} places")).at("via"));
    }
    let mut groups: BTreeMap<&AreaId, Vec<PieceId>> = BTreeMap::new();
    ids.iter().for_each(|id| groups.entry(&table.pieces[id].at).or_default().push(id.clone()));
    let (land, mut events) = (Land::new(turn.setting(), table), Vec::new());
    for (from, pieces) in groups {
        let column = Column::of(pieces.iter().map(|id| &table.pieces[id]));
        if let Some(fixed) = pieces.iter().find(|id| Column::of([&table.pieces[*id]]).allowance == 0) {
            return Err(Rejection::refused("cannot_move", format!("`{fixed}` has no movement points")).at("piece"));
        }
        let stops: Vec<&AreaId> = [from].into_iter().chain(&via).chain([&to]).collect();
        let route = land.route(&column, &stops).map_err(|stop| {
            let (who, from, stop) = (listed(&pieces), turn.map.name(from), turn.map.name(stop));
            Rejection::refused("no_route", format!("there is no way that {who} can take from {from} to {stop}"))
                .at("to")
        })?;
        let turns = column.turns(&land.costs(&column, &route).unwrap_or_default());
        let group = (pieces.len() > 1).then(|| pieces[0].clone());
        let route = if route.len() > 1 { route } else { Vec::new() };
        let order = Order { route, via: via.clone(), group, on_contact, hide: false, turn: table.turn };
        events.push(Event::OrderHeld { player: seat.clone(), pieces, order, turns });
    }
    if events.len() > 1 {
        let detail = "pieces that march together must start in one place; give an order for each place, such as `move all in PLACE to PLACE`";
        return Err(Rejection::refused("not_together", detail).at("with"));
    }
    events.into_iter().for_each(|event| turn.emit_private(seat, event));
    Ok(())
}

pub fn hold_halt(turn: &mut Turn, seat: &SeatId, pieces: &[PieceId], hide: bool) -> Verdict {
    check_open(turn)?;
    let (pieces, order) = (own_pieces(turn, pieces)?, Order { hide, turn: turn.table().turn, ..Order::default() });
    turn.emit_private(seat, Event::OrderHeld { player: seat.clone(), pieces, order, turns: 0 });
    Ok(())
}

pub fn hold_prose(turn: &mut Turn, seat: &SeatId, text: String) -> Verdict {
    check_open(turn)?;
    written(&text, "text")?;
    if turn.private(seat)?.prose.map_or(0, |earlier| earlier.len()) + text.len() > MAX_PROSE_BYTES {
        return Err(Rejection::refused("too_long", "one turn's orders in prose come to at most 64 KiB").at("text"));
    }
    turn.emit_private(seat, Event::ProseHeld { player: seat.clone(), text });
    Ok(())
}

pub fn refuse(turn: &mut Turn, name: &PieceId, reason: String) -> Verdict {
    turn.keep_secret([]);
    if turn.state().stage == Stage::Resolved {
        let detail = "the orders have been carried out; `move` the piece back, or strike the `resolve`";
        return Err(Rejection::refused("turn_resolved", detail));
    }
    let piece = turn.own_piece(name)?;
    let writers = turn.privates()?.iter().filter(|(_, own)| own.orders.contains_key(&piece));
    let players: Vec<SeatId> = writers.map(|(seat, _)| seat.clone()).collect();
    if players.is_empty() {
        return Err(Rejection::refused("no_order", format!("no order is held for `{piece}`")).at("piece"));
    }
    turn.emit_among(&players.clone(), Event::OrderRefused { players, piece, reason });
    Ok(())
}

/// Each piece's order, with its writer. The later stands, and of two from one turn the commander's.
pub fn in_force<'a>(
    table: &Table,
    private: impl IntoIterator<Item = (&'a SeatId, &'a Private)>,
) -> BTreeMap<&'a PieceId, (&'a SeatId, &'a Order)> {
    let mut orders: BTreeMap<&PieceId, (&SeatId, &Order)> = BTreeMap::new();
    let rank = |(seat, order): (&SeatId, &Order)| (order.turn, table.sides.commander_of(seat) == Some(seat));
    for (seat, own) in private {
        let is_theirs =
            |id: &PieceId| table.pieces.get(id).is_some_and(|it| table.sides.commands(seat, it.owner.as_ref()));
        for (id, order) in own.orders.iter().filter(|(id, _)| is_theirs(id)) {
            if orders.get(id).is_none_or(|other| rank(*other) < rank((seat, order))) {
                orders.insert(id, (seat, order));
            }
        }
    }
    orders
}

impl Order {
    /// What is left of it for a piece that has `marched` so. If the piece is off its route, or the ground has changed,
    /// the way is found anew. `None` if there is nowhere left to go.
    pub(super) fn remainder(&self, land: Land, piece: &Piece, marched: &[AreaId]) -> Option<Order> {
        let (column, to) = (Column::of([piece]), self.route.last()?);
        let mut via = self.via.as_slice();
        marched.iter().for_each(|place| via = via.strip_prefix(std::slice::from_ref(place)).unwrap_or(via));
        let rest = self.route.get(marched.len().saturating_sub(1)..).filter(|_| self.route.starts_with(marched));
        let route = match rest.filter(|rest| rest[0] == piece.at && land.costs(&column, rest).is_some()) {
            Some(rest) => rest.to_vec(),
            // A piece that has arrived, and that the umpire has thrown back, does not set out again.
            None if marched.last() == Some(to) => return None,
            None => land.route(&column, &[&piece.at].into_iter().chain(via).chain([to]).collect::<Vec<_>>()).ok()?,
        };
        (route.len() > 1).then(|| Order { route, via: via.to_vec(), ..self.clone() })
    }
}
