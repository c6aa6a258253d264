//! The scenario's `rules` section: every number that an owner of the game may want to replace.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;

use super::Stance;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// In the opening player order.
    pub factions: Vec<Faction>,
    /// What changes with fewer players than factions.
    #[serde(default)]
    pub smaller_games: Vec<SmallerGame>,
    /// The most towns that one player can hold.
    #[schema(minimum = 1)]
    pub garrisons: u32,
    /// The influence points that each player has at the start of every turn.
    #[schema(maximum = 1000)]
    pub influence: u32,
    /// The gold that a town pays.
    pub income: ByWalls,
    pub war: Season,
    pub peace: Season,
    pub prices: Prices,
    pub stock: Stock,
    /// The most cards in a hand when the purchases end.
    pub hand_limit: u32,
    /// The most towns taken by road in one expansion.
    #[schema(minimum = 1, maximum = 100)]
    pub expansions: u32,
    /// What a town adds to its defence, and what an uprising must beat.
    pub defence: ByWalls,
    /// What a mountain adds to the defence.
    #[schema(maximum = 1000)]
    pub mountain: u32,
    /// What an Engineer takes off a town's defence.
    #[schema(maximum = 1000)]
    pub engineer: u32,
    /// The town that Foreign Intervention takes, for each face of its die.
    pub intervention: Vec<AreaId>,
    /// A foreign town defends as if with a yellow card of this value.
    #[schema(maximum = 1000)]
    pub foreign_card: u32,
    pub prestige: Prestige,
    /// The turns after which a die may end the game.
    #[serde(default)]
    pub early_ends: Vec<EarlyEnd>,
    #[schema(minimum = 1, maximum = 1000)]
    pub last_turn: u32,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Faction {
    /// A seat with this id plays this faction. The other seats take the other factions in order.
    pub id: Id,
    pub name: String,
    /// Where it starts.
    pub towns: Vec<AreaId>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SmallerGame {
    pub players: u32,
    /// The factions that are not played.
    pub without: Vec<Id>,
    /// The towns that are out of the game.
    #[serde(default)]
    pub closed: Vec<AreaId>,
    /// The provinces that score nothing under the reading `all_five`.
    #[serde(default)]
    pub barred: Vec<Id>,
    /// Left out, the prices are those of the full game.
    pub prices: Option<Prices>,
    /// Left out, the towns of Foreign Intervention are those of the full game.
    pub intervention: Option<Vec<AreaId>>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ByWalls {
    #[schema(maximum = 1000)]
    garrison: u32,
    #[schema(maximum = 1000)]
    castle: u32,
    #[schema(maximum = 1000)]
    fortress: u32,
}

/// What a turn of War, or of Peace, brings.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Season {
    /// Battle cards dealt to each player.
    #[schema(maximum = 100)]
    pub cards: u32,
    /// Event tiles drawn.
    #[schema(maximum = 20)]
    pub tiles: u32,
    /// The most attacks by each player. Left out, there is no limit.
    pub attacks: Option<u32>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Prices {
    #[schema(maximum = 1000)]
    pub card: u32,
    #[schema(maximum = 1000)]
    pub castle: u32,
    #[schema(maximum = 1000)]
    pub fortress: u32,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Stock {
    /// A fortress keeps its castle in use.
    pub castles: u32,
    pub fortresses: u32,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Prestige {
    /// For holding all of a province at the end of a turn.
    pub province: u32,
    /// The provinces that score another amount.
    #[serde(default)]
    pub provinces: BTreeMap<Id, u32>,
    /// For winning a Big Battle or a Naval Engagement.
    pub battle: u32,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct EarlyEnd {
    pub turn: u32,
    /// The turn is the last if a d6 shows this or more.
    #[schema(minimum = 1, maximum = 6)]
    pub roll: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Walls {
    Garrison,
    Castle,
    Fortress,
}

impl Walls {
    /// Also the kind of the piece that stands for a castle or a fortress.
    pub fn name(self) -> &'static str {
        match self {
            Walls::Garrison => "garrison",
            Walls::Castle => "castle",
            Walls::Fortress => "fortress",
        }
    }
}

impl Rules {
    pub(crate) fn smaller_game(&self, players: usize) -> Option<&SmallerGame> {
        self.smaller_games.iter().find(|smaller| smaller.players as usize == players)
    }

    /// JA-22 to JA-24: the factions that this many players choose from.
    pub(crate) fn factions_for(&self, players: usize) -> Vec<&Faction> {
        let without = self.smaller_game(players).map_or(&[][..], |smaller| &smaller.without);
        self.factions.iter().filter(|faction| !without.contains(&faction.id)).collect()
    }

    pub(crate) fn prices_for(&self, players: usize) -> &Prices {
        self.smaller_game(players).and_then(|smaller| smaller.prices.as_ref()).unwrap_or(&self.prices)
    }

    pub(crate) fn intervention_for(&self, players: usize) -> &[AreaId] {
        self.smaller_game(players).and_then(|smaller| smaller.intervention.as_ref()).unwrap_or(&self.intervention)
    }

    pub(crate) fn season(&self, stance: Option<Stance>) -> &Season {
        if stance == Some(Stance::War) { &self.war } else { &self.peace }
    }
}

impl ByWalls {
    pub(crate) fn of(&self, walls: Walls) -> i64 {
        i64::from(match walls {
            Walls::Garrison => self.garrison,
            Walls::Castle => self.castle,
            Walls::Fortress => self.fortress,
        })
    }
}
