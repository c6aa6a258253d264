//! What a player can order.

use ledger_engine::prelude::*;

/// A unit is named by its id, or by its hex if it stands there alone.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Move a unit, once a turn and before it acts.
    Move {
        #[schema(examples("peasants-1"))]
        unit: PieceId,
        /// The hexes entered, in order.
        #[serde(default, skip_serializing_if = "is_default")]
        path: Vec<AreaId>,
        /// Where the move ends. The ledger finds a shortest way there, after any `path`.
        to: Option<AreaId>,
    },
    /// Attack one enemy unit in an adjacent hex. This is the unit's action for the turn.
    Attack {
        #[schema(examples("spearmen-1"))]
        unit: PieceId,
        // Not a `PieceId`, so that the order reader also knows a hex here.
        #[schema(examples("miners-1"))]
        target: Id,
    },
    /// Put up a building in the unit's hex. This is the unit's action for the turn.
    Build {
        #[schema(examples("peasants-1"))]
        unit: PieceId,
        #[schema(examples("farm"))]
        building: Id,
    },
    /// Remove the building in the hex of a unit that has not moved this turn. This is the unit's action for the turn.
    Destroy {
        #[schema(examples("knights-1"))]
        unit: PieceId,
    },
    /// Create a unit. After this, no unit moves or acts until your next turn.
    Recruit {
        /// The type of unit.
        #[schema(examples("spearmen"))]
        kind: Id,
        /// The hex of the building that creates it, or its kind if you have only one. Left out, it is your Stronghold.
        source: Option<AreaId>,
        /// The Stables at which the Stronghold's cavalry appears.
        place: Option<AreaId>,
    },
    /// End your turn.
    End {},
    /// Say, in secret, what your Stronghold creates in any turn in which you recruit nothing there.
    Standing {
        /// A type of unit, or `none`.
        #[schema(examples("spearmen"))]
        auto_recruit: Id,
    },
}
