//! The form of a season's moves.

use ledger_engine::prelude::*;

use super::{attrition, done, heroes, militia, numbers, offer};
use crate::Board;
use crate::model::{Command, Kind, March, Sail, Season, ShipActions, WinterAtSea};
use crate::rules::seasons::{bids, cities, march, quests, sea, siege, storms};

/// FW-32 and FW-33.
fn storm_risk(board: &Board) -> Option<String> {
    let needed = storms::needed(board.state.season)?;
    Some(format!(
        "This season a sea has a storm on {needed} or more. Unless your standing orders say otherwise, your ships then \
         beach, and each sinks on a 6."
    ))
}

/// FW-14.
fn fleet_at_risk(board: &Board, seat: &SeatId) -> Option<&'static str> {
    let is_last_chance = board.state.season == Season::Fall && board.readings.winter_at_sea == WinterAtSea::Lost;
    let is_at_sea = board.parties_of(seat).any(|(place, _)| board.is_sea(place));
    (is_last_chance && is_at_sea).then_some("Winter is next, and a fleet that is still at sea is lost with all aboard.")
}

pub(super) fn moves(board: &Board, seat: &SeatId) -> Vec<Action> {
    let mut actions = Vec::new();
    for (leader, at) in board.leaders_of(seat) {
        let step = |to: AreaId| March { leaders: vec![leader.clone()], path: vec![to], stands: None, except: None };
        let mut steps = board.map.neighbours(at).to_vec();
        steps.retain(|to| march::judge(board, seat, &step(to.clone())).is_ok());
        let ready = board.unmoved(seat, at);
        let hexes = ready.only(Kind::is_stand).speed(false);
        let advice = [
            format!(
                "The first hex may be {}.",
                steps.iter().map(|to| board.map.name(to)).collect::<Vec<_>>().join(" or ")
            ),
            format!(
                "To go further, name each hex entered, joined by `-`. Off the road, the slowest here goes {hexes} a season."
            ),
            "All the stands there go too, unless you add such as `with 10 MI, 4 LC` or `except HI`.".into(),
        ];
        let march = offer("path", steps, &format!("March {leader} from {at}"), |to| Command::March(step(to)));
        let group = march::group(board, seat, std::slice::from_ref(leader), None);
        actions.extend(march.zip(group.ok()).map(|(action, group)| {
            let routes = march::routes(board, seat, &group).into_iter().map(|path| {
                let end = &path[path.len() - 1];
                let is_held = board
                    .table
                    .pieces_at(end)
                    .any(|(_, piece)| piece.owner.as_ref().map_or(!board.holds(seat, end), |owner| owner != seat));
                let warning = if is_held { ", where others stand: it may mean a battle" } else { "" };
                Choice::new(&path).at(end).label(format!("{}{warning}", board.map.name(end)))
            });
            let leaders = board.leaders_of(seat).filter(|(other, hex)| {
                *hex == at && *other != leader && !board.state.this_season.moved_leaders.contains(*other)
            });
            let all: Vec<&PieceId> = [leader].into_iter().chain(leaders.map(|it| it.0)).collect();
            let together = (all.len() > 1).then(|| Choice::new(&all).at(at).label(Names::join(&all)));
            let action = action.options("leaders", [Choice::new([leader]).on(leader)].into_iter().chain(together));
            let action = action.counts("stands", Counting::Map, numbers(&group.party.force)).options("path", routes);
            let action =
                action.label("path", "To").subject("leaders").target("path").omit(&["except"]).unlisted(&["path"]);
            action.terms(advice).terms(
                (all.len() > 1).then(|| format!("Leaders may go together: `march {} to HEX`.", Names::join(&all))),
            )
        }));
        let stands = ready.first(ready.ships().saturating_mul(board.rules.ship_capacity), &Kind::STANDS);
        let voyage = |land: AreaId| {
            // One kind of stand keeps the example on a line. Left out, all of them sail.
            let first = stands.iter().take(1).collect();
            let (leaders, stands) = (vec![leader.clone()], (stands.stands() < ready.stands()).then_some(first));
            Sail { leaders, land: Some(land), stands, ..Sail::default() }
        };
        let is_in_reach = |hex: &AreaId| hex != at && sea::judge(board, seat, &voyage(hex.clone())).is_ok();
        let coasts = board.hexes_where(|hex| ready.ships() > 0 && board.is_coastal(hex) && is_in_reach(hex));
        actions.extend(
            offer("land", coasts, &format!("Sail with {leader} from {at}"), |land| Command::Sail(voyage(land))).map(
                |action| {
                    let aboard = numbers(&ready.only(Kind::is_stand))
                        .into_iter()
                        .zip(ready.only(Kind::is_stand).iter().collect::<Vec<_>>());
                    let aboard = aboard.map(|(choice, (kind, most))| choice.count(stands.get(kind), most));
                    let action = action.options("leaders", [Choice::new([leader]).on(leader)]).counts(
                        "stands",
                        Counting::Map,
                        aboard,
                    );
                    let waiting = board.parties_of(seat).filter(|(hex, _)| {
                        let may_fetch = board.readings.ship_actions == ShipActions::AnyTwo;
                        may_fetch
                            && *hex != at
                            && !board.is_sea(hex)
                            && board.is_coastal(hex)
                            && board.unmoved(seat, hex).stands() > 0
                    });
                    let waiting: Vec<Choice> = waiting.map(|(hex, _)| Choice::new(hex)).collect();
                    let hint = (!waiting.is_empty())
                        .then(|| "To load at another coast on the way, add `fetching from HEX`.".into());
                    let action = action.options("fetch", waiting).label("fetch", "On the way, load at").terms(hint);
                    let action = action.terms(storm_risk(board));
                    action.subject("leaders").target("land").omit(&["seas", "cargo"])
                },
            ),
        );
    }
    let castles = board.castles().filter(|hex| siege::judge_sally(board, seat, hex).is_ok()).cloned().collect();
    actions.extend(
        offer("castle", castles, "Sally against the besiegers", |castle| Command::Sally { castle })
            .map(|it| it.subject("castle")),
    );
    let mut questers = heroes(board, seat);
    questers.retain(|hero| quests::check_at_ruins(board, seat, hero).is_ok());
    actions.extend(
        offer("hero", questers, "Quest in the ruins", |hero| Command::Quest { hero }).map(|it| it.subject("hero")),
    );
    let sackable = |destroying| cities::sackable(board, seat, destroying);
    actions.extend(
        offer("city", sackable(false), "Pillage a city", |city| Command::Pillage { city })
            .map(|it| it.subject("city").term("You get $25 a building now. It neither pays nor grows next winter.")),
    );
    actions.extend(
        offer("city", sackable(true), "Destroy a building", |city| Command::Destroy { city })
            .map(|it| it.subject("city").term("You gain nothing, and whoever takes the city next gets less.")),
    );
    actions.extend(militia(board, seat));
    let warning = fleet_at_risk(board, seat);
    let mut end = done("End your turn").forfeits(warning).terms(warning.map(String::from));
    if board.state.this_season.bids.get(seat) == Some(&0) {
        end = end.term("Your bid is 0, so nothing of yours can move this season.");
    }
    if board.state.season == Season::Fall {
        end = end.terms(attrition(board, seat).map(|loss| format!("{loss}.")));
        end = end.term(format!("Send no bid now: {}.", bids::after_fall(board)));
    }
    actions.push(end);
    actions
}
