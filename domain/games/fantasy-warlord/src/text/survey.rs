//! The armies, the cities and the land in words. Of the pieces, orders name only leaders by id.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::Survey;

use crate::Board;
use crate::model::{Code, Force, Kind, Terrain, word};
use crate::rules::battle::{BOWMEN_ROW, FOOT_PER_POINT, Odds};
use crate::rules::board::{CASTLE, CITY, MINE, RICH_SOIL, ROAD, RUINS, STRENGTHENED};
use crate::rules::winter::upkeep::ATTRITION_PERCENT;

pub(crate) fn of(board: &Board) -> Survey {
    let pieces = board.table.open_pieces().filter_map(|(id, piece)| Some((id.clone(), described(board, piece)?)));
    let stand = |kind: Kind| {
        let (name, title, speeds) = (kind.name(), kind.title(), [false, true].map(|by_road| kind.speed(by_road)));
        format!(
            "{name} is {title}, and marches {} ({} by road). It kills {}.",
            speeds[0],
            speeds[1],
            kills(&board.rules.battle.melee, Code::usual(kind).map(Code::melee_row))
        )
    };
    let roles = [("HC as knights (KN)", Code::KN), ("HI as pikemen (PK)", Code::PK)];
    let roles =
        roles.map(|(role, code)| format!("{role} kills {}.", kills(&board.rules.battle.melee, Some(code.melee_row()))));
    let shots = kills(&board.rules.battle.missile, Some(BOWMEN_ROW));
    let roles = roles.into_iter().chain([format!(
        "BW also shoots 8 hexes, with up to {} dice for twice as many stands, and kills {shots}.",
        board.rules.battle.rank
    )]);
    let besieged = board.castles().filter(|hex| board.besieger(hex).is_some()).filter_map(|hex| board.castle(hex));
    Survey {
        pieces: pieces.collect(),
        pooled: Kind::STANDS.map(|kind| (kind.name().into(), "army".into())).into(),
        flags: besieged.map(|castle| (castle.clone(), "besieged".into())).collect(),
        land: Some(land(board)),
        key: in_brief(board).into_iter().chain(Kind::STANDS.map(stand)).chain(roles).collect(),
        ..Survey::default()
    }
}

/// A row of a combat table: "BW on 1, LI/LC on 4, MI on 5, HI on 6".
fn kills(table: &[Vec<String>], row: Option<usize>) -> String {
    let mut by_odds = BTreeMap::<_, Vec<_>>::new();
    for enemy in [Code::LI, Code::MI, Code::BW, Code::HI, Code::PK, Code::LC, Code::HC, Code::KN] {
        if let Some(odds) = row.and_then(|row| Odds::of(table, row, enemy.column())) {
            by_odds.entry((odds.needs, odds.confirmed_on)).or_default().push(word(enemy));
        }
    }
    let told = by_odds.into_iter().map(|((needs, then), kinds)| {
        format!("{} on {needs}{}", kinds.join("/"), then.map(|then| format!(" and then {then}")).unwrap_or_default())
    });
    told.collect::<Vec<_>>().join(", ")
}

fn in_brief(board: &Board) -> Vec<String> {
    let (rules, victory, siege) = (board.rules, &board.rules.victory, &board.rules.siege);
    let mut lines = vec![
        format!(
            "A year is a winter, for cards and purchases, and four seasons of marching: spring, early summer, late summer and fall. After year {} a castle scores \
             {}, a mine {} and a building {}. Holding {} home castles at the end of a fall wins at once.",
            rules.years, victory.castle, victory.mine, victory.building, victory.home_castles
        ),
        "A home castle pays $150 a winter, and a building $25. A city gains a building a year, up to 4, or 8 on rich \
         soil. Pillage gives $25 a building at once, and the city then pays nothing for a year. A mine pays \
         30 dice of dollars, if roads, its own included, join it to your city or castle."
            .into(),
        format!(
            "Each winter, an army outside your cities and castles loses {ATTRITION_PERCENT}% of its stands. Then you pay \
             maintenance, and lose what you cannot pay for. Purchases are made by slot, so of two cities ordered for \
             one hex, the lower slot's is built and the other costs nothing."
        ),
        format!(
            "Troops are counted in stands, and move only with a leader, as fast as the slowest. A march ends at rough \
             ground (swamp, and off the road forest, pass or mountain) or another's city, and meeting an enemy starts a battle. You take an undefended city or mine by \
             ending a move there, unless it has a castle. A ship carries {} stands.",
            rules.ship_capacity
        ),
        "An unknown hex is revealed as you enter it. It may hold a prize, or cost you stands.".into(),
        "A castle falls only to a siege, even if it is empty. That needs no order, but the tactic siege engines and more \
         stands there than its garrison. The garrison fights only if it sallies, and under siege it cannot leave. An \
         army that comes to its relief fights alone, and if beaten it goes into the castle."
            .into(),
        format!(
            "A siege rolls 2d6 as each season ends, winter too: +1 for each besieging hero, -1 for each hero inside, and \
             -2 at a strengthened castle. At {} or less the besiegers lose {loss}% of their stands, and from {} the \
             garrison does. From {} the castle and its city are taken, and all inside are lost.",
            siege.besiegers_suffer_up_to,
            siege.garrison_suffers_from,
            siege.falls_from,
            loss = siege.loss_percent
        ),
        "A standing plan fights your battles at once. In defence it holds its ground until turn 12, and it retreats when half \
         its stands are lost. `help standing` tells how to change that. To fight by hand, send `standing battle manual`."
            .into(),
        "The plan keeps leaders at the back, where a wizard seldom has a shot, unless you send `standing leaders fight yes`. \
         A player has only one wizard. Of the spells the plan uses only fireball and mist. The hex's terrain plays no part in a battle."
            .into(),
        format!(
            "A retreat is pursued. The victor has a point for each hero, 2 LC, 6 HC, 20 LI (10 if skirmishing) or 40 MI, and \
             a point kills a stand of cavalry or else {FOOT_PER_POINT} of foot."
        ),
    ];
    lines.push(format!(
        "In melee a unit rolls a d6 for each stand, up to {}. Each die of at least the number below kills a stand. VK dies as MI does.",
        rules.battle.rank
    ));
    lines.extend(board.state.battle.iter().flat_map(|_| IN_BATTLE).map(String::from));
    lines
}

const IN_BATTLE: [&str; 7] = [
    "Each side numbers its own units. You move one of yours, and aim at one of the enemy's.",
    "In melee a leader rolls as many dice as his prowess.",
    "A shot or a fireball needs a clear line ahead, and neither side in contact. The form lists those that are possible.",
    "On the field, a step straight ahead costs 1 point and a sidestep 2. A unit has as many points as it marches hexes.",
    "At `done` your units shoot, and fight whoever is in front of them. Bowmen reach 8 hexes, slingers 2, horse \
     archers 5 and longbowmen the whole field.",
    "A unit with an enemy on its flank or rear cannot fight back. Skirmishers do not attack the front of close order.",
    "By tactics, LI may be slingers (SL), LC horse archers (HA), HI longbowmen (LB) or pikemen (PK), and HC knights (KN).",
];

fn described(board: &Board, piece: &Piece) -> Option<String> {
    Some(match piece.kind.as_str() {
        CASTLE => {
            let castle = if piece.is(STRENGTHENED) { "a strengthened castle" } else { "a castle" };
            format!("{castle}{}", board.besieger(&piece.at).map_or("", |_| " (besieged)"))
        }
        CITY => {
            let city = board.city(&piece.at)?;
            let state = [(city.pillaged, " (pillaged)"), (city.revolted, " (revolted)")]
                .map(|(is, word)| if is { word } else { "" });
            format!("a city of {}{}", counted(city.buildings, "building"), state.concat())
        }
        kind => Force::of(Kind::named(kind)?, piece.count).to_string(),
    })
}

/// What is known of the land, for a player who has no picture.
fn land(board: &Board) -> Vec<String> {
    let rough = [Terrain::Forest, Terrain::Swamp, Terrain::Mountain, Terrain::Pass, Terrain::Impassable];
    let rough = rough.map(|terrain| (terrain.name(), board.hexes_where(|hex| board.terrain(hex) == terrain)));
    let inland = board.hexes_where(|hex| board.terrain(hex) == Terrain::Clear && !board.is_coastal(hex));
    let features =
        [ROAD, MINE, RICH_SOIL, RUINS].map(|feature| (feature, board.hexes_where(|hex| board.has(hex, feature))));
    let bays = board.map.ids().filter(|id| board.map.hex(id).is_some() && !board.is_land(id)).cloned().collect();
    let known = [("clear land", inland)].into_iter().chain(rough).chain(features).chain([("bays", bays)]);
    let listed = |(what, hexes): (&str, Vec<AreaId>)| format!("Known {}: {}", words(what), Names::join(hexes));
    known.filter(|(_, hexes)| !hexes.is_empty()).map(listed).collect()
}
