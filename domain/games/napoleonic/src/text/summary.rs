//! An entry's outcome: who attacked whom, and what came of it. Units keep their ids, since orders name them so.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::{Account, Summary};

use super::sentences;
use crate::model::{Blow, Event as E};
use crate::{BANNERS, Napoleonic};

pub(crate) fn of(entry: &Account<Napoleonic>) -> Summary {
    let (mut summary, names) = (Summary::default(), entry.names);
    let whose = entry.sender.as_ref().map(|seat| format!("{}’s ", names.seat(seat))).unwrap_or_default();
    let card = entry.table_events.iter().find_map(|event| match event {
        TableEvent::Played { card, .. } => Some(names.card(card)),
        _ => None,
    });
    // A preview stops before the dice.
    let is_rolled = entry.events.iter().any(|event| matches!(event, E::DiceCounted { .. }));
    let is_bloodless =
        is_rolled && !entry.events.iter().any(|event| matches!(event, E::FiguresLost { .. } | E::Flagged { .. }));
    for event in &entry.events {
        let sentence = || sentences::of(event, names);
        match event {
            E::Ordered { player, units } => {
                let units = if units.is_empty() { "no unit".into() } else { Names::join(units) };
                summary.tell(format!(
                    "{} played {}, and ordered {units}.",
                    names.seat(player),
                    card.unwrap_or("a card")
                ));
            }
            E::Marched { .. } => summary.tell(sentence().map(|moved| format!("{whose}{moved}"))),
            E::Engaged { unit, target, blow: Blow::Attack, .. } => {
                summary.tell(format!(
                    "{whose}{unit} attacked {target}{}.",
                    if is_bloodless { ", to no effect" } else { "" }
                ));
            }
            E::Engaged { unit, target, blow: Blow::BonusAttack, .. } => {
                summary.tell(format!("{unit} pursued {target}."))
            }
            E::Engaged { unit, .. } => summary.tell(format!("{unit} fought back.")),
            E::Flagged { unit, path, .. } => summary.tell(match path.last() {
                Some(end) => format!("{unit} retreated to {end}."),
                None => format!("{unit} did not retreat."),
            }),
            E::FiguresLost { unit, lost, left: 1.. } => {
                summary.tell(format!("{unit} lost {}.", counted(*lost, "figure")))
            }
            E::GunLimbered { unit } => summary.tell(format!("{unit} must set up before it fires.")),
            E::GunSetUp { unit } => summary.tell(format!("{unit} set up.")),
            E::FiguresLost { .. } | E::FollowedUp { .. } | E::Reinforced { .. } | E::StoodFirm { .. } => {
                summary.tell(sentence())
            }
            E::Deployed { .. } | E::CouncilFormed { .. } | E::TurnEnded { .. } | E::Scored { .. } => {
                summary.tell(sentence())
            }
            E::CouncilSealed { .. } | E::CouncilChosen { .. } | E::StandingSet { .. } => summary.routine(sentence()),
            E::TurnBegan { .. } | E::DiceCounted { .. } => {}
        }
    }
    summary.tell(entry.balances("Banners now", BANNERS));
    summary
}
