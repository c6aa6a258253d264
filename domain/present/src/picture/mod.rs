//! The map as a picture, in SVG or PNG, drawn only from what its reader may see.
//!
//! Colour never carries a meaning alone: each owner also has a shape and letters, and each terrain a pattern. The
//! picture has no script and no style sheet, and may be put inside a page more than once.

mod board;
mod counters;
mod drawing;
mod layout;
mod legend;
mod palette;
mod png;
mod scene;
mod shapes;
mod spring;
mod symbols;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};

use ledger_engine::campaign::History;
use ledger_engine::prelude::*;
use ledger_engine::record::Digest;
use ledger_engine::ruleset::{Arrow, Battlefield};
use ledger_engine::table::{Game, TableEventKind};

pub use board::{Board, Listed};
pub use png::MAX_PNG_BYTES;
use scene::{Move, Scene};

use crate::sentences::described;

/// Unless it is told from when, a map shows the moves of so many entries.
const RECENT_ENTRIES: u64 = 10;
const MAX_ENTRIES: u64 = 300;
const MAX_MOVES: usize = 24;
/// The event by which the open table carries out held orders.
const RESOLVED: &str = "orders_resolved";
/// Where all pieces move at once.
const MAX_MARCHES: usize = 120;
/// With more places than this, none can be read on a picture of fixed size.
const MAX_LEGIBLE_PLACES: usize = 400;

/// What a picture is of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Map,
    /// The field of the battle in progress, in a game that has such fields.
    Battle,
}

/// A campaign at one time, as one reader may see it now.
pub struct Picture<'a> {
    pub now: &'a Campaign,
    /// `now`, an earlier campaign from [`Campaign::at`], or the campaign after a preview.
    pub then: &'a Campaign,
    pub reader: &'a Reader,
    pub history: &'a dyn History,
    /// Arrows show the moves after this entry. With none, those of the last few entries.
    pub after: Option<u64>,
    /// For a preview: its entries, which `history` does not have.
    pub previewed: &'a [Entry],
    /// More arrows, for orders whose outcome is not yet known.
    pub planned: &'a [(Subject, Arrow)],
    /// The address of one of the moderator's images, or `None` to draw without it. A PNG needs `data:` addresses.
    pub images: &'a dyn Fn(&Digest) -> Option<String>,
}

impl<'a> Picture<'a> {
    pub fn new(now: &'a Campaign, then: &'a Campaign, reader: &'a Reader, history: &'a dyn History) -> Picture<'a> {
        Picture { now, then, reader, history, after: None, previewed: &[], planned: &[], images: &|_| None }
    }

    /// What there is to show: a map unless the table is bare, and any battle but one that had ended by entry `after`.
    pub fn subjects(&self) -> Vec<Subject> {
        let seen = self.now.game_for(self.then, self.reader);
        let has_map =
            !seen.setting.map.is_empty() || !seen.table.pieces.is_empty() || seen.setting.scenario.map.image.is_some();
        let was_over = |field: &Battlefield| {
            let earlier = self.after.and_then(|after| self.now.at(after, self.history).ok());
            earlier.is_none_or(|earlier| {
                self.battlefield(&self.now.game_for(&earlier, self.reader)).as_ref() == Some(field)
            })
        };
        let battle = self.battlefield(&seen).filter(|field| !(field.is_over && was_over(field)));
        has_map.then_some(Subject::Map).into_iter().chain(battle.map(|_| Subject::Battle)).collect()
    }

    pub fn svg(&self, subject: Subject) -> Verdict<String> {
        self.scene(subject).map(|(scene, map)| drawing::svg(&scene, &map))
    }

    pub fn board(&self, subject: Subject) -> Verdict<Board> {
        let (scene, map) = self.unlabelled(subject)?;
        let (seen, names) = (self.now.game_for(self.then, self.reader), self.then.names());
        let own =
            self.reader.seat().map(|seat| if subject == Subject::Map { seen.table.sides.side_of(seat) } else { seat });
        let mut board = board::board(&scene, &map, subject, own);
        if subject == Subject::Map {
            board.stacks = stacks(self.now, &seen, &names, &self.now.effective_reader(self.reader, self.then.seq()));
        }
        Ok(board)
    }

    /// Of a very large map, it shows the part around the reader's pieces.
    pub fn png(&self, subject: Subject) -> Verdict<Vec<u8>> {
        let (mut scene, map) = self.scene(subject)?;
        match subject {
            Subject::Map => {
                let seen = self.now.game_for(self.then, self.reader);
                scene.simplify(&map, &self.now.setup().rulebook.rules.survey(&seen, &self.then.names()));
            }
            Subject::Battle => scene.crop_flanks(&map),
        }
        let side = self.reader.seat().map(|seat| self.then.names().table.sides.side_of(seat).into());
        scene.crop(&map, side.as_ref(), MAX_LEGIBLE_PLACES * if scene.image.is_some() { 3 } else { 1 });
        Ok(png::png(&drawing::svg(&scene, &map)))
    }

    fn scene(&self, subject: Subject) -> Verdict<(Scene, Cow<'a, Map>)> {
        let ((scene, map), at) = (self.unlabelled(subject)?, self.then.seq());
        let when = if at > self.now.seq() { "A preview".into() } else { format!("After entry {at}") };
        Ok((Scene { subtitle: format!("{when}. {}", scene.subtitle), ..scene }, map))
    }

    fn unlabelled(&self, subject: Subject) -> Verdict<(Scene, Cow<'a, Map>)> {
        let planned = self.planned.iter().filter(|(of, _)| *of == subject);
        let planned =
            planned.map(|(_, it)| Move { from: it.from.clone(), to: it.to.clone(), owner: Some(it.owner.clone()) });
        let with_planned = |mut moves: Vec<Move>| {
            planned.for_each(|made| moves.extend((made.from != made.to && !moves.contains(&made)).then_some(made)));
            moves
        };
        let (then, seen) = (self.then, self.now.game_for(self.then, self.reader));
        Ok(match subject {
            Subject::Map => {
                let scene = Scene::of_table(
                    then,
                    &seen.table,
                    &self.now.effective_reader(self.reader, then.seq()),
                    with_planned(self.moves(&seen)?),
                );
                (scene.illustrated(&seen.setting.scenario, self.images), Cow::Borrowed(&then.setting().map))
            }
            Subject::Battle => {
                let detail =
                    "no battle is on a field of its own at this entry; leave out `battle`, or choose another with `at`";
                let field = self.battlefield(&seen).ok_or_else(|| Rejection::missing("no_battle", detail).at("battle"));
                let earlier = self.after.and_then(|after| self.now.at(after, self.history).ok());
                let before = earlier.and_then(|it| self.battlefield(&self.now.game_for(&it, self.reader)));
                let (mut scene, map) = Scene::of_battle(then, field?, before.filter(|it| !it.is_over));
                scene.moves = with_planned(scene.moves);
                (scene, Cow::Owned(map))
            }
        })
    }

    fn battlefield(&self, seen: &Game) -> Option<Battlefield> {
        self.now.setup().rulebook.rules.battlefield(seen, self.reader, &self.then.names())
    }

    /// The moves that were in effect then, the latest first.
    fn moves(&self, seen: &Game) -> Verdict<Vec<Move>> {
        let last = self.then.seq().min(self.now.seq());
        let recent = if seen.setting.scenario.holds_orders() { MAX_ENTRIES } else { RECENT_ENTRIES };
        let after = self.after.unwrap_or(last.saturating_sub(recent));
        let (first, mut moves) = (after.clamp(last.saturating_sub(MAX_ENTRIES), last) + 1, VecDeque::new());
        let rules = &self.now.setup().rulebook.rules;
        let reads_truth = self.now.effective_reader(self.reader, last) == Reader::Moderator;
        let mut follow = |entry: Entry| {
            if self.then.voided_by(entry.seq).is_some() {
                return Ok(());
            }
            let entry = self.now.filter(entry, self.reader);
            // Each resolved turn has arrows of its own.
            let is_first_word = entry.has_event(TableEventKind::Published) && !reads_truth;
            if is_first_word || reads_truth && entry.events.iter().any(|event| event.kind() == RESOLVED) {
                moves.clear();
            }
            for event in entry.events_of(&[TableEventKind::PiecesChanged, TableEventKind::Reported])? {
                let (TableEvent::PiecesChanged { update } | TableEvent::Reported { update, .. }) = event else {
                    continue;
                };
                for (piece, path) in update.moves.iter().filter(|(_, path)| path.len() > 1) {
                    let owner = seen.table.pieces.get(piece).and_then(|it| it.owner.clone());
                    let made = Move { from: path[0].clone(), to: path[path.len() - 1].clone(), owner };
                    if made.from != made.to && moves.len() < MAX_MARCHES && !moves.contains(&made) {
                        moves.push_front(made);
                    }
                }
            }
            for event in &entry.events {
                let made = match event.is(TableEventKind::Moved).then(|| event.parse()).transpose()? {
                    Some(TableEvent::Moved { piece, from, to }) => {
                        Some(Move { from, to, owner: seen.table.pieces.get(&piece).and_then(|it| it.owner.clone()) })
                    }
                    _ => rules.arrow(event).map(|Arrow { from, to, owner }| Move { from, to, owner: Some(owner) }),
                };
                let Some(made) = made.filter(|made| made.from != made.to) else { continue };
                // A stack that has since merged or fallen has no owner, and its ruleset's arrow says more.
                let is_told = |earlier: &Move| (&earlier.from, &earlier.to) == (&made.from, &made.to);
                if made.owner.is_some() || !moves.iter().any(is_told) {
                    moves.retain(|earlier| *earlier != made);
                    moves.push_front(made);
                    moves.truncate(MAX_MOVES);
                }
            }
            Ok(())
        };
        self.history.each(first..=last, &mut follow)?;
        self.previewed.iter().cloned().try_for_each(follow)?;
        Ok(moves.into())
    }
}

/// Each piece and each sighting in words, by place.
fn stacks(campaign: &Campaign, seen: &Game, names: &Names, reader: &Reader) -> BTreeMap<AreaId, Vec<Listed>> {
    let (survey, mut stacks) = (campaign.setup().rulebook.rules.survey(seen, names), BTreeMap::<_, Vec<_>>::new());
    for (id, piece) in &seen.table.pieces {
        let plain = || {
            described(
                id.rsplit(':').next().unwrap_or(id),
                &Piece { secret: piece.secret && !seen.table.sides.has_fog, ..piece.clone() },
            )
        };
        let words =
            survey.pieces.get(id).map_or_else(plain, |it| if it.is_empty() { words(&piece.kind) } else { it.clone() });
        let owner = piece.owner.as_ref().map(|owner| format!("{}: ", names.seat(owner))).unwrap_or_default();
        stacks.entry(piece.at.clone()).or_default().push(Listed { piece: Some(id.clone()), words: owner + &*words });
    }
    for sighting in seen.table.sightings(reader).values() {
        let when = if sighting.current { "In sight".into() } else { format!("Last seen on turn {}", sighting.turn) };
        stacks
            .entry(sighting.at.clone())
            .or_default()
            .push(Listed { piece: None, words: format!("{when}: {}", names.sighting(sighting)) });
    }
    stacks
}
