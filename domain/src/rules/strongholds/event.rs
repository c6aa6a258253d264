//! What the game remembers beyond the table, the events that change it, and their sentences.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::rules::{Names, Privates};
use crate::table::is_default;
use crate::{AreaId, Id, PieceId, SeatId};

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct State {
    /// The race of each player's army.
    pub races: BTreeMap<SeatId, Id>,
    /// Whose turn it is, or was last.
    pub player: Option<SeatId>,
    /// Whether that player may still give orders.
    pub in_progress: bool,
    /// The units that have moved this turn.
    pub moved: BTreeSet<PieceId>,
    /// The units that have attacked, built or destroyed this turn.
    pub acted: BTreeSet<PieceId>,
    /// How many units each building has created this turn.
    pub recruited: BTreeMap<PieceId, u32>,
    /// The players who are out, in the order in which they fell.
    pub out: Vec<SeatId>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Private {
    /// The type of unit that the Stronghold creates when it has been given no order.
    pub auto_recruit: Option<Id>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// A player took command of an army.
    ArmyRaised { player: SeatId, race: Id },
    /// A player's turn began. Their income follows.
    TurnBegan { player: SeatId, round: u32 },
    /// A unit made its move for the turn, through these hexes.
    Marched { unit: PieceId, path: Vec<AreaId> },
    /// A unit attacked. `attack` and `defense` are the totals of the two rolls.
    Fought { unit: PieceId, target: PieceId, attack: i64, defense: i64, outcome: Outcome },
    /// A unit put up a building.
    Built { player: SeatId, unit: PieceId, building: PieceId, kind: Id, at: AreaId },
    /// A unit destroyed a building.
    Destroyed { player: SeatId, unit: PieceId, building: PieceId, kind: Id, at: AreaId, owner: Option<SeatId> },
    /// The building `source` created a unit.
    Recruited { player: SeatId, unit: PieceId, kind: Id, source: PieceId, at: AreaId },
    /// A player ended their turn.
    TurnEnded { player: SeatId },
    /// A player is out, for want of a Stronghold.
    Eliminated { player: SeatId },
    /// The last round is over, and the remaining players are ranked by buildings and then by resource points.
    Scored { buildings: BTreeMap<SeatId, u32>, rp: BTreeMap<SeatId, i64> },
    /// A player's standing order is now this. Secret.
    StandingSet { player: SeatId, auto_recruit: Option<Id> },
    /// The standing order was looked at, since the Stronghold had created nothing. Secret, and told even if there is
    /// no such order, so that nobody else can tell.
    StandingTried {
        player: SeatId,
        /// Why it could not be carried out.
        #[serde(default, skip_serializing_if = "is_default")]
        skipped: Option<String>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    TargetRemoved,
    AttackerRemoved,
    NoEffect,
}

impl Event {
    pub(super) fn apply(&self, state: &mut State, private: &mut Privates<Private>) {
        match self {
            Event::ArmyRaised { player, race } => _ = state.races.insert(player.clone(), race.clone()),
            Event::TurnBegan { player, .. } => {
                (state.player, state.in_progress) = (Some(player.clone()), true);
                (state.moved, state.acted, state.recruited) = Default::default();
            }
            Event::Marched { unit, .. } => _ = state.moved.insert(unit.clone()),
            Event::Fought { unit, .. } | Event::Built { unit, .. } | Event::Destroyed { unit, .. } => {
                state.acted.insert(unit.clone());
            }
            Event::Recruited { source, .. } => *state.recruited.entry(source.clone()).or_default() += 1,
            Event::TurnEnded { .. } => state.in_progress = false,
            Event::Eliminated { player } => {
                state.in_progress &= state.player.as_ref() != Some(player);
                state.out.push(player.clone());
            }
            Event::StandingSet { player, auto_recruit } => private.of(player).auto_recruit.clone_from(auto_recruit),
            Event::Scored { .. } | Event::StandingTried { .. } => {}
        }
    }

    pub(super) fn sentence(&self, names: &Names) -> Option<String> {
        Some(match self {
            Event::ArmyRaised { player, race } => format!("{} leads the {race} army.", names.seat(player)),
            Event::TurnBegan { player, round } => format!("Round {round}: {}’s turn began.", names.seat(player)),
            Event::Marched { .. } => return None,
            Event::Fought { unit, target, attack, defense, outcome } => {
                let result = match outcome {
                    Outcome::TargetRemoved => format!("{target} fell"),
                    Outcome::AttackerRemoved => format!("{unit} fell in the attempt"),
                    Outcome::NoEffect => "both stood their ground".into(),
                };
                format!("{unit} attacked {target}, {attack} against {defense}: {result}.")
            }
            Event::Built { player, unit, building, at, .. } => {
                format!("{}’s {unit} built {building} at {}.", names.seat(player), names.area(at))
            }
            Event::Destroyed { player, unit, kind, at, owner, .. } => {
                let whose = owner.as_ref().map_or("the".into(), |owner| format!("{}’s", names.seat(owner)));
                format!("{}’s {unit} destroyed {whose} {kind} at {}.", names.seat(player), names.area(at))
            }
            Event::Recruited { player, unit, source, at, .. } => {
                format!("{}’s {source} created {unit} at {}.", names.seat(player), names.area(at))
            }
            Event::TurnEnded { player } => format!("{} ended the turn.", names.seat(player)),
            Event::Eliminated { player } => {
                format!("{} has no Stronghold, and is out: their units leave the map.", names.seat(player))
            }
            Event::Scored { buildings, rp } => {
                let scores = buildings.iter().zip(rp.values());
                let scores = scores.map(|((seat, count), rp)| format!("{} {count} (with {rp} RP)", names.seat(seat)));
                format!("The last round is over. Buildings: {}.", Names::join(scores))
            }
            Event::StandingSet { player, auto_recruit } => {
                let kind = auto_recruit.as_deref().unwrap_or("nothing");
                format!("{}’s Stronghold will create {kind} when it has no other order.", names.seat(player))
            }
            Event::StandingTried { player, skipped } => {
                format!("{}’s standing order to recruit was skipped: {}.", names.seat(player), skipped.as_ref()?)
            }
        })
    }
}
