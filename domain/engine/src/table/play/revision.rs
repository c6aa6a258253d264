//! Changing the scenario in mid-game. It is checked whole, as a new one is, before anything is emitted.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde_json::{Map, Value, json};

use super::Amount;
use super::pieces::PieceChange;
use crate::schema::{Faults, Schema, escape_pointer};
use crate::table::result_table::tidy_row;
use crate::table::{Attribute, Attributes, Card, DecisionContext, Piece, PieceSpec, Scenario, TableEvent, tidy_card};
use crate::{DeckId, Grounds, PieceId, Rejection, Verdict};

impl Scenario {
    /// By which one is read as people write it.
    pub fn reader() -> &'static Schema {
        static SCHEMA: LazyLock<Schema> =
            LazyLock::new(|| Schema::of::<Scenario>().normalizing(&[("CardSpec", tidy_card), ("ResultRow", tidy_row)]));
        &SCHEMA
    }
}

impl DecisionContext {
    /// `changes` is a JSON Merge Patch of the scenario. Its `pieces`, `tracks` and `decks` are laid over those that are
    /// on the table now, and a piece's `count` may be an [`Amount`].
    pub fn revise(&mut self, changes: &Value) -> Verdict {
        let (mut new, pieces) = self.revised(changes)?;
        let (old, table) = (self.setting().clone(), self.table().clone());
        let (decks, tracks) = (new.clone(), std::mem::take(&mut new.tracks));
        (new.pieces, new.decks, new.tracks) =
            (old.scenario.pieces.clone(), old.scenario.decks.clone(), old.scenario.tracks.clone());
        for (id, deck) in decks.decks.iter().filter(|(_, deck)| deck.owner.is_some() || deck.hand_size.is_some()) {
            let terms = new.decks.entry(id.clone()).or_default();
            (terms.owner, terms.hand_size) =
                (deck.owner.clone().or(terms.owner.take()), deck.hand_size.or(terms.hand_size));
        }
        if new != old.scenario {
            self.emit(TableEvent::Revised { changes: merge_patch(&json!(old.scenario), &json!(new)) });
        }
        for (id, area) in &new.map.areas {
            let was = old.scenario.map.areas.get(id);
            if was.and_then(|was| was.owner.as_ref()) != area.owner.as_ref() {
                self.claim(id, area.owner.as_ref());
            }
            let is_overlaid = table.marks.get(id).is_some_and(|mark| mark.terrain.is_some());
            if is_overlaid && area.terrain.is_some() && was.is_none_or(|was| was.terrain != area.terrain) {
                self.mark(id.clone(), area.terrain.clone(), BTreeMap::new())?;
            }
        }
        for (track, spec) in tracks.into_iter().filter(|(id, spec)| table.tracks.get(id) != Some(spec)) {
            self.emit(TableEvent::TrackAdded { track, spec });
        }
        if new.fog.is_some() != old.scenario.fog.is_some() {
            for (piece, spec) in table.pieces.clone() {
                self.emit(TableEvent::Placed { piece, spec: Piece { secret: new.fog.is_some(), ..spec } });
            }
        }
        for (id, piece) in pieces {
            self.put(&id, piece).map_err(|error| error.at(escape_pointer(&id)).at("pieces"))?;
        }
        let fresh: Vec<_> = decks.decks.iter().filter(|(id, _)| table.cards.deck(id).is_err()).collect();
        decks.decks.keys().try_for_each(|id| self.restock(id, &decks).map_err(|error| error.at(id).at("decks")))?;
        for (id, deck) in fresh {
            table
                .seats
                .iter()
                .filter(|seat| new.may_use(id, seat))
                .try_for_each(|seat| self.draw(id, seat, deck.deal, false).map(drop))?;
        }
        Ok(())
    }

    /// The scenario as changed, with only the decks and tracks that are named, and each piece that is.
    fn revised(&self, changes: &Value) -> Verdict<(Scenario, BTreeMap<PieceId, Option<Piece>>)> {
        let refuse = |detail: &str| Rejection::malformed("invalid_field", detail);
        let changes = changes.as_object().filter(|parts| !parts.is_empty());
        let mut changes = changes.ok_or_else(|| refuse("give the parts of the scenario that change"))?.clone();
        let (table, mut faults) = (self.table(), Faults::default());
        let mut part = |name: &str| match changes.remove(name) {
            Some(Value::Object(items)) => Ok(items),
            None => Ok(Map::new()),
            Some(_) => Err(refuse("name each one that changes").at(name)),
        };
        let (given, decks, mut tracks) = (part("pieces")?, part("decks")?, part("tracks")?);
        let mut document = json!(self.setting().scenario);
        json_patch::merge(&mut document, &changes.into());
        tracks.iter_mut().for_each(|(id, track)| *track = laid_over(json!(table.tracks.get(id.as_str())), track));
        // A piece is checked under a name that a scenario could give it.
        let (mut specs, mut pieces) = (Map::new(), BTreeMap::new());
        for (id, change) in given {
            let (at, was) = (format!("/pieces/{}", escape_pointer(&id)), table.pieces.get(id.as_str()));
            let mut spec = laid_over(json!(was.cloned().map(PieceSpec::from)), &change);
            if let Some((was, count)) = was.zip(relative(&change["count"])) {
                let amount = faults.keep(&format!("{at}/count"), Amount::read(&count));
                spec["count"] = amount.map_or(was.count, |amount| amount.added_to_count(was.count)).into();
            }
            match was {
                Some(_) if spec.is_null() || spec["count"] == 0 => {}
                None if spec.is_null() || relative(&change["count"]).is_some() => {
                    faults.require_one_of(&at, "piece", &id, table.pieces.keys());
                }
                _ => _ = specs.insert(id.replace(':', "."), spec),
            }
            pieces.insert(PieceId::from(id.trim()), None);
        }
        (document["pieces"], document["decks"], document["tracks"]) = (specs.into(), decks.into(), tracks.into());
        let new: Scenario = Scenario::reader().read_leniently(&mut document, "", &mut faults).unwrap_or_default();
        faults.require(new.rules == self.setting().scenario.rules, "/rules", "the rules cannot be revised");
        let is_ruling =
            "to change the house rules is a ruling: use the Rules page, or `reinterpret` the option `script`";
        faults.require(new.script == self.setting().scenario.script, "/script", is_ruling);
        if new.check(&table.seats, &mut faults) && new.map != self.setting().scenario.map {
            let map = crate::table::Map::new(&new.map);
            let is_stranded = |(id, piece): &(&PieceId, &Piece)| {
                !map.is_empty() && !map.contains(&piece.at) && !pieces.contains_key(*id)
            };
            if let Some((id, piece)) = table.pieces.iter().find(is_stranded) {
                faults
                    .add("/map", format!("`{id}` stands at `{}`, which would be off the map; move it first", piece.at));
            }
        }
        Rejection::for_faults(Grounds::Refused, "invalid_scenario", faults.into_vec())?;
        for (id, piece) in &mut pieces {
            *piece = new.pieces.get(id.replace(':', ".").as_str()).cloned().map(Piece::from);
        }
        Ok((new, pieces))
    }

    /// Makes a piece as given, or takes it off the table.
    fn put(&mut self, id: &PieceId, piece: Option<Piece>) -> Verdict {
        let (was, mut piece) = match (self.table().pieces.get(id).cloned(), piece) {
            (Some(was), Some(piece)) => (was, piece),
            (None, Some(piece)) if id.contains(':') => return self.place_as(id, Piece { secret: true, ..piece }),
            (None, Some(piece)) => return self.place_named(id, piece),
            (_, None) => {
                self.remove(id);
                return Ok(());
            }
        };
        if self.table().sides.is_screened {
            piece.secret = if self.table().sides.has_fog { was.secret } else { piece.secret };
            self.place(id, piece);
            return Ok(());
        }
        if piece.secret && !was.secret {
            return Err(Rejection::refused("already_seen", "everyone has seen it; place a new secret piece instead"));
        }
        if piece.at != was.at {
            self.move_piece(id, &piece.at);
        }
        let is_revealed = was.secret && !piece.secret;
        if (Piece { at: was.at.clone(), secret: was.secret, ..piece.clone() }) != was {
            let change = PieceChange {
                kind: Some(piece.kind).filter(|kind| *kind != was.kind),
                owner: piece.owner.filter(|owner| Some(owner) != was.owner.as_ref()),
                count: Some(piece.count).filter(|count| *count != was.count),
                attributes: differences(&was.attributes, Arc::unwrap_or_clone(piece.attributes)),
                secrets: differences(&was.secrets, piece.secrets),
            };
            self.change_own(id, change)?;
        }
        if is_revealed { self.reveal(id) } else { Ok(()) }
    }

    /// Shuffles a deck's new cards in, and gives those that it has their new faces.
    fn restock(&mut self, deck: &DeckId, scenario: &Scenario) -> Verdict {
        let (mut added, mut changed) = (Vec::new(), Vec::new());
        for spec in scenario.cards_of(deck) {
            match self.table().cards.kinds().get(&spec.id).filter(|card| card.deck == *deck) {
                None => added.push(spec),
                Some(card) if card.copies != spec.ids() => {
                    let detail = format!("`{}` has {} copies; give more of it a new name", spec.id, card.copies.len());
                    return Err(Rejection::refused("card_taken", detail));
                }
                Some(card) => changed.extend((*card != Card::of(&spec, deck)).then_some(spec)),
            }
        }
        if !changed.is_empty() {
            self.emit(TableEvent::CardsChanged { cards: changed });
        }
        if added.is_empty() { Ok(()) } else { self.add_cards(deck.clone(), added) }
    }
}

fn laid_over(mut value: Value, change: &Value) -> Value {
    json_patch::merge(&mut value, change);
    value
}

/// A count that is written with a sign.
fn relative(count: &Value) -> Option<Attribute> {
    let signed = count.as_str().filter(|text| text.trim().starts_with(['+', '-', '−', '–']));
    signed.map(Attribute::from).or(count.as_i64().filter(|number| *number < 0).map(Attribute::from))
}

fn differences(old: &Attributes, new: Attributes) -> BTreeMap<crate::Id, Option<Attribute>> {
    let gone: Vec<_> = old.keys().filter(|name| !new.contains_key(*name)).map(|name| (name.clone(), None)).collect();
    let set = new.into_iter().filter(|(name, value)| old.get(name) != Some(value));
    set.map(|(name, value)| (name, Some(value))).chain(gone).collect()
}

/// The JSON Merge Patch that turns `old` into `new`, which holds no `null`.
fn merge_patch(old: &Value, new: &Value) -> Value {
    let (Some(old), Some(new)) = (old.as_object(), new.as_object()) else { return new.clone() };
    let gone = old.keys().filter(|key| !new.contains_key(*key)).map(|key| (key.clone(), Value::Null));
    let set = new.iter().filter(|(key, value)| old.get(*key) != Some(value));
    let set = set.map(|(key, value)| (key.clone(), merge_patch(old.get(key).unwrap_or(&Value::Null), value)));
    Value::Object(set.chain(gone).collect())
}
