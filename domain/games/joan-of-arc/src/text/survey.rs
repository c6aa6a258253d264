//! The towns in words. Walls belong to their town, and no order names them by id.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Survey, capital};

use crate::model::{NoYellowDefender, Walls};
use crate::rules::combat::piles::INFLUENCE_CAP;
use crate::{Board, CLOSED};

pub(crate) fn of(board: &Board) -> Survey {
    let walls = board.built(Walls::Castle).chain(board.built(Walls::Fortress));
    Survey {
        pieces: walls.map(|(id, _)| (id.clone(), String::new())).collect(),
        areas: board.map.ids().map(|town| (town.clone(), facts(board, town))).collect(),
        closed: board
            .map
            .ids()
            .filter(|town| board.table.owner_of(town).is_some_and(|it| it == CLOSED))
            .cloned()
            .collect(),
        key: key(board),
        ..Survey::default()
    }
}

fn facts(board: &Board, town: &AreaId) -> Vec<String> {
    let walls = board.walls(town);
    let features = [
        (board.is_port(town), "port"),
        (board.mountain_bonus(town) > 0, "mountain"),
        (walls != Walls::Garrison, walls.name()),
    ];
    let features = features.into_iter().filter(|(has, _)| *has).map(|(_, name)| name.to_owned());
    board.map.region(town).map(|province| format!("in {}", capital(province))).into_iter().chain(features).collect()
}

fn key(board: &Board) -> Vec<String> {
    let rules = board.rules;
    let town = |walls: Walls| {
        format!(
            "A {} pays {} gold a turn, and defends with {}.",
            walls.name(),
            rules.income.of(walls),
            rules.defence.of(walls)
        )
    };
    let richer =
        rules.prestige.provinces.iter().map(|(province, worth)| format!(", but {} {worth}", capital(province)));
    let rest = [
        format!(
            "A mountain adds {}, and an Engineer in the attack takes off {}. Each side adds its cards, up to \
             {INFLUENCE_CAP} influence and a d6; a tie holds the town. Cards that are played are spent.",
            rules.mountain, rules.engineer
        ),
        format!(
            "Influence returns to {} each turn. A hand holds {} cards, and your lowest yellow ones are discarded unless you `arrange`. \
             The order of play is drawn afresh each turn.",
            rules.influence, rules.hand_limit
        ),
        "When you are attacked, or drawn into a Big Battle, one of your yellow cards is played for you: the best of \
         your defence hand, or else your lowest. If you are asked, you may play any. Your defence hand is your lowest \
         card, unless you `arrange` another. Your other yellow cards are your attack hand, and only they attack."
            .into(),
        format!(
            "Each turn, events may free a town or start a Big Battle, whose winner scores {} prestige. Then foreigners take a town that a die picks, \
             without a fight, even if it is a player's. They defend it with {} in place of a card.",
            rules.prestige.battle, rules.foreign_card
        ),
        "You may attack from port to port, and expand by sea once you are blocked by land.".into(),
        format!(
            "A province that you hold whole scores {} prestige a turn{}. Most prestige wins, by turn {}.",
            rules.prestige.province,
            richer.collect::<String>(),
            rules.last_turn
        ),
    ];
    let has_closed = board.map.ids().any(|town| board.table.owner_of(town).is_some_and(|it| it == CLOSED));
    let closed = has_closed.then(|| "With this many players, the towns marked closed are out of the game.".into());
    let is_spared = board.readings.no_yellow_defender != NoYellowDefender::Attackable;
    let spared = is_spared.then(|| "A player who has no yellow card left cannot be attacked.".into());
    [Walls::Garrison, Walls::Castle, Walls::Fortress]
        .map(town)
        .into_iter()
        .chain(rest)
        .chain(spared)
        .chain(closed)
        .collect()
}
