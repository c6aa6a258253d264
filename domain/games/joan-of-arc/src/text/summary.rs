//! An entry's outcome: the vote, the purchases, and each town that was won or lost.

use std::fmt::Display;

use ledger_engine::ruleset::{Account, Summary};

use super::sentences;
use crate::model::{Event as E, Happening};
use crate::{FOREIGN, JoanOfArc, PRESTIGE};

pub(crate) fn of(entry: &Account<JoanOfArc>) -> Summary {
    let (mut summary, names) = (Summary::default(), entry.names);
    let party = |seat: &str| if seat == FOREIGN { "the foreigners".into() } else { names.seat(seat).to_owned() };
    let (mut sides, mut compared) = (None, None);
    for (index, event) in entry.events.iter().enumerate() {
        let sentence = || sentences::of(event, names);
        let is_open = || !entry.events[index..].iter().any(|later| matches!(later, E::CombatEnded { .. }));
        match event {
            E::CombatBegan { attacker, defender, .. } => {
                sides = Some((party(attacker), party(defender)));
                summary.tell(sentence().filter(|_| is_open()));
            }
            E::TotalsCompared { totals } => {
                compared = Some((totals.attack, totals.defence));
                summary.tell(sentence().filter(|_| is_open()));
            }
            E::CombatEnded { town: Some(town), conquered, .. } => {
                let score =
                    score(compared.take().map(|(one, other)| if *conquered { (one, other) } else { (other, one) }));
                summary.tell(match (sides.take(), names.area(town)) {
                    (Some((attacker, defender)), town) if *conquered => {
                        Some(format!("{attacker} took {town} from {defender}{score}."))
                    }
                    (Some((attacker, defender)), town) => {
                        Some(format!("{town} held out for {defender} against {attacker}{score}."))
                    }
                    (None, _) => sentence(),
                })
            }
            E::TilePlayed { event: Some(Happening::Truce), .. } | E::Intervened { taken: true, .. } => {
                summary.tell(sentence())
            }
            E::FactionTaken { .. } | E::VotesCounted { .. } | E::TruceKept {} | E::Bought { .. } => {
                summary.tell(sentence())
            }
            E::CombatEnded { .. } => {
                let score = score(compared.take());
                let between = sides.take().map(|(one, other)| format!("{one} fought {other}{score}. "));
                summary.tell(sentence().map(|outcome| between.unwrap_or_default() + &outcome));
            }
            E::TownRose { .. } | E::Expanded { .. } | E::TurnEnded { .. } => summary.tell(sentence()),
            E::FiledOrdersRead { .. } => summary.lead_with(sentence()),
            E::AlliesCalled { .. } | E::LapseNoted(_) => summary.tell(sentence()),
            E::TurnOpened { turn } => summary.tell(format!("Turn {turn} began.")),
            _ => summary.routine(sentence()),
        }
    }
    for event in entry.events.iter().filter(|event| matches!(event, E::Retreated { .. })) {
        summary.tell(sentences::of(event, names));
    }
    summary.tell(entry.balances("Prestige now", PRESTIGE));
    summary.tell(entry.new_order());
    summary
}

/// In the order in which the sentence names the sides.
fn score(totals: Option<(impl Display, impl Display)>) -> String {
    totals.map(|(first, second)| format!(", {first} to {second}")).unwrap_or_default()
}
