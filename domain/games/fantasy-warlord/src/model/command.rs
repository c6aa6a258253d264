//! The orders that a player sends.

use ledger_engine::prelude::*;

use super::{Code, EventCard, Facing, Force, Item, Kind, Orders, Side, Spell, Tactic};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Enter the game as winter opens.
    Enter(#[schema(inline)] Entrance),
    /// Give up all that you have as winter opens, and enter again as a new player.
    Restart(#[schema(inline)] Entrance),
    /// Leave the game. Your forces are removed and your holdings turn neutral.
    Leave {},
    /// Send a hero on a quest: as winter opens, instead of an event card, or on your turn if he is at ruins.
    Quest { hero: PieceId },
    /// Play your event card, in secret. What you leave out takes its default.
    Play(#[schema(inline)] Play),
    /// Discard your event card unseen.
    Discard {},
    /// Vote on a crusade.
    Vote { yes: bool },
    /// Choose one of the three wilderness cards that a black Two has dealt you.
    Choose {
        /// Its id, or its rank and suit, such as `KH`.
        card: CardId,
    },
    /// Disband stands or ships before their maintenance is paid.
    Disband { hex: AreaId, pieces: Force },
    /// Order a winter purchase, in secret. It is made when everyone is `done`.
    Buy(#[schema(inline)] Purchase),
    /// Turn buildings into infantry, on your turn or among your purchases. Needs the `militia` tactic.
    Militia(#[schema(inline)] Levy),
    /// Take back this winter's purchases, or the units that you have deployed so far.
    Cancel {},
    /// Bid for this season's initiative, in secret. You pay the bid for each leader who moves.
    Bid { number: u32 },
    /// March leaders, and stands with them.
    March(#[schema(inline)] March),
    /// Sail with leaders, ships and stands.
    Sail(#[schema(inline)] Sail),
    /// When asked, say how many ships ride out a storm. The others beach.
    FaceStorm(#[schema(inline)] StormPlan),
    /// Attack the force outside your castle with its garrison.
    Sally { castle: AreaId },
    /// Pillage a city that you took this year.
    Pillage { city: AreaId },
    /// Destroy one building of a city that you took this year.
    Destroy { city: AreaId },
    /// Deploy one unit for a battle, in secret. When you are `done`, the standing plan deploys the rest.
    Deploy(#[schema(inline)] Posting),
    /// Move one unit on the battlefield.
    Move {
        unit: u32,
        /// Each hex that it enters, in order.
        #[serde(default, skip_serializing_if = "is_default")]
        path: Vec<AreaId>,
        /// The way it faces at the end. Unless it is skirmishing, east or west is a flank turn, and its own edge is
        /// a turn to the rear for good.
        #[serde(default, skip_serializing_if = "is_default")]
        face: Option<Facing>,
    },
    /// Have a unit shoot at an enemy unit when you are `done`.
    Shoot { unit: u32, target: u32 },
    /// Have your wizard cast a spell instead of shooting. `mist` needs no order: it covers a retreat.
    Cast {
        spell: Spell,
        /// The number of an enemy unit or, for `ward`, of your own.
        target: u32,
    },
    /// Leave the battlefield, at the start of your turn. The victor pursues.
    Retreat {},
    /// Hand the rest of this battle to the standing battle plan.
    Plan {},
    /// Finish your part of this step: the opening of winter, purchases, your turn, deployment or a battle turn.
    Done {},
    /// Set standing orders, in secret. What you leave out stays as it was.
    Standing(#[schema(inline)] Orders),
    /// Move, turn, weaken or remove a unit on the battlefield. Moderator only.
    OverrideUnit(#[schema(inline)] UnitOverride),
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Entrance {
    /// 1 to 5 on the mainland (first winter only), 6 or 7 in the east, 8 by sea. Left out, the first open to you.
    pub slot: Option<u32>,
    /// Left out, a hero, or a wizard if you name spells.
    pub leader: Option<Leader>,
    /// A wizard's two spells. Left out, `fireball` and `mist`.
    #[serde(skip_serializing_if = "is_default")]
    pub spells: Vec<Spell>,
    /// Your stands and ships. Left out, the scenario's.
    pub force: Option<Force>,
    /// Your first tactic, if the scenario gives one.
    pub tactic: Option<Tactic>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Leader {
    Hero,
    Wizard,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Play {
    /// The card that you mean. The order is refused if you hold another.
    pub card: Option<EventCard>,
    /// For a King, Queen or Jack.
    pub tactic: Option<Tactic>,
    /// The city, castle, hex or homeland that the card acts on.
    pub hex: Option<AreaId>,
    /// For a Nine: whether to take the tax.
    pub tax: Option<bool>,
    /// For the Ace of spades: the wizard's two spells.
    #[serde(skip_serializing_if = "is_default")]
    pub spells: Vec<Spell>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Purchase {
    pub item: Item,
    /// Left out, one.
    #[schema(minimum = 1, maximum = 10000)]
    pub number: Option<u32>,
    /// Where it goes. Left out, troops and leaders go to your home, or else your first city.
    pub hex: Option<AreaId>,
    /// At half price, after a black Eight.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mercenary: bool,
    /// A wizard's two spells. Left out, `fireball` and `mist`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spells: Vec<Spell>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Levy {
    pub city: AreaId,
    #[schema(minimum = 1)]
    pub buildings: u32,
    /// The LI and MI to raise. Left out, as many MI as the buildings pay for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stands: Option<Force>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct March {
    pub leaders: Vec<PieceId>,
    /// Each hex entered, in order.
    pub path: Vec<AreaId>,
    /// Left out, all your stands there that have not moved.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stands: Option<Force>,
    /// In place of `stands`: one kind that stays behind, while all the others go.
    #[serde(default, skip_serializing_if = "is_default")]
    pub except: Option<Kind>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Sail {
    /// Those with the fleet, and any who come aboard at `fetch`.
    pub leaders: Vec<PieceId>,
    /// Each sea entered, in order. Left out, the shortest way to `land`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seas: Vec<AreaId>,
    /// Where to unload. Left out, the fleet stays at sea.
    pub land: Option<AreaId>,
    /// Left out, all your ships there that have not moved.
    pub ships: Option<u32>,
    /// Left out, all your stands there that have not moved. A fleet that leaves a coast to `fetch` and `land` takes none.
    pub stands: Option<Force>,
    /// A coast on the way, at which to load. Each loading and unloading is one of a season's two actions.
    pub fetch: Option<AreaId>,
    /// The stands to load there. Left out, all that have not moved.
    pub cargo: Option<Force>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct StormPlan {
    /// How many ships ride it out.
    pub ride: u32,
    /// Where the others beach. Left out, as your standing orders say.
    pub beach: Option<AreaId>,
    /// The stands on the ships that beach. Left out, as many as those carry.
    pub stands: Option<Force>,
    /// The leaders on the ships that beach. The others stay with any that ride.
    #[serde(default, skip_serializing_if = "is_default")]
    pub leaders: Vec<PieceId>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct UnitOverride {
    pub side: Side,
    pub unit: u32,
    /// An empty hex of the battlefield.
    pub hex: Option<AreaId>,
    pub face: Option<Facing>,
    /// Its stands, and 0 removes it. The difference joins its army's losses, or comes back from them.
    pub stands: Option<u32>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Posting {
    pub code: Code,
    /// A hex of the battlefield, such as `1203`.
    pub hex: AreaId,
    /// Left out, a full unit, or as many as are left.
    pub stands: Option<u32>,
    /// Which hero, if you have several.
    pub leader: Option<PieceId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub skirmish: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shieldwall: bool,
}

impl Purchase {
    pub fn of(item: Item, number: u32, hex: &AreaId) -> Purchase {
        Purchase { item, number: Some(number), hex: Some(hex.clone()), mercenary: false, spells: Vec::new() }
    }
}
