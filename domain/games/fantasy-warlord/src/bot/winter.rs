//! The automatic player's winter.

use ledger_engine::prelude::*;

use crate::Board;
use crate::model::{
    AtCastle, Command, Entrance, EventCard, Force, InBattle, InStorm, Item, Kind, Orders, Play, Private, Purchase,
    Quarry, Sack, Spell, Tactic, WinterOrder,
};
use crate::rules::board::MINE;
use crate::rules::seasons::sea;
use crate::rules::winter::{cards, purchases, upkeep};
use crate::rules::{actions, entry};

/// Kept back from purchases, to pay for the year's moves.
const RESERVE: i64 = 40;
const MAX_LEADERS: usize = 3;
/// With fewer, it founds a city before it buys anything else.
const FEW_CITIES: usize = 3;
/// Castles score most, so a player who has begun to study sieges goes on to the end.
const SIEGE_SCHOOL: [Tactic; 5] =
    [Tactic::SiegeEngines, Tactic::Siegecraft, Tactic::SuperiorSiegecraft, Tactic::Strengthen, Tactic::MassiveEngines];

fn spells(rng: &mut BotRng) -> Vec<Spell> {
    let first = rng.below(4) as usize;
    vec![Spell::ALL[first], Spell::ALL[(first + 1 + rng.below(3) as usize) % 4]]
}

fn entrance(board: &Board, rng: &mut BotRng) -> Entrance {
    let basic: Vec<Tactic> = Tactic::ALL.into_iter().filter(|tactic| tactic.needs().is_empty()).collect();
    let tactic = rng.among(&basic).copied().filter(|_| board.rules.start.tactic.is_some() && rng.one_in(3));
    Entrance { spells: if rng.one_in(4) { spells(rng) } else { Vec::new() }, tactic, ..Entrance::default() }
}

fn temperament(rng: &mut BotRng) -> Orders {
    Orders {
        bid: Some(1),
        storm: Some(if rng.one_in(3) { InStorm::Ask } else { InStorm::Beach }),
        castle: Some(if rng.one_in(4) { AtCastle::Fight } else { AtCastle::Shelter }),
        bribe: Some(20 * rng.below(3)),
        militia: Some(rng.below(2)),
        sack: rng.among(&[Sack::Spare, Sack::Spare, Sack::Pillage, Sack::Destroy]).copied(),
        battle: Some(if rng.one_in(4) { InBattle::Manual } else { InBattle::Plan }),
        retreat_below: Some(30 + 10 * rng.below(4)),
        leaders_fight: Some(rng.one_in(3)),
        evade: Some(!rng.one_in(4)),
        pursuit: Some(if rng.one_in(2) { Quarry::Foot } else { Quarry::Cavalry }),
        ..Orders::default()
    }
}

pub(crate) fn open(board: &Board, seat: &SeatId, private: &Private, rng: &mut BotRng) -> Command {
    if !board.state.players.contains_key(seat) {
        return Command::Enter(entrance(board, rng));
    } else if is_default(&private.standing) {
        return Command::Standing(temperament(rng));
    }
    let stands: u32 = board.parties_of(seat).map(|(_, party)| party.force.stands()).sum();
    if stands < 10 && !board.hexes().any(|hex| board.holds(seat, hex)) {
        if !entry::open_slots(board, seat).is_empty() {
            return Command::Restart(entrance(board, rng));
        } else if board.state.players.len() > 2 && rng.one_in(2) {
            return Command::Leave {};
        }
    }
    let heroes = actions::heroes(board, seat);
    match rng.among(&heroes) {
        Some(hero) if heroes.len() > 1 && rng.one_in(5) => Command::Quest { hero: hero.clone() },
        _ => Command::Done {},
    }
}

pub(crate) fn play(board: &Board, seat: &SeatId, rng: &mut BotRng) -> Command {
    let Some((_, card)) = cards::held(&board.table, seat) else { return Command::Discard {} };
    let is_in_the_field = !upkeep::camps(board, seat).is_empty();
    if matches!(card, EventCard::Plague | EventCard::WinterRetreat)
        && is_in_the_field
        && cards::may_discard(board, seat)
    {
        return Command::Discard {};
    }
    let tactics = entry::learnable(board, seat);
    let is_engineer = board.state.knows(seat, Tactic::Siegecraft) || rng.one_in(2);
    let tactic =
        SIEGE_SCHOOL.iter().find(|tactic| is_engineer && tactics.contains(tactic)).or_else(|| rng.among(&tactics));
    let play = Play {
        card: None,
        tactic: tactic.copied().filter(|_| card == EventCard::Tactic),
        hex: card.targets(board, seat).and_then(|targets| rng.among(&targets).cloned()),
        tax: (card == EventCard::Tax).then_some(true),
        spells: if card == EventCard::Wizard { spells(rng) } else { Vec::new() },
    };
    if cards::judge(board, seat, card, &play).is_ok() { Command::Play(play) } else { Command::Discard {} }
}

fn is_overseas(board: &Board, place: &AreaId) -> bool {
    !board.is_land(place) && board.is_coastal(place)
}

/// For a player who can recruit only across the sea: that homeland, and the room in its ships after this winter's orders.
fn overseas<'a>(board: &Board<'a>, seat: &SeatId, private: &Private) -> Option<(&'a AreaId, i64)> {
    let homeland = board.homeland(seat).filter(|it| is_overseas(board, it) && board.musters(seat).len() == 1)?;
    let ordered = private.purchases.iter().filter_map(|order| match order {
        WinterOrder::Buy(purchase) => Some(Force::of(purchase.item.kind()?, purchase.number.unwrap_or(1))),
        _ => None,
    });
    let force = ordered.fold(board.party(seat, homeland).force.clone(), |all, more| all.plus(&more));
    Some((homeland, i64::from(sea::capacity(board, &force)) - i64::from(force.stands())))
}

/// The next purchase, each item at most once in a winter.
pub(super) fn spend(board: &Board, seat: &SeatId, private: &Private, rng: &mut BotRng) -> Option<Command> {
    let budget = actions::budget(board, seat, private) - RESERVE;
    if budget < -RESERVE && rng.one_in(2) {
        let (hex, party) = board.parties_of(seat).find(|(_, party)| party.force.get(Kind::HI) > 0)?;
        return Some(Command::Disband { hex: hex.clone(), pieces: Force::of(Kind::HI, party.force.get(Kind::HI)) });
    }
    if private.purchases.is_empty() && budget < 0 && rng.one_in(2) {
        return actions::levies(board, seat).pop().map(Command::Militia);
    }
    let has_ordered =
        |item| private.purchases.iter().any(|order| matches!(order, WinterOrder::Buy(it) if it.item == item));
    let (leaders, allowance) = (board.leaders_of(seat).count(), purchases::mercenary_allowance(board, seat));
    let network = board.road_network(seat);
    let mine = board.hexes().find(|hex| board.has(hex, MINE) && board.holds(seat, hex) && !network.contains(*hex));
    let troops = *rng.among(&[Item::LI, Item::MI, Item::MI, Item::BW, Item::HI, Item::LC, Item::HC])?;
    let overseas = overseas(board, seat, private);
    let lacks_captain = overseas.is_some_and(|(homeland, _)| board.party(seat, homeland).leaders.is_empty());
    let lacks_ships = overseas.is_some_and(|(_, room)| room < board.rules.ship_capacity.into());
    let cities = board.cities().filter(|(hex, _)| board.holds_city(seat, hex)).count();
    let wishes = [
        (Item::City, cities < FEW_CITIES),
        (Item::Hero, lacks_captain || leaders < MAX_LEADERS && (leaders < 2 || rng.one_in(3))),
        (Item::HC, allowance > 0),
        (Item::Road, mine.is_some() || rng.one_in(10)),
        (Item::City, rng.one_in(2)),
        (Item::Wizard, !board.has_wizard(seat) && leaders < MAX_LEADERS && rng.one_in(6)),
        (Item::Ship, lacks_ships || rng.one_in(10)),
        (troops, private.purchases.len() < 4),
    ];
    let mut wanted = wishes.into_iter().filter(|(item, wants)| *wants && !has_ordered(*item)).map(|(item, _)| item);
    wanted.find_map(|item| {
        let (mut places, price) = (purchases::places(board, seat, item), board.rules.price(item));
        places.retain(|place| overseas.is_some() || !is_overseas(board, place));
        let mercenary = item == Item::HC && allowance > 0;
        let number = match item {
            _ if mercenary => allowance.min(budget) / price,
            Item::Ship if lacks_ships => budget / 3 / price,
            Item::Ship => (budget / price).min(2),
            _ if item.kind().is_some() => (budget / 2 / price).min(overseas.map_or(24, |(_, room)| room)),
            _ => (budget / price).min(1),
        };
        // Recruits join a leader who can march them out.
        let led = places.iter().find(|hex| item.kind().is_some() && !board.party(seat, hex).leaders.is_empty());
        let toward_mine = mine.filter(|_| item == Item::Road).and_then(|mine| board.nearest(mine, places.clone()));
        let is_built = matches!(item, Item::Road | Item::City);
        let hex = toward_mine.as_ref().or(led).or(if is_built { rng.among(&places) } else { places.first() })?;
        // A city founded in this winter is a road already.
        let clashes = item == Item::Road && has_ordered(Item::City);
        let purchase = Purchase::of(item, u32::try_from(number).ok().filter(|number| *number > 0 && !clashes)?, hex);
        Some(Command::Buy(Purchase { mercenary, ..purchase }))
    })
}
