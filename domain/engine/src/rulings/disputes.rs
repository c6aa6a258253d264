//! Raising, arguing and settling disputes.

use super::effects::deals;
use super::{Drafted, Remedied, proposals, written};
use crate::campaign::{
    Campaign, CommitBuilder, Dispute, DisputeStatus, Draft, RecordCommand, RecordEvent, Request, is_of_a_message,
    moderators_only,
};
use crate::record::{Audience, Entry, Item, Pending, Reader, Sender, only};
use crate::table::TableCommandKind;
use crate::{Rejection, Verdict};

/// Decides a command about a dispute or a proposal.
pub(crate) fn hear(builder: &mut CommitBuilder, request: &Request, command: RecordCommand) -> Drafted {
    use RecordCommand as C;
    let (campaign, sender) = (builder.campaign, &request.sender);
    // Each event's text is left out if the dispute is private.
    let (dispute, text, event): (u64, String, Box<dyn Fn(String) -> RecordEvent>) = match command {
        C::Dispute { seq, reason, pause } => return raise(builder, request, seq, reason, pause),
        C::Testify { dispute, text } => {
            open(campaign, dispute)?;
            written(&text, "text")?;
            (dispute, text, Box::new(move |text| RecordEvent::Testified { dispute, text }))
        }
        C::Withdraw { dispute, reason } => {
            let is_appeal = withdraw(campaign, sender, dispute)?;
            let event = move |reason| match is_appeal {
                true => RecordEvent::AppealWithdrawn { dispute, reason },
                false => RecordEvent::Settled { dispute, status: DisputeStatus::Withdrawn, reason },
            };
            (dispute, reason, Box::new(event))
        }
        C::Dismiss { dispute, ref reason } | C::Uphold { dispute, ref reason } => {
            moderators_only(sender, "only a moderator settles a dispute; you can `testify`, or `withdraw` your own")?;
            open(campaign, dispute)?;
            written(reason, "reason")?;
            let status =
                if matches!(command, C::Uphold { .. }) { DisputeStatus::Upheld } else { DisputeStatus::Dismissed };
            (dispute, reason.clone(), Box::new(move |reason| RecordEvent::Settled { dispute, status, reason }))
        }
        C::Appeal { dispute, reason } => {
            check_appeal(campaign, dispute, &reason)?;
            (dispute, reason, Box::new(move |reason| RecordEvent::Appealed { dispute, reason }))
        }
        C::TakeBack { reason } => return proposals::take_back(builder, request, reason),
        C::Agree { proposal } => return proposals::agree(builder, request, proposal),
        C::Decline { proposal } => {
            let event = Pending::public(proposals::decline(campaign, proposal)?);
            return Ok((vec![Draft::new(request, None, vec![event])], None));
        }
        C::Say { .. }
        | C::AddSeat { .. }
        | C::RenameSeat { .. }
        | C::SeatBot { .. }
        | C::UnseatBot { .. }
        | C::Pause { .. }
        | C::Resume {}
        | C::Away { .. }
        | C::Back {}
        | C::ShowRoll { .. }
        | C::ProposeOrder { .. }
        | C::Propose { .. } => {
            unreachable!("the campaign decides these")
        }
    };
    let audience = campaign.record.docket.audience(dispute);
    if sender.seat().is_some_and(|seat| !Reader::Seat(seat.clone()).is_in(&audience)) {
        let detail =
            format!("dispute {dispute} is about a secret that is kept from you; `say` to the moderator what you know");
        return Err(Rejection::forbidden("private_dispute", detail).at("dispute"));
    }
    let about_message = campaign.record.docket.is_about_a_message(dispute);
    Ok(spoken(request, dispute, text, (audience, about_message), event))
}

/// The entry for something said in a dispute. In a private one, the others learn only that it was said.
fn spoken(
    request: &Request,
    dispute: u64,
    text: String,
    (audience, about_message): (Audience, bool),
    event: impl Fn(String) -> RecordEvent,
) -> (Vec<Draft>, Option<Remedied>) {
    let events = match &audience {
        None => vec![Pending::public(event(text))],
        Some(_) => {
            vec![
                Pending::public(event(String::new())),
                Pending::new(RecordEvent::Argued { dispute, text, about_message }, audience.clone()),
            ]
        }
    };
    (vec![Draft::new(request, audience, events)], None)
}

fn raise(builder: &CommitBuilder, request: &Request, seq: u64, reason: String, pause: bool) -> Drafted {
    let (campaign, by) = (builder.campaign, &request.sender.author());
    campaign.check_seq(seq).map_err(|error| error.at("seq"))?;
    written(&reason, "reason")?;
    let is_same = |open: &&Dispute| (open.seq, &open.by, &open.reason, open.pause) == (seq, by, &reason, pause);
    if let Some(same) = campaign.record.docket.open_disputes().find(is_same) {
        let detail = format!("you have raised this already, as dispute {}; `testify` adds to it", same.id);
        return Err(Rejection::conflict("already_disputed", detail));
    }
    let entry = builder.host.history.entry(seq)?;
    let about_message = entry.events.iter().any(is_of_a_message);
    let audience = audience_for(&entry, &request.sender).filter(|_| about_message || !campaign.is_opened(seq));
    Ok(spoken(request, campaign.seq() + 1, reason, (audience, about_message), |reason| RecordEvent::Disputed {
        seq,
        reason,
        pause,
    }))
}

/// Who may read a dispute about this entry. It names only seats that its raiser knows to be concerned.
fn audience_for(entry: &Entry, raiser: &Sender) -> Audience {
    let viewer = Reader::from(&raiser.author());
    // A draw is public, and its card is what a dispute about it would name.
    let is_a_deal = |event: &&Item| entry.command.kind_of::<TableCommandKind>().is_some() && deals(entry, event);
    let dealt = || entry.events.iter().filter(is_a_deal).find(|event| viewer.is_in(event.audience()));
    match entry.command.audience().as_ref().or_else(|| dealt()?.audience().as_ref())? {
        seats if viewer.is_in(&Some(seats.clone())) => only(seats.iter().chain(entry.sender().seat())),
        _ => only(entry.sender().seat().into_iter().chain(raiser.seat())),
    }
}

pub(super) fn open(campaign: &Campaign, id: u64) -> Verdict<&Dispute> {
    let dispute = campaign.record.docket.dispute(id).map_err(|error| error.at("dispute"))?;
    let detail = match dispute.status {
        DisputeStatus::Open => return Ok(dispute),
        DisputeStatus::Withdrawn => format!("dispute {id} was withdrawn; raise a new one"),
        DisputeStatus::Upheld | DisputeStatus::Dismissed => format!("dispute {id} is settled; `appeal` reopens it"),
    };
    Err(Rejection::conflict("dispute_closed", detail).at("dispute"))
}

/// Says whether it is an appeal that is withdrawn.
fn withdraw(campaign: &Campaign, sender: &Sender, id: u64) -> Verdict<bool> {
    let dispute = open(campaign, id)?;
    match (dispute.appellant(), sender.author() == *dispute.pressed_by()) {
        (appellant, true) => Ok(appellant.is_some()),
        (Some(appellant), false) => {
            let detail = format!("dispute {id} is under appeal, so only {appellant}, who appealed, can withdraw it");
            Err(Rejection::conflict("under_appeal", detail))
        }
        (None, false) => {
            let detail = format!("only {}, who raised it, can withdraw dispute {id}", dispute.by);
            Err(Rejection::forbidden("not_yours", detail))
        }
    }
}

fn check_appeal(campaign: &Campaign, dispute: u64, reason: &str) -> Verdict {
    match campaign.record.docket.dispute(dispute).map_err(|error| error.at("dispute"))?.status {
        DisputeStatus::Upheld | DisputeStatus::Dismissed => written(reason, "reason"),
        DisputeStatus::Open | DisputeStatus::Withdrawn => {
            let detail =
                format!("dispute {dispute} has no ruling to appeal; `testify` if it is open, or raise a new one");
            Err(Rejection::conflict("nothing_to_appeal", detail).at("dispute"))
        }
    }
}
