//! The position in words, from the state as its reader sees it.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Survey, capital, cards};
use ledger_engine::table::{Game, HolderView, TableView};

use super::Section;
use super::form::listed;
use crate::sentences::{card_text, described, feature, sighted};

/// A section is cut here. `/state` has the rest.
const MAX_LINES: usize = 150;
/// The most hexes listed for one terrain.
const MAX_HEXES: usize = 100;

struct Sight<'a> {
    view: TableView,
    names: Names<'a>,
    table: &'a Table,
    survey: Survey,
    reader: &'a Reader,
    is_freeform: bool,
}

/// The game's own lines, the reader's seat, the other seats, and then what is nobody's.
pub(super) fn sections(campaign: &Campaign, reader: &Reader) -> Vec<Section> {
    let (setup, names) = (campaign.setup(), campaign.names());
    let seen = campaign.game_for(campaign, reader);
    let own_lines = setup.rulebook.rules.position_lines(&seen, reader, &names);
    let sight = Sight::new(campaign, &seen, reader);
    let is_reader = |seat: &SeatId| matches!(reader, Reader::Seat(own) if own == seat);
    let (mut seats, principals) = (Vec::from_iter(campaign.seats()), super::principals(campaign, reader));
    seats.sort_by_key(|seat| !is_reader(&seat.id));
    let mut sections = vec![section("The game", own_lines)];
    sections.push(section("Sightings", sighted(&names, sight.view.sightings.iter().flat_map(BTreeMap::values))));
    for seat in seats {
        sections.push(if is_reader(&seat.id) {
            section(&format!("{} (you)", seat.name), sight.seat(&seat.id))
        } else if principals.contains(&&seat.id) {
            let principal = Reader::Seat(seat.id.clone());
            let seen = campaign.game_for(campaign, &principal);
            section(&format!("{} (you are deputy)", seat.name), Sight::new(campaign, &seen, &principal).seat(&seat.id))
        } else {
            section(&seat.name, sight.seat(&seat.id))
        });
    }
    let owners =
        sight.view.pieces.values().map(|piece| &piece.owner).chain(sight.view.areas.values().map(|area| &area.owner));
    let mut sides: Vec<&SeatId> = owners.flatten().filter(|owner| !sight.view.players.contains_key(*owner)).collect();
    sides.sort();
    sides.dedup();
    sections.extend(sides.into_iter().map(|side| section(&capital(side), sight.ground(Some(side)))));
    let is_own_business = |holder: &&HolderView| setup.rulebook.about.is_freeform || holder.hand.is_some();
    sections.extend(
        sight
            .view
            .moderator
            .iter()
            .filter(is_own_business)
            .map(|holder| section("The moderator", sight.holding(holder, false))),
    );
    sections.push(section("The rest of the map", [sight.ground(None), sight.land()].concat()));
    sections.push(section("The table", [sight.table(), disputes(campaign)].concat()));
    let codes = "A code in brackets cites a rule by its number, for a dispute. No order needs it.";
    let codes = sight.survey.key.first().filter(|_| !campaign.setup().rulebook.about.is_freeform).map(|_| codes.into());
    sections.push(section("The rules in brief", sight.survey.key.iter().cloned().chain(codes).collect()));
    sections.retain(|section| !section.lines.is_empty());
    sections
}

/// A place, and then each of its neighbours.
pub(super) fn around(campaign: &Campaign, reader: &Reader, place: &str) -> Vec<String> {
    let (map, seen) = (&campaign.setting().map, campaign.game_for(campaign, reader));
    let sight = Sight::new(campaign, &seen, reader);
    let describe = |id: &str| {
        let owner = seen.table.owner_of(id).map(|owner| format!("held by {}", sight.names.seat(owner)));
        let effect = map.terrain(&seen.table, id).and_then(|terrain| sight.survey.terrain.get(terrain));
        let facts: Vec<String> =
            sight.facts(id).into_iter().chain(effect.filter(|it| !it.is_empty()).cloned()).chain(owner).collect();
        let pieces = seen.table.pieces_at(id).filter_map(|(id, piece)| {
            let owner = piece.owner.as_ref().map(|owner| format!("{}: ", sight.names.seat(owner)));
            Some(format!("  {}{}", owner.unwrap_or_default(), sight.piece(id, piece)?))
        });
        let here = sight.view.sightings.iter().flat_map(BTreeMap::values).filter(|it| it.at == id);
        let pieces = pieces.chain(sighted(&sight.names, here).into_iter().map(|line| format!("  {line}")));
        let colon = if facts.is_empty() { "" } else { ": " };
        [format!("{}{colon}{}", sight.area(id), facts.join(", "))].into_iter().chain(pieces).collect::<Vec<_>>()
    };
    let neighbours: Vec<String> = sight.neighbours(place).into_iter().flat_map(|next| describe(next)).collect();
    let heading = (!neighbours.is_empty()).then(|| "\nNext to it:".into());
    section("", describe(place).into_iter().chain(heading).chain(neighbours).collect()).lines
}

fn section(title: &str, mut lines: Vec<String>) -> Section {
    if lines.len() > MAX_LINES {
        let more = lines.split_off(MAX_LINES).len();
        lines.push(format!("And {more} more lines, which the state holds."));
    }
    Section { title: title.into(), lines }
}

fn disputes(campaign: &Campaign) -> Vec<String> {
    let open = campaign.open_disputes();
    open.map(|dispute| format!("Dispute {} is open, about entry {}.", dispute.id, dispute.seq)).collect()
}

fn tracks(table: &Table, values: &BTreeMap<Id, i64>) -> Option<String> {
    let values: Vec<String> =
        values.iter().map(|(id, value)| format!("{} {}", words(id), table.tracks[id].show(*value))).collect();
    (!values.is_empty()).then(|| values.join(", "))
}

impl<'a> Sight<'a> {
    fn new(campaign: &'a Campaign, seen: &'a Game, reader: &'a Reader) -> Self {
        let (setup, names) = (campaign.setup(), campaign.names());
        let view = seen.table.view(&campaign.effective_reader(reader, campaign.seq()));
        Sight {
            view,
            survey: setup.rulebook.rules.survey(seen, &names),
            names,
            table: &seen.table,
            reader,
            is_freeform: setup.rulebook.about.is_freeform,
        }
    }

    fn seat(&self, seat: &SeatId) -> Vec<String> {
        let holding = self.view.players.get(seat).map(|holder| self.holding(holder, self.reader.seat() == Some(seat)));
        [holding.unwrap_or_default(), self.ground(Some(seat))].concat()
    }

    /// Tracks and cards. The reader's own cards come with their text.
    fn holding(&self, holder: &HolderView, is_own: bool) -> Vec<String> {
        let named = |cards: &[CardId]| cards.iter().map(|card| self.names.card(card)).collect::<Vec<_>>().join(", ");
        let mut lines: Vec<String> = holder
            .resigned
            .then(|| "Has resigned.".into())
            .into_iter()
            .chain(tracks(self.table, &holder.tracks))
            .collect();
        match &holder.hand {
            _ if holder.hand_size == 0 => {}
            Some(hand) => lines.push(format!("In hand: {}", named(hand))),
            None => lines.push(format!("In hand: {}", cards(holder.hand_size as usize))),
        }
        lines.extend((!holder.face_up.is_empty()).then(|| format!("Face up: {}", named(&holder.face_up))));
        let laid: Vec<&str> =
            holder.face_down.iter().map(|card| card.as_ref().map_or("a card", |it| self.names.card(it))).collect();
        lines.extend((!laid.is_empty()).then(|| format!("Face down: {}", laid.join(", "))));
        let hidden = holder.hand.iter().flatten().chain(holder.face_down.iter().flatten()).filter(|_| is_own);
        let held = hidden.chain(holder.face_up.iter().filter(|_| is_own || self.is_freeform));
        let texts: BTreeMap<&str, String> = held
            .filter_map(|card| self.table.cards.card(card))
            .map(|card| (&*card.name, card_text(card, self.is_freeform)))
            .collect();
        lines.extend(texts.iter().filter(|(_, text)| !text.is_empty()).map(|(name, text)| format!("  {name}: {text}")));
        lines
    }

    /// A line for each area that an owner holds or has pieces in. With no owner, also each area that nobody holds.
    fn ground(&self, owner: Option<&SeatId>) -> Vec<String> {
        let map = self.names.map;
        let mut by_area: BTreeMap<&AreaId, Vec<String>> = match owner {
            Some(_) => self.view.areas.keys().collect::<Vec<_>>(),
            None => map.ids().filter(|id| map.hex(id).is_none()).collect(),
        }
        .into_iter()
        .filter(|id| self.table.owner_of(id) == owner && !self.survey.closed.contains(*id))
        .map(|id| (id, Vec::new()))
        .collect();
        // A piece of nobody's, such as a city, goes with the area that it is in.
        let is_owners = |piece: &Piece| piece.owner.as_ref().or(self.table.owner_of(&piece.at)) == owner;
        for (id, piece) in self.view.pieces.iter().filter(|(_, piece)| is_owners(piece)) {
            if let Some(words) = self.piece(id, piece) {
                by_area.entry(&piece.at).or_default().push(words);
            }
        }
        by_area.into_iter().map(|(area, pieces)| self.place(area, owner, &pieces)).collect()
    }

    /// "B3 (forest, castle): 6 spearmen, a knight. Next to B1 and B2."
    fn place(&self, id: &AreaId, owner: Option<&SeatId>, pieces: &[String]) -> String {
        let (map, holder, mut facts) = (self.names.map, self.table.owner_of(id), self.facts(id));
        let is_hex = map.hex(id).is_some();
        match holder {
            Some(holder) if Some(holder) != owner => facts.push(format!("held by {}", self.names.seat(holder))),
            None if owner.is_some() && !is_hex && !self.view.areas.is_empty() => facts.push("held by nobody".into()),
            _ => {}
        }
        let mut line = self.area(id);
        line.extend((!facts.is_empty()).then(|| format!(" ({})", facts.join(", "))));
        line.extend((!pieces.is_empty()).then(|| format!(": {}", pieces.join(", "))));
        // An area's neighbours are told once. Those of a hex matter only around the reader's own pieces.
        let is_wanted =
            if is_hex { owner.is_some() && owner == self.reader.seat() && !pieces.is_empty() } else { holder == owner };
        if is_wanted && !self.neighbours(id).is_empty() {
            line += &format!(". Next to {}.", self.names.areas(self.neighbours(id)));
        }
        line
    }

    fn neighbours(&self, id: &str) -> Vec<&AreaId> {
        self.names.map.neighbours(id).iter().filter(|next| !self.survey.closed.contains(*next)).collect()
    }

    fn facts(&self, id: &str) -> Vec<String> {
        if let Some(facts) = self.survey.areas.get(id) {
            return facts.clone();
        }
        let map = self.names.map;
        let mut attributes = map.areas().get(id).map(|area| area.attributes.clone()).unwrap_or_default();
        attributes.extend(self.table.marks.get(id).into_iter().flat_map(|mark| mark.attributes.clone()));
        let ground = map.terrain(self.table, id).into_iter().chain(map.region(id)).map(|fact| words(fact));
        let claims = self.table.marks.get(id).into_iter().flat_map(|mark| &mark.claims);
        let claims = claims.map(|seat| format!("held in secret by {}", self.names.seat(seat)));
        let roads = map.areas().get(id).filter(|area| !area.roads.is_empty());
        let roads = roads.map(|area| format!("road to {}", self.names.areas(&area.roads)));
        ground.chain(attributes.iter().map(feature)).chain(claims).chain(roads).collect()
    }

    /// A moderator's overrides name pieces by id, so a moderator is told every one.
    fn piece(&self, id: &PieceId, piece: &Piece) -> Option<String> {
        let needs_id = *self.reader == Reader::Moderator;
        match self.survey.pieces.get(id) {
            // Under fog it goes without saying.
            None if self.table.sides.has_fog => Some(described(id, &Piece { secret: false, ..piece.clone() })),
            None => Some(described(id, piece)),
            Some(words) if words.is_empty() => needs_id.then(|| described(id, piece)),
            Some(words) if needs_id && !words.contains(id.as_str()) => Some(format!("{words} ({id})")),
            Some(words) => Some(words.clone()),
        }
    }

    /// The hexes of each terrain but the grid's own.
    fn land(&self) -> Vec<String> {
        let map = self.names.map;
        let (Some(grid), None) = (map.grid(), &self.survey.land) else {
            return self.survey.land.clone().unwrap_or_default();
        };
        let mut by_terrain: BTreeMap<&Id, Vec<&AreaId>> = BTreeMap::new();
        for hex in map.ids().filter(|id| map.hex(id).is_some()) {
            if let Some(terrain) = map.terrain(self.table, hex).filter(|it| Some(*it) != grid.terrain.as_ref()) {
                by_terrain.entry(terrain).or_default().push(hex);
            }
        }
        let titled = |terrain: &Id| match self.survey.terrain.get(terrain) {
            Some(effect) if effect.is_empty() => format!("{} (no effect)", capital(terrain)),
            Some(effect) => format!("{} ({effect})", capital(terrain)),
            None => capital(terrain),
        };
        let lines = by_terrain
            .into_iter()
            .map(|(terrain, hexes)| format!("{}: {}", titled(terrain), listed(&hexes, MAX_HEXES)));
        lines.chain(grid.terrain.iter().map(|terrain| format!("{}: every other hex", titled(terrain)))).collect()
    }

    /// Its name, which an order can use. An id that is not plain from the name follows it.
    fn area(&self, id: &str) -> String {
        let name = self.names.area(id);
        if fold(name) == fold(id) { name.into() } else { format!("{name} [{id}]") }
    }

    fn table(&self) -> Vec<String> {
        let decks = self
            .view
            .decks
            .iter()
            .filter(|(id, _)| self.table.cards.kinds().values().any(|card| card.deck == **id))
            .map(|(id, deck)| {
                let removed =
                    (!deck.removed.is_empty() && self.is_freeform).then(|| format!(", {} removed", deck.removed.len()));
                format!(
                    "Deck {id}: {} left, {} discarded{}",
                    deck.remaining,
                    deck.discards.len(),
                    removed.unwrap_or_default()
                )
            });
        let rounds = self.view.rounds.iter().filter(|(_, round)| !round.unsealed).flat_map(|(id, round)| {
            let texts = round.texts.iter().map(|(seat, text)| format!("  {}: {text}", self.names.seat(seat)));
            [format!(
                "Sealed for {id}{}: {}",
                if round.closed { " (closed)" } else { "" },
                self.names.seats(&round.sealed)
            )]
            .into_iter()
            .chain(texts)
        });
        let order =
            (!self.view.order.is_empty()).then(|| format!("Order of play: {}", self.names.seats(&self.view.order)));
        let sides = self.view.sides.iter().map(|(id, side)| {
            let commander = side.commander.iter().map(|seat| format!(", under {}", self.names.seat(seat)));
            format!(
                "{} [{id}]: {}{}",
                self.names.seat(id),
                self.names.seats(&side.players),
                commander.collect::<String>()
            )
        });
        sides.chain(tracks(self.table, &self.view.tracks)).chain(order).chain(decks).chain(rounds).collect()
    }
}
