//! Undo among friends: taking back one's own command, and remedies that all the players agree to.

use serde_json::{Value, json};

use super::Drafted;
use super::effects::{deals, reveals};
use super::plan::plan;
use super::replay::carry_out;
use crate::campaign::{
    Campaign, CommitBuilder, Draft, History, Original, PendingEvent, Proposal, ProposalStatus, RecordEvent, Remedy,
    Request, Reroll, SCHEMAS, SET_UP, Stopped, is_play,
};
use crate::chance::ChanceEventKind;
use crate::record::{Audience, Entry, Pending, Reader, Sender, canonical, only};
use crate::table::TableEventKind;
use crate::{Actor, Grounds, Halt, Rejection, SeatId, Verdict};

pub(super) fn take_back(builder: &mut CommitBuilder, request: &Request, reason: String) -> Drafted {
    let (campaign, seat) = (builder.campaign, player(builder.campaign, &request.sender)?);
    campaign.check_not_paused(&request.sender)?;
    let refuse =
        |why: &str| Rejection::refused("cannot_take_back", format!("{why}; `propose` a remedy, or raise a `dispute`"));
    let entry = last_play(campaign, builder.host.history)?.filter(|entry| entry.actor == *seat);
    let entry =
        entry.ok_or_else(|| refuse("the last move of the game is not your own, or a ruling has followed it"))?;
    if entry.has_any(&[ChanceEventKind::Chance, ChanceEventKind::Supplied, ChanceEventKind::Kept]) {
        return Err(refuse(&format!("entry {} used dice or cards", entry.seq)));
    }
    let is_telling = |event| reveals(campaign, event) || deals(&entry, event);
    if entry.events.iter().any(is_telling)
        || entry.has_event(TableEventKind::Ended)
        || met_a_secret(builder, &entry, seat)?
    {
        return Err(refuse(&format!("entry {} revealed something", entry.seq)));
    }
    let reason =
        if reason.trim().is_empty() { format!("Taken back by {}.", campaign.names().seat(seat)) } else { reason };
    carry_out(
        builder,
        request,
        &Remedy::Strike { seq: entry.seq, chance: Reroll::Keep, reason, dispute: None },
        Vec::new(),
    )
}

/// The last entry of the game, unless a ruling has come after it or made it.
fn last_play(campaign: &Campaign, history: &dyn History) -> Verdict<Option<Entry>> {
    let first = campaign.record.rulings.values().next_back().map_or(1, |ruling| ruling.end()) + 1;
    let mut entries = (first..=campaign.seq()).rev().map(|seq| history.entry(seq));
    entries.find(|entry| entry.as_ref().map_or(true, is_play)).transpose()
}

/// Whether an entry's result depended on anything that its sender could not see.
fn met_a_secret(builder: &CommitBuilder, entry: &Entry, seat: &SeatId) -> Verdict<bool> {
    let before = builder.campaign.with_game(builder.campaign.game_at(entry.seq - 1, builder.host.history)?);
    let request = Request::new(Sender::new(seat.clone()), entry.command.body());
    let mut host = builder.host.for_preview();
    let mut dry_run = CommitBuilder::new(&before, &request, &mut host);
    let played = dry_run.play(&request.sender, &request.command, Some(Original::unchanged(entry)));
    Ok(played.is_err() || dry_run.stopped.is_some())
}

pub(crate) fn propose(builder: &mut CommitBuilder, request: &Request, remedy: &Remedy) -> Drafted {
    let (campaign, seat) = (builder.campaign, player(builder.campaign, &request.sender)?);
    canonical(&request.command)?;
    check_powers(campaign, builder.host.history, remedy).map_err(|error| error.at("remedy"))?;
    check_new(campaign, seat, &json!(remedy))?;
    // It is judged on what its maker may see, so that a refusal cannot be used to probe another seat's secrets.
    let as_maker = Request::new(Sender::new(seat.clone()), request.command.clone());
    let mut host = builder.host.for_preview();
    let mut dry_run = CommitBuilder::new(campaign, &as_maker, &mut host);
    let (tried, _) = carry_out(&mut dry_run, &as_maker, remedy, Vec::new()).map_err(|error| error.at("remedy"))?;

    let (mut shown, mut audience) = (json!(remedy), None);
    let mut events = Vec::new();
    if let Remedy::Amend { command, seq, .. } = remedy {
        let met_a_secret = dry_run.stopped == Some(Stopped { seq: *seq, before: Halt::Secret });
        let may_be_secret = met_a_secret || builder.host.history.entry(*seq)?.command.audience().is_some();
        audience = amendment_audience(&tried[1], may_be_secret, seat);
        shown["command"] = json!({"type": "hidden"});
        events.push(Pending::new(RecordEvent::ProposedCommand { command: command.clone() }, audience.clone()));
    }
    events.insert(0, Pending::public(RecordEvent::Proposed { player: seat.clone(), remedy: shown }));
    let (mut drafts, remedied) = match campaign.decides_alone(seat) {
        true => carry(builder, request, campaign.seq() + 1, remedy, events)?,
        false => (vec![Draft::new(request, None, events)], None),
    };
    drafts[0].command.audience = audience;
    Ok((drafts, remedied))
}

/// Players together can do no more than players can. They cannot speak as the moderator, nor undo the moderator's
/// rulings, and a seat that is alone has nobody's consent for voiding what the moderator did.
pub(crate) fn check_powers(campaign: &Campaign, history: &dyn History, remedy: &Remedy) -> Verdict {
    let plan = plan(campaign, history, remedy)?;
    let refuse =
        |detail: String| Err(Rejection::forbidden("moderator_only", format!("{detail}; `dispute` it instead")));
    let is_moderators = |entry: &Entry| entry.sender().moderates() && entry.command.kind() != SET_UP;
    if let Some(entry) = plan.steps.first().filter(|entry| plan.replacement.is_some() && is_moderators(entry)) {
        return refuse(format!(
            "entry {} is not a player's, so players cannot put another order in its place",
            entry.seq
        ));
    }
    // A secret may be a die, and that an entry has one is public.
    let may_have_cast = |entry: &Entry| {
        entry.has_any(&[ChanceEventKind::Chance, ChanceEventKind::Supplied, ChanceEventKind::Kept])
            || entry.items().any(|item| item.audience().is_some())
    };
    let is_rerolled = |entry: &&Entry| is_moderators(entry) && entry.actor != Actor::Ledger && may_have_cast(entry);
    if let Some(entry) = plan.steps.iter().filter(|_| !remedy.chance().keeps()).find(is_rerolled) {
        return refuse(format!("entry {} is the moderator's, so players cannot have it rolled again", entry.seq));
    }
    let stands =
        |seq: u64| plan.steps.iter().any(|step| campaign.record.origin(step.seq) == campaign.record.origin(seq));
    let is_overruled = |seq: &&u64| {
        let ruling = campaign.record.rulings.get(&campaign.record.origin(**seq));
        ruling.is_some_and(|ruling| ruling.actor.moderates()) && !stands(**seq)
    };
    if let Some(seq) = plan.voids.iter().find(is_overruled) {
        return refuse(format!("entry {seq} is the moderator's ruling, so players cannot undo it"));
    }
    // What is played again may fall. Only a time-out of the ledger's may do so.
    let is_at_risk = |entry: &&Entry| is_moderators(entry) && (entry.actor != Actor::Ledger || !stands(entry.seq));
    let is_alone = campaign.seats().iter().any(|seat| campaign.decides_alone(&seat.id));
    match plan.voided.iter().filter(|_| is_alone).find(is_at_risk) {
        Some(entry) => refuse(format!("entry {} is not yours, and there is no other player to agree", entry.seq)),
        None => Ok(()),
    }
}

/// It names only seats that the maker knows to be concerned, since the maker reads it.
fn amendment_audience(replacement: &Draft, may_be_secret: bool, maker: &SeatId) -> Audience {
    let concerned = replacement.command.audience.iter().flatten().chain(replacement.sender.seat());
    only(concerned.chain([maker])).filter(|_| may_be_secret || replacement.command.audience.is_some())
}

pub(crate) fn check_new(campaign: &Campaign, seat: &SeatId, proposed: &Value) -> Verdict {
    let is_same = |it: &&Proposal| it.status == ProposalStatus::Open && it.by == *seat && it.remedy == *proposed;
    match campaign.record.docket.proposals.values().map(|(it, _)| it).find(is_same) {
        Some(same) => Err(Rejection::conflict(
            "already_proposed",
            format!("you have proposed this already, as proposal {}", same.id),
        )),
        None => Ok(()),
    }
}

/// The proposal, the event of agreeing to it, and whether nobody else has yet to. Those who have resigned have no say.
pub(crate) fn agreement<'a>(
    campaign: &'a Campaign,
    request: &Request,
    id: u64,
) -> Verdict<(&'a Proposal, Vec<PendingEvent>, bool)> {
    let (seat, (proposal, audience)) = (player(campaign, &request.sender)?, open(campaign, id)?);
    if proposal.agreed.contains(seat) {
        return Err(Rejection::conflict("already_agreed", format!("{seat} has already agreed to proposal {id}")));
    }
    if !campaign.effective_reader(&Reader::Seat(seat.clone()), id).is_in(audience) {
        let detail = format!(
            "the order in proposal {id} is a secret that is kept from you, so you cannot agree to it; the moderator can \
             make that ruling, or its maker can propose to strike the entry"
        );
        return Err(Rejection::forbidden("secret_proposal", detail).at("proposal"));
    }
    let events = vec![Pending::public(RecordEvent::Agreed { proposal: id, player: seat.clone() })];
    // To undo the end that their resignation brought, they must be asked too.
    let table = &campaign.game.table;
    let mut asked =
        table.seats.iter().filter(|it| campaign.has_a_say(it) && (table.has_ended() || !table.resigned.contains(*it)));
    Ok((proposal, events, asked.all(|it| it == seat || proposal.agreed.contains(it))))
}

pub(super) fn agree(builder: &mut CommitBuilder, request: &Request, id: u64) -> Drafted {
    let (proposal, events, is_last) = agreement(builder.campaign, request, id)?;
    let audience = &open(builder.campaign, id)?.1;
    if is_last && builder.viewer.is_in(audience) {
        return carry(builder, request, id, &SCHEMAS.remedy.read(&proposal.remedy)?, events);
    }
    if is_last {
        builder.stop_at_secret(id);
    }
    Ok((vec![Draft::new(request, None, events)], None))
}

/// Carries a proposal out. If the game has changed so that it cannot be, it lapses: saying why could tell a secret.
fn carry(
    builder: &mut CommitBuilder,
    request: &Request,
    proposal: u64,
    remedy: &Remedy,
    events: Vec<PendingEvent>,
) -> Drafted {
    let closed = |status| [&events[..], &[Pending::public(RecordEvent::ProposalClosed { proposal, status })]].concat();
    let game = builder.game.clone();
    let allowed = check_powers(builder.campaign, builder.host.history, remedy);
    match allowed
        .and_then(|()| carry_out(builder, request, &current(builder.campaign, remedy), closed(ProposalStatus::Carried)))
    {
        Err(error) if error.grounds != Grounds::Damaged && request.supplied.is_none() => {
            builder.game = game;
            Ok((vec![Draft::new(request, None, closed(ProposalStatus::Lapsed))], None))
        }
        carried => carried,
    }
}

/// The remedy as it applies now: it lets go of a dispute that has been settled.
fn current(campaign: &Campaign, remedy: &Remedy) -> Remedy {
    let mut remedy = remedy.clone();
    let (Remedy::Rewind { dispute, .. }
    | Remedy::Strike { dispute, .. }
    | Remedy::Amend { dispute, .. }
    | Remedy::Reinterpret { dispute, .. }) = &mut remedy;
    dispute.take_if(|id| super::disputes::open(campaign, *id).is_err());
    remedy
}

pub(super) fn decline(campaign: &Campaign, proposal: u64) -> Verdict<RecordEvent> {
    open(campaign, proposal).map(|_| RecordEvent::ProposalClosed { proposal, status: ProposalStatus::Declined })
}

fn open(campaign: &Campaign, id: u64) -> Verdict<&(Proposal, Audience)> {
    let found = campaign.record.docket.proposal(id).map_err(|error| error.at("proposal"))?;
    let what = match found.0.status {
        ProposalStatus::Open => return Ok(found),
        ProposalStatus::Carried => "has been carried out",
        ProposalStatus::Declined => "was turned down; make a new one",
        ProposalStatus::Lapsed => "has lapsed, because the game has changed; make a new one",
    };
    Err(Rejection::conflict("proposal_closed", format!("proposal {id} {what}")).at("proposal"))
}

pub(crate) fn player<'a>(campaign: &Campaign, sender: &'a Sender) -> Verdict<&'a SeatId> {
    let detail = "this is a player's command; rule directly, or say whose with `as`";
    let seat = sender.seat().ok_or_else(|| Rejection::refused("no_player", detail))?;
    let table = &campaign.game.table;
    if table.resigned.contains(seat) && !table.has_ended() {
        return Err(Rejection::refused(
            "resigned",
            format!("{seat} has resigned; `dispute` that entry if it was a slip"),
        ));
    }
    Ok(seat)
}

impl Campaign {
    /// Whether `reader` could give this remedy, or propose it, as far as can be told without playing anything again.
    pub fn check_remedy(&self, remedy: &Remedy, reader: &Reader, history: &dyn History) -> Verdict {
        match reader {
            Reader::Moderator => plan(self, history, remedy).map(drop),
            _ => check_powers(self, history, remedy),
        }
    }

    /// Every proposal, oldest first, as `reader` may see it.
    pub fn proposals(&self, reader: &Reader) -> Vec<Proposal> {
        self.record.docket.proposals.values().map(|found| self.shown(found, reader)).collect()
    }

    pub fn proposal(&self, id: u64, reader: &Reader) -> Verdict<Proposal> {
        self.record.docket.proposal(id).map(|found| self.shown(found, reader))
    }

    fn shown(&self, (proposal, audience): &(Proposal, Audience), reader: &Reader) -> Proposal {
        let mut proposal = proposal.clone();
        if !self.effective_reader(reader, proposal.id).is_in(audience) {
            proposal.remedy["command"] = json!({"type": "hidden"});
        }
        proposal
    }
}

/// An open proposal's remedy, if `reader` may see its command.
pub(crate) fn pending_remedy(campaign: &Campaign, id: u64, reader: &Reader) -> Option<Remedy> {
    let (proposal, _) =
        open(campaign, id).ok().filter(|(_, audience)| campaign.effective_reader(reader, id).is_in(audience))?;
    Some(current(campaign, &SCHEMAS.remedy.read(&proposal.remedy).ok()?))
}
