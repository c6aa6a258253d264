//! The choices for which a player may ask to be asked.

use ledger_engine::prelude::*;

/// A kind of choice.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Casualties,
    Retreat,
    DefendCards,
    Home,
    Prison,
    Disfavour,
    Vassalise,
    Reinforce,
    Position,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Question {
    pub player: SeatId,
    pub about: Topic,
    /// The fief of the battle or capture.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fief: Option<AreaId>,
    /// How many units to lose, or how much gold to pay.
    #[serde(default, skip_serializing_if = "is_default")]
    pub amount: i64,
}

impl Topic {
    pub const ALL: [Topic; 9] = [
        Topic::Casualties,
        Topic::Retreat,
        Topic::DefendCards,
        Topic::Home,
        Topic::Prison,
        Topic::Disfavour,
        Topic::Vassalise,
        Topic::Reinforce,
        Topic::Position,
    ];

    /// The orders that answer it.
    pub fn replies(self) -> &'static str {
        match self {
            Topic::Casualties => "`lose`",
            Topic::Retreat => "`retreat` or `fight on`",
            Topic::DefendCards => "`defend`",
            Topic::Home | Topic::Prison => "`choose castle`",
            Topic::Disfavour => "`obey` or `ignore`",
            Topic::Vassalise => "`vassalise` or `spare`",
            Topic::Reinforce => "`reinforce`",
            Topic::Position => "`choose position`",
        }
    }
}
