//! Telling each party what it now knows. Every party gets exactly one event, empty or not, so counting tells nothing.

use std::collections::{BTreeMap, BTreeSet};

use ledger_engine::prelude::*;
use ledger_engine::record::only;
use ledger_engine::table::{Attribute, Fog, Knowledge, Marches, Party, Pieces, Sighting, Update};

use super::routes::Land;
use super::sight::{Lookouts, stands};
use crate::pieces::{Selection, seats};
use crate::state::moderator;
use crate::{Event, Private, Turn};

/// A party's sightings that are new or have changed, and those that it forgets.
#[derive(Default)]
struct Seen {
    sightings: BTreeMap<Id, Sighting>,
    forgotten: Vec<Id>,
}

/// Tells each party of its own pieces, and leaves its sightings as they were.
pub fn of_pieces(turn: &mut Turn) -> Verdict {
    tell(turn, &Marches::new(), BTreeMap::new());
    Ok(())
}

/// Tells each party of its own pieces, and of what they see.
pub fn in_full(turn: &mut Turn) -> Verdict {
    let (papers, setting, table) = (turn.private(&moderator())?, turn.setting().clone(), turn.table().clone());
    let (parties, land) = (table.sides.parties(&table.seats), Land::new(&setting, &table));
    let (mut seen, mut ids) = (BTreeMap::new(), BTreeMap::new());
    match &setting.scenario.fog {
        Some(fog) => {
            let (lookouts, stands) = (Lookouts::new(land, &table, fog, &parties), stands(land, &table));
            let pieces: Vec<(&PieceId, &Piece)> = table.pieces.iter().collect();
            for (number, party) in parties.iter().enumerate() {
                let in_sight =
                    lookouts.seen_by(number, &stands).into_iter().map(|(piece, is_near)| (pieces[piece].0, is_near));
                let (news, named) = Observer { table: &table, fog, party, papers: &papers }.update(in_sight.collect());
                seen.insert(party.id.clone(), news);
                ids.extend((!named.is_empty()).then(|| (party.id.clone(), named)));
            }
            turn.emit_private(Actor::Moderator, Event::SightingsNamed { ids });
        }
        None => seen.extend(parties.iter().map(|party| {
            let forgotten = table.known_to(Some(&party.id)).sightings.keys().cloned().collect();
            (party.id.clone(), Seen { forgotten, ..Seen::default() })
        })),
    }
    tell(turn, &papers.resolution.map(|it| it.marches.clone()).unwrap_or_default(), seen);
    Ok(())
}

fn tell(turn: &mut Turn, marches: &Marches, mut seen: BTreeMap<Id, Seen>) {
    let table = turn.table().clone();
    let open = table.open_pieces().map(|(id, piece)| (id.clone(), Piece { secrets: BTreeMap::new(), ..piece.clone() }));
    let update = Update::between(&table.known_to(None).pieces, &open.collect(), marches);
    if !is_default(&update) {
        turn.emit(TableEvent::Reported { side: None, update, sightings: BTreeMap::new(), forgotten: Vec::new() });
    }
    // A preview has no other party's knowledge to go by.
    for party in table
        .sides
        .parties(&table.seats)
        .iter()
        .filter(|it| it.seats.iter().any(|seat| turn.knows(seat)))
        .collect::<Vec<_>>()
    {
        let (known, owners) = (table.known_to(Some(&party.id)).pieces, confided(&table, party));
        let own = table.pieces.iter().filter(|(id, piece)| {
            piece.owner.as_ref().is_some_and(|owner| owners.contains(owner))
                && (piece.secret || !piece.secrets.is_empty() || known.contains_key(*id))
        });
        let own: Pieces = own.map(|(id, piece)| (id.clone(), piece.clone())).collect();
        let (Seen { sightings, forgotten }, update) =
            (seen.remove(&party.id).unwrap_or_default(), Update::between(&known, &own, marches));
        turn.emit_to(
            only(&party.seats),
            TableEvent::Reported { side: Some(party.id.clone()), update, sightings, forgotten },
        );
    }
}

/// The seats whose pieces a party knows in full.
fn confided<'a>(table: &'a Table, party: &Party) -> BTreeSet<&'a SeatId> {
    let is_confided =
        |owner: &&SeatId| table.sides.audience(Some(owner)).is_some_and(|it| it.contains(&party.seats[0]));
    table.seats.iter().filter(is_confided).collect()
}

struct Observer<'a> {
    table: &'a Table,
    fog: &'a Fog,
    party: &'a Party,
    papers: &'a Private,
}

impl<'a> Observer<'a> {
    /// `in_sight` says of each piece whether it is at close quarters. Also returns the ids of the new sightings.
    fn update(&self, mut in_sight: BTreeMap<&'a PieceId, bool>) -> (Seen, BTreeMap<PieceId, Id>) {
        let Knowledge { sightings: old, .. } = self.table.known_to(Some(&self.party.id));
        let (ids, owners) = (
            self.papers.sighting_ids.get(&self.party.id).cloned().unwrap_or_default(),
            confided(self.table, self.party),
        );
        let is_stranger =
            |piece: &Piece| piece.secret && piece.owner.as_ref().is_none_or(|owner| !owners.contains(owner));
        let shown: BTreeSet<&PieceId> = self.papers.disclosures.get(&self.party.id).into_iter().flatten().collect();
        let (mut glimpses, met) = self.in_the_course_of_the_turn();
        in_sight.extend(shown.iter().map(|id| (*id, true)));
        glimpses.extend(in_sight.keys().filter_map(|id| Some((*id, &self.table.pieces.get(*id)?.at))));
        let mut fresh: Vec<(Sighting, &PieceId)> = Vec::new();
        for (id, at) in glimpses {
            let Some(piece) = self.table.pieces.get(id).filter(|piece| is_stranger(piece)) else { continue };
            let facts = self.facts(id, piece, in_sight.get(id) == Some(&true) || met.contains(id), shown.contains(id));
            let side = piece.owner.as_ref().map(|owner| self.table.sides.side_of(owner).into());
            fresh.push((
                Sighting { at: at.clone(), side, turn: self.table.turn, current: in_sight.contains_key(id), facts },
                id,
            ));
        }
        // New ids follow what is seen, so that they say nothing of the pieces' names.
        fresh.sort();
        let (mut new, mut named) = (BTreeMap::new(), BTreeMap::new());
        for (sighting, piece) in fresh {
            let next = Id::from(format!("s{}", ids.len() + named.len() + 1));
            new.insert(ids.get(piece).unwrap_or_else(|| named.entry(piece.clone()).or_insert(next)).clone(), sighting);
        }
        let mut forgotten = Vec::new();
        for (piece, id, was) in ids.iter().filter_map(|(piece, id)| Some((piece, id, old.get(id)?))) {
            // A piece that was destroyed out of sight keeps its marker.
            let is_accounted_for = self.table.pieces.get(piece).map_or(met.contains(piece), |it| !is_stranger(it));
            let is_stale = self.fog.memory.is_some_and(|turns| self.table.turn.saturating_sub(was.turn) > turns);
            match new.contains_key(id) {
                true => {}
                false if is_accounted_for || is_stale => forgotten.push(id.clone()),
                false => _ = new.insert(id.clone(), Sighting { current: false, ..was.clone() }),
            }
        }
        forgotten.sort();
        new.retain(|id, sighting| old.get(id) != Some(sighting));
        (Seen { sightings: new, forgotten }, named)
    }

    /// Where the party last saw each piece as the turn was resolved, and the pieces that it met.
    fn in_the_course_of_the_turn(&self) -> (BTreeMap<&'a PieceId, &'a AreaId>, BTreeSet<&'a PieceId>) {
        let (mut glimpses, mut met) = (BTreeMap::new(), BTreeSet::new());
        let Some(resolution) = self.papers.resolution.as_deref() else { return (glimpses, met) };
        for contact in &resolution.contacts {
            let is_ours = |owner: &Option<SeatId>| owner.as_ref().is_some_and(|it| self.party.seats.contains(it));
            if contact.pieces.values().any(|piece| is_ours(&piece.owner)) {
                for id in contact.pieces.keys() {
                    let now = self.table.pieces.get(id).map(|piece| &piece.at);
                    let mut trail = resolution.marches.get(id).into_iter().flatten().rev().chain(now);
                    glimpses.insert(id, trail.find(|at| contact.places.contains(at)).unwrap_or(&contact.places[0]));
                    met.insert(id);
                }
            }
        }
        let seen = resolution.glimpses.get(&self.party.id).into_iter().flatten();
        seen.for_each(|(id, at)| _ = glimpses.entry(id).or_insert(at));
        (glimpses, met)
    }

    fn facts(&self, id: &PieceId, piece: &Piece, is_near: bool, is_shown: bool) -> BTreeMap<Id, Attribute> {
        let (rounding, all) =
            (if is_shown { 1 } else { i64::from(self.fog.rounding.max(1)) }, ["kind", "count", "name"].map(Id::from));
        let told = self.fog.reveals.iter().chain(self.fog.contact_reveals.iter().filter(|_| is_near));
        let fact = |name: &Id| match name.as_str() {
            "kind" => Some(piece.kind.as_str().into()),
            "count" => Some((((i64::from(piece.count) + rounding / 2) / rounding).max(1) * rounding).into()),
            "name" => piece.attributes.get(name).cloned().or(id.rsplit(':').next().map(Attribute::from)),
            "owner" => piece.owner.as_deref().map(Attribute::from),
            _ => piece.attributes.get(name).cloned(),
        };
        told.chain(all.iter().filter(|_| is_shown)).filter_map(|name| Some((name.clone(), fact(name)?))).collect()
    }
}

/// Shows pieces, or a track's values, to the seats named. The pieces also go on the map of each party that is all there.
pub fn disclose(turn: &mut Turn, selection: &Selection, track: Option<Id>, to: &[SeatId]) -> Verdict {
    turn.keep_secret([]);
    let (to, table) = (seats(turn, to, "to")?, turn.table());
    let (mut pieces, mut values) = (BTreeMap::new(), BTreeMap::new());
    if let Some(track) = &track {
        let unknown = || Rejection::unknown("unknown_track", "track", track, table.tracks.keys()).at("track");
        let holders: Vec<Actor> = match (table.tracks.get(track).ok_or_else(unknown)?.shared, &selection.of) {
            (true, _) => vec![Actor::Ledger],
            (false, Some(of)) => seats(turn, std::slice::from_ref(of), "of")?.iter().map(Actor::from).collect(),
            (false, None) => {
                return Err(Rejection::refused("no_player", format!("say whose: `disclose {track} of PLAYER to …`")));
            }
        };
        values.extend(holders.into_iter().map(|holder| (holder.clone(), table.track(track, &holder))));
    } else if selection.pieces.is_empty() && selection.at.is_none() {
        return Err(Rejection::malformed("invalid_field", "say what to show: `pieces`, `at` or `track`"));
    } else {
        // A dummy stays one, and what a piece's owner keeps secret stays so.
        let outward = |piece: &Piece| Piece {
            attributes: Default::default(),
            secrets: BTreeMap::new(),
            secret: false,
            ..piece.clone()
        };
        pieces.extend(selection.find(turn)?.into_iter().map(|id| (id.clone(), outward(&table.pieces[&id]))));
    }
    let parties =
        table.sides.parties(&table.seats).into_iter().filter(|it| it.seats.iter().all(|seat| to.contains(seat)));
    let parties = parties.filter(|_| table.sides.has_fog && track.is_none()).map(|party| party.id).collect();
    turn.emit_among(&to.clone(), Event::Disclosed { to, pieces, track, values, parties });
    if turn.table().sides.has_fog && !super::is_withheld(turn) { in_full(turn) } else { Ok(()) }
}
