//! The names that one sender may use, found by any spelling. It holds nothing that the sender may not see.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use ledger_engine::prelude::*;
use ledger_engine::ruleset::Seat;
use ledger_engine::text::nearest;
use serde_json::Value;

use super::grammar::Grammar;
use super::tokens::key;

/// A longer text in a ruleset's data is not a name.
const MAX_TERM_BYTES: usize = 40;
/// A shorter name is too like too many words for a slip of it to be known.
const MIN_SLIP_CHARS: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NameKind {
    Seat,
    Area,
    Piece,
    Card,
    Deck,
    Track,
    Table,
    Round,
    /// A kind of piece, a terrain, a phase, an option, or any name in the ruleset's own data.
    Term,
    /// A name that the command makes, which is kept as typed.
    New,
}

/// The names that a field takes. A ruleset may let a name stand for something else, as a hex for its unit, so there
/// it is a preference.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Only(NameKind),
    Rather(NameKind),
    Any,
}

#[derive(Clone)]
struct Known {
    sort: NameKind,
    id: Id,
    spelling: Id,
}

#[derive(Clone, Default)]
pub(super) struct Vocabulary {
    by_key: HashMap<String, Vec<Known>>,
    /// With no map, any name is a place.
    pub has_map: bool,
    /// The rounds that are yet to open, the current one first, with those who have sealed.
    pub open_rounds: Vec<(Id, BTreeSet<SeatId>)>,
    /// The sender's own cards, which go before others of the same name.
    held: BTreeSet<Id>,
    /// The kind and id of each card that lies face up before the sender, while they have another in hand.
    face_up_twins: Vec<(Id, CardId)>,
    /// The sender's pieces by the key of their kind. In a game's order, a kind stands for its only piece.
    own_by_kind: HashMap<String, Vec<Id>>,
    /// Each name's key with any one letter left out. It is made when chat is first weighed.
    slips: Arc<OnceLock<HashMap<String, NameKind>>>,
}

impl Naming {
    pub fn sort(self) -> Option<NameKind> {
        match self {
            Naming::Only(sort) | Naming::Rather(sort) => Some(sort),
            Naming::Any => None,
        }
    }
}

impl Vocabulary {
    pub fn new(campaign: &Campaign, reader: &Reader) -> Vocabulary {
        let (setting, view) = (campaign.setting(), campaign.view(reader));
        let mut names = Vocabulary { has_map: !setting.map.is_empty(), ..Vocabulary::default() };
        campaign.seats().iter().for_each(|seat| names.add_called(NameKind::Seat, &seat.id, Some(&seat.name)));
        names.add(NameKind::Seat, &Actor::Moderator);
        names.add_first_names(campaign.seats());
        for (id, side) in &view.table.sides {
            names.add_called(NameKind::Seat, id, side.name.as_deref());
            names.add_called(NameKind::Seat, id, Some(&format!("the {id}")));
        }
        for title in ["gm", "referee", "umpire"] {
            if !names.by_key.contains_key(title) {
                names.add_called(NameKind::Seat, &Actor::Moderator, Some(title));
            }
        }
        if let Reader::Seat(seat) = reader {
            names.add_called(NameKind::Seat, seat, Some("me"));
            let cards = &campaign.unfiltered_game().table.cards;
            let (hidden, face_up) = (&cards.hand(seat).cards, &cards.hand(seat).face_up);
            names.held = hidden.iter().chain(face_up).map(|card| Id::from(cards.kind(card))).collect();
            let twins = face_up.iter().filter(|card| hidden.iter().any(|other| cards.kind(other) == cards.kind(card)));
            names.face_up_twins = twins.map(|card| (cards.kind(card).into(), card.clone())).collect();
        }
        for (id, area) in setting.map.areas() {
            names.add_called(NameKind::Area, id, area.name.as_deref());
            area.terrain.iter().chain(&area.region).for_each(|term| names.add(NameKind::Term, term));
        }
        for (id, piece) in &view.table.pieces {
            names.add(NameKind::Piece, id);
            let short = id.split_once(':').map_or(id.as_str(), |(_, short)| short);
            // A spreadsheet's `IR 3` has the id `ir-3`.
            let spaced = setting.scenario.holds_orders().then(|| short.replace('-', " "));
            names.add_called(NameKind::Piece, short, spaced.as_deref());
            names.add_called(NameKind::Piece, id, piece.attributes.get("name").and_then(|name| name.text()));
            names.add(NameKind::Area, &piece.at);
            if piece.owner.is_some() && piece.owner.as_ref() == reader.seat() {
                names.own_by_kind.entry(key(&piece.kind)).or_default().push(id.clone().into());
            }
            let attributes = piece.attributes.keys().chain(piece.secrets.keys());
            attributes.chain([&piece.kind]).for_each(|term| names.add(NameKind::Term, term));
        }
        // What cards there are is public. Where they lie is not, and is not looked at.
        let table = &campaign.unfiltered_game().table;
        for (id, card) in table.cards.kinds() {
            names.add_called(NameKind::Card, id, Some(&card.name));
            card.copies.iter().for_each(|copy| names.add(NameKind::Card, copy));
        }
        view.table.areas.keys().for_each(|id| names.add(NameKind::Area, id));
        view.table.decks.keys().for_each(|id| names.add(NameKind::Deck, id));
        view.table.rounds.keys().for_each(|id| names.add(NameKind::Round, id));
        names.open_rounds = table.open_rounds().into_iter().map(|(id, it)| (id.clone(), it.sealed.clone())).collect();
        view.table.options.keys().for_each(|id| names.add(NameKind::Term, id));
        table.tracks.keys().for_each(|id| names.add(NameKind::Track, id));
        setting.scenario.tables.keys().for_each(|id| names.add(NameKind::Table, id));
        let named = setting.scenario.tables.values().flat_map(|it| it.modifiers.keys().chain(it.shifts.keys()));
        named.chain(table.tracks.values().flat_map(|it| &it.boxes)).for_each(|term| names.add(NameKind::Term, term));
        setting.scenario.phases.iter().for_each(|phase| names.add(NameKind::Term, &phase.id));
        names.add_terms(&setting.scenario.rules, None);
        names.add_terms(&view.game, None);
        names
    }

    /// "Di" for "Di Marsh", if it could mean nobody else.
    fn add_first_names(&mut self, seats: &[Seat]) {
        let first_name = |seat: &Seat| seat.name.split_once(' ').map(|(first, _)| first.to_owned());
        let firsts: Vec<String> = seats.iter().filter_map(first_name).map(|first| key(&first)).collect();
        for (seat, first) in seats.iter().filter_map(|seat| Some((seat, first_name(seat)?))) {
            let (own, is_article) = (key(&first), |word: &str| ["the", "a", "an"].contains(&word));
            let is_unique = firsts.iter().filter(|other| **other == own).count() == 1;
            if is_unique && !is_article(&own) && !self.by_key.contains_key(&own) {
                self.add_called(NameKind::Seat, &seat.id, Some(&first));
            }
        }
    }

    /// Learns the names that a command makes, for the orders after it.
    pub fn learn(&mut self, command: &Value, seat: Option<&SeatId>) {
        self.face_up_twins.retain(|(_, card)| command["card"] != card.as_str());
        if let Some(round) = command["round"].as_str() {
            if self.round(&key(round)).is_none() {
                self.open_rounds.push((round.into(), BTreeSet::new()));
            }
            let sealed = self.open_rounds.iter_mut().filter(|(open, _)| *open == round);
            sealed.for_each(|(_, sealed)| sealed.extend(seat.cloned()));
            self.open_rounds.retain(|(open, _)| command["type"] != "unseal" || *open != round);
        }
        let made: &[(&str, NameKind)] = match command["type"].as_str().unwrap_or_default() {
            "place" if !self.has_map => &[("piece", NameKind::Piece), ("at", NameKind::Area)],
            "split" => &[("name", NameKind::Piece)],
            "place" => &[("piece", NameKind::Piece)],
            "move" if !self.has_map => &[("to", NameKind::Area)],
            "seal" => &[("round", NameKind::Round)],
            "add_track" => &[("track", NameKind::Track)],
            "add_cards" => &[("deck", NameKind::Deck)],
            "add_seat" => &[("player", NameKind::Seat)],
            _ => &[],
        };
        for (field, sort) in made {
            command[field].as_str().into_iter().for_each(|name| self.add(*sort, name));
        }
    }

    /// The ids that `typed` may mean: none, one, or several that are as likely. `key` is its key. A number is joined
    /// to the words before it only in a name with a space, so that `knights 3` is not taken for `knights-3`,
    /// or where a game's order wants a unit.
    pub fn find(&self, typed: &str, key: &str, naming: Naming) -> Vec<&Id> {
        let ends_in_number = typed.rsplit_once(' ').is_some_and(|(_, last)| last.parse::<u64>().is_ok())
            && naming != Naming::Rather(NameKind::Piece);
        let is_piece = || self.by_key.get(key).into_iter().flatten().any(|known| known.sort == NameKind::Piece);
        if let Some(pieces) =
            self.own_by_kind.get(key).filter(|_| naming == Naming::Rather(NameKind::Piece) && !is_piece())
        {
            return pieces.iter().collect();
        }
        // A numbered hex may lack its first zero.
        let is_short = naming.sort() == Some(NameKind::Area) && key.len() == 3 && key.parse::<u16>().is_ok();
        let all = self
            .by_key
            .get(key)
            .or_else(|| self.by_key.get(&format!("0{key}")).filter(|_| is_short))
            .or_else(|| self.kind_in_plural(key).filter(|_| naming.sort().is_none_or(|sort| sort == NameKind::Term)))
            .into_iter()
            .flatten();
        let is_a_unit = move |known: &Known| naming == Naming::Any && known.sort == NameKind::Piece;
        let all = all.filter(move |known| !ends_in_number || known.spelling.contains(' ') || is_a_unit(known));
        let allowed = all.filter(|known| !matches!(naming, Naming::Only(sort) if sort != known.sort));
        let rank = |known: &Known| {
            let (is_exact, is_term) = (known.id == typed, known.sort == NameKind::Term);
            let is_preferred = naming.sort() == Some(known.sort);
            let is_same_letters = known.spelling.to_lowercase() == typed.to_lowercase();
            let is_held = known.sort == NameKind::Card && self.held.contains(&known.id);
            (
                is_exact && !is_term,
                is_preferred,
                !is_term,
                is_exact,
                known.id == known.spelling,
                is_same_letters,
                is_held,
            )
        };
        let best = allowed.clone().map(rank).max();
        let mut ids: Vec<&Id> = allowed.filter(|known| Some(rank(known)) == best).map(|known| &known.id).collect();
        ids.sort();
        ids.dedup();
        ids
    }

    /// A ruleset may call a kind `miners` or `spearmen`, and a player ask for one.
    fn kind_in_plural(&self, key: &str) -> Option<&Vec<Known>> {
        let plural = key.strip_suffix("man").map_or_else(|| format!("{key}s"), |stem| format!("{stem}men"));
        self.by_key.get(&plural).filter(|all| all.iter().all(|known| known.sort == NameKind::Term))
    }

    pub fn face_up_copy(&self, kind: &str) -> Option<&CardId> {
        self.face_up_twins.iter().find(|(own, _)| own == kind).map(|(_, card)| card)
    }

    /// The round of this key, open or not.
    pub fn round(&self, key: &str) -> Option<&Id> {
        self.by_key.get(key)?.iter().find(|known| known.sort == NameKind::Round).map(|known| &known.id)
    }

    /// The round that `seal:` means: the open one, or else a new one.
    pub fn current_round(&self) -> Id {
        let mut names = (1_u64..).map(|number| Id::from(format!("round-{number}")));
        let unused = || names.find(|name| self.round(&key(name)).is_none());
        self.open_rounds.first().map(|(id, _)| id.clone()).or_else(unused).expect("numbers never run out")
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.by_key.get(&key(id)).into_iter().flatten().any(|known| known.id == id)
    }

    pub fn is_called(&self, sort: NameKind, id: &str, key: &str) -> bool {
        self.by_key.get(key).into_iter().flatten().any(|known| known.sort == sort && known.id == id)
    }

    /// What a name is. Of several things, it is the one on the table.
    pub fn sort_of(&self, key: &str) -> Option<NameKind> {
        self.by_key.get(key)?.iter().map(|known| known.sort).min()
    }

    /// What a word would be but for one slip.
    pub fn sort_near(&self, key: &str, grammar: &Grammar) -> Option<NameKind> {
        let slips = self.slips(grammar);
        shortenings(key).filter_map(|short| slips.get(&short).copied()).min()
    }

    /// Whether these three letters may stand for an area, as in `Par-Bur`.
    pub fn starts_an_area(&self, letters: &str, grammar: &Grammar) -> bool {
        self.slips(grammar).contains_key(&format!("{}.", key(letters)))
    }

    fn slips(&self, grammar: &Grammar) -> &HashMap<String, NameKind> {
        self.slips.get_or_init(|| {
            let terms = grammar.terms.iter().map(|term| (term, NameKind::Term));
            let mut slips = HashMap::new();
            for (key, sort) in self.by_key.keys().filter_map(|key| Some((key, self.sort_of(key)?))).chain(terms) {
                let start = (sort == NameKind::Area).then(|| key.chars().take(3).chain(['.']).collect());
                for short in shortenings(key).chain(start) {
                    slips.entry(short).and_modify(|other: &mut NameKind| *other = sort.min(*other)).or_insert(sort);
                }
            }
            slips
        })
    }

    /// The name that a slip may have been meant for.
    pub fn nearest(&self, typed: &str) -> Option<&Id> {
        let mut spellings: Vec<&Id> = self.by_key.values().flatten().map(|known| &known.spelling).collect();
        spellings.sort();
        nearest(typed, spellings)
    }

    fn add(&mut self, sort: NameKind, id: &str) {
        self.add_called(sort, id, None);
    }

    fn add_called(&mut self, sort: NameKind, id: &str, name: Option<&str>) {
        for spelling in [id].into_iter().chain(name) {
            let alike = self.by_key.entry(key(spelling)).or_default();
            if !alike.iter().any(|known| known.sort == sort && known.id == id && known.spelling == spelling) {
                alike.push(Known { sort, id: id.into(), spelling: spelling.into() });
            }
        }
    }

    /// Every key and short text in a ruleset's data. A `name` stands for the `id` beside it, or the key above it.
    fn add_terms(&mut self, data: &Value, under: Option<&str>) {
        match data {
            Value::String(term) if term.len() <= MAX_TERM_BYTES && !term.contains(' ') || under == Some("options") => {
                self.add(NameKind::Term, term)
            }
            // The answers to a script's question may be of several words.
            Value::Array(items) => {
                items.iter().for_each(|item| self.add_terms(item, under.filter(|it| *it == "options")))
            }
            Value::Object(fields) => {
                if let Some(id) = data["id"].as_str().or(under) {
                    self.add_called(NameKind::Term, id, data["name"].as_str());
                }
                for (field, value) in fields.iter().filter(|(field, _)| *field != "name") {
                    self.add(NameKind::Term, field);
                    self.add_terms(value, Some(field));
                }
            }
            _ => {}
        }
    }
}

/// A key of letters as it is, and without each of them in turn. Two keys that differ by one slip share one of these.
fn shortenings(key: &str) -> impl Iterator<Item = String> {
    let fits = (MIN_SLIP_CHARS..=MAX_TERM_BYTES).contains(&key.chars().count()) && !key.contains(char::is_numeric);
    let cut = key.char_indices().map(|(at, c)| [&key[..at], &key[at + c.len_utf8()..]].concat());
    cut.chain([key.to_owned()]).take_while(move |_| fits)
}
