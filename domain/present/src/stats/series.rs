//! Tracks and holdings over time, along the play that is in effect.

use std::collections::{BTreeMap, BTreeSet};

use ledger_engine::campaign::{Created, RecordEvent, RecordEventKind};
use ledger_engine::prelude::*;

use super::scores::Scorer;

/// For an estimate of memory: a point with its time, and a piece, a mark or a card on the table.
const POINT_BYTES: usize = 96;
const THING_BYTES: usize = 256;

/// One quantity over time. It keeps each value until its next point.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Series {
    /// A track's id, a score's name or, for a holding, `areas`, `cards` (in hand) or `pieces`.
    pub name: Id,
    /// Whose it is. Left out for a shared track.
    pub player: Option<SeatId>,
    /// For `pieces`: only those of this kind. Left out, all of them.
    pub kind: Option<Id>,
    /// The first value, then one for each change. Past 1,000 entries, changes that are close together are merged.
    pub points: Vec<Point>,
}

/// A value just after one entry.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = SeriesPoint)]
pub struct Point {
    pub seq: u64,
    /// When the entry's command was first played, even if a ruling has played it again since.
    #[schema(format = DateTime)]
    pub at: String,
    pub turn: u32,
    pub value: i64,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Quantity {
    Track { track: Id, player: Option<SeatId> },
    Areas { owner: SeatId },
    Cards { holder: SeatId },
    Pieces { owner: SeatId, kind: Option<Id> },
}

pub(super) struct Chart {
    reader: Reader,
    table: Table,
    /// Areas and pieces are counted as they come and go, since a table can hold thousands.
    held: BTreeMap<Quantity, i64>,
    /// What the entry in hand may have changed.
    touched: BTreeSet<Quantity>,
    points: BTreeMap<Quantity, Vec<Point>>,
    seats: Vec<SeatId>,
    stretch: u64,
    scores: BTreeMap<SeatId, Vec<Point>>,
}

impl Chart {
    pub fn new(first: &Entry, stretch: u64, reader: Reader) -> Verdict<Chart> {
        let (table, (held, touched, points, seats, scores)) = (Created::read(first)?.table(), Default::default());
        let mut chart = Chart { reader, table: table.clone(), held, touched, points, seats, stretch, scores };
        table.seats.iter().for_each(|seat| chart.add_seat(seat.clone()));
        table.pieces.values().for_each(|piece| chart.count_piece(piece, 1));
        let held = table.marks.values().filter_map(|mark| mark.owner.clone());
        held.for_each(|owner| chart.hold(Quantity::Areas { owner }, 1));
        Ok(chart)
    }

    /// `entry` is in effect, and was first played `at` that time.
    pub fn follow(&mut self, entry: &Entry, at: &str, events: &[TableEvent], scorer: Option<&mut Scorer>) -> Verdict {
        if let Some(RecordEvent::SeatAdded { player, .. }) = entry.events_of(&[RecordEventKind::SeatAdded])?.pop() {
            self.add_seat(player);
        }
        for event in events {
            if let TableEvent::PiecesChanged { .. } | TableEvent::Reported { .. } = event {
                self.seen_pieces().values().for_each(|piece| self.count_piece(piece, -1));
                self.table.apply(event);
                self.seen_pieces().values().for_each(|piece| self.count_piece(piece, 1));
                continue;
            }
            self.count_subject(event, -1);
            self.table.apply(event);
            self.count_subject(event, 1);
        }
        if !events.is_empty() {
            self.touched.extend(self.seats.iter().map(|seat| Quantity::Cards { holder: seat.clone() }));
        }
        for quantity in std::mem::take(&mut self.touched) {
            let point = Point { seq: entry.seq, at: at.into(), turn: self.table.turn, value: self.value(&quantity) };
            plot(self.points.entry(quantity).or_default(), point, self.stretch);
        }
        let scores = scorer.map(|scorer| scorer.follow(entry, &self.table, &self.seats)).transpose()?;
        for (seat, value) in self.seats.iter().zip(scores.unwrap_or_default()) {
            let point = Point { seq: entry.seq, at: at.into(), turn: self.table.turn, value };
            plot(self.scores.entry(seat.clone()).or_default(), point, self.stretch);
        }
        Ok(())
    }

    /// Each seat's score, under the name that the game gives it.
    pub fn scores(&self, name: &Id) -> Vec<Series> {
        let series = |(seat, points)| Series { name: name.clone(), player: Some(seat), kind: None, points };
        self.scores.clone().into_iter().map(series).collect()
    }

    pub fn bytes(&self) -> usize {
        let points: usize = self.points.values().chain(self.scores.values()).map(Vec::len).sum();
        let things = self.table.pieces.len() + self.table.marks.len() + self.table.cards.kinds().len();
        POINT_BYTES * points + THING_BYTES * (things + self.points.len())
    }

    fn seen_pieces(&self) -> ledger_engine::table::Pieces {
        self.table.seen_by(&self.reader).pieces
    }

    fn add_seat(&mut self, seat: SeatId) {
        self.touched.extend([
            Quantity::Areas { owner: seat.clone() },
            Quantity::Cards { holder: seat.clone() },
            Quantity::Pieces { owner: seat.clone(), kind: None },
        ]);
        self.seats.push(seat);
        self.table.tracks.clone().iter().for_each(|(track, spec)| self.touch_track(track, spec.shared));
    }

    fn touch_track(&mut self, track: &Id, shared: bool) {
        let players = if shared { vec![None] } else { self.seats.iter().cloned().map(Some).collect() };
        self.touched.extend(players.into_iter().map(|player| Quantity::Track { track: track.clone(), player }));
    }

    /// Counts what an event is about out of its owner's holdings (−1), or into them (+1).
    fn count_subject(&mut self, event: &TableEvent, sign: i64) {
        use TableEvent as E;
        match event {
            E::Placed { piece, .. } | E::Revealed { piece, .. } | E::Changed { piece, .. } | E::Removed { piece } => {
                self.table.pieces.get(piece).cloned().inspect(|piece| self.count_piece(piece, sign));
            }
            E::Claimed { area, .. } => {
                if let Some(owner) = self.table.owner_of(area).cloned() {
                    self.hold(Quantity::Areas { owner }, sign);
                }
            }
            E::Adjusted { track, player, .. } => {
                self.touched.insert(Quantity::Track { track: track.clone(), player: player.clone() });
            }
            E::TrackAdded { track, spec } => self.touch_track(track, spec.shared),
            _ => {}
        }
    }

    fn count_piece(&mut self, piece: &Piece, sign: i64) {
        let Some(owner) = &piece.owner else { return };
        for kind in [None, Some(piece.kind.clone())] {
            self.hold(Quantity::Pieces { owner: owner.clone(), kind }, sign * i64::from(piece.count));
        }
    }

    fn hold(&mut self, quantity: Quantity, more: i64) {
        *self.held.entry(quantity.clone()).or_default() += more;
        self.touched.insert(quantity);
    }

    fn value(&self, quantity: &Quantity) -> i64 {
        match quantity {
            Quantity::Track { track, player } => self.table.track(track, player.as_deref().unwrap_or_default()),
            Quantity::Cards { holder } => self.table.cards.hand(holder).size.into(),
            Quantity::Areas { .. } | Quantity::Pieces { .. } => self.held.get(quantity).copied().unwrap_or(0),
        }
    }

    /// The tracks, and the holdings.
    pub fn series(&self) -> (Vec<Series>, Vec<Series>) {
        let (mut tracks, mut holdings) = (Vec::new(), Vec::new());
        for (quantity, points) in self.points.clone() {
            let (list, name, player, kind) = match quantity {
                Quantity::Track { track, player }
                    if !self.reader.is_in(&self.table.track_audience(&track, player.as_ref())) =>
                {
                    continue;
                }
                Quantity::Pieces { owner, .. }
                    if self.table.sides.has_fog && !self.reader.is_in(&self.table.sides.audience(Some(&owner))) =>
                {
                    continue;
                }
                Quantity::Track { track, player } => (&mut tracks, track, player, None),
                Quantity::Areas { owner } => (&mut holdings, "areas".into(), Some(owner), None),
                Quantity::Cards { holder } => (&mut holdings, "cards".into(), Some(holder), None),
                Quantity::Pieces { owner, kind } => (&mut holdings, "pieces".into(), Some(owner), kind),
            };
            list.push(Series { name, player, kind, points });
        }
        (tracks, holdings)
    }
}

fn plot(points: &mut Vec<Point>, point: Point, stretch: u64) {
    match &mut points[..] {
        [.., last] if last.value == point.value => {}
        [_, .., last] if last.seq / stretch == point.seq / stretch => *last = point,
        _ => points.push(point),
    }
}
