//! What happens in the campaign, beyond what the table's own events tell.

use std::collections::BTreeMap;

use ledger_engine::prelude::*;
use ledger_engine::ruleset::Lapse;

use super::{
    Aim, Army, Blow, Cell, Ending, Facing, Fleet, Force, Horde, Item, Move, Orders, Party, Play, Played, Posting,
    Season, Side, Spell, Step, Tactic, Terrain, Unit, WinterOrder,
};

/// Where a `player` may be a non-player army, it is named such as `barbarians 1`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// A season began. Winter begins the year.
    SeasonBegan { year: u32, season: Season },
    /// A step of the season began.
    StepBegan { step: Step },
    /// A player or non-player army finished its part of the step.
    Answered { player: SeatId },
    /// A player entered the game.
    Entered { player: SeatId, slot: u32 },
    /// A player left the game, or lost all that he had.
    Left { player: SeatId, eliminated: bool },
    /// An off-board player took over a mainland slot.
    Promoted { player: SeatId, slot: u32 },
    /// A player gained leaders, stands or ships other than by purchase.
    Mustered { player: SeatId, at: AreaId, party: Party },
    /// A card founded a city.
    CityFounded { player: SeatId, city: AreaId },
    /// A home castle was strengthened.
    CastleStrengthened { player: SeatId, castle: AreaId },
    /// These cities each gained a building.
    CitiesGrew { cities: Vec<AreaId> },
    /// These players discarded their event cards unseen.
    CardsDiscarded { players: Vec<SeatId> },
    /// A player gained a tactic.
    TacticLearned { player: SeatId, tactic: Tactic },
    /// A player set standing orders. Secret.
    StandingSet { player: SeatId, orders: Orders },
    /// A player asked for a quest instead of an event card.
    QuestAsked { player: SeatId, hero: PieceId },
    /// A player sealed the play of his event card or, with no `play`, its discard. Secret.
    PlayFiled { player: SeatId, play: Option<Play> },
    /// The sealed plays came into the open, in the order in which they resolve.
    PlaysRevealed { plays: Vec<Played> },
    /// The next event card takes effect.
    CardResolved { player: SeatId, card: EventCard },
    /// A card or purchase came to nothing.
    Lapsed { player: SeatId, reason: String },
    /// A mainland player voted on a crusade.
    Voted { player: SeatId, yes: bool },
    /// A crusade formed for this year, or failed to.
    CrusadeDecided { formed: bool },
    /// Storms destroyed roads.
    RoadsDestroyed { hexes: Vec<AreaId> },
    /// Something befell a city, which lost this many `buildings`.
    CityHarmed { city: AreaId, harm: Harm, buildings: u32 },
    /// A taxed city with no garrison turned neutral.
    CityRebelled { player: SeatId, city: AreaId },
    /// Bandits will take this much of a player's income.
    IncomeCut { player: SeatId, dollars: i64 },
    /// These besieged castles were blockaded as fall ended.
    Blockaded { castles: Vec<AreaId> },
    /// A player's Vikings are worth this many points as spring opens. At 0 they have gone home.
    VikingsCounted { player: SeatId, points: i64 },
    /// Stands, ships or leaders were lost outside battle.
    Lost { player: SeatId, at: AreaId, party: Party, cause: Cause },
    /// A player ordered a purchase or militia, which will cost this much. Secret.
    PurchaseFiled { player: SeatId, order: WinterOrder, cost: i64 },
    /// A player took back his purchases or deployment. Secret.
    Cancelled { player: SeatId },
    /// A purchase was made.
    Bought {
        player: SeatId,
        item: Item,
        number: u32,
        at: AreaId,
        cost: i64,
        /// For mercenaries, their list price.
        #[serde(default, skip_serializing_if = "is_default")]
        mercenary_points: i64,
    },
    /// Buildings were turned into infantry.
    MilitiaRaised { player: SeatId, city: AreaId, buildings: u32, stands: Force },
    /// A player sealed a bid. Secret.
    BidFiled { player: SeatId, bid: u32 },
    /// A player filed a bid for the next season. Secret.
    EarlyBidFiled { player: SeatId, bid: u32 },
    /// Any bid that a player filed early is now sealed. It is told to each, so that nobody can count them. Secret.
    EarlyBidRead { player: SeatId, bid: Option<u32> },
    /// The bids came into the open.
    BidsRevealed { bids: BTreeMap<SeatId, u32> },
    /// A sea's weather for the season is known.
    WeatherFound { sea: AreaId, storm: bool },
    /// A storm has struck a fleet whose player asked to be asked.
    StormMet { fleet: Fleet },
    /// The first such storm needs no answer any more.
    StormFaced { player: SeatId },
    /// A group went from one place through these others.
    Travelled { player: SeatId, party: Party, from: AreaId, path: Vec<AreaId>, way: Way },
    /// These pieces have had their move for the season.
    Halted { player: SeatId, at: AreaId, party: Party },
    /// An unknown hex became known.
    Explored { player: SeatId, hex: AreaId, terrain: Terrain, features: Vec<Feature> },
    /// A hero's quest had this result.
    Quested { player: SeatId, hero: PieceId, result: QuestResult },
    /// A player took a city or mine.
    Captured { player: SeatId, hex: AreaId },
    /// A castle fell, and its city with it.
    CastleFell { player: SeatId, castle: AreaId, by_treachery: bool },
    /// A city was pillaged. With no `player`, by Viking raiders.
    Pillaged { player: Option<SeatId>, city: AreaId },
    /// A non-player army came into being.
    HordeRaised { horde: Horde, force: Force, at: AreaId },
    /// A barbarian army crossed the eastern edge.
    HordeEntered { horde: SeatId, at: AreaId },
    /// A non-player army took a bribe, and stopped for the season.
    HordeBribed { horde: SeatId, player: SeatId, dollars: i64 },
    /// A non-player army is no more.
    HordeGone { horde: SeatId },
    /// A battle began. `from` is where the attacker came from.
    BattleBegan { hex: AreaId, from: Option<AreaId>, attacker: Army, defender: Army },
    /// A player chose one unit's place. Secret.
    UnitFiled { player: SeatId, posting: Posting },
    /// A player sealed his deployment.
    DeploymentSealed { player: SeatId },
    /// The standing battle plan fights the rest of the battle for this player.
    PlanTookOver { player: SeatId },
    /// One side's deployment came into the open.
    Deployed { player: SeatId, units: Vec<Unit> },
    /// Units moved, one after another, in this player's turn. Enemy skirmishers may have evaded.
    UnitsMoved { player: SeatId, moves: Vec<Move> },
    /// A shot or spell was listed for the end of the turn.
    Aimed { player: SeatId, aim: Aim },
    /// A wizard cast a spell.
    SpellCast { player: SeatId, spell: Spell, target: Option<u32> },
    /// A unit's shot or melee killed.
    Struck { player: SeatId, blow: Blow },
    /// A unit with an enemy in front of it rolled no dice.
    HeldBack { player: SeatId, unit: u32, why: Restraint },
    /// A moderator changed a unit. With a `strength` of 0, it left the field.
    UnitOverridden { player: SeatId, side: Side, unit: u32, at: Cell, facing: Facing, strength: u32 },
    /// One side's battle turn ended.
    BattleTurnEnded { player: SeatId, turn: u32 },
    /// The victor pursued.
    Pursued { player: SeatId, points: u32, killed: Force },
    /// A battle ended, with these losses in all.
    BattleEnded { hex: AreaId, winner: SeatId, loser: SeatId, ending: Ending, winner_lost: Party, loser_lost: Party },
    /// The holdings were scored at the end of the game.
    Scored { scores: BTreeMap<SeatId, i64> },
    /// Time ran out for a player, whom the rest of `round` does not wait for. With no `round`, the player is back.
    LapseNoted(#[schema(inline)] Lapse),
}

/// It is `flanked` (FW-74), or is `skirmishing` in front of close order (FW-66).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Restraint {
    Flanked,
    Skirmishing,
}

/// `plague` also stops growth, and `bandits` stop income.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Harm {
    Disaster,
    Plague,
    Bandits,
    Revolt,
    Destruction,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Attrition,
    Unpaid,
    Disbanded,
    Plague,
    WinterRetreat,
    Natives,
    Storm,
    Drowned,
    NoHarbour,
    ShipsTaken,
    Siege,
    CastleFell,
    NoRetreat,
    AllianceBroken,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    March,
    Sail,
    Land,
    Beach,
    Retreat,
    /// To winter quarters, or to a new home.
    Return,
    /// From a coast, on to a fleet that has come for them.
    Embark,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    Mine,
    RichSoil,
    City,
    Ruins,
}

/// The rows of the quest table (FW-90).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum QuestResult {
    DoubleHero,
    TripleHero,
    Outlaw,
    Kingdom,
    Treasure,
    Wizard,
}

/// What an event card does. The first four resolve in this order, before all others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum EventCard {
    Misfortune,
    Plague,
    WinterRetreat,
    Treachery,
    Vikings,
    Wizard,
    Hero,
    Tactic,
    Crusade,
    Tax,
    NewCity,
    Mercenaries,
    Harvest,
    CityPlague,
    Bandits,
    Barbarians,
    Strengthen,
    Tribute,
    Discovery,
}
