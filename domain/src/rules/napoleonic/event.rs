//! What the game remembers beyond the table, and the events that change it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Orders;
use super::council::Council;
use super::dice::CountedDie;
use super::scenario::Edge;
use crate::rules::{Privates, Standing};
use crate::table::{Modifier, is_default};
use crate::{AreaId, Id, PieceId, SeatId};

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct State {
    /// Each player's own edge of the board.
    pub edges: BTreeMap<SeatId, Edge>,
    /// The players who have chosen a council.
    pub sealed: BTreeSet<SeatId>,
    /// The councils, once both are revealed.
    pub councils: BTreeMap<SeatId, Council>,
    /// The turn that is being played.
    pub turn: Option<Play>,
    /// By attacker and then by target, the last finished turn with a melee attack.
    pub melees: BTreeMap<PieceId, BTreeMap<PieceId, u32>>,
}

/// What has happened in one turn.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Play {
    pub player: SeatId,
    pub ordered: BTreeSet<PieceId>,
    /// Following up is moving, and retreating is not.
    pub moved: BTreeSet<PieceId>,
    pub attacked: BTreeSet<PieceId>,
    /// By attacker, the targets of its melee attacks.
    pub melees: BTreeMap<PieceId, BTreeSet<PieceId>>,
    /// The players who have played their tactical card.
    pub tactics: BTreeSet<SeatId>,
    /// The dice that a tactical card adds to a unit's first attack.
    pub bonus_dice: BTreeMap<PieceId, Modifier>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Private {
    /// The council chosen, until it is revealed.
    pub council: Option<Council>,
    #[schema(inline)]
    pub standing: Standing<Orders>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// A player took the army on this edge of the board.
    Deployed { player: SeatId, edge: Edge },
    /// A player chose a council. `council_chosen` follows with the council itself.
    CouncilSealed { player: SeatId },
    /// The council just chosen. Secret.
    CouncilChosen { player: SeatId, council: Council },
    /// A council came into the open.
    CouncilFormed { player: SeatId, council: Council },
    /// A player's turn began.
    TurnBegan { player: SeatId, turn: u32 },
    /// The command card just played orders these units.
    Ordered { player: SeatId, units: Vec<PieceId> },
    /// A unit made its move for the turn, through these hexes.
    Marched { unit: PieceId, from: AreaId, path: Vec<AreaId> },
    /// A heavy gun that was set up has moved.
    GunLimbered { unit: PieceId },
    /// A limbered gun has spent its owner's turn setting up.
    GunSetUp { unit: PieceId },
    /// The tactical card just played adds dice to a unit's first attack.
    Reinforced { player: SeatId, card: Id, unit: PieceId, dice: u32 },
    /// The tactical card just played makes a unit bold for one attack. It may ignore this many flags, and one more if
    /// its friends make it bold too.
    StoodFirm { player: SeatId, card: Id, unit: PieceId, flags: u32 },
    /// A unit is about to roll against another. `dice` says where each of its dice comes from.
    Engaged {
        unit: PieceId,
        target: PieceId,
        blow: Blow,
        range: u32,
        #[serde(default, skip_serializing_if = "is_default")]
        charging: bool,
        dice: Vec<Modifier>,
    },
    /// What each die just rolled counts as, and by which rule.
    DiceCounted { unit: PieceId, target: PieceId, dice: Vec<CountedDie> },
    /// A unit faced flags. It ignored some, retreated along `path`, and loses a figure for each that is `blocked`.
    Flagged { unit: PieceId, flags: u32, ignored: u32, path: Vec<AreaId>, blocked: u32 },
    /// A unit lost figures, to hits or for want of a retreat. With none `left`, it is eliminated.
    FiguresLost { unit: PieceId, lost: u32, left: u32 },
    /// A unit that won a melee took a step: into the vacated hex, or in pursuit.
    FollowedUp { unit: PieceId, to: AreaId },
    /// A player ended their turn.
    TurnEnded { player: SeatId, turn: u32 },
    /// The last turn is over, and the players are ranked by banners and then by figures.
    Scored { banners: BTreeMap<SeatId, i64>, figures: BTreeMap<SeatId, i64> },
    /// A player set standing orders, for one unit or for the army. Secret.
    StandingSet {
        player: SeatId,
        #[serde(default, skip_serializing_if = "is_default")]
        unit: Option<PieceId>,
        orders: Orders,
    },
}

/// An ordered `attack`, the `bonus_attack` of a pursuit, or a bold unit's `fight_back`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Blow {
    Attack,
    BonusAttack,
    FightBack,
}

impl Event {
    pub(super) fn apply(&self, state: &mut State, private: &mut Privates<Private>) {
        match self {
            Event::Deployed { player, edge } => _ = state.edges.insert(player.clone(), *edge),
            Event::CouncilSealed { player } => _ = state.sealed.insert(player.clone()),
            Event::CouncilChosen { player, council } => private.of(player).council = Some(council.clone()),
            Event::CouncilFormed { player, council } => {
                private.of(player).council = None;
                state.councils.insert(player.clone(), council.clone());
            }
            Event::TurnBegan { player, .. } => {
                let (ordered, moved, attacked, melees, tactics, bonus_dice) = Default::default();
                state.turn =
                    Some(Play { player: player.clone(), ordered, moved, attacked, melees, tactics, bonus_dice });
            }
            Event::TurnEnded { turn, .. } => {
                for (unit, targets) in state.turn.take().into_iter().flat_map(|play| play.melees) {
                    state.melees.entry(unit).or_default().extend(targets.into_iter().map(|target| (target, *turn)));
                }
            }
            Event::StandingSet { player, unit, orders } => private.of(player).standing.set(unit.as_ref(), orders),
            _ => state.turn.iter_mut().for_each(|play| play.apply(self)),
        }
    }
}

impl Play {
    fn apply(&mut self, event: &Event) {
        match event {
            Event::Ordered { units, .. } => self.ordered.extend(units.iter().cloned()),
            Event::Marched { unit, .. } | Event::FollowedUp { unit, .. } => _ = self.moved.insert(unit.clone()),
            Event::Reinforced { player, card, unit, dice } => {
                self.tactics.insert(player.clone());
                self.bonus_dice.insert(unit.clone(), Modifier { name: card.to_string(), value: (*dice).into() });
            }
            Event::StoodFirm { player, .. } => _ = self.tactics.insert(player.clone()),
            Event::Engaged { unit, target, range, blow: Blow::Attack | Blow::BonusAttack, .. } => {
                self.attacked.insert(unit.clone());
                self.bonus_dice.remove(unit);
                if *range <= 1 {
                    self.melees.entry(unit.clone()).or_default().insert(target.clone());
                }
            }
            _ => {}
        }
    }
}
