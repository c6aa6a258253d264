//! One campaign: a game that rulings can take back, and a record that only goes forward.

mod absence;
mod bots;
mod builder;
mod calendar;
mod command;
mod docket;
mod event;
mod history;
mod record_state;
mod remedy;
mod schemas;
mod secrecy;
mod snapshot;
mod view;

use std::sync::Arc;

use chrono::{DateTime, Utc};

use crate::record::{Digest, Reader, Sender};
use crate::ruleset::{Names, Rulebook, Seat};
use crate::table::{Game, Materials, Setting, read_materials};
use crate::{Actor, Id, Rejection, SeatId, Verdict};
pub use absence::Absence;
pub(crate) use builder::{CommitBuilder, Draft, Original, chain, chance_of};
pub use builder::{SET_UP, Stopped};
pub(crate) use calendar::Calendar;
pub use calendar::Period;
pub(crate) use command::moderators_only;
pub use command::{Host, MAX_PICTURES, RecordCommand, RecordCommandKind, Request};
pub(crate) use docket::Docket;
pub use docket::{Dispute, DisputeStatus, Proposal, ProposalStatus, Statement, StatementKind};
pub use event::{Created, RecordEvent, RecordEventKind};
pub(crate) use event::{Event, PendingEvent, yes};
pub use history::{GameCheckpoint, History, NoHistory};
pub(crate) use record_state::RecordState;
pub use record_state::is_play;
pub use remedy::{Remedy, RemedyKind, Reroll, Ruled, Ruling};
pub use schemas::{SCHEMAS, SharedSchemas};
pub(crate) use secrecy::is_of_a_message;
pub use secrecy::{Describe, opens_at_the_end};
pub use view::{StateView, Status};

/// What entry 1 fixes for good.
pub struct Setup {
    pub id: Id,
    pub name: String,
    pub created_at: String,
    pub rulebook: Arc<Rulebook>,
    pub public: bool,
    pub supplied_chance: bool,
    /// As the campaign began. The game has it as it is now.
    pub(crate) setting: Arc<Setting>,
}

/// A campaign as it stands just after one entry. Cheap to clone.
#[derive(Clone)]
pub struct Campaign {
    pub(crate) setup: Arc<Setup>,
    pub(crate) record: RecordState,
    pub(crate) game: Game,
}

impl Campaign {
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The scenario and the map, as they are now.
    pub fn setting(&self) -> &Setting {
        &self.game.setting
    }

    /// The last entry.
    pub fn seq(&self) -> u64 {
        self.record.seq
    }

    pub fn hash(&self) -> Digest {
        self.record.hash
    }

    /// When the last entry was made.
    pub fn updated_at(&self) -> &str {
        &self.record.at
    }

    pub fn seats(&self) -> &[Seat] {
        &self.record.seats
    }

    /// Whether it was created with a moderator, or has since called in a referee.
    pub fn has_moderator(&self) -> bool {
        !self.game.table.is_unmoderated || self.record.has_referee
    }

    /// What a token that would read as `reader` reads here. With no moderator, nobody reads everything.
    pub fn allowed(&self, reader: Reader) -> Reader {
        if reader == Reader::Moderator && !self.has_moderator() { Reader::Observer } else { reader }
    }

    pub fn check_seat(&self, name: &str) -> Verdict {
        self.game.table.seat(name).map(drop)
    }

    pub fn status(&self) -> Status {
        Status::of(&self.game, self.record.is_paused())
    }

    pub fn awaiting(&self) -> &[SeatId] {
        &self.game.table.awaiting
    }

    pub(crate) fn last_entry_at(&self) -> DateTime<Utc> {
        self.record.at.parse().unwrap_or_default()
    }

    pub fn awaits(&self, who: &str) -> bool {
        self.awaiting().iter().any(|seat| seat == who)
    }

    /// Counts from 1, and is 0 in a game that has no turns.
    pub fn turn(&self) -> u32 {
        self.game.table.turn
    }

    /// The entry at which the game began to wait for a seat, if it does.
    pub fn awaited_since(&self, seat: &str) -> Option<u64> {
        self.game.table.wait_began(seat)
    }

    /// Whether orders have been sealed for a round that a deadline would end.
    pub fn has_sealed_round(&self) -> bool {
        self.game.table.current_round().is_some()
    }

    /// Whether the game goes on, and waits for no player: in a phase of the moderator's, or for them to act on a round.
    pub fn awaits_moderator(&self) -> bool {
        let has_work = self.has_sealed_round() || self.game.table.has_closed_round() || self.turn() > 0;
        has_work && self.awaiting().is_empty() && !self.game.table.has_ended()
    }

    /// The game with all its secrets. What leaves the service comes from [`game_for`](Self::game_for).
    pub fn unfiltered_game(&self) -> &Game {
        &self.game
    }

    /// This campaign's record with another game, such as one that is concealed or earlier.
    pub fn with_game(&self, game: Game) -> Campaign {
        Campaign { game, ..self.clone() }
    }

    pub fn names(&self) -> Names<'_> {
        Names { seats: &self.record.seats, map: &self.setting().map, table: &self.game.table }
    }

    /// With the seats as they were called at entry `seq`.
    pub fn names_at(&self, seq: u64) -> Names<'_> {
        Names { seats: self.record.seats_named_at(seq), ..self.names() }
    }

    /// What a moderator's spreadsheets would change. `files` are names with their bytes.
    pub fn read_materials(&self, files: &[(&str, &[u8])]) -> Verdict<Materials> {
        let seats: Vec<_> = self.seats().iter().map(|seat| (&seat.id, seat.name.as_str())).collect();
        read_materials(files, self.setting(), &self.game.table, &seats)
    }

    /// The open disputes, with their secrets.
    pub fn open_disputes(&self) -> impl Iterator<Item = &Dispute> {
        self.record.docket.open_disputes()
    }

    /// The `seq` of each ruling, oldest first.
    pub fn rulings(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.record.rulings.keys().copied()
    }

    /// The entry in which the command of `seq` was first played.
    pub fn origin(&self, seq: u64) -> u64 {
        self.record.origin(seq)
    }

    /// The entry that carries the command of `seq` now, which may be `seq` itself.
    pub fn in_effect(&self, seq: u64) -> Option<u64> {
        self.record.in_effect(seq)
    }

    pub fn voided_by(&self, seq: u64) -> Option<u64> {
        self.record.voided.get(&seq).copied()
    }

    /// Whether the last entry ends a ruling's commit.
    pub fn has_just_ruled(&self) -> bool {
        self.record.rulings.get_max().is_some_and(|(_, ruling)| ruling.end() == self.seq())
    }

    /// The entry in effect that stands in for a void one.
    pub fn stand_in(&self, seq: u64) -> Option<u64> {
        self.record.stand_in(seq)
    }

    /// A pause stops players and deadlines. A moderator may still act.
    pub(crate) fn check_not_paused(&self, sender: &Sender) -> Verdict {
        if self.record.is_paused() && (!sender.moderates() || sender.actor == Actor::Ledger) {
            let resumed =
                if self.has_moderator() { "the moderator resumes it" } else { "all agree to `propose resume`" };
            let detail = format!("the campaign is paused until {resumed}, or the dispute is settled or withdrawn");
            return Err(Rejection::refused("paused", detail));
        }
        Ok(())
    }
}
