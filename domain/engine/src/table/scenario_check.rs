//! Finds what is wrong with a scenario that has the right shape. Pointers start at the scenario.

use std::collections::BTreeMap;

use super::{Acts, Cards, Handling, Labels, Map, Scenario, Sighting, Table, Track};
use crate::chance::Dice;
use crate::schema::{Faults, escape_pointer as key};
use crate::text::{fold, no_such};
use crate::{Actor, AreaId, CardId, DeckId, Id, SeatId};

const MAX_AREAS: usize = 10_000;
const MAX_DECKS: usize = 200;
const MAX_SYMBOLS: usize = 1000;

impl Scenario {
    /// Notes every fault, and says whether the scenario is small enough to look into further.
    pub fn check(&self, seats: &[SeatId], faults: &mut Faults) -> bool {
        let hexes = self.map.hexes.as_ref().map_or(0, |grid| grid.columns as usize * grid.rows as usize);
        let cards: usize = self.decks.values().flat_map(|deck| &deck.cards).map(|card| card.copies as usize).sum();
        let sizes = [
            ("/map", hexes.max(self.map.areas.len()), MAX_AREAS, "areas or hexes"),
            ("/pieces", self.pieces.len(), Table::MAX_PIECES, "pieces"),
            ("/decks", self.decks.len(), MAX_DECKS, "decks"),
            ("/decks", cards, Cards::MAX, "cards"),
            ("/tracks", self.tracks.len(), Table::MAX_TRACKS, "tracks"),
        ];
        for (at, size, limit, what) in sizes {
            faults.require(size <= limit, at, format!("a scenario has at most {limit} {what}, and this has {size}"));
        }
        let fits = sizes.iter().all(|(_, size, limit, _)| size <= limit);
        if fits {
            self.check_parts(seats, faults);
        }
        fits
    }

    fn check_parts(&self, seats: &[SeatId], faults: &mut Faults) {
        self.check_pieces(&self.check_map(faults), seats, faults);
        self.check_decks(seats, faults);
        self.check_sides(seats, faults);
        self.check_fog(faults);
        for (id, track) in &self.tracks {
            if let Some((field, detail)) = track.fault() {
                faults.add(format!("/tracks/{}/{field}", key(id)), detail);
            }
        }
        for (id, die) in &self.dice {
            let at = format!("/dice/{}", key(id));
            let readable = !id.starts_with(|c: char| c.is_ascii_digit()) && Dice::recorded(id).is_err();
            faults.require(readable, &at, format!("`{id}` would be read as dice notation; name the die with a word"));
            let sides = (2..=MAX_SYMBOLS).contains(&die.faces.len());
            faults.require(sides, format!("{at}/faces"), format!("give 2 to {MAX_SYMBOLS} faces"));
        }
        for (id, table) in &self.tables {
            table.check(&format!("/tables/{}", key(id)), faults);
        }
        let mut phases = BTreeMap::new();
        for (index, phase) in self.phases.iter().enumerate() {
            let fresh = phases.insert(&phase.id, index).is_none();
            faults.require(fresh, format!("/phases/{index}/id"), format!("there is already a phase `{}`", phase.id));
            let has_orders = phase.orders == Handling::AtOnce || phase.acts != Acts::Moderator;
            faults.require(has_orders, format!("/phases/{index}/orders"), "no player gives orders in this phase");
        }
    }

    /// Notes each part that only the open table has.
    pub(crate) fn check_is_plain(&self, faults: &mut Faults) {
        let parts = [
            ("/sides", !self.sides.is_empty()),
            ("/script", !self.script.is_empty()),
            ("/fog", self.fog.is_some()),
            ("/terrain", !self.terrain.is_empty()),
            ("/couriers", self.couriers != Default::default()),
            ("/phases", self.holds_orders()),
            ("/tracks", self.tracks.values().any(|track| track.secret)),
            ("/decks", self.decks.values().any(|deck| deck.owner.is_some() || deck.hand_size.is_some())),
            ("/map/areas", self.map.areas.values().any(|area| area.owner.is_some())),
            ("/map/hexes", self.map.hexes.as_ref().is_some_and(|grid| grid.is_square())),
        ];
        let detail = "scripts, sides, fog, held orders, secret tracks, squares, hand sizes and owners of areas and decks are for the open table";
        parts.into_iter().for_each(|(at, is_used)| faults.require(!is_used, at, detail));
    }

    fn check_sides(&self, seats: &[SeatId], faults: &mut Faults) {
        let mut taken: BTreeMap<&SeatId, &Id> = BTreeMap::new();
        for (id, side) in &self.sides {
            let (at, folded) = (format!("/sides/{}", key(id)), fold(id));
            let is_reserved =
                Actor::from(&*folded).moderates() || ["observer", "all", "everyone", "me"].contains(&&*folded);
            let is_free = !is_reserved && seats.iter().all(|seat| fold(seat) != folded);
            faults.require(
                is_free,
                &at,
                format!("`{id}` is a player's name, or is reserved; call the side by another"),
            );
            faults.require(!side.players.is_empty(), format!("{at}/players"), "give the side at least one player");
            faults.require_known(&format!("{at}/players"), "player", &side.players, seats);
            for (index, player) in side.players.iter().enumerate() {
                if let Some(other) = taken.insert(player, id) {
                    faults.add(format!("{at}/players/{index}"), format!("`{player}` is already on the side `{other}`"));
                }
            }
            if let Some(commander) = &side.commander {
                faults.require_one_of(&format!("{at}/commander"), "player of this side", commander, &side.players);
            }
        }
        for (id, owner) in self.map.areas.iter().filter_map(|(id, area)| Some((id, area.owner.as_ref()?))) {
            faults.require_one_of(&format!("/map/areas/{}/owner", key(id)), "player", owner, seats);
        }
    }

    fn check_fog(&self, faults: &mut Faults) {
        for (field, facts) in
            self.fog.iter().flat_map(|it| [("reveals", &it.reveals), ("contact_reveals", &it.contact_reveals)])
        {
            for (index, fact) in facts.iter().enumerate().filter(|(_, fact)| Sighting::FIELDS.contains(&fact.as_str()))
            {
                faults.add(format!("/fog/{field}/{index}"), format!("every sighting tells `{fact}`; leave it out"));
            }
        }
        for (id, piece) in self.pieces.iter().filter(|_| self.fog.is_some() || self.holds_orders()) {
            for (name, value) in
                ["move", "sight"].into_iter().filter_map(|name| Some((name, piece.attributes.get(name)?)))
            {
                let detail = format!("`{name}` is a whole number from 0 to 1000, and `{value}` is not");
                let fits = value.number().is_some_and(|number| (0..=1000).contains(&number));
                faults.require(fits, format!("/pieces/{}/attributes/{name}", key(id)), detail);
            }
        }
    }

    fn check_map(&self, faults: &mut Faults) -> Map {
        let hexes = self.map.hexes.as_ref();
        if let Some(grid) = hexes {
            let fits = grid.labels != Labels::Digits || grid.columns.max(grid.rows) < 100;
            faults.require(fits, "/map/hexes/labels", "four digits label at most 99 columns and rows; use `letters`");
        }
        if let Some(image) = &self.map.image {
            let fits = match (image.first, image.last) {
                (Some(first), Some(last)) => first.x < last.x && first.y < last.y,
                (first, last) => first == last,
            };
            faults.require(
                fits,
                "/map/image/last",
                "give `first` and `last`, the one above and to the left of the other",
            );
        }
        let map = Map::new(&self.map);
        let unknown = |name: &AreaId| no_such("area", name, map.ids());
        for (id, area) in &self.map.areas {
            if faults.is_full() {
                break;
            }
            let at = format!("/map/areas/{}", key(id));
            let placed = area.x.is_some() && area.y.is_some();
            if hexes.is_some() && map.hex(id).is_none() && !placed {
                let hint = no_such("hex", id, map.ids().filter(|id| map.hex(id).is_some()));
                faults.add(&at, format!("{hint} (an area off the grid needs `x` and `y`)"));
            }
            faults.require(area.x.is_some() == area.y.is_some(), &at, "give both `x` and `y`, or neither");
            let [links, roads] = [("links", &area.links), ("roads", &area.roads)]
                .map(|(field, list)| list.iter().enumerate().map(move |(index, link)| (field, index, link)));
            for (field, index, link) in links.chain(roads) {
                if link == id {
                    faults.add(format!("{at}/{field}/{index}"), format!("`{id}` cannot be next to itself"));
                } else if !map.contains(link) && !faults.is_full() {
                    faults.add(format!("{at}/{field}/{index}"), unknown(link));
                }
            }
        }
        map
    }

    fn check_pieces(&self, map: &Map, seats: &[SeatId], faults: &mut Faults) {
        for (id, piece) in &self.pieces {
            if faults.is_full() {
                break;
            }
            let at = format!("/pieces/{}", key(id));
            if let Err(detail) = Table::check_piece_name(id) {
                faults.add(&at, detail);
            }
            if let Err(unknown) = map.place(&piece.at) {
                faults.add(format!("{at}/at"), unknown.detail.clone());
            }
            if let Some(owner) = piece.owner.as_ref().filter(|owner| !seats.contains(owner)) {
                faults.add(format!("{at}/owner"), no_such("player", owner, seats));
            }
        }
    }

    fn check_decks(&self, seats: &[SeatId], faults: &mut Faults) {
        let mut taken: BTreeMap<CardId, &DeckId> = BTreeMap::new();
        for (id, deck) in &self.decks {
            let at = format!("/decks/{}", key(id));
            let cards = self.cards_of(id);
            let from_preset = cards.len() - deck.cards.len();
            for (index, card) in cards.iter().enumerate() {
                let place = index.checked_sub(from_preset).map_or(at.clone(), |index| format!("{at}/cards/{index}/id"));
                let mut names = card.ids();
                names.extend((card.copies > 1).then(|| card.id.clone()));
                for name in names {
                    if let Err(detail) = Id::parse(&name) {
                        faults.add(&place, detail);
                    } else if let Some(other) = taken.insert(name.clone(), id) {
                        let cure = "give each card its own id, or use `copies`";
                        faults.add(&place, format!("deck `{other}` already has a card `{name}`; {cure}"));
                    }
                }
            }
            if let Some(owner) = deck.owner.as_ref().filter(|it| !self.sides.contains_key(it.as_str())) {
                faults.require_one_of(&format!("{at}/owner"), "player or side", owner, seats);
            }
            let fits = deck.hand_size.is_none_or(|most| deck.deal <= most);
            faults.require(fits, format!("{at}/deal"), "this deals more than the deck's `hand_size`");
            let players = seats.iter().filter(|seat| self.may_use(id, seat)).count();
            let size: usize = cards.iter().map(|card| card.copies as usize).sum();
            let detail = format!("{size} cards are too few to deal {} to each of {players} players", deck.deal);
            faults.require(deck.deal as usize * players <= size, format!("{at}/deal"), detail);
        }
    }
}

impl Track {
    /// The field that is out of bounds, and why.
    pub(super) fn fault(&self) -> Option<(&'static str, String)> {
        let (first, last) = self.bounds();
        match if self.boxes.is_empty() { (self.min, self.max) } else { (Some(first), Some(last)) } {
            (Some(min), Some(max)) if min > max => Some(("min", format!("`min` {min} is above `max` {max}"))),
            (Some(min), _) if self.start < min => {
                Some(("start", format!("`start` {} is below `min` {min}", self.start)))
            }
            (_, Some(max)) if self.start > max => {
                Some(("start", format!("`start` {} is above `max` {max}", self.start)))
            }
            _ => None,
        }
    }
}
