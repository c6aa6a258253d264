//! Colours, shapes, patterns and letters for one scene.

use std::collections::{BTreeMap, BTreeSet};

use ledger_engine::{Id, SeatId};

use super::scene::{Scene, UNKNOWN};
use super::symbols::symbol;

pub(super) const PAPER: &str = "#faf6ec";
pub(super) const INK: &str = "#26221c";
pub(super) const FAINT: &str = "#5f584c";
pub(super) const RULE: &str = "#b3a993";

/// Okabe and Ito's colours, which stay apart under the common kinds of colour-blindness. Each has the names of the
/// seats that would expect it, and the colour of letters on it.
const COLOURS: [(&str, &[&str], &str); 8] = [
    ("#0065a3", &["blue"], "#fff"),
    ("#c4480a", &["red"], "#fff"),
    ("#00805d", &["green"], "#fff"),
    ("#f0d93a", &["yellow", "gold"], INK),
    ("#d58cb6", &["purple", "pink"], INK),
    ("#33302b", &["black"], "#fff"),
    ("#9fd4f3", &["white"], INK),
    ("#eca722", &["orange"], INK),
];

/// Outlines about 26 wide, around the origin, each with room for two letters.
const SHAPES: [&str; 8] = [
    "M-13 0a13 13 0 1 0 26 0a13 13 0 1 0-26 0z",
    "M-12-12h24v24h-24z",
    "M-12-12h24v13q0 9-12 14q-12-5-12-14z",
    "M0-16l15 16l-15 16l-15-16z",
    "M-14 0l7-12h14l7 12l-7 12h-14z",
    "M-12 12v-16l12-11l12 11v16z",
    "M-15-11h30l-6 23h-18z",
    "M-9-12h24l-6 24h-24z",
];
/// What nobody owns, such as a castle: a battlement.
const UNOWNED: Livery = Livery { colour: "#e9e4d8", letters: INK, shape: "M-12 12v-24h6v4h3v-4h6v4h3v-4h6v24z" };

#[derive(Clone, Copy)]
pub(super) struct Livery {
    pub colour: &'static str,
    pub letters: &'static str,
    pub shape: &'static str,
}

/// The words of the terrains that look this way, the ground's colour, and a pattern's colour and strokes in a tile of 24.
type Look = (&'static [&'static str], &'static str, &'static str, &'static str);

#[rustfmt::skip]
pub(super) const LOOKS: [Look; 17] = [
    (&["plain", "open", "clear", "grass", "steppe", "land"], "#eeeccf", "", ""),
    (&["forest", "wood", "jungle"], "#b9d5a5", "#6c9a5c", "M3 10l3-7l3 7zM6 10v2M15 21l3-7l3 7zM18 21v2"),
    (&["mountain", "peak", "alp"], "#d3c6b6", "#8d7b66", "M1 11l5-8l5 8M13 23l5-8l5 8"),
    (&["hill", "pass", "highland", "ridge"], "#e4d3ad", "#ab925c", "M1 9q5-7 10 0M13 21q5-7 10 0"),
    (&["sea", "lake", "water", "river", "ocean"], "#bfdcec", "#74a9c8", "M0 6q3-3 6 0t6 0M12 18q3-3 6 0t6 0"),
    (&["swamp", "marsh", "bog", "fen"], "#c5d9c8", "#66927c", "M2 10h9M6 10v-5M4 10l-2-3M9 10l2-3M14 21h8"),
    (&["farm", "field", "farmland"], "#f3e2a4", "#d3b85c", "M0 4h24M0 12h24M0 20h24"),
    (&["desert", "sand", "waste", "coast"], "#f6e7c3", "#c4a565", "M4 4h1M16 8h1M8 15h1M20 20h1"),
    (&["city", "town", "village", "fort", "homeland", "capital"], "#e8cfc2", "#c19a86", "M0 6h24M0 18h24M6 6v12M18 18v6M18 0v6"),
    (&["unknown", "unexplored", "fog"], "#e2e0dc", "#b5b1a8", "M9 9q0-4 3-4t3 3t-3 3v3M12 17v1"),
    (&["impassable", "wall", "cliff"], "#aaa59c", "#6f6a61", "M0 0l24 24M24 0l-24 24M12 0l12 12l-12 12l-12-12z"),
    // A second kind of water.
    (&[], "#a3c8e2", "#5b92b8", "M0 6q3-3 6 0t6 0t6 0t6 0M0 18q3-3 6 0t6 0t6 0t6 0"),
    // For terrains that have no look of their own.
    (&[], "#ded5ea", "#ab9bc4", "M0 24l24-24M0 12l12-12M12 24l12-12"),
    (&[], "#f1d6d6", "#cf9f9f", "M6 0v24M18 0v24"),
    (&[], "#d2e6e3", "#8db8b1", "M3 6h6M6 3v6M15 18h6M18 15v6"),
    (&[], "#e9dfc9", "#b5a47e", "M9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0"),
    (&[], "#d9deea", "#9aa6c4", "M0 0l24 24M0 12l12 12M12 0l12 12"),
];
pub(super) const SEA: usize = 4;
const OTHER_WATER: usize = 11;
const FIRST_SPARE_LOOK: usize = 12;

/// Pale grounds for regions, whose names are written in their areas too.
const TINTS: [&str; 9] =
    ["#e6dfc0", "#d5e2cb", "#ead7c8", "#d3dfe6", "#e2d6e3", "#efe3b4", "#cde1dc", "#e9d3d3", "#dcdccf"];

pub(super) struct Palette {
    liveries: BTreeMap<SeatId, Livery>,
    pub initials: BTreeMap<String, String>,
    pub kinds: BTreeMap<String, String>,
    /// The strokes of each kind that has a symbol, and whether another kind here has the same.
    pub symbols: BTreeMap<String, (&'static str, bool)>,
    pub flags: BTreeMap<String, String>,
    /// Each terrain's place in [`LOOKS`].
    pub terrains: BTreeMap<Id, usize>,
    regions: Vec<Id>,
}

impl Palette {
    pub fn of(scene: &Scene) -> Palette {
        let terrains: BTreeSet<&Id> = scene.places.values().filter_map(|place| place.terrain.as_ref()).collect();
        let regions: BTreeSet<&Id> = scene.places.values().filter_map(|place| place.region.as_ref()).collect();
        let kinds: BTreeSet<&str> = scene.stacks().map(|stack| stack.kind.as_str()).collect();
        let flags: BTreeSet<&str> = scene.stacks().flat_map(|stack| &stack.flags).map(Id::as_str).collect();
        let symbols: Vec<_> = kinds.iter().filter_map(|kind| Some((*kind, symbol(kind)?))).collect();
        let mut users: BTreeMap<&str, usize> = BTreeMap::new();
        symbols.iter().for_each(|(_, strokes)| *users.entry(strokes).or_default() += 1);
        Palette {
            symbols: symbols.iter().map(|(kind, strokes)| ((*kind).into(), (*strokes, users[strokes] > 1))).collect(),
            liveries: liveries(scene.sides.iter().map(|side| &side.id).collect()),
            initials: abbreviations(scene.sides.iter().map(|side| side.name.as_str()), 1),
            kinds: abbreviations(kinds, 2)
                .into_iter()
                .map(|(kind, letters)| if kind == UNKNOWN { (kind, "?".into()) } else { (kind, letters) })
                .collect(),
            flags: abbreviations(flags, 1),
            terrains: looks(terrains),
            regions: regions.into_iter().cloned().collect(),
        }
    }

    pub fn livery(&self, owner: Option<&SeatId>) -> Livery {
        owner.and_then(|owner| self.liveries.get(owner)).copied().unwrap_or(UNOWNED)
    }

    /// A pattern's id follows from its look, so two pictures in one page agree on it.
    pub fn ground(&self, terrain: Option<&Id>) -> String {
        terrain
            .and_then(|terrain| self.terrains.get(terrain))
            .map_or("#fffdf7".into(), |look| format!("url(#terrain-{look})"))
    }

    pub fn is_sea(&self, terrain: Option<&Id>) -> bool {
        terrain.and_then(|terrain| self.terrains.get(terrain)) == Some(&SEA)
    }

    pub fn tint(&self, region: Option<&Id>) -> &'static str {
        region
            .and_then(|region| self.regions.binary_search(region).ok())
            .map_or("#ece6d4", |at| TINTS[at % TINTS.len()])
    }
}

/// A seat called `red` is red, and `closed` or `neutral` is as grey as nobody. Past the eighth owner, the colours come again with other shapes.
fn liveries(owners: Vec<&SeatId>) -> BTreeMap<SeatId, Livery> {
    let named =
        |owner: &SeatId| COLOURS.iter().position(|(_, names, _)| names.contains(&owner.to_lowercase().as_str()));
    let (mut taken, mut liveries) = (BTreeSet::new(), BTreeMap::new());
    let (first, others): (Vec<&SeatId>, Vec<&SeatId>) = owners.into_iter().partition(|owner| named(owner).is_some());
    for owner in first.into_iter().chain(others).filter(|owner| !["closed", "neutral"].contains(&owner.as_str())) {
        let number = named(owner).into_iter().chain(0..).find(|number| taken.insert(*number)).unwrap_or_default();
        let (colour, _, letters) = COLOURS[number % COLOURS.len()];
        let shape = SHAPES[(number + number / COLOURS.len()) % SHAPES.len()];
        liveries.insert(owner.clone(), Livery { colour, letters, shape });
    }
    liveries
}

fn looks(terrains: BTreeSet<&Id>) -> BTreeMap<Id, usize> {
    let (mut taken, mut spare) = (BTreeSet::new(), (FIRST_SPARE_LOOK..LOOKS.len()).cycle());
    let looks = terrains.into_iter().map(|terrain| {
        let name = terrain.to_lowercase();
        let has = |word: &&&str| {
            name.split(['_', '-', ' '])
                .any(|part| part.starts_with(**word) || part.trim_end_matches('s').ends_with(**word))
        };
        let fit = |look: &usize| LOOKS[*look].0.iter().filter(has).map(|word| word.len()).max();
        let best = (0..LOOKS.len()).filter(|look| fit(look).is_some()).max_by_key(fit);
        let own = best.into_iter().chain((best == Some(SEA)).then_some(OTHER_WATER)).find(|look| taken.insert(*look));
        (terrain.clone(), own.or_else(|| spare.next()).unwrap_or_default())
    });
    looks.collect()
}

/// Different letters for each name: `length` of them if that is enough, and else two, or one and a number.
fn abbreviations<'a>(names: impl IntoIterator<Item = &'a str>, length: usize) -> BTreeMap<String, String> {
    let (mut taken, mut all) = (BTreeSet::new(), BTreeMap::new());
    for name in names {
        let parts: Vec<&str> = name
            .strip_prefix("The ")
            .unwrap_or(name)
            .split(|c: char| !c.is_alphanumeric())
            .filter(|part| !part.is_empty())
            .collect();
        let letters: Vec<char> = parts.concat().chars().collect();
        let first = letters.first().map_or("?".into(), |first| first.to_uppercase().to_string());
        let alone = (length == 1 || letters.len() < 2).then(String::new);
        let initial = parts.get(1).and_then(|part| part.chars().next()).map(|c| c.to_uppercase().to_string());
        let seconds = alone.into_iter().chain(initial).chain(letters.iter().skip(1).map(char::to_string));
        let mut candidates =
            seconds.chain((taken.len()..).map(|number| number.to_string())).map(|second| format!("{first}{second}"));
        let short = candidates.find(|short| !taken.contains(&short.to_lowercase())).unwrap_or_default();
        taken.insert(short.to_lowercase());
        all.insert(name.to_owned(), short);
    }
    all
}
