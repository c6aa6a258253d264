//! The campaign's own events, as a player reads them.

use ledger_engine::prelude::*;

use crate::model::{
    Blow, Cause, Ending, Event, Facing, Feature, Harm, Item, Move, Pace, Party, QuestResult, Restraint, Side, Step,
    Terrain, Unit, Way, WinterOrder, word,
};
use crate::rules::winter::purchases;

/// The game's own sentences tell the seasons, and what becomes of pieces, hexes and hidden discards.
pub(crate) fn is_worth_telling(event: &TableEvent) -> bool {
    use TableEvent as T;
    match event {
        T::Placed { .. } | T::Moved { .. } | T::Changed { .. } | T::Removed { .. } => false,
        T::Claimed { .. } | T::Marked { .. } | T::Passed { .. } | T::Discarded { .. } | T::Gave { .. } => false,
        T::PhaseBegan { .. } => false,
        T::Adjusted { label, .. } => label.as_ref().is_none_or(|label| label != purchases::LABEL),
        _ => true,
    }
}

pub(crate) fn of(event: &Event, names: &Names) -> Option<String> {
    use Event as E;
    let (who, at) = (|side: &SeatId| names.seat(side).to_owned(), |place: &AreaId| names.area(place).to_owned());
    let places = |places: &[AreaId]| Names::join(places.iter().map(at));
    let sentence = match event {
        E::SeasonBegan { year, season } => format!("It is {} of year {year}", words(&word(season))),
        E::Answered { .. } | E::Halted { .. } | E::BattleTurnEnded { .. } => return None,
        E::PlaysRevealed { .. } | E::StepBegan { step: Step::Events | Step::Discovery | Step::Moves | Step::Raids } => {
            return None;
        }
        E::StepBegan { step: Step::Entries } => "Players may now enter, restart or ask for a quest".into(),
        E::StepBegan { step: Step::Cards } => "The event cards are dealt".into(),
        E::StepBegan { step: Step::Vote } => "The mainland players vote on the crusade".into(),
        E::StepBegan { step: Step::Purchases } => "Purchases are open".into(),
        E::StepBegan { step: Step::Bids } => "Bids are open".into(),
        E::Entered { player, slot } => format!("{} enters the game in slot {slot}", who(player)),
        E::Mustered { player, at: place, party } => format!("{} gains {party} at {}", who(player), at(place)),
        E::CityFounded { player, city } => format!("{} founds a city at {}", who(player), at(city)),
        E::CastleStrengthened { player, castle } => format!("{} strengthens the castle at {}", who(player), at(castle)),
        E::CitiesGrew { cities } => format!("A building is added at {}", places(cities)),
        E::CardsDiscarded { players } => format!("Nothing is played by {}", names.seats(players)),
        E::Left { player, eliminated: true } => format!("{} has nothing left, and is out", who(player)),
        E::Left { player, .. } => format!("{} leaves the game", who(player)),
        E::Promoted { player, slot } => format!("{} takes over slot {slot} and its home castle", who(player)),
        E::TacticLearned { player, tactic } => format!("{} gains the tactic of {}", who(player), words(&word(tactic))),
        E::StandingSet { player, orders } => {
            let scope = orders.at.as_ref().map(|place| format!(" at {}", at(place))).unwrap_or_default();
            format!("{} sets standing orders{scope}: {}", who(player), orders.in_words())
        }
        E::QuestAsked { player, hero } => format!("{} sends {hero} on a quest instead of taking a card", who(player)),
        E::PlayFiled { player, play } => {
            format!("{} seals the event card’s {}", who(player), if play.is_some() { "play" } else { "discard" })
        }
        E::CardResolved { player, card } => format!("{}’s card: {} ({})", who(player), card.about().1, card.about().0),
        E::Lapsed { player, reason } => format!("Nothing comes of it for {}: {reason}", who(player)),
        E::Voted { player, yes } => {
            format!("{} votes {} the crusade", who(player), if *yes { "for" } else { "against" })
        }
        E::CrusadeDecided { formed: true } => "The crusade forms: the mainland keeps the peace for this year".into(),
        E::CrusadeDecided { .. } => "There is no crusade".into(),
        E::RoadsDestroyed { hexes } => format!("Storms destroy the road at {}", places(hexes)),
        E::CityHarmed { city, harm, buildings } => harmed(&at(city), *harm, *buildings),
        E::CityRebelled { player, city } => format!("{} revolts against {}, and turns neutral", at(city), who(player)),
        E::IncomeCut { player, dollars } => format!("Bandits will take ${dollars} of {}’s income", who(player)),
        E::Blockaded { castles } => format!("Ships blockade {}", places(castles)),
        E::VikingsCounted { player, points: 0 } => format!("{}’s Vikings break off the alliance", who(player)),
        E::VikingsCounted { player, points } => format!("{}’s Vikings start the year at {points} points", who(player)),
        E::Lost { player, at: place, party, cause } => {
            format!("{} loses {party} at {} {}", who(player), at(place), because(*cause))
        }
        E::PurchaseFiled { player, order: WinterOrder::Buy(purchase), cost } => {
            let place = purchase.hex.as_ref().map_or("home, or the first place that can take it".into(), at);
            format!(
                "{} orders {} at {place}, for ${cost}",
                who(player),
                goods(purchase.item, purchase.number.unwrap_or(1))
            )
        }
        E::PurchaseFiled { player, order: WinterOrder::Militia(levy), .. } => {
            format!("{} orders militia at {}", who(player), at(&levy.city))
        }
        E::Cancelled { player } => format!("{} takes back what was sealed", who(player)),
        E::Bought { player, item, number, at: place, cost, mercenary_points } => {
            let verb = if *mercenary_points > 0 { "hires mercenaries," } else { "buys" };
            format!("{} {verb} {} at {} for ${cost}", who(player), goods(*item, *number), at(place))
        }
        E::MilitiaRaised { player, city, buildings, stands } => {
            format!("{} gives up {} at {} to raise {stands}", who(player), counted(*buildings, "building"), at(city))
        }
        E::BidFiled { player, bid } => format!("{} seals a bid of {bid}", who(player)),
        E::EarlyBidFiled { player, bid } => format!("{} files a bid of {bid} for the next season", who(player)),
        E::EarlyBidRead { .. } => return None,
        E::LapseNoted(lapse) => return Some(lapse.sentence("season", names)),
        E::BidsRevealed { bids } => {
            format!("The bids are {}", Names::join(bids.iter().map(|(seat, bid)| format!("{} {bid}", who(seat)))))
        }
        E::WeatherFound { sea, storm } => format!("There is {} storm in {}", if *storm { "a" } else { "no" }, at(sea)),
        E::StormMet { fleet } => {
            format!("The storm finds {}’s {} in {}", who(&fleet.player), fleet.party, at(&fleet.sea))
        }
        E::StormFaced { .. } => return None,
        E::HeldBack { player, unit, why: Restraint::Flanked } => {
            format!("{}’s unit {unit} is flanked, and cannot fight back (FW-74)", who(player))
        }
        E::HeldBack { player, unit, why: Restraint::Skirmishing } => {
            format!(
                "{}’s unit {unit} is skirmishing, and never attacks the front of close-order troops (FW-66)",
                who(player)
            )
        }
        E::UnitOverridden { player, unit, strength: 0, .. } => {
            format!("The moderator removes {}’s unit {unit}", who(player))
        }
        E::UnitOverridden { player, side, unit, at, facing: way, strength } => {
            format!(
                "The moderator puts {}’s unit {unit} at {at}{}, with a strength of {strength}",
                who(player),
                facing(*side, *way)
            )
        }
        E::Travelled { player, party, from, path, way } => {
            let (to, by) = path.split_last()?;
            let by = if by.is_empty() { String::new() } else { format!(" by {}", places(by)) };
            let verb = ["marches", "sails", "lands", "beaches", "retreats", "returns", "embarks"][*way as usize];
            let to = format!("{} {}", if matches!(way, Way::Land | Way::Beach) { "at" } else { "to" }, at(to));
            format!("{} {verb} from {}{by} {to} with {party}", who(player), at(from))
        }
        E::Explored { player, hex, terrain, features } => {
            let found = std::iter::once(land(*terrain)).chain(features.iter().map(|feature| found(*feature)));
            format!("{} explores {}, and finds {}", who(player), at(hex), Names::join(found))
        }
        E::Quested { player, hero, result } => format!("{}’s {hero} {}", who(player), quest(*result)),
        E::Captured { player, hex } => format!("{} takes {}", who(player), at(hex)),
        E::CastleFell { player, castle, by_treachery } => {
            format!(
                "The castle at {} falls to {}{}",
                at(castle),
                who(player),
                if *by_treachery { " by treachery" } else { "" }
            )
        }
        E::Pillaged { player, city } => {
            format!("{} is pillaged by {}", at(city), player.as_ref().map_or("Viking raiders".into(), who))
        }
        E::HordeRaised { horde, force, at: place } => {
            let when = if horde.gathering.is_some() { "will enter in spring at" } else { "appears at" };
            format!("A new army, {}, {when} {} with a hero and {force}", horde.name, at(place))
        }
        E::HordeEntered { horde, at: place } => format!("{horde} crosses the eastern edge at {}", at(place)),
        E::HordeBribed { horde, player, dollars } => format!("{} pays {horde} ${dollars} to stay away", who(player)),
        E::HordeGone { horde } => format!("{horde} is gone from the land"),
        E::BattleBegan { hex, attacker, defender, .. } => {
            let (one, other) = (who(&attacker.owner), who(&defender.owner));
            format!(
                "Battle at {}: {one}, with {}, attacks {other}, with {}",
                at(hex),
                attacker.party.ashore(),
                defender.party
            )
        }
        E::UnitFiled { player, posting } => {
            format!("{} will deploy {} at {}", who(player), word(posting.code), posting.hex)
        }
        E::DeploymentSealed { player } => format!("{} has deployed", who(player)),
        E::PlanTookOver { player } => format!("The standing plan takes over {}’s army", who(player)),
        E::Deployed { player, units } => format!("{} deploys {}", who(player), Names::join(units.iter().map(posted))),
        E::UnitsMoved { player, moves } => format!("{} moves: {}", who(player), Names::join(moves.iter().map(moved))),
        E::Aimed { player, aim } => {
            let shot = aim.spell.map_or("a shot".into(), word);
            format!("{}’s unit {} readies {shot} for unit {}", who(player), aim.unit, aim.target)
        }
        E::SpellCast { player, spell, target } => {
            let on = target.map_or("to cover the retreat".into(), |target| format!("on unit {target}"));
            format!("{}’s wizard casts {} {on}", who(player), word(spell))
        }
        E::Struck { player, blow } => format!("{}’s unit {} {}", who(player), blow.unit, struck(blow)),
        E::Pursued { player, points, killed } => {
            format!("{} pursues with {}, and kills {killed}", who(player), counted(*points, "point"))
        }
        E::BattleEnded { hex, winner, loser, ending, winner_lost, loser_lost } => {
            let (winner, loser, how) = (who(winner), who(loser), ended(*ending));
            let (one, other) = (losses(winner_lost), losses(loser_lost));
            format!(
                "{winner} wins the battle at {}, as {loser} {how}. {winner} lost {one}; {loser} lost {other}",
                at(hex)
            )
        }
        E::Scored { scores } => {
            format!(
                "The scores are {}",
                Names::join(scores.iter().map(|(seat, score)| format!("{} {score}", who(seat))))
            )
        }
    };
    Some(sentence + ".")
}

pub(super) fn goods(item: Item, number: u32) -> String {
    match (item, number) {
        (Item::Ship, _) => counted(number, "ship"),
        (Item::Hero, 2..) => format!("{number} heroes"),
        (Item::Road, 2..) => format!("{number} roads"),
        (Item::City, 2..) => format!("{number} cities"),
        (Item::Hero | Item::Wizard | Item::Road | Item::City, _) => format!("a {}", word(item)),
        _ => format!("{number} {}", word(item)),
    }
}

fn losses(party: &Party) -> String {
    if party.can_fight() { party.to_string() } else { "nothing".into() }
}

fn harmed(city: &str, harm: Harm, buildings: u32) -> String {
    let lost = counted(buildings, "building");
    match harm {
        Harm::Disaster => format!("Disaster costs {city} {lost}"),
        Harm::Plague => format!("Plague costs {city} {lost} and this winter’s growth"),
        Harm::Bandits => format!("Bandits keep {city} from paying this winter"),
        Harm::Revolt => format!("A revolt at {city} is put down, at the cost of {lost}"),
        Harm::Destruction => format!("A building is destroyed at {city}"),
    }
}

fn because(cause: Cause) -> &'static str {
    match cause {
        Cause::Attrition => "to winter attrition",
        Cause::Unpaid => "for want of pay",
        Cause::Disbanded => "by disbanding",
        Cause::Plague => "to the plague",
        Cause::WinterRetreat => "in the winter retreat",
        Cause::Natives => "to hostile natives",
        Cause::Storm => "in the storm",
        Cause::Drowned => "for want of ships",
        Cause::NoHarbour => "for want of a harbour",
        Cause::ShipsTaken => "to the enemy ashore",
        Cause::Siege => "in the siege",
        Cause::CastleFell => "with the castle",
        Cause::NoRetreat => "for want of a retreat",
        Cause::AllianceBroken => "as the Vikings go home",
    }
}

fn land(terrain: Terrain) -> &'static str {
    ["nothing", "clear land", "forest", "swamp", "mountains", "a mountain pass", "impassable mountains"]
        [terrain as usize]
}

fn found(feature: Feature) -> &'static str {
    ["a silver mine", "rich soil", "a city", "ruins"][feature as usize]
}

fn quest(result: QuestResult) -> &'static str {
    match result {
        QuestResult::DoubleHero => "learns to fight as two heroes",
        QuestResult::TripleHero => "learns to fight as three heroes",
        QuestResult::Outlaw => "turns outlaw",
        QuestResult::Kingdom => "leaves to found a kingdom",
        QuestResult::Treasure => "finds treasure",
        QuestResult::Wizard => "meets a wizard",
    }
}

fn ended(ending: Ending) -> &'static str {
    ["retreats", "has no unit left on the field", "runs out of time", "is no longer there"][ending as usize]
}

pub(crate) fn posted(unit: &Unit) -> String {
    let stance = unit.stance;
    let stances =
        [(stance.skirmish, " skirmishing"), (stance.shieldwall, " in shieldwall"), (stance.fleeing, " fleeing")];
    let stance: String = stances.into_iter().filter_map(|(holds, words)| holds.then_some(words)).collect();
    format!("{unit}{stance} at {}{}", unit.at, facing(unit.side, unit.facing))
}

/// Said only of a unit that has turned.
fn facing(side: Side, facing: Facing) -> String {
    if facing == side.forward() { String::new() } else { format!(" facing {}", word(facing)) }
}

fn moved(made: &Move) -> String {
    let facing = facing(made.side, made.facing);
    match (made.to, made.pace) {
        (None, _) => format!("unit {} flees the field", made.unit),
        (Some(to), Pace::Ordered) => format!("unit {} to {to}{facing}", made.unit),
        (Some(to), Pace::Evading) => format!("(enemy unit {} evades to {to})", made.unit),
        (Some(to), Pace::Fleeing) => format!("unit {} flees to {to}", made.unit),
    }
}

fn struck(blow: &Blow) -> String {
    let (code, target) = (word(blow.target_code), blow.target);
    match (blow.target_code.is_leader(), blow.left) {
        (true, 0) => format!("kills the enemy {code}, unit {target}"),
        (true, _) => format!("wounds the enemy {code}, unit {target}"),
        (false, 0) => format!("kills the last {} {code} of enemy unit {target}", blow.kills),
        (false, left) => {
            let wall = if blow.breaks_wall { " and no shieldwall" } else { "" };
            format!("kills {} {code} of enemy unit {target}, leaving {left}{wall}", blow.kills)
        }
    }
}
