//! What armies do to cities: pillage, destruction and militia (FW-57, FW-89).

use ledger_engine::prelude::*;

use crate::model::{Event, Force, Harm, Item, Kind, Levy, MONEY, Tactic};
use crate::rules::board::{City, MAX_COUNT, PILLAGED};
use crate::rules::{pieces, standing};
use crate::{Board, Turn};

const PILLAGE_PER_BUILDING: i64 = 25;
const MILITIA_PER_BUILDING: i64 = 40;

/// Takes buildings from a city, though never its last.
pub(crate) fn harm(turn: &mut Turn, hex: &AreaId, city: &City, harm: Harm, buildings: u32) {
    let buildings = buildings.min(city.buildings.saturating_sub(1));
    turn.emit_own(Event::CityHarmed { city: hex.clone(), harm, buildings });
    if buildings > 0 {
        turn.set_count(&city.piece, city.buildings - buildings);
    }
}

pub(crate) fn mark_pillaged(turn: &mut Turn, by: Option<&SeatId>, hex: &AreaId, city: &City) {
    turn.emit_own(Event::Pillaged { player: by.cloned(), city: hex.clone() });
    turn.set_attribute(&city.piece, PILLAGED, Some(true.into()));
}

/// The city that a player would pillage or, with `destroying`, take a building from.
pub(crate) fn judge_sack(board: &Board, seat: &SeatId, hex: &AreaId, destroying: bool) -> Verdict<City> {
    let year = &board.state.this_year;
    let (code, detail) = match board.city(hex) {
        None => {
            let verb = if destroying { "destroy" } else { "pillage" };
            let cure = match &sackable(board, seat, destroying)[..] {
                [] => format!("you can {verb} none now: it takes a stand in a city that you took this year"),
                [only] => format!("write `{verb} {only}`, your only choice"),
                several => format!("choose from {}", listed(several)),
            };
            ("no_city", format!("`{hex}` is not the hex of a city; {cure}"))
        }
        Some(_) if board.has_foreign_castle(seat, hex) => {
            ("castle_protects", format!("the castle at {hex} protects its city; take it by siege first"))
        }
        Some(_) if year.taken.get(hex) != Some(seat) || !board.holds_city(seat, hex) => {
            ("not_taken", format!("you did not take {hex} this year; name a city that you did"))
        }
        Some(_) if board.stands(seat, hex) == 0 => ("no_stands", format!("you need a stand in {hex}; march one in")),
        Some(_) if year.destroyed.contains(hex) => {
            ("already_destroyed", format!("{hex} has had its one destruction this year, and pillage comes before that"))
        }
        Some(city) if !destroying && city.pillaged => {
            ("already_pillaged", format!("{hex} has been pillaged, and yields nothing more until after winter"))
        }
        Some(city) if destroying && city.buildings < 2 => {
            ("last_building", format!("{hex} has one building, and the last is never destroyed"))
        }
        Some(city) => return Ok(city.clone()),
    };
    Err(Rejection::rule("FW-89", code, detail).at("city"))
}

/// The cities that [`judge_sack`] allows.
pub(crate) fn sackable(board: &Board, seat: &SeatId, destroying: bool) -> Vec<AreaId> {
    let cities = board.cities().map(|(hex, _)| hex);
    cities.filter(|hex| judge_sack(board, seat, hex, destroying).is_ok()).cloned().collect()
}

pub(crate) fn pillage(turn: &mut Turn, seat: &SeatId, hex: &AreaId) -> Verdict {
    let city = judge_sack(&Board::of(turn), seat, hex, false)?;
    mark_pillaged(turn, Some(seat), hex, &city);
    turn.adjust(MONEY, seat, PILLAGE_PER_BUILDING * i64::from(city.buildings), format!("the pillage of {hex}"));
    Ok(())
}

pub(crate) fn destroy(turn: &mut Turn, seat: &SeatId, hex: &AreaId) -> Verdict {
    let city = judge_sack(&Board::of(turn), seat, hex, true)?;
    harm(turn, hex, &city, Harm::Destruction, 1);
    Ok(())
}

/// The city that would give the buildings, and the stands that they would raise.
pub(crate) fn judge_militia(board: &Board, seat: &SeatId, levy: &Levy) -> Verdict<(City, Force)> {
    let refuse = |code, field, detail: String| Err(Rejection::rule("FW-57", code, detail).at(field));
    let Levy { city: hex, buildings, stands } = levy;
    if !board.state.knows(seat, Tactic::Militia) {
        return refuse("no_tactic", "city", "this needs the militia tactic, which a King, Queen or Jack gives".into());
    }
    let Some(city) = board.city(hex).filter(|_| board.holds_city(seat, hex)) else {
        return refuse("not_your_city", "city", format!("{hex} is not a city of yours; name one that is"));
    };
    if *buildings >= city.buildings {
        let detail = format!("{hex} must keep one building, so it can spare {}", city.buildings.saturating_sub(1));
        return refuse("last_building", "buildings", detail);
    }
    let worth = MILITIA_PER_BUILDING * i64::from(*buildings);
    let most = (worth / board.rules.price(Item::MI)).min(MAX_COUNT.into()) as u32;
    let stands = stands.as_ref().map_or_else(|| Force::of(Kind::MI, most), |stands| stands.iter().collect());
    let are_infantry = stands.iter().all(|(kind, _)| matches!(kind, Kind::LI | Kind::MI));
    if stands.is_empty() || !are_infantry || board.rules.points(&stands) > worth {
        return refuse("bad_militia", "stands", format!("these buildings raise up to ${worth} of LI and MI"));
    }
    Ok((city.clone(), stands))
}

pub(crate) fn raise_militia(turn: &mut Turn, seat: &SeatId, levy: &Levy) -> Verdict {
    let (city, stands) = judge_militia(&Board::of(turn), seat, levy)?;
    let (player, buildings) = (seat.clone(), levy.buildings);
    turn.emit_own(Event::MilitiaRaised { player, city: levy.city.clone(), buildings, stands: stands.clone() });
    turn.set_count(&city.piece, city.buildings - buildings);
    pieces::raise(turn, seat, &levy.city, &stands);
    Ok(())
}

/// A city under attack raises the militia that its holder's standing order asks for.
pub(super) fn call_militia(turn: &mut Turn, attacker: &SeatId, hex: &AreaId) -> Verdict {
    let board = Board::of(turn);
    let holder =
        board.city_holder(hex).filter(|holder| *holder != attacker && board.state.knows(holder, Tactic::Militia));
    let (Some(holder), Some(city)) = (holder, board.city(hex)) else { return Ok(()) };
    let buildings = standing::orders(turn, holder, hex)?.militia.unwrap_or(0).min(city.buildings.saturating_sub(1));
    if buildings > 0 {
        _ = turn.attempt(|turn| raise_militia(turn, holder, &Levy { city: hex.clone(), buildings, stands: None }))?;
    }
    Ok(())
}
