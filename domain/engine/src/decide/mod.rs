//! The one way in: a request becomes entries, or a rejection.

mod absence;
mod actions;
mod bots;
mod consent;
mod create;
mod forms;
mod handle;

use chrono::NaiveDate;
use serde_json::json;

use crate::campaign::{
    Campaign, CommitBuilder, Draft, History, Host, MAX_PICTURES, RecordCommand, RecordEvent, Remedy, Request, SCHEMAS,
    Stopped, moderators_only,
};
use crate::chance::{Stream, Supplied};
use crate::record::{Digest, Entry, Pending, PublicKey, Reader, Receipt, Sender, canonical, only};
use crate::rulings::{self, Effects, Remedied};
use crate::table::{DecisionContext, TableEventKind, Talk};
use crate::text::fold;
use crate::{Actor, Grounds, Rejection, SeatId, Verdict};
pub use bots::check_has_bots;
use create::{MAX_PLAYERS, check_name, check_seat_id};
pub use create::{NewCampaign, NewSeat, check_email};
pub use handle::PlayerHandle;

const MAX_LUCK_BYTES: usize = 1024;

pub struct Decision {
    /// The command's own entry, then any that a ruling played again. Nothing in them is hidden yet.
    pub entries: Vec<Entry>,
    /// The campaign after them. For the preview of a remedy that stopped, its game is as it would be at that point.
    pub campaign: Campaign,
    /// What a remedy did, as the request's reader may see it.
    pub effects: Option<Effects>,
    pub stopped: Option<Stopped>,
}

impl Decision {
    fn of((entries, campaign): (Vec<Entry>, Campaign)) -> Decision {
        Decision { entries, campaign, effects: None, stopped: None }
    }
}

/// How a campaign came to this host, other than by being created here.
pub enum Arrival {
    Imported { public_key: PublicKey, receipt: Receipt },
    Restored,
}

pub fn no_moderator() -> Rejection {
    let detail =
        "this campaign has no moderator, so only its players' links act in it, unless they agree to `propose referee`";
    Rejection::forbidden("no_moderator", detail)
}

impl Campaign {
    /// Decides a request. Nothing changes until the caller keeps the decision's entries.
    pub fn decide(&self, request: &Request, host: &mut Host) -> Verdict<Decision> {
        self.admit(request, host.now.date_naive())?;
        if !self.has_moderator()
            && host.seeds.is_some()
            && matches!(request.sender.actor, Actor::Moderator | Actor::Admin)
        {
            return Err(no_moderator());
        }
        let place = |error: Rejection| match error.grounds {
            _ if error.code == "moderator_only"
                && !self.has_moderator()
                && request.command["type"] != "propose_order" =>
            {
                let detail = "there is no moderator, so this needs everyone's consent; write `propose` before it";
                Rejection::forbidden("moderator_only", detail)
            }
            _ if error.code == Supplied::MISFIT => error.at("supplied"),
            Grounds::Malformed => error.at("command"),
            _ if error.pointer.is_some() => error.at("command"),
            _ => error,
        };
        let mut builder = CommitBuilder::new(self, request, host);
        let (drafts, remedied) = self.draft(request, &mut builder).map_err(place)?;
        let stopped = builder.stopped;
        let is_preview = builder.host.seeds.is_none();
        let (entries, campaign) = builder.finish(drafts).map_err(place)?;
        let seen_from = if is_preview { self } else { &campaign };
        let remedied = remedied.filter(|_| !request.is_probe);
        let effects = remedied.map(|remedied| remedied.effects(self, &campaign, seen_from, &entries, &request.reader));
        Ok(Decision { entries, campaign, effects, stopped })
    }

    /// What an open proposal would do, as far as `reader` may see. `None` if it is closed, if its command is kept from
    /// them, or if it could not be carried out now.
    pub fn preview_proposal(&self, id: u64, reader: &Reader, host: &Host) -> Option<Decision> {
        self.preview_agreed(&rulings::pending_remedy(self, id, reader)?, reader, host).ok()
    }

    /// What a remedy would do if all the players agreed to it, as far as `reader` may see.
    pub fn preview_agreed(&self, remedy: &Remedy, reader: &Reader, host: &Host) -> Verdict<Decision> {
        rulings::check_powers(self, host.history, remedy)?;
        let request = Request::new(Sender::new(Actor::Moderator), json!(remedy)).read_by(reader.clone());
        self.decide(&request, &mut host.for_preview())
    }

    /// Records whatever `emit` emits as a request's result, with nothing judged. Tests arrange a position with it.
    pub fn arrange(
        &self,
        request: &Request,
        host: &mut Host,
        emit: impl FnOnce(&mut DecisionContext) -> Verdict,
    ) -> Verdict<Decision> {
        let mut builder = CommitBuilder::new(self, request, host);
        let draft = builder.draft(&request.sender, &request.command, None, emit)?;
        builder.finish(vec![draft]).map(Decision::of)
    }

    /// Records that the campaign has been imported or restored. Old seeds may be known, so both chains start anew.
    pub fn arrive(&self, arrival: Arrival, host: &mut Host) -> Verdict<Decision> {
        let (kind, event) = match arrival {
            Arrival::Imported { public_key, receipt } => ("import", RecordEvent::Imported { public_key, receipt }),
            Arrival::Restored => ("restore", RecordEvent::Restored {}),
        };
        let request = Request::new(Sender::new(Actor::Admin), json!({"type": kind}));
        let mut builder = CommitBuilder::new(self, &request, host);
        let mut events = vec![Pending::public(event)];
        events.extend(builder.commit_to(Stream::BOTH.to_vec()));
        builder.finish(vec![Draft::new(&request, None, events)]).map(Decision::of)
    }

    /// Checks that the sender may send it, with its luck and any supplied dice.
    fn admit(&self, Request { sender, command, luck, supplied, .. }: &Request, today: NaiveDate) -> Verdict {
        if let Some(seat) = sender.for_seat.as_ref().filter(|_| !sender.moderates()) {
            let allowed = if sender.is_bot() {
                self.check_bot(seat)
            } else {
                self.check_deputy(&sender.actor, seat, command, today)
            };
            allowed.map_err(|error| error.at("as"))?;
        }
        if let Some(seat) = sender.seat() {
            self.game.table.seat(seat).map_err(|error| error.at("as"))?;
        }
        if luck.len() > MAX_LUCK_BYTES {
            return Err(Rejection::refused("too_long", format!("`luck` has at most {MAX_LUCK_BYTES} bytes")).at("luck"));
        }
        match supplied {
            Some(_) if !sender.moderates() => {
                Err(Rejection::forbidden("moderator_only", "only a moderator supplies dice and cards").at("supplied"))
            }
            Some(_) if !self.setup.supplied_chance => {
                let detail = "this campaign was created without `supplied_chance`, so the ledger rolls all its dice";
                Err(Rejection::refused("supplied_chance_off", detail).at("supplied"))
            }
            _ => Ok(()),
        }
    }

    fn draft(&self, request: &Request, builder: &mut CommitBuilder) -> Verdict<(Vec<Draft>, Option<Remedied>)> {
        let Request { sender, command, .. } = request;
        let kind = command["type"].as_str().unwrap_or_default();
        if SCHEMAS.remedy.has(kind) {
            moderators_only(sender, "only a moderator rules; you can `dispute` an entry, or `propose` this remedy")?;
            return rulings::rule(builder, request, SCHEMAS.remedy.read(command)?);
        }
        if !SCHEMAS.record_command.has(kind) {
            self.check_not_paused(sender)?;
            // A number that cannot be recorded must be refused before any die is cast.
            canonical(command)?;
            return Ok((vec![builder.play(sender, command, None)?], None));
        }
        let (event, audience) = match SCHEMAS.record_command.read(command)? {
            RecordCommand::Say { text, to, pictures } => {
                let readers = to.as_deref().map(|to| self.readers(to)).transpose()?;
                self.check_talk(sender, readers.as_deref())?;
                let audience = readers.and_then(|seats| only(seats.iter().map(Actor::from).chain([sender.author()])));
                (self.say(text, to, pictures)?, audience)
            }
            RecordCommand::Away { until, deputy, play_on } => {
                (self.go_away(sender, &until, deputy, play_on, builder.host.now.date_naive())?, None)
            }
            RecordCommand::Back {} => (absence::come_back(sender)?, None),
            RecordCommand::AddSeat { player, name } => (self.add_seat(sender, player, name)?, None),
            RecordCommand::RenameSeat { player, name } => (self.rename_seat(sender, player, &name)?, None),
            RecordCommand::SeatBot { player } => (self.seat_bot(sender, player)?, None),
            RecordCommand::UnseatBot { player } => (self.unseat_bot(sender, player)?, None),
            RecordCommand::Pause { reason } => (self.pause(sender, Some(reason))?, None),
            RecordCommand::Resume {} => (self.pause(sender, None)?, None),
            RecordCommand::ShowRoll { seq } => (self.show_roll(sender, seq, builder.host.history)?, None),
            RecordCommand::Propose { remedy } => return rulings::propose(builder, request, &remedy),
            RecordCommand::ProposeOrder { command, deadline, draw, referee } => {
                return self.propose_order(builder, request, self.motion(command, deadline, draw, referee)?);
            }
            RecordCommand::Agree { proposal } if self.is_for_an_order(proposal) => {
                return self.agree_to_order(builder, request, proposal);
            }
            other => return rulings::hear(builder, request, other),
        };
        Ok((vec![Draft::new(request, audience.clone(), vec![Pending::new(event, audience)])], None))
    }

    fn say(&self, text: String, to: Option<Vec<Actor>>, pictures: Vec<Digest>) -> Verdict<RecordEvent> {
        rulings::written(&text, "text")?;
        if pictures.len() > MAX_PICTURES {
            let detail = format!("a message has at most {MAX_PICTURES} pictures");
            return Err(Rejection::refused("too_many_pictures", detail).at("pictures"));
        }
        Ok(RecordEvent::Said { text, to, pictures })
    }

    fn show_roll(&self, sender: &Sender, seq: u64, history: &dyn History) -> Verdict<RecordEvent> {
        self.check_seq(seq).map_err(|error| error.at("seq"))?;
        let (seq, reader) = (self.in_effect(seq).unwrap_or(seq), Reader::from(&sender.author()));
        let entry = history.entry(seq)?;
        let is_own = entry.sender().author() == sender.author() && self.voided_by(seq).is_none();
        let secret = entry
            .events
            .iter()
            .filter(|it| it.is(TableEventKind::Rolled) && it.audience().is_some() && reader.is_in(it.audience()));
        let rolls: Vec<_> = secret.filter(|_| is_own).map(|roll| roll.parse()).collect::<Verdict<_>>()?;
        if rolls.is_empty() {
            return Err(Rejection::refused(
                "no_secret_roll",
                format!("entry {seq} has no secret roll of yours that stands"),
            )
            .at("seq"));
        }
        Ok(RecordEvent::RollShown { seq, rolls })
    }

    /// The seats that a message is addressed to, by name or by side.
    fn readers(&self, to: &[Actor]) -> Verdict<Vec<SeatId>> {
        let table = &self.game.table;
        for (index, name) in to.iter().enumerate() {
            if *name != Actor::Moderator && !table.sides.all.contains_key(name.as_str()) {
                table.seat(name).map_err(|error| error.at(index).at("to"))?;
            }
        }
        Ok(table.sides.expand(&to.iter().filter_map(Actor::seat).cloned().collect::<Vec<_>>()))
    }

    /// Refuses a player's message that the scenario leaves to couriers. With no `readers`, it is for everyone.
    fn check_talk(&self, sender: &Sender, readers: Option<&[SeatId]>) -> Verdict {
        let (table, talk) = (&self.game.table, self.setting().scenario.couriers.talk);
        let Some(seat) = sender.seat().filter(|_| talk != Talk::All && !table.has_ended()) else { return Ok(()) };
        let side = table.sides.side_of(seat);
        let is_near = |other: &SeatId| other == seat || talk == Talk::Side && table.sides.side_of(other) == side;
        if readers.is_some_and(|readers| readers.iter().all(is_near)) {
            return Ok(());
        }
        let own = if talk == Talk::Side && seat != side { format!("`say to {side}: …`, ") } else { String::new() };
        let courier = if self.setting().scenario.holds_orders() { ", or `courier to PLAYER: …`" } else { "" };
        let detail =
            format!("in this campaign you cannot talk to them directly; write {own}`say to moderator: …`{courier}");
        Err(Rejection::refused("talk_is_off", detail).at("to"))
    }

    fn add_seat(&self, sender: &Sender, player: SeatId, name: Option<String>) -> Verdict<RecordEvent> {
        moderators_only(sender, "only a moderator adds a player")?;
        let about = &self.setup.rulebook.about;
        if !about.late_seats {
            let detail =
                format!("{} takes no new players once it has begun; replace one of its players instead", about.name);
            return Err(Rejection::refused("seats_closed", detail));
        }
        let (most, rules) = (*about.players.end(), &self.setup.rulebook.rules);
        let present = self.seats().iter().filter(|seat| !rules.has_left(&self.game, &seat.id)).count();
        if self.seats().len() >= MAX_PLAYERS || present >= most {
            let detail = match self.seats().len() {
                MAX_PLAYERS.. => format!("this campaign takes at most {MAX_PLAYERS} players"),
                _ => format!("this campaign takes at most {most} players at a time"),
            };
            return Err(Rejection::refused("too_many_players", detail));
        }
        check_seat_id(&player, self.seats()).map_err(|error| error.at("player"))?;
        if self.game.table.sides.all.keys().any(|side| fold(side) == fold(&player)) {
            return Err(
                Rejection::conflict("seat_taken", format!("`{player}` is a side; choose another id")).at("player")
            );
        }
        let name = check_name(name.as_deref().unwrap_or(&player)).map_err(|error| error.at("name"))?;
        Ok(RecordEvent::SeatAdded { player, name })
    }

    fn rename_seat(&self, sender: &Sender, player: SeatId, name: &str) -> Verdict<RecordEvent> {
        moderators_only(sender, "only a moderator renames a seat")?;
        self.game.table.seat(&player).map_err(|error| error.at("player"))?;
        Ok(RecordEvent::SeatRenamed { player, name: check_name(name).map_err(|error| error.at("name"))? })
    }

    /// Pauses for a reason, or with none resumes.
    fn pause(&self, sender: &Sender, reason: Option<String>) -> Verdict<RecordEvent> {
        moderators_only(sender, "only a moderator pauses and resumes; a `dispute` can ask for a `pause`")?;
        match reason {
            Some(_) if self.record.paused => Err(Rejection::conflict("paused", "the campaign is paused already")),
            Some(reason) => Ok(RecordEvent::Paused { reason }),
            None if !self.record.is_paused() => Err(Rejection::conflict("not_paused", "the campaign is not paused")),
            None => Ok(RecordEvent::Resumed {}),
        }
    }
}
