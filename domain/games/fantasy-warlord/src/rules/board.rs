//! The campaign map at one moment, indexed by place. Every rule reads the table through it.
//!
//! A hex's owner holds its city, castle and mine. The holder's forces at a castle are inside it, and all others are
//! outside, so sieges follow from the pieces and need no record of their own.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use ledger_engine::prelude::*;

use crate::model::{Force, HERO, Kind, MONEY, Party, Readings, Rules, State, Tactic, Terrain, WIZARD};
use crate::{FantasyWarlord, Turn};

pub(crate) const CITY: &str = "city";
pub(crate) const CASTLE: &str = "castle";
// Attributes of hexes.
pub(crate) const ROAD: &str = "road";
pub(crate) const MINE: &str = "mine";
pub(crate) const RICH_SOIL: &str = "rich_soil";
pub(crate) const RUINS: &str = "ruins";
// Attributes of pieces.
pub(super) const PILLAGED: &str = "pillaged";
/// A city that has turned neutral under its castle.
pub(super) const REVOLTED: &str = "revolted";
pub(crate) const STRENGTHENED: &str = "strengthened";
/// 2 for a double hero, 3 for a triple hero.
pub(super) const PROWESS: &str = "prowess";
/// The only way out for a leader in impassable mountains.
pub(super) const CAME_FROM: &str = "came_from";
/// The rules see no more than this in one piece, whatever a moderator makes of it.
pub(super) const MAX_COUNT: u32 = 100_000;

pub(crate) struct Board<'a> {
    pub map: &'a Map,
    pub rules: &'a Rules,
    pub readings: Readings,
    pub table: Table,
    pub state: State,
    sites: OnceCell<BTreeMap<AreaId, Site>>,
}

#[derive(Default)]
struct Site {
    city: Option<City>,
    castle: Option<PieceId>,
    parties: BTreeMap<SeatId, Party>,
}

#[derive(Clone)]
pub(crate) struct City {
    pub piece: PieceId,
    pub buildings: u32,
    pub pillaged: bool,
    pub revolted: bool,
}

static NOBODY: std::sync::LazyLock<Party> = std::sync::LazyLock::new(Party::default);

impl<'a> Board<'a> {
    pub fn of(turn: &Turn<'a>) -> Board<'a> {
        Board::new(turn.map, turn.rules, turn.readings, turn.table(), turn.state())
    }

    pub fn seen(position: &Position<'a, FantasyWarlord>) -> Board<'a> {
        Board::new(position.map, position.rules, position.readings, position.table, position.state)
    }

    fn new(map: &'a Map, rules: &'a Rules, readings: Readings, table: &Table, state: &State) -> Board<'a> {
        Board { map, rules, readings, table: table.clone(), state: state.clone(), sites: OnceCell::new() }
    }

    fn sites(&self) -> &BTreeMap<AreaId, Site> {
        self.sites.get_or_init(|| self.find_sites())
    }

    fn find_sites(&self) -> BTreeMap<AreaId, Site> {
        let mut sites: BTreeMap<AreaId, Site> = BTreeMap::new();
        for (id, piece) in self.table.open_pieces() {
            let (site, count) = (sites.entry(piece.at.clone()).or_default(), piece.count.min(MAX_COUNT));
            match (piece.kind.as_str(), &piece.owner) {
                (CITY, _) if self.is_land(&piece.at) => {
                    let (pillaged, revolted) = (piece.is(PILLAGED), piece.is(REVOLTED));
                    site.city.get_or_insert(City { piece: id.clone(), buildings: count, pillaged, revolted });
                }
                (CASTLE, _) if self.is_land(&piece.at) => _ = site.castle.get_or_insert_with(|| id.clone()),
                (HERO | WIZARD, Some(owner)) => site.parties.entry(owner.clone()).or_default().leaders.push(id.clone()),
                (kind, Some(owner)) => {
                    if let Some(kind) = Kind::named(kind) {
                        site.parties.entry(owner.clone()).or_default().force.add(kind, count);
                    }
                }
                _ => {}
            }
        }
        sites
    }

    // The land.

    pub fn is_land(&self, place: &str) -> bool {
        is_land(self.map, place)
    }

    pub fn is_sea(&self, place: &AreaId) -> bool {
        self.rules.seas.contains(place)
    }

    pub fn is_coastal(&self, place: &str) -> bool {
        self.map.neighbours(place).iter().any(|next| self.is_sea(next))
    }

    pub fn hexes(&self) -> impl Iterator<Item = &'a AreaId> + use<'a> {
        let map = self.map;
        map.ids().filter(move |id| is_land(map, id))
    }

    pub fn hexes_where(&self, test: impl Fn(&AreaId) -> bool) -> Vec<AreaId> {
        self.hexes().filter(|hex| test(hex)).cloned().collect()
    }

    pub fn hexes_around(&self, place: &str) -> impl Iterator<Item = &'a AreaId> + use<'a> {
        let map = self.map;
        map.neighbours(place).iter().filter(move |next| is_land(map, next))
    }

    /// FW-3: the nearest of these hexes, the lowest on a tie. A place off the grid is one step from its links.
    pub fn nearest(&self, from: &str, hexes: impl IntoIterator<Item = AreaId>) -> Option<AreaId> {
        let by_links = |hex: &str| self.hexes_around(from).filter_map(|next| self.map.distance(next, hex)).min();
        hexes.into_iter().min_by_key(|hex| (self.map.distance(from, hex).or_else(|| by_links(hex)), hex.clone()))
    }

    pub fn terrain(&self, hex: &str) -> Terrain {
        let name = self.map.terrain(&self.table, hex);
        name.and_then(|name| Terrain::named(name)).filter(|_| self.is_land(hex)).unwrap_or_default()
    }

    /// Whether a hex has a road, a mine, rich soil or ruins.
    pub fn has(&self, hex: &str, feature: &str) -> bool {
        let marked = self.table.marks.get(hex).and_then(|mark| mark.attributes.get(feature));
        marked.or_else(|| self.map.areas().get(hex)?.attributes.get(feature)).is_some_and(|value| value.is_true())
    }

    /// FW-22: city and castle hexes count as road.
    pub fn is_road(&self, hex: &str) -> bool {
        self.has(hex, ROAD) || self.is_settled(hex)
    }

    /// Every hex joined by road to one of a player's cities or castles.
    pub fn road_network(&self, seat: &str) -> BTreeSet<AreaId> {
        let mut frontier = self.hexes_where(|hex| self.is_quarters(seat, hex));
        let mut network: BTreeSet<AreaId> = frontier.iter().cloned().collect();
        while let Some(hex) = frontier.pop() {
            let roads = self.hexes_around(&hex).filter(|next| self.is_road(next));
            frontier.extend(roads.filter(|next| network.insert((*next).clone())).cloned());
        }
        network
    }

    // Holdings.

    pub fn city(&self, hex: &str) -> Option<&City> {
        self.sites().get(hex)?.city.as_ref()
    }

    pub fn cities(&self) -> impl Iterator<Item = (&AreaId, &City)> {
        self.sites().iter().filter_map(|(hex, site)| Some((hex, site.city.as_ref()?)))
    }

    pub fn castle(&self, hex: &str) -> Option<&PieceId> {
        self.sites().get(hex)?.castle.as_ref()
    }

    pub fn castles(&self) -> impl Iterator<Item = &AreaId> {
        self.sites().iter().filter(|(_, site)| site.castle.is_some()).map(|(hex, _)| hex)
    }

    /// Whether a hex has a city or a castle.
    pub fn is_settled(&self, hex: &str) -> bool {
        self.sites().get(hex).is_some_and(|site| site.city.is_some() || site.castle.is_some())
    }

    pub fn is_holding(&self, hex: &str) -> bool {
        self.is_settled(hex) || self.has(hex, MINE)
    }

    pub fn holder(&self, hex: &str) -> Option<&SeatId> {
        self.table.owner_of(hex).filter(|owner| self.state.players.contains_key(*owner) && self.is_holding(hex))
    }

    pub fn holds(&self, side: &str, hex: &str) -> bool {
        self.holder(hex).is_some_and(|holder| holder == side)
    }

    pub fn city_holder(&self, hex: &str) -> Option<&SeatId> {
        self.city(hex).filter(|city| !city.revolted).and_then(|_| self.holder(hex))
    }

    pub fn holds_city(&self, side: &str, hex: &str) -> bool {
        self.city_holder(hex).is_some_and(|holder| holder == side)
    }

    pub fn holds_castle(&self, side: &str, hex: &str) -> bool {
        self.castle(hex).is_some() && self.holds(side, hex)
    }

    pub fn has_foreign_castle(&self, side: &str, hex: &str) -> bool {
        self.castle(hex).is_some() && !self.holds(side, hex)
    }

    /// Whether a hex has one of a player's cities or castles.
    pub fn is_quarters(&self, side: &str, hex: &str) -> bool {
        self.holds_city(side, hex) || self.holds_castle(side, hex)
    }

    /// FW-14: a coastal city or castle of the player's, or the seaborne player's homeland.
    pub fn is_harbour(&self, seat: &str, place: &AreaId) -> bool {
        (self.is_quarters(seat, place) || self.homeland(seat) == Some(place)) && self.is_coastal(place)
    }

    /// FW-21: nothing appears in a besieged hex. Nothing fights in winter (FW-13), so nothing appears beside a foreign
    /// force either, unless a castle shelters it.
    pub fn is_open_to_recruits(&self, seat: &str, place: &str) -> bool {
        self.besieger(place).is_none() && (self.holds_castle(seat, place) || !self.has_foreign_force(seat, place))
    }

    /// FW-21: where a player's new pieces may appear.
    pub fn musters(&self, seat: &str) -> Vec<AreaId> {
        let cities = self.cities().map(|(hex, _)| hex);
        let open = cities.filter(|hex| self.holds_city(seat, hex) && self.is_open_to_recruits(seat, hex));
        open.chain(self.homeland(seat)).cloned().collect()
    }

    /// G-2: where a player may found a city.
    pub fn city_sites(&self, seat: &str) -> Vec<AreaId> {
        self.hexes_where(|hex| {
            matches!(self.terrain(hex), Terrain::Clear | Terrain::Forest)
                && !self.is_settled(hex)
                && !self.has_foreign_force(seat, hex)
                && (self.stands(seat, hex) > 0 || self.hexes_around(hex).any(|next| self.is_quarters(seat, next)))
        })
    }

    // Players.

    pub fn slot(&self, side: &str) -> u32 {
        self.state.players.get(side).map_or(u32::MAX, |player| player.slot)
    }

    pub fn is_mainlander(&self, side: &str) -> bool {
        self.state.players.get(side).is_some_and(|player| player.is_mainland())
    }

    /// A player's home castle or homeland.
    pub fn base(&self, seat: &str) -> Option<&'a AreaId> {
        self.rules.base(self.state.players.get(seat)?.slot)
    }

    pub fn home(&self, seat: &str) -> Option<&'a AreaId> {
        self.base(seat).filter(|_| self.is_mainlander(seat))
    }

    pub fn homeland(&self, seat: &str) -> Option<&'a AreaId> {
        self.base(seat).filter(|_| !self.is_mainlander(seat))
    }

    pub fn money(&self, seat: &str) -> i64 {
        self.table.track(MONEY, seat)
    }

    /// FW-41: whether a crusade keeps the peace between these two.
    pub fn in_truce(&self, one: &str, other: &str) -> bool {
        self.state.this_year.crusade && one != other && self.is_mainlander(one) && self.is_mainlander(other)
    }

    // Forces.

    pub fn party(&self, side: &str, place: &str) -> &Party {
        self.sites().get(place).and_then(|site| site.parties.get(side)).unwrap_or(&NOBODY)
    }

    pub fn stands(&self, side: &str, place: &str) -> u32 {
        self.party(side, place).force.stands()
    }

    /// Everything on the map, by place and then by owner.
    pub fn parties(&self) -> impl Iterator<Item = (&AreaId, &SeatId, &Party)> {
        self.sites().iter().flat_map(|(place, site)| site.parties.iter().map(move |(side, party)| (place, side, party)))
    }

    pub fn parties_of(&self, side: &str) -> impl Iterator<Item = (&AreaId, &Party)> {
        self.sites().iter().filter_map(move |(place, site)| Some((place, site.parties.get(side)?)))
    }

    pub fn parties_at(&self, place: &str) -> impl Iterator<Item = (&SeatId, &Party)> {
        self.sites().get(place).into_iter().flat_map(|site| &site.parties)
    }

    /// The sides with leaders or stands in a place.
    pub fn forces_at(&self, place: &str) -> impl Iterator<Item = &SeatId> {
        self.parties_at(place).filter(|(_, party)| party.can_fight()).map(|(side, _)| side)
    }

    pub fn has_foreign_force(&self, side: &str, place: &str) -> bool {
        self.forces_at(place).any(|other| other != side)
    }

    /// Whether a hex has no force, city or castle.
    pub fn is_vacant(&self, hex: &str) -> bool {
        !self.is_settled(hex) && self.forces_at(hex).next().is_none()
    }

    /// The foreign force in a hex that is not inside a castle.
    pub fn foe_outside(&self, side: &str, hex: &str) -> Option<&SeatId> {
        let foes = self.forces_at(hex).filter(|other| *other != side && !self.holds_castle(other, hex));
        foes.min_by_key(|foe| self.slot(foe))
    }

    /// FW-85: the player who besieges the castle in a hex.
    pub fn besieger(&self, hex: &str) -> Option<&SeatId> {
        self.castle(hex)?;
        let holder = self.holder(hex);
        let garrison = holder.map_or(0, |holder| self.stands(holder, hex));
        self.forces_at(hex).find(|side| {
            holder.is_none_or(|holder| holder != *side && !self.in_truce(holder, side))
                && self.state.knows(side, Tactic::SiegeEngines)
                && self.stands(side, hex) > garrison
        })
    }

    /// The stands and ships in a place that have not moved this season.
    pub fn unmoved(&self, seat: &str, place: &str) -> Force {
        let present = &self.party(seat, place).force;
        let moved = self.state.this_season.moved.get(seat).and_then(|moved| moved.get(place));
        moved.map_or_else(|| present.clone(), |moved| present.minus(moved))
    }

    pub fn leaders_of(&self, side: &str) -> impl Iterator<Item = (&PieceId, &AreaId)> {
        self.parties_of(side).flat_map(|(place, party)| party.leaders.iter().map(move |leader| (leader, place)))
    }

    /// One of a player's own leaders.
    pub fn leader(&self, seat: &str, name: &str) -> Verdict<&Piece> {
        let own = || self.leaders_of(seat).map(|(leader, _)| leader);
        let found = own().find(|leader| *leader == name).and_then(|leader| self.table.pieces.get(leader));
        found.ok_or_else(|| Rejection::unknown("unknown_leader", "leader of yours called", name, own()))
    }

    pub fn is_hero(&self, leader: &str) -> bool {
        self.table.pieces.get(leader).is_some_and(|piece| piece.kind == HERO)
    }

    pub fn has_wizard(&self, seat: &str) -> bool {
        self.leaders_of(seat).any(|(leader, _)| !self.is_hero(leader))
    }
}

/// A hex that the scenario gives this terrain is a bay. It shapes the coast, and nothing enters it.
pub(crate) const BAY: &str = "sea";

pub(crate) fn is_land(map: &Map, place: &str) -> bool {
    map.hex(place).is_some() && map.areas().get(place).is_none_or(|area| area.terrain.as_deref() != Some(BAY))
}
