//! The units and the fiefs in words. No order names a piece, so none has its id.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Survey, capital};

use crate::Board;
use crate::model::{CastleBuildLimit, Unit};
use crate::rules::board::{CASTLE, Castle, PRISONER};

pub(crate) fn of(board: &Board) -> Survey {
    let pieces = board.table.open_pieces().filter_map(|(id, piece)| Some((id.clone(), described(piece)?)));
    let areas = board.map.ids().map(|fief| (fief.clone(), facts(board, fief)));
    Survey { pieces: pieces.collect(), areas: areas.collect(), key: key(board), ..Survey::default() }
}

fn described(piece: &Piece) -> Option<String> {
    match piece.kind.as_str() {
        CASTLE => Some(String::new()),
        PRISONER => Some(format!("{} in prison", Unit::Warlord.some(piece.count))),
        kind => Some(Unit::of_kind(kind)?.some(piece.count)),
    }
}

fn facts(board: &Board, fief: &AreaId) -> Vec<String> {
    let kingdom = board.kingdom(fief).filter(|kingdom| !board.map.name(fief).starts_with(kingdom.as_str()));
    let castle = board.castle(fief).map(|it| if it == Castle::Finished { "castle" } else { "unfinished castle" });
    let terrain = board.terrain_name(fief).map(|terrain| words(terrain));
    let kingdom = kingdom.map(|kingdom| format!("in {kingdom}"));
    [kingdom, terrain, castle.map(String::from)].into_iter().flatten().collect()
}

fn key(board: &Board) -> Vec<String> {
    let (rules, battle) = (board.rules, &board.rules.battle);
    let hits = Unit::REGULAR.map(|unit| format!("{} {}", unit.kind(), rules.unit(unit).hits_on)).join(", ");
    let mut lines = vec![
        format!(
            "To win, hold more than half of the finished castles for a round, or the most after round {}.",
            rules.last_round
        ),
        format!(
            "Each unit rolls a die, a {} in attack, and hits on at least: {hits}, peasant {}.",
            battle.attack_die, battle.peasants_hit_on
        ),
    ];
    lines.push(format!(
        "Archers shoot before the others fight. They hit on {} against a castle, and on {} from one. A battle goes on \
         until one side is gone or retreats.",
        battle.archers_attacking_castle_hit_on, battle.archers_defending_castle_hit_on
    ));
    lines.extend(rules.terrain.iter().map(|(name, terrain)| {
        let limit = terrain
            .limit
            .map(|most| format!(", holds {most} soldiers, or any number with a castle"))
            .unwrap_or_default();
        let (gold, peasants) = (terrain.cities, counted(terrain.cities, "peasant"));
        format!(
            "{}: {gold} gold a round, {peasants} if empty, defends with a {}{limit}.",
            capital(name),
            terrain.defence_die
        )
    }));
    lines.push(format!(
        "A castle defends with a {}, or a {} if unfinished.",
        battle.finished_castle_die, battle.unfinished_castle_die
    ));
    let (prices, rewards) = (&rules.prices, &rules.rewards);
    let units = Unit::REGULAR.map(|unit| format!("{} {}", unit.kind(), rules.price(unit))).join(", ");
    lines.extend([
        "Without a castle you have no income. A fief that you leave empty is lost, with any castle in it.".into(),
        format!(
            "A castle pays {} gold a round in a kingdom where you hold most fiefs, or {} if you hold them all. A whole \
             kingdom also yields {} spearmen a round, which `bonus 2 in FIEF` in your `muster` places.",
            rewards.most_of_kingdom, rewards.whole_kingdom, rewards.bonus_spearmen
        ),
        format!(
            "Taking a player's castle pays {} gold. Their last pays {}, and all their gold and cards. A castle that is \
             taken is left unfinished.",
            rewards.castle_taken, rewards.last_castle_taken
        ),
        format!("Prices: {units}; a castle {} to start and {} to finish.", prices.start_castle, prices.finish_castle),
        format!(
            "`start FIEF` in a `muster` starts a castle, in a kingdom where {}. `finish FIEF` finishes it in a later round.",
            match board.readings.castle_build_limit {
                CastleBuildLimit::NoneOwned => "you own none",
                CastleBuildLimit::NonePresent => "there is none",
                CastleBuildLimit::OncePerGame => "you have never had one",
            }
        ),
        "After the turns come the income, the muster, the initiative die and the Merchant card, paid for in that order.".into(),
        "The Pope's cards give or take gold, or let you put Disfavour on a rival. They pay what it asks if they can, and \
         else keep it. Each Disfavour that you keep closes a deck to you: the Pope's, then the Merchant's, then Conquest. It \
         lies face up, cannot be played or paid off, and only Absolution lifts it."
            .into(),
        "A Stand card is played for you when a castle of yours is attacked, if it would help. After \
         `standing defend cards always`, it is played in any fief."
            .into(),
        "A fallen warlord is a prisoner until you take the castle that holds him, play Escape, or his captor sends \
         `release`. Until then you cannot buy another. `give 5 gold to PLAYER` pays a ransom."
            .into(),
    ]);
    lines
}
