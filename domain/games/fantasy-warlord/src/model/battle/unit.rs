//! What fights on the battlefield, and how each kind moves and is hit (FW-28, FW-60).

use ledger_engine::prelude::*;

use super::{Cell, Facing};
use crate::model::{Kind, LEADER_SPEED, LongbowBase, Spell, Tactic, word};

/// The attacker starts in the south, and moves first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Attacker,
    Defender,
}

/// What a unit fights as. SL (slingers), PK (pikemen), LB (longbowmen), HA (horse archers) and KN (knights) are roles
/// that need their tactics. VK are Viking MI.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub enum Code {
    PK,
    HI,
    MI,
    VK,
    KN,
    HC,
    LI,
    LC,
    SL,
    BW,
    LB,
    HA,
    #[serde(rename = "hero")]
    Hero,
    #[serde(rename = "wizard")]
    Wizard,
}

/// One hex's worth of troops, or one leader.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, derive_more::Display)]
#[display("unit {number} ({})", self.troops())]
pub struct Unit {
    pub side: Side,
    pub number: u32,
    pub code: Code,
    /// Its stands or, for a leader, the kills that he can take.
    pub strength: u32,
    pub at: Cell,
    pub facing: Facing,
    /// What its stands are on the campaign map.
    pub kind: Option<Kind>,
    pub leader: Option<PieceId>,
    /// A leader's melee dice.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prowess: u32,
    /// The spells that a wizard has not yet cast.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spells: Vec<Spell>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stance: Stance,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Stance {
    #[serde(skip_serializing_if = "is_default")]
    pub skirmish: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub shieldwall: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub stakes: bool,
    /// It has turned to the rear, for good.
    #[serde(skip_serializing_if = "is_default")]
    pub fleeing: bool,
    /// It has moved in this turn or, in the enemy's turn, evaded.
    #[serde(skip_serializing_if = "is_default")]
    pub moved: bool,
    /// A friend has passed through it in this turn, so it must stay still.
    #[serde(skip_serializing_if = "is_default")]
    pub passed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub held: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub warded: bool,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Attacker, Side::Defender];

    pub fn enemy(self) -> Side {
        if self == Side::Attacker { Side::Defender } else { Side::Attacker }
    }

    /// The way that its units face at the start.
    pub fn forward(self) -> Facing {
        if self == Side::Attacker { Facing::North } else { Facing::South }
    }
}

impl Code {
    /// FW-84: the codes of stands, in the order in which the plan numbers them.
    pub const STANDS: [Code; 12] = {
        use Code::*;
        [PK, HI, MI, VK, KN, HC, LI, LC, SL, BW, LB, HA]
    };

    /// The stands that it is drawn from. A leader has none.
    pub fn kind(self, longbows: LongbowBase) -> Option<Kind> {
        Some(match self {
            Code::LI | Code::SL => Kind::LI,
            Code::MI => Kind::MI,
            Code::VK => Kind::VK,
            Code::LB if longbows == LongbowBase::Heavy => Kind::HI,
            Code::BW | Code::LB => Kind::BW,
            Code::HI | Code::PK => Kind::HI,
            Code::LC | Code::HA => Kind::LC,
            Code::HC | Code::KN => Kind::HC,
            Code::Hero | Code::Wizard => return None,
        })
    }

    /// How a kind fights with no tactic.
    pub fn usual(kind: Kind) -> Option<Code> {
        let usual = [Code::LI, Code::MI, Code::VK, Code::BW, Code::HI, Code::LC, Code::HC];
        usual.into_iter().find(|code| code.kind(LongbowBase::Heavy) == Some(kind))
    }

    /// The tactic that a role needs, and its rule.
    pub fn needs(self) -> Option<(Tactic, &'static str)> {
        match self {
            Code::SL => Some((Tactic::Slingers, "FW-56")),
            Code::HA => Some((Tactic::CompositeBows, "FW-56")),
            Code::LB => Some((Tactic::Longbow, "FW-56")),
            Code::KN => Some((Tactic::Lances, "FW-57")),
            Code::PK => Some((Tactic::Pikes, "FW-57")),
            _ => None,
        }
    }

    pub fn speed(self) -> u32 {
        self.kind(LongbowBase::Bowmen).map_or(LEADER_SPEED, |kind| kind.speed(false))
    }

    pub fn is_leader(self) -> bool {
        matches!(self, Code::Hero | Code::Wizard)
    }

    pub fn may_skirmish(self) -> bool {
        matches!(self, Code::LI | Code::SL | Code::LC | Code::HA)
    }

    pub fn is_light(self) -> bool {
        self.may_skirmish() || self.is_leader()
    }

    pub fn is_cavalry(self) -> bool {
        matches!(self, Code::LC | Code::HA | Code::HC | Code::KN)
    }

    pub fn may_form_wall(self) -> bool {
        matches!(self, Code::MI | Code::VK | Code::HI)
    }

    /// Its row of the melee table, from 0.
    pub fn melee_row(self) -> usize {
        match self {
            Code::LI | Code::Wizard => 0,
            Code::SL => 1,
            Code::MI | Code::VK => 2,
            Code::HI => 3,
            Code::PK => 4,
            Code::BW | Code::LB => 5,
            Code::LC => 6,
            Code::HA => 7,
            Code::HC => 8,
            Code::KN => 9,
            Code::Hero => 10,
        }
    }

    /// Its column of both tables, from 0.
    pub fn column(self) -> usize {
        match self {
            Code::SL | Code::BW | Code::LB => 0,
            Code::LI | Code::Wizard => 1,
            Code::MI | Code::VK => 2,
            Code::HI => 3,
            Code::PK => 4,
            Code::LC => 5,
            Code::HA => 6,
            Code::HC => 7,
            Code::KN => 8,
            Code::Hero => 9,
        }
    }
}

impl Unit {
    pub fn front(&self) -> Cell {
        self.at.toward(self.facing)
    }

    /// FW-62.
    pub fn touches(&self, other: &Unit) -> bool {
        self.side != other.side && (self.front() == other.at || other.front() == self.at)
    }

    pub fn stands(&self) -> u32 {
        if self.code.is_leader() { 0 } else { self.strength }
    }

    /// Such as "8 MI" or "hero-2".
    pub fn troops(&self) -> String {
        self.leader.as_ref().map_or_else(|| format!("{} {}", self.strength, word(self.code)), ToString::to_string)
    }
}
