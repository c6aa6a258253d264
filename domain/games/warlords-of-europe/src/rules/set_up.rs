//! Setting up (WE-1 to WE-5): initiative, kingdoms, first castles and armies.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::Waits;

use super::board::Castle;
use super::{filing, flow, initiative, pieces, questions};
use crate::model::{Command, Event, Force, Levy, Phase, Unit};
use crate::{Board, Turn};

/// The most orders that a player has on file at set-up.
const MAX_FILED: usize = 40;

impl Board<'_> {
    /// Whether the seat's step in a phase of the set-up is yet to come, so that its order may be filed.
    pub(crate) fn is_ahead(&self, seat: &SeatId, phase: Phase) -> bool {
        let place = |seat| self.table.order.iter().position(|other| other == seat);
        let step = self.state.step.as_ref().filter(|_| self.is_setting_up() && self.readings.waits == Waits::ByRound);
        step.is_some_and(|step| {
            step.phase == Phase::Positions || (phase, place(seat)) > (step.phase, place(&step.player))
        })
    }

    pub(crate) fn free_kingdoms(&self) -> Vec<Id> {
        let is_free = |kingdom: &&Id| !self.state.kingdoms.values().any(|taken| taken == *kingdom);
        self.rules.start.kingdoms.iter().filter(is_free).cloned().collect()
    }

    /// The kingdom that has this name, or this short name.
    fn kingdom_named(&self, name: &Id) -> Id {
        let start = &self.rules.start;
        let names = || start.kingdoms.iter().map(|it| (it, it)).chain(&start.short_names);
        let named = names().find(|(it, _)| *it == name).or_else(|| names().find(|(it, _)| fold(it) == fold(name)));
        named.map_or(name, |(_, kingdom)| kingdom).clone()
    }

    /// The fiefs of the kingdom that a seat picked.
    pub(crate) fn homeland(&self, seat: &SeatId) -> Vec<AreaId> {
        self.state.kingdoms.get(seat).map(|kingdom| self.fiefs_in(kingdom)).unwrap_or_default()
    }

    /// The fiefs of a seat's first castle and first warlord.
    pub(crate) fn start_of(&self, seat: &SeatId) -> Option<[AreaId; 2]> {
        Some([self.state.built.get(seat)?.first()?.clone(), self.state.camps.get(seat)?.clone()])
    }

    /// WE-1: the starting army, less the warlord who is placed first.
    pub(crate) fn army_to_deploy(&self) -> Force {
        self.rules.start.army - Force::of(Unit::Warlord, 1)
    }
}

/// WE-2: each player rolls, and picks a place in the initiative order.
pub(crate) fn begin(turn: &mut Turn) -> Verdict {
    initiative::roll(turn)?;
    flow::open(turn, Phase::Positions);
    Ok(())
}

/// Carries an order out or, if its step is yet to come, files it in secret. Only its names are checked then.
pub(crate) fn send(turn: &mut Turn, seat: &SeatId, phase: Phase, order: Command) -> Verdict {
    let board = Board::of(turn);
    let order = match order {
        Command::ChooseKingdom { kingdom } => Command::ChooseKingdom { kingdom: board.kingdom_named(&kingdom) },
        Command::Prefer { kingdoms } => {
            Command::Prefer { kingdoms: kingdoms.iter().map(|it| board.kingdom_named(it)).collect() }
        }
        other => other,
    };
    if let Command::Prefer { kingdoms } = &order {
        check_kingdoms(&board, kingdoms).map_err(|error| error.at("kingdoms"))?;
    }
    if let Command::Deploy { units } = &order
        && turn.replay.is_none()
        && (1..board.army_to_deploy().total()).contains(&Levy::total(units).total())
        && units.iter().all(|levy| levy.fief.is_none())
    {
        let detail = "say where these go, as in `deploy 6 spearmen in FIEF`; those that you leave out go to the castle";
        return Err(Rejection::rule("WE-5", "not_a_starting_fief", detail).at("units"));
    }
    if !board.is_ahead(seat, phase) {
        return carry_out(turn, seat, &order);
    }
    match &order {
        Command::ChooseKingdom { kingdom } => {
            check_kingdoms(&board, std::slice::from_ref(kingdom)).map_err(|error| error.at("kingdom"))?;
        }
        Command::PlaceStart { castle, warlord } => {
            board.check_fiefs([castle], "castle").and_then(|()| board.check_fiefs([warlord], "warlord"))?;
        }
        Command::Deploy { units } => board.check_fiefs(units.iter().flat_map(|levy| &levy.fief), "units")?,
        _ => {}
    }
    if turn.private(seat)?.filed.len() >= MAX_FILED {
        let detail = format!("you have {MAX_FILED} orders on file; send this one when the game waits for you");
        return Err(Rejection::refused("too_many_orders", detail));
    }
    turn.keep_secret([]);
    filing::file(turn, seat, order)?;
    // WE-2: a player who goes on to the kingdoms without picking a place takes the first that is free.
    match questions::pending(&Board::of(turn)).filter(|question| question.player == *seat && phase == Phase::Kingdoms) {
        Some(question) => questions::follow_orders(turn, &question),
        None => Ok(()),
    }
}

fn check_kingdoms(board: &Board, kingdoms: &[Id]) -> Verdict {
    let homes = &board.rules.start.kingdoms;
    if (1..=homes.len()).contains(&kingdoms.len()) && kingdoms.iter().all(|kingdom| homes.contains(kingdom)) {
        return Ok(());
    }
    Err(Rejection::rule("WE-3", "kingdom_not_free", format!("name each kingdom once, from {}", listed(homes))))
}

/// Opens a seat's step. Of the ways that it has filed, the first that fits is taken; with none, the seat is awaited.
pub(super) fn call(turn: &mut Turn, seat: &SeatId, phase: Phase) -> Verdict {
    let (filed, is_due) = (turn.private(seat)?.filed, |order: &Command| order.filed_for() == Some(phase));
    let count = filed.iter().filter(|order| is_due(order)).count();
    let is_done = turn.try_filed(seat, filed, is_due, carry_out, |_, tried| Event::FiledOrderDue {
        player: seat.clone(),
        phase,
        refusal: tried.refusal().filter(|_| tried.refused.len() == count),
    })?;
    if !is_done {
        turn.emit_own(Event::OrderAwaited { phase, player: seat.clone() });
    }
    Ok(())
}

fn carry_out(turn: &mut Turn, seat: &SeatId, order: &Command) -> Verdict {
    match order {
        Command::ChooseKingdom { kingdom } => choose_kingdom(turn, seat, kingdom),
        Command::Prefer { kingdoms } => {
            let free = Board::of(turn).free_kingdoms();
            let best = kingdoms.iter().find(|kingdom| free.contains(kingdom)).or(kingdoms.first());
            choose_kingdom(turn, seat, best.expect("a list of preferences is checked to have one"))
        }
        Command::PlaceStart { castle, warlord } => place_start(turn, seat, castle, warlord),
        Command::Deploy { units } => deploy(turn, seat, units),
        _ => Ok(()),
    }
}

/// WE-3: in initiative order, each player picks a kingdom.
pub(crate) fn choose_kingdom(turn: &mut Turn, seat: &SeatId, kingdom: &Id) -> Verdict {
    check_step(turn, seat, Phase::Kingdoms, "WE-3")?;
    let free = Board::of(turn).free_kingdoms();
    if !free.contains(kingdom) {
        let detail = format!("{kingdom} is not a kingdom that is free to start in; choose from {}", listed(&free));
        return Err(Rejection::rule("WE-3", "kingdom_not_free", detail).at("kingdom"));
    }
    turn.emit_own(Event::KingdomChosen { player: seat.clone(), kingdom: kingdom.clone() });
    flow::next(turn)
}

/// WE-4: the castle goes in one fief of the kingdom, and a warlord in another.
pub(crate) fn place_start(turn: &mut Turn, seat: &SeatId, castle: &AreaId, warlord: &AreaId) -> Verdict {
    check_step(turn, seat, Phase::Castles, "WE-4")?;
    let homeland = Board::of(turn).homeland(seat);
    for (field, fief) in [("castle", castle), ("warlord", warlord)] {
        if !homeland.contains(fief) {
            let detail = format!("{fief} is not in your kingdom; choose from {}", listed(&homeland));
            return Err(Rejection::rule("WE-4", "outside_kingdom", detail).at(field));
        }
    }
    if castle == warlord {
        let others = listed(homeland.iter().filter(|fief| *fief != castle));
        let detail = format!("the warlord starts in another fief than the castle; choose from {others}");
        return Err(Rejection::rule("WE-4", "same_fief", detail).at("warlord"));
    }

    turn.emit_own(Event::StartPlaced { player: seat.clone(), castle: castle.clone(), warlord: warlord.clone() });
    turn.claim(castle, Some(seat));
    pieces::set_castle(turn, castle, Castle::Finished);
    turn.claim(warlord, Some(seat));
    pieces::add_units(turn, seat, warlord, Force::of(Unit::Warlord, 1));
    flow::next(turn)
}

/// WE-5: the other units are divided between those two fiefs.
pub(crate) fn deploy(turn: &mut Turn, seat: &SeatId, units: &[Levy]) -> Verdict {
    check_step(turn, seat, Phase::Deployment, "WE-5")?;
    let Some([castle, camp]) = Board::of(turn).start_of(seat) else { return flow::next(turn) };
    if let Some(fief) = units.iter().flat_map(|levy| &levy.fief).find(|fief| ![&castle, &camp].contains(fief)) {
        let detail = format!("your army starts in {castle} and {camp}, so none of it can go to {fief}");
        return Err(Rejection::rule("WE-5", "not_a_starting_fief", detail).at("units"));
    }
    let army = Board::of(turn).army_to_deploy();
    if !army.contains(Levy::total(units)) {
        let detail = format!("that is {} too many; you have {army} to deploy", Levy::total(units) - army);
        return Err(Rejection::rule("WE-1", "not_enough_units", detail).at("units"));
    }
    let to_camp = units.iter().filter(|levy| levy.fief.as_ref() == Some(&camp));
    let in_camp: Force = to_camp.map(|levy| (levy.unit, levy.count)).collect();
    if in_camp == army {
        let detail = format!("leave at least one unit for the castle in {castle}");
        return Err(Rejection::rule("WE-G2", "empty_castle", detail).at("units"));
    }

    let shares = [(castle, army - in_camp), (camp, in_camp)];
    let units = shares.iter().flat_map(|(fief, force)| force.iter().map(|(unit, n)| Levy::new(n, unit, fief)));
    turn.emit_own(Event::Deployed { player: seat.clone(), units: units.collect() });
    shares.iter().for_each(|(fief, force)| pieces::add_units(turn, seat, fief, *force));
    flow::next(turn)
}

/// The first free kingdom, its first two fiefs, and the whole army in the castle.
pub(crate) fn absent(turn: &mut Turn, seat: &SeatId, phase: Phase) -> Verdict {
    let (free, homeland) = (Board::of(turn).free_kingdoms(), Board::of(turn).homeland(seat));
    match (phase, &free[..], &homeland[..]) {
        (Phase::Kingdoms, [kingdom, ..], _) => choose_kingdom(turn, seat, kingdom),
        (Phase::Castles, _, [castle, warlord, ..]) => place_start(turn, seat, castle, warlord),
        (Phase::Deployment, ..) => deploy(turn, seat, &[]),
        _ => flow::next(turn),
    }
}

fn check_step(turn: &Turn, seat: &SeatId, phase: Phase, rule: &'static str) -> Verdict {
    let board = Board::of(turn);
    if board.phase_of(seat) == Some(phase) { Ok(()) } else { Err(board.not_now(rule, "this is not the time for that")) }
}
