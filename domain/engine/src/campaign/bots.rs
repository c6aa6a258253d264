//! The seats that bots play, and what a bot would order.

use serde_json::Value;

use super::{Campaign, Status};
use crate::SeatId;
use crate::record::Reader;
use crate::ruleset::{Action, BotRng};

impl Campaign {
    pub fn has_bot(&self, seat: &str) -> bool {
        self.seats().iter().any(|it| it.bot && it.id == seat)
    }

    /// The first bot that the game waits for, unless play has stopped.
    pub fn awaited_bot(&self) -> Option<&SeatId> {
        self.awaiting().iter().find(|seat| self.has_bot(seat)).filter(|_| self.status() == Status::Active)
    }

    /// Whether a proposal needs this seat's consent. A seat that a bot minds for someone is still theirs.
    pub(crate) fn has_a_say(&self, seat: &SeatId) -> bool {
        !self.has_bot(seat) || !self.record.seats_named_at(1).iter().any(|it| it.bot && it.id == *seat)
    }

    /// Whether no other seat has a say.
    pub(crate) fn decides_alone(&self, seat: &SeatId) -> bool {
        self.seats().iter().all(|other| other.id == *seat || !self.has_a_say(&other.id))
    }

    /// The ruleset's own list, made from what the seat may see.
    pub fn game_actions(&self, seat: &SeatId) -> Vec<Action> {
        if self.status() != Status::Active {
            return Vec::new();
        }
        let seen = self.game.seen_by(&self.setup, &Reader::Seat(seat.clone()));
        self.setup.rulebook.rules.actions(&seen, seat)
    }

    /// The automatic player's next command for a seat, chosen from what that seat may see.
    pub fn bot_order(&self, seat: &SeatId, rng: &mut BotRng) -> Option<Value> {
        let seen = self.game_for(self, &Reader::Seat(seat.clone()));
        self.setup.rulebook.rules.automatic(&seen, seat, rng).or_else(|| {
            let actions: Vec<Action> = self.game_actions(seat).into_iter().filter(|action| !action.optional).collect();
            rng.among(&actions).map(|action| action.example.clone())
        })
    }
}
