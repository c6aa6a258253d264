//! What a picture shows, before anything has a place or a colour.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use ledger_engine::prelude::*;
use ledger_engine::record::Digest;
use ledger_engine::ruleset::{Battlefield, FieldUnit, Survey};
use ledger_engine::table::{Area, Attributes, MapImage, MapSpec, Sighting};

use crate::sentences::{feature, summary};

/// The owner of a place that is out of the game.
const CLOSED: &str = "closed";

/// The kind of a sighting that tells none.
pub(super) const UNKNOWN: &str = "unidentified";
/// In one hex. More are drawn too small for a phone.
const MAX_LEGIBLE_STACKS: usize = 4;
const FLANK_COLUMNS: i32 = 3;

#[derive(Default)]
pub(super) struct Scene {
    pub title: String,
    pub subtitle: String,
    /// The seats in order, and then any other owners.
    pub sides: Vec<Side>,
    /// Every area of the map, and any other place that has something in it.
    pub places: BTreeMap<AreaId, Place>,
    pub moves: Vec<Move>,
    /// The picture under the map, with its address if it can be had.
    pub image: Option<(MapImage, Option<String>)>,
    /// The address of the picture of each kind of piece that has one.
    pub art: BTreeMap<String, (Digest, String)>,
    pub is_cropped: bool,
}

pub(super) struct Side {
    pub id: SeatId,
    pub name: String,
    /// Its tracks.
    pub note: String,
    /// A seat that has no part in a battle keeps its colour, and is left out of the key.
    pub is_present: bool,
}

#[derive(Default)]
pub(super) struct Place {
    pub name: String,
    pub terrain: Option<Id>,
    pub region: Option<Id>,
    pub owner: Option<SeatId>,
    /// Its attributes in words.
    pub features: Vec<String>,
    pub stacks: Vec<Stack>,
}

/// The pieces of one owner and kind in one place.
#[derive(Default)]
pub(super) struct Stack {
    pub owner: Option<SeatId>,
    pub kind: String,
    pub is_secret: bool,
    /// For what is only sighted: whether it is in sight now. Its `count` is 0 if that is not known.
    pub sighted: Option<bool>,
    pub count: u64,
    pub ids: Vec<Id>,
    /// No order needs its ids.
    pub is_unnamed: bool,
    pub features: Vec<String>,
    /// The attributes that are `true` of any of its pieces, such as `unfinished`.
    pub flags: BTreeSet<Id>,
    pub facing: Option<u16>,
}

#[derive(PartialEq)]
pub(super) struct Move {
    pub from: AreaId,
    pub to: AreaId,
    pub owner: Option<SeatId>,
}

impl Scene {
    /// `table` has been concealed for the reader.
    pub fn of_table(campaign: &Campaign, table: &Table, reader: &Reader, mut moves: Vec<Move>) -> Scene {
        let mut scene = Scene::empty(campaign, &campaign.setting().map);
        scene.subtitle = summary(campaign, &Reader::Observer);
        for side in &mut scene.sides {
            let tracks = table.tracks.iter().filter(|(_, track)| !track.shared && !track.secret);
            let values = tracks.map(|(id, track)| format!("{} {}", words(id), track.show(table.track(id, &side.id))));
            side.note = values.collect::<Vec<_>>().join(", ");
        }
        // Allies share a colour.
        let side_of = |owner: Option<&SeatId>| owner.map(|owner| SeatId::from(table.sides.side_of(owner)));
        scene.sides.retain(|seat| table.sides.side_of(&seat.id) == seat.id.as_str());
        let (names, allied) = (campaign.names(), table.sides.all.iter());
        let allied = allied.map(|(id, side)| Side {
            id: id.clone().into(),
            name: names.seat(id).into(),
            note: names.seats(&side.players),
            is_present: true,
        });
        scene.sides.splice(0..0, allied);
        moves.iter_mut().for_each(|made| made.owner = side_of(made.owner.as_ref()));
        for (id, mark) in &table.marks {
            let place = scene.place(id);
            (place.owner, place.terrain) =
                (side_of(mark.owner.as_ref()), mark.terrain.clone().or(place.terrain.take()));
            let mut attributes =
                campaign.setting().map.areas().get(id).map(|area| area.attributes.clone()).unwrap_or_default();
            attributes.extend(mark.attributes.clone());
            place.features = features(&attributes);
            place.features.extend(mark.claims.iter().map(|seat| format!("secretly {}’s", names.seat(seat))));
        }
        for (id, piece) in &table.pieces {
            let (owner, secret) = (side_of(piece.owner.as_ref()), piece.secret && !table.sides.has_fog);
            scene.place(&piece.at).add(id, &Piece { owner, secret, ..piece.clone() });
        }
        table.sightings(reader).iter().for_each(|(id, sighting)| scene.place(&sighting.at).add_sighting(id, sighting));
        moves.iter().for_each(|made| [&made.from, &made.to].into_iter().for_each(|end| _ = scene.place(end)));
        scene.moves = moves;
        scene.finished()
    }

    /// With the moderator's pictures, of the map and of the kinds of piece that are on it.
    pub fn illustrated(mut self, scenario: &Scenario, address: &dyn Fn(&Digest) -> Option<String>) -> Scene {
        self.image = scenario.map.image.clone().map(|image| (image.clone(), address(&image.image)));
        let kinds: BTreeSet<&str> = self.stacks().map(|stack| stack.kind.as_str()).collect();
        let art = kinds.into_iter().filter_map(|kind| {
            let image = scenario.pictures.get(kind)?;
            Some((kind.to_owned(), (*image, address(image)?)))
        });
        self.art = art.collect();
        self
    }

    /// Its arrows are from where the units stood `before`.
    pub fn of_battle(campaign: &Campaign, field: Battlefield, before: Option<Battlefield>) -> (Scene, Map) {
        let Battlefield { title, grid, terrain, units, .. } = field;
        let areas = terrain
            .into_iter()
            .map(|(hex, terrain)| (grid.label(hex), Area { terrain: Some(terrain), ..Area::default() }));
        let map = Map::new(&MapSpec { areas: areas.collect(), hexes: Some(grid.clone()), image: None });
        let mut scene = Scene { subtitle: title, ..Scene::empty(campaign, &map) };
        scene.sides.iter_mut().for_each(|side| side.is_present = units.iter().any(|unit| unit.owner == side.id));
        for unit in units {
            let was =
                before.iter().flat_map(|it| &it.units).find(|it| (&it.owner, &it.name) == (&unit.owner, &unit.name));
            let made = |was: &FieldUnit| Move {
                from: grid.label(was.at),
                to: grid.label(unit.at),
                owner: Some(unit.owner.clone()),
            };
            scene.moves.extend(was.filter(|was| was.at != unit.at).map(made));
            let (owner, kind, count, facing) =
                (Some(unit.owner), unit.kind.to_string(), unit.count.into(), unit.facing);
            let stack = Stack { owner, kind, count, facing, ids: vec![unit.name], ..Stack::default() };
            scene.place(&grid.label(unit.at)).stacks.push(stack);
        }
        (scene.finished(), map)
    }

    /// For a picture that cannot be touched: fewer and larger counters, and no id that orders do not need.
    pub fn simplify(&mut self, map: &Map, survey: &Survey) {
        for (id, place) in &mut self.places {
            let is_crowded = place.stacks.len() > MAX_LEGIBLE_STACKS && map.hex(id).is_some();
            for mut stack in std::mem::take(&mut place.stacks) {
                stack.is_unnamed =
                    stack.ids.iter().all(|id| survey.pieces.get(&**id).is_some_and(|it| !it.contains(&**id)));
                stack.flags.extend(stack.ids.iter().filter_map(|id| survey.flags.get(&**id)).cloned());
                let pool = survey.pooled.get(&*stack.kind).filter(|_| is_crowded);
                stack.kind = pool.map_or(stack.kind, ToString::to_string);
                match place
                    .stacks
                    .iter_mut()
                    .find(|it| pool.is_some() && (&it.owner, &it.kind) == (&stack.owner, &stack.kind))
                {
                    Some(pooled) => {
                        pooled.count += stack.count;
                        pooled.ids.extend(stack.ids);
                    }
                    None => place.stacks.push(stack),
                }
            }
        }
    }

    /// Leaves out the empty flanks of a field on which two armies stand.
    pub fn crop_flanks(&mut self, map: &Map) {
        let column = |id: &AreaId| map.hex(id).map_or(0, |hex| hex.column);
        let held = self.places.iter().filter(|(_, place)| !place.stacks.is_empty()).map(|(id, _)| id);
        let columns: BTreeSet<i32> = held.chain(self.moves.iter().map(|made| &made.from)).map(column).collect();
        let is_joined = self.sides.iter().filter(|side| side.is_present).count() > 1;
        if let Some((first, last)) = columns.first().zip(columns.last()).filter(|_| is_joined) {
            self.places.retain(|id, _| (first - FLANK_COLUMNS..=last + FLANK_COLUMNS).contains(&column(id)));
        }
    }

    /// Keeps the `most` places that are fewest steps from a side's pieces or, with none, from anyone's first.
    pub fn crop(&mut self, map: &Map, seat: Option<&SeatId>, most: usize) {
        if self.places.len() <= most {
            return;
        }
        let rank = |place: &Place| place.stacks.iter().map(|stack| stack.owner.as_ref() == seat).max();
        let mut starts: Vec<(&AreaId, &Place)> = self.places.iter().collect();
        starts.sort_by_key(|(_, place)| Reverse(rank(place)));
        let own = starts.iter().filter(|(_, place)| seat.is_some() && rank(place) == Some(true)).map(|(id, _)| *id);
        let mut queue: VecDeque<&AreaId> = own.take(if self.image.is_some() { most } else { 1 }).collect();
        let (mut starts, mut kept) = (starts.into_iter().map(|(id, _)| id), BTreeSet::new());
        while let Some(id) = queue.pop_front().or_else(|| starts.next()).filter(|_| kept.len() < most) {
            if kept.insert(id.clone()) {
                queue.extend(map.neighbours(id));
            }
        }
        self.subtitle += " This is a part of the map.";
        self.is_cropped = true;
        self.places.retain(|id, _| kept.contains(id));
        self.moves.retain(|made| kept.contains(&made.from) && kept.contains(&made.to));
    }

    pub fn stacks(&self) -> impl Iterator<Item = &Stack> {
        self.places.values().flat_map(|place| &place.stacks)
    }

    pub fn side_name<'a>(&'a self, id: &'a str) -> &'a str {
        self.sides.iter().find(|side| side.id == id).map_or(id, |side| &side.name)
    }

    fn empty(campaign: &Campaign, map: &Map) -> Scene {
        let places = map.areas().iter().map(|(id, area)| {
            let (name, features) = (area.name.clone().unwrap_or_else(|| id.to_string()), features(&area.attributes));
            (
                id.clone(),
                Place {
                    name,
                    terrain: area.terrain.clone(),
                    region: area.region.clone(),
                    features,
                    ..Place::default()
                },
            )
        });
        let sides = campaign.seats().iter().map(|seat| Side {
            id: seat.id.clone(),
            name: seat.name.clone(),
            note: String::new(),
            is_present: true,
        });
        Scene {
            title: campaign.setup().name.clone(),
            sides: sides.collect(),
            places: places.collect(),
            ..Scene::default()
        }
    }

    fn place(&mut self, id: &AreaId) -> &mut Place {
        self.places.entry(id.clone()).or_insert_with(|| Place { name: id.to_string(), ..Place::default() })
    }

    /// Puts each owner's stacks together, and lists the owners that are not seats.
    fn finished(mut self) -> Scene {
        self.places
            .values_mut()
            .for_each(|place| place.stacks.sort_by(|a, b| (&a.owner, &a.kind).cmp(&(&b.owner, &b.kind))));
        if self.sides.iter().all(|side| side.id != CLOSED) {
            for place in self.places.values_mut().filter(|place| place.owner.as_deref() == Some(CLOSED)) {
                (place.owner, place.features) = (None, vec![CLOSED.into()]);
            }
        }
        let owners = self.stacks().map(|stack| &stack.owner).chain(self.places.values().map(|place| &place.owner));
        let others: BTreeSet<SeatId> =
            owners.flatten().filter(|id| self.sides.iter().all(|side| side.id != **id)).cloned().collect();
        self.sides.extend(others.into_iter().map(|id| Side {
            name: words(&id),
            id,
            note: String::new(),
            is_present: true,
        }));
        self
    }
}

impl Place {
    pub fn is_closed(&self) -> bool {
        self.features == [CLOSED]
    }

    pub fn is_port(&self) -> bool {
        self.features.iter().any(|feature| feature == "port")
    }

    fn add_sighting(&mut self, id: &Id, sighting: &Sighting) {
        let fact = |name: &str| sighting.facts.get(name);
        let (owner, sighted) = (sighting.side.clone().map(SeatId::from), Some(sighting.current));
        let kind = fact("kind").map_or(UNKNOWN.into(), ToString::to_string);
        let is_alike = |stack: &Stack| (&stack.owner, &stack.kind, stack.sighted) == (&owner, &kind, sighted);
        let index = self.stacks.iter().position(is_alike).unwrap_or(self.stacks.len());
        self.stacks.extend((index == self.stacks.len()).then(|| Stack { owner, kind, sighted, ..Stack::default() }));
        let stack = &mut self.stacks[index];
        stack.count += fact("count").and_then(|count| count.number()).unwrap_or(0).unsigned_abs();
        stack.ids.push(id.clone());
        stack.features.push(format!(
            "{} turn {}",
            if sighting.current { "in sight," } else { "last seen on" },
            sighting.turn
        ));
    }

    fn add(&mut self, id: &PieceId, piece: &Piece) {
        let is_alike =
            |stack: &Stack| (&stack.owner, &*stack.kind, stack.is_secret) == (&piece.owner, &*piece.kind, piece.secret);
        let index = self.stacks.iter().position(is_alike).unwrap_or_else(|| {
            let (owner, kind) = (piece.owner.clone(), piece.kind.to_string());
            self.stacks.push(Stack { owner, kind, is_secret: piece.secret, ..Stack::default() });
            self.stacks.len() - 1
        });
        let stack = &mut self.stacks[index];
        stack.count += u64::from(piece.count);
        stack.ids.push(id.clone().into());
        stack.features.extend(features(&piece.attributes));
        stack.flags.extend(piece.attributes.iter().filter(|(_, value)| value.is_true()).map(|(name, _)| name.clone()));
    }
}

fn features(attributes: &Attributes) -> Vec<String> {
    attributes.iter().map(feature).collect()
}
