//! Choosing pieces, and changing many at once.

use std::collections::BTreeSet;

use ledger_engine::prelude::*;
use ledger_engine::table::{Amount, Attribute, OnContact, TableCommand};

use crate::Turn;

/// Pieces by name, or by their place and their owner.
pub struct Selection {
    pub pieces: Vec<PieceId>,
    pub at: Option<AreaId>,
    pub of: Option<SeatId>,
}

impl Selection {
    /// Of all in a place, a player means those that they may order.
    pub fn find(&self, turn: &Turn) -> Verdict<Vec<PieceId>> {
        let table = turn.table();
        let owners = self.of.as_ref().map(|name| seats(turn, std::slice::from_ref(name), "of")).transpose()?;
        self.at.iter().try_for_each(|at| turn.map.place(at)).map_err(|error| error.at("at"))?;
        let mut found: Vec<PieceId> = self.pieces.iter().map(|name| turn.own_piece(name)).collect::<Verdict<_>>()?;
        if found.is_empty() && (self.at.is_some() || owners.is_some()) {
            let is_meant = |piece: &Piece| {
                self.at.as_ref().is_none_or(|at| piece.at == *at)
                    && owners.as_ref().is_none_or(|owners| piece.owner.as_ref().is_some_and(|it| owners.contains(it)))
                    && turn.sender.seat().is_none_or(|seat| table.sides.commands(seat, piece.owner.as_ref()))
            };
            found.extend(table.pieces.iter().filter(|(_, piece)| is_meant(piece)).map(|(id, _)| id.clone()));
        }
        found.sort();
        found.dedup();
        Ok(found)
    }
}

/// A list of seats and sides, as seats.
pub fn seats(turn: &Turn, names: &[SeatId], field: &str) -> Verdict<Vec<SeatId>> {
    let seats = turn.table().sides.expand(names);
    if seats.is_empty() {
        return Err(Rejection::malformed("invalid_field", "name a player or a side").at(field));
    }
    turn.seats_named(&seats, field).map(|()| seats)
}

pub fn modify(turn: &mut Turn, selection: &Selection, attribute: Option<&Id>, by: &Attribute) -> Verdict {
    let (by, mut pieces) = (Amount::read(by).map_err(|error| error.at("by"))?, selection.find(turn)?);
    let is_a_loss = attribute.is_none() && matches!(by, Amount::Number(..0) | Amount::Percent(..0));
    if !is_a_loss && !turn.sender.moderates() && turn.scenario.holds_orders() {
        return Err(Rejection::forbidden("moderator_only", "nobody would see this, so a player may only take losses"));
    }
    // Of all in a place, only those that have the attribute are meant.
    if let Some(name) = attribute.filter(|name| selection.pieces.is_empty() && *name != "count") {
        let has_it = |piece: &Piece| piece.attributes.contains_key(name) || piece.secrets.contains_key(name);
        pieces.retain(|id| has_it(&turn.table().pieces[id]));
    }
    if pieces.is_empty() {
        return Err(Rejection::refused(
            "no_pieces",
            "that is no piece; name some, or write `modify all in PLACE by -5%`",
        ));
    }
    let decided = pieces.iter().try_for_each(|piece| turn.modify(piece, attribute, by));
    // Which pieces were there may be a secret.
    turn.keep_secret([]);
    decided
}

/// The first of `prefix-1`, `prefix-2`, … that is free.
pub(crate) fn unused(prefix: &str, is_taken: impl Fn(&str) -> bool) -> Id {
    (1_u64..).map(|number| format!("{prefix}-{number}")).find(|id| !is_taken(id)).expect("numbers never run out").into()
}

/// The move of every piece in a place that the sender may order.
pub fn stack_move(
    turn: &Turn,
    from: Option<AreaId>,
    to: AreaId,
    via: Vec<AreaId>,
    on_contact: Option<OnContact>,
) -> Verdict<TableCommand> {
    let from = &from.map_or_else(|| only_place(turn, &to), Ok)?;
    turn.map.place(from).map_err(|error| error.at("from"))?;
    let table = turn.table();
    let is_own = |piece: &Piece| turn.sender.seat().is_none_or(|seat| table.sides.commands(seat, piece.owner.as_ref()));
    let mut own = table.pieces_at(from).filter(|(_, piece)| is_own(piece)).map(|(id, _)| id.clone());
    let piece =
        own.next().ok_or_else(|| Rejection::refused("no_pieces", format!("you have no piece at {from}")).at("from"))?;
    Ok(TableCommand::Move { piece, to, with: own.collect(), via, on_contact })
}

/// Where all the sender's pieces are. One entry does not move several stacks, since its size would tell how many there are.
fn only_place(turn: &Turn, to: &AreaId) -> Verdict<AreaId> {
    let own = turn
        .table()
        .pieces
        .values()
        .filter(|piece| piece.owner.is_some() && piece.owner.as_ref() == turn.sender.seat());
    let places: BTreeSet<&AreaId> = own.map(|piece| &piece.at).filter(|at| *at != to).collect();
    let detail = match Vec::from_iter(&places)[..] {
        [only] => return Ok((*only).clone()),
        [] => format!("say which pieces, as in `move all in PLACE to {to}`"),
        [first, ..] => format!(
            "your pieces are in {}; give one order for each place, such as `move all in {first} to {to}`",
            listed(places.iter().map(|place| turn.map.name(place)))
        ),
    };
    Err(Rejection::refused("not_together", detail).at("from"))
}
