//! The game's own events in plain words.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::counted_as;

use crate::model::{Blow, Council, CouncilPost, Edge, Event};

pub(crate) fn of(event: &Event, names: &Names) -> Option<String> {
    Some(match event {
        Event::Deployed { player, edge } => {
            format!("{} holds the {} edge.", names.seat(player), if *edge == Edge::South { "south" } else { "north" })
        }
        Event::CouncilSealed { player } => format!("{} chose a council.", names.seat(player)),
        Event::CouncilChosen { player, council } => {
            format!("{}’s council will be {}.", names.seat(player), seated(council))
        }
        Event::CouncilFormed { player, council } => format!("{}’s council is {}.", names.seat(player), seated(council)),
        Event::TurnBegan { player, turn } => format!("Turn {turn} is {}’s.", names.seat(player)),
        Event::Ordered { player, units } if units.is_empty() => format!("{} ordered no unit.", names.seat(player)),
        Event::Ordered { player, units } => format!("{} ordered {}.", names.seat(player), Names::join(units)),
        Event::Marched { unit, from, path } => format!("{unit} moved from {from} to {}.", path.last()?),
        Event::GunLimbered { unit } => format!("{unit} is limbered, and must set up before it fires (NA-16)."),
        Event::GunSetUp { unit } => format!("{unit} set up, and can fire next turn (NA-18)."),
        Event::FiguresLost { unit, left: 0, .. } => format!("{unit} was eliminated."),
        Event::FiguresLost { unit, lost, left } => {
            format!("{unit} lost {}, and has {left} left.", counted(*lost, "figure"))
        }
        Event::Reinforced { card, unit, dice, .. } => {
            format!("{} gave {unit} {} for its attack.", names.card(card), counted_as(*dice, "more die", "more dice"))
        }
        Event::StoodFirm { unit, flags, .. } => {
            format!("{unit} stood firm, and may ignore {} in this attack.", counted(*flags, "more flag"))
        }
        Event::Engaged { unit, target, blow, range, charging, dice } => {
            let deed = match (blow, charging, range) {
                (Blow::FightBack, ..) => format!("fought back against {target}"),
                (Blow::BonusAttack, true, _) => format!("charged {target} in pursuit"),
                (Blow::BonusAttack, ..) => format!("attacked {target} in pursuit"),
                (_, true, _) => format!("charged {target}"),
                (.., 0 | 1) => format!("attacked {target} in melee"),
                _ => format!("fired on {target} at range {range}"),
            };
            format!("{unit} {deed}, with {}.", pool(dice))
        }
        Event::DiceCounted { dice, .. } => {
            format!("Die by die: {}.", dice.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
        }
        Event::Flagged { unit, ignored, path, blocked, .. } => flagged(unit, *ignored, path, *blocked),
        Event::FollowedUp { unit, to } => format!("{unit} followed up to {}.", names.area(to)),
        Event::TurnEnded { player, .. } => format!("{} ended the turn.", names.seat(player)),
        Event::Scored { banners, figures } => {
            let scores = banners.iter().zip(figures.values());
            let scores =
                scores.map(|((seat, won), left)| format!("{} {won} (with {left} figures left)", names.seat(seat)));
            format!("The last turn is over. Banners: {}.", Names::join(scores))
        }
        Event::StandingSet { player, unit, orders } => {
            let whom = unit.as_deref().unwrap_or("the army");
            format!("{} set standing orders for {whom}: {}.", names.seat(player), Standing::in_words(orders))
        }
    })
}

pub(super) fn seated(council: &Council) -> String {
    let posts = CouncilPost::ALL.into_iter().filter(|post| council.level(*post) > 0);
    let generals = Names::join(posts.map(|post| format!("a level {} {} general", council.level(post), post.name())));
    let leaders = if council.leaders.is_empty() {
        String::new()
    } else {
        format!(", with {} among them", Names::join(&council.leaders))
    };
    format!("{generals}{leaders} ({} PV)", council.points)
}

/// "3 dice", or "3 dice: 4 army card (NA-G8), -2 woods (NA-G5), +1 charge (NA-9)".
fn pool(dice: &[Modifier]) -> String {
    let total = counted_as(
        u32::try_from(dice.iter().fold(0, |sum: i64, it| sum.saturating_add(it.value))).unwrap_or(0),
        "die",
        "dice",
    );
    let [base, changes @ ..] = dice else { return total };
    let changes: String = changes.iter().map(|change| format!(", {:+} for {}", change.value, change.name)).collect();
    if changes.is_empty() { total } else { format!("{total}: {} on its card{changes}", base.value) }
}

fn flagged(unit: &PieceId, ignored: u32, path: &[AreaId], blocked: u32) -> String {
    let deeds = [
        (ignored > 0).then(|| format!("ignored {} (NA-G10)", counted(ignored, "flag"))),
        path.last().map(|end| format!("retreated to {end}")),
        (blocked > 0).then(|| format!("had no room to retreat for {} (NA-G9)", counted(blocked, "flag"))),
    ];
    format!("{unit} {}.", Names::join(deeds.into_iter().flatten()))
}
