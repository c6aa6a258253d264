//! Disputes and proposals as they stand.

use imbl::{OrdMap, OrdSet};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::RecordEvent;
use crate::record::{Audience, Entry, Reader};
use crate::ruleset::Action;
use crate::schema::is_default;
use crate::table::TableEventKind;
use crate::{Actor, Id, Rejection, SeatId, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DisputeStatus {
    Open,
    Upheld,
    Dismissed,
    Withdrawn,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Dispute {
    /// The `seq` of the entry that raised it.
    pub id: u64,
    /// The entry challenged. If a ruling has played that entry again, its stand-in.
    pub seq: u64,
    pub status: DisputeStatus,
    pub by: Actor,
    pub reason: String,
    /// Whether it is holding up play.
    pub pause: bool,
    /// It is about a secret. For those who may not know that, the reason and the statements are empty.
    #[serde(default, skip_serializing_if = "is_default")]
    pub private: bool,
    /// The entry that last settled it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub settled_by: Option<u64>,
    /// All that has been said in it, oldest first.
    pub statements: Vec<Statement>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Statement {
    pub seq: u64,
    #[schema(format = DateTime)]
    pub at: String,
    pub by: Actor,
    pub kind: StatementKind,
    pub text: String,
    /// The proposal by which all the players agreed to this. `by` is its maker.
    #[serde(default, skip_serializing_if = "is_default")]
    pub proposal: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum StatementKind {
    Raised,
    Testified,
    Upheld,
    Dismissed,
    Withdrawn,
    Appealed,
    AppealWithdrawn,
}

/// A proposal has `lapsed` when the game has changed so that it no longer means what was agreed to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProposalStatus {
    Open,
    Carried,
    Declined,
    Lapsed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Proposal {
    /// The `seq` of the entry that made it.
    pub id: u64,
    pub by: SeatId,
    pub status: ProposalStatus,
    /// `rewind`, `strike`, `amend` or `reinterpret`. With no moderator also `deadline`, `referee`, or an order's type.
    #[serde(rename = "type")]
    pub kind: Id,
    pub reason: String,
    /// The remedy or the order in full. An amendment's `command` is `{"type": "hidden"}` for a reader who may not see it.
    #[schema(value_type = Object)]
    pub remedy: Value,
    /// Those who have agreed, its maker first.
    pub agreed: Vec<SeatId>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Docket {
    pub(crate) disputes: OrdMap<u64, Dispute>,
    /// Who may read each private dispute.
    audiences: OrdMap<u64, Vec<SeatId>>,
    /// Those of them that are about private messages.
    about_messages: OrdSet<u64>,
    /// The last entry that carried a proposal, and that proposal.
    last_carried: Option<(u64, u64)>,
    /// Each with the audience of its amendment's command.
    pub(crate) proposals: OrdMap<u64, (Proposal, Audience)>,
    /// The open disputes that hold up play.
    pausing: Vec<u64>,
    /// The open proposals, each with whether it lapses as soon as anyone moves.
    pending: Vec<(u64, bool)>,
}

impl Dispute {
    /// Who has appealed, if it is open for that reason.
    pub fn appellant(&self) -> Option<&Actor> {
        let appeal = self.statements.iter().rfind(|said| said.kind == StatementKind::Appealed);
        appeal.filter(|_| self.status == DisputeStatus::Open).map(|said| &said.by)
    }

    /// Who keeps it open, and so may withdraw it.
    pub fn pressed_by(&self) -> &Actor {
        self.appellant().unwrap_or(&self.by)
    }

    fn last_finding(&self) -> DisputeStatus {
        let is_finding = |said: &&Statement| matches!(said.kind, StatementKind::Upheld | StatementKind::Dismissed);
        let is_upheld = self.statements.iter().rfind(is_finding).is_some_and(|said| said.kind == StatementKind::Upheld);
        if is_upheld { DisputeStatus::Upheld } else { DisputeStatus::Dismissed }
    }
}

impl Docket {
    pub fn pauses_play(&self) -> bool {
        !self.pausing.is_empty()
    }

    pub fn open_disputes(&self) -> impl Iterator<Item = &Dispute> {
        self.disputes.values().filter(|dispute| dispute.status == DisputeStatus::Open)
    }

    pub(crate) fn audience(&self, dispute: u64) -> Audience {
        self.audiences.get(&dispute).cloned()
    }

    pub(crate) fn is_about_a_message(&self, dispute: u64) -> bool {
        self.about_messages.contains(&dispute)
    }

    /// The proposal that this entry carried, if it is the last that carried one.
    pub fn carried_by(&self, seq: u64) -> Option<&Proposal> {
        let (_, id) = self.last_carried.filter(|(by, _)| *by == seq)?;
        self.proposals.get(&id).map(|(proposal, _)| proposal)
    }

    pub(crate) fn dispute(&self, id: u64) -> Verdict<&Dispute> {
        let detail = || match self.disputes.values().rev().find(|it| it.seq == id || it.settled_by == Some(id)) {
            Some(meant) => format!("there is no dispute {id}; did you mean dispute {}, about that entry?", meant.id),
            None => format!("there is no dispute {id}; a dispute has the number of the entry that raised it"),
        };
        self.disputes.get(&id).ok_or_else(|| Rejection::missing("unknown_dispute", detail()))
    }

    pub(crate) fn proposal(&self, id: u64) -> Verdict<&(Proposal, Audience)> {
        let detail = || format!("there is no proposal {id}; a proposal's id is the `seq` of the entry that made it");
        self.proposals.get(&id).ok_or_else(|| Rejection::missing("unknown_proposal", detail()))
    }

    pub fn apply(&mut self, entry: &Entry, event: &RecordEvent, audience: Audience) {
        match event {
            RecordEvent::Disputed { seq, reason, pause } => {
                let (id, status, statements) = (entry.seq, DisputeStatus::Open, Vec::new());
                let (seq, by, pause) = (*seq, entry.sender().author(), *pause);
                let (reason_given, private) = (reason.clone(), reason.is_empty());
                let dispute =
                    Dispute { id, seq, status, by, reason: reason_given, pause, private, settled_by: None, statements };
                self.disputes.insert(id, dispute);
                self.pausing.extend(pause.then_some(id));
                self.hear(entry, id, StatementKind::Raised, reason);
            }
            RecordEvent::Testified { dispute, text } => self.hear(entry, *dispute, StatementKind::Testified, text),
            RecordEvent::Appealed { dispute, reason } => self.hear(entry, *dispute, StatementKind::Appealed, reason),
            RecordEvent::AppealWithdrawn { dispute, reason } => {
                self.hear(entry, *dispute, StatementKind::AppealWithdrawn, reason);
                self.disputes.get_mut(dispute).into_iter().for_each(|it| it.status = it.last_finding());
            }
            RecordEvent::Argued { dispute: id, text, about_message } => {
                let Some(dispute) = self.disputes.get_mut(id) else { return };
                dispute.statements.last_mut().into_iter().for_each(|said| said.text.clone_from(text));
                if *id == entry.seq {
                    dispute.reason.clone_from(text);
                    self.about_messages.extend(about_message.then_some(*id));
                    self.audiences.extend(audience.map(|seats| (*id, seats)));
                }
            }
            RecordEvent::Settled { dispute, status, reason } => {
                let kind = match status {
                    DisputeStatus::Upheld => StatementKind::Upheld,
                    DisputeStatus::Dismissed => StatementKind::Dismissed,
                    DisputeStatus::Withdrawn | DisputeStatus::Open => StatementKind::Withdrawn,
                };
                self.hear(entry, *dispute, kind, reason);
                self.disputes
                    .get_mut(dispute)
                    .into_iter()
                    .for_each(|it| (it.status, it.settled_by) = (*status, Some(entry.seq)));
                self.release(*dispute);
            }
            RecordEvent::Resumed {} => self.pausing.clone().into_iter().for_each(|dispute| self.release(dispute)),
            RecordEvent::Proposed { player, remedy } => {
                let text = |field: &str| remedy[field].as_str().unwrap_or_default().to_owned();
                let (id, status, kind, reason) =
                    (entry.seq, ProposalStatus::Open, Id::from(text("type")), text("reason"));
                self.pending.push((id, kind == "rewind" || text("chance") == "reroll"));
                let (by, remedy, agreed) = (player.clone(), remedy.clone(), vec![player.clone()]);
                self.proposals.insert(id, (Proposal { id, by, status, kind, reason, remedy, agreed }, None));
            }
            RecordEvent::ProposedCommand { command } => {
                if let Some((proposal, readers)) = self.proposals.get_mut(&entry.seq)
                    && let Some(remedy) = proposal.remedy.as_object_mut()
                {
                    remedy.insert("command".into(), command.clone());
                    *readers = audience;
                }
            }
            RecordEvent::Agreed { proposal, player } => {
                self.proposals.get_mut(proposal).into_iter().for_each(|(it, _)| it.agreed.push(player.clone()));
            }
            RecordEvent::ProposalClosed { proposal, status } => {
                self.close(*proposal, *status);
                if *status == ProposalStatus::Carried {
                    self.last_carried = Some((entry.seq, *proposal));
                }
            }
            // What was agreed to may mean something else on the corrected game.
            RecordEvent::Ruled(_) => self.lapse(|_, _| true),
            _ => {}
        }
    }

    /// A rewind or a reroll would now throw away play that those who agreed to it never saw. An offer to end the game or
    /// the phase is turned down by playing on, and one for a phase that is over would end the next.
    pub fn game_moved_on(&mut self, entry: &Entry) {
        self.lapse(|proposal, is_fragile| {
            let is_ignored = entry.sender().seat().is_some_and(|seat| !proposal.agreed.contains(seat));
            is_fragile
                || match proposal.kind.as_str() {
                    "end" => is_ignored,
                    "next_phase" | "time_out" => is_ignored || entry.has_event(TableEventKind::PhaseBegan),
                    _ => false,
                }
        });
    }

    fn lapse(&mut self, lapses: impl Fn(&Proposal, bool) -> bool) {
        let lapsed = self.pending.iter().filter(|(id, is_fragile)| lapses(&self.proposals[id].0, *is_fragile));
        lapsed.map(|(id, _)| *id).collect::<Vec<_>>().into_iter().for_each(|id| self.close(id, ProposalStatus::Lapsed));
    }

    fn hear(&mut self, entry: &Entry, id: u64, kind: StatementKind, text: &str) {
        let (by, proposal) =
            self.carried_by(entry.seq).map_or((entry.sender().author(), None), |it| (Actor::from(&it.by), Some(it.id)));
        let Some(dispute) = self.disputes.get_mut(&id) else { return };
        dispute.statements.push(Statement {
            seq: entry.seq,
            at: entry.at.clone(),
            by,
            kind,
            text: text.into(),
            proposal,
        });
        if kind == StatementKind::Appealed {
            dispute.status = DisputeStatus::Open;
        }
    }

    fn release(&mut self, id: u64) {
        self.pausing.retain(|other| *other != id);
        self.disputes.get_mut(&id).into_iter().for_each(|dispute| dispute.pause = false);
    }

    fn close(&mut self, id: u64, status: ProposalStatus) {
        self.pending.retain(|(other, _)| *other != id);
        self.proposals.get_mut(&id).into_iter().for_each(|(proposal, _)| proposal.status = status);
    }

    /// What might be done about the open disputes and proposals. The caller drops what would be refused.
    pub fn actions(&self, reader: &Reader) -> Vec<Action> {
        let disputes = |wanted: &dyn Fn(&Dispute) -> bool| {
            self.disputes.values().filter(|it| wanted(it)).map(|it| it.id).collect()
        };
        let open: Vec<u64> = disputes(&|it| it.status == DisputeStatus::Open);
        let own = disputes(&|it| it.status == DisputeStatus::Open && reader.knows(it.pressed_by()));
        let settled = disputes(&|it| matches!(it.status, DisputeStatus::Upheld | DisputeStatus::Dismissed));
        let proposals = || self.proposals.values().map(|(it, _)| it).filter(|it| it.status == ProposalStatus::Open);
        let unanswered =
            proposals().filter(|it| !it.agreed.iter().any(|seat| reader.knows(seat))).map(|it| it.id).collect();
        let offers: [(&str, &str, &Vec<u64>, Value, &str); 7] = [
            ("testify", "dispute", &open, json!({"text": "What you saw"}), "Add a statement to a dispute"),
            ("withdraw", "dispute", &own, json!({}), "Withdraw a dispute or an appeal"),
            ("dismiss", "dispute", &open, json!({"reason": "Why the entry stands"}), "Dismiss a dispute"),
            ("uphold", "dispute", &open, json!({"reason": "Why it is right"}), "Uphold a dispute with no remedy"),
            ("appeal", "dispute", &settled, json!({"reason": "What was missed"}), "Reopen a dispute"),
            ("agree", "proposal", &unanswered, json!({}), "Agree to a proposal"),
            ("decline", "proposal", &proposals().map(|it| it.id).collect(), json!({}), "Turn a proposal down"),
        ];
        let action = |(kind, field, ids, mut example, summary): (&str, &str, &Vec<u64>, Value, &str)| {
            (example["type"], example[field]) = (kind.into(), json!(ids.last()?));
            Some(Action::new(&example, summary).choice(field, ids))
        };
        offers.into_iter().filter_map(action).collect()
    }
}
