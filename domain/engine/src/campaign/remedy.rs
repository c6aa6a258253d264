//! The four remedies, and what the record says of each.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::schema::is_default;
use crate::{Actor, Id};

/// A moderator's to give. Players can `propose` one. Each may name the `dispute` that it settles.
#[serde_with::skip_serializing_none]
#[serde_with::apply(Reroll => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Remedy {
    /// Put the game back as it was just after entry `to`. Going back to just before a ruling undoes that ruling.
    Rewind { to: u64, reason: String, dispute: Option<u64> },
    /// Void one entry, and play the later ones again on the corrected game. Striking a ruling undoes it.
    Strike { seq: u64, chance: Reroll, reason: String, dispute: Option<u64> },
    /// Put another command in an entry's place, and play the later ones again.
    Amend {
        seq: u64,
        /// Any command of the game. It is judged as that entry's sender's.
        #[schema(value_type = Object)]
        command: Value,
        chance: Reroll,
        reason: String,
        dispute: Option<u64>,
    },
    /// Change how a rule is read, from now or from an earlier entry. On the open table, the option `script` is the
    /// text of the house rules.
    Reinterpret {
        option: Id,
        value: Value,
        /// The first entry to be played under the new reading.
        from: Option<u64>,
        chance: Reroll,
        reason: String,
        dispute: Option<u64>,
    },
}

/// Whether commands that are played again `keep` their dice and cards, or `reroll` them all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reroll {
    #[default]
    Keep,
    Reroll,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RemedyKind {
    Rewind,
    Strike,
    Amend,
    Reinterpret,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Ruled {
    pub remedy: RemedyKind,
    pub reason: String,
    /// The game is again as it was just after this entry.
    pub base: u64,
    /// The entries that are now void.
    pub voids: Vec<u64>,
    /// The void entries that are in effect again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub restores: Vec<u64>,
    /// The entry struck, amended or reinterpreted from, by the `seq` at which its command was first played.
    pub target: Option<u64>,
    /// How many entries follow in this ruling's commit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replayed: u64,
    /// The entries whose commands were no longer legal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dropped: Vec<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub chance: Reroll,
    pub dispute: Option<u64>,
}

/// A remedy on record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    pub seq: u64,
    pub at: String,
    /// Who made it, or proposed it.
    pub actor: Actor,
    pub proposal: Option<u64>,
    pub ruled: Ruled,
}

impl Reroll {
    pub fn keeps(self) -> bool {
        self == Reroll::Keep
    }
}

impl Ruling {
    /// The last entry of its commit.
    pub fn end(&self) -> u64 {
        self.seq.saturating_add(self.ruled.replayed)
    }
}

impl Remedy {
    pub(crate) fn kind(&self) -> RemedyKind {
        match self {
            Remedy::Rewind { .. } => RemedyKind::Rewind,
            Remedy::Strike { .. } => RemedyKind::Strike,
            Remedy::Amend { .. } => RemedyKind::Amend,
            Remedy::Reinterpret { .. } => RemedyKind::Reinterpret,
        }
    }

    /// The reason, and the dispute that it settles.
    pub(crate) fn grounds(&self) -> (&str, Option<u64>) {
        let (Remedy::Rewind { reason, dispute, .. }
        | Remedy::Strike { reason, dispute, .. }
        | Remedy::Amend { reason, dispute, .. }
        | Remedy::Reinterpret { reason, dispute, .. }) = self;
        (reason, *dispute)
    }

    pub(crate) fn chance(&self) -> Reroll {
        match self {
            Remedy::Rewind { .. } => Reroll::Keep,
            Remedy::Strike { chance, .. } | Remedy::Amend { chance, .. } | Remedy::Reinterpret { chance, .. } => {
                *chance
            }
        }
    }
}
