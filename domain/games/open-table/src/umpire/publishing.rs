//! `publish`: the story for all, a briefing for each seat, and a report for each party.

use std::collections::{BTreeMap, BTreeSet};

use ledger_engine::campaign::MAX_PICTURES;
use ledger_engine::prelude::*;
use ledger_engine::record::Digest;
use ledger_engine::rulings::written;
use ledger_engine::table::{Handling, OnContact};

use super::orders::in_force;
use super::routes::Land;
use super::{check_holds_orders, handling, reports};
use crate::pieces::seats;
use crate::state::moderator;
use crate::{Contact, Delivery, Encounter, Event, Order, Stage, Turn};

#[derive(Default)]
pub struct Story {
    pub text: Option<String>,
    pub notes: BTreeMap<Id, String>,
    pub pictures: Vec<Digest>,
}

pub fn leave_note(turn: &mut Turn, to: &[SeatId], text: String) -> Verdict {
    turn.keep_secret([]);
    check_holds_orders(turn)?;
    written(&text, "text")?;
    let to = seats(turn, to, "to")?;
    turn.emit_private(Actor::Moderator, Event::NoteLeft { to, text });
    Ok(())
}

pub fn publish(turn: &mut Turn, Story { text, notes, pictures }: Story) -> Verdict {
    check_holds_orders(turn)?;
    if handling(turn.scenario, turn.table()) != Handling::AtOnce && turn.state().stage != Stage::Resolved {
        return Err(Rejection::refused("not_resolved", "the held orders have not been carried out; `resolve` first"));
    } else if turn.table().phase.is_none() && turn.table().pieces.is_empty() {
        return Err(Rejection::refused(
            "no_pieces",
            "there are no pieces yet; load them first, on the Set-up page or by mail",
        ));
    } else if pictures.len() > MAX_PICTURES {
        let detail = format!("a story has at most {MAX_PICTURES} pictures");
        return Err(Rejection::refused("too_many_pictures", detail).at("pictures"));
    }
    let mut papers = turn.private(&moderator())?;
    for (name, note) in notes.into_iter().filter(|(_, note)| !note.trim().is_empty()) {
        let readers = seats(turn, &[name.into()], "notes")?;
        readers.into_iter().for_each(|seat| papers.notes.entry(seat).or_default().push(note.clone()));
    }
    let (setting, table, private) = (turn.setting().clone(), turn.table().clone(), turn.privates()?.clone());
    turn.emit(TableEvent::Published { turn: table.turn, text: text.filter(|text| !text.trim().is_empty()), pictures });
    let (land, resolution) = (Land::new(&setting, &table), papers.resolution.clone().unwrap_or_default());
    let engaged = resolution.contacts.iter().flat_map(|contact| &contact.pieces);
    let withdrawn: BTreeSet<&PieceId> =
        engaged.filter(|(_, it)| it.on_contact == OnContact::Withdraw).map(|(id, _)| id).collect();
    let mut standing: BTreeMap<&SeatId, BTreeMap<PieceId, Order>> = BTreeMap::new();
    let orders = in_force(&table, private.iter());
    for (id, (writer, order)) in orders.clone().into_iter().filter(|(id, _)| !withdrawn.contains(id)) {
        let marched = resolution.marches.get(id).map_or(&[][..], Vec::as_slice);
        let rest = match papers.resolution {
            Some(_) => order.remainder(land, &table.pieces[id], marched),
            None => Some(order.clone()),
        };
        standing.entry(writer).or_default().extend(rest.map(|rest| (id.clone(), rest)));
    }
    for seat in table.seats.iter() {
        let arrived = papers.dispatches.iter().filter(|(_, it)| {
            it.to.contains(seat) && it.due(seat, &setting, &table).is_some_and(|due| due <= table.turn)
        });
        let deliveries = arrived.map(|(id, it)| Delivery {
            id: id.clone(),
            from: it.from.clone(),
            turn: it.turn,
            text: it.text.clone(),
        });
        let given =
            private.get(seat).into_iter().flat_map(|own| &own.orders).filter(|(_, order)| order.turn == table.turn);
        let overruled = given.filter(|(id, _)| orders.get(id).is_some_and(|(writer, _)| *writer != seat));
        let briefed = Event::Briefed {
            overruled: overruled.map(|(id, _)| id.clone()).collect(),
            player: seat.clone(),
            notes: papers.notes.get(seat).cloned().unwrap_or_default(),
            deliveries: deliveries.collect(),
            encounters: resolution.contacts.iter().filter_map(|contact| encounter(&table, contact, seat)).collect(),
            orders: standing.remove(seat).unwrap_or_default(),
        };
        turn.emit_private(seat, briefed);
    }
    reports::in_full(turn)
}

/// A contact as a seat knows it, if its party had a piece there.
fn encounter(table: &Table, contact: &Contact, seat: &SeatId) -> Option<Encounter> {
    let sides = &table.sides;
    let is_ours = |owner: &SeatId| sides.party_of(owner) == sides.party_of(seat);
    let own = contact.pieces.iter().filter(|(_, piece)| piece.owner.as_ref().is_some_and(is_ours));
    let pieces: Vec<PieceId> = own.map(|(id, _)| id.clone()).collect();
    let enemies = || {
        contact.pieces.values().filter(|it| it.owner.as_ref().is_none_or(|it| sides.side_of(it) != sides.side_of(seat)))
    };
    let met: BTreeSet<Id> = enemies().filter_map(|it| Some(sides.side_of(it.owner.as_ref()?).into())).collect();
    let (places, only_dummies) = (contact.places.clone(), enemies().all(|piece| piece.is_dummy));
    (!pieces.is_empty()).then(|| Encounter { places, pieces, sides: met.into_iter().collect(), only_dummies })
}
