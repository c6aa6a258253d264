//! Raising, arguing and settling disputes.

use super::{Dispute, DisputeStatus, Drafted, proposals, written};
use crate::campaign::{Campaign, Draft, Drafting, RecordCommand, Request, moderators_only};
use crate::record::{RecordEvent, Sender, Told};
use crate::{Rejection, Verdict};

/// Decides a command about a dispute or a proposal.
pub(crate) fn hear(drafting: &mut Drafting, request: &Request, command: RecordCommand) -> Drafted {
    use RecordCommand as C;
    let (campaign, sender) = (drafting.campaign, &request.sender);
    let event = match command {
        C::Dispute { seq, reason, pause } => {
            campaign.check_seq(seq).map_err(|error| error.at("seq"))?;
            written(&reason, "reason").map(|()| RecordEvent::Disputed { seq, reason, pause })?
        }
        C::Testify { dispute, text } => {
            open(campaign, dispute)?;
            written(&text, "text").map(|()| RecordEvent::Testified { dispute, text })?
        }
        C::Withdraw { dispute, reason } => withdraw(campaign, sender, dispute, reason)?,
        C::Dismiss { dispute, reason } => settle(campaign, sender, dispute, DisputeStatus::Dismissed, reason)?,
        C::Uphold { dispute, reason } => settle(campaign, sender, dispute, DisputeStatus::Upheld, reason)?,
        C::Appeal { dispute, reason } => appeal(campaign, dispute, reason)?,
        C::TakeBack { reason } => return proposals::take_back(drafting, request, reason),
        C::Propose { remedy } => return proposals::propose(drafting, request, &remedy),
        C::Agree { proposal } => return proposals::agree(drafting, request, proposal),
        C::Decline { proposal } => proposals::decline(campaign, proposal)?,
        C::Say { .. } | C::AddSeat { .. } | C::RenameSeat { .. } | C::Pause { .. } | C::Resume {} => {
            unreachable!("the campaign decides these")
        }
    };
    Ok((vec![Draft::new(sender, Told::public(&request.command), vec![Told::public(&event)])], None))
}

pub(super) fn open(campaign: &Campaign, id: u64) -> Verdict<&Dispute> {
    let dispute = campaign.minutes.docket.dispute(id).map_err(|error| error.at("dispute"))?;
    let detail = match dispute.status {
        DisputeStatus::Open => return Ok(dispute),
        DisputeStatus::Withdrawn => format!("dispute {id} was withdrawn; raise a new one"),
        DisputeStatus::Upheld | DisputeStatus::Dismissed => format!("dispute {id} is settled; `appeal` reopens it"),
    };
    Err(Rejection::conflict("dispute_closed", detail).at("dispute"))
}

fn withdraw(campaign: &Campaign, sender: &Sender, dispute: u64, reason: String) -> Verdict<RecordEvent> {
    let Dispute { by, statements, .. } = open(campaign, dispute)?;
    if sender.seat().unwrap_or(&sender.actor) != by {
        return Err(Rejection::forbidden(
            "not_yours",
            format!("only {by}, who raised it, can withdraw dispute {dispute}"),
        ));
    }
    if statements.iter().any(|said| said.kind == super::StatementKind::Appealed) {
        return Err(Rejection::conflict(
            "under_appeal",
            format!("dispute {dispute} is under appeal, so the moderator settles it"),
        ));
    }
    Ok(RecordEvent::Settled { dispute, status: DisputeStatus::Withdrawn, reason })
}

fn settle(
    campaign: &Campaign,
    sender: &Sender,
    dispute: u64,
    status: DisputeStatus,
    reason: String,
) -> Verdict<RecordEvent> {
    moderators_only(sender, "only a moderator settles a dispute; you can `testify`, or `withdraw` your own")?;
    open(campaign, dispute)?;
    written(&reason, "reason").map(|()| RecordEvent::Settled { dispute, status, reason })
}

fn appeal(campaign: &Campaign, dispute: u64, reason: String) -> Verdict<RecordEvent> {
    match campaign.minutes.docket.dispute(dispute).map_err(|error| error.at("dispute"))?.status {
        DisputeStatus::Upheld | DisputeStatus::Dismissed => {
            written(&reason, "reason").map(|()| RecordEvent::Appealed { dispute, reason })
        }
        DisputeStatus::Open | DisputeStatus::Withdrawn => {
            let detail =
                format!("dispute {dispute} has no ruling to appeal; `testify` if it is open, or raise a new one");
            Err(Rejection::conflict("nothing_to_appeal", detail).at("dispute"))
        }
    }
}
