//! One lapse covers a player for the rest of the round, unless they send an order meanwhile.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Names, Ruleset, Turn};
use crate::{SeatId, Verdict};

crate::choices! {
    Waits: ByRound, ByStep;
}

impl Waits {
    /// The reading of a campaign whose record does not have this option.
    pub fn unrecorded() -> Waits {
        Waits::ByStep
    }
}

/// The body of a ruleset's event: a player is absent for the rest of `round` or, with none, is back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Lapse {
    pub player: SeatId,
    pub round: Option<u32>,
}

/// The last round in which each player's time ran out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Lapses(BTreeMap<SeatId, u32>);

/// How a ruleset keeps its lapses.
pub struct Attendance<R: Ruleset> {
    /// A number that changes with each round.
    pub round: u32,
    pub lapses: Lapses,
    pub event: fn(Lapse) -> R::Event,
}

impl Lapse {
    pub fn sentence(&self, round: &str, names: &Names) -> String {
        let name = names.seat(&self.player);
        match self.round {
            Some(_) => format!("Until {name} sends an order, this {round} does not wait for {name}."),
            None => format!("{name} is back."),
        }
    }
}

impl Lapses {
    pub fn apply(&mut self, Lapse { player, round }: &Lapse) {
        match round {
            Some(round) => self.0.insert(player.clone(), *round),
            None => self.0.remove(player),
        };
    }
}

impl<R: Ruleset> Attendance<R> {
    fn covers(&self, seat: &SeatId) -> bool {
        self.lapses.0.get(seat) == Some(&self.round)
    }
}

impl<R: Ruleset> Turn<'_, R> {
    /// Notes that these seats are absent for the round, and says whether the campaign keeps lapses.
    pub(super) fn note_lapse(&mut self, seats: &[SeatId]) -> bool {
        let Some(Attendance { round, event, .. }) = R::attendance(&self.position()) else { return false };
        for seat in seats {
            self.emit_own(event(Lapse { player: seat.clone(), round: Some(round) }));
        }
        true
    }

    /// Any order ends its sender's absence. That an order was sent is public, even if the order is not.
    pub(super) fn note_return(&mut self, seat: &SeatId) {
        if let Some(attendance) = R::attendance(&self.position()).filter(|it| it.covers(seat)) {
            self.emit_own((attendance.event)(Lapse { player: seat.clone(), round: None }));
        }
    }

    /// Plays on, and takes each step at which the game would wait for an absent seat.
    pub fn go_on(&mut self) -> Verdict {
        // Were nobody but those who have resigned left with a move, play could go on without end.
        const MAX_STEPS_FOR_THE_RESIGNED: u32 = 1000;
        let mut steps = 0..MAX_STEPS_FOR_THE_RESIGNED;
        while !self.table().has_ended() {
            R::advance(self)?;
            let gone = self.table().awaiting.iter().find(|seat| self.table().resigned.contains(*seat)).cloned();
            if let Some(seat) = gone.filter(|_| steps.next().is_some()) {
                R::absent(self, &seat)?;
                continue;
            }
            let Some(attendance) = R::attendance(&self.position()) else { break };
            let Some(seat) = self.table().awaiting.iter().find(|seat| attendance.covers(seat)).cloned() else { break };
            R::absent(self, &seat)?;
        }
        Ok(())
    }
}
