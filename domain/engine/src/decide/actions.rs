//! What a seat or a moderator may do now.

use serde_json::{Value, json};

use crate::campaign::{Campaign, History, Host, Request};
use crate::record::{Digest, Reader, Sender};
use crate::ruleset::{Action, Choice};
use crate::table::Talk;
use crate::{Actor, Id, SeatId};

impl Campaign {
    /// Every example would be accepted from `reader` now, unless a script refused it.
    pub fn actions(&self, reader: &Reader, history: &dyn History) -> Vec<Action> {
        let (sender, mut actions) = match reader {
            Reader::Observer => return Vec::new(),
            Reader::Moderator => (Sender::new(Actor::Moderator), self.moderators_actions()),
            Reader::Seat(seat) => (Sender::new(seat.clone()), self.game_actions(seat)),
        };
        if !actions.iter().any(|action| action.kind == "roll") {
            actions.push(Action::new(&json!({"type": "roll", "dice": "2d6"}), "Roll dice").optional());
        }
        actions.extend(self.housekeeping(reader).into_iter().map(Action::optional));
        if !self.has_moderator() && actions.iter().all(|action| action.kind != "resign") {
            let resign = Action::new(&json!({"type": "resign"}), "Resign");
            actions.push(resign.ending("You give up for good, and the last player left wins.").optional());
        }
        actions.retain(|action| self.would_accept(&sender, &action.example, history));
        actions
    }

    fn would_accept(&self, sender: &Sender, command: &Value, history: &dyn History) -> bool {
        let mut host = Host { now: self.last_entry_at(), entropy: Digest::ZERO, seeds: None, history };
        self.decide(&Request { is_probe: true, ..Request::new(sender.clone(), command.clone()) }, &mut host).is_ok()
    }

    fn moderators_actions(&self) -> Vec<Action> {
        let table = &self.game.table;
        let closed = table.rounds.iter().filter(|(_, round)| round.closed);
        let sealed: Vec<&Id> = table.open_rounds().into_iter().chain(closed).map(|(id, _)| id).collect();
        let mut actions = self.setup.rulebook.rules.moderators_actions(&self.game);
        let is_umpired = !actions.is_empty();
        let next_phase = Action::new(&json!({"type": "next_phase"}), "Begin the next phase");
        actions.extend([
            Action::new(&json!({"type": "unseal", "round": sealed.first()}), "Open a sealed round")
                .choice("round", sealed)
                .note("Everyone then reads all that was sealed for it."),
            if is_umpired { next_phase.optional() } else { next_phase },
        ]);
        let last = self.seq();
        let optional = [
            Action::new(&json!({"type": "time_out"}), "Stop waiting for those who are late")
                .choice("players", self.awaiting()),
            Action::new(&json!({"type": "pause"}), "Pause play"),
            Action::new(&json!({"type": "resume"}), "Resume play"),
            Action::new(&json!({"type": "strike", "seq": last, "reason": "Why it is void"}), "Void one entry"),
            Action::new(
                &json!({"type": "rewind", "to": last - 1, "reason": "Why play goes back"}),
                "Go back to an entry",
            ),
        ];
        actions.extend(optional.map(Action::optional));
        if self.setup.rulebook.about.is_freeform {
            let wait = Action::new(&json!({"type": "await", "players": table.seats}), "Wait for these players");
            let track = json!({"type": "add_track", "track": "gold", "start": 10});
            let setting_up = [wait.choice("players", table.seats.iter()), Action::new(&track, "Add a track")];
            actions.extend(setting_up.map(Action::optional));
        }
        let end = Action::new(&json!({"type": "end", "winners": []}), "End the game")
            .ending("This ends the game, and opens its secrets.");
        actions.push(end.choice("winners", table.seats.iter()).optional());
        actions.retain(|action| action.kind != "pause" || !table.has_ended());
        actions
    }

    /// The commonest of the orders that players give together where there is no moderator.
    fn by_consent(&self) -> Vec<Action> {
        let propose = |field: &str, value: Value, summary: &str| {
            let others =
                ["command", "deadline", "draw", "referee"].into_iter().filter(|it| *it != field || value == true);
            Action::new(&json!({"type": "propose_order", field: value}), summary).omit(&others.collect::<Vec<_>>())
        };
        let order = |kind: &str, summary| propose("command", json!({"type": kind}), summary);
        let wins =
            |seat: &SeatId| Choice::new(json!({"type": "end", "winners": [seat]})).label(self.names().seat(seat));
        let end = propose(
            "command",
            json!({"type": "end", "winners": self.game.table.playing().take(1).collect::<Vec<_>>()}),
            "Propose to end the game",
        );
        let actions = [
            order("next_phase", "Propose the next phase")
                .term("With no moderator, `propose` goes before any order of a moderator's, or any remedy."),
            end.options("command", self.game.table.playing().map(wins))
                .label("command", "The winner")
                .between("command", 1, 1),
            propose("draw", true.into(), "Propose a draw"),
            propose("deadline", "within 3 days".into(), "Propose a deadline").between("deadline", 1, 1),
            order("pause", "Propose a pause"),
            order("resume", "Propose to play on"),
            propose("referee", true.into(), "Propose a referee")
                .note("If all agree, the moderator's link and the host read every secret from then on."),
        ];
        actions.into_iter().filter(|_| !self.has_moderator()).collect()
    }

    fn housekeeping(&self, reader: &Reader) -> Vec<Action> {
        let mut say = json!({"type": "say", "text": "Good luck, all."});
        let talk = self.setting().scenario.couriers.talk;
        if let Some(seat) = reader.seat().filter(|_| talk != Talk::All) {
            let side = Some(self.game.table.sides.side_of(seat)).filter(|side| talk == Talk::Side && seat != side);
            (say["to"], say["text"]) = (json!([side.unwrap_or(&Actor::Moderator)]), "A word with you.".into());
        }
        let say = Action::new(&say, "Send a message");
        let mut actions = vec![say.omit(&["pictures"]).label("text", "Message").label("to", "In private, to")];
        if let Reader::Seat(seat) = reader {
            actions.push(match self.absences().any(|(away, _)| away == seat) {
                true => Action::new(&json!({"type": "back"}), "Say that you are back"),
                false => Action::new(&json!({"type": "away", "until": "Monday"}), "Say that you are away")
                    .label("until", "Your last day away")
                    .choice("deputy", self.game.table.seats.iter().filter(|it| *it != seat))
                    .unlisted(&["deputy"]),
            });
            let unseat = Action::new(&json!({"type": "unseat_bot"}), "Take your seat back from the bot");
            actions.extend(self.has_bot(seat).then(|| unseat.omit(&["player"])));
            actions.extend(self.by_consent());
            let dispute = json!({"type": "dispute", "seq": self.seq(), "reason": "I think that it is wrong"});
            actions.push(Action::new(&dispute, "Challenge an entry"));
            actions.push(Action::new(&json!({"type": "take_back"}), "Take back your last command").omit(&["reason"]));
        }
        actions.extend(self.record.docket.actions(reader));
        actions
    }
}
