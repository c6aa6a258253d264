//! The part of a campaign that only goes forward: its chain, seats, seeds, disputes and rulings.

use std::sync::Arc;

use imbl::OrdMap;
use serde::{Deserialize, Serialize};

use super::{Absence, Calendar, Created, Docket, Event, PendingEvent, Period, RecordEvent, RecordEventKind, Ruling};
use crate::chance::{Chains, ChanceEventKind};
use crate::record::{Digest, Entry, Item, Pending};
use crate::ruleset::Seat;
use crate::table::{GameEvent, PieceNames, TableEvent, TableEventKind};
use crate::{Actor, SeatId, Verdict};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RecordState {
    pub seq: u64,
    pub hash: Digest,
    pub at: String,
    pub seats: Arc<Vec<Seat>>,
    /// The entry in which each seat that was not there at the start was added.
    late_seats: Vec<u64>,
    /// Each entry that changed a seat's name or its bot, with the seats as they were until then.
    renamings: OrdMap<u64, Arc<Vec<Seat>>>,
    pub chains: Chains,
    pub names: PieceNames,
    pub paused: bool,
    pub has_referee: bool,
    #[serde(default, skip_serializing_if = "OrdMap::is_empty")]
    pub absences: OrdMap<SeatId, Absence>,
    /// Each entry at which play stopped or went on, by a pause or by a dispute.
    stops: OrdMap<u64, bool>,
    /// The last entry whose secrets the game's end has opened. It is 0 unless the game is over now.
    pub opened_through: u64,
    pub calendar: Calendar,
    pub docket: Docket,
    pub rulings: OrdMap<u64, Arc<Ruling>>,
    /// Each void entry, with the ruling that voided it.
    pub voided: OrdMap<u64, u64>,
    /// For each entry played again, the entry in which its command was first played.
    origins: OrdMap<u64, u64>,
    /// For each such first entry, all that have played it again.
    replays: OrdMap<u64, Vec<u64>>,
}

/// Whether an entry is part of the game, and so can be voided and played again. Of rulings, only `reinterpret` is.
/// In an ended campaign's export, an entry of which nothing shows is a private message.
pub fn is_play(entry: &Entry) -> bool {
    let is_games = |event: &Item| event.kind_of::<RecordEventKind>().is_none();
    entry.has_event(TableEventKind::OptionSet)
        || entry.events.iter().all(is_games) && !entry.items().all(Item::is_hidden)
}

impl RecordState {
    /// Before the other events of entry 1.
    pub fn begin(created: &Created) -> RecordState {
        let pieces = created.scenario.pieces.iter();
        let names = pieces.map(|(id, piece)| (id.clone(), (piece.kind.clone(), piece.owner.clone()))).collect();
        RecordState { seats: Arc::new(created.players.clone()), names, ..RecordState::default() }
    }

    pub fn is_paused(&self) -> bool {
        self.paused || self.docket.pauses_play()
    }

    /// Whether play was paused just after entry `seq`.
    pub fn was_paused(&self, seq: u64) -> bool {
        self.stops.get_prev(&seq).is_some_and(|(_, paused)| *paused)
    }

    /// The seats that there were just after entry `seq`.
    pub fn seats_at(&self, seq: u64) -> Arc<Vec<SeatId>> {
        Arc::new(self.seats_named_at(seq).iter().map(|seat| seat.id.clone()).collect())
    }

    /// Those seats, with the names that they had then.
    pub fn seats_named_at(&self, seq: u64) -> &[Seat] {
        let named = self.renamings.get_next(&(seq + 1)).map_or(&self.seats, |(_, former)| former);
        &named[..self.seats.len() - self.late_seats.iter().filter(|added| **added > seq).count()]
    }

    /// The entry whose game entry `seq` was played on.
    pub fn played_on(&self, seq: u64) -> u64 {
        self.rulings.get(&seq).map_or(seq - 1, |ruling| ruling.ruled.base)
    }

    /// The entry in which the command of `seq` was first played.
    pub fn origin(&self, seq: u64) -> u64 {
        self.origins.get(&seq).copied().unwrap_or(seq)
    }

    /// The entry that carries the command of `seq` now, which may be `seq` itself.
    pub fn in_effect(&self, seq: u64) -> Option<u64> {
        let origin = self.origin(seq);
        let mut family = self.replays.get(&origin).into_iter().flatten().rev().copied().chain([origin]);
        family.find(|member| !self.voided.contains_key(member))
    }

    pub fn stand_in(&self, seq: u64) -> Option<u64> {
        self.voided.contains_key(&seq).then(|| self.in_effect(seq)).flatten()
    }

    /// Applies a stored entry. Only the events that bear on the record are read.
    pub fn apply(&mut self, entry: &Entry) -> Verdict {
        let mut events = Vec::new();
        for item in entry.events.iter().filter(|item| !item.is(RecordEventKind::Created)) {
            use TableEventKind::{Ended, PhaseBegan, PiecesChanged, Placed, ScriptFailed};
            let bears = item.is_any(&[Placed, PiecesChanged, PhaseBegan, Ended, ScriptFailed]);
            let table = bears.then(|| item.parse::<TableEvent>()).transpose()?;
            let (chance, record) = (item.read::<ChanceEventKind>()?, item.read::<RecordEventKind>()?);
            let event = table.map(Event::from).or(chance.map(Event::from)).or(record.map(Event::from));
            events.extend(event.map(|body| Pending { body, audience: item.audience().clone() }));
        }
        self.fold(entry, events);
        Ok(())
    }

    /// Applies an entry whose events are at hand.
    pub fn fold(&mut self, entry: &Entry, events: Vec<PendingEvent>) {
        (self.seq, self.hash) = (entry.seq, entry.hash);
        self.at.clone_from(&entry.at);
        if let Some(replayed) = entry.replays {
            let origin = self.origin(replayed);
            self.origins.insert(entry.seq, origin);
            self.replays.entry(origin).or_default().push(entry.seq);
        }
        for Pending { body, audience } in events {
            match body {
                Event::Chance(event) => self.chains.apply(entry.seq, &event),
                Event::Record(event) => {
                    self.docket.apply(entry, &event, audience);
                    self.note(entry, event);
                }
                Event::Game(GameEvent::Table(TableEvent::Placed { piece, spec })) => {
                    self.names.insert(piece, (spec.kind, spec.owner));
                }
                Event::Game(GameEvent::Table(TableEvent::PiecesChanged { update })) => {
                    let new: Vec<_> =
                        update.pieces.into_iter().filter(|(id, _)| !self.names.contains_key(id)).collect();
                    self.names.extend(new.into_iter().map(|(id, piece)| (id, (piece.kind, piece.owner))));
                }
                Event::Game(GameEvent::Table(TableEvent::ScriptFailed { .. })) => self.paused = true,
                Event::Game(GameEvent::Table(TableEvent::PhaseBegan { phase, turn })) if audience.is_none() => {
                    let period = Period { turn, phase: Some(phase), ..self.calendar.after(entry.seq).clone() };
                    self.calendar.change(entry.seq, period);
                }
                Event::Game(GameEvent::Table(TableEvent::Ended { .. })) => {
                    let at = self.calendar.first_played(self.origin(entry.seq)).unwrap_or(&entry.at);
                    let period = Period { ended_at: Some(at.into()), ..self.calendar.after(entry.seq).clone() };
                    self.calendar.change(entry.seq, period);
                }
                Event::Game(_) => {}
            }
        }
        if is_play(entry) {
            self.docket.game_moved_on(entry);
        }
        if self.is_paused() != self.was_paused(entry.seq) {
            self.stops.insert(entry.seq, self.is_paused());
        }
    }

    fn change_seat(&mut self, seq: u64, id: &SeatId, change: impl FnOnce(&mut Seat)) {
        self.renamings.insert(seq, self.seats.clone());
        Arc::make_mut(&mut self.seats).iter_mut().find(|seat| seat.id == *id).map(change);
    }

    fn note(&mut self, entry: &Entry, event: RecordEvent) {
        match event {
            RecordEvent::SeatAdded { player, name } => {
                Arc::make_mut(&mut self.seats).push(Seat { id: player, name, bot: false });
                self.late_seats.push(entry.seq);
            }
            RecordEvent::SeatRenamed { player, name } => self.change_seat(entry.seq, &player, |seat| seat.name = name),
            RecordEvent::BotSeated { player } => self.change_seat(entry.seq, &player, |seat| seat.bot = true),
            RecordEvent::BotUnseated { player } => self.change_seat(entry.seq, &player, |seat| seat.bot = false),
            RecordEvent::WentAway { player, absence } => _ = self.absences.insert(player, absence),
            RecordEvent::CameBack { player } => _ = self.absences.remove(&player),
            RecordEvent::RefereeCalled {} => self.has_referee = true,
            RecordEvent::Paused { .. } => self.paused = true,
            RecordEvent::Resumed {} => self.paused = false,
            RecordEvent::Ruled(ruled) => {
                self.calendar.change(entry.seq, self.calendar.after(ruled.base).clone());
                self.voided.extend(ruled.voids.iter().map(|seq| (*seq, entry.seq)));
                ruled.restores.iter().for_each(|seq| _ = self.voided.remove(seq));
                let carried = self.docket.carried_by(entry.seq);
                let (actor, proposal) =
                    (carried.map_or_else(|| entry.actor.clone(), |it| Actor::from(&it.by)), carried.map(|it| it.id));
                let ruling = Ruling { seq: entry.seq, at: entry.at.clone(), actor, proposal, ruled };
                self.rulings.insert(entry.seq, Arc::new(ruling));
            }
            _ => {}
        }
    }
}
