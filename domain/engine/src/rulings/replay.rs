//! Carries out a remedy: goes back, plays the later commands again, and drafts it all as one commit.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::effects::{Fall, Partial};
use super::plan::{Plan, plan};
use super::targets::Targets;
use super::{Drafted, Remedied, disputes, written};
use crate::campaign::{
    CommitBuilder, DisputeStatus, Draft, Original, PendingEvent, RecordEvent, Remedy, RemedyKind, Request, Reroll,
    Ruled, Stopped,
};
use crate::chance::Supplied;
use crate::record::{Entry, Pending, Reader, canonical, only};
use crate::table::{Game, Script, TableEvent, TableEventKind};
use crate::{Grounds, Halt, Rejection, Verdict};

/// Drafts a moderator's remedy.
pub(crate) fn rule(builder: &mut CommitBuilder, request: &Request, remedy: Remedy) -> Drafted {
    canonical(&request.command)?;
    let (mut drafts, remedied) = carry_out(builder, request, &remedy, Vec::new())?;
    let of_dispute = remedy.grounds().1.and_then(|dispute| builder.campaign.record.docket.audience(dispute));
    let of_command =
        drafts.get(1).filter(|_| matches!(remedy, Remedy::Amend { .. })).and_then(|it| it.command.audience.clone());
    drafts[0].command.audience = match (of_dispute, of_command) {
        (Some(one), Some(other)) => Some(one.into_iter().filter(|seat| other.contains(seat)).collect()),
        (one, other) => one.or(other),
    };
    Ok((drafts, remedied))
}

/// Drafts a remedy as the result of `request`, whose own `events` come first in its entry.
pub(super) fn carry_out(
    builder: &mut CommitBuilder,
    request: &Request,
    remedy: &Remedy,
    mut events: Vec<PendingEvent>,
) -> Drafted {
    let (campaign, history) = (builder.campaign, builder.host.history);
    let (reason, dispute) = remedy.grounds();
    written(reason, "reason")?;
    let mut plan = plan(campaign, history, remedy)?;
    dispute.map(|dispute| disputes::open(campaign, dispute)).transpose()?;

    builder.game = campaign.game_at(plan.base, history)?.seen_by(&campaign.setup, &builder.viewer);
    plan.option.iter().try_for_each(|option| builder.game.apply_event(option))?;
    builder.next_seq += 1;
    let (replays, falls, before_last) =
        play_again(builder, &mut plan, remedy.chance(), request.reader == Reader::Moderator)?;
    let partial = builder.stopped.map(|stop| as_far_as(builder, &mut plan, stop, before_last)).transpose()?;

    let Plan { base, target, voids, restores, option, voided, .. } = plan;
    let restored = restores.iter().map(|seq| history.entry(*seq)).collect::<Verdict<_>>()?;
    // A preview that stops does not know how many entries will be played again.
    let replayed = if partial.is_some() { 0 } else { replays.len() as u64 };
    let (remedy, chance, dropped) = (remedy.kind(), remedy.chance(), falls.iter().map(|fall| fall.seq).collect());
    // A moderator's reason in a private dispute is private too. A proposal's has been read by all.
    let argued = dispute.filter(|_| events.is_empty()).and_then(|dispute| {
        let audience = campaign.record.docket.audience(dispute)?;
        let about_message = campaign.record.docket.is_about_a_message(dispute);
        Some(Pending::new(RecordEvent::Argued { dispute, text: reason.into(), about_message }, Some(audience)))
    });
    let reason = if argued.is_some() { String::new() } else { reason.to_owned() };
    // To strike the ruling that upheld a dispute is to find against it.
    let undone = target.filter(|_| remedy == RemedyKind::Strike).and_then(|seq| campaign.record.rulings.get(&seq));
    let is_reversed = undone.is_some_and(|undone| {
        undone.ruled.dispute == dispute
            && undone.ruled.target.is_none_or(|seq| !campaign.record.rulings.contains_key(&seq))
    });
    let status = if is_reversed { DisputeStatus::Dismissed } else { DisputeStatus::Upheld };
    let settled = dispute.map(|dispute| RecordEvent::Settled { dispute, status, reason: reason.clone() });
    let ruled = Ruled { remedy, reason, base, voids, restores, target, replayed, dropped, chance, dispute };
    events.push(Pending::public(RecordEvent::Ruled(ruled)));
    events.extend(option.into_iter().map(Pending::public));
    events.extend(settled.into_iter().map(Pending::public).chain(argued));
    events.extend(falls.iter().map(|fall| {
        Pending::new(RecordEvent::Fell { seq: fall.seq, reason: fall.reason.clone() }, fall.audience.clone())
    }));

    let needs_chance = replays.iter().filter(|draft| draft.needs_chance).filter_map(|draft| draft.replays).collect();
    let mut drafts = vec![Draft::new(request, None, events)];
    drafts.extend(replays);
    Ok((drafts, Some(Remedied { falls, needs_chance, voided, restored, partial })))
}

/// A preview that stopped at a step knows nothing of that step or the later ones, so it must not report them as lost.
/// Takes them out of the plan's voided entries. `new` is the corrected game just before that step.
fn as_far_as(builder: &mut CommitBuilder, plan: &mut Plan, stop: Stopped, new: Game) -> Verdict<Partial> {
    let (campaign, steps) = (builder.campaign, plan.steps.iter().skip_while(|step| step.seq != stop.seq));
    let unreached: BTreeSet<u64> = steps.filter_map(|step| campaign.record.in_effect(step.seq)).collect();
    plan.voided.retain(|entry| !unreached.contains(&entry.seq));
    let at = unreached.first().map_or(campaign.seq(), |first| campaign.record.played_on(*first));
    // An order is never refused once it has asked for a fresh die.
    let stands = campaign.record.in_effect(stop.seq).filter(|_| stop.before == Halt::Chance);
    let unchecked = unreached.into_iter().filter(|seq| Some(*seq) != stands).collect();
    builder.game = new;
    Ok(Partial { at, old: campaign.game_at(at, builder.host.history)?, unchecked })
}

/// Plays each step on the corrected game. Returns the drafts of those still legal, why the others are not, and the game
/// just before the last step that was tried.
fn play_again(
    builder: &mut CommitBuilder,
    plan: &mut Plan,
    chance: Reroll,
    is_moderators: bool,
) -> Verdict<(Vec<Draft>, Vec<Fall>, Game)> {
    let (mut drafts, mut falls, mut before_last) = (Vec::new(), Vec::new(), builder.game.clone());
    let (mut targets, mut earlier) =
        (Targets::new(builder.campaign, builder.host.history), plan.voided.iter().peekable());
    // What is played again after an undo comes from a game other than the one that is voided.
    if plan.restores.is_empty() && plan.steps.iter().all(|step| builder.campaign.voided_by(step.seq).is_none()) {
        builder.undisturbed = Arc::new(builder.game.table.cards.decks().keys().cloned().collect());
    }
    for entry in &plan.steps {
        before_last = builder.game.clone();
        while let Some(voided) = earlier.next_if(|voided| voided.seq <= entry.seq) {
            use TableEvent::{CardsAdded, Peeked, Reshuffled, Returned, Searched, ShuffledIn};
            use TableEventKind as Kind;
            for event in voided.events_of(&[
                Kind::Reshuffled,
                Kind::Peeked,
                Kind::CardsAdded,
                Kind::Returned,
                Kind::Searched,
                Kind::ShuffledIn,
            ])? {
                if let ShuffledIn { into, .. } = &event {
                    Arc::make_mut(&mut builder.undisturbed).remove(into);
                }
                if let Reshuffled { deck }
                | Peeked { deck, .. }
                | CardsAdded { deck, .. }
                | Returned { deck, .. }
                | Searched { deck, .. }
                | ShuffledIn { deck, .. } = event
                {
                    Arc::make_mut(&mut builder.undisturbed).remove(&deck);
                }
            }
        }
        let original = Original { keep_chance: chance.keeps(), ..Original::unchanged(entry) };
        let played = match plan.replacement.take() {
            Some(command) => {
                let original = Original { is_amended: true, ..original };
                Ok(builder.play(&entry.sender(), &command, Some(original)).map_err(illegal_replacement)?)
            }
            None if !builder.viewer.is_in(entry.command.audience()) => {
                builder.stop_at_secret(entry.seq);
                break;
            }
            None => replay(builder, original, &mut targets, &drafts),
        };
        match played {
            Ok(draft) => drafts.push(draft),
            Err(error) if error.code == Supplied::MISFIT || error.grounds == Grounds::Damaged => return Err(error),
            // A new script that fails is refused, rather than cost the players their orders, until a fresh die is cast.
            Err(error)
                if error.code == Script::FAILED
                    && plan.option.is_some()
                    && drafts.iter().all(|it: &Draft| !it.needs_chance) =>
            {
                let detail = error.for_moderator.as_ref().filter(|_| is_moderators).unwrap_or(&error.detail);
                let detail = if is_moderators { detail } else { "the house rules failed" };
                return Err(Rejection::refused(
                    Script::FAILED,
                    format!("when entry {} is played again, {detail}", entry.seq),
                ));
            }
            Err(refusal) => falls.extend(fall(builder, entry, &refusal)),
        }
        if builder.stopped.is_some() {
            break;
        }
    }
    Ok((drafts, falls, before_last))
}

fn replay(builder: &mut CommitBuilder, original: Original, targets: &mut Targets, drafts: &[Draft]) -> Verdict<Draft> {
    let (sender, command) = (original.entry.sender(), original.entry.command.body());
    match original.entry.events_of(&[TableEventKind::OptionSet])?.pop() {
        Some(option) => builder.draft(&sender, &command, Some(original), |context| {
            context.emit(option);
            Ok(())
        }),
        None => {
            targets.check_units(original.entry, &command, &builder.game)?;
            let spared = targets.spared(original.entry, &builder.game, drafts)?;
            builder.play(&sender, &command, Some(Original { spared: &spared, ..original }))
        }
    }
}

/// A command that had fallen already, and does not come back, is no news.
fn fall(builder: &CommitBuilder, entry: &Entry, refusal: &Rejection) -> Option<Fall> {
    let seq = builder.campaign.record.in_effect(entry.seq)?;
    // A refusal tells no secret to its sender, but may tell theirs to others. A moderator's may tell anyone's.
    let audience = only([&entry.actor]);
    Some(Fall { seq, reason: refusal.to_string(), audience })
}

fn illegal_replacement(error: Rejection) -> Rejection {
    match error.grounds {
        _ if error.code == Supplied::MISFIT => error,
        Grounds::Damaged => error,
        Grounds::Malformed => error.at("command"),
        _ => error.into_refusal().introduced("the replacement would not have been legal there").at("command"),
    }
}
