//! A player that tries to win from what its seat can see: it takes land for income, and marches on the nearest castle.
//!
//! Now and then it acts at random, so that simulated games reach every order and card.

mod treasury;
mod war;

use ledger_engine::prelude::*;

use crate::Board;
use crate::model::{Command, DefendCards, Disfavour, Levy, Orders, Phase, Private, Question, Topic, Unit};
use crate::rules::cards::Effect;
use crate::rules::questions;
use crate::rules::war::battle::Side;

pub(super) fn choose(board: &Board, seat: &SeatId, private: &Private, rng: &mut BotRng) -> Option<Command> {
    if let Some(question) = questions::pending(board) {
        return reply(board, &question, rng);
    }
    match board.phase_of(seat)? {
        Phase::Kingdoms => Some(Command::ChooseKingdom { kingdom: rng.among(&board.free_kingdoms())?.clone() }),
        Phase::Castles => place_start(board, seat, rng),
        Phase::Deployment => {
            let ([_, camp], spearmen) = (board.start_of(seat)?, board.army_to_deploy().spearman / 2);
            let escort = (spearmen > 0).then(|| Levy::new(spearmen, Unit::Spearman, &camp));
            Some(Command::Deploy { units: escort.into_iter().collect() })
        }
        phase if phase.is_in_turn() => {
            let opening = board.is_before_moving(seat).then(|| open_turn(board, seat, private, rng)).flatten();
            opening.or_else(|| Some(war::wage(board, seat, phase, rng)))
        }
        phase => Some(treasury::order(board, seat, private, phase, rng)),
    }
}

/// The castle away from the border, where no army reaches it in the first round. The warlord in the richest other fief.
fn place_start(board: &Board, seat: &SeatId, rng: &mut BotRng) -> Option<Command> {
    let homeland = board.homeland(seat);
    let is_inland = |fief: &&AreaId| board.map.neighbours(fief).iter().all(|next| homeland.contains(next));
    let inland: Vec<AreaId> = homeland.iter().filter(is_inland).cloned().collect();
    let castle = rng.among(if inland.is_empty() { &homeland } else { &inland })?.clone();
    let warlord = homeland.into_iter().filter(|fief| *fief != castle).max_by_key(|fief| board.terrain(fief).cities)?;
    Some(Command::PlaceStart { castle, warlord })
}

/// Standing orders, diplomacy and cards, before the first move of a turn.
fn open_turn(board: &Board, seat: &SeatId, private: &Private, rng: &mut BotRng) -> Option<Command> {
    if is_default(&private.standing) || rng.one_in(20) {
        return Some(Command::Standing { fief: None, reset: true, orders: temperament(rng) });
    }
    let captive = board.captives_of(seat).into_iter().next();
    let play = |effect, target| board.held(seat, effect).pop().map(|card| Command::Play { card, target });
    let leader = board.rivals(seat).into_iter().max_by_key(|rival| board.fiefs(rival).len());
    let card = (captive.as_ref().and_then(|_| play(Effect::Escape, None)))
        .or_else(|| board.disfavours(seat).first().and_then(|_| play(Effect::Absolution, None)))
        .or_else(|| play(Effect::Disfavour, leader));
    card.or_else(|| match rng.below(16) {
        0 => Some(Command::Release { prisoner: board.held_by(seat).pop()?.owner }),
        1 if board.gold(seat) > 0 => Some(Command::Give {
            player: captive?.jailer.filter(|jailer| board.rivals(seat).contains(jailer))?,
            gold: 1,
        }),
        2..=5 if board.castles_of(seat).is_empty() => Some(Command::Resign {}),
        6 => Some(Command::Tax { cards: board.held(seat, Effect::Taxation) }),
        7 => Some(Command::Reinforce { units: vec![Levy { count: 4, unit: Unit::Spearman, fief: None }] }),
        8 if board.may_buy_merchant(seat) => Some(Command::BuyMerchant {}),
        _ => None,
    })
}

fn temperament(rng: &mut BotRng) -> Orders {
    Orders {
        defend_cards: rng.one_in(2).then_some(DefendCards::Always),
        disfavour: rng.one_in(3).then_some(Disfavour::Ignore),
        vassalise: Some(!rng.one_in(4)),
        position: rng.one_in(6).then_some(2),
        ask: Some(Topic::ALL.into_iter().filter(|_| rng.one_in(5)).collect()),
        ..Orders::default()
    }
}

/// With `None`, any of the replies on offer will do.
fn reply(board: &Board, question: &Question, rng: &mut BotRng) -> Option<Command> {
    let seat = &question.player;
    match (question.about, &board.state.battle) {
        (Topic::Retreat, Some(battle)) => {
            let attack = war::strength(board, battle.force(board, Side::Attack), board.rules.battle.attack_die);
            let defence = war::strength(board, battle.force(board, Side::Defence), board.defence_die(&battle.fief));
            Some(if attack < defence { Command::Retreat { to: None } } else { Command::FightOn {} })
        }
        (Topic::Home | Topic::Prison, _) => {
            Some(Command::ChooseCastle { fief: rng.among(&board.castles_of(seat))?.clone() })
        }
        (Topic::Reinforce, _) => Some(Command::Reinforce { units: treasury::garrison(board, seat) }),
        _ => None,
    }
}
