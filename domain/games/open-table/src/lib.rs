//! The open table: it keeps the record of any game, and enforces only that players use their own things.

mod actions;
mod command;
mod conditionals;
mod flow;
mod phases;
mod pieces;
mod state;
mod umpire;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Survey, for_players_only};
use ledger_engine::table::{Handling, TableCommand};

pub use command::Command;
use conditionals::Trigger;
use pieces::Selection;
pub use state::{
    Conditional, Contact, Delivery, Dispatch, Encounter, Engaged, Event, Order, Private, Resolution, Stage, State,
};
pub use umpire::orders::in_force;
use umpire::screen::{Liberty, changing};
use umpire::{couriers, orders, publishing, reports};

pub struct OpenTable;

type Turn<'a> = ledger_engine::ruleset::Turn<'a, OpenTable>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Readings {
    /// `refuse`: a draw needs enough cards in the deck. `reshuffle`: the discards go back in when it runs out.
    empty_deck: EmptyDeck,
    /// `anywhere`: a player moves a piece to any area. `adjacent`: only to one next to it.
    movement: Movement,
    /// `advisory`: players may act at any time. `enforced`: while anyone is awaited, the others may only roll and seal.
    turns: Turns,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum EmptyDeck {
    #[default]
    Refuse,
    Reshuffle,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Movement {
    #[default]
    Anywhere,
    Adjacent,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Turns {
    #[default]
    Advisory,
    Enforced,
}

impl Ruleset for OpenTable {
    fn about() -> About {
        About {
            id: "open-table".into(),
            name: "The open table".into(),
            credit: "Dice, cards, pieces, counters and sealed orders for any game.".into(),
            version: 1,
            players: 1..=64,
            late_seats: true,
            is_freeform: true,
            scenarios: vec![
                ("bare-table".into(), include_str!("starter.toml").into()),
                ("umpired".into(), include_str!("umpired.toml").into()),
            ],
            revealing: Vec::new(),
        }
    }

    const ORDER_FORMS: &'static [&'static str] = command::ORDER_FORMS;

    type Rules = Nothing;
    type Readings = Readings;
    type Command = Command;
    type Event = Event;
    type State = State;
    type Private = Private;

    fn check(_: &Scenario, _: &Nothing, _: &[SeatId], _: &mut Faults) {}

    fn needs_set_up(scenario: &Scenario) -> bool {
        scenario.fog.is_some() || !scenario.phases.is_empty() || scenario.decks.values().any(|deck| deck.deal > 0)
    }

    fn set_up(turn: &mut Turn) -> Verdict {
        for (id, deck) in &turn.scenario.decks {
            for seat in turn.table().seats.clone().iter().filter(|seat| turn.scenario.may_use(id, seat)) {
                turn.draw(id, seat, deck.deal, false)?;
            }
        }
        if turn.table().sides.is_screened {
            turn.look_at(&Actor::Moderator)?;
            // With no pieces yet, the umpire has the table to prepare.
            if turn.scenario.holds_orders() && turn.table().pieces.is_empty() {
                return Ok(());
            }
            reports::in_full(turn)?;
        }
        if turn.scenario.phases.is_empty() { Ok(()) } else { phases::begin_next_phase(turn, None) }
    }

    fn decide(turn: &mut Turn, seat: &SeatId, command: Command) -> Verdict {
        match command {
            Command::Done {} => finish(turn, seat),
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
            Command::MoveStack { from, to } => OpenTable::table_command(turn, pieces::stack_move(turn, &from, to)?),
            Command::Split { .. } | Command::Merge { .. } | Command::Modify { .. } | Command::Flip { .. } => {
                match may_act(&turn.position(), seat) {
                    false if !turn.sender.moderates() => Err(not_awaited(turn)),
                    _ => OpenTable::moderate(turn, command),
                }
            }
            _ if turn.sender.moderates() => {
                Err(Rejection::refused("no_player", "this is the moderator's own; leave out `as`"))
            }
            _ => Err(moderators_only()),
        }
    }

    fn moderate(turn: &mut Turn, command: Command) -> Verdict {
        match command {
            Command::Split { piece, count, name } => {
                changing(turn, Liberty::Always, |turn| turn.split(&piece, count, &name))
            }
            Command::Flip { pieces } => {
                changing(turn, Liberty::WithNoUmpire, |turn| pieces.iter().try_for_each(|piece| turn.flip(piece)))
            }
            Command::MoveStack { from, to } => OpenTable::table_command(turn, pieces::stack_move(turn, &from, to)?),
            Command::Merge { piece, into } => changing(turn, Liberty::Always, |turn| turn.merge(&piece, &into)),
            Command::Modify { pieces, at, of, attribute, by } => changing(turn, Liberty::WithNoUmpire, |turn| {
                pieces::modify(turn, &Selection { pieces, at, of }, attribute.as_ref(), &by)
            }),
            Command::Revise { scenario } => changing(turn, Liberty::Always, |turn| {
                let revised = turn.revise(&scenario).map_err(|error| error.at("scenario"));
                turn.keep_secret([]);
                revised
            }),
            Command::Resolve {} => umpire::resolve(turn),
            Command::Publish { text, notes, pictures } => {
                turn.keep_secret([]);
                publishing::publish(turn, publishing::Story { text, notes, pictures })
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
            | Command::Halt { .. }
            | Command::Hide { .. }
            | Command::Courier { .. }
            | Command::Conditional { .. }
            | Command::CancelConditionals {} => Err(for_players_only(&command)),
        }
    }

    fn table_command(turn: &mut Turn, command: TableCommand) -> Verdict {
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
                attacked.iter().try_for_each(|at| conditionals::set_off(turn, &Trigger::Attack(at)).map(drop))
            }
            C::Consult(order) => {
                let (attacked, mut consultation) =
                    (order.at.clone().filter(|_| !order.secret), turn.consultation(order)?);
                let played = attacked.map(|at| conditionals::set_off(turn, &Trigger::Attack(&at))).transpose()?;
                conditionals::count_against(&mut consultation, turn.table(), &played.unwrap_or_default());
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
            C::SetOrder { players, random } => flow::set_order(turn, players, random),
            C::Await { players } => {
                turn.seats_named(&players, "players").map(|()| turn.emit(TableEvent::Awaited { players }))
            }
            C::TimeOut { players } => flow::time_out(turn, players),
            C::Seal { .. } | C::Unseal { .. } => flow::sealing(turn, command),
            C::Draw { deck, count, up_to, face_up } if turn.readings.empty_deck == EmptyDeck::Reshuffle => {
                turn.draw_exactly(&deck, count, up_to, face_up, true)
            }
            C::Deal { deck, count, up_to } if turn.readings.empty_deck == EmptyDeck::Reshuffle => {
                turn.deal(&deck, count, up_to, true)
            }
            _ => turn.table_command(command),
        }
    }

    fn advance(_: &mut Turn) -> Verdict {
        Ok(())
    }

    fn absent(turn: &mut Turn, seat: &SeatId) -> Verdict {
        flow::pass(turn, seat)
    }

    fn apply(state: &mut State, private: &mut Privates<Private>, event: &Event) {
        state::apply(state, private, event);
    }

    fn is_secret(_: &Command) -> bool {
        false
    }

    fn actions(position: &Position<Self>, seat: &SeatId, private: &Private) -> Vec<Action> {
        actions::list(position, seat, private)
    }

    fn automatic(_: &Position<Self>, _: &SeatId, _: &Private, _: &mut BotRng) -> Option<Command> {
        None
    }

    fn sentence(event: &Event, names: &Names) -> Option<String> {
        umpire::text::sentence(event, names)
    }

    fn survey(position: &Position<Self>, _: &Names) -> Survey {
        umpire::text::survey(position)
    }

    fn position_lines(position: &Position<Self>, own: Option<(&SeatId, &Private)>, names: &Names) -> Vec<String> {
        own.map(|(_, own)| umpire::text::own_lines(position, own, names)).unwrap_or_default()
    }

    fn moderators_lines(position: &Position<Self>, private: &Privates<Private>, names: &Names) -> Vec<String> {
        umpire::text::umpires_lines(position, private, names)
    }

    fn moderators_actions(position: &Position<Self>, private: &Privates<Private>) -> Vec<Action> {
        umpire::actions::of_the_umpire(position, private)
    }

    fn is_in_use(scenario: &Scenario, command: &str) -> bool {
        let needs_held_orders =
            ["halt", "hide", "courier", "resolve", "publish", "note", "refuse", "deliver", "intercept"];
        match command {
            "conditional" | "cancel_conditionals" => !scenario.holds_orders() && scenario.fog.is_none(),
            _ => scenario.holds_orders() || !needs_held_orders.contains(&command),
        }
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

fn moderators_only() -> Rejection {
    Rejection::forbidden("moderator_only", "only the moderator can do this; ask them")
}

/// What the role and the options forbid a player.
fn permit(turn: &Turn, command: &TableCommand) -> Verdict {
    if command.is_moderators_only(turn.table()) {
        return Err(moderators_only());
    }
    let at_any_time =
        matches!(command, TableCommand::Roll { .. } | TableCommand::Seal { .. } | TableCommand::Resign {});
    if !at_any_time && turn.sender.seat().is_some_and(|seat| !may_act(&turn.position(), seat)) {
        return Err(not_awaited(turn));
    }
    check_step(turn, command)
}

fn check_step(turn: &Turn, command: &TableCommand) -> Verdict {
    match command {
        TableCommand::Move { piece, to, with, .. } if turn.readings.movement == Movement::Adjacent => {
            [piece].into_iter().chain(with).try_for_each(|piece| one_step(turn, piece, to))
        }
        _ => Ok(()),
    }
}

fn may_act(position: &Position<OpenTable>, seat: &SeatId) -> bool {
    position.readings.turns == Turns::Advisory || position.table.awaiting.is_empty() || position.table.awaits(seat)
}

fn one_step(turn: &Turn, piece: &PieceId, to: &AreaId) -> Verdict {
    let from = &turn.table().pieces[&turn.own_piece(piece)?].at;
    turn.map.place(to).map_err(|error| error.at("to"))?;
    if turn.map.is_empty() || turn.map.are_adjacent(from, to) {
        return Ok(());
    }
    let detail = format!("{to} is not next to {from}; move to one of {}", listed(turn.map.neighbours(from)));
    Err(Rejection::refused("not_adjacent", detail).at("to"))
}

fn not_awaited(turn: &Turn) -> Rejection {
    match &turn.table().awaiting[..] {
        [] => Rejection::refused("not_awaited", "the game is not waiting for any player now"),
        others => {
            Rejection::refused("not_awaited", format!("it is not your turn; the game waits for {}", listed(others)))
        }
    }
}
