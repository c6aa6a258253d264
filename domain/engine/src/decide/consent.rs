//! With no moderator, a moderator's order is proposed, and the ledger gives it once every player has agreed.

use serde_json::{Value, json};

use crate::campaign::{Campaign, CommitBuilder, Draft, PendingEvent, ProposalStatus, RecordEvent, Request, SCHEMAS};
use crate::record::{Pending, Reader, Sender, canonical};
use crate::rulings::{self, Drafted};
use crate::{Actor, Grounds, Rejection, Verdict};

/// Of the commands about the campaign, those that are a moderator's and need nothing from outside the record.
const ABOUT_THE_CAMPAIGN: [&str; 5] = ["pause", "resume", "dismiss", "uphold", "rename_seat"];
const MAX_DEADLINE_BYTES: usize = 200;

impl Campaign {
    /// What is proposed, as one order.
    pub(super) fn motion(
        &self,
        command: Option<Value>,
        deadline: Option<String>,
        draw: bool,
        referee: bool,
    ) -> Verdict<Value> {
        if let Some(kind) = command.as_ref().map(|command| command["type"].as_str().unwrap_or_default()) {
            let is_of_the_game = SCHEMAS.table_command.has(kind) || self.setup.rulebook.schemas.command.has(kind);
            if !is_of_the_game && !ABOUT_THE_CAMPAIGN.contains(&kind) {
                let detail = format!("`{kind}` is no order that can be agreed on; `propose` takes a remedy");
                return Err(Rejection::refused("not_proposable", detail).at("command"));
            }
        }
        if deadline.as_ref().is_some_and(|text| text.len() > MAX_DEADLINE_BYTES) {
            return Err(Rejection::refused("too_long", format!("a deadline has at most {MAX_DEADLINE_BYTES} bytes"))
                .at("deadline"));
        }
        let draw = draw.then(|| json!({"type": "end", "winners": self.game.table.playing().collect::<Vec<_>>()}));
        let all = [
            command,
            deadline.map(|text| json!({"type": "deadline", "text": text})),
            draw,
            referee.then(|| json!({"type": "referee"})),
        ];
        let mut given = all.into_iter().flatten();
        match (given.next(), given.next()) {
            (Some(only), None) => Ok(only),
            _ => Err(Rejection::malformed(
                "invalid_field",
                "propose one thing: an order, a deadline, a draw or a referee",
            )),
        }
    }

    pub(super) fn is_for_an_order(&self, proposal: u64) -> bool {
        self.record.docket.proposal(proposal).is_ok_and(|(it, _)| !SCHEMAS.remedy.has(&it.kind))
    }

    pub(super) fn propose_order(&self, builder: &mut CommitBuilder, request: &Request, order: Value) -> Drafted {
        let seat = rulings::player(self, &request.sender)?;
        if self.has_moderator() {
            let detail = "this campaign has a moderator, who gives that order; players can propose only a remedy";
            return Err(Rejection::forbidden("moderator_only", detail));
        }
        canonical(&request.command)?;
        rulings::check_new(self, seat, &order)?;
        // It is judged on what its maker may see, so that a refusal cannot be used to probe another seat's secrets.
        let as_maker = Request::new(Sender::new(seat.clone()), request.command.clone());
        let mut host = builder.host.for_preview();
        self.give(&mut CommitBuilder::new(self, &as_maker, &mut host), &order)?;
        let events = vec![Pending::public(RecordEvent::Proposed { player: seat.clone(), remedy: order.clone() })];
        match self.decides_alone(seat) {
            true => self.carry(builder, request, self.seq() + 1, &order, events),
            false => Ok((vec![Draft::new(request, None, events)], None)),
        }
    }

    pub(super) fn agree_to_order(&self, builder: &mut CommitBuilder, request: &Request, id: u64) -> Drafted {
        let (proposal, events, is_last) = rulings::agreement(self, request, id)?;
        match is_last {
            true => self.carry(builder, request, id, &proposal.remedy, events),
            false => Ok((vec![Draft::new(request, None, events)], None)),
        }
    }

    /// If the order can no longer be given, the proposal lapses: saying why could tell a secret.
    fn carry(
        &self,
        builder: &mut CommitBuilder,
        request: &Request,
        proposal: u64,
        order: &Value,
        mut events: Vec<PendingEvent>,
    ) -> Drafted {
        let game = builder.game.clone();
        builder.next_seq += 1;
        let (status, (more, later)) = match self.give(builder, order) {
            Ok(given) => (ProposalStatus::Carried, given),
            Err(error) if error.grounds == Grounds::Damaged || error.code == "paused" => return Err(error),
            Err(_) => {
                builder.game = game;
                (ProposalStatus::Lapsed, Default::default())
            }
        };
        events.extend([RecordEvent::ProposalClosed { proposal, status }].into_iter().chain(more).map(Pending::public));
        Ok(([Draft::new(request, None, events)].into_iter().chain(later).collect(), None))
    }

    /// An event for the entry that carries it, or else entries of the ledger's own to follow that one.
    fn give(&self, builder: &mut CommitBuilder, order: &Value) -> Verdict<(Option<RecordEvent>, Vec<Draft>)> {
        Ok(match order["type"].as_str() {
            Some("referee") => (Some(RecordEvent::RefereeCalled {}), Vec::new()),
            Some("deadline") => (
                Some(RecordEvent::DeadlineAgreed { text: order["text"].as_str().unwrap_or_default().into() }),
                Vec::new(),
            ),
            _ => {
                let request = Request::new(Sender::new(Actor::Ledger), order.clone()).read_by(Reader::Observer);
                (None, self.draft(&request, builder)?.0)
            }
        })
    }
}
