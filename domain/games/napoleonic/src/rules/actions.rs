//! What a player may do now.

use std::collections::BTreeSet;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::hexes::move_action;
use ledger_engine::ruleset::{Sample, capital};

use super::board::Unit;
use super::combat::attack::check_guns;
use super::combat::pursuit;
use crate::model::{Command, CouncilPost, Effect, FollowUp, General, Leader, Orders, Private, Rules};
use crate::{Board, COMMAND_DECK, TACTICAL_DECK};

const MAX_LIST_CHARS: usize = 44;

pub(crate) fn list(board: &Board, seat: &SeatId, private: &Private) -> Vec<Action> {
    let mut actions = Vec::new();
    if board.state.councils.is_empty() {
        let council = council(board.rules);
        actions.push(if board.state.sealed.contains(seat) { council.optional() } else { council });
    } else if board.own_turn(seat).is_ok() && board.must_play(seat) {
        actions.extend(kinds(board, seat, COMMAND_DECK).into_iter().map(|card| play(board, seat, card)));
        actions.sort_by_key(|action| action.choices["units"].is_empty());
        let first = rest_of_turn(board, seat, actions.remove(0));
        actions.insert(0, first);
    } else if board.own_turn(seat).is_ok() {
        actions.extend(board.ordered_units(seat).into_iter().flat_map(|unit| for_unit(board, seat, unit)));
        // The first attack ends all movement.
        actions.sort_by_key(|action| action.kind != "move");
        let may_move = actions.iter().any(|action| action.kind == "move");
        for attack in actions.iter_mut().filter(|action| may_move && action.kind == "attack") {
            attack.forfeits = Some("Once you attack, no unit can move this turn.".into());
        }
        let end = Action::new(&Command::End { buy: false, discard: None }, "End your turn");
        let end = end.choice("buy", [false, true]).choice("discard", kinds(board, seat, TACTICAL_DECK));
        let end = end.blank().label("buy", &format!("Buy a tactical card, for {} lore", board.rules.tactic_price));
        actions.push(end.unlisted(&["buy", "discard"]).term(tactic_price(board, seat)));
    }
    let orders = Orders { fight_back: private.standing.general.fight_back.or(Some(true)), ..Orders::default() };
    let standing = Action::new(&Command::standing(orders, None), "Say what your units do unasked")
        .term("`standing follow up hold` stops cavalry pursuing.")
        .blank();
    actions.push(standing.choice("unit", board.units.of(seat).map(|unit| unit.id)).optional());
    actions
}

/// Everyone who could hold a post, if the budgets allow.
pub(crate) fn candidates(rules: &Rules, post: CouncilPost) -> Vec<General> {
    let levels = (u32::from(post == CouncilPost::Army)..=rules.council.prices(post).len() as u32).map(General::Level);
    let leaders = rules.leaders.iter().filter(|(_, leader)| leader.post == post);
    levels.chain(leaders.map(|(name, _)| General::Leader(name.clone()))).collect()
}

fn council(rules: &Rules) -> Action {
    let example = Command::Council { army: Some(General::Level(1)), cavalry: None, infantry: None, artillery: None };
    let summary =
        format!("Choose your council, of at most {} levels and {} PV", rules.council.levels, rules.council.points);
    let price = |post: CouncilPost| {
        let levels =
            (1..).zip(rules.council.prices(post)).map(|(level, points)| format!("level {level} costs {points}"));
        let leaders = rules.leaders.iter().filter(|(_, leader)| leader.post == post);
        let leaders = leaders.map(|(name, Leader { level, command_cards, lore_income, points, .. })| {
            format!("{} (level {level}, cards +{command_cards}, lore +{lore_income} a turn) {points}", capital(name))
        });
        format!("{} general, in PV: {}", capital(post.name()), levels.chain(leaders).collect::<Vec<_>>().join(", "))
    };
    let action = Action::new(&example, summary)
        .unlisted(&CouncilPost::ALL.map(CouncilPost::name))
        .terms(CouncilPost::ALL.map(price))
        .term("PV are the points that you have to spend. Give each post a level or a name: `council army 2 cavalry 1`.")
        .term("Lore is what you pay for tactical cards with.")
        .term(format!(
            "By his level, the army general gives a hand of {} command cards, and room for more tactical cards. Each other general makes his arm's \
             tactical cards cheaper and stronger.",
            rules.council.command_hand.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")
        ));
    let priced = |post: CouncilPost, general: General| match &general {
        General::Level(0) => Choice::new(general).label("Nobody"),
        General::Level(level) => {
            Choice::new(&general).label(format!("Level {level}")).price(rules.council.prices(post)[*level as usize - 1])
        }
        General::Leader(name) => {
            let Leader { level, points, .. } = &rules.leaders[name];
            Choice::new(&general).label(format!("{}, level {level}", capital(name))).price(*points)
        }
    };
    CouncilPost::ALL.into_iter().fold(action.budget(rules.council.points, "PV"), |action, post| {
        let options = candidates(rules, post).into_iter().map(|general| priced(post, general));
        action
            .choice(post.name(), candidates(rules, post))
            .options(post.name(), options)
            .label(post.name(), &format!("{} general", capital(post.name())))
    })
}

fn kinds<'a>(board: &Board<'a>, seat: &SeatId, deck: &str) -> BTreeSet<&'a str> {
    board.held(seat, deck).into_iter().map(|card| board.table.cards.kind(card)).collect()
}

fn play(board: &Board, seat: &SeatId, card: &str) -> Action {
    let eligible: Vec<PieceId> = board.eligible(seat, card).iter().map(|unit| unit.id.clone()).collect();
    let most = board.command_card(card).units;
    // A unit's hex names it too, and keeps a longer list on one line.
    let named = |id: &PieceId| board.units.get(id).map_or(id.clone(), |unit| unit.at.as_str().into());
    let is_long = eligible.iter().take(most as usize).map(|id| id.len() + 2).sum::<usize>() > MAX_LIST_CHARS;
    let units = eligible.iter().take(most as usize).map(|id| if is_long { named(id) } else { id.clone() }).collect();
    let example = Command::Play { card: card.into(), units };
    let name = board.table.cards.kinds().get(card).map_or(card, |card| &card.name);
    let action = Action::new(&example, format!("Play {name}, to order up to {most} units")).subject("card");
    action.between("units", 1, most.min(eligible.len() as u32)).target("units").choice("units", eligible)
}

/// Adds what may follow a command card, so that the whole turn goes in one message.
fn rest_of_turn(board: &Board, seat: &SeatId, play: Action) -> Action {
    let first = play.example["units"][0].as_str().and_then(|id| board.units.get(id));
    let march = first.and_then(|unit| {
        let example = move_action(unit.id, &unit.at, board.destinations(unit))?.example;
        Some(Sample::new(&example, "After your one card, move any unit that it orders"))
    });
    let end = Sample::new(&Command::End { buy: false, discard: None }, "Last, after any `attack ENEMY with UNIT`");
    let tactic = kinds(board, seat, TACTICAL_DECK)
        .into_iter()
        .next()
        .map(|_| "Before an attack, `tactic CARD on UNIT` plays a tactical card.".into());
    play.then(march.into_iter().chain([end])).terms(tactic).term(tactic_price(board, seat))
}

fn tactic_price(board: &Board, seat: &SeatId) -> String {
    format!(
        "`end buy` also buys a tactical card, for {} lore. You have {} now, and gain {} at `end`, before you buy.",
        board.rules.tactic_price,
        board.lore(seat),
        board.lore_income(seat)
    )
}

fn for_unit(board: &Board, seat: &SeatId, unit: Unit) -> Vec<Action> {
    let (id, at) = (unit.id, &unit.at);
    let mut actions = Vec::from_iter(move_action(id, at, board.destinations(unit)));
    let targets = board.targets(seat, unit, at);
    let (Some(target), Ok(())) = (targets.first(), check_guns(unit, board.has_moved(id))) else { return actions };

    for card in kinds(board, seat, TACTICAL_DECK) {
        if let Ok(tactic) = board.tactic(seat, &card.into(), unit, Effect::Dice) {
            let summary = format!("Use the tactic {card} on {id}: dice +{}, for {} lore", tactic.strength, tactic.cost);
            actions.push(
                Action::new(&Command::Tactic { card: tactic.kind, unit: id.clone() }, summary)
                    .subject("card")
                    .options("unit", [Choice::new(id)])
                    .target("unit"),
            );
        }
    }
    let example =
        Command::Attack { unit: id.clone(), target: target.id.clone().into(), follow_up: None, next_target: None };
    let follow_ups = [FollowUp::Hold, FollowUp::Advance, FollowUp::Pursue].into_iter();
    let attack = Action::new(&example, format!("Attack with {id} from {at}"))
        .choice("target", targets.iter().map(|target| target.id))
        .options("target", targets.iter().map(|target| Choice::new(target.id).on(target.id)))
        .subject("unit")
        .target("target")
        .omit(&["next_target"])
        .blank()
        .choice("follow_up", follow_ups.filter(|it| pursuit::check_follow_up(unit, *it).is_ok()));
    actions.push(if attack.choices["follow_up"].len() > 1 { attack } else { attack.unlisted(&["follow_up"]) });
    actions
}

impl Command {
    pub(crate) fn standing(orders: Orders, unit: Option<PieceId>) -> Command {
        let Orders { ignore_flags, retreat_side, fight_back, follow_up, stand_firm } = orders;
        Command::Standing { ignore_flags, retreat_side, fight_back, follow_up, stand_firm, unit }
    }
}
