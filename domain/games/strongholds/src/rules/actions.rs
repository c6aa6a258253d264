//! What a player may do now.

use ledger_engine::prelude::*;
use ledger_engine::ruleset::capital;
use ledger_engine::ruleset::hexes::move_action;

use super::board::Unit;
use super::recruiting::NOTHING;
use crate::Board;
use crate::model::{Command, Private, uses};

pub(crate) fn list(board: &Board, seat: &SeatId, private: &Private) -> Vec<Action> {
    let mut actions = Vec::new();
    if board.check_turn(seat).is_ok() {
        actions.extend(board.ready_units(seat).into_iter().flat_map(|unit| for_unit(board, seat, unit)));
        let warning = (!actions.is_empty()).then_some("Once you recruit, no unit can move or act this turn.");
        actions.extend(board.levies(seat).into_iter().map(|levy| {
            let place = Some(levy.places[0].clone()).filter(|place| *place != levy.source.at);
            let example = Command::Recruit { kind: levy.kind.clone(), source: levy.source_hex(), place };
            let (kind, source) = (words(levy.kind), words(&levy.source.kind));
            let summary = format!(
                "After all moves and actions, recruit {kind} for {} RP (your {source} in {})",
                levy.cost, levy.source.at
            );
            let unlisted: &[&str] = if levy.places.len() > 1 { &[] } else { &["place"] };
            let action = Action::new(&example, summary).forfeits(warning).budget(board.rp(seat), "RP");
            let kind = Choice::new(levy.kind).at(&levy.source.at).price(levy.cost);
            let places = levy.places.iter().filter(|_| levy.places.len() > 1).map(Choice::new);
            let action = action.options("kind", [kind]).subject("kind").options("place", places).omit(&["source"]);
            action.choice("place", levy.places).unlisted(unlisted)
        }));
        actions.push(Action::new(&Command::End {}, "End your turn"));
    }
    if !board.is_out(seat) {
        let example = Command::Standing { auto_recruit: private.auto_recruit.clone().unwrap_or(NOTHING.into()) };
        let kinds = board.roster(seat).map(|(kind, _)| kind.clone()).chain([Id::from(NOTHING)]);
        let summary = "Say what your Stronghold creates when it has no order";
        actions.push(Action::new(&example, summary).choice("auto_recruit", kinds).optional());
    }
    actions
}

/// "farm 2 RP, mine 3 RP".
fn priced(board: &Board, kinds: &[&Id]) -> String {
    let each = kinds.iter().map(|kind| format!("{} {} RP", words(kind), board.rules.buildings[*kind].cost));
    each.collect::<Vec<_>>().join(", ")
}

fn for_unit(board: &Board, seat: &SeatId, unit: Unit) -> Vec<Action> {
    let (id, at) = (unit.id, &unit.at);
    let mut actions = Vec::from_iter(move_action(id, at, board.destinations(seat, unit)));
    let targets = board.targets(seat, at);
    if let Some(target) = targets.first() {
        let example = Command::Attack { unit: id.clone(), target: target.id.clone().into() };
        let ids = || targets.iter().map(|target| target.id);
        let attack = Action::new(&example, format!("Attack with {id} from {at}")).choice("target", ids());
        actions.push(attack.options("target", ids().map(|id| Choice::new(id).on(id))).subject("unit").target("target"));
    }
    let kinds = board.buildable(seat, unit);
    match (kinds.first(), board.check_site(at)) {
        (Some(kind), Ok(())) => {
            let example = Command::Build { unit: id.clone(), building: (*kind).clone() };
            let build = Action::new(&example, format!("Build with {id} at {at}; you have {} RP", board.rp(seat)));
            let options = kinds.iter().map(|kind| {
                let spec = &board.rules.buildings[*kind];
                Choice::new(kind).label(format!("{} ({})", capital(kind), uses(spec))).price(spec.cost)
            });
            let build = build.options("building", options).budget(board.rp(seat), "RP").subject("unit");
            actions.push(build.term(priced(board, &kinds)).choice("building", kinds).unlisted(&["building"]));
        }
        (Some(_), Err(_)) => {
            let hint = format!("On a free site, `build BUILDING with {id}` may follow: {}", priced(board, &kinds));
            actions
                .iter_mut()
                .filter(|action| action.kind == "move")
                .for_each(|action| action.terms.push(hint.clone()));
        }
        (None, _) => {}
    }
    // To destroy one's own building is legal, but would be offered to every builder in every turn.
    if let Some(building) = board.destroyable(unit).ok().filter(|building| !building.is_owned_by(seat)) {
        let summary = format!("Destroy the {} at {at} with {id}", words(&building.kind));
        actions.push(Action::new(&Command::Destroy { unit: id.clone() }, summary).subject("unit"));
    }
    actions
}
