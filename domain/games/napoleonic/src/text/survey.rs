//! The units and the ground in words.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Survey, capital, counted_as};

use crate::model::{ArmyCard, Guns, Shield, Terrain};
use crate::{Board, LIMBERED};

const RULES: [&str; 8] = [
    "Play a command card, move the units that it orders, attack with them, and `end`. Your first attack ends all moves. \
     Each enemy unit that you eliminate is a banner.",
    "Left and right are as seen from your own edge, so North's left is the map's east. Thick lines part the sections.",
    "A die shows green, blue, red, shield, flag or lore. The target's colour takes a figure, a flag drives it back a row, \
     and lore is yours to spend on tactical cards.",
    "A shield is a hit for cavalry and infantry, and a flag for artillery and light infantry, unless the unit's line below \
     says otherwise. It misses for other infantry that has moved and fires from afar, for infantry that fights back \
     against cavalry, for artillery that fights back, and for mounted artillery that has moved.",
    "A bold unit ignores a flag, and fights back in melee. After a melee, `advance` enters the hex that the target has \
     left, unless the unit has just moved into ground that ends a move. `pursue`, which cavalry does unasked, also attacks \
     it once more. Infantry holds unless told to advance.",
    "Any unit, friend or foe, blocks the line of fire. A unit next to an enemy attacks only in melee.",
    "Stand Firm is never played unless you send `standing stand firm melee`. Then it is played when your infantry is \
     attacked in melee, if you can pay.",
    "A target may retreat before your next attack, which is then refused with all after it. Attack it last.",
];

pub(crate) fn of(board: &Board) -> Survey {
    let units = board.table.seats.iter().flat_map(|seat| board.units.of(seat)).map(|unit| {
        let limbered = if unit.is(LIMBERED) { ", limbered" } else { "" };
        (unit.id.clone(), format!("{}, {}{limbered}", unit.id, counted(unit.count, "figure")))
    });
    let is_fielded = |kind: &str| board.table.open_pieces().any(|(_, piece)| piece.kind == kind);
    let cards = board.rules.units.iter().filter(|(kind, _)| is_fielded(kind));
    Survey {
        pieces: units.collect(),
        terrain: board.rules.terrain.iter().map(|(name, terrain)| (name.clone(), effects(terrain))).collect(),
        key: RULES
            .map(String::from)
            .into_iter()
            .chain([format!("A unit is bold with {} beside it.", counted(board.rules.friends_for_bold, "friend"))])
            .chain(board.rules.tactical_cards.iter().map(|(card, spec)| {
                let by_level = |of: &dyn Fn(u32) -> i64| {
                    (1..=spec.strength.len() as u32).map(|level| of(level).to_string()).collect::<Vec<_>>().join(", ")
                };
                let costs = by_level(&|level| board.tactic_cost(spec, level));
                let strengths = by_level(&|level| spec.strength[level as usize - 1].into());
                let (card, arm) = (capital(card), spec.arm.post().name());
                format!("{card}, by the level of your {arm} general: strength {strengths}, for {costs} lore.")
            }))
            .chain([format!(
                "With no general for its arm, a tactical card works as for level 1, and costs {} more lore.",
                board.rules.council.empty_post_surcharge
            )])
            .chain(cards.map(|(kind, card)| format!("{}: {}.", capital(kind), figures(card))))
            .collect(),
        ..Survey::default()
    }
}

fn figures(card: &ArmyCard) -> String {
    let (arm, dice) = (card.arm.post().name(), counted_as(card.dice, "die", "dice"));
    let fire = match card.guns {
        None | Some(Guns::Mounted) => "may move and attack",
        Some(Guns::Heavy) => "must stand a whole turn after a move before it fires",
        Some(_) => "moves or fires",
    };
    let light = if card.light { "light " } else { "" };
    let charge = (card.charge_dice > 0).then(|| format!(" ({} more if it moves into a new melee)", card.charge_dice));
    let charge = charge.unwrap_or_default();
    let shields = match card.shields {
        None => "",
        Some(Shield::Hit) => "; its shields always hit",
        Some(Shield::Flag) => "; its shields are always flags",
        Some(Shield::Miss) => "; its shields always miss",
    };
    format!(
        "{light}{arm}, moves {}, range {}, rolls {dice}{charge}, is hit by {}; {fire}{shields}",
        card.steps, card.range, card.banner
    )
}

fn effects(terrain: &Terrain) -> String {
    let effects = [
        (terrain.impassable, "impassable"),
        (terrain.ends_move, "ends a move"),
        (terrain.blocks_sight, "blocks sight"),
    ];
    let effects = effects.into_iter().filter(|(holds, _)| *holds).map(|(_, effect)| effect.to_owned());
    let dice = terrain
        .max_dice
        .map(|most| format!("at most {} in or out, before a charge or a tactic", counted_as(most, "die", "dice")));
    effects.chain(dice).collect::<Vec<_>>().join(", ")
}
