//! A [`DecisionContext`] as one ruleset sees it.

use derive_more::{Deref, DerefMut};
use serde_json::json;

use super::erased::{TypedState, readings, rules};
use super::{Position, Privates, Ruleset};
use crate::chance::{Chance, Fresh};
use crate::record::{Audience, Pending, Sender, only};
use crate::table::{Decided, DecisionContext, GameEvent, Map, Scenario, Setting, TableCommand, TableEvent};
use crate::{Actor, Rejection, SeatId, Verdict};

#[derive(Deref, DerefMut)]
pub struct Turn<'a, R: Ruleset> {
    #[deref(forward)]
    #[deref_mut(forward)]
    context: &'a mut DecisionContext,
    pub map: &'a Map,
    pub scenario: &'a Scenario,
    pub rules: &'a R::Rules,
    pub readings: R::Readings,
}

impl<'a, R: Ruleset> Turn<'a, R> {
    pub fn new(context: &'a mut DecisionContext, setting: &'a Setting) -> Self {
        let readings = readings::<R>(context.table());
        Turn { context, map: &setting.map, scenario: &setting.scenario, rules: rules::<R>(setting), readings }
    }

    pub fn state(&self) -> &R::State {
        &TypedState::<R>::of(&self.decided.game.own).state
    }

    /// A seat's private state. A preview for anyone else stops here.
    pub fn private(&self, seat: &SeatId) -> Verdict<R::Private> {
        self.look_at(seat)?;
        Ok(TypedState::<R>::of(&self.decided.game.own).private_of(seat))
    }

    /// Every seat's. A preview for anyone but a moderator stops here.
    pub fn privates(&self) -> Verdict<&Privates<R::Private>> {
        self.look_at(&Actor::Moderator).map(|()| &TypedState::<R>::of(&self.decided.game.own).private)
    }

    pub fn position(&self) -> Position<'_, R> {
        let Turn { map, scenario, rules, readings, .. } = *self;
        Position { table: self.table(), map, scenario, rules, readings, state: self.state(), setting: self.setting() }
    }

    /// Emits one of the ruleset's own events in public.
    pub fn emit_own(&mut self, event: R::Event) {
        self.record(None, &event);
    }

    /// Emits one of the ruleset's own events to one seat alone, or only to the moderator.
    pub fn emit_private(&mut self, to: impl Into<Actor>, event: R::Event) {
        self.record(only([to]), &event);
    }

    /// Emits one of the ruleset's own events to several seats.
    pub fn emit_among(&mut self, seats: &[SeatId], event: R::Event) {
        self.record(only(seats), &event);
    }

    fn record(&mut self, audience: Audience, event: &R::Event) {
        TypedState::<R>::apply(&mut self.decided.game.own, event);
        self.decided.events.push(Pending::new(GameEvent::Ruleset(json!(event)), audience));
    }

    /// Tries a step that may be refused, such as an order filed early. A refusal undoes the step, and is returned
    /// inside the `Ok`, so that the turn can go on without it.
    pub fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Verdict<T>) -> Verdict<Result<T, Rejection>> {
        let before = self.decided.clone();
        match step(self) {
            Err(stop) if stop.is_beyond_the_rules() => Err(stop),
            // A script's failure after a die is recorded.
            Err(stop) if self.script.has_run && self.decided.chance.fresh_served > before.chance.fresh_served => {
                Err(stop)
            }
            Err(refusal) => {
                assert_eq!(
                    self.decided.chance.fresh_served, before.chance.fresh_served,
                    "refused after chance: {refusal}"
                );
                self.decided = before;
                Ok(Err(refusal))
            }
            Ok(done) => Ok(Ok(done)),
        }
    }

    /// Whether a step would be accepted, as far as can be told with no die, card or script. It changes nothing but who may
    /// read the command.
    pub fn check(&mut self, step: impl FnOnce(&mut Self) -> Verdict) -> Verdict {
        let before = self.decided.clone();
        self.decided.chance = Chance::new(None, Fresh::Withheld);
        let was_off = std::mem::replace(&mut self.script.is_off, true);
        let checked = step(self);
        let command_audience = self.decided.command_audience.take();
        (self.decided, self.script.is_off) = (Decided { command_audience, ..before }, was_off);
        checked.or_else(|refusal| if refusal.halt().is_some() { Ok(()) } else { Err(refusal) })
    }

    /// Takes a step in another's name, within the sender's entry. Who may read the command does not change.
    pub fn as_sender<T>(&mut self, other: Sender, step: impl FnOnce(&mut Self) -> T) -> T {
        let (sender, audience) = (self.sender.clone(), self.decided.command_audience.take());
        self.sender = other;
        let done = step(self);
        (self.sender, self.decided.command_audience) = (sender, audience);
        done
    }

    /// Takes `step` until it names whom to wait for, or the game ends.
    pub fn play_on(&mut self, mut step: impl FnMut(&mut Self) -> Verdict<Vec<SeatId>>) -> Verdict {
        while !self.table().has_ended() {
            let awaited = step(self)?;
            if !awaited.is_empty() {
                self.wait_for(awaited);
                break;
            }
        }
        Ok(())
    }

    /// Judges a table command under a ruleset that keeps the table itself.
    pub fn as_override(&mut self, command: TableCommand) -> Verdict {
        match command {
            TableCommand::Roll { .. } => self.table_command(command),
            TableCommand::Resign {} => self.table_command(command).and_then(|()| self.go_on()),
            _ if !self.sender.moderates() => Err(Rejection::forbidden(
                "moderator_only",
                format!("in {} this is the moderator's override; `/actions` lists your commands", R::about().name),
            )),
            TableCommand::TimeOut { players } => self.time_out(players),
            _ => self.table_command(command).and_then(|()| self.go_on()),
        }
    }

    /// Acts for those of `players` who are awaited, or with no `players` for all who are.
    pub fn time_out(&mut self, mut players: Vec<SeatId>) -> Verdict {
        self.seats_named(&players, "players")?;
        if let Some(replay) = &self.replay {
            players.clone_from(&replay.late);
        } else if players.is_empty() {
            players.clone_from(&self.table().awaiting);
        }
        players.retain(|seat| self.table().awaits(seat));
        if players.is_empty() && self.replay.is_some() {
            return Err(missed_step_is_gone());
        } else if players.is_empty() {
            return Err(Rejection::refused("nobody_awaited", "the game is not waiting for them, so no time runs out"));
        }
        self.emit(TableEvent::TimedOut { players: players.clone() });
        if self.note_lapse(&players) {
            return self.go_on();
        }
        for seat in &players {
            if self.table().awaits(seat) {
                R::absent(self, seat)?;
                self.go_on()?;
            }
        }
        Ok(())
    }
}

pub fn missed_step_is_gone() -> Rejection {
    Rejection::refused("nobody_awaited", "the game is no longer at the step on which that time ran out")
}
