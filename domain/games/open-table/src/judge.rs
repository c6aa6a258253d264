//! Judges each command of the open table.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::for_players_only;
use ledger_engine::table::{Handling, TableCommand};

use crate::conditionals::{self, Trigger};
use crate::flow::{self, hooks};
use crate::permits::{check_turn, moderators_only, not_awaited, permit};
use crate::pieces::{self, Selection};
use crate::plain::plainly;
use crate::umpire::screen::{Liberty, changing};
use crate::umpire::{self, couriers, orders, publishing, reports};
use crate::{Command, Event, Stage, Turn};

pub fn players_command(turn: &mut Turn, seat: &SeatId, command: Command) -> Verdict {
    match command {
        Command::Done {} => finish(turn, seat),
        Command::Choose { option } => {
            turn.keep_secret([]);
            hooks::answer(turn, seat, Some(&option))
        }
        Command::Halt { pieces } => orders::hold_halt(turn, seat, &pieces, false),
        Command::Hide { pieces } => orders::hold_halt(turn, seat, &pieces, true),
        Command::Courier { to, text } => couriers::send(turn, seat, &to, text),
        Command::Conditional { attacked_at, played, then } => {
            conditionals::leave(turn, seat, attacked_at, played, then)
        }
        Command::CancelConditionals {} => {
            conditionals::cancel(turn, seat);
            Ok(())
        }
        Command::Split { .. } | Command::Merge { .. } | Command::Modify { .. } | Command::Flip { .. } => {
            check_turn(turn, seat).and_then(|()| moderators_command(turn, command))
        }
        _ if turn.sender.moderates() => {
            Err(Rejection::refused("no_player", "this is the moderator's own; leave out `as`"))
        }
        _ => Err(moderators_only()),
    }
}

pub fn moderators_command(turn: &mut Turn, command: Command) -> Verdict {
    match command {
        Command::Split { piece, count, name } => {
            changing(turn, Liberty::Always, |turn| turn.split(&piece, count, &name))
        }
        Command::Flip { pieces } => {
            changing(turn, Liberty::WithNoUmpire, |turn| pieces.iter().try_for_each(|piece| turn.flip(piece)))
        }
        Command::MoveStack { from, to, via, on_contact } => {
            table_command(turn, pieces::stack_move(turn, from, to, via, on_contact)?)
        }
        Command::Merge { piece, into } => changing(turn, Liberty::Always, |turn| turn.merge(&piece, &into)),
        Command::Modify { pieces, at, of, attribute, by } => changing(turn, Liberty::WithNoUmpire, |turn| {
            pieces::modify(turn, &Selection { pieces, at, of }, attribute.as_ref(), &by)
        }),
        Command::Revise { scenario } => changing(turn, Liberty::Always, |turn| {
            let revised = turn.revise(&scenario).map_err(|error| error.at("scenario"));
            turn.keep_secret([]);
            revised
        }),
        Command::Resolve {} => flow::resolve(turn),
        Command::Publish { text, notes, pictures } => {
            turn.keep_secret([]);
            flow::publish(turn, publishing::Story { text, notes, pictures })
        }
        Command::Note { to, text } => publishing::leave_note(turn, &to, text),
        Command::Refuse { piece, reason } => orders::refuse(turn, &piece, reason),
        Command::Deliver { dispatch, to } => {
            let to = to.map(|to| pieces::seats(turn, &to, "to")).transpose()?;
            couriers::route(turn, dispatch, to)
        }
        Command::Intercept { dispatch } => couriers::route(turn, dispatch, Some(Vec::new())),
        Command::Disclose { pieces, at, track, of, to } => {
            reports::disclose(turn, &Selection { pieces, at, of }, track, &to)
        }
        Command::Done {}
        | Command::Choose { .. }
        | Command::Halt { .. }
        | Command::Hide { .. }
        | Command::Courier { .. }
        | Command::Conditional { .. }
        | Command::CancelConditionals {} => Err(for_players_only(&command)),
    }
}

pub fn table_command(turn: &mut Turn, command: TableCommand) -> Verdict {
    use TableCommand as C;
    let writer = turn.sender.seat().cloned().filter(|_| turn.scenario.holds_orders());
    let is_held = writer.is_some() && matches!(command, C::Move { .. });
    if !turn.sender.moderates() && !is_held {
        permit(turn, &command)?;
    }
    match command {
        C::Move { piece, to, with, via, on_contact } if let Some(seat) = &writer => {
            let (pieces, on_contact) = ([vec![piece], with].concat(), on_contact.unwrap_or_default());
            orders::hold_march(turn, seat, orders::March { pieces, to, via, on_contact })
        }
        C::Seal { text, .. } if let Some(seat) = &writer => orders::hold_prose(turn, seat, text),
        C::Move { ref piece, ref with, ref to, .. } if !turn.table().sides.is_screened => {
            // What the others cannot see sets off nothing.
            let is_seen = |piece| turn.own_piece(piece).is_ok_and(|id| !turn.table().pieces[&id].secret);
            let attacked = [piece].into_iter().chain(with).any(is_seen).then(|| to.clone());
            turn.table_command(command)?;
            attacked.iter().try_for_each(|at| conditionals::move_in(turn, at))
        }
        C::Consult(order) => {
            let (is_secret, at, mut consultation) = (order.secret, order.at.clone(), turn.consultation(order)?);
            if !is_secret {
                conditionals::count_against(turn, &mut consultation, at.as_ref())?;
            }
            turn.consult(consultation)
        }
        C::Play { ref card, face_down: false, .. } => {
            let card = card.clone();
            turn.table_command(command)?;
            conditionals::set_off(turn, &Trigger::Play(&card)).map(drop)
        }
        C::Resign {} => flow::resign(turn),
        C::Place { .. } | C::Move { .. } | C::Change { .. } => {
            changing(turn, Liberty::InFreePlay, |turn| turn.table_command(command))
        }
        C::Reveal { .. } | C::Remove { .. } => {
            changing(turn, Liberty::WithNoUmpire, |turn| turn.table_command(command))
        }
        C::NextPhase { phase } => flow::next_phase(turn, phase),
        C::TimeOut { players } => flow::time_out(turn, players),
        C::Seal { .. } | C::Unseal { .. } => flow::sealing(turn, command),
        _ => plainly(turn, command),
    }
}

fn finish(turn: &mut Turn, seat: &SeatId) -> Verdict {
    // Orders that are sent again end as the first did.
    let is_held =
        umpire::handling(turn.scenario, turn.table()) != Handling::AtOnce && turn.state().stage == Stage::Open;
    if !turn.table().awaits(seat) && !is_held {
        let has_sealed = turn.table().current_round().is_some_and(|(_, round)| round.sealed.contains(seat));
        let finished =
            || Rejection::refused("not_awaited", "your sealed orders finish your part, so no `done` is needed");
        return Err(if has_sealed { finished() } else { not_awaited(turn) });
    }
    turn.emit_own(Event::Finished { player: seat.clone() });
    if turn.table().awaits(seat) { flow::pass(turn, seat) } else { Ok(()) }
}
